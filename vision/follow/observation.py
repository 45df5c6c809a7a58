"""What the detector saw in one frame. Positions and sizes are in the full frame's pixels."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array


class Detection(NamedTuple):
    """A die. All but its place and size are chances."""

    x: float
    y: float
    size: float
    score: float
    rolling: float = 0.0
    held: float = 0.0

    @property
    def moves(self) -> bool:
        return self.rolling > 0.5

    @property
    def free(self) -> float:
        """The chance that it is a die which moves with nothing holding it."""
        return self.score * self.rolling * (1 - self.held)

    def apart(self, other: "Detection") -> float:
        """In die widths."""
        return 2 * math.hypot(self.x - other.x, self.y - other.y) / (self.size + other.size)


class Cover(NamedTuple):
    """The shares of a patch that a hand or cup covers, that the cup does, and that changed."""

    hand: float
    cup: float
    changed: float


@dataclass(frozen=True, eq=False)
class Observation:
    t: float
    dice: tuple[Detection, ...]
    maps: Array  # (rows, columns, 3): a `Cover` for each cell, from 0 to 255
    cell: tuple[float, float]  # its width and height
    shift: tuple[float, float] = (0.0, 0.0)  # of the camera, since the observation before
    fresh: bool = True  # false if nothing had changed, so that the last observation stands
    small: Array = field(default_factory=lambda: np.empty(0), repr=False)
    signs: Array = field(default_factory=lambda: np.empty(0), repr=False)  # two more maps: of flight, and of low hands

    @cached_property
    def scene_motion(self) -> float:
        """The share of the view that changed well away from any hand, as it does when the box or the camera moves."""
        hand, _, changed = cv2.split(cv2.resize(self.maps, (12, 9), interpolation=cv2.INTER_AREA))
        clear = cv2.dilate(hand, np.ones((3, 3), np.uint8)) < 64
        return float(np.mean(clear & (changed > 8))) * self.fresh

    def cover(self, die: Detection, reach: float = 0.4) -> Cover:
        """Within so many die widths."""
        (width, height), half = self.cell, reach * die.size
        columns = slice(max(0, int((die.x - half) / width)), max(1, int((die.x + half) / width) + 1))
        rows = slice(max(0, int((die.y - half) / height)), max(1, int((die.y + half) / height) + 1))
        patch = self.maps[rows, columns]
        hand, cup, changed, _ = cv2.mean(patch) if patch.size else (0, 0, 0, 0)
        return Cover(hand / 255, cup / 255, changed / 255)
