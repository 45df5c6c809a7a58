"""One small frame against the stage at rest: hands, shadows and loose things, told apart by size and not by colour."""

from copy import copy
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vision.follow.change import Mask, Point, Shot, compare, square
from vision.follow.stage import Stage

# Lengths are in die widths, and areas in die widths squared.
BULKY_THICKNESS = 3.0  # thicker than any cluster of five dice; thinner than a wrist or a cup
BULKY_AREA = 25
REACHING_AREA = 4.5  # enough to be a hand, for something that reaches in from the picture's edge; twice with shadows
SMALLEST_DIE = 0.2
MOVED = 0.4  # the share of its edges that changes when the box moves, and not when an arm crosses it


class Things(NamedTuple):
    bulky: Mask
    loose: list[Point]


class Glimpse:
    def __init__(self, shot: Shot, stage: Stage) -> None:
        self.shot, self.stage, self.t = shot, stage, shot.t

    def again(self, t: float) -> "Glimpse":
        """The same sight at a later time."""
        later = copy(self)
        later.t = t
        return later

    @property
    def hands(self) -> Mask:
        """Hands, arms and cups, and whatever touches them."""
        return self._seen[0]

    @property
    def shade(self) -> Mask:
        """The same with their shadows, and any other large change of light."""
        return self._seen[1]

    @property
    def loose(self) -> list[Point]:
        """Things about the size of dice that nothing holds, and the places that such things have left."""
        return [] if self.upheaval else self._seen[2]

    @property
    def shift(self) -> float:
        """The share of the box's edges that differ."""
        return self._seen[3]

    @property
    def upheaval(self) -> bool:
        """The box or the camera is not where it was."""
        return self.shift > MOVED

    @cached_property
    def _seen(self) -> tuple[Mask, Mask, list[Point], float]:
        stage, change = self.stage, compare(self.shot.tones, self.stage.plate)
        faint = _sort(change.any, stage.die, 2 * REACHING_AREA)
        # Off the felt a hand may be the table's own colour, so there everything counts.
        plain = _sort(change.solid | (change.any > stage.floor), stage.die, REACHING_AREA)
        shaded = [point for point in plain.loose if stage.near(faint.bulky, point, 0)]
        loose = [point for point in faint.loose + shaded if not stage.near(plain.bulky, point, 0.8)]
        return plain.bulky, faint.bulky, loose, stage.shift(change.any)


def _sort(mask: Mask, die: float, reaching_area: float) -> Things:
    bulky, loose = np.zeros_like(mask), list[Point]()
    if not cv2.countNonZero(mask):
        return Things(bulky, loose)
    mask = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(3)))
    mask = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(3)))
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index, outline in enumerate(outlines):
        if family[0, index, 3] >= 0:  # a hole
            continue
        left, top, width, height = cv2.boundingRect(outline)
        area = (cv2.contourArea(outline) + width + height) / die**2
        reaching = left == 0 or top == 0 or left + width == mask.shape[1] or top + height == mask.shape[0]
        if area > (reaching_area if reaching else BULKY_AREA) or (
            area > BULKY_THICKNESS**2 and _is_thick(mask[top : top + height, left : left + width], die)
        ):
            cv2.drawContours(bulky, outlines, index, (1,), cv2.FILLED, cv2.LINE_8, family, 1)
        elif area >= SMALLEST_DIE and not reaching:
            loose.append((left + (width - 1) / 2, top + (height - 1) / 2))
    return Things(bulky, loose)


def _is_thick(blob: Mask, die: float) -> bool:
    core = cv2.erode(blob, square(BULKY_THICKNESS * die), borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    return bool(cv2.countNonZero(core))
