"""Each player's finished games, added up."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from station.games import GAMES, name_key
from station.games.setup import MATCH_GAMES
from station.journal import Outcome
from station.journal.anonymous import is_former


@dataclass(frozen=True)
class Rivalry:
    """The games that two players both finished, by who came out ahead."""

    won: int
    lost: int
    tied: int


@dataclass(frozen=True)
class Career:
    """One player at one kind of game."""

    name: str  # as last spelled
    game: str
    games: int
    wins: int
    average: float
    best: int
    best_match: int | None  # the highest total of three games, Bonus Boxes included
    rivals: dict[str, Rivalry]  # the most often met first


def careers(outcomes: Iterable[Outcome]) -> list[Career]:
    """From outcomes in the order of play. Whoever has played most comes first."""
    key = cache(name_key)
    spelled: dict[str, str] = {}
    played: dict[tuple[str, str], list[tuple[str, Outcome]]] = {}
    for outcome in outcomes:
        if outcome.game not in GAMES:  # stored by a later release
            continue
        for name in outcome.totals:
            spelled[key(name)] = name
            played.setdefault((key(name), outcome.game), []).append((name, outcome))
    latest = {name: spelled[key(name)] for games in played.values() for name, _ in games if not is_former(name)}
    found = [_career(games, latest) for games in played.values() if games[0][0] in latest]
    return sorted(found, key=lambda career: (-career.games, key(career.name), career.game))


def _career(games: list[tuple[str, Outcome]], latest: dict[str, str]) -> Career:
    scores = [outcome.totals[name] for name, outcome in games]
    matches: dict[str, list[int]] = {}
    rivals: dict[str, Counter[int]] = {}
    for name, outcome in games:
        own = outcome.totals[name], name == outcome.winner  # a tie-breaker puts its winner ahead
        matches.setdefault(outcome.match, []).append(own[0] + own[1] * GAMES[outcome.game].WIN_BONUS)
        for rival, total in outcome.totals.items():
            if rival != name and rival in latest:
                theirs = total, rival == outcome.winner
                rivals.setdefault(latest[rival], Counter())[(own > theirs) - (own < theirs)] += 1
    most_met = sorted(rivals.items(), key=lambda each: -each[1].total())
    return Career(
        name=latest[games[0][0]],
        game=games[0][1].game,
        games=len(games),
        wins=sum(name == outcome.winner for name, outcome in games),
        average=sum(scores) / len(scores),
        best=max(scores),
        best_match=max((sum(match) for match in matches.values() if len(match) == MATCH_GAMES), default=None),
        rivals={rival: Rivalry(ahead[1], ahead[-1], ahead[0]) for rival, ahead in most_met},
    )
