"""What the reader has learned of the dice in play, to be seen and forgotten."""

from functools import partial

from station.ui.app import App
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Browser, MenuItem, confirm
from station.ui.toolkit.rect import Rect
from vision.reading import FACES, DieKind

SHOWN = 3  # of each value, the latest


class LearnedDice(Browser):
    list_share = 0.3

    def __init__(self, app: App) -> None:
        super().__init__("What it has learned")
        self.app = app

    @property
    def die(self) -> DieKind:
        return list(FACES)[self.index]

    def items(self) -> list[MenuItem]:
        return [self._item(die) for die in FACES]

    def describe_selected(self) -> str:
        values = {example.value for example in self.app.learner.memory(self.die).examples}
        if not values:
            return f"No {self.die} has been learned yet. Play, and it learns by itself."
        return f"It has seen {len(values)} of the {FACES[self.die]} faces. These are the latest sights of each."

    def draw_selected(self, canvas: Canvas, rect: Rect) -> None:
        words, rect = rect.cut_top(56, 6)
        canvas.paragraph(self.describe_selected(), words, theme.BODY, theme.MUTED)
        examples, across = self.app.learner.memory(self.die).examples, 2 if self.die == "d6" else 3
        cells = [cell for row in rect.rows(FACES[self.die] // across, 8) for cell in row.columns(across, 8)]
        for value, cell in enumerate(cells if examples else (), 1):
            canvas.panel(cell, theme.PANEL)
            label, cell = cell.inset(6).cut_left(30, 4)
            canvas.text(str(value), label, 20, align="centre")
            sights = [example.picture for example in examples if example.value == value][-SHOWN:]
            for picture, place in zip(sights, cell.columns(SHOWN, 3), strict=False):
                canvas.picture(picture, place)

    def _item(self, die: DieKind) -> MenuItem:
        app, count = self.app, len(self.app.learner.memory(die).examples)
        text = "It will ask more often until it has learned the dice again. Taught dice are kept."
        ask = confirm(f"Forget the {die}?", text, "Yes, forget it", partial(app.learner.forget, die))
        why_not = "Not during an event." if app.session and app.session.in_event else "" if count else "It is empty."
        return MenuItem(die, partial(app.stack.push, ask), f"{count} seen", verb="Forget", why_not=why_not)
