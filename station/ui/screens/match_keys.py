"""The two buttons that mean the same on every screen of play."""

from functools import partial

from hardware.buttons import Button
from station.journal import Undone
from station.journal.sheet import PASSING
from station.ui.screens.game_menu import GameMenu
from station.ui.screens.match_screen import MatchScreen
from station.ui.toolkit.screen import Bind, Keys


def match_keys(screen: MatchScreen) -> Keys:
    """Menu, and Undo, which in an event calls the referee instead."""
    app, session = screen.app, screen.session
    keys = {Button.MENU: Bind("Menu", lambda: screen.open(GameMenu(app)))}
    if session.in_event and not session.frozen:
        keys[Button.UNDO] = Bind("Referee", partial(app.tournament.call_referee, session))
    elif not session.in_event and (what := session.sheet.would_undo):
        keys[Button.UNDO] = Bind(f"Undo {_briefly(what, session.match.seating)}", partial(app.write, Undone()))
    return keys


def _briefly(what: str, players: tuple[str, ...]) -> str:
    for name in players:
        if what.startswith(f"{name}'s "):
            words = what.removeprefix(f"{name}'s ")
            if words.isdecimal():
                return f"the {words}"
            return "the roll" if words[-1].isdecimal() else words
    return what if what == PASSING else "the change"
