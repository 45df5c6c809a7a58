"""What the station asks when the pictures cannot settle a throw."""

from functools import partial

from hardware.buttons import Button
from station.play.offers import Answer, about_question, answers
from station.ui.app import App
from station.ui.parts.evidence import Shot
from station.ui.screens import by_hand
from station.ui.screens.match_keys import match_keys
from station.ui.screens.match_screen import MatchScreen
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, in_words

ICONS = {
    "count": "confirm",
    "enter": "pencil",
    "again": "again",
    "dismiss": "cross",
    "stop": "people",
    "start": "play",
    "referee": "people",
}


class QuestionScreen(MatchScreen, Menu):
    """The picture, and the answers with the likeliest selected."""

    def __init__(self, app: App) -> None:
        MatchScreen.__init__(self, app)
        assert self.session.question
        self.question = self.session.question
        Menu.__init__(self, items=list(map(self._row, answers(self.session))))

    def _row(self, answer: Answer) -> MenuItem:
        row = MenuItem(
            answer.label, partial(self._answer, answer), dice=answer.shown, faces=self.match.setup.card.FACES
        )
        return row if answer.shown else row._replace(icon=ICONS[answer.kind])

    def keys(self) -> Keys:
        over_doubt = self.stack.screens[0] is not self
        keys = Menu.keys(self)
        if over_doubt:
            return keys
        dismiss = partial(self.app.do, "dismiss")
        keys[Button.UNDO] = Bind.back(dismiss) if self.session.check else Bind("Don't count", dismiss)
        return keys | {
            key: bind for key, bind in match_keys(self).items() if key is Button.MENU or self.session.in_event
        }

    def speech(self) -> Speech:
        answer = f"Answer {self.index + 1} of {len(self.items())}: {Menu.speech(self).focus}"
        return Speech("", answer, self.question.text, in_words(self.keys(), Button.UNDO))

    def tick(self, now: float) -> bool:
        if answered := self.session.question is not self.question and self.stack.screens[0] is not self:
            self.close()
        return answered

    def draw(self, canvas: Canvas, area: Rect) -> None:
        heading, area = area.cut_top(76, theme.GAP)
        asks, detail = about_question(self.session), self.session.announcement.detail
        widgets.callout(canvas, heading, "question", theme.ASK, asks, detail, loud=True)
        picture, area = area.cut_left(area.w * 0.48, theme.GAP)
        Shot.of(self.question.seen).draw(canvas, picture)
        self.draw_list(canvas, area)

    def _answer(self, answer: Answer) -> None:
        if self.session.question is not self.question:
            return
        if answer.kind == "enter":
            self.open(by_hand.answer_by_hand(self.app, self.session))
        else:
            self.app.answer(answer)
