"""The place where dice are thrown, as small frames show it at rest."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration import BoxPose, Rig
from vision.follow.change import VISIBLE, Mask, Point, Tones, patch, square
from vision.reading import Array

DIE_PIXELS = 8  # small frames are scaled to show a die about this wide
WIDTHS = (192, 416)
WIDTH_WITHOUT_RIG = 256
SURROUNDINGS = 3  # die widths


@dataclass(frozen=True, eq=False)
class Stage:
    """One undisturbed view. Without a rig, the whole picture is the floor."""

    plate: Tones  # the scene at rest, with no hand in it
    scale: float  # small pixels to a full pixel
    die: float  # a die's width in small pixels
    floor: Mask  # wherever a die in the box may show
    area: Mask  # the box and its surroundings
    pose: BoxPose | None = None

    @classmethod
    def of(cls, plate: Tones, scale: float, rig: Rig | None, pose: BoxPose | None) -> "Stage":
        everywhere = np.ones(plate.shape[1:], np.uint8)
        if rig is None or pose is None:
            return cls(plate, scale, DIE_PIXELS if rig else plate.shape[2] / 16, everywhere, everywhere)

        def filled(*outlines: Array) -> Mask:
            hull = cv2.convexHull(np.round(np.concatenate(outlines) * scale).astype(np.int32))
            return np.asarray(cv2.fillConvexPoly(np.zeros_like(everywhere), hull, (1,)))

        floor = rig.outline(pose, steps=4), rig.outline(pose, rig.die_mm / 2, steps=4)
        around = rig.outline(pose, rig.wall_mm, rig.rim_mm + SURROUNDINGS * rig.die_mm, steps=4)
        return cls(plate, scale, rig.die_pixels(pose) * scale, filled(*floor), filled(*floor, around), pose)

    @cached_property
    def landmarks(self) -> Mask:
        """Long edges that move with the box: its walls and rim."""
        contrast = np.max([cv2.morphologyEx(p.view(np.uint8), cv2.MORPH_GRADIENT, square(3)) for p in self.plate], 0)
        walls = cv2.dilate(self.floor, square(4 * self.die)) - cv2.erode(self.floor, square(self.die))
        edges: Mask = (contrast > 2 * VISIBLE).view(np.uint8) & walls
        return edges if np.count_nonzero(edges) > 30 * self.die else np.zeros_like(edges)

    def shift(self, change: Mask) -> float:
        """The share of the landmarks that have changed."""
        return int(np.count_nonzero(change & self.landmarks)) / max(1, cv2.countNonZero(self.landmarks))

    def on_floor(self, point: Point, clear_by: float = 0) -> bool:
        """Whether a point is on the floor, and this many die widths from any wall."""
        return _holds(self.floor, point) and (not clear_by or bool(patch(self.floor, point, clear_by * self.die).all()))

    def shows(self, point: Point, clear_by: float) -> bool:
        (height, width), margin = self.floor.shape, clear_by * self.die
        return margin <= point[0] < width - margin and margin <= point[1] < height - margin

    def in_area(self, point: Point) -> bool:
        return _holds(self.area, point)

    def near(self, mask: Mask, point: Point, within: float = 0.5) -> bool:
        """Whether the mask comes within this many die widths of a point."""
        return bool(patch(mask, point, within * self.die).any())


def small_size(full: tuple[int, int], rig: Rig | None) -> tuple[int, int]:
    wanted = np.clip(max(full) * DIE_PIXELS / rig.die_pixels(rig.pose), *WIDTHS) if rig else WIDTH_WITHOUT_RIG
    scale = min(1.0, float(wanted) / max(full))
    return max(16, round(full[0] * scale)), max(16, round(full[1] * scale))


def _holds(mask: Mask, point: Point) -> bool:
    x, y = round(point[0]), round(point[1])
    return 0 <= x < mask.shape[1] and 0 <= y < mask.shape[0] and bool(mask[y, x])
