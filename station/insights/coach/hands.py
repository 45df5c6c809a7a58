"""The 252 hands of five dice, and the 210 smaller sets that may be kept from them.

Worths are arrays with a row for each set of dice, and a column for each of the positions being solved side by side.
"""

from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from station.games import Dice

Worths = NDArray[np.float64]

FACES = range(1, 7)
SETS = [list(combinations_with_replacement(FACES, size)) for size in range(6)]  # by size
HANDS = SETS[5]
ROW = {dice: row for sets in SETS for row, dice in enumerate(sets)}  # among the sets of its size

_ONE_MORE = [np.array([[ROW[tuple(sorted((*dice, face)))] for dice in sets] for face in FACES]) for sets in SETS[:5]]
_ONE_LESS = [
    np.array([[ROW[dice[:out] + dice[out + 1 :]] for dice in sets] for out in range(size)])
    for size, sets in enumerate(SETS)
]


def keeps(hand: Dice) -> list[Dice]:
    """What may be kept of a hand while at least one die is rolled, the most dice first."""
    return list(dict.fromkeys(kept for size in range(4, -1, -1) for kept in combinations(sorted(hand), size)))


def before_rolling(hands: Worths) -> list[Worths]:
    """What each set is worth, by size, when the other dice are rolled and the hands are worth `hands`."""
    sets = [hands]
    for one_more in reversed(_ONE_MORE):
        sets.insert(0, sets[0][one_more].sum(axis=0) / len(FACES))
    return sets


def keeping_the_best(sets: list[Worths]) -> Worths:
    """What each hand is worth to a player who may keep any part of it, or all."""
    best = sets[0]
    for size in range(1, len(sets)):
        best = np.maximum(sets[size], best[_ONE_LESS[size]].max(axis=0))
    return best
