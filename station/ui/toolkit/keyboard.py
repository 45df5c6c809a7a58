"""Typing with five buttons, a finger or a real keyboard."""

from collections.abc import Callable
from functools import partial

from hardware.buttons import Button
from station.errors import explain
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen

LETTERS = ("abcdefghijklm", "nopqrstuvwxyz", "áàâäãåæçéèêëí", "îïñóôöõøßúüýł", "1234567890-'.")
SPACE, DONE = "Space", "Done"


class Keyboard(Screen):
    """Up and Down step through the keys, and Menu jumps a row. `done` may refuse the text by raising ValueError."""

    quick = True

    def __init__(
        self, title: str, done: Callable[[str], object], text: str = "", rows: tuple[str, ...] = LETTERS, most: int = 24
    ) -> None:
        self.title, self.done, self.text, self.most = title, done, text, most
        self.rows = [*map(list, rows), [SPACE, DONE]]
        self.cells = [(row, key) for row, keys in enumerate(self.rows) for key in keys]
        self.index = 0
        self.complaint = ""

    def keys(self) -> Keys:
        key = self.cells[self.index][1]
        return {
            Button.UP: Bind("Left", partial(self._move, -1)),
            Button.DOWN: Bind("Right", partial(self._move, 1)),
            Button.CONFIRM: Bind(DONE if key == DONE else "Type", partial(self._strike, self.index)),
            Button.UNDO: Bind("Rub out", self._rub_out) if self.text else Bind("Back", self.close),
            Button.MENU: Bind("Next row", self._next_row),
        }

    def typed(self, character: str) -> None:
        self._add(character)
        self.index = len(self.cells) - 1  # so that Enter finishes

    def _move(self, step: int) -> None:
        self.index = (self.index + step) % len(self.cells)

    def _next_row(self) -> None:
        row, key = self.cells[self.index]
        below = (row + 1) % len(self.rows)
        column = min(self.rows[row].index(key), len(self.rows[below]) - 1)
        self.index = self.cells.index((below, DONE if DONE in self.rows[below] else self.rows[below][column]))

    def _cased(self, key: str) -> str:
        starts_word = not self.text or self.text[-1] in " -"
        return key.upper() if starts_word and len(key.upper()) == 1 else key

    def _add(self, character: str) -> None:
        self.text, self.complaint = (self.text + character).lstrip()[: self.most], ""

    def _rub_out(self) -> None:
        self.text, self.complaint = self.text[:-1], ""

    def _strike(self, index: int) -> None:
        self.index, key = index, self.cells[index][1]
        if key != DONE:
            self._add(" " if key == SPACE else self._cased(key))
            return
        try:
            self.done(self.text.strip())
        except ValueError as error:
            self.complaint = explain(error)
        else:
            self.close()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        field, area = area.cut_top(52)
        canvas.panel(field, theme.PAPER)
        ink = canvas.text(self.text, field.inset(18, 0), 30, theme.INK, bold=True)
        canvas.fill(Rect(ink.right + 2, field.y + 10, 2, field.h - 20), theme.PENCIL)
        complaint, area = area.cut_top(26)
        canvas.text(self.complaint, complaint, theme.SMALL, theme.WARN, bold=True)
        rows = zip(area.rows(len(self.rows), 5, most=64), self.rows, strict=True)
        rects = [cell for row, keys in rows for cell in row.columns(len(keys), 5)]
        for index, (rect, (_, key)) in enumerate(zip(rects, self.cells, strict=True)):
            selected = index == self.index
            canvas.panel(rect.inset(-2) if selected else rect, theme.GOLD if selected else theme.PANEL, 9)
            canvas.text(self._cased(key), rect, 23, theme.NIGHT if selected else theme.TEXT, True, "centre")
            canvas.touch(rect, partial(self._strike, index))
