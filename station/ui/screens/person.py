"""One player: their name, colour and symbol, and their place in the history."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from station.errors import StationError
from station.games import check_players, name_key
from station.journal.anonymous import is_former
from station.journal.people import BY_COLOUR, COLOURS, SYMBOLS, ColourName, Look, Symbol
from station.play.lineup import STAND_INS
from station.ui.app import App
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.keyboard import Keyboard
from station.ui.toolkit.menu import Menu, MenuItem, confirm
from station.ui.toolkit.rect import Rect

T = TypeVar("T")


def _after(value: T, values: Sequence[T]) -> T:
    return values[(values.index(value) + 1) % len(values)]


class Person(Menu):
    def __init__(self, app: App, name: str, changed: Callable[[], object]) -> None:
        """`changed` works the list of players out afresh."""
        super().__init__(name)
        self.app, self.name, self._changed, self.illustration = app, name, changed, self._draw_badge
        self._look = app.journal.people.own_look(name)

    def items(self) -> list[MenuItem]:
        look, fixed = (
            self._look,
            "A colour's name keeps its look. Rename it first." if name_key(self.name) in BY_COLOUR else "",
        )
        borrowing = "If two at a table have the same, one borrows another."
        colour, symbol = _after(look.colour, COLOURS), _after(look.symbol, SYMBOLS)
        rename = Keyboard(f"A new name for {self.name}", self._rename, self.name)
        about = "The history follows. Old sheets keep the name that they were played under."
        return [
            MenuItem("Rename", partial(self.open, rename), about=about, icon="pencil"),
            MenuItem(
                "Colour",
                partial(self._wear, colour, look.symbol),
                look.colour,
                borrowing,
                None,
                "Change",
                "disc",
                fixed,
            ),
            MenuItem(
                "Symbol",
                partial(self._wear, look.colour, symbol),
                look.symbol,
                borrowing,
                None,
                "Change",
                "star",
                fixed,
            ),
            MenuItem(
                "Merge", self._choose_other, about="For one person who has played under two names.", icon="people"
            ),
            MenuItem("Delete", self._ask_to_forget, about="The name and its history go for good.", icon="cross"),
        ]

    def closed(self) -> None:
        self._changed()

    def _draw_badge(self, canvas: Canvas, rect: Rect) -> None:
        canvas.panel(rect, theme.PANEL)
        widgets.badge(canvas, rect.inset(28), theme.seats_for({self.name: self._look})[self.name])

    def _wear(self, colour: ColourName, symbol: Symbol) -> None:
        journal = self.app.journal
        journal.keep_people(journal.people.with_look(self.name, look := Look(colour, symbol)))
        self._look = look

    def _others(self) -> list[str]:
        listed = (name for listing in self.app.journal.listings() for name in listing.players if not is_former(name))
        names = {name_key(name): name for name in (*listed, *self.app.journal.players())}
        return [names[key] for key in sorted(names) if key != name_key(self.name)]

    def _rename(self, name: str) -> None:
        check_players((name,))
        if name_key(name) in map(name_key, self._others()):
            raise StationError(f"There is a {name} already. If they are one person, choose Merge.")
        self._become(name)

    def _choose_other(self) -> None:
        def ask(name: str) -> None:
            text = f"All of {self.name}'s games become {name}'s. They cannot be parted again."
            self.open(confirm(f"Merge {self.name} into {name}?", text, "Yes, merge", partial(self._become, name)))

        others = [MenuItem(name, partial(ask, name), icon="people") for name in self._others()]
        self.open(Menu(f"Who else is {self.name}?", others, "" if others else "There is no other player."))

    def _become(self, name: str) -> None:
        self.app.journal.rename_player(self.name, name)
        self._leave()

    def _ask_to_forget(self) -> None:
        def forget() -> None:
            self.app.forget_player(self.name)
            self._leave()

        text = "The name, its pictures and its history go for good. Shared games stay, with the name taken out."
        self.open(confirm(f"Delete {self.name}?", text, "Yes, delete", forget))

    def _leave(self) -> None:
        self.app.lineup.seated = STAND_INS
        self.close()
