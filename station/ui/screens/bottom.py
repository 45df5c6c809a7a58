"""Which screen lies at the bottom of the stack. It follows from the state of the table alone."""

from collections.abc import Callable
from typing import NamedTuple

from station.ui.app import Station
from station.ui.screens.choosing import FiveDice
from station.ui.screens.doubt import Doubt
from station.ui.screens.home import Home
from station.ui.screens.paused import Paused
from station.ui.screens.question import Question
from station.ui.screens.result import Result
from station.ui.screens.rolling import OneDie
from station.ui.toolkit.screen import Screen


class Front(NamedTuple):
    """A screen is made afresh whenever either part changes."""

    screen: Callable[[Station], Screen]
    occasion: object = None


def front_of(station: Station) -> Front:
    if not (table := station.table):
        return Front(Home)
    waiting = table.match.waiting
    if table.frozen or (table.paused and waiting):
        return Front(Paused, table)
    if table.query:
        return Front(Doubt if table.query.doubtful else Question, table.query)
    if not waiting or table.result_of:
        return Front(Result, (table, table.result_of))
    return Front(OneDie if waiting.dice == 1 else FiveDice, (table, table.match, table.handover))
