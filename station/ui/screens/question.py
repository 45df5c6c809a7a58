"""What the station asks when the pictures cannot settle a throw."""

from functools import partial

from hardware.buttons import Button
from station.games import Dice, Roll
from station.games.moves import spell
from station.play.commands import Verb
from station.ui.app import App
from station.ui.parts.photo import photo
from station.ui.screens import by_hand
from station.ui.screens.match_keys import match_keys
from station.ui.screens.match_screen import MatchScreen
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys

MOST_OPTIONS = 6


class QuestionScreen(MatchScreen, Menu):
    """The picture, and the answers with the likeliest selected."""

    def __init__(self, app: App) -> None:
        MatchScreen.__init__(self, app)
        assert self.session.question
        self.question = self.session.question
        Menu.__init__(self, items=self._answers())

    def keys(self) -> Keys:
        over_doubt = self.stack.screens[0] is not self
        keys = Menu.keys(self)
        if over_doubt:
            return keys
        keys[Button.UNDO] = Bind("Don't count", partial(self.app.do, "dismiss"))
        return keys | {
            key: bind for key, bind in match_keys(self).items() if key is Button.MENU or self.session.in_event
        }

    def tick(self, now: float) -> bool:
        if answered := self.session.question is not self.question and self.stack.screens[0] is not self:
            self.close()
        return answered

    def draw(self, canvas: Canvas, area: Rect) -> None:
        heading, area = area.cut_top(76, theme.GAP)
        widgets.callout(canvas, heading, "question", theme.ASK, headline(self), self.question.text)
        picture, area = area.cut_left(area.w * 0.5, theme.GAP)
        photo(canvas, picture, self.question.seen.image, self.question.seen.reading.dice, "No picture")
        self.draw_list(canvas, area)

    def _answers(self) -> list[MenuItem]:
        app, question, last = self.app, self.question, self.session.last_roll
        counts = [
            MenuItem(f"Count {spell(tuple(sorted(dice)))}", partial(self._answer, "count", dice), icon="confirm")
            for dice in question.options[:MOST_OPTIONS]
        ]
        enter = MenuItem("Enter the dice", lambda: self.open(by_hand.answer_by_hand(app, self.session)), icon="pencil")
        again = MenuItem(
            "It went out" if question.kind == "missing" else "Roll again", partial(self._answer, "again"), icon="again"
        )
        nothing = MenuItem("It was not a throw", partial(self._answer, "dismiss"), icon="cross")
        if self.session.in_event and question.kind != "lying":
            referee = MenuItem("Call the referee", partial(app.tournament.call_referee, self.session), icon="people")
            return [*counts, enter, referee] if self.session.bound_by_throw else [again, *counts, enter, referee]
        if question.kind == "lying":
            counted = last and isinstance(last.item.move, Roll) and sorted(last.item.move.dice)
            old = nothing._replace(label="No, it is not new")
            return [old, *counts, enter] if counted == sorted(question.seen.values) else [*counts, old, enter]
        if question.kind == "stray":
            return [*counts, nothing._replace(label="No, do not count it")]
        return (
            [again, *counts, enter, nothing]
            if question.kind == "missing" or not counts
            else [*counts, enter, again, nothing]
        )

    def _answer(self, verb: Verb, dice: Dice = ()) -> None:
        if self.session.question is self.question:
            self.app.do(verb, dice)


def headline(screen: MatchScreen) -> str:
    waiting = screen.match.waiting
    return f"Check {waiting.player}'s roll" if waiting else "Please check"
