"""Comings and goings during a match."""

from functools import partial

from hardware.buttons import Button
from station.games import MAX_PLAYERS
from station.journal import Attended, Started
from station.play.offers import may_choose_starter
from station.ui.app import App
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.players import new_name
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.chooser import CHOOSERS, Chooser, button_mark, shared_out
from station.ui.toolkit.menu import Menu, MenuItem, confirm
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, in_words


class Attendance(MatchScreen, Menu):
    def __init__(self, app: App) -> None:
        MatchScreen.__init__(self, app)
        text = "Whoever steps out is skipped, and plays the missed turns on coming back. So does anyone who joins late."
        if self.match.setup.card.TURNS:
            text += "\n\nThe game cannot end while somebody has only stepped out."
        Menu.__init__(self, "Players", text=text)

    def keys(self) -> Keys:
        may_leave = self.match.players and not self.session.in_event
        leave = {Button.MENU: Bind("Leaving", lambda: self.open(_WhoLeaves(self.app)))}
        return Menu.keys(self) | (leave if may_leave else {})

    def items(self) -> list[MenuItem]:
        match, may_edit = self.match, not self.session.in_event
        items = []
        for name, seat in self.seats.items():
            absence = self.absences.get(name, "")
            change = partial(self.app.write, Attended(player=name, status="playing" if absence else "away"))
            if may_edit or name not in match.withdrawn:
                items.append(MenuItem(name, change, absence, seat=seat, verb="Come back" if absence else "Step out"))
        if may_edit and len(match.seating) < MAX_PLAYERS:
            items.append(MenuItem("Somebody joins", self._choose_newcomer, icon="plus"))
        if may_edit and match.players:
            items.append(MenuItem("Somebody leaves", lambda: self.open(_WhoLeaves(self.app)), icon="cross"))
        return items

    def _choose_newcomer(self) -> None:
        def join(name: str) -> None:
            self.app.join(name)
            menu.close()

        names = self.app.lineup.free_to_join(self.session.sheet)
        new = MenuItem("New name", lambda: self.open(new_name(self.app, join)), icon="plus")
        menu = Menu("Who joins?", [new, *(MenuItem(name, partial(join, name), icon="people") for name in names)])
        self.open(menu)


def who_starts(app: App) -> Menu:
    """In place of the roll-off."""
    assert app.session
    session, menu = app.session, Menu("Who starts?")
    seats = app.seats_of(session.match.seating, session.sheet.id)
    items = [
        MenuItem(name, partial(app.write, Started(player=name)), seat=seats[name]) for name in session.match.players
    ]
    menu.stale = lambda: not may_choose_starter(session)
    return menu.closing_on(items, "Whoever is chosen goes first, with no roll-off.")


class _WhoLeaves(MatchScreen):
    title = "Who is leaving?"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.chooser: Chooser[str] = Chooser(shared_out(self.match.players), self._ask, self._label)

    def keys(self) -> Keys:
        return super().keys() | self.chooser.keys()

    def speech(self) -> Speech:
        offers = {button: Bind(" or ".join(names), lambda: None) for button, names in self.chooser.offers.items()}
        return Speech(self.title, in_words(offers))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        seats = self.seats
        for row, (button, names) in zip(area.rows(len(CHOOSERS), 8), self.chooser.offers.items(), strict=False):
            mark, row = row.cut_left(44, 10)
            button_mark(canvas, mark.middle(44), button)
            for cell, name in zip(row.columns(len(names), 8), names, strict=True):
                canvas.panel(cell, theme.PANEL)
                if name in seats:
                    widgets.player(canvas, cell.inset(14, 0), seats[name], name, 26)
                canvas.touch(cell, partial(self.chooser.choose, name))

    def _label(self, names: list[str]) -> str:
        """Names may be too long for the bar."""
        return "These" if len(names) > 1 else "This one"

    def _ask(self, name: str) -> None:
        def leave() -> None:
            self.stack.clear()
            self.app.write(Attended(player=name, status="withdrawn"))

        self.open(confirm(f"Is {name} leaving?", "Whoever leaves keeps their rolls, but cannot win.", "Yes", leave))
