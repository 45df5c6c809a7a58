"""Everything that can be done in the middle of a match. A row keeps its place, and is dimmed when it does not apply."""

from functools import partial
from typing import NamedTuple

from hardware.buttons import Button
from station.insights.parts import COACHES
from station.journal import Redone, Sheet
from station.play.announcements import standings
from station.play.offers import (
    earlier_stops,
    may_attest,
    may_call_out,
    may_change_players,
    may_choose_starter,
    may_correct,
    may_drop,
)
from station.ui.app import App
from station.ui.parts.scores import ranking
from station.ui.screens import by_hand
from station.ui.screens.attendance import Attendance, who_starts
from station.ui.screens.corrections import stopped_earlier, wrong_player
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.rules import Rules
from station.ui.screens.settings import settings_menu
from station.ui.screens.sheet import Attest, GameSheet, MatchSheet
from station.ui.screens.throws import Throws
from station.ui.sheet_file import offer_pdf
from station.ui.toolkit.canvas import Action
from station.ui.toolkit.menu import Menu, MenuItem, confirm
from station.ui.toolkit.screen import Bind, Keys, Screen


class Row(NamedTuple):
    icon: str
    about: str  # what is said beside it
    errand: bool = False  # its screen is for one change to the sheet, after which the menus close


ROWS = {  # by label
    "Hint": Row("star", "What the coach would keep, or score."),
    "Score sheet": Row("sheet", "The whole sheet. Move to any throw to correct it."),
    "Stopped earlier": Row(
        "people", "A player stopped with no press, and the next player's throws were counted as theirs.", errand=True
    ),
    "Players": Row("people", "Step out, come back, join late or leave."),
    "Who starts?": Row("play", "Choose, in place of the roll-off.", errand=True),
    "Standings": Row("chart", ""),
    "Put something right": Row("pencil", "A wrong call, a missed throw, the wrong player, or an undo too many."),
    "Pause": Row("pause", "The dice are ignored until you carry on."),
    "Tournament and phones": Row("crown", "Keep the score from a phone, or play in an event."),
    "More": Row("menu", "The rules, a PDF, sound and settings, or giving up."),
    "Home": Row("home", "The match is kept, and can be carried on any day."),
    "Overrule the call": Row(
        "confirm", "The die does lie flat, or is in the box: count the throw after all.", errand=True
    ),
    "A die went out": Row("again", "A die left the box unseen. It is thrown again, and no roll is used up."),
    "Enter the roll by hand": Row("pencil", "For a throw that the camera missed.", errand=True),
    "Wrong player rolled": Row("people", "Give the latest turn to the player who really threw it.", errand=True),
    "Drop a kept throw": Row("cross", "The latest throw that is waiting does not count. It stays under All throws."),
    "Redo": Row("again", "Put back what was undone."),
    "All throws": Row("camera", "Each throw's picture. Change or delete a roll, or count any throw for any player."),
    "How to play": Row("question", "The rules of this game."),
    "Match sheet": Row("sheet", "All the games, and their bonuses."),
    "Attest": Row("pencil", "A player checks the sheet.", errand=True),
    "Save as PDF": Row(
        "sheet", "To print or send; on a Pi, to a USB stick. A part-filled sheet can be finished in pencil."
    ),
    "Mute": Row("sound", "Silence the caller and the buzzer."),
    "Sound on": Row("sound", "Let the caller and the buzzer be heard again."),
    "Let the simulator play": Row("play", "It throws and chooses until you throw again."),
    "Settings": Row("sliders", "Turns, hints, sound, and setting up the camera."),
    "Give up this game": Row("cross", "It stays in the history, unfinished."),
    "Delete this game": Row("cross", "Its scores and pictures go for good."),
}
REFEREE_ONLY, ANSWER_FIRST = "In a tournament, only the referee changes a score.", "Answer the question first."


class _MatchMenu(MatchScreen, Menu):
    """A row that gives a screen opens it over the menus, for Back to return to. Once a thing is done, they close."""

    def __init__(self, app: App, title: str, under: Menu | None = None) -> None:
        MatchScreen.__init__(self, app)
        Menu.__init__(self, title)
        self._first_menu = under or self
        self._errand: Sheet | None = None  # as it was when a screen was opened to change it
        self.illustration = lambda canvas, rect: ranking(canvas, rect, self.match, self.seats, self.absences)

    def keys(self) -> Keys:
        return Menu.keys(self) | {Button.MENU: Bind("Close", self._first_menu.close)}

    def tick(self, now: float) -> bool:
        done, self._errand = self._errand is not None and self._errand is not self.session.sheet, None
        if done:
            self._first_menu.close()
        return done

    def row(self, label: str, action: Action, applies: object = True, why_not: str = "") -> MenuItem:
        icon, about, errand = ROWS[label]

        def carry_out() -> None:
            if isinstance(screen := action(), Screen):
                self._errand = self.session.sheet if errand else None
                self.open(screen)
            elif self.stack.top is self:
                self._first_menu.close()

        return MenuItem(label, carry_out, about=about, icon=icon, why_not="" if applies else why_not)


class GameMenu(_MatchMenu):
    def __init__(self, app: App) -> None:
        super().__init__(app, "")
        self.title, self.subtitle = self.match.setup.card.TITLE, ", ".join(sorted(self.match.setup.rules))
        self._in_roll_off = may_choose_starter(self.session)  # as it was, so that no row moves

    def items(self) -> list[MenuItem]:
        app, session, row, match = self.app, self.session, self.row, self.match
        free = may_change_players(session)
        why = "The game is over." if match.finished else session.frozen or ANSWER_FIRST
        items = [row("Score sheet", partial(GameSheet, app)), row("Players", partial(Attendance, app), free, why)]
        if self._in_roll_off:
            items.append(row("Who starts?", partial(who_starts, app), may_choose_starter(session), "Play has begun."))
        elif match.setup.card.CHOICES and len(match.seating) > 1 and not session.in_event:
            stops = earlier_stops(session)
            items.append(row("Stopped earlier", partial(stopped_earlier, app), stops, "It takes a turn of two rolls."))
        if app.settings.sound.by_ear:
            items.append(row("Standings", partial(GameSheet, app))._replace(about=standings(self.session.sheet)))
        items += [
            row("Put something right", partial(_Fixes, app, self)),
            row("Pause", partial(app.do, "pause"), not session.stopped, "Play has stopped already."),
            row("Tournament and phones", app.tournament_menu),
            row("More", partial(_More, app, self)),
            row("Home", app.put_away, not session.bound_by_throw, ANSWER_FIRST),
        ]
        if match.setup.game in COACHES and app.settings.play.hints and not session.in_event:
            turn = app.stack.screens[0]
            hint = turn.hint if isinstance(turn, MatchScreen) else None
            items.append(row("Hint", hint or (lambda: None), hint, "There is a hint after each roll."))
        return items


class _Fixes(_MatchMenu):
    def __init__(self, app: App, under: Menu) -> None:
        super().__init__(app, "Put something right", under)

    def items(self) -> list[MenuItem]:
        app, session, row, last = self.app, self.session, self.row, self.session.last_roll
        watching, no_throw = session.ready and app.feed.working, "The camera is not waiting for a throw."
        went_out = row("A die went out", partial(app.do, "again"), may_call_out(session, app.feed.working), no_throw)
        throws = row("All throws", partial(Throws, app, len(self.match.games_begun)))
        if session.in_event:
            call = partial(app.tournament.call_referee, session)
            referee = self._first_menu.closer(MenuItem("Call the referee", call, about=REFEREE_ONLY, icon="people"))
            return [went_out, throws._replace(about="Each throw's picture."), referee]
        edits = [
            row("Overrule the call", partial(by_hand.overrule, app, session), session.foul, "No re-roll is called."),
            row("Enter the roll by hand", partial(by_hand.enter_roll, app, session), watching, no_throw),
            row(
                "Wrong player rolled",
                lambda: last and wrong_player(app, last),
                last and len(self.match.players) > 1,
                "It takes a roll, and another player.",
            ),
            row("Redo", partial(app.write, Redone()), session.sheet.would_redo, "Nothing has been undone."),
            row(
                "Drop a kept throw",
                partial(app.do, "dismiss"),
                session.backlog and may_drop(session),
                "No throw is waiting.",
            ),
        ]
        return [*(edits if may_correct(session) else ()), went_out, throws]


class _More(_MatchMenu):
    def __init__(self, app: App, under: Menu) -> None:
        super().__init__(app, "More", under)

    def items(self) -> list[MenuItem]:
        app, session, row, setup = self.app, self.session, self.row, self.match.setup
        items = [row("How to play", partial(Rules, setup.card, setup.rules))]
        if setup.games > 1:
            items.append(row("Match sheet", partial(MatchSheet, app)))
        silent = not (app.settings.sound.voice or app.settings.sound.beeps)
        switch = partial(app.change_settings, {"sound.voice": silent, "sound.beeps": silent})
        items += [
            row("Attest", partial(Attest, app), may_attest(session), "No finished game is waiting for that."),
            row("Save as PDF", partial(offer_pdf, app, session.sheet)),
            row("Sound on" if silent else "Mute", switch),
            row("Settings", partial(settings_menu, app)),
        ]
        if app.simulated_player:
            items.append(row("Let the simulator play", partial(setattr, app.simulated_player, "automatic", True)))
        if not session.in_event:
            if not self.match.finished:
                items.append(self._asking_first("Give up this game", app.give_up))
            items.append(self._asking_first("Delete this game", self._delete))
        return items

    def _asking_first(self, label: str, action: Action) -> MenuItem:
        return self.row(label, partial(confirm, f"{label}?", ROWS[label].about, "Yes", action))

    def _delete(self) -> None:
        self.app.journal.delete(self.session.sheet.id)
        self.app.put_away()
