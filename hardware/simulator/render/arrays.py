"""Array types and the few helpers that the whole renderer shares."""

from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rng = np.random.Generator
Choice = TypeVar("Choice")

UP = np.array([0.0, 0.0, 1.0])


def unit(vectors: ArrayLike, axis: int = -1) -> Array:
    given = np.asarray(vectors)
    scaled: Array = given / np.sqrt((given * given).sum(axis, keepdims=True))
    return scaled


def turn(axis: ArrayLike, degrees: float) -> Array:
    """The rotation about an axis."""
    return np.asarray(cv2.Rodrigues(unit(np.asarray(axis, float)) * np.radians(degrees))[0])


def heading(azimuth_deg: float, off_vertical_deg: float = 90) -> Array:
    """A unit vector; level unless told otherwise."""
    azimuth, off = np.radians(azimuth_deg), np.radians(off_vertical_deg)
    return np.array([np.cos(azimuth) * np.sin(off), np.sin(azimuth) * np.sin(off), np.cos(off)])


def ramp(values: Array, low: float | Array, high: float | Array) -> Array:
    """0 at `low`, 1 at `high`, and smooth between."""
    part = np.minimum(np.maximum((values - low) / (high - low), 0), 1)
    eased: Array = part * part * (3 - 2 * part)
    return eased


def pick(rng: Rng, choices: Sequence[Choice]) -> Choice:
    return choices[int(rng.integers(len(choices)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def sample(texture: Array, x: Array, y: Array) -> Array:
    """A texture's values at any number of points, channels first."""
    count, row = len(x), 256  # cv2.remap takes only maps whose sides are under 32,768
    maps = np.zeros((2, -(-count // row) * row), np.float32)
    maps[0, :count], maps[1, :count] = x, y
    across, down = maps.reshape(2, -1, row)
    values = cv2.remap(texture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    return np.ascontiguousarray(values.reshape(across.size, -1)[:count].T)
