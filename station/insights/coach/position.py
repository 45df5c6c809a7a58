"""All that matters about a card between turns, and one turn's arithmetic from there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from station.games import BOXES, UPPER, YardzeeCard
from station.games.boxes import TOP_TARGET
from station.games.yardzee import EXTRA_YARDZEE, HUNDRED_ONCE, TOP_BONUS, YARDZEE, box_choices, box_score
from station.insights.coach.hands import FACES, HANDS, ROW, Worths, before_rolling, keeping_the_best

Needs = NDArray[np.intp]
# The points still to come with these boxes filled, by whether the 100 is on offer and by the need.
Future = Callable[[int], Worths]

FULL = (1 << len(BOXES)) - 1
ALL_UPPER = (1 << len(UPPER)) - 1
YARDZEE_BOX = BOXES.index("yardzee")
_FIVE_ALIKE = [ROW[(face,) * 5] for face in FACES]


@dataclass(frozen=True)
class Position:
    filled: int  # a bit for each of BOXES
    hundred: bool  # five alike would earn the 100
    need: int  # how far the subtotal is from the bonus; 0 once it is there

    @classmethod
    def of(cls, card: YardzeeCard) -> "Position":
        filled = sum(1 << BOXES.index(box) for box in card.boxes)
        return cls(filled, card.hundred_on_offer, max(0, TOP_TARGET - card.subtotal))


@cache
def open_needs(upper: int) -> list[int]:
    """The needs that these filled upper boxes can leave and the others can still meet. Any other is as good as 0."""
    subtotals, most_left = {0}, 0
    for face in FACES:
        if upper >> (face - 1) & 1:
            subtotals = {subtotal + face * count for subtotal in subtotals for count in range(6)}
        else:
            most_left += face * 5
    return [0, *(need for need in range(1, min(most_left, TOP_TARGET) + 1) if TOP_TARGET - need in subtotals)]


def box_worths(filled: int, hundred: bool, needs: Needs, rules: frozenset[str], future: Future) -> dict[str, Worths]:
    """For each empty box, what filling it with each hand is worth, now and later; minus infinity where forbidden."""
    taken = {box for index, box in enumerate(BOXES) if filled >> index & 1}
    five_alike = [box_choices(HANDS[row], taken, rules) for row in _FIVE_ALIKE]
    hundred_again = hundred and HUNDRED_ONCE not in rules
    worths = {}
    for index, box in enumerate(BOXES):
        if box in taken:
            continue
        after = future(filled | 1 << index)
        points, which = _scores(box)
        worths[box] = _worth(box, points[:, None], needs, after[int(hundred)])[which]
        special = np.array([[choices.get(box, -1)] for choices in five_alike])
        later = after[int(hundred_again or box == "yardzee")]
        worth = _worth(box, special.clip(0, YARDZEE), needs, later) + EXTRA_YARDZEE * hundred
        worths[box][_FIVE_ALIKE] = np.where(special < 0, -np.inf, worth)
    return worths


def keep_worths(boxes: dict[str, Worths]) -> list[list[Worths]]:
    """What each set of kept dice is worth before the first roll, the second and the third."""
    third = before_rolling(np.maximum.reduce(list(boxes.values())))
    second = before_rolling(keeping_the_best(third))
    return [before_rolling(keeping_the_best(second)), second, third]


def _worth(box: str, points: Needs, needs: Needs, later: Worths) -> Worths:
    left = np.maximum(needs - points * (box in UPPER), 0)
    return np.asarray(points + TOP_BONUS * ((needs > 0) & (left == 0)) + later[left])


@cache
def _scores(box: str) -> tuple[Needs, Needs]:
    """The different scores that a box can hold, and which of them each hand makes."""
    return np.unique([box_score(hand, box) for hand in HANDS], return_inverse=True)
