"""Which side an arm comes from. Directions are complex numbers, as the picture has them."""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array

LEAST_CELLS = 3  # of the picture's edge
LATEST_S = 4.0  # before the dice show: whoever gathers them usually throws them
ENTRANCE = 8  # sightings' worth for an arm's first, which is before it can reach across to another edge
SAME_ARM = math.cos(math.radians(70))
LAST = 4  # the thrower's arm is among so many of the last sightings


class Arm(NamedTuple):
    entry: complex  # from the picture's middle to where it crosses the edge; short if several do
    forearm: complex  # along it, either way; long if its outline is


def find_arm(hands: Array) -> Arm | None:
    """`hands` is how much of each cell they cover."""
    rows, columns, directions = _edge(hands.shape)
    if np.count_nonzero(crossing := hands[rows, columns] > 127) < LEAST_CELLS:
        return None
    smooth = cv2.GaussianBlur((hands > 127) * np.uint8(255), (0, 0), 1.5, borderType=cv2.BORDER_REPLICATE)
    across, down = (slopes[2:-2, 2:-2].ravel().astype(np.float32) for slopes in cv2.spatialGradient(smooth))
    along = cmath.sqrt(complex(down @ down - across @ across, -2 * across @ down))
    return Arm(complex(directions[crossing].mean()), along)


def side_of(arms: Sequence[tuple[float, Arm | None]], since: float, t: float) -> float | None:
    """Of the last arm before second `t`, in degrees clockwise from the top; None if others were seen more.

    It goes by where the arm crossed the picture's edge, and by the way that it lay, in all its sightings `since` then.
    """
    seen = [
        (*arm, 1 if before else ENTRANCE)
        for (_, before), (when, arm) in pairwise([(since, None), *arms])
        if arm and max(since, t - LATEST_S) < when <= t
    ]
    if not seen:
        return None
    entries, forearms, weights = map(np.array, zip(*seen, strict=True))
    weights, entries = weights * abs(entries) ** 4, np.exp(1j * np.angle(entries))  # two edges at once tell little
    alike = max(((entries / entry).real > SAME_ARM for entry in entries[-LAST:]), key=lambda each: each @ weights)
    if weights[alike].sum() < max(weights[~alike].sum(), 1):
        return None
    entry = _unit(entries[alike] @ weights[alike])
    forearm = _unit(forearms[alike] @ np.sign((forearms[alike] / entry).real))
    return math.degrees(cmath.phase((entry + forearm) * 1j)) % 360


def _unit(direction: complex) -> complex:
    return direction / (abs(direction) or 1)


@lru_cache(maxsize=2)
def _edge(shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """The cells round the picture, and their directions from its middle."""
    rows, columns = np.nonzero(np.pad(np.zeros((shape[0] - 2, shape[1] - 2)), 1, constant_values=1))
    offsets = columns - (shape[1] - 1) / 2 + 1j * (rows - (shape[0] - 1) / 2)
    return rows, columns, offsets / abs(offsets)
