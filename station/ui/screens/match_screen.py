"""What the screens about the match on the table have in common."""

from functools import partial

from hardware.buttons import Button
from station.games import Match
from station.journal import Undone
from station.ui.app import Station
from station.ui.toolkit import theme
from station.ui.toolkit.screen import Bind, Keys, Screen


class AtTable(Screen):
    def __init__(self, station: Station) -> None:
        assert station.table
        self.station, self.table = station, station.table

    @property
    def match(self) -> Match:
        return self.table.match

    @property
    def seats(self) -> dict[str, theme.Seat]:
        return theme.seats_for(self.match.seating)

    def table_keys(self) -> Keys:
        """Menu, and Undo, which in an event calls the referee instead."""
        from station.ui.screens.game_menu import GameMenu  # which leads back to most of these screens

        station, table = self.station, self.table
        keys = {Button.MENU: Bind("Menu", lambda: self.open(GameMenu(station)))}
        if table.in_event and not table.frozen:
            keys[Button.UNDO] = Bind("Referee", partial(station.steward.call_referee, table))
        elif not table.in_event and (what := table.sheet.would_undo):
            keys[Button.UNDO] = Bind(f"Undo {self._briefly(what)}", partial(station.write, Undone()))
        return keys

    def _briefly(self, what: str) -> str:
        for name in self.match.seating:
            if what.startswith(f"{name}'s "):
                words = what.removeprefix(f"{name}'s ")
                return f"the {words}" if words.isdecimal() else "the roll" if words[-1].isdecimal() else words
        return "the change"
