"""Makes a rig from pictures of ordinary throws: the dice give the lens and the floor, and then the tray is traced."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration import Rig, RigError, find_box
from calibration.floor import FlatDie, SeenFace
from calibration.limits import DIE_RANGE_MM, FOV_RANGE_DEG, LEAST_PICTURE_PX, MOST_FLAT_DICE, check_range
from calibration.tray.bounds import whereabouts
from calibration.tray.rigs import open_rig, tray_rig
from calibration.tray.trace import trace_round
from calibration.tray.walls import find_walls
from vision.reading import Array
from vision.table.levelling import level

MOST_PICTURES = 40
MOST_TILT_DEG = 52
LEAST_CLARITY = 0.15  # a faint side calls no die outside, so a faint tray does no harm
COCKED_DEG = 13  # from what the other dice foretell


class NoTrayError(RigError):
    """The dice gave the floor, but no tray was found round them. `rig` is the same set-up with no tray."""

    def __init__(self, cause: str, rig: Rig) -> None:
        self.rig = rig
        super().__init__(cause)


def survey(pictures: Sequence[Array], die_mm: float = 16.0, tray: bool = True, fov_deg: float | None = None) -> Rig:
    """The rig that BGR pictures of d6 or d12 throws show. Some may be empty, and the tray may move between them."""
    _check(pictures, die_mm, fov_deg)
    floor, lens, tops, mirrored = level(pictures, fov_deg)
    rig = replace(open_rig(floor, lens, die_mm), mirrored=mirrored)
    if rig.pose.tilt_deg > MOST_TILT_DEG:
        raise RigError(f"the camera is {rig.pose.tilt_deg:.0f} degrees off vertical; point it more nearly down")
    rig = _with_dice(rig, pictures, tops)
    return _with_dice(_with_tray(rig, pictures, tops), pictures, tops) if tray else rig


def _check(pictures: Sequence[Array], die_mm: float, fov_deg: float | None) -> None:
    check_range("the number of pictures", [len(pictures)], (1, MOST_PICTURES), "")
    check_range("the die", [die_mm], DIE_RANGE_MM, "mm")
    check_range("the field of view", [] if fov_deg is None else [fov_deg], FOV_RANGE_DEG, "degrees")
    sizes = sorted({f"{picture.shape[1]}x{picture.shape[0]}" for picture in pictures})
    if len(sizes) > 1:
        raise RigError(f"the pictures must be from one camera, but their sizes are {' and '.join(sizes)}")
    if min(pictures[0].shape[:2]) < LEAST_PICTURE_PX:
        raise RigError(f"a picture of {sizes[0]} is too small to calibrate from")


def _with_dice(rig: Rig, pictures: Sequence[Array], tops: Sequence[Sequence[SeenFace]]) -> Rig:
    """The rig that knows these dice as flat, but for any that left the tray or lean unlike those near them."""
    rig, dice = replace(rig, flat_dice=()), list[FlatDie]()
    for picture, faces in zip(pictures, tops, strict=True):
        if faces and (pose := find_box(picture, rig)):
            for top, place in zip(faces, rig.places(faces, pose), strict=True):
                if whereabouts(picture, rig, pose, place) == "inside":
                    dice.append(FlatDie(top, (float(place[0]), float(place[1]))))
    while True:
        rig = replace(rig, flat_dice=tuple(dice[-MOST_FLAT_DICE:]))
        surprises = np.degrees(rig.flatness.surprises())
        if len(surprises) < 2 or surprises.max() < COCKED_DEG:
            return rig
        dice.remove(rig.flat_dice[surprises.argmax()])


def _with_tray(rig: Rig, pictures: Sequence[Array], tops: Sequence[Sequence[SeenFace]]) -> Rig:
    """From the picture that shows it best. An empty tray is looked for where the dice of the other pictures lay."""
    traced = []
    for picture, faces in zip(pictures, tops, strict=True):
        places = rig.places(faces or [top for others in tops for top in others], rig.pose)
        if found := trace_round(picture, rig, places):
            traced.append((found, picture))
    if not traced:
        raise NoTrayError("no tray's edge shows round the dice", rig)
    best, picture = max(traced, key=lambda pair: pair[0].edges.clarity)
    if best.edges.clarity < LEAST_CLARITY:
        cut_off = best.edges.shown.mean() < 0.6
        raise NoTrayError(
            "most of the tray's edge is " + ("out of the picture" if cut_off else "too faint to see"), rig
        )
    return tray_rig(rig, picture, *find_walls(best.edges, rig.pose.camera_mm))
