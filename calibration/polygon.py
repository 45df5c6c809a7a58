"""Convex polygons on the floor, as corners (n, 2) in anticlockwise order."""

import cv2
import numpy as np

from calibration.lens import Array


def hull(points: Array) -> Array:
    return np.asarray(cv2.convexHull(np.asarray(points, np.float32))[:, 0], float)


def is_convex(corners: Array) -> bool:
    """Whether it turns left at every corner, about the origin."""
    along = (np.roll(corners, -1, axis=0) - corners) @ (1, 1j)
    return bool(along.all() and inside(corners, corners).min() > -0.5 and inside(corners, np.zeros(2)) > 0)


def sides(corners: Array) -> tuple[Array, Array]:
    """Each side's outward normal, and its distance from the origin. Side i runs from corner i to corner i + 1."""
    along = np.concatenate([corners[1:], corners[:1]]) - corners
    normals = along[:, ::-1] * (1, -1) / np.hypot(along[:, :1], along[:, 1:])
    return normals, (normals * corners).sum(axis=1)


def inside(corners: Array, points: Array) -> Array:
    """How far points (..., 2) are inside the nearest side; below 0 when outside."""
    normals, distances = sides(corners)
    return np.asarray((distances - points @ normals.T).min(axis=-1))


def grown(corners: Array, by: float) -> Array:
    """With every side moved outward."""
    after = sides(corners)[0]
    before = np.concatenate([after[-1:], after[:-1]])
    return np.asarray(corners + by * (before + after) / (1 + (before * after).sum(axis=1, keepdims=True)))


def dual(points: Array) -> Array:
    """The poles of a hull's sides, each a vector a with a . p = 1 along it. Corners give poles, and poles corners."""
    normals, distances = sides(hull(points))
    return np.asarray(normals / distances[:, None])


def holding(corners: Array, points: Array, margin: float) -> Array:
    """With each side that a point is beyond moved outward, until the point is this far inside it."""
    normals, distances = sides(corners)
    over = points @ normals.T - distances
    furthest = np.where(over == over.max(1, keepdims=True), over, 0).max(0, initial=0)
    if not furthest.any():
        return corners
    return dual(normals / np.where(furthest > 0, distances + furthest + margin, distances)[:, None])


def radii(corners: Array, centre: Array, directions: Array) -> Array:
    """How far the outline is from a point inside it, along unit directions (n, 2)."""
    normals, distances = sides(corners - centre)
    return np.asarray(1 / (directions @ normals.T / np.maximum(distances, 1e-3)).max(axis=1))


def middle(corners: Array) -> Array:
    """The centre of the area."""
    moments = cv2.moments(corners.astype(np.float32))
    return np.array([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]])
