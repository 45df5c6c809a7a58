"""Entering dice by button, touch or number key."""

from collections.abc import Callable
from functools import partial

from hardware.buttons import Button
from station.games import Dice
from station.ui.parts.evidence import Shot
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, in_words, sentences


def padded(dice: Dice, count: int) -> Dice:
    """So many dice to start a picker from, with a 0 for each that is lacking."""
    return (*dice, *[0] * count)[:count]


class Picker:
    """Sets each die in turn, starting from `values`, and hands them to `done` after the last.

    A die whose value is 0 starts from the one before it, so dice that are entered lowest first take fewest presses.
    """

    def __init__(self, faces: int, values: Dice, done: Callable[[Dice], object], verb: str = "Count") -> None:
        self.faces, self.done, self.verb = faces, done, verb
        self.values = [value if 1 <= value <= faces else 0 for value in values]
        self.at, self._typed = 0, ""
        self._go_to(0)

    @property
    def in_words(self) -> str:
        value = self.values[self.at]
        return f"Die {self.at + 1}: {value}." if len(self.values) > 1 else f"{value}."

    def keys(self) -> Keys:
        last = self.at == len(self.values) - 1
        what = self.values[0] if len(self.values) == 1 else "them"
        keys = {
            Button.UP: Bind("Higher", partial(self._step, 1)),
            Button.DOWN: Bind("Lower", partial(self._step, -1)),
            Button.CONFIRM: Bind(f"{self.verb} {what}" if last else "Next die", self._onward, quick=not last),
        }
        return keys | ({Button.UNDO: Bind.back(partial(self._go_to, self.at - 1))} if self.at else {})

    def typed(self, character: str) -> None:
        """A number key sets the die and moves on; only Enter counts the roll."""
        numbers = [str(face) for face in range(1, self.faces + 1)]
        if number := next((text for text in (self._typed + character, character) if text in numbers), None):
            self.values[self.at] = int(number)
            self._go_to(min(self.at + 1, len(self.values) - 1))
            self._typed = number

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        canvas.panel(rect, theme.PANEL)
        rect = rect.inset(10)
        faces = range(1, self.faces + 1)
        if len(self.values) > 1:
            row, rect = rect.middle(rect.w, min(rect.h, 190)).cut_top(min(rect.h, 190) * 0.56, 4)
            for index, cell in enumerate(row.columns(len(self.values), 2)):
                self._tile(canvas, cell, self.values[index], index == self.at, partial(self._go_to, index))
            if not all(self.values):
                advice, rect = rect.cut_bottom(18)
                canvas.text("Quickest with the lowest first", advice, 15, theme.MUTED, align="centre")
            cells = rect.middle(min(rect.w * 0.9, rect.h * self.faces), rect.h).columns(self.faces, 2)
        else:
            across = 4 if rect.w < 2 * rect.h else 6
            if self.faces == 6:
                across = 3
            cells = [cell for row in rect.rows(self.faces // across, 2) for cell in row.columns(across, 2)]
        for face, cell in zip(faces, cells, strict=True):
            chosen = len(self.values) == 1 and face == self.values[0]
            self._tile(canvas, cell, face, chosen, partial(self._choose, face), dim=not chosen)

    def _tile(
        self, canvas: Canvas, cell: Rect, value: int, chosen: bool, action: Callable[[], object], dim: bool = False
    ) -> None:
        square = cell.fit(1, 1)
        if chosen:
            canvas.panel(square, theme.RAISED, square.w * 0.22, theme.GOLD, 3.5)
        body = theme.blend(theme.PAPER, theme.PANEL, 0.25) if dim else theme.PAPER
        widgets.die(canvas, square.inset(square.w * (0.13 if self.faces == 6 else 0.08)), self.faces, value, body)
        canvas.touch(cell, action)

    def _go_to(self, index: int) -> None:
        self.at, self._typed = index, ""
        for at in range(index + 1):
            self.values[at] = self.values[at] or (self.values[at - 1] if at else 1)

    def _step(self, step: int) -> None:
        self.values[self.at] = (self.values[self.at] - 1 + step) % self.faces + 1
        self._typed = ""

    def _choose(self, face: int) -> None:
        self.values[self.at] = face
        self._onward()

    def _onward(self) -> None:
        if self.at < len(self.values) - 1:
            self._go_to(self.at + 1)
        else:
            self.done(tuple(self.values))


class DiceEntry(Screen):
    """A picker on a screen of its own. The `shot` helps to choose; `stale` says when it no longer applies."""

    def __init__(
        self,
        title: str,
        picker: Picker,
        shot: Shot | None = None,
        stale: Callable[[], bool] = lambda: False,
    ) -> None:
        self.title, self.picker, self._shot, self._stale = title, picker, shot, stale
        self._done, picker.done = picker.done, self._finish

    def keys(self) -> Keys:
        return super().keys() | self.picker.keys()

    def speech(self) -> Speech:
        return Speech(sentences(self.title, in_words(self.keys(), Button.UP, Button.DOWN)), self.picker.in_words)

    def sideways(self, right: bool) -> Button | None:
        return super().sideways(not right)  # the higher faces lie to the right

    def typed(self, character: str) -> None:
        self.picker.typed(character)

    def tick(self, now: float) -> bool:
        if stale := self._stale():
            self.close()
        return stale

    def draw(self, canvas: Canvas, area: Rect) -> None:
        if self._shot:
            side, area = area.cut_left(area.w * 0.46, theme.GAP)
            self._shot.draw(canvas, side, self.picker.at if len(self.picker.values) > 1 else None)
        self.picker.draw(canvas, area)

    def _finish(self, dice: Dice) -> None:
        self.close()
        if not self._stale():
            self._done(dice)
