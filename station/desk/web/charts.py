"""The geometry of the pages' pictures, which the templates draw as SVG."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import segno
from markupsafe import Markup

from station.games import Game, Match
from station.insights.parts import odds_of

REMEMBERED_GAMES = 500
_CORNERS = [(27, 27), (73, 73), (73, 27), (27, 73)]
PIPS = {
    1: [(50, 50)],
    2: _CORNERS[2:],
    3: [*_CORNERS[2:], (50, 50)],
    4: _CORNERS,
    5: [*_CORNERS, (50, 50)],
    6: [*_CORNERS, (27, 50), (73, 50)],
}


@dataclass(frozen=True)
class SwingChart:
    """Each player's chance of winning after each roll, on a square of 100 with 0% at the bottom."""

    lines: dict[str, str]
    peaks: dict[str, float]
    turning_point: str


_swings: dict[Game, SwingChart] = {}


def swings(match: Match, number: int) -> SwingChart:
    """For a finished game that has odds."""
    if known := _swings.get(game := match.games[number - 1]):
        return known
    steps = odds_of(match.setup.game).swings(match, number)
    across = 100 / max(1, len(steps) - 1)
    lines = {
        name: " ".join(f"{index * across:.1f},{100 - 100 * step.chances[name]:.1f}" for index, step in enumerate(steps))
        for name in game.order
    }
    peaks = {name: max(step.chances[name] for step in steps) for name in game.order}
    moves = [(a.chances[b.player], b.chances[b.player], b) for a, b in pairwise(steps)]
    said = ""
    if moves:
        before, after, step = max(moves, key=lambda move: abs(move[1] - move[0]))
        said = (
            f"The biggest swing: {step.player}'s {step.value} in round {step.round}, from {before:.0%} to {after:.0%}."
        )
    if len(_swings) > REMEMBERED_GAMES:
        _swings.clear()
    _swings[game] = found = SwingChart(lines, peaks, said)
    return found


@lru_cache(maxsize=8)
def qr_code(url: str) -> Markup:
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="#fff", border=3, svgclass="qr"))
