"""Seating a new match."""

from collections.abc import Callable, Collection
from functools import partial

from hardware.buttons import Button
from station.games import GAMES, MAX_PLAYERS
from station.journal import Opened
from station.ui.app import App
from station.ui.screens.rules import Rules
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.keyboard import Keyboard
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, sentences


class Players(Menu):
    """The seats on the left, clockwise; on the right, who may take one."""

    def __init__(self, app: App, game: str, games: int = 1, rules: Collection[str] | None = None) -> None:
        super().__init__(GAMES[game].TITLE + (" match" if games > 1 else ""))
        self.app, self.game, self.games = app, game, games
        self.subtitle = "Seat the players clockwise"
        self.rules = set(app.settings.play.house_rules if rules is None else rules) & set(GAMES[game].HOUSE_RULES)
        app.lineup.game = game, games
        app.lineup.give_looks(saved := app.lineup.saved())
        if set(saved) - set(self.seated):  # there is a choice to make, and Menu starts from any row
            self.index = len(self._above_the_names())

    @property
    def seated(self) -> tuple[str, ...]:
        return self.app.lineup.seated

    def keys(self) -> Keys:
        return super().keys() | ({Button.MENU: Bind("Start", self._start)} if self.seated else {})

    def speech(self) -> Speech:
        speech, seated = super().speech(), f"Seated: {', '.join(self.seated) or 'nobody'}"
        return speech._replace(heading=sentences(self.title, seated))

    def items(self) -> list[MenuItem]:
        app, card = self.app, GAMES[self.game]
        seats = app.seats_of(self.seated)
        items = self._above_the_names()
        for name in app.lineup.candidates():
            place = f"seat {self.seated.index(name) + 1}" if name in seats else ""
            seat, verb = seats.get(name) or app.seat_of(name), "Leave seat" if place else "Take a seat"
            items.append(MenuItem(name, partial(self._choose_name, name), place, seat=seat, verb=verb))
        return [*items, MenuItem("How to play", lambda: self.open(Rules(card, self.rules)), icon="question")]

    def _above_the_names(self) -> list[MenuItem]:
        app, card = self.app, GAMES[self.game]
        rules = MenuItem("House rules", self._choose_rules, card.name_of_rules(self.rules), icon="sliders")
        return [
            MenuItem("Start", self._start, f"{len(self.seated)} seated", verb="Start", icon="play"),
            *([rules] if card.HOUSE_RULES else []),
            MenuItem("Who starts", self._next_starter, app.lineup.starter or "roll-off", verb="Change", icon="again"),
            MenuItem("New name", lambda: self.open(new_name(app, app.lineup.seat)), icon="plus"),
            MenuItem("Type names on a phone", app.invite_phones, icon="phone"),
        ]

    def typed(self, character: str) -> None:
        """Begins a name, new or known."""
        if character.isalnum():
            self.open(keyboard := new_name(self.app, self.app.lineup.seat))
            keyboard.typed(character)

    def _next_starter(self) -> None:
        lineup, choices = self.app.lineup, ("", *self.seated)
        lineup.starter = choices[(choices.index(lineup.starter) + 1) % len(choices)]

    def draw(self, canvas: Canvas, area: Rect) -> None:
        side, area = area.cut_left(area.w * 0.5, theme.GAP)
        self.draw_list(canvas, area)
        seats = self.app.seats_of(self.seated)
        left, right = (column.rows(MAX_PLAYERS // 2, 8) for column in side.columns(2, 8))
        for index, cell in enumerate([left[0], *right, *left[:0:-1]]):  # clockwise from the top left
            taken = index < len(self.seated)
            canvas.panel(cell, theme.RAISED if taken else theme.FELT, 12, None if taken else theme.PANEL)
            top, name = cell.inset(12, 8).cut_top((cell.h - 16) / 2)
            canvas.text(str(index + 1), top, 17, theme.MUTED if taken else theme.FAINT, True, "right")
            if taken:
                widgets.badge(canvas, top.cut_left(min(34, top.h))[0], seats[self.seated[index]])
                canvas.name(self.seated[index], name, 22)
                canvas.touch(cell, partial(self._toggle, self.seated[index]))

    def _choose_name(self, name: str) -> None:
        """The selection moves on, so that each name in the list costs one press, whether it plays or not."""
        rows = len(self.items())
        self._toggle(name)
        self.move(int(len(self.items()) == rows))  # a guest's row goes with their seat

    def _toggle(self, name: str) -> None:
        if name in self.seated:
            self.app.lineup.unseat(name)
        elif len(self.seated) < MAX_PLAYERS:
            self.app.lineup.seat(name)
        else:
            self.app.notices.tell(f"All {MAX_PLAYERS} seats are taken")

    def _choose_rules(self) -> None:
        card = GAMES[self.game]

        def use(rules: Collection[str]) -> None:
            self.rules = set(rules)
            self.app.use_house_rules(card, rules)

        def items() -> list[MenuItem]:
            rows = []
            for name, rules in card.RULE_SETS.items():
                about = " ".join(card.RULE_OPTIONS[rule].about for rule in sorted(rules)) or "No house rules."
                icon = "confirm" if rules == self.rules else "sheet"
                rows.append(
                    MenuItem(name, partial(use, rules), "chosen" if rules == self.rules else "", about, icon=icon)
                )
            for key, rule in card.RULE_OPTIONS.items():
                toggle = partial(use, card.toggled(self.rules, key))
                rows.append(
                    MenuItem(rule.label, toggle, "on" if key in self.rules else "off", rule.about, verb="Change")
                )
            return rows

        self.open(Menu("House rules", items))

    def _start(self) -> None:
        if not self.seated:
            self.app.notices.tell("Somebody must take a seat first")
            return
        rules = tuple(sorted(self.rules))
        self.app.start(
            Opened(game=self.game, players=self.seated, rules=rules, games=self.games), self.app.lineup.starter
        )


def new_name(app: App, use: Callable[[str], object]) -> Screen:
    return Keyboard("A new name", lambda name: name and use(app.lineup.meet(name)))
