"""How each die lies in the box: flat, cocked, stacked or outside."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration import BoxPose, Rig
from vision.bodies import Body
from vision.reading import Array, Status

COCKED_DEG = 8.5  # for a die with a wall or another die to lean on
COCKED_ALONE_DEG = 14.0
CLEARLY_FLAT_DEG = 4.5  # a die that seems to lean more than this gets more views
LEAST_FIT = 0.6
_OUTSIDE_MM = -2.0
_WALL_REACH = 1.1  # in die sizes, from the centre
_DIE_REACH = 1.75
_SIZE_NOISE = 0.02
_STACKED_LOGIT = 1.5


@dataclass(frozen=True, eq=False)
class Lie:
    """`top` is the top face's normal, and `sureness` the chance that this face is the one on top."""

    top: Array
    status: Status = "ok"
    sureness: float = 1.0
    tilt_deg: float | None = None
    box_mm: tuple[float, float] | None = None


def tilt_deg(body: Body, pose: BoxPose) -> float:
    return math.degrees(math.acos(min(1, (body.normals @ pose.up).max())))


def lies_in_box(bodies: Sequence[Body], rig: Rig, pose: BoxPose) -> list[Lie]:
    rays, camera = np.array([body.aim.ray for body in bodies]) @ pose.rotation, pose.camera_mm
    distances = (rig.die_mm / 2 - camera[2]) / np.minimum(rays[:, 2], -1e-6)
    places = camera[:2] + rays[:, :2] * distances[:, None]
    sizes, clearances = distances * [body.size for body in bodies], rig.inside_mm(places)
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(np.full(len(bodies), np.inf))
    lies = []
    for index, body in enumerate(bodies):
        size, tilt = sizes[index], tilt_deg(body, pose)
        propped = clearances[index] < _WALL_REACH * size or gaps[index].min() < _DIE_REACH * size
        others = np.delete(sizes, index)[np.delete(clearances, index) > 0]
        stacking = body.stacked_logit + _looks_raised(size, others, size / camera[2])
        status: Status = "ok"
        if clearances[index] < _OUTSIDE_MM:
            status = "outside"
        elif body.die == "d6" and stacking > _STACKED_LOGIT:
            status = "stacked"
        elif body.fit < LEAST_FIT or body.covered > 0.5:
            status = "unsure"
        elif tilt > (COCKED_DEG if propped else COCKED_ALONE_DEG):
            status = "cocked"
        top = body.normals[(body.normals @ pose.up).argmax()]
        lies.append(Lie(top, status, 1.0, tilt, (float(places[index, 0]), float(places[index, 1]))))
    return lies


def _looks_raised(size: float, others: Array, growth: float) -> float:
    """The evidence, as a logit, that a die is one die's height nearer the camera than its fellows."""
    if len(others) < 2:
        return 0.0
    larger = math.log(size / statistics.median(others))
    return float(np.clip(growth * (larger - growth / 2) / _SIZE_NOISE**2, -2, 3))
