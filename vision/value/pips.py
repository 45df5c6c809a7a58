"""A second opinion on a d6, of another kind than a net's: which layout of pips its flattened face is most like."""

from collections.abc import Sequence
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
_LAYOUTS: list[list[complex]] = [[0], _FOUR[:2], [0, *_FOUR[:2]], _FOUR, [0, *_FOUR], [1j, -1j, *_FOUR]]


def likenesses(pictures: Sequence[Array]) -> Array:
    """For each face, its correlation with the layout of each value."""
    small = cv2.resize(np.vstack(pictures), (_SIDE, _SIDE * len(pictures)), interpolation=cv2.INTER_AREA)
    colours = small.reshape(len(pictures), -1, 3)[:, _INSIDE].transpose(0, 2, 1).astype(np.float32, order="C")
    marks, templates = colours - colours.mean(2, keepdims=True), _templates()
    alike = np.square(marks.reshape(-1, marks.shape[2]) @ templates.reshape(-1, marks.shape[2]).T)
    best = alike.reshape(len(pictures), 3, *templates.shape[:2]).sum(1).max(2)
    return np.asarray(np.sqrt(best / (np.square(marks).sum((1, 2))[:, None] + 1e-6)))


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
    turn, spread, radius, shift = np.array(variants, np.complex64).T[..., None]
    places = _PLACES[_INSIDE].astype(np.complex64) - shift
    away = {pip: abs(places - pip * turn * spread) for pip in (0, 1j, -1j, *_FOUR)}
    nearest = np.array([np.minimum.reduce([away[pip] for pip in layout]) for layout in _LAYOUTS])
    inks = np.clip((radius.real - nearest) / 0.2 + 0.5, 0, 1)
    inks -= inks.mean(2, keepdims=True)
    return np.asarray(inks / np.linalg.norm(inks, axis=2, keepdims=True))
