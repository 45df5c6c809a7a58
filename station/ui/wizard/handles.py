"""An outline as a few points that a person can move: a polygon's corners, or points that a curve goes through."""

import numpy as np

from calibration import Rig, polygon
from calibration.lens import Array
from calibration.limits import MOST_CORNERS
from calibration.rig import CORNERS
from calibration.tray.sides import CURVE_CORNERS, MOST_SIDES

LEAST = 3
CURVE_POINTS = (4, 6, 8, 12)
CLOSE_ENOUGH = 0.02  # of the radius, for a curve through few points to stand for a traced one
HARMONICS = np.arange(9)


class Handles:
    """`points` are pixels, clockwise in the picture, and `index` is the chosen one. With no tray yet, it is a box."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self.index = rig, 0
        self.curved = len(rig.corners) > MOST_SIDES
        if rig.shape == "none":
            self.points: Array = (CORNERS * 0.6 + 0.5) * rig.lens.size
        else:
            self.points = rig.to_pixels(_few_points(rig.corners) if self.curved else rig.corners, rig.pose)
        self._sort()
        self.index = 0

    @property
    def chosen(self) -> Array:
        return np.asarray(self.points[self.index])

    @property
    def can_add(self) -> bool:
        return len(self.points) < MOST_CORNERS

    @property
    def can_remove(self) -> bool:
        return len(self.points) > LEAST

    def corners(self) -> Array:
        """Of the convex outline that the points make, in pixels."""
        floor = self.rig.to_box(self.points, self.rig.pose)
        return self.rig.to_pixels(polygon.hull(_curve(floor) if self.curved else floor), self.rig.pose)

    def step(self, by: int) -> None:
        self.index = (self.index + by) % len(self.points)

    def choose_nearest(self, pixel: Array) -> None:
        self.index = int(np.linalg.norm(self.points - pixel, axis=1).argmin())

    def put(self, pixel: Array) -> None:
        """A corner may lie some way off the picture."""
        size = np.array(self.rig.lens.size)
        self.points[self.index] = np.clip(pixel, -size / 2, 1.5 * size)
        self._sort()

    def grow(self, pixels: float) -> None:
        middle = self.points.mean(axis=0)
        radius = np.linalg.norm(self.points - middle, axis=1).mean() + 1e-6
        self.points = middle + (self.points - middle) * np.clip(radius + pixels, 8, max(self.rig.lens.size)) / radius

    def add(self) -> None:
        """After the chosen one, and a little outside the line to the next."""
        between = (self.chosen + self.points[(self.index + 1) % len(self.points)]) / 2
        self.index += 1
        self.points = np.insert(self.points, self.index, between + (between - self.points.mean(axis=0)) * 0.1, axis=0)

    def remove(self) -> None:
        self.points = np.delete(self.points, self.index, axis=0)
        self.step(0)

    def _sort(self) -> None:
        order = np.argsort(np.angle((self.points - self.points.mean(axis=0)) @ (1, 1j)))
        self.points, self.index = self.points[order], order.tolist().index(self.index)


def _directions(count: int) -> Array:
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _curve(points: Array) -> Array:
    """The smoothest closed curve through them: a series for the radius, in which each finer wave costs more."""
    centre = _centre(points)
    around, wanted = (points - centre) @ (1, 1j), _directions(CURVE_CORNERS)

    def likeness(angles: Array) -> Array:
        return np.asarray(np.cos((angles[:, None] - np.angle(around))[..., None] * HARMONICS) @ (1 + HARMONICS) ** -5.0)

    size = abs(around).mean()
    weights = np.linalg.solve(likeness(np.angle(around)) + 1e-5 * np.eye(len(points)), abs(around) - size)
    radii = np.clip(size + likeness(np.angle(wanted @ (1, 1j))) @ weights, size / 4, 2 * size)
    return np.asarray(centre + radii[:, None] * wanted)


def _centre(points: Array) -> Array:
    """Of the circle that fits best, so that points anywhere on a round tray give that tray."""
    middle = points.mean(axis=0)
    offsets = points - middle
    spread = offsets.T @ offsets
    steadied = spread + (1e-3 * spread.trace() + 1e-6) * np.eye(2)  # against points in a row
    return np.asarray(middle + np.linalg.solve(steadied, offsets.T @ (offsets**2).sum(axis=1)) / 2)


def _few_points(corners: Array) -> Array:
    """As few as give this curve, which lies round the origin."""
    for count in CURVE_POINTS:
        points = polygon.radii(corners, np.zeros(2), _directions(count))[:, None] * _directions(count)
        if abs(polygon.inside(corners, _curve(points))).max() < CLOSE_ENOUGH * np.linalg.norm(points, axis=1).mean():
            break
    return np.asarray(points)
