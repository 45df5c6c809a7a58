"""Judges a set-up, and says in plain words how to better it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from calibration import polygon, quality
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.walls import Walls

# Each pair is where a measure stops being good, then where it becomes poor.
DIE_PX = (36, 26)
BLUR_DIES = (0.03, 0.055)
GLARE_LEVELS = (30, 60)
EXPOSURE_LEVELS = (70, 40)
TILT_DEG = (15, 30)
HIDDEN_DIES = (0.1, 0.5)
FLICKER = (0.02, 0.08)
SHADE = 0.35
BURNT_OUT = 250
UNTURNED, TURNED = (0,), range(0, 180, 10)
SURE_FOV_DEG = 1.5  # with the field of view this far out, a die by the wall seems to lean by under a degree
SURE_TILT_DEG = 1.2
SURE_CLARITY = 0.7
SURE_HIDDEN_MM = 0.2
OPEN_TILT_DEG = (35, 48)  # with no walls to hide the dice


class Grade(IntEnum):
    POOR = 0  # dice would be misread or missed
    FAIR = 1  # it works, and could be better
    GOOD = 2


@dataclass(frozen=True)
class Check:
    """One aspect of a set-up: `found` says in a word or two how it is, and `advice` what to do unless it is good."""

    name: str
    grade: Grade
    found: str
    advice: str = ""


def judge(image: Array, rig: Rig, recent: Sequence[Array] = ()) -> list[Check]:
    """Checks a picture of the box standing at `rig.pose`. `recent` are thumbnails of the last frames, for flicker."""
    colours, pixels = quality.floor_map(image, rig)
    return [
        _coverage(rig),
        _angle(rig),
        _detail(rig),
        _focus(image, rig),
        _glare(colours, pixels, "picture" if rig.shape == "none" else rig.shape),
        _floor_light(judge_light(image, recent), colours),
    ]


def doubts(rig: Rig) -> list[str]:
    """What is not known well about a rig, each with what to do about it."""
    found = []
    if rig.fixed:
        found.append(f"This {rig.shape}'s edges cannot be followed, so it must not be moved.")
    elif rig.shape == "tray" and rig.clarity < SURE_CLARITY:
        found.append("Part of the tray's edge is faint or out of the picture. Check the outline.")
    elif rig.shape == "tray" and _hidden_mm(rig) > SURE_HIDDEN_MM:
        found.append("A wall hides its own foot, so the outline is an estimate on that side.")
    if rig.shape == "box" and rig.fov_doubt_deg > SURE_FOV_DEG:
        found.append(f"The field of view may be {rig.fov_doubt_deg:.0f} degrees out. Give --fov or --height.")
    if rig.tilt_doubt_deg > SURE_TILT_DEG:
        found.append("The floor's tilt is not sure yet, so a slight lean is asked about. It improves as you play.")
    return found


def judge_light(image: Array, recent: Sequence[Array] = ()) -> Check:
    """The one check that needs no box."""
    dim = _grade(quality.exposure(quality.thumbnail(image)), EXPOSURE_LEVELS)
    steady = _grade(quality.flicker(recent), FLICKER)
    if dim < Grade.GOOD and dim <= steady:
        return Check("Light", dim, "dim" if dim else "too dark", "Add light: a lamp with a shade, off to one side.")
    if steady < Grade.GOOD:
        advice = "The light flickers. Check camera.mains_hz in the settings, and turn any dimmer full up."
        return Check("Light", steady, "flickers", advice)
    return Check("Light", Grade.GOOD, "good")


def worst(checks: Sequence[Check]) -> Check:
    """The check to see to first."""
    return min(checks, key=lambda check: check.grade)


def _grade(value: float, limits: tuple[float, float]) -> Grade:
    good, poor = limits
    beyond = (value - good) / (poor - good)
    if beyond <= 0:
        return Grade.GOOD
    return Grade.FAIR if beyond <= 1 else Grade.POOR


def _coverage(rig: Rig) -> Check:
    if rig.shape == "none":
        return Check("View", Grade.GOOD, "no tray")
    if not _fits(rig, rig.pose, UNTURNED):
        grade = Grade.FAIR if rig.shape == "tray" and rig.in_view(rig.pose) > 0.9 else Grade.POOR
        return Check("View", grade, "cut off", f"The {rig.shape} is cut off. {_make_room(rig, UNTURNED)}")
    if rig.fixed or _fits(rig, rig.pose, TURNED):
        return Check("View", Grade.GOOD, "fits")
    if rig.die_pixels(_centred(rig, _least_height(rig, TURNED))) < 0.9 * DIE_PX[0]:
        advice = f"Do not turn the {rig.shape}: it would leave the picture, and from higher up the dice would be small."
    else:
        advice = f"If players will turn the {rig.shape}, it will not fit. {_make_room(rig, TURNED)}"
    return Check("View", Grade.FAIR, "tight", advice)


def _fits(rig: Rig, pose: BoxPose, turns_deg: Sequence[int]) -> bool:
    """Whether a die anywhere on the floor stays in the picture, with the box turned each of these ways."""
    angles = np.radians(turns_deg)[:, None]
    corners = rig.corners @ (1, 1j) * np.exp(1j * angles)
    return bool(rig.lens.shows(rig.to_pixels(np.dstack([corners.real, corners.imag]), pose, rig.die_mm)).all())


def _centred(rig: Rig, height_mm: float) -> BoxPose:
    """The box in the middle of the picture, with the camera at this height."""
    return replace(rig.pose, translation=np.array([0, 0, height_mm / -rig.pose.up[2]]))


def _least_height(rig: Rig, turns_deg: Sequence[int]) -> float:
    """The lowest camera that shows a centred box, with a little to spare."""
    low, high = 2 * rig.die_mm, 20 * rig.box_mm[0]
    for _ in range(12):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if _fits(rig, _centred(rig, middle), turns_deg) else (middle, high)
    return 1.03 * high


def _make_room(rig: Rig, turns_deg: Sequence[int]) -> str:
    rise = _least_height(rig, turns_deg) - rig.pose.camera_mm[2]
    if rise <= 0:
        return "Slide it to the middle of the picture."
    return f"Raise the camera by about {math.ceil(rise / 10)} cm, with the {rig.shape} in the middle."


def _hidden_mm(rig: Rig) -> float:
    """How far the floor runs on behind the rim."""
    rim = Walls(rig.wall_mm, rig.flare_mm).rim(rig.corners, rig.pose.camera_mm)
    return max(0.0, -float(polygon.inside(rim, rig.corners).min()))


def _angle(rig: Rig) -> Check:
    hidden_mm = _hidden_mm(rig)
    tilted = _grade(rig.pose.tilt_deg, TILT_DEG if rig.shape == "box" else OPEN_TILT_DEG)
    hidden = _grade(hidden_mm / rig.die_mm, HIDDEN_DIES)
    found = f"{rig.pose.tilt_deg:.0f}\N{DEGREE SIGN}"
    if hidden < Grade.GOOD and hidden <= tilted:
        advice = f"A wall hides {hidden_mm:.0f} mm of the floor. Move the camera over the middle of the {rig.shape}."
        return Check("Angle", hidden, "wall in the way", advice)
    if tilted < Grade.GOOD:
        return Check("Angle", tilted, found, "Point the camera straight down, from over where the dice land.")
    return Check("Angle", Grade.GOOD, found)


def _detail(rig: Rig) -> Check:
    die_px, height = rig.die_pixels(rig.pose), float(rig.pose.camera_mm[2])
    grade, found = _grade(die_px, DIE_PX), f"{die_px:.0f} px a die"
    if grade is Grade.GOOD:
        return Check("Detail", grade, found)
    if rig.shape == "none":
        return Check("Detail", grade, found, "The dice look small. Bring the camera nearer.")
    # As low as still lets the box turn, or lower if the dice need it.
    wanted = min(height * die_px / (1.05 * DIE_PX[0]), _least_height(rig, TURNED))
    drop = height - max(wanted, _least_height(rig, UNTURNED))
    if drop < 15:
        return Check("Detail", grade, found, f"The dice look small. This {rig.shape} needs a camera with more pixels.")
    return Check("Detail", grade, found, f"The dice look small. Lower the camera by about {drop / 10:.0f} cm.")


def _focus(image: Array, rig: Rig) -> Check:
    blur = quality.blur_px(image, rig) if rig.shape == "box" else quality.picture_blur_px(image)
    if blur is None:
        return Check("Focus", Grade.FAIR, "not known", "There is no sharp edge in view. Check the focus by eye.")
    grade = _grade(blur / max(rig.die_pixels(rig.pose), DIE_PX[0]), BLUR_DIES)
    if grade is Grade.GOOD:
        return Check("Focus", grade, "sharp")
    advice = "The picture is out of focus. Wipe the lens, then refocus, or turn the lens by hand."
    return Check("Focus", grade, "soft" if grade else "blurred", advice)


def _glare(colours: Array, pixels: Array, floor: str) -> Check:
    levels = quality.glare(colours)
    grade = _grade(levels.max(), GLARE_LEVELS)
    if grade is Grade.GOOD:
        return Check("Glare", grade, "none")
    spot = pixels[levels > 0.8 * levels.max()].mean(axis=0)
    column, row = (3 * (spot - pixels.min(axis=0)) / (np.ptp(pixels, axis=0) + 1)).astype(int)
    where = f"{('top', '', 'bottom')[row]} {('left', '', 'right')[column]}".strip() or "middle"
    advice = f"Light glares off the {where} of the {floor}. Move the lamp aside, or shade it."
    return Check("Glare", grade, "some" if grade else "strong", advice)


def _floor_light(light: Check, colours: Array) -> Check:
    if np.median(colours.max(axis=1)) > BURNT_OUT:
        return Check("Light", Grade.POOR, "too bright", "The picture is washed out. Dim the light, then refocus.")
    if light.grade is Grade.GOOD and quality.shade(colours) < SHADE:
        return Check("Light", Grade.FAIR, "deep shadow", "A wall casts a deep shadow. Raise the lamp, or add a second.")
    return light
