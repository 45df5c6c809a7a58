"""A rig that was made from dice goes on learning its lens and floor from the dice of each throw."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.floor import FOCAL_SPREAD, Floor, SeenFace, fit_floor
from calibration.limits import MOST_FLAT_DICE
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.rigs import footprint, with_doubts

RECENT = 5  # dice that must agree that the camera has moved
MOVED_DEG = 4.0


def camera_moved(rig: Rig, tops: Sequence[SeenFace]) -> bool:
    """Whether the latest dice all lean the same way. A cocked die or two cannot make it so."""
    recent = (*rig.flat_dice, *tops)[-RECENT:]
    leans = _floor(rig).leans(recent)
    shared = np.median(leans, axis=0)
    agreeing = (leans @ shared > shared @ shared / 2).sum()
    return bool(agreeing >= RECENT - 1 and math.degrees(np.linalg.norm(shared)) > MOVED_DEG + 2 * rig.tilt_doubt_deg)


def learned(rig: Rig, pose: BoxPose, tops: Sequence[SeenFace]) -> Rig:
    """The rig, standing at `pose`, after dice with these top faces."""
    moved, start = camera_moved(rig, tops), _floor(rig)
    faces = (*rig.flat_dice, *tops)[-(RECENT if moved else MOST_FLAT_DICE) :]
    if moved:
        start = replace(start, up=start.up + np.median(start.leans(faces), axis=0))
    known = math.radians(rig.fov_doubt_deg) / math.sin(math.radians(rig.lens.fov_deg))
    floor = fit_floor(faces, start, start.focal, np.clip(known * (1 if moved else 3), 0.01, FOCAL_SPREAD))
    new = replace(with_doubts(_levelled(rig, pose, floor), floor), flat_dice=faces)
    if rig.shape == "none":
        return replace(new, outline_mm=footprint(new))
    # A moved camera sees the same tray anew. Otherwise the tray's outline was right in the picture, and stays there.
    return new if moved else replace(new, outline_mm=new.to_box(rig.outline(pose), new.pose))


def _floor(rig: Rig) -> Floor:
    return Floor(rig.lens.focal / rig.lens.size[0], rig.pose.up)


def _levelled(rig: Rig, pose: BoxPose, floor: Floor) -> Rig:
    """On another floor, with the tray's middle and its scale there as they were in the picture."""
    lens = floor.lens(rig.lens.size)
    along = pose.rotation[:, 0] - floor.up * (pose.rotation[:, 0] @ floor.up)
    along /= np.linalg.norm(along)
    rotation = np.column_stack([along, np.cross(floor.up, along), floor.up])
    return replace(rig, lens=lens, pose=BoxPose(rotation, pose.translation * (1, 1, lens.focal / rig.lens.focal)))
