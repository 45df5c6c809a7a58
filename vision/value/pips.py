"""A second opinion on a d6, of another kind than a net's: which layout of pips its flattened face is most like."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from vision.nets.crops import FACE_REACH
from vision.reading import Array

PIPPED = 0.6  # a face that correlates less with every layout has numerals, a logo or glare
LONE_PIP = 0.85  # a small numeral is much like one
PLAINLY_BETTER = 0.1
_SIDE = 20
_PLACES = ((np.indices((_SIDE, _SIDE)) + 0.5) / _SIDE * 2 - 1).reshape(2, -1).T @ (1j, 1) * FACE_REACH["d6"] * 2
_INSIDE = np.maximum(abs(_PLACES.real), abs(_PLACES.imag)) < 0.8  # of the face's half width
_FOUR = [1 + 1j, -1 - 1j, 1 - 1j, -1 + 1j]
_LAYOUTS = [[0], _FOUR[:2], [0, *_FOUR[:2]], _FOUR, [0, *_FOUR], [1j, -1j, *_FOUR]]


def likenesses(picture: Array) -> Array:
    """The face's correlation with the layout of each value."""
    colours = cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).reshape(-1, 3)[_INSIDE]
    marks = colours - colours.mean(0, dtype=np.float32)
    return np.asarray(np.sqrt(np.square(_templates() @ marks).sum(2).max(1) / (np.square(marks).sum() + 1e-6)))


def confirm(alike: Array, value: int) -> bool:
    """Whether the face has this many pips."""
    return bool(alike[value - 1] > max(PIPPED, alike.max() - PLAINLY_BETTER))


def dispute(alike: Array, value: int) -> bool:
    """Whether it plainly has another number of them."""
    return bool(alike.max() > max(PIPPED if alike.argmax() else LONE_PIP, alike[value - 1] + PLAINLY_BETTER))


@cache
def _templates() -> Array:
    """For each value, its layout as unit vectors: either way round, and at every spread, size and small shift."""
    shifts = [complex(x, y) for x, y in product((-0.08, 0, 0.08), repeat=2)]
    variants = list(product((1, 1j), (0.38, 0.46, 0.54, 0.62), (0.17, 0.25), shifts))

    def drawn(layout: Array, turn: complex, spread: float, radius: float, shift: complex) -> Array:
        away = abs(_PLACES[_INSIDE, None] - layout * turn * spread - shift).min(1)
        return np.asarray(np.clip((radius - away) / 0.2 + 0.5, 0, 1))

    inks = np.array([[drawn(np.array(layout), *variant) for variant in variants] for layout in _LAYOUTS], np.float32)
    inks -= inks.mean(2, keepdims=True)
    return np.asarray(inks / np.linalg.norm(inks, axis=2, keepdims=True))
