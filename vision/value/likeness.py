"""How alike two flattened faces are, whatever their turning and light."""

from functools import cache

import cv2
import numpy as np

from vision.nets import crops
from vision.reading import Array, DieKind
from vision.value.faces import CORNERS

SIDE = 40  # of a face's picture
_GRID = 24  # of a pattern
_SHIFTS = [(x, y) for x in (-1.1, 0, 1.1) for y in (-1.1, 0, 1.1)]  # about the body net's error, in pixels
_PATCH = 4  # about a pip or a stroke, in a pattern's cells


def colour(die: DieKind, picture: Array) -> Array:
    """The plastic's colour as logarithms. Brightness counts for less than hue, since shadows change it."""
    logs = np.log(np.median(picture[_window(die, SIDE) > 0.5], axis=0) + 12)
    return np.asarray(logs - 0.6 * logs.mean())


def pattern(die: DieKind, picture: Array) -> Array:
    """The markings as a unit vector."""
    return np.asarray(patterns(die, picture)[len(_SHIFTS) // 2].copy())


def patterns(die: DieKind, picture: Array) -> Array:
    """The markings at every turning and shift, without the plastic's colour and the slope of the light."""
    window, pixels = _window(die, SIDE)[..., None], picture.astype(np.float32)
    ground = cv2.GaussianBlur(pixels * window, (0, 0), 6) / (cv2.GaussianBlur(window, (0, 0), 6)[..., None] + 1e-6)
    marks = cv2.remap(cv2.GaussianBlur(pixels, (0, 0), 0.9) - ground, *_places(die), cv2.INTER_LINEAR)
    rows = (marks.reshape(-1, _GRID, _GRID, 3) * _window(die, _GRID)[..., None]).reshape(-1, _GRID * _GRID * 3)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))


def flaws(tried: Array, known: Array) -> Array:
    """For pairs of patterns, their greatest difference in one place, as a share of their strongest mark.

    A 4 correlates well with a 5, and an 11 with a 1, but each differs by a whole mark.
    """
    return np.asarray(_peaks(tried - known) / (np.maximum(_peaks(tried), _peaks(known)) + 1e-9))


def _peaks(rows: Array) -> Array:
    energy = cv2.transform(np.square(rows).reshape(-1, _GRID, 3), np.ones((1, 3)))
    return np.asarray(cv2.blur(energy, (_PATCH, _PATCH)).reshape(len(rows), -1).max(1))


@cache
def _window(die: DieKind, side: int) -> Array:
    """A face without its edges, which are the same on all."""
    outward = abs(np.indices((side, side)) - (side - 1) / 2) / (side / 2)
    inside = 0.85 - outward.max(0) if die == "d6" else 0.76 - np.hypot(*outward)
    return np.asarray(np.clip(inside * 6, 0, 1), np.float32)


@cache
def _places(die: DieKind) -> tuple[Array, Array]:
    """Where each cell of each pattern lies in the picture."""
    cells = (np.indices((_GRID, _GRID))[::-1].transpose(1, 2, 0) - (_GRID - 1) / 2) * SIDE / _GRID
    turned = [cells @ crops.spin(2 * np.pi * corner / CORNERS[die]) for corner in range(CORNERS[die])]
    places = np.vstack([each + shift for each in turned for shift in _SHIFTS]) + (SIDE - 1) / 2
    x, y = cv2.split(places.astype(np.float32))
    return x, y
