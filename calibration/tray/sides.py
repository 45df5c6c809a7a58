"""The simplest convex outline that fits points about the origin: a usual tray's shape, any polygon, or a smooth curve.

A side is held as its *pole*: the vector a for which a . p = 1 along it. A point belongs to the side that its ray meets
first, which is the one with the greatest a . p.
"""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np

from calibration import polygon
from calibration.lens import Array

NOISE = 0.015  # of a point, as a share of its radius
COST = 3.0  # each number that describes the outline has to explain this much misfit
MOST_SIDES = 12
USUAL_SIDES = {4: 4, 6: 3, 8: 3, 24: 3}  # a rectangle, hexagon, octagon and circle, and the numbers each is charged
ROUNDINGS = np.arange(2, 10) / 10
SKEW = 0.015  # how far an error in the floor's tilt may stretch such a shape
HARMONICS = (2, 3, 4, 8)
CURVE_CORNERS = 24
UNSEEN_REACH = 1.3  # where no edge was seen, the floor ends this much further out than any point


def fit_sides(points: Array, weights: Array) -> Array:
    """The corners. The weights are from 0 to 1, and should be over a half for a quarter of the way round."""
    shapes = [*_usual_shapes(points, weights), *_polygons(points, weights), *_curves(points, weights)]
    _, poles = min(shapes, key=lambda shape: COST * shape[0] + _misfit(shape[1], points, weights))
    return polygon.dual(np.vstack([poles, _bounds(poles[0], points[weights > 0.5])]))


def _usual_shapes(points: Array, weights: Array) -> Iterator[tuple[int, Array]]:
    """Most trays have one of these, which then tells where the sides that cannot be seen must be."""
    misfit = partial(_misfit, points=points, weights=weights)
    for sides, numbers in USUAL_SIDES.items():
        turns = np.linspace(0, 2 * np.pi / sides, max(1, 18 // sides), endpoint=False)
        poles = min((_regular(sides, turn, points, weights) for turn in turns), key=misfit)
        yield numbers, poles
        if sides == 4:
            yield from ((numbers + 3, _rounded(poles, share)) for share in ROUNDINGS)


def _rounded(poles: Array, share: float) -> Array:
    """A rectangle whose corners have a radius of this share of its half width."""
    corners = polygon.hull(polygon.dual(poles))
    radius = share * float(polygon.inside(corners, corners.mean(0)))
    angles = np.arctan2(poles[0, 1], poles[0, 0]) + np.arange(20) * np.pi / 10
    arcs = polygon.grown(corners, -radius)[:, None] + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return polygon.dual(arcs.reshape(-1, 2))


def _regular(sides: int, turn: float, points: Array, weights: Array) -> Array:
    """Finds the affine map that takes the points onto a regular polygon. Only a rectangle's may stretch them much."""
    angles, size = turn + 2 * np.pi * np.arange(sides) / sides, _size(points)
    normals, places = np.column_stack([np.cos(angles), np.sin(angles)]), np.c_[points / size, np.ones(len(points))]
    stretches = np.array([[1, 0, 0, 0, -1, 0], [0, 1, 0, 1, 0, 0]]) * (NOISE / SKEW / 2 if sides > 4 else 0)
    affine = np.eye(2, 3)
    for leeway in (100, 10, 5, 3, 2, 1, 1, 1):
        reach = places @ affine.T @ normals.T
        terms = (normals[reach.argmax(1), :, None] * places[:, None]).reshape(-1, 6)
        trust = weights * _trust((reach.max(1) - 1) / leeway)
        spread = terms.T * trust @ terms + stretches.T @ stretches + 1e-3 * np.eye(6)
        affine = np.linalg.solve(spread, terms.T @ trust + 1e-3 * affine.ravel()).reshape(2, 3)
    return np.asarray(normals @ affine[:, :2] / size / np.maximum(1 - normals @ affine[:, 2:], 0.05))


def _polygons(points: Array, weights: Array) -> Iterator[tuple[int, Array]]:
    """Each with one side fewer than the last, as how many numbers describe it and its poles."""
    rough = cv2.approxPolyDP(polygon.hull(points[weights > 0.5]).astype(np.float32), _size(points) * NOISE / 2, True)
    normals, distances = polygon.sides(rough[:, 0].astype(float))
    poles = _refitted(normals[distances > 0] / distances[distances > 0, None], points, weights)
    misfit = partial(_misfit, points=points, weights=weights)
    while len(poles) > 1:
        if len(poles) <= MOST_SIDES:
            yield 2 * len(poles), poles
        likeliest = sorted((np.delete(poles, side, 0) for side in range(len(poles))), key=misfit)[:3]
        poles = min((_refitted(trial, points, weights) for trial in likeliest), key=misfit)


def _curves(points: Array, weights: Array) -> Iterator[tuple[int, Array]]:
    """Fourier series for the radius, fitted robustly."""
    radii, angles = np.linalg.norm(points, axis=1), np.arctan2(points[:, 1], points[:, 0])
    turns = 2 * np.pi * np.arange(CURVE_CORNERS) / CURVE_CORNERS
    for harmonics in HARMONICS:
        terms, logs, trust = _waves(angles, harmonics), np.log(radii / _size(points)), weights
        for leeway in (3, 2, 1, 1):
            series = np.linalg.solve(terms.T * trust @ terms + 0.02 * np.eye(terms.shape[1]), terms.T @ (trust * logs))
            trust = weights * _trust((terms @ series - logs) / leeway)
        outward = _size(points) * np.exp(_waves(turns, harmonics) @ series) / np.cos(np.pi / CURVE_CORNERS) ** 0.5
        yield terms.shape[1], polygon.dual(outward[:, None] * np.column_stack([np.cos(turns), np.sin(turns)]))


def _waves(angles: Array, harmonics: int) -> Array:
    phases = np.outer(angles, np.arange(harmonics + 1))
    return np.hstack([np.cos(phases), np.sin(phases[:, 1:])])


def _size(points: Array) -> float:
    return float(np.median(np.linalg.norm(points, axis=1)))


def _trust(misses: Array) -> Array:
    return np.asarray(1 / (1 + (misses / NOISE) ** 2 / 4) ** 2)


def _misfit(poles: Array, points: Array, weights: Array) -> float:
    squares = (((points @ poles.T).max(1) - 1) / NOISE) ** 2
    return float(weights @ (squares / (1 + squares / 4)))


def _refitted(poles: Array, points: Array, weights: Array) -> Array:
    """Robust least squares for each side, on the points that are its own."""
    anchor = 1e-4 * _size(points) ** 2  # holds a side that has too few points
    for _ in range(4):
        reach = points @ poles.T
        shares = (reach.argmax(1) == np.arange(len(poles))[:, None]) * weights * _trust(reach.max(1) - 1)
        spread = np.einsum("sn,ni,nj->sij", shares, points, points) + anchor * np.eye(2)
        poles = np.linalg.solve(spread, (shares @ points + anchor * poles)[..., None])[..., 0]
    return poles


def _bounds(square_to: Array, points: Array) -> Array:
    """Eight far sides. They cut off only what runs on beyond the picture."""
    angles = np.arctan2(square_to[1], square_to[0]) + np.arange(8) * np.pi / 4
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(normals / (UNSEEN_REACH * np.maximum((points @ normals.T).max(0), 0.8 * _size(points)))[:, None])
