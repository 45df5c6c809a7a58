"""Everything that the screens may look at and ask for. It belongs to the loop's thread."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from hardware.camera import Adjustable, Camera
from station.errors import explain, is_expected
from station.games import Dice
from station.journal import Entry, Journal, Opened, Sheet
from station.play.commands import Command, Verb
from station.play.devices import Devices
from station.play.feed import Feed
from station.play.recording import Minutes
from station.play.session import Table
from station.storage.settings import Settings, save_settings
from station.ui.notices import Notices
from station.ui.toolkit.menu import Dialog
from station.ui.toolkit.screen import Screen, Stack
from station.ui.tournament.controller import Steward

if TYPE_CHECKING:
    from calibration import Rig
    from station.play.simulated_player import Thrower
    from station.play.throw_detector import Lookout
    from vision.reading import DieKind

MEGABYTE = 1_000_000
TAUGHT = {"play.taught_d6", "play.taught_d12"}  # like the rig, these are never shared with the simulator
log = logging.getLogger(__name__)


class Station:
    def __init__(
        self,
        journal: Journal,
        settings: Settings,
        devices: Devices,
        feed: Feed,
        rig: "Rig | None" = None,
        thrower: "Thrower | None" = None,
    ) -> None:
        """With a `thrower`, the camera is the simulator."""
        self.journal, self.settings, self.devices, self.feed = journal, settings, devices, feed
        self.rig, self.thrower = rig, thrower
        if thrower:
            self.settings = settings.changed(dict.fromkeys(TAUGHT, ""))
        self.table: Table | None = None
        self.seats: tuple[str, ...] = ()  # who is offered for the next game
        self.stack = Stack(Screen())  # the loop keeps the bottom screen in step with the table
        self.notices = Notices()
        self.inbox: deque[Callable[[], object]] = deque()  # any thread may add something for the loop to do
        self.way_back: Callable[[], object] | None = None  # reopens the list from which the match was chosen
        self.running = True
        self.steward = Steward(journal, settings, self.stack, self.take_up, self.checkup, self.change_settings)
        self._minutes = Minutes(feed)
        journal.evidence.cap_bytes = settings.play.evidence_mb * MEGABYTE
        self._look_afresh()

    @property
    def camera(self) -> Camera | None:
        return self.feed.camera

    def start(self, opened: Opened) -> None:
        self.take_up(self.journal.start(opened))

    def take_up(self, sheet: Sheet, resumed: bool = False) -> None:
        """Put a stored match on the table. One that is `resumed` waits, paused, for a press."""
        self.feed.news.clear()
        self.table = Table(sheet, partial(self.journal.append, sheet.id), self.feed, resumed)
        self.seats, self.way_back = sheet.match.seating, None
        self._minutes.open(self.table)
        self._set_advance()
        self.stack.clear()

    def take_up_stored(self, match_id: str) -> None:
        self.take_up(self.journal.sheet(match_id), resumed=True)

    def put_away(self) -> None:
        self.do("pause")  # which a recording keeps too
        self.table = None
        self.stack.clear()

    def do(self, verb: Verb, dice: Dice = ()) -> None:
        if self.table:
            self.table.do(Command(verb, dice))

    def write(self, entry: Entry) -> None:
        if self.table:
            self.table.do(Command("write", entry=entry))

    def change_settings(self, changes: dict[str, Any]) -> None:
        """Use other settings from now on, even if they cannot be saved."""
        old, self.settings = self.settings, self.settings.changed(changes)
        self.devices.apply(self.settings)
        self.journal.evidence.cap_bytes = self.settings.play.evidence_mb * MEGABYTE
        if TAUGHT & set(changes):
            self._look_afresh()
        if self.settings.play.advance != old.play.advance:
            self._set_advance()
        lasting = set(changes) - TAUGHT if self.thrower else set(changes)
        try:
            save_settings(self.settings, self.journal.folder / "settings.toml", only=lasting)
        except (OSError, ValueError) as error:
            self.complain(f"The settings could not be saved: {explain(error)}")

    def use_rig(self, rig: "Rig") -> None:
        self.rig = rig
        self._look_afresh()
        self.notices.report("rig", "")
        if isinstance(self.camera, Adjustable) and not self.thrower:  # only a real camera's rig is stored
            rig.save(self.journal.folder / "rig.json")

    def checkup(self) -> dict[str, str]:
        """What a referee wants to know before play: "" for each part that is in order."""
        camera = self.feed.trouble or ("" if self.feed.working else "no camera")
        return {"camera": camera, "rig": "" if self.rig else "not calibrated"}

    def complain(self, message: str) -> None:
        log.warning(message)
        self.stack.push(Dialog("That did not work", message[:1].upper() + message[1:], icon="warning"))

    def work(self, job: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """Run `job` on a thread, then give `done` its result or its exception on the loop."""

        def run() -> None:
            try:
                outcome = job()
            except Exception as error:
                outcome = error
                if not is_expected(error):
                    log.exception("an errand failed")
            self.inbox.append(partial(done, outcome))

        threading.Thread(target=run, name="errand").start()

    def in_background(self, job: Callable[[], str]) -> None:
        """Do something slow, then show what it says, or why it failed."""

        def done(outcome: str | Exception) -> None:
            self.notices.hush()
            if isinstance(outcome, str):
                self.stack.push(Dialog("Done", outcome, icon="confirm"))
            else:
                self.complain(explain(outcome))

        self.notices.tell("One moment…")
        self.work(job, done)

    def stop(self) -> None:
        self.running = False

    def _set_advance(self) -> None:
        self.do("confirm-turns" if self.settings.play.advance == "confirm" else "pass-turns")

    def _look_afresh(self) -> None:
        self.feed.use(self._make_lookout)
        self._minutes.note_rig(self.rig)

    def _make_lookout(self) -> "Lookout":
        from station.play.throw_detector import Lookout  # OpenCV loads here, on the camera's thread

        play = self.settings.play
        taught: dict[DieKind, str] = {"d6": play.taught_d6, "d12": play.taught_d12}
        return Lookout(self.rig, taught, self._keep_picture, simulated=bool(self.thrower))

    def _keep_picture(self, jpeg: bytes) -> str:
        table = self.table
        wanted = table and (self.settings.play.evidence_mb or table.in_event)
        return self.journal.evidence.add(table.sheet, jpeg) if table and wanted else ""
