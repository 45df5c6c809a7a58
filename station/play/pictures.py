"""Cutting the camera's frames down to the play area, for the screen and as evidence."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration import Rig
from vision.reading import Array, Reading, SeenDie

EVIDENCE_PX = 2000  # the longer side at most
DIE_PX = 64  # the camera's own pixels are kept, unless a die would have more than this across
MARGIN_MM = 32  # round the floor, which takes in the walls
JPEG_QUALITY = 80
SURROUNDINGS = 2.0  # die widths from its middle


class Crop(NamedTuple):
    """A part of the camera's view, as shares of its width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    @classmethod
    def of_play(cls, rig: Rig | None, reading: Reading | None = None) -> "Crop":
        """The box, its surroundings and any dice beyond them. Without a rig, everything."""
        if rig is None:
            return cls()
        dice = [die for die in reading.dice if die.size] if reading else []
        around_dice = [(die.x + reach * die.size, die.y + reach * die.size) for die in dice for reach in (-1.5, 1.5)]
        outline = rig.outline((reading and reading.pose) or rig.pose, grow_mm=MARGIN_MM)
        shares = np.clip(np.array([*outline, *around_dice]) / rig.lens.size, 0, 1)
        low, high = shares.min(axis=0), shares.max(axis=0)
        return cls(*low.tolist(), *high.tolist()) if (high - low).min() > 0.05 else cls()

    def cut(self, image: Array, most_px: int, interpolation: int = cv2.INTER_AREA) -> Array:
        height, width = image.shape[:2]
        part = image[int(self.top * height) : round(self.bottom * height)]
        part = part[:, int(self.left * width) : round(self.right * width)]
        zoom = min(1.0, most_px / max(part.shape[:2]))
        return np.asarray(cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=interpolation))


def cropped(image: Array, reading: Reading, area: Crop) -> tuple[Array, Reading]:
    """That part of a picture, and the reading as it lies in it."""
    height, width = image.shape[:2]
    die_px = min((die.size for die in reading.dice if die.size), default=DIE_PX)
    longer = max((area.right - area.left) * width, (area.bottom - area.top) * height)
    part = area.cut(image, min(EVIDENCE_PX, math.ceil(longer * DIE_PX / die_px) + 1), cv2.INTER_LINEAR)
    left, top = int(area.left * width), int(area.top * height)
    zoom = part.shape[1] / (round(area.right * width) - left)
    dice = (replace(die, x=(die.x - left) * zoom, y=(die.y - top) * zoom, size=die.size * zoom) for die in reading.dice)
    return part, replace(reading, dice=tuple(dice), pose=None)


def only_the_dice(image: Array, dice: Iterable[SeenDie]) -> Array:
    """All but their surroundings painted over, in the mean colour of those."""
    shown = np.zeros(image.shape[:2], np.uint8)
    for die in dice:
        if die.size:
            cv2.circle(shown, (round(die.x), round(die.y)), round(SURROUNDINGS * die.size), (1,), cv2.FILLED)
    painted = np.tile(np.array(cv2.mean(image, shown)[:3], np.uint8), (*image.shape[:2], 1))
    return cv2.copyTo(image, shown, painted)


def encode(image: Array) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def decode(jpeg: bytes) -> Array | None:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


class Preview:
    """The live picture, passed on only when it has visibly changed, so that a still table costs no drawing."""

    SIZE_PX = 560
    GAP_S = 1 / 16
    VISIBLE = 12  # grey levels, in a thumbnail

    def __init__(self) -> None:
        self._t, self._thumbnail = -1.0, np.zeros((48, 64, 3), np.uint8)

    def of(self, image: Array, t: float, area: Crop) -> Array | None:
        if 0 <= t - self._t < self.GAP_S:
            return None
        self._t, view = t, area.cut(image, self.SIZE_PX, cv2.INTER_LINEAR)
        thumbnail = cv2.resize(cv2.resize(view, (256, 192)), (64, 48), interpolation=cv2.INTER_AREA)
        if cv2.absdiff(thumbnail, self._thumbnail).max() < self.VISIBLE:
            return None
        self._thumbnail = thumbnail.astype(np.uint8)
        return view
