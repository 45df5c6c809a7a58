"""Settling a die that the reader is unsure of."""

from functools import partial

from hardware.buttons import Button
from station.games.moves import spell
from station.ui.app import App
from station.ui.parts.photo import close_up, photo
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.question import QuestionScreen, headline
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys

CHOOSERS = (Button.UP, Button.DOWN, Button.CONFIRM, Button.MENU)  # Undo stays the way back


class Doubt(MatchScreen):
    """An unsure die, enlarged. One press takes the best guess, and any other face is two presses away."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        assert self.session.question
        self.question = self.session.question
        self.values, self.open_dice = list(self.question.options[0]), self.question.doubtful
        self.group: list[int] = []  # the faces that the first press narrowed it down to

    @property
    def offers(self) -> dict[Button, list[int]]:
        if self.group:
            return {button: [face] for button, face in zip(CHOOSERS, self.group, strict=False)}
        guess = self.values[self.open_dice[0]]
        others = [face for face in range(1, self.match.setup.card.FACES + 1) if face != guess]
        size = -(-len(others) // 3)
        low, middle, high = (others[start : start + size] for start in (0, size, 2 * size))
        return dict(zip(CHOOSERS, (low, middle, [guess], high), strict=True))

    def keys(self) -> Keys:
        keys = {
            button: Bind(f"It is {faces[0]}" if len(faces) == 1 else spell(tuple(faces)), partial(self._choose, faces))
            for button, faces in self.offers.items()
        }
        other = Bind("None of these", lambda: self.open(QuestionScreen(self.app)))
        return keys | {Button.UNDO: Bind("Back", self.group.clear) if self.group else other}

    def draw(self, canvas: Canvas, area: Rect) -> None:
        seen = self.question.seen
        choices, area = area.cut_bottom(138, 10)
        enlarged, area = area.cut_left(min(area.h, 300), 10)
        if seen.image is not None:
            close_up(canvas, enlarged, seen.image, seen.reading.dice[self.open_dice[0]])
        heading, area = area.cut_top(76, 10)
        more = f" ({len(self.open_dice)} dice to check)" if len(self.open_dice) > 1 else ""
        widgets.callout(canvas, heading, "question", theme.ASK, "What does this die show?", f"{headline(self)}{more}")
        photo(canvas, area, seen.image, seen.reading.dice, "No picture")
        offers = self.offers
        for cell, button in zip(choices.columns(len(CHOOSERS), 10), CHOOSERS, strict=True):
            if button in offers:
                self._draw_offer(canvas, cell, button, offers[button])

    def _draw_offer(self, canvas: Canvas, rect: Rect, button: Button, faces: list[int]) -> None:
        best = button is Button.CONFIRM and not self.group
        canvas.panel(rect, theme.RAISED if best else theme.PANEL, 12, theme.GOLD if best else None, 3)
        mark, rect = rect.inset(8).cut_left(34, 4)
        canvas.circle(mark.centre, 17, theme.GOLD if button is Button.CONFIRM else theme.NIGHT)
        canvas.icon(button.name.lower(), mark.middle(18), theme.NIGHT if button is Button.CONFIRM else theme.TEXT)
        for row, pair in zip(rect.rows(1 + (len(faces) > 2), 2), (faces[:2], faces[2:]), strict=False):
            cells = widgets.dice(canvas, row.middle(row.w, min(row.h, 104)), self.match.setup.card.FACES, pair)
            for cell, face in zip(cells, pair, strict=True):
                canvas.touch(cell, partial(self._choose, [face]))

    def _choose(self, faces: list[int]) -> None:
        if len(faces) > 1:
            self.group = list(faces)
            return
        self.values[self.open_dice[0]], self.group = faces[0], []
        if len(self.open_dice) > 1:
            self.open_dice = self.open_dice[1:]
        else:
            self.app.do("count", tuple(self.values))
