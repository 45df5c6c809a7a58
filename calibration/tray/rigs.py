"""Makes the rig of a tray, or of no tray, once the floor is known."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration import polygon
from calibration.floor import FlatDie, Floor
from calibration.lens import Array, Lens
from calibration.limits import MOST_CORNERS, RigError
from calibration.pose import BoxPose
from calibration.rig import CORNERS, Rig
from calibration.tray.follow import traced
from calibration.tray.walls import Walls

FURTHEST = 4  # camera heights: where the floor ends if the picture shows the horizon
FOLLOWABLE = 0.4  # of its edges must show, for a tray to be found again


def open_rig(floor: Floor, lens: Lens, die_mm: float) -> Rig:
    """With no tray: the floor is all that the picture shows."""
    rig = Rig(lens, (1, 1), die_mm, level_pose(floor.up, (floor.height + 0.5) * die_mm), shape="none")
    return with_outline(with_doubts(rig, floor), footprint(rig))


def with_doubts(rig: Rig, floor: Floor) -> Rig:
    fov_doubt = floor.focal_doubt * math.sin(math.radians(rig.lens.fov_deg))
    return replace(rig, tilt_doubt_deg=math.degrees(floor.doubt), fov_doubt_deg=math.degrees(fov_doubt))


def level_pose(up: Array, height_mm: float) -> BoxPose:
    """A floor's axes, with x along the picture's and the origin in its middle."""
    across = np.array([1.0, 0, 0]) - up * up[0]
    across /= np.linalg.norm(across)
    return BoxPose(np.column_stack([across, np.cross(up, across), up]), np.array([0, 0, height_mm / -up[2]]))


def footprint(rig: Rig) -> Array:
    """The floor that the picture shows."""
    camera = rig.pose.camera_mm
    from_nadir = rig.to_box((CORNERS + 0.5) * rig.lens.size - 0.5, rig.pose) - camera[:2]
    beyond = np.linalg.norm(from_nadir, axis=1, keepdims=True) / (FURTHEST * camera[2])
    return polygon.hull(camera[:2] + from_nadir / np.maximum(beyond, 1))


def with_outline(rig: Rig, corners: Array) -> Rig:
    """`corners` are on the floor of the rig's pose, which then moves to their middle, with x along their length."""
    _, (length, width), turn_deg = cv2.minAreaRect(corners.astype(np.float32))
    turn_deg = (turn_deg + 90 * (width > length) + 90) % 180 - 90
    middle = polygon.middle(corners)
    pose = rig.pose.moved(middle[0], middle[1], turn_deg)

    def moved(points: Array) -> Array:
        turned = (points - middle) @ (1, 1j) * np.exp(-1j * math.radians(turn_deg))
        return np.column_stack([turned.real, turned.imag])

    box_mm = max(length, width), min(length, width)
    return replace(redrawn(rig, corners, moved), box_mm=box_mm, pose=pose, sides_seen=())


def redrawn(rig: Rig, corners: Array, moved: Callable[[Array], Array]) -> Rig:
    """With these corners and its dice's places in other axes."""
    places = zip(rig.flat_dice, moved(rig.flat_places).tolist(), strict=True)
    return replace(rig, outline_mm=moved(corners), flat_dice=tuple(FlatDie(die.top, (x, y)) for die, (x, y) in places))


def tray_rig(rig: Rig, image: Array, corners: Array, walls: Walls) -> Rig:
    """A tray that cannot be made out in this picture makes a `fixed` rig."""
    rig = replace(with_outline(rig, corners), shape="tray", wall_mm=walls.height_mm, flare_mm=walls.flare_mm)
    return followed(rig, image)


def followed(rig: Rig, image: Array) -> Rig:
    rig = traced(image, rig)
    return replace(rig, fixed=rig.clarity < FOLLOWABLE)


def vouched_for(rig: Rig) -> Rig:
    """A person has drawn or measured the outline, so every side is a wall, whether or not it shows."""
    return replace(rig, sides_seen=(1.0,) * len(rig.corners))


def outlined(rig: Rig, image: Array, corners_px: ArrayLike) -> Rig:
    """The rig with a tray whose floor has these corners in the picture, in any order."""
    rig, pixels = rig.suited(image), np.asarray(corners_px, float)
    sound = pixels.ndim == 2 and 3 <= len(pixels) <= MOST_CORNERS and (abs(pixels) < 3 * max(rig.lens.size)).all()
    corners = polygon.hull(rig.to_box(pixels, rig.pose)) if sound else np.zeros((1, 2))
    if len(corners) < 3 or polygon.inside(corners, polygon.middle(corners)) < rig.die_mm:
        raise RigError(f"the corners must be 3 to {MOST_CORNERS} points of the picture that enclose the tray's floor")
    rig = replace(
        rig, flat_dice=tuple(die for die in rig.flat_dice if polygon.inside(corners, np.array(die.place)) > 0)
    )
    return vouched_for(tray_rig(rig, image, corners, Walls(rig.wall_mm, rig.flare_mm)))
