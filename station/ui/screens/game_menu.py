"""Everything that can be done in the middle of a match."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hardware.buttons import Button
from station.journal import Closed, Redone, Sheet
from station.ui.app import App
from station.ui.screens import by_hand
from station.ui.screens.corrections import wrong_player
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.players import Attendance
from station.ui.screens.settings import settings_menu
from station.ui.screens.sheet import GameSheet, MatchSheet, attest
from station.ui.screens.throws import Throws
from station.ui.toolkit.canvas import Action
from station.ui.toolkit.menu import Menu, MenuItem, confirm
from station.ui.toolkit.screen import Bind, Keys, Screen

# Label -> its icon, and what is said beside it.
CHOICES = {
    "Score sheet": ("sheet", "The whole sheet, and from there each throw's picture."),
    "Redo": ("again", "Put back what was undone."),
    "Pause": ("pause", "The dice are ignored until you carry on."),
    "Overrule the call": ("confirm", "The die does lie flat, or is in the box: count the throw after all."),
    "A die went out": ("again", "A die left the box unseen. It is thrown again, and no roll is used up."),
    "Enter the roll by hand": ("pencil", "For a throw that the camera missed."),
    "Wrong player rolled": ("people", "Give the latest turn to the player who really threw it."),
    "Correct an earlier roll": ("camera", "See each throw's picture; change, insert or delete a roll."),
    "See the throws": ("camera", "In a tournament, only the referee changes a score."),
    "Match sheet": ("sheet", "All the games, and their bonuses."),
    "Attest": ("pencil", "A player has checked the sheet."),
    "Players": ("people", "Step out, come back, join late or leave the match."),
    "Save as PDF": ("sheet", "To a USB stick if there is one. A part-filled sheet can be finished in pencil."),
    "Mute": ("sound", "Silence the caller and the buzzer."),
    "Sound on": ("sound", "Let the caller and the buzzer be heard again."),
    "Let the simulator play": ("play", "It throws and chooses until you throw again."),
    "Tournament and phones": ("crown", "Show this sheet on phones, or play in an event."),
    "Settings": ("sliders", "Turns, hints, sound, and setting up the camera."),
    "Home": ("home", "The match is kept, and can be carried on any day."),
    "Give up this game": ("cross", "It stays in the history, unfinished."),
    "Delete this game": ("cross", "Its scores and pictures go for good."),
}
Offers = Iterator[tuple[str, Action]]


class GameMenu(MatchScreen, Menu):
    """Choosing closes it. An action that gives a screen has that screen opened."""

    def __init__(self, app: App) -> None:
        MatchScreen.__init__(self, app)
        Menu.__init__(self, self.match.setup.card.TITLE)
        self.subtitle = ", ".join(sorted(self.match.setup.rules))
        self._labels: list[str] = []

    def keys(self) -> Keys:
        return Menu.keys(self) | {Button.MENU: Bind("Close", self.close)}

    def items(self) -> list[MenuItem]:
        """Throws still count while this is open, so the list can change; the selection stays with its item."""
        offers = dict((*self._about_this_roll(), *self._about_the_match(), *self._about_the_station()))
        selected, self._labels = self._labels and self._labels[self.index], list(offers)
        self.index = next((at for at, label in enumerate(offers) if label == selected), 0)
        return [
            MenuItem(label, partial(self._carry_out, action), icon=CHOICES[label][0], about=CHOICES[label][1])
            for label, action in offers.items()
        ]

    def _about_this_roll(self) -> Offers:
        app, session, waiting = self.app, self.session, self.match.waiting
        may_edit = not (session.in_event or session.frozen)
        rolling = waiting and waiting.can_roll and not (session.stopped or session.question or session.handover)
        yield "Score sheet", partial(GameSheet, app)
        if may_edit and session.sheet.would_redo:
            yield "Redo", partial(app.write, Redone())
        if not session.stopped:
            yield "Pause", partial(app.do, "pause")
        if may_edit and session.foul:
            yield "Overrule the call", partial(by_hand.overrule, app, session)
        if rolling and app.feed.working:
            yield "A die went out", partial(app.do, "again")
            if may_edit:
                yield "Enter the roll by hand", partial(by_hand.enter_roll, app, session)
        if may_edit and (last := session.last_roll) and len(self.match.players) > 1:
            yield "Wrong player rolled", partial(wrong_player, app, last)

    def _about_the_match(self) -> Offers:
        app, session, match = self.app, self.session, self.match
        throws = partial(Throws, app, len(match.games_begun))
        yield "See the throws" if session.in_event else "Correct an earlier roll", throws
        if match.setup.games > 1:
            yield "Match sheet", partial(MatchSheet, app)
        if match.games[0].finished and not (session.sheet.attested_by or session.frozen):
            yield "Attest", partial(attest, app)
        if not (match.finished or session.frozen or session.bound_by_throw):
            yield "Players", partial(Attendance, app)
        yield "Save as PDF", partial(app.in_background, partial(_save_sheet, session.sheet, app.journal.folder))

    def _about_the_station(self) -> Offers:
        app, sound = self.app, self.app.settings.sound
        silent = not (sound.voice or sound.beeps)
        switch = partial(app.change_settings, {"sound.voice": silent, "sound.beeps": silent})
        yield "Sound on" if silent else "Mute", switch
        if app.simulated_player:
            yield "Let the simulator play", partial(setattr, app.simulated_player, "automatic", True)
        yield "Tournament and phones", app.tournament_menu
        yield "Settings", partial(settings_menu, app)
        if not self.session.bound_by_throw:
            yield "Home", app.put_away
        if not self.session.in_event:
            over = self.match.finished
            label, end = ("Delete this game", self._delete) if over else ("Give up this game", self._give_up)
            yield label, partial(confirm, f"{label}?", CHOICES[label][1], "Yes", end)

    def _carry_out(self, action: Action) -> None:
        self.close()
        if isinstance(screen := action(), Screen):
            self.open(screen)

    def _give_up(self) -> None:
        self.app.write(Closed())
        self.app.put_away()

    def _delete(self) -> None:
        self.app.journal.delete(self.session.sheet.id)
        self.app.put_away()


def _save_sheet(sheet: Sheet, folder: Path) -> str:
    from hardware.disk import write_durably
    from hardware.stick import new_file_on_stick
    from station.exports import export

    pdf = export(sheet, "pdf")
    try:
        with new_file_on_stick(sheet.opened.game, ".pdf") as target:
            write_durably(target, pdf)
    except OSError as error:
        target = folder / "sheets" / f"{sheet.opened.game}-{sheet.id}.pdf"
        write_durably(target, pdf)
        return f"{getattr(error, 'problem', error)} Saved as {target}"
    return f"Saved on the USB stick as {target.name}"
