"""The place where dice are thrown, as small frames show it, and the sorting of what stands on it by size."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from calibration import BoxPose, Rig
from vision.follow.change import VISIBLE, Change, Mask, Point, grown, patch, share, square
from vision.follow.events import Image

DIE_PIXELS = 9  # small frames are scaled to show a die about this wide
WIDTHS = (192, 416)
WIDTH_WITHOUT_RIG = 320
# Lengths are in die widths, and areas in die widths squared.
BULKY_THICKNESS = 2.8  # thicker than any cluster of five dice; thinner than a wrist or a cup
BULKY_AREA = 25
REACHING_AREA = 3.5  # enough to be a hand, for something that reaches in from the picture's edge
SURROUNDINGS = 3
MOVED = 0.45  # the share of its edges that changes when the box moves, and not when an arm crosses it


class Things(NamedTuple):
    bulky: Mask  # hands, arms and cups, and whatever touches them
    loose: Mask  # things about the size of dice that nothing holds


@dataclass(frozen=True, eq=False)
class Stage:
    """One undisturbed view. Without a rig, the whole picture is the floor."""

    plate: Image  # the tones of the scene at rest, with no hand in it
    scale: float  # small pixels to a full pixel
    die: float  # a die's width in small pixels
    floor: Mask
    area: Mask  # the box and its near surroundings
    pose: BoxPose | None = None

    @classmethod
    def of(cls, plate: Image, scale: float, rig: Rig | None, pose: BoxPose | None) -> "Stage":
        everywhere = np.full(plate.shape[:2], 255, np.uint8)
        if rig is None or pose is None:
            return cls(plate, scale, plate.shape[1] / 20 if rig is None else DIE_PIXELS, everywhere, everywhere)

        def filled(*outlines: np.ndarray) -> Mask:
            hull = cv2.convexHull(np.round(np.concatenate(outlines) * scale).astype(np.int32))
            return np.asarray(cv2.fillConvexPoly(np.zeros_like(everywhere), hull, (255,)))

        floor = rig.outline(pose, steps=4), rig.outline(pose, rig.die_mm / 2, steps=4)
        around = rig.outline(pose, rig.wall_mm, rig.rim_mm + SURROUNDINGS * rig.die_mm / 2, steps=4)
        return cls(plate, scale, rig.die_pixels(pose) * scale, filled(*floor), filled(*floor, around), pose)

    def with_plate(self, plate: Image) -> "Stage":
        return replace(self, plate=plate)

    @cached_property
    def landmarks(self) -> Mask:
        """Long edges that move with the box: its walls and rim."""
        contrast = cv2.morphologyEx(self.plate, cv2.MORPH_GRADIENT, square(3)).max(axis=2)
        edges = ((contrast > 3 * VISIBLE) * np.uint8(255)) & self.area
        _, labels, stats, _ = cv2.connectedComponentsWithStats(edges)
        long = stats[:, 2:4].max(axis=1) > 7 * self.die
        long[0] = False
        return _chosen(labels, long)

    def shifted(self, change: Change, beyond: float = MOVED) -> bool:
        """Whether a frame that differs from the plate in this way has the box somewhere else."""
        return share(change.any, self.landmarks) > beyond

    def matter(self, change: Change) -> Mask:
        """What is not shadow. Off the felt a hand may be the table's own colour, so there everything counts."""
        return change.solid | (change.any & ~self.floor)

    def sort(self, mask: Mask) -> Things:
        if not cv2.countNonZero(mask):
            return Things(mask, mask)
        mask = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(3)))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        left, top, width, height, area = stats.T
        reaching = (left == 0) | (top == 0) | (left + width == mask.shape[1]) | (top + height == mask.shape[0])
        bulky = area > np.where(reaching, REACHING_AREA, BULKY_AREA) * self.die**2
        if (~bulky & (area > (BULKY_THICKNESS * self.die) ** 2))[1:].any():
            bulky[labels[cv2.erode(mask, square(BULKY_THICKNESS * self.die)) > 0]] = True
        bulky[0] = False
        held = _chosen(labels, bulky)
        free = mask & ~_chosen(labels, bulky | reaching) if reaching[1:].any() else mask & ~held
        return Things(held, np.asarray(cv2.morphologyEx(free, cv2.MORPH_OPEN, square(2 * int(self.die / 6) + 1))))

    def hands(self, tones: Image, change: Change) -> tuple[Mask, Mask]:
        """The bulky things that a frame has and the plate has not, and the other way round.

        Of the two pictures of such a place, the one less like the felt has the thing in it.
        """
        count, labels = cv2.connectedComponents(self.sort(self.matter(change)).bulky)
        came, went = np.zeros(count, bool), np.zeros(count, bool)
        felt = np.median(self.plate[::4, ::4][self.floor[::4, ::4] > 0], axis=0) if count > 1 else 0
        for label in range(1, count):
            on_floor = (labels == label) & (self.floor > 0)
            if on_floor.any():
                came[label] = np.abs(tones[on_floor] - felt).mean() > np.abs(self.plate[on_floor] - felt).mean()
                went[label] = not came[label]
        return _chosen(labels, came), _chosen(labels, went)

    def on_floor(self, point: Point) -> bool:
        return _holds(self.floor, point)

    def in_area(self, point: Point) -> bool:
        return _holds(self.area, point)

    def under(self, mask: Mask, point: Point) -> bool:
        """Whether any of a die at this point lies under the mask."""
        return bool(patch(mask, point, 0.5 * self.die).any())

    def patched(self, tones: Image, where: Mask, source: Image) -> Image:
        """A frame with one part taken from another."""
        return np.asarray(cv2.copyTo(source, grown(where, self.die / 2), tones.copy())) if where.any() else tones


def small_size(full: tuple[int, int], rig: Rig | None) -> tuple[int, int]:
    wanted = np.clip(full[0] * DIE_PIXELS / rig.die_pixels(rig.pose), *WIDTHS) if rig else WIDTH_WITHOUT_RIG
    scale = min(1.0, float(wanted) / max(full))
    return max(16, round(full[0] * scale)), max(16, round(full[1] * scale))


def _holds(mask: Mask, point: Point) -> bool:
    x, y = round(point[0]), round(point[1])
    return 0 <= x < mask.shape[1] and 0 <= y < mask.shape[0] and bool(mask[y, x])


def _chosen(labels: cv2.typing.MatLike, choice: np.ndarray) -> Mask:
    """The mask of the components whose entry in `choice` is true."""
    if not choice.any():
        return np.zeros(labels.shape, np.uint8)
    if len(choice) > 256:
        return np.asarray((choice * np.uint8(255))[labels])
    table = np.zeros(256, np.uint8)
    table[: len(choice)][choice] = 255
    return np.asarray(cv2.LUT(labels.astype(np.uint8), table))
