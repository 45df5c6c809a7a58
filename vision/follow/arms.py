"""Which side an arm comes from. Directions are complex numbers, as the picture has them."""

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vision.reading import Array

LEAST_CELLS = 3  # of the picture's edge
AGREEMENT = 0.85  # the length of a mean of directions; two arms, or two people in turn, give less
LONGEST_S, LATEST_S = 1.5, 2.5  # how long an arm is followed, and how long before the dice show it may have left


class Arm(NamedTuple):
    entry: complex  # from the middle of the floor to where it crosses the picture's edge; short if several do
    area: float  # the share of the picture that it covers


def find_arm(hands: Array, inside: Array) -> Arm | None:
    """`hands` is how much of each cell they cover, and `inside` how far it lies within the walls."""
    rows, columns = _edge(hands.shape)
    if np.count_nonzero(crossing := hands[rows, columns] > 127) < LEAST_CELLS:
        return None
    middle = complex(*(np.flatnonzero((inside > 0).any(axis)).mean() for axis in (0, 1))) if inside.max() > 0 else 0
    directions = columns[crossing] + 1j * rows[crossing] - middle
    return Arm(complex(np.mean(directions / (abs(directions) + 1e-9))), np.count_nonzero(hands > 127) / hands.size)


def side_of(arms: Iterable[tuple[float, Arm | None]], t: float) -> float | None:
    """Of the last arm to come before second `t`, in degrees clockwise from the top. `arms` go back in time."""
    visit: list[tuple[float, Arm]] = []
    for when, arm in arms:
        if visit and (visit[0][0] - when > LONGEST_S or not (arm or when > t)):
            break
        if arm and when > t - LATEST_S and when < t + LONGEST_S:
            visit.append((when, arm))
    if not visit:
        return None
    weights = [1 / (arm.area + 0.01) for _, arm in visit]  # where it comes and goes tells most
    mean = complex(np.average([arm.entry for _, arm in visit], weights=weights))
    return math.degrees(cmath.phase(mean * 1j)) % 360 if abs(mean) > AGREEMENT else None


@lru_cache(maxsize=2)
def _edge(shape: tuple[int, ...]) -> tuple[Array, ...]:
    return np.nonzero(np.pad(np.zeros((shape[0] - 2, shape[1] - 2)), 1, constant_values=1))
