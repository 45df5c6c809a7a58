"""Finds what might be a box's floor, knowing nothing about it: a large, plain, four-sided patch."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.lens import Array

WORKING_WIDTH = 560
THRESHOLDS = (2.0, 3.0, 4.5, 7.0, 11.0, 18.0, 30.0)  # changes of colour, in grey levels, at which a patch ends
SMALLEST = 0.015  # of the picture


@dataclass(frozen=True)
class FeltPatch:
    """A patch's four corners and its outline, in pixels. `cut` counts the sides that are the picture's border."""

    corners: Array
    outline: Array
    merit: float
    cut: int


def plain_patches(image: Array) -> list[FeltPatch]:
    """Distinct patches, the most floor-like first."""
    shrink = max(1.0, max(image.shape[:2]) / WORKING_WIDTH)
    small: Array = cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA).astype(
        np.float32
    )
    small = cv2.GaussianBlur(np.sqrt(small + 8) * 20, (0, 0), 1.0)  # the root lifts edges that lie in the dark
    change = np.linalg.norm(np.dstack([cv2.Sobel(small, -1, dx, 1 - dx, scale=1 / 4) for dx in (1, 0)]), axis=2)
    patches: list[FeltPatch] = []
    for threshold in THRESHOLDS:
        plain = cv2.morphologyEx((change < threshold).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(plain, connectivity=4)
        for label in 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > SMALLEST * plain.size):
            if patch := _four_sided((labels == label).astype(np.uint8), shrink):
                patches.append(patch)
    distinct: list[FeltPatch] = []
    for patch in sorted(patches, key=lambda patch: -patch.merit):
        if not any(_apart(patch, other) < 4 * shrink for other in distinct):
            distinct.append(patch)
    return distinct


def _apart(one: FeltPatch, other: FeltPatch) -> float:
    return float(np.linalg.norm(one.corners[:, None] - other.corners, axis=-1).min(axis=1).max())


def _four_sided(mask: Array, shrink: float) -> FeltPatch | None:
    outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    hull = cv2.convexHull(outline)
    polygon = cv2.approxPolyDP(hull, 0.004 * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    corners = _enclosing_quadrilateral(polygon)
    if corners is None:
        return None
    area, sides = cv2.contourArea(corners.astype(np.float32)), np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1)
    filled = mask.sum() / max(area, 1)
    if filled < 0.7 or sides.min() < 0.15 * sides.max():
        return None
    limit = np.array(mask.shape[::-1]) - 2
    on_border = ((outline <= 1) | (outline >= limit)).any(axis=1)
    if on_border.mean() > 0.7:
        return None
    middles = (corners + np.roll(corners, 1, axis=0)) / 2
    cut = int(((middles <= 2) | (middles >= limit - 1)).any(axis=1).sum())
    off_centre = np.linalg.norm(corners.mean(axis=0) / limit - 0.5)
    merit = min(filled, 1) ** 4 * (area / mask.size) ** 0.25 * (1 - off_centre) * (1 - on_border.mean())
    return FeltPatch((corners + 0.5) * shrink - 0.5, (outline[~on_border] + 0.5) * shrink - 0.5, float(merit), cut)


def _enclosing_quadrilateral(polygon: Array) -> Array | None:
    """Drops sides of a convex polygon by extending their neighbours, each time the one that adds the least area."""
    while len(polygon) > 4:
        side = np.roll(polygon, -1, axis=0) - polygon
        before, after = np.roll(side, 1, axis=0), np.roll(side, -1, axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            extension = _cross(side, after) / _cross(before, after)
            added = np.where(extension >= 0, np.abs(extension * _cross(before, side)), np.inf)
        dropped = int(np.argmin(np.nan_to_num(added, nan=np.inf, posinf=np.inf)))
        if not np.isfinite(added[dropped]):
            return None
        polygon[dropped] += extension[dropped] * before[dropped]
        polygon = np.delete(polygon, (dropped + 1) % len(polygon), axis=0)
    return polygon if len(polygon) == 4 else None


def _cross(one: Array, other: Array) -> Array:
    return np.asarray(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0])
