"""Settling a die that the reader is unsure of."""

from functools import partial

from hardware.buttons import Button
from station.play.offers import about_question
from station.ui.app import App
from station.ui.parts.change_dice import draw_share, name_faces, typed_face
from station.ui.parts.evidence import Shot
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.question import QuestionScreen
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.chooser import Chooser, shared_out
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, in_words


class Doubt(MatchScreen):
    """An unsure die, enlarged. One press takes the best guess, and any other face is two presses away."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        assert self.session.question
        self.question = self.session.question
        self.values = list(self.question.options[0])
        self._ask_about(self.question.doubtful)

    @property
    def guess(self) -> int:
        return self.values[self.open_dice[0]]

    def keys(self) -> Keys:
        return {Button.UNDO: Bind("Other answers", lambda: self.open(QuestionScreen(self.app)))} | self.chooser.keys()

    def speech(self) -> Speech:
        others = ", ".join(str(value) for at, value in enumerate(self.values) if at not in self.open_dice)
        asks = f"Is it {self.guess}? The others show {others}." if others else f"Is it {self.guess}?"
        return Speech(asks, in_words(self.keys()))

    def typed(self, character: str) -> None:
        if face := typed_face(character, self.match.setup.card.FACES):
            self._choose(face)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        offers, area = area.cut_bottom(112, 8)
        heading, area = area.cut_top(64, 8)
        more = f" ({len(self.open_dice)} dice to check)" if len(self.open_dice) > 1 else ""
        asks = f"{about_question(self.session)}: is it {self.guess}?"
        detail = f"{self.session.announcement.detail}{more}"
        widgets.callout(canvas, heading, "question", theme.ASK, asks, detail, loud=True)
        Shot.of(self.question.seen).draw(canvas, area, self.open_dice[0])
        best = None if self.chooser.narrowed else self.guess
        self.chooser.draw(canvas, offers, partial(draw_share, canvas, self.match.setup.card.FACES), best)

    def _ask_about(self, dice: list[int]) -> None:
        self.open_dice = dice
        others = [face for face in range(1, self.match.setup.card.FACES + 1) if face != self.guess]
        low, middle, high = shared_out(others, 3)
        self.chooser: Chooser[int] = Chooser([low, middle, self.guess, high], self._choose, name_faces)

    def _choose(self, face: int) -> None:
        self.values[self.open_dice[0]] = face
        if len(self.open_dice) > 1:
            self._ask_about(self.open_dice[1:])
        else:
            self.app.do("count", tuple(self.values))
