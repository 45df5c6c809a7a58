"""Which games have a coach, and which have odds. Neither is loaded until it is asked for."""

from typing import TYPE_CHECKING, Protocol, cast

from station.games import GAMES, Card, Match
from station.games.parts import has_part, own_part

if TYPE_CHECKING:
    from station.insights.coach import Advice, Review
    from station.insights.odds import Swing
    from station.journal import Sheet

_COACHES, _ODDS = "station.insights.coaches", "station.insights.chances"
COACHES = tuple(game for game in GAMES if has_part(_COACHES, game))
ODDS = tuple(game for game in GAMES if has_part(_ODDS, game))


class Coach(Protocol):
    def advise(self, card: Card, tie_break: bool = False) -> "Advice": ...

    def best_box(self, card: Card, tie_break: bool = False) -> str: ...

    def review(self, card: Card, sheet: "Sheet | None" = None) -> "Review": ...


class Odds(Protocol):
    def chances(self, match: Match) -> dict[str, float]: ...

    def needs(self, match: Match) -> str | None: ...

    def swings(self, match: Match, game: int | None = None) -> "list[Swing]": ...

    def percent(self, chance: float) -> str: ...


def coach_of(game: str) -> Coach:
    """For a game in COACHES."""
    return cast(Coach, own_part(_COACHES, game))


def odds_of(game: str) -> Odds:
    """For a game in ODDS."""
    return cast(Odds, own_part(_ODDS, game))
