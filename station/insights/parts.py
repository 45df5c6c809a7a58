"""Which games have a coach, and which have odds. Neither is loaded until it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from station.games import Card, Match

if TYPE_CHECKING:
    from station.insights.coach import Advice, Review
    from station.insights.odds import Swing
    from station.journal import Sheet

COACHES = {"yardzee": "station.insights.coach"}
ODDS = {"twelvz-up": "station.insights.odds"}


class Coach(Protocol):
    def advise(self, card: Card, tie_break: bool = False) -> "Advice": ...

    def review(self, card: Card, sheet: "Sheet | None" = None) -> "Review": ...


class Odds(Protocol):
    def chances(self, match: Match) -> dict[str, float]: ...

    def needs(self, match: Match) -> str | None: ...

    def swings(self, match: Match, game: int | None = None) -> "list[Swing]": ...

    def percent(self, chance: float) -> str: ...


def coach_of(game: str) -> Coach:
    """For a game in COACHES."""
    return cast(Coach, import_module(COACHES[game]))


def odds_of(game: str) -> Odds:
    """For a game in ODDS."""
    return cast(Odds, import_module(ODDS[game]))
