"""Entering a code or a password, at two presses a digit."""

from collections.abc import Callable

from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.chooser import CHOOSERS, Chooser
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, in_words, sentences

DIGITS = "0123456789"


class Digits(Screen):
    quick = True

    def __init__(self, title: str, about: str, count: int, done: Callable[[str], object], secret: bool = False) -> None:
        self.title, self.about, self.count, self.done, self.secret = title, about, count, done, secret
        self.entered: list[str] = []
        self.chooser: Chooser[str] = Chooser([list("123"), list("456"), list("789"), "0"], self._enter, " ".join)

    def keys(self) -> Keys:
        back = Bind("Rub out", self.entered.pop) if self.entered else Bind.back(self.close)
        return {Button.UNDO: back} | self.chooser.keys()

    def speech(self) -> Speech:
        place = f"Digit {len(self.entered) + 1} of {self.count}"
        return Speech(sentences(self.title, self.about), sentences(place, in_words(self.keys(), *CHOOSERS)))

    def typed(self, character: str) -> None:
        if character in DIGITS:
            self.chooser.choose(character)

    def _enter(self, digit: str) -> None:
        self.entered.append(digit)
        if len(self.entered) == self.count:
            self.close()
            self.done("".join(self.entered))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        about, area = area.cut_top(56, 4)
        canvas.paragraph(self.about, about, theme.BODY, theme.MUTED)
        pad, area = area.cut_bottom(112, theme.GAP)
        row = area.middle(min(area.w, self.count * 84) - 24, 96)
        for index, cell in enumerate(row.columns(self.count, 8)):
            cell = cell._replace(x=cell.x + (12 if 2 * index >= self.count else -12))  # in two halves
            known = index < len(self.entered)
            canvas.panel(
                cell, theme.PAPER if known else theme.PANEL, 12, theme.GOLD if index == len(self.entered) else None, 4
            )
            if known:
                canvas.text("•" if self.secret else self.entered[index], cell, theme.HUGE, theme.INK, True, "centre")

        def show(rect: Rect, digits: list[str]) -> list[Rect]:
            cells = rect.columns(len(digits), 3)
            for cell, digit in zip(cells, digits, strict=True):
                canvas.panel(cell, theme.RAISED, 8)
                canvas.text(digit, cell, 34, bold=True, align="centre")
            return cells

        self.chooser.draw(canvas, pad, show)
