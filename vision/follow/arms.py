"""Which side an arm comes from. Directions are complex numbers, as the picture has them."""

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array

LEAST_CELLS = 3  # of the picture's edge
AGREEMENT = 0.8  # the length of a mean of directions; two arms give less
LATEST_S = 2.5  # before the dice show, the arm may have left


class Arm(NamedTuple):
    entry: complex  # from the picture's middle to where it crosses the edge; short if several do
    forearm: complex  # along it toward the elbow; long if its outline is


def find_arm(hands: Array) -> Arm | None:
    """`hands` is how much of each cell they cover."""
    rows, columns, directions = _edge(hands.shape)
    if np.count_nonzero(crossing := hands[rows, columns] > 127) < LEAST_CELLS:
        return None
    smooth = cv2.GaussianBlur((hands > 127) * np.uint8(255), (0, 0), 1.5, borderType=cv2.BORDER_REPLICATE)
    across, down = (slopes[2:-2, 2:-2].ravel().astype(np.float32) for slopes in cv2.spatialGradient(smooth))
    along = cmath.sqrt(complex(down @ down - across @ across, -2 * across @ down))
    entry = complex(directions[crossing].mean())
    return Arm(entry, along if (along * entry.conjugate()).real > 0 else -along)


def side_of(arms: Iterable[tuple[float, Arm | None]], t: float) -> float | None:
    """Of the last arm to come before second `t`, in degrees clockwise from the top. `arms` go back in time.

    It goes by where the arm first came in, and by the way that it lay.
    """
    visit: list[Arm] = []
    for when, arm in arms:
        if arm and (visit or when > t - LATEST_S):
            visit.append(arm)
        elif visit and when < t:
            break
    if not visit or np.mean([abs(arm.entry) for arm in visit]) < AGREEMENT:
        return None
    mean = (_unit(visit[-1].entry) + _unit(sum(arm.forearm * abs(arm.forearm) for arm in visit))) / 2
    return math.degrees(cmath.phase(mean * 1j)) % 360 if abs(mean) > AGREEMENT else None


def _unit(direction: complex) -> complex:
    return direction / (abs(direction) or 1)


@lru_cache(maxsize=2)
def _edge(shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """The cells round the picture, and their directions from its middle."""
    rows, columns = np.nonzero(np.pad(np.zeros((shape[0] - 2, shape[1] - 2)), 1, constant_values=1))
    offsets = columns - (shape[1] - 1) / 2 + 1j * (rows - (shape[0] - 1) / 2)
    return rows, columns, offsets / abs(offsets)
