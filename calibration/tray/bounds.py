"""Whether a die lies in the tray. A seam, a fold or a shadow can pass for a wall's foot, so more than that is asked."""

from typing import Literal

import numpy as np

from calibration import polygon
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.walls import Walls

Whereabouts = Literal["inside", "outside", "unsure"]
LIKELY_WALL, SURE_WALL = 0.5, 0.75  # of its foot and rim showed
BEYOND = 0.125  # die widths that a centre may be over the outline, through errors alone
ASTRIDE = 0.45  # no die can lie so across a real wall
ABOUT_AS_FAR = 0.75  # die widths
SAME_SURFACE = 0.12  # between two colours, as logarithms
_LANES = np.array([-1.8, -1.3, -0.9, 0.9, 1.3, 1.8])  # beside a die, in its widths
_STEP, _RUN_UP = 0.25, 1.5  # along a lane, and how far inside the outline it starts
_PATCH = (np.indices((5, 5)).reshape(2, -1).T - 2) / 12
_LIGHT = 0.8  # the share of a change in brightness that is put down to shadow


def whereabouts(image: Array, rig: Rig, pose: BoxPose, place: Array) -> Whereabouts:
    """Of a die whose centre is over this place of the floor's plane.

    It is outside beyond the rim of a likely wall, or of a sure one if the ground there looks like the floor. It is
    inside if no such wall parts it from the floor and it lies on the same surface, or if dice count there. A side that
    a die has counted beyond is no longer a likely wall.
    """
    normals, distances = polygon.sides(rig.corners)
    side = int((normals @ place - distances).argmax())
    beyond = (normals[side] @ place - distances[side]) / rig.die_mm
    if beyond < BEYOND or rig.shape == "none":
        return "inside"
    counted = (rig.flat_places @ normals[side] - distances[side]) / rig.die_mm
    counted = counted[counted > BEYOND]
    witnesses = int((counted > beyond - ABOUT_AS_FAR).sum())
    rim = Walls(rig.wall_mm, rig.flare_mm).rim(rig.corners, pose.camera_mm)
    within_rim = polygon.inside(rim, place) > rig.die_mm / 2
    on_floor = _surface_step(image, rig, pose, place, normals[side], beyond) < SAME_SURFACE
    seen = 0 if len(counted) else rig.walls_seen[side]
    if witnesses > 1 or (within_rim and beyond < ASTRIDE) or (on_floor and (within_rim or seen < LIKELY_WALL)):
        return "inside"
    walled = seen > (SURE_WALL if on_floor else LIKELY_WALL)
    return "outside" if walled and beyond > ASTRIDE and not within_rim else "unsure"


def _surface_step(image: Array, rig: Rig, pose: BoxPose, place: Array, outward: Array, beyond: float) -> float:
    """The greatest change of colour within a die's width, on the way out from the floor to a die.

    It is taken along several lanes, since most may cross other dice or a corner. Thin lines are passed over.
    """
    back = np.arange(0, min(beyond, 20) + _RUN_UP + _STEP, _STEP)[:, None] * -outward
    points = place + (back + _LANES[:, None, None] * outward[::-1] * (1, -1)) * rig.die_mm
    pixels = rig.to_pixels(points[:, :, None] + _PATCH * rig.die_mm, pose).clip(0, np.subtract(rig.lens.size, 1))
    x, y = np.moveaxis(pixels.astype(int), -1, 0)
    logs = np.log(np.median(image[y, x], axis=2) + 12)
    steps = logs[:, 4:] - logs[:, :-4]
    changes = np.linalg.norm(steps - _LIGHT * steps.mean(2, keepdims=True), axis=2).max(1)
    return float(np.sort(changes)[1])
