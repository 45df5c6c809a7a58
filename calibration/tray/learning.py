"""A rig goes on learning from the dice that count: its lens, its floor, and how far the floor reaches."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.floor import FOCAL_SPREAD, FlatDie, Floor, fit_floor
from calibration.lens import Array
from calibration.limits import MOST_FLAT_DICE
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.rigs import footprint, redrawn, with_doubts

RECENT = 5  # dice that must agree that the camera has moved
MOVED_DEG = 4.0
NEVER_FLAT_DEG = 22.0  # players may count a die that leans more, but no floor does


def camera_moved(rig: Rig, recent: Sequence[FlatDie]) -> bool:
    """Whether the latest dice, flat or not, all lean the same way. A cocked die or two cannot make it so."""
    if len(recent) < RECENT:
        return False
    leans, doubts = _leans(rig, recent[-RECENT:])
    shared = np.median(leans, axis=0)
    agreeing = (leans @ shared > shared @ shared / 2).sum()
    return bool(agreeing >= RECENT - 1 and np.linalg.norm(shared) > math.radians(MOVED_DEG) + 2 * np.median(doubts))


def levelled_afresh(rig: Rig, pose: BoxPose, recent: Sequence[FlatDie]) -> Rig:
    """The same tray under a camera that has moved, going by the latest dice alone."""
    dice = tuple(recent[-RECENT:])
    start = replace(rig.floor, up=rig.pose.up + np.median(_leans(rig, dice)[0], axis=0))
    return _refitted(replace(rig, flat_dice=dice, pose=pose), replace(start, focal_doubt=start.focal_doubt / 3))


def learned(rig: Rig, pose: BoxPose, dice: Sequence[FlatDie]) -> Rig:
    """The rig, standing at `pose`, after these dice have counted."""
    leans_deg = np.degrees(np.linalg.norm(_leans(rig, dice)[0], axis=1))
    flat = [die for die, lean_deg in zip(dice, leans_deg, strict=True) if lean_deg < NEVER_FLAT_DEG]
    rig = replace(rig, pose=pose, flat_dice=(*rig.flat_dice, *flat))
    while len(rig.flat_dice) > MOST_FLAT_DICE:
        spare = rig.flatness.spare()
        rig = replace(rig, flat_dice=rig.flat_dice[:spare] + rig.flat_dice[spare + 1 :])
    if rig.shape == "box" or not flat:  # its edges gave its lens and its plane
        return rig
    new = _refitted(rig, rig.floor)
    if rig.shape == "none":
        return new
    # The outline and the dice were right in the picture, and stay there.
    return redrawn(new, rig.corners, lambda points: new.to_box(rig.to_pixels(points, pose), new.pose))


def _leans(rig: Rig, dice: Sequence[FlatDie]) -> tuple[Array, Array]:
    """How each differs from a flat die in its place, and the doubt of that."""
    flat, doubts = rig.flat_at(dice)
    return rig.floor.leans([die.top for die in dice]) - flat, doubts


def _refitted(rig: Rig, start: Floor) -> Rig:
    """On the floor that its dice give, with the tray's middle and its scale there as they were in the picture."""
    spread = np.clip(3 * start.focal_doubt, 0.01, FOCAL_SPREAD)
    floor, pose = fit_floor([die.top for die in rig.flat_dice], start, start.focal, spread), rig.pose
    lens = rig.lens.refocused(floor.focal * rig.lens.size[0])
    along = pose.rotation[:, 0] - floor.up * (pose.rotation[:, 0] @ floor.up)
    along /= np.linalg.norm(along)
    rotation = np.column_stack([along, np.cross(floor.up, along), floor.up])
    pose = BoxPose(rotation, pose.translation * (1, 1, lens.focal / rig.lens.focal))
    new = with_doubts(replace(rig, lens=lens, pose=pose), floor)
    return replace(new, outline_mm=footprint(new)) if rig.shape == "none" else new
