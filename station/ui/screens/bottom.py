"""Which screen lies at the bottom of the stack. It follows from the state of the table alone."""

from collections.abc import Callable
from typing import NamedTuple

from station.ui.app import App
from station.ui.screens.choosing import Choosing
from station.ui.screens.doubt import Doubt
from station.ui.screens.home import Home
from station.ui.screens.just_roll import JustRolling
from station.ui.screens.paused import Paused
from station.ui.screens.question import QuestionScreen
from station.ui.screens.result import ResultScreen
from station.ui.screens.rolling import Rolling
from station.ui.toolkit.screen import Screen


class BottomScreen(NamedTuple):
    """A screen is made afresh whenever either part changes."""

    screen: Callable[[App], Screen]
    occasion: object = None


def bottom_screen(app: App) -> BottomScreen:
    if not (session := app.session):
        return BottomScreen(JustRolling, app.just_roll) if app.just_roll else BottomScreen(Home)
    waiting = session.match.waiting
    if session.frozen or (session.paused and waiting):
        return BottomScreen(Paused, session)
    if session.question:
        return BottomScreen(Doubt if session.question.doubtful else QuestionScreen, session.question)
    if not waiting or session.result_of:
        return BottomScreen(ResultScreen, (session, session.result_of))
    return BottomScreen(Choosing if waiting.card.CHOICES else Rolling, (session, session.match, session.handover))
