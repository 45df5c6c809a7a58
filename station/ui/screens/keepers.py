"""Choosing keepers at the simulated table, where there are no real dice to set aside."""

from functools import partial

from hardware.buttons import Button
from station.games import Dice
from station.ui.app import App
from station.ui.screens.match_screen import MatchScreen
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech


class Keepers(MatchScreen):
    """Which dice the simulator's hand is to leave lying."""

    title = "Which dice do you keep?"

    def __init__(self, app: App, keep: Dice) -> None:
        super().__init__(app)
        self._for = self.match
        assert self.match.waiting
        self.dice = sorted(self.match.waiting.card.standing)
        self.kept = {
            index for index, value in enumerate(self.dice) if self.dice[:index].count(value) < keep.count(value)
        }
        self.at = len(self.dice) if keep else 0  # past the dice lies the Throw button

    def keys(self) -> Keys:
        confirm = Bind("Throw", self._throw)
        if self.at < len(self.dice):
            confirm = Bind("Roll this one" if self.at in self.kept else "Keep this one", partial(self._toggle, self.at))
        return super().keys() | {
            Button.UP: Bind("Left", partial(self._move, -1)),
            Button.DOWN: Bind("Right", partial(self._move, 1)),
            Button.CONFIRM: confirm,
            Button.MENU: Bind("Throw", self._throw),
        }

    def speech(self) -> Speech:
        if self.at == len(self.dice):
            return Speech(self.title, f"Throw {len(self.dice) - len(self.kept)}.")
        return Speech(self.title, f"Die {self.at + 1}: {self.dice[self.at]}{', kept' if self.at in self.kept else ''}.")

    def typed(self, character: str) -> None:
        if character == " ":
            self._throw()

    def tick(self, now: float) -> bool:
        if stale := self.match is not self._for:
            self.close()
        return stale

    def draw(self, canvas: Canvas, area: Rect) -> None:
        button, area = area.middle(area.w, 300).cut_bottom(60, 24)
        for index, cell in enumerate(area.columns(len(self.dice), theme.GAP)):
            canvas.panel(cell, theme.PANEL, 16, theme.GOLD if index == self.at else None, 4)
            label, face = cell.inset(18).cut_bottom(36, 8)
            widgets.die(canvas, face, self.match.setup.card.FACES, self.dice[index])
            word, colour = ("Keep", theme.GOOD) if index in self.kept else ("Roll", theme.MUTED)
            widgets.pill(canvas, label, word, colour, 22)
            canvas.touch(cell, partial(self._toggle, index))
        throw = f"Throw {len(self.dice) - len(self.kept)}"
        widgets.button(canvas, button.middle(200, button.h), "again", throw, self._throw, self.at == len(self.dice))

    def _move(self, step: int) -> None:
        self.at = (self.at + step) % (len(self.dice) + 1)

    def _toggle(self, index: int) -> None:
        self.kept ^= {index}
        self.at = index + 1

    def _throw(self) -> None:
        self.close()
        if self.app.simulated_player and len(self.kept) < len(self.dice) and self.match is self._for:
            self.app.simulated_player.throw(self.session, tuple(self.dice[index] for index in self.kept))
