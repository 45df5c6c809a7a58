"""Fits the box's pose, and what is unknown of the rig, to marks on its edges: Gauss-Newton with outliers dropped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

import cv2
import numpy as np

from calibration.edges import FLOOR, INNER, OUTER, OUTWARD, EdgePoints, edge_shapes, grain_mm, half_widths
from calibration.lens import Array, Lens
from calibration.pose import BoxPose
from calibration.rig import CORNERS, Rig

# How far each part of a pose is expected to be from where a fit starts: the camera's turn about the box's axes in
# radians, then its place in mm.
FREEDOM = np.array([1.0, 1.0, 1.0, 1e3, 1e3, 1e3])
MARK_ERROR = 0.4  # in grains; generous, since the marks on one edge share their errors


class Parameter(Enum):
    """A part of the rig that a fit may change, with how far it is expected to be from where the fit starts."""

    FOCAL = 0.25  # as a logarithm
    DISTORTION = 0.1
    SHAPE = 0.2  # the floor grows longer and narrower, as a logarithm
    WALL = 20.0
    RIM = 5.0

    def changed(self, rig: Rig, by: float) -> Rig:
        match self:
            case Parameter.FOCAL:
                return replace(rig, lens=rig.lens.refocused(rig.lens.focal * math.exp(by)))
            case Parameter.DISTORTION:
                return replace(rig, lens=replace(rig.lens, distortion=rig.lens.distortion + by))
            case Parameter.SHAPE:
                return replace(rig, box_mm=(rig.box_mm[0] * math.exp(by), rig.box_mm[1] / math.exp(by)))
            case Parameter.WALL:
                return replace(rig, wall_mm=max(rig.wall_mm + by, 0.1))
            case Parameter.RIM:
                return replace(rig, rim_mm=max(rig.rim_mm + by, 0.1))


@dataclass(frozen=True)
class Fit:
    """`seen` (3, 4) is the share of each edge that was found where the pose puts it, NaN if it is out of sight."""

    rig: Rig
    pose: BoxPose
    seen: Array
    information: Array

    @property
    def sides(self) -> Array:
        """Which sides were found: by the edge where the felt ends, or by both edges of the rim."""
        found = self.seen >= 0.5
        felt_ends = np.where(np.isnan(self.seen[FLOOR]), found[INNER], found[FLOOR])
        return np.asarray(felt_ends | (found[INNER] & found[OUTER]))

    def doubt(self, index: int) -> float:
        """The standard error of one of the unknowns."""
        return math.sqrt(np.linalg.inv(self.information)[6 + index, 6 + index])


def fit(
    rig: Rig,
    pose: BoxPose,
    marks: EdgePoints,
    tolerances: Sequence[float],
    unknowns: Sequence[Parameter] = (),
) -> Fit:
    """Takes one step for each tolerance, in which marks more than that many grains from their edge are ignored."""
    grain, outward = grain_mm(rig, pose), OUTWARD[marks.side]
    rotation, camera, rays = pose.rotation, pose.camera_mm, rig.lens.rays(marks.pixels)
    prior = 1 / np.concatenate([FREEDOM, [unknown.value for unknown in unknowns]]) ** 2
    travelled, slopes = np.zeros(len(prior)), np.empty((len(prior), len(rays)))

    def misses(rig: Rig, rays: Array) -> tuple[Array, Array, Array, Array]:
        """How far outside its edge each ray passes, with the ray's run and its drop to the height of that edge."""
        grow, height = edge_shapes(rig)
        turned = rays @ rotation
        run, drop = turned[:, :2] / np.minimum(turned[:, 2:], -1e-3), height[marks.edge] - camera[2]
        run_out = run[:, 0] * outward[:, 0] + run[:, 1] * outward[:, 1]
        return (
            outward @ camera[:2] + drop * run_out - half_widths(rig)[marks.side] - grow[marks.edge],
            run,
            run_out,
            drop,
        )

    for tolerance in tolerances:
        miss, run, run_out, drop = misses(rig, rays)
        slopes[0] = -drop * (run[:, 1] * run_out + outward[:, 1])
        slopes[1] = drop * (run[:, 0] * run_out + outward[:, 0])
        slopes[2] = drop * (run[:, 0] * outward[:, 1] - run[:, 1] * outward[:, 0])
        slopes[3:5], slopes[5] = outward.T, -run_out
        for row, unknown in enumerate(unknowns, 6):
            nudged = unknown.changed(rig, unknown.value / 1000)
            slopes[row] = (misses(nudged, nudged.lens.rays(marks.pixels))[0] - miss) * 1000 / unknown.value
        weight = marks.weight * np.maximum(1 - (miss / (tolerance * grain)) ** 2, 0) ** 2 / (MARK_ERROR * grain) ** 2
        information = (slopes * weight) @ slopes.T + np.diag(prior)
        step = -np.linalg.solve(information, slopes @ (weight * miss) + prior * travelled)
        travelled += step
        rotation, camera = rotation @ cv2.Rodrigues(-step[:3])[0], camera + step[3:6]
        for unknown, by in zip(unknowns, step[6:], strict=True):
            rig = unknown.changed(rig, float(np.clip(by, -10 * unknown.value, 10 * unknown.value)))
        if unknowns:
            rays = rig.lens.rays(marks.pixels)

    line = marks.edge * 4 + marks.side
    hits = np.bincount(line, (np.abs(miss + step @ slopes) < 0.45 * grain) & (marks.weight > 0), minlength=12)
    places = np.bincount(line, minlength=12)
    seen = np.where(places >= 3, hits / np.maximum(places, 1), np.nan).reshape(3, 4)
    return Fit(rig, BoxPose(rotation, -rotation @ camera), seen, information)


def rectangle(lens: Lens, corners: Array, area_mm2: float) -> tuple[BoxPose, tuple[float, float]]:
    """The pose and size of the rectangle with this area whose corners, in order either way round, are these pixels."""
    if cv2.contourArea(corners.astype(np.float32), oriented=True) > 0:
        corners = corners[::-1]
    rays = lens.rays(corners)
    planes = np.cross(rays, np.roll(rays, -1, axis=0))
    x, y = np.cross(planes[0], planes[2]), np.cross(planes[1], planes[3])  # opposite sides meet at infinity
    x, y = (axis / np.linalg.norm(axis) * np.sign(axis @ (rays[to] - rays[0])) for axis, to in ((x, 1), (y, 3)))
    left, _, right = np.linalg.svd(np.column_stack([x, y, np.cross(x, y)]))
    rotation = left @ right
    turned = rays @ rotation
    flat = turned[:, :2] / np.maximum(-turned[:, 2:], 1e-3)
    size = np.maximum((flat * CORNERS).sum(axis=0), 1e-6)
    height = math.sqrt(area_mm2 / size.prod())
    pose = BoxPose(rotation, rotation @ np.array([*flat.mean(axis=0), -1]) * height)
    return pose.moved(turn_deg=90 * (size[1] > size[0])), (float(size.max() * height), float(size.min() * height))
