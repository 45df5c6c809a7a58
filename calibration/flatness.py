"""What flat looks like in each place: a smooth field of corrections to the floor's plane, with its own doubt.

Card bows, lenses distort, and a low lamp misleads the nets. A Gaussian process over the flat dice learns them all. How
rough this floor is, and how noisy these dice are, come from how well each guess explains those dice.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.lens import Array

ROUGHNESS = np.radians([0.5, 1.5, 3, 5, 8])
ANY_FLOOR, MEASURED_BOX = (0.3, 0.25, 0.2, 0.15, 0.1), (0.9, 0.08, 0.015, 0.004, 0.001)  # the chance of each
NOISES = np.radians([1, 1.6, 2.5, 4])
SMOOTH, NEARBY = 0.6, 0.2  # how far a correction holds, and how far one die speaks for a spot


@dataclass(frozen=True, eq=False)
class Flatness:
    """A spot is a row of x and y in the picture, and of x and y in the tray, all in half lengths of the tray.

    So what was learned fades when the tray is moved. A lean is a face's normal less the plane's.
    """

    spots: Array
    leans: Array
    prior: tuple[float, ...] = ANY_FLOOR

    def at(self, spots: Array) -> tuple[Array, Array]:
        """How a flat die leans at each spot, and the standard error of that, in radians."""
        variance, inverse = self._fit
        between = variance * _covariance(spots, self.spots)
        left = variance * _scale(spots) ** 2 - ((between @ inverse) * between).sum(1)
        return between @ inverse @ self.leans, np.sqrt(np.maximum(left, 0))

    def worst(self, spots: Array) -> Array:
        """The most that a flat die near each spot has differed from the field. A crease is too small for it to fit."""
        near = np.exp(-(_apart(spots, self.spots) ** 2 / NEARBY**4) / 2)
        return np.asarray((near * self._misses).max(1, initial=0))

    def surprises(self) -> Array:
        """How far each die leans from what all the others foretell, in radians."""
        _, inverse = self._fit
        return np.asarray(np.linalg.norm(inverse @ self.leans, axis=1) / np.diag(inverse))

    def spare(self) -> int:
        """The die that tells least: the older of the closest two."""
        apart = _apart(self.spots, self.spots)
        apart[np.tril_indices(len(apart))] = np.inf
        return int(apart.min(1).argmin())

    @cached_property
    def _misses(self) -> Array:
        return np.asarray(np.linalg.norm(self.leans - self.at(self.spots)[0], axis=1))

    @cached_property
    def _fit(self) -> tuple[float, Array]:
        """The field's variance, and the inverse of the dice's covariance. A lean has two free parts."""
        sizes, axes = np.linalg.eigh(_covariance(self.spots, self.spots))
        spreads = ROUGHNESS[:, None, None] ** 2 * np.maximum(sizes, 0) + NOISES[:, None] ** 2
        fits = -(np.square(axes.T @ self.leans).sum(1) / spreads / 2 + np.log(spreads)).sum(2)
        chances = np.exp(fits - fits.max()) * np.array(self.prior)[:, None]
        variance, noise = (chances.sum(1) @ ROUGHNESS**2, chances.sum(0) @ NOISES**2) / chances.sum()
        return variance, axes / (variance * np.maximum(sizes, 0) + noise) @ axes.T


def _apart(spots: Array, others: Array) -> Array:
    """Squared distances, as the mean of those in the picture and in the tray."""
    squares = np.square(spots).sum(1)[:, None] + np.square(others).sum(1) - 2 * spots @ others.T
    return np.asarray(np.maximum(squares, 0) / 2)


def _scale(spots: Array) -> Array:
    """Floors and lenses are both at their worst far from the middle."""
    return np.asarray(0.7 + 0.6 * np.minimum(np.square(spots[:, 2:]).sum(1), 1.5))


def _covariance(spots: Array, others: Array) -> Array:
    steps = np.sqrt(5 * _apart(spots, others)) / (SMOOTH * math.sqrt(2))
    return np.asarray((1 + steps + steps**2 / 3) * np.exp(-steps) * np.outer(_scale(spots), _scale(others)))
