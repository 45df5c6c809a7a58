"""Entering a measurement with five buttons."""

from collections.abc import Callable
from functools import partial

from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen


class Number(Screen):
    """Up and Down change it, and Menu switches between tens and ones. Digits may be typed too."""

    def __init__(
        self,
        title: str,
        about: str,
        value: float,
        unit: str,
        limits: tuple[float, float],
        done: Callable[[int], object],
    ) -> None:
        self.title, self.about, self.unit, self.limits, self.done = title, about, unit, limits, done
        self.value = self._within(value)
        self.step = 10 if value >= 100 else 1
        self._typing = False

    def keys(self) -> Keys:
        return super().keys() | {
            Button.UP: Bind(f"+{self.step}", partial(self._add, self.step)),
            Button.DOWN: Bind(f"\N{MINUS SIGN}{self.step}", partial(self._add, -self.step)),
            Button.CONFIRM: Bind("OK", self._accept),
            Button.MENU: Bind("By ones" if self.step == 10 else "By tens", self._switch),
        }

    def typed(self, character: str) -> None:
        if character in set("0123456789"):
            self.value, self._typing = (self.value * self._typing * 10 + int(character)) % 100_000, True

    def _within(self, value: float) -> int:
        return round(min(max(value, self.limits[0]), self.limits[1]))

    def _add(self, step: int) -> None:
        self.value, self._typing = self._within(self.value + step), False

    def _switch(self) -> None:
        self.step = 11 - self.step

    def _accept(self) -> None:
        if self.value != self._within(self.value):  # typed, and out of range: show the nearest that is allowed
            self._add(0)
            return
        self.close()
        self.done(self.value)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        field, area = area.middle(560, 280).cut_top(140, 24)
        canvas.panel(field, theme.PAPER, 18)
        canvas.text(f"{self.value}{self.unit}", field, 84, theme.INK, True, "centre")
        canvas.paragraph(self.about, area, 22, align="centre")
