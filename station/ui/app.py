"""Everything that the screens may look at and ask for. It belongs to the loop's thread."""

import logging
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hardware.camera import Adjustable, Camera
from station.errors import explain
from station.games import Card, Dice
from station.journal import Closed, Entry, Joined, Journal, Opened, Sheet, Started
from station.play.commands import Command, Verb
from station.play.devices import Devices
from station.play.feed import CameraFeed
from station.play.just_roll import JustRoll
from station.play.learner import Learner
from station.play.lineup import Lineup
from station.play.observations import Vouched
from station.play.offers import Answer
from station.play.recording import PressRecorder
from station.play.session import MatchSession
from station.remote.remote import Remote
from station.storage.settings import Settings, save_settings
from station.ui.cameras import Cameras
from station.ui.jobs import Jobs
from station.ui.notices import Notices
from station.ui.toolkit import theme
from station.ui.toolkit.menu import Dialog
from station.ui.toolkit.screen import Screen, Stack
from station.ui.tournament.controller import TournamentController

if TYPE_CHECKING:
    from calibration import Rig
    from station.play.simulated_player import SimulatedPlayer
    from station.play.throw_detector import ThrowDetector
    from vision.reading import Array, DieKind, Reading

MEGABYTE = 1_000_000
TAUGHT = {"play.taught_d6", "play.taught_d12"}  # like the rig, these are never shared with the simulator
log = logging.getLogger(__name__)


class App:
    def __init__(
        self,
        journal: Journal,
        settings: Settings,
        devices: Devices,
        feed: CameraFeed,
        rig: "Rig | None" = None,
        simulated_player: "SimulatedPlayer | None" = None,
    ) -> None:
        """With a `simulated_player`, the camera is the simulator."""
        self.journal, self.settings, self.devices, self.feed = journal, settings, devices, feed
        self.rig, self.simulated_player = rig, simulated_player
        self.given_rig: Path | None = None  # the file that `--rig` named, while its rig is in use
        if simulated_player:
            self.settings = settings.changed(dict.fromkeys(TAUGHT, ""))
        self.session: MatchSession | None = None
        self.just_roll: JustRoll | None = None  # in place of a session
        self.lineup = Lineup(journal)
        self.learner = Learner(None if simulated_player else journal.folder / "learned")
        self.remote = Remote()
        self.cameras: Cameras | None = None  # if the camera is a live one, which can be changed for another
        self.rig_file = journal.folder / "rig.json"  # the camera's own
        self.stack = Stack(Screen())  # the loop keeps the bottom screen in step with the table
        self.notices = Notices()
        self.jobs = Jobs()
        self.way_back: Callable[[], object] | None = None  # reopens the list from which the match was chosen
        self.deleting = ""  # how far that has got
        self.running = True
        self.tournament = TournamentController(self)
        self._presses = PressRecorder(feed)
        journal.evidence.cap_bytes = settings.play.evidence_mb * MEGABYTE
        self._look_afresh()

    @property
    def camera(self) -> Camera | None:
        return self.feed.camera

    @property
    def setting_up(self) -> bool:
        """Whether the camera is wanted for something other than play."""
        return any(screen.wants_frames for screen in self.stack.screens)

    def seats_of(self, players: Sequence[str], match: str = "") -> dict[str, theme.Seat]:
        """For a stored match, give its id too, since a player may have had another name in it."""
        return theme.seats_for(self.journal.people.looks_at(players, match))

    def seat_of(self, player: str) -> theme.Seat:
        """Away from any table."""
        return theme.seats_for({player: self.journal.people.own_look(player)})[player]

    def start(self, opened: Opened, starter: str = "") -> None:
        """With a `starter` there is no roll-off."""
        self.lineup.give_looks(opened.players)
        self.take_up(self.journal.start(opened))
        if starter:
            self.write(Started(player=starter))

    def take_up(self, sheet: Sheet, resumed: bool = False) -> None:
        """Put a stored match on the table. One that is `resumed` waits, paused, for a press."""
        self.feed.news.clear()
        append, picture = partial(self.journal.append, sheet.id), partial(self._load_picture, sheet.id)
        self.session = MatchSession(sheet, append, self.feed, resumed, picture)
        self.session.teach = self._teach
        self.just_roll = self.way_back = None
        self.lineup.follow(sheet)
        self._presses.open(self.session)
        self._set_advance()
        self.stack.clear()

    def take_up_stored(self, match_id: str) -> None:
        self.take_up(self.journal.sheet(match_id), resumed=True)

    def put_away(self) -> None:
        self.do("pause")  # which a recording keeps too
        self.feed.expect(None)
        self.session = self.just_roll = None
        self.stack.clear()

    def roll_freely(self) -> None:
        self.put_away()
        self.feed.news.clear()
        self.just_roll = JustRoll(self.journal, self.feed)
        self.just_roll.teach = self._teach

    def rematch(self) -> None:
        assert self.session
        sheet, people = self.session.sheet, self.journal.people
        players = tuple(people.name_now(name, sheet.id) for name in sheet.match.players)
        self.start(Opened(game=sheet.opened.game, players=players, rules=sheet.opened.rules, games=sheet.opened.games))

    def join(self, name: str) -> None:
        assert self.session
        self.lineup.give_looks([*self.session.match.seating, name])
        self.write(Joined(player=name))

    def give_up(self) -> None:
        self.write(Closed())
        self.put_away()

    def do(self, verb: Verb, dice: Dice = ()) -> None:
        if self.session:
            self.session.do(Command(verb, dice))

    def answer(self, answer: Answer) -> None:
        """To the open question."""
        if self.session and answer.kind == "referee":
            self.tournament.call_referee(self.session)
        elif self.session:
            self.session.do(answer.command)

    def write(self, entry: Entry) -> None:
        if self.session:
            self.session.do(Command("write", entry=entry))

    def change_settings(self, changes: dict[str, Any]) -> None:
        """Use other settings from now on, even if they cannot be saved."""
        old, self.settings = self.settings, self.settings.changed(changes)
        self.devices.apply(self.settings)
        self.journal.evidence.cap_bytes = self.settings.play.evidence_mb * MEGABYTE
        if {*TAUGHT, "play.learn"} & set(changes):
            self._look_afresh()
        if self.settings.play.advance != old.play.advance:
            self._set_advance()
        lasting = set(changes) - TAUGHT if self.simulated_player else set(changes)
        try:
            save_settings(self.settings, self.journal.folder / "settings.toml", only=lasting)
        except (OSError, ValueError) as error:
            self.complain(f"The settings could not be saved: {explain(error)}")

    def use_house_rules(self, card: type[Card], rules: Collection[str]) -> None:
        """For that game's next start. Other games keep theirs."""
        others = set(self.settings.play.house_rules) - set(card.HOUSE_RULES)
        self.change_settings({"play.house_rules": sorted(others | set(rules))})

    def take_rig(self, rig: "Rig | None") -> None:
        self.rig, self.given_rig = rig, None
        self._look_afresh()
        self.notices.report("rig", "")

    def use_rig(self, rig: "Rig") -> None:
        self.take_rig(rig)
        self._store_rig(rig)

    def _store_rig(self, rig: "Rig") -> None:
        """Only a real camera's own rig is stored."""
        own = self.given_rig is None or self.given_rig.resolve() == self.rig_file.resolve()
        if own and isinstance(self.camera, Adjustable) and not self.simulated_player:
            self.rig_file.parent.mkdir(exist_ok=True)
            rig.save(self.rig_file)

    def checkup(self) -> dict[str, str]:
        """What a referee wants to know before play: "" for each part that is in order."""
        camera = self.feed.trouble or ("" if self.feed.working else "no camera")
        return {"camera": camera, "rig": "" if self.rig else "not calibrated"}

    def complain(self, message: str) -> None:
        """Show why something failed. A fault that recurs while it is showing opens no second dialog."""
        text = message[:1].upper() + message[1:]
        if not (isinstance(self.stack.top, Dialog) and self.stack.top.text == text):
            log.warning(message)
            self.stack.push(Dialog("That did not work", text, icon="warning"))

    def tournament_menu(self) -> Screen:
        from station.ui.tournament.menus import EventMenu  # which loads the tournament's code

        return EventMenu(self.tournament)

    def invite_phones(self) -> None:
        from station.ui.tournament.phones import invite

        invite(self.tournament)

    def open_ruling(self) -> None:
        from station.ui.tournament.referee import open_ruling

        open_ruling(self.tournament)

    def forget_player(self, name: str) -> None:
        self.journal.begin_forgetting(name)
        self.finish_deleting()

    def finish_deleting(self) -> None:
        """In the background, so that play can go on. After a restart too."""

        def progress(done: int, games: int) -> None:
            self.deleting = f"Deleting a player: {done:,} of {games:,} games"

        def over(outcome: Exception | None) -> None:
            self.deleting = ""
            if outcome:
                self.complain(f"The deletion will be finished at the next start. {explain(outcome)}")

        if self.journal.erasure.games or self.journal.erasure.player:
            self.deleting = "Deleting a player"
            self.jobs.run(partial(self.journal.finish, progress, self.tournament.forget_name), over)

    def in_background(self, job: Callable[[], str]) -> None:
        """Do something slow, then show what it says, or why it failed."""

        def done(outcome: str | Exception) -> None:
            self.notices.hush()
            if isinstance(outcome, str):
                self.stack.push(Dialog("Done", outcome, icon="confirm"))
            else:
                self.complain(explain(outcome))

        self.notices.tell("One moment…")
        self.jobs.run(job, done)

    def stop(self) -> None:
        self.running = False

    def _set_advance(self) -> None:
        self.do("confirm-turns" if self.settings.play.advance == "confirm" else "pass-turns")

    def _look_afresh(self) -> None:
        self.feed.use(self._make_detector)
        self._presses.note_rig(self.rig)

    def _make_detector(self) -> "ThrowDetector":
        from station.play.throw_detector import ThrowDetector  # OpenCV loads here, on the camera's thread
        from vision.value.memory import Memory

        play = self.settings.play
        taught: dict[DieKind, str] = {"d6": play.taught_d6, "d12": play.taught_d12}
        memory = self.learner.memory if play.learn else Memory
        return ThrowDetector(self.rig, taught, self._keep_picture, bool(self.simulated_player), self._keep_rig, memory)

    def _teach(self, die: "DieKind", throw: str, reading: "Reading | None", values: Dice) -> None:
        """With learning off, a throw can still be unlearned. The rig always learns where dice count."""
        if reading and len(values) in (0, len(reading.dice)):
            self.feed.vouch(Vouched(reading.dice, bool(values)))
        if self.settings.play.learn or not values:
            self.learner.teach(die, throw, reading, values)

    def _keep_rig(self, was: "Rig", now: "Rig") -> None:
        """From the camera's thread. What a replaced rig has learned is of no use."""
        if self.rig is was:
            self.rig = now
            try:
                self._store_rig(now)
            except OSError:
                log.warning("What the rig has learned could not be saved", exc_info=True)

    def _load_picture(self, match: str, name: str) -> "Array | None":
        from station.play.pictures import decode  # which loads OpenCV

        return decode(jpeg) if (jpeg := self.journal.evidence.get(match, name)) else None

    def _keep_picture(self, jpeg: bytes) -> str:
        session = self.session
        expected = session and (self.settings.play.evidence_mb or session.in_event)
        return self.journal.evidence.add(session.sheet, jpeg) if session and expected else ""
