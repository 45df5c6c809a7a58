"""Everything that can be done in the middle of a match."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hardware.buttons import Button
from station.display.canvas import Action
from station.display.menu import Item, Menu, confirm
from station.display.screen import Bind, Keys, Screen
from station.display.screens import by_hand
from station.display.screens.base import AtTable
from station.display.screens.corrections import wrong_player
from station.display.screens.players import Attendance
from station.display.screens.settings import settings_menu
from station.display.screens.sheet import GameSheet, MatchSheet, attest
from station.display.screens.throws import Throws
from station.journal import Closed, Redone, Sheet
from station.play.station import Station


class GameMenu(AtTable, Menu):
    def __init__(self, station: Station) -> None:
        AtTable.__init__(self, station)
        Menu.__init__(self, self.match.setup.card.TITLE)
        self.subtitle = ", ".join(sorted(self.match.setup.rules))
        self._listed_for: object = None
        self._listed: list[Item] = []

    def keys(self) -> Keys:
        return Menu.keys(self) | {Button.MENU: Bind("Close", self.close)}

    def items(self) -> list[Item]:
        """Throws still count while this is open, so the list can change; the selection stays with its item."""
        table = self.table
        state = (
            table.sheet.seq,
            table.call,
            table.paused,
            table.frozen,
            self.station.settings,
            self.station.feed.working,
        )
        if state != self._listed_for:
            selected = self._listed[self.index].label if self._listed else None
            self._listed_for, self._listed = state, [*self._about_this_roll(), *self._about_the_match(), *self._rest()]
            self.index = next((at for at, item in enumerate(self._listed) if item.label == selected), 0)
        return self._listed

    def _about_this_roll(self) -> list[Item]:
        station, table, waiting = self.station, self.table, self.match.waiting
        may_edit, last = not (table.in_event or table.frozen), table.last_roll
        items = [
            self._leading(
                "Score sheet",
                lambda: GameSheet(station),
                "sheet",
                "The whole sheet, and from there each throw's picture.",
            )
        ]
        if may_edit and (what := table.sheet.would_redo):
            items.append(self._doing("Redo", partial(station.write, Redone()), "again", f"Put back {what}."))
        if waiting and not table.stopped:
            items.append(
                self._doing("Pause", partial(station.do, "pause"), "pause", "The dice are ignored until you carry on.")
            )
        if may_edit and table.foul:
            about = "The die does lie flat, or is in the box: count the throw after all."
            items.append(
                self._leading("Overrule the call", partial(by_hand.overrule, station, table), "confirm", about)
            )
        if (
            waiting
            and waiting.can_roll
            and station.feed.working
            and not (table.stopped or table.query or table.handover)
        ):
            about = "A die left the box unseen. It is thrown again, and no roll is used up."
            items.append(self._doing("A die went out", partial(station.do, "again"), "again", about))
            if may_edit:
                about = "For a throw that the camera missed."
                items.append(
                    self._leading(
                        "Enter the roll by hand", partial(by_hand.enter_roll, station, table), "pencil", about
                    )
                )
        if may_edit and last and len(self.match.players) > 1:
            about = "Give the latest turn to the player who really threw it."
            items.append(self._leading("Wrong player rolled", partial(wrong_player, station, last), "people", about))
        return items

    def _about_the_match(self) -> list[Item]:
        station, table, match = self.station, self.table, self.match
        label, about = "Correct an earlier roll", "See each throw's picture; change, insert or delete a roll."
        if table.in_event:
            label, about = "See the throws", "In a tournament, only the referee changes a score."
        items = [self._leading(label, partial(Throws, station, len(match.games_begun)), "camera", about)]
        if match.setup.games > 1:
            items.append(
                self._leading("Match sheet", partial(MatchSheet, station), "sheet", "All the games, and their bonuses.")
            )
        if match.games[0].finished and not (table.sheet.attested_by or table.frozen):
            items.append(self._leading("Attest", partial(attest, station), "pencil", "A player has checked the sheet."))
        if not (match.finished or table.frozen):
            about = "Step out, come back, join late or leave the match."
            items.append(self._leading("Players", partial(Attendance, station), "people", about))
        save = partial(station.in_background, partial(_save_sheet, table.sheet, station.journal.folder))
        return [
            *items,
            self._doing(
                "Save as PDF",
                save,
                "sheet",
                "To a USB stick if there is one. A part-filled sheet can be finished in pencil.",
            ),
        ]

    def _rest(self) -> list[Item]:
        station, table, sound = self.station, self.table, self.station.settings.sound
        silent = not (sound.voice or sound.beeps)
        mute = partial(station.change_settings, {"sound.voice": silent, "sound.beeps": silent})
        items = [
            Item("Sound", mute, "off" if silent else "on", "The caller and the buzzer.", verb="Change", icon="sound")
        ]
        if thrower := station.thrower:
            watch = partial(setattr, thrower, "automatic", True)
            items.append(
                self._doing("Let the simulator play", watch, "play", "It throws and chooses until you throw again.")
            )
        items += [
            self._leading(
                "Tournament and phones",
                station.steward.menu,
                "crown",
                "Show this sheet on phones, or play in an event.",
            ),
            self._leading(
                "Settings",
                partial(settings_menu, station),
                "sliders",
                "Turns, hints, sound, and setting up the camera.",
            ),
            Item("Home", station.put_away, about="The match is kept, and can be carried on any day.", icon="home"),
        ]
        if not table.in_event:
            question = "Delete this game?" if self.match.finished else "Give up this game?"
            text = (
                "Its scores and pictures go for good."
                if self.match.finished
                else "It stays in the history, unfinished."
            )
            ask = partial(confirm, question, text, "Yes", self._delete if self.match.finished else self._give_up)
            items.append(self._leading(question[:-1], ask, "cross", text))
        return items

    def _doing(self, label: str, action: Action, icon: str, about: str) -> Item:
        def close_and_act() -> None:
            self.close()
            action()

        return Item(label, close_and_act, about=about, icon=icon)

    def _leading(self, label: str, screen: Callable[[], Screen], icon: str, about: str) -> Item:
        return self._doing(label, lambda: self.open(screen()), icon, about)

    def _give_up(self) -> None:
        self.station.write(Closed())
        self.station.put_away()

    def _delete(self) -> None:
        self.station.journal.delete(self.table.sheet.id)
        self.station.put_away()


def _save_sheet(sheet: Sheet, folder: Path) -> str:
    from hardware.stick import new_file_on_stick
    from station.exports import export
    from station.files import write_durably

    pdf = export(sheet, "pdf")
    try:
        with new_file_on_stick(sheet.opened.game, ".pdf") as target:
            write_durably(target, pdf)
    except OSError as error:
        target = folder / "sheets" / f"{sheet.opened.game}-{sheet.id}.pdf"
        write_durably(target, pdf)
        return f"{getattr(error, 'problem', error)} Saved as {target}"
    return f"Saved on the USB stick as {target.name}"
