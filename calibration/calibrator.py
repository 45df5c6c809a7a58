"""Makes a rig from one picture of the empty box."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.edges import FLOOR, INNER, OUTER, OUTWARD, EdgePoints, floor_colour, grain_mm, half_widths, snap
from calibration.fit import Fit, Parameter, fit, rectangle
from calibration.lens import Array, Lens
from calibration.limits import BOX_RANGE_MM, DIE_RANGE_MM, FOV_RANGE_DEG, LEAST_PICTURE_PX, RigError, check_range
from calibration.regions import FeltPatch, plain_patches
from calibration.rig import Rig
from calibration.tray.rigs import followed, vouched_for
from calibration.walls import explain, lines_around, with_floor_at

STANDARD_BOX_MM = (305.0, 229.0)
USUAL_FOV_DEG, WIDE_FOV_DEG = 65.0, 100.0  # where the search for an unknown lens starts
TRIAL_FOVS_DEG = (USUAL_FOV_DEG, 55.0, 76.0, 45.0, 88.0, 102.0)
MOST_PATCHES = 5
MOST_TILT_DEG = 50
SHAPE_TOLERANCE = 0.06  # how far the floor's proportions may be from those given
CLEAR_MERIT = 9.5  # of about 10.4 for a box whose twelve edges are all plain to see


class NoBoxError(RigError):
    """The picture shows no whole box. `cut_off` says that one seems to run out of the picture."""

    def __init__(self, cut_off: bool) -> None:
        self.cut_off = cut_off
        super().__init__(
            "the box seems to run out of the picture; all four sides of its floor must show"
            if cut_off
            else "no box found; the picture must show the empty box from above, with all four sides of its floor"
        )


class BoxShapeError(RigError):
    """The box in the picture has other proportions than those given."""

    def __init__(self, given: tuple[float, float], seen: tuple[float, float]) -> None:
        self.seen_mm = (given[0], given[0] * seen[1] / seen[0])
        super().__init__(
            "the floor in the picture is shaped like {:.0f}x{:.0f}, not {:g}x{:g}; ".format(*self.seen_mm, *given)
            + "measure the inside of the box, and check the field of view"
        )


def calibrate(
    image: Array,
    box_mm: Sequence[float] = STANDARD_BOX_MM,
    fov_deg: float | None = None,
    die_mm: float = 16.0,
    *,
    corners: ArrayLike | None = None,
    height_mm: float | None = None,
) -> Rig:
    """The rig that a BGR picture of the empty box shows.

    An unknown field of view is worked out from `height_mm`, the lens's height over the floor, or else from the
    perspective, which takes a tilted camera: see `Rig.fov_doubt_deg`. `corners` are the floor's, in pixels and in any
    order, for a box that cannot be found unaided.
    """
    box = (float(max(box_mm)), float(min(box_mm)))
    check_range("each side of the box", box_mm, BOX_RANGE_MM, "mm")
    check_range("the die", [die_mm], DIE_RANGE_MM, "mm")
    check_range("the field of view", [] if fov_deg is None else [fov_deg], FOV_RANGE_DEG, "degrees")
    check_range("the camera's height", [] if height_mm is None else [height_mm], height_range_mm(box), "mm")
    if min(image.shape[:2]) < LEAST_PICTURE_PX:
        raise RigError(f"a picture of {image.shape[1]}x{image.shape[0]} is too small to calibrate from")
    survey = _Calibrator(image, box, die_mm, fov_deg, height_mm)
    rig = survey.unaided() if corners is None else survey.by_hand(np.asarray(corners, float))
    if not _has_shape(rig, box):
        raise BoxShapeError(box, rig.box_mm)
    blue, green, red = floor_colour(image, rig, rig.pose).tolist()
    rig = replace(rig, felt=(blue, green, red), pose=rig.pose.moved(turn_deg=180 * (abs(rig.pose.heading_deg) > 90)))
    return vouched_for(followed(rig, image))


def height_range_mm(box_mm: Sequence[float]) -> tuple[int, int]:
    """The heights from which a camera could see a box of this size."""
    return math.ceil(max(box_mm) / 4), math.floor(max(box_mm) * 10)


class _Calibrator:
    """From a rough outline to a rig: square up to the box's lines, tell them apart, then fit all its edges."""

    def __init__(
        self, image: Array, box_mm: tuple[float, float], die_mm: float, fov_deg: float | None, height_mm: float | None
    ) -> None:
        self.image, self.box_mm, self.die_mm, self.fov_deg, self.height_mm = image, box_mm, die_mm, fov_deg, height_mm
        self.size, self.area = (image.shape[1], image.shape[0]), box_mm[0] * box_mm[1]
        self.unknowns = [Parameter.DISTORTION, Parameter.SHAPE, *([Parameter.FOCAL] if fov_deg is None else [])]

    def unaided(self) -> Rig:
        patches = plain_patches(self.image)
        likeliest = sorted(patches, key=lambda patch: patch.cut)[:MOST_PATCHES]
        results: list[tuple[float, Rig]] = []
        for fov_deg in [self.fov_deg] if self.fov_deg else (USUAL_FOV_DEG, WIDE_FOV_DEG):
            results += self._boxes(likeliest, Lens.from_fov(self.size, fov_deg))
            if any(merit > CLEAR_MERIT for merit, _ in results):
                break
        if not results:
            raise NoBoxError(cut_off=any(patch.cut in (1, 2) for patch in patches[:3]))
        return max(results, key=_merit)[1]

    def _boxes(self, patches: Sequence[FeltPatch], lens: Lens) -> list[tuple[float, Rig]]:
        """The rig that each patch leads to, with its merit, until one is beyond doubt."""
        results: list[tuple[float, Rig]] = []
        for patch in patches:
            rough = self._traced(patch, lens)
            result = self._solve(rough, within_mm=math.inf) if rough else None
            if not result or (patch.cut and not _has_shape(result[1], self.box_mm)):
                continue
            # A sheet of paper is a plain rectangle too, so only a box with walls ends the search early.
            confirmed = results and result[1].wall_mm and _agree(result[1], max(results, key=_merit)[1])
            results.append(result)
            if confirmed or result[0] > CLEAR_MERIT:
                break
        return results

    def by_hand(self, corners: Array) -> Rig:
        reach = 2 * max(self.size)
        sound = corners.shape == (4, 2) and bool((np.abs(corners) < reach).all())
        hull = cv2.convexHull(corners.astype(np.float32))[:, 0] if sound else corners
        if not sound or len(hull) < 4 or cv2.contourArea(hull) < 0.005 * self.size[0] * self.size[1]:
            raise RigError("the corners must be four points of the picture that enclose the box's floor")
        rough = self._from_corners(hull.astype(float), Lens.from_fov(self.size, self.fov_deg or USUAL_FOV_DEG))
        if not _is_sane(rough):
            raise RigError("those corners are not the corners of a box seen from above")
        if result := self._solve(rough, within_mm=6 * grain_mm(rough, rough.pose)):
            return result[1]
        if self.fov_deg is None and self.height_mm is not None:
            return self._refocused(rough, rough.lens.focal * self.height_mm / rough.pose.camera_mm[2])
        return replace(rough, fov_doubt_deg=0 if self.fov_deg else 15)

    def _from_corners(self, corners: Array, lens: Lens) -> Rig:
        pose, box_mm = rectangle(lens, corners, self.area)
        return Rig(lens, box_mm, self.die_mm, pose)

    def _refocused(self, rig: Rig, focal: float) -> Rig:
        """The same outline through a lens of another focal length."""
        lens = Parameter.FOCAL.changed(rig, math.log(focal / rig.lens.focal)).lens
        return self._from_corners(rig.outline(rig.pose), lens)

    def _traced(self, patch: FeltPatch, lens: Lens) -> Rig | None:
        """The rectangle, and the bend of the lens, that follow a patch's outline."""
        rig = self._from_corners(patch.corners, lens)
        if not _is_sane(rig):
            return None
        outline = patch.outline[::4]
        side = (rig.to_box(outline, rig.pose) @ OUTWARD.T - half_widths(rig)).argmax(axis=1)
        marks = EdgePoints(outline, np.full(len(side), FLOOR), side, np.full(len(side), 0.1))
        return _posed(fit(rig, rig.pose, marks, (20, 12, 8, 5, 3, 3), unknowns=self.unknowns))

    def _solve(self, rough: Rig, within_mm: float) -> tuple[float, Rig] | None:
        square = self._squared(rough, within_mm)
        if square is None:
            return None
        trials = [square]
        if self.fov_deg is None:
            trials += [self._refocused(square, Lens.from_fov(self.size, fov).focal) for fov in TRIAL_FOVS_DEG]
        explained = [
            (result[0] - 0.1 * index, result[1])
            for index, trial in enumerate(trials)
            if _is_sane(trial) and (result := explain(trial, lines_around(self.image, trial), self.box_mm, within_mm))
        ]
        if not explained:
            return None
        merit, rig = max(explained, key=_merit)
        fitted = self._fitted(rig)
        return (merit, fitted) if fitted else None

    def _squared(self, rough: Rig, within_mm: float) -> Rig | None:
        """The rough floor with its tilt, heading and distortion made exact by a strong line on every side.

        Which lines they are does not matter: at whatever height each lies, together they look like a rectangle.
        """
        rig: Rig | None = rough
        for reach in (5.0, 2.0):
            if rig is None or not _is_sane(rig):
                return None
            sides = lines_around(self.image, rig)
            distances = half_widths(rig) - OUTWARD @ rig.pose.camera_mm[:2]
            for side, lines in enumerate(sides):
                if len(lines.at_mm):
                    apart = np.abs(lines.at_mm - distances[side]) / min(0.1 * rig.box_mm[0], within_mm)
                    distances[side] = lines.at_mm[np.argmax(np.log(lines.strength) - apart**2)]
            if min(distances[:2] + distances[2:]) <= 0:
                return None
            rig = with_floor_at(rig, distances, self.area)
            marks = snap(self.image, rig, rig.pose, reach, places=24, merge=6)
            rig = _posed(fit(rig, rig.pose, marks, (2 * reach, reach, 1.5, 1), unknowns=self.unknowns))
        if rig is None:
            return None
        corners = rig.to_box(rough.outline(rough.pose), rig.pose) - rig.pose.camera_mm[:2]
        return with_floor_at(rig, np.sort(corners @ OUTWARD.T, axis=0)[2:].mean(axis=0), self.area)

    def _fitted(self, start: Rig) -> Rig | None:
        """Everything fitted to all the edges at once. A rim that the picture does not bear out is dropped."""
        rig: Rig | None = start
        for reach in (2.0, 1.6, 1.2):
            if rig is None:
                return None
            unknowns = [Parameter.DISTORTION, Parameter.SHAPE]
            unknowns += [part for part, mm in ((Parameter.WALL, rig.wall_mm), (Parameter.RIM, rig.rim_mm)) if mm > 0]
            if self.fov_deg is None and self.height_mm is None:
                unknowns.append(Parameter.FOCAL)
            elif self.fov_deg is None and self.height_mm is not None:
                grown = self.height_mm / rig.pose.camera_mm[2]
                rig = replace(
                    self._refocused(rig, rig.lens.focal * grown), wall_mm=rig.wall_mm * grown, rim_mm=rig.rim_mm
                )
            marks = snap(self.image, rig, rig.pose, reach, places=20, merge=10)
            found = fit(rig, rig.pose, marks, (3, 2, 1, 0.7, 0.7), unknowns=unknowns)
            rig = _posed(found)
            inner, outer = (found.seen[[INNER, OUTER]] >= 0.5).sum(axis=1)
            if rig and inner < 2 and outer < 4:
                rig = replace(rig, wall_mm=0, rim_mm=0)
            elif rig and outer < 2:
                rig = replace(rig, rim_mm=0)
        if rig is None or not found.sides.all():
            return None
        if Parameter.FOCAL in unknowns:
            doubt = found.doubt(len(unknowns) - 1) * math.sin(math.radians(rig.lens.fov_deg))
            rig = replace(rig, fov_doubt_deg=math.degrees(doubt))
        return rig


def _has_shape(rig: Rig, box_mm: tuple[float, float]) -> bool:
    return abs(math.log(rig.box_mm[0] / rig.box_mm[1] * box_mm[1] / box_mm[0])) <= SHAPE_TOLERANCE


def _merit(result: tuple[float, Rig]) -> float:
    return result[0]


def _agree(one: Rig, other: Rig) -> bool:
    apart = np.linalg.norm(one.outline(one.pose)[:, None] - other.outline(other.pose), axis=-1)
    return bool(apart.min(axis=1).max() < 3)


def _posed(found: Fit) -> Rig | None:
    """The fitted rig with its long side first, unless the fit has run wild."""
    rig = replace(found.rig, pose=found.pose)
    if rig.box_mm[0] < rig.box_mm[1]:
        rig = replace(rig, box_mm=(rig.box_mm[1], rig.box_mm[0]), pose=rig.pose.moved(turn_deg=90))
    return rig if _is_sane(rig) else None


def _is_sane(rig: Rig) -> bool:
    lens, pose = rig.lens, rig.pose
    bend_at_corner = abs(lens.distortion) * float(lens.centre @ lens.centre) / lens.focal**2
    return bool(
        pose.tilt_deg < MOST_TILT_DEG
        and min(pose.camera_mm[2], pose.translation[2]) > max(rig.box_mm[0] / 5, 1.5 * rig.wall_mm)
        and rig.box_mm[0] < 8 * rig.box_mm[1]
        and bend_at_corner < 0.6
        and abs(lens.distortion) < 1
    )
