"""What the nets are shown. Training and reading both cut their inputs here, so the two cannot drift apart.

A *rectified crop* is a small picture from a camera aimed straight at one die, so a die near a wall looks as it would in
the middle. Sizes are given as a *span*, a little over the radius of the die's outline, which suits any shape of die.
A *placing* is where a square crop lies in a rectified one: its two half-sides and its middle, as columns. The functions
that give placings take one die or an array of them.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.reading import Array, DieKind

SPAN_PER_SIZE = {"d6": 1.0, "d8": 0.95, "d10": 0.9, "d12": 0.8, "d20": 0.8}
RECTIFIED = 128
RECTIFIED_SPAN = 55.0
RECTIFIED_CENTRE = np.full(2, (RECTIFIED - 1) / 2)
BODY = 64
FACE: dict[DieKind, int] = {"d6": 32, "d12": 40}
WIDE = 64  # a face with its neighbours round it
LEAN = 56
EASY, EASY_REACH = 48, 1.05
FINDER_STRIDE = 4
FINDER_SPAN = 13.0  # the finder knows spans from about two thirds of this to five thirds
DETECTOR_STRIDE = 4
DETECTOR_DIE = 7.5  # the width that the detector knows best; it has seen 5 to 40 pixels

FACE_REACH: dict[DieKind, float] = {"d6": 0.6, "d12": 0.43}  # half a face crop's side, in die sizes
WIDE_REACH: dict[DieKind, float] = {"d6": 0.85, "d12": 0.62}
MIDDLE = slice(WIDE // 4, -WIDE // 4)  # of a wide crop, which is all face
LEAST_CONTRAST = 3  # grey levels, added to a crop's own so that a blank one stays blank
# Round, so that a body crop holds the same at any turning.
BODY_MASK = (np.hypot(*(np.indices((BODY, BODY)) - (BODY - 1) / 2)) < BODY / 2 + 2).astype(np.float32)
_SQUARE_UP: dict[DieKind, Array] = {"d6": np.array([[1, -1], [-1, -1]]) / np.sqrt(2), "d12": np.diag([1, -1])}
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 12)


def spin(radians: float) -> Array:
    return np.array([[np.cos(radians), -np.sin(radians)], [np.sin(radians), np.cos(radians)]])


@cache
def _to_half_sides(side: int) -> Array:
    return np.asarray(np.array([[2, 0, 1 - side], [0, 2, 1 - side], [0, 0, side]]) / side)


def cut(rectified: Array, placing: Array, side: int) -> Array:
    warp, flags = placing @ _to_half_sides(side), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(rectified, warp, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def body_placing(centre: Array, span: ArrayLike, turning: Array) -> Array:
    """The whole die, seen through a 2x2 rotation or reflection."""
    return np.concatenate([turning * np.asarray(span)[..., None, None], centre[..., None]], -1)


def face_placing(kind: DieKind, centre: Array, span: ArrayLike, frame: Array, reach: float) -> Array:
    """One face, flattened and squared up. The frame's columns are its corner direction, its y and its normal."""
    size = np.asarray(span)[..., None, None] / SPAN_PER_SIZE[kind]
    middle = centre[..., None] + frame[..., :2, 2:] * size / 2
    return np.concatenate([frame[..., :2, :2] @ _SQUARE_UP[kind] * size * reach, middle], -1)


def level_axes(frame: Array, up: Array) -> Array:
    """Two level directions along a d6's edges, as columns, each toward the camera."""
    edge = frame[..., 0] + frame[..., 1]
    edge = edge - up * (edge * up).sum(-1, keepdims=True)
    edge /= np.linalg.norm(edge, axis=-1, keepdims=True)
    axes = np.stack([edge, np.cross(edge, up)], -1)
    return np.asarray(axes * np.where(axes[..., 2:, :] > 0, -1, 1))


def lean_placing(centre: Array, span: ArrayLike, frame: Array, axes: Array) -> Array:
    """A d6 and what is round it, flattened by its `level_axes`. If it lies flat, its top face is an upright square."""
    return body_placing(centre + frame[..., :2, 2] * np.asarray(span)[..., None] / 2, span, axes[..., :2, :])


def toward_camera(axes: Array) -> Array:
    """The camera's direction along a lean crop's axes, which the net is given as two more planes."""
    return np.asarray(-4 * axes[..., 2, :] - 1)


def overhead_axes(rays: Array, ups: Array) -> Array:
    """Two level directions at each die, as columns: toward the camera, and across. Straight beneath it, any will do."""
    toward = ups * (rays * ups).sum(1, keepdims=True) - rays + (1e-9, 0, 0)
    toward /= np.sqrt((toward * toward).sum(1, keepdims=True))
    return np.stack([toward, toward[:, [1, 2, 0]] * ups[:, [2, 0, 1]] - toward[:, [2, 0, 1]] * ups[:, [1, 2, 0]]], -1)


def slant(rays: Array, axes: Array) -> Array:
    """How far from overhead each die is seen, which the easy net is given as one more plane."""
    return np.asarray(-4 * (rays * axes[..., 0]).sum(1, keepdims=True) - 1)


def standardised(crops: Array, part: slice = slice(None)) -> Array:
    """Crops (n, side, side, 3) as a net's input, with the brightness and contrast of a part of each taken out."""
    planes = np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32)
    planes -= planes[..., part, part].mean((2, 3), keepdims=True)
    flat = planes[..., part, part].reshape(len(planes), -1)
    planes /= np.sqrt(np.einsum("ij,ij->i", flat, flat) / flat.shape[1])[:, None, None, None] + LEAST_CONTRAST
    return planes


def body_input(crops: Array) -> Array:
    return np.asarray(standardised(crops) * BODY_MASK)


def wide_input(crops: Array) -> Array:
    """The face sets the contrast, so that a dark die shows as well on a bright table as on a dark one."""
    return np.asarray(np.arcsinh(standardised(crops, MIDDLE)))


def hinted_input(crops: Array, hints: Array) -> Array:
    """With a plane for each of a crop's hints."""
    planes = np.broadcast_to(hints[..., None, None], (*hints.shape, *crops.shape[1:3]))
    return np.concatenate([standardised(crops), planes], 1, dtype=np.float32)


def finder_input(image: Array) -> Array:
    """A picture as the finder's input (3, height, width). In logarithms, a die in shadow looks like one in light."""
    planes = np.empty((3, *image.shape[:2]), np.float32)
    for plane, levels in zip(planes, cv2.split(image), strict=True):
        cv2.LUT(levels, _LOGARITHM, plane)
        plane -= cv2.mean(plane)[0]
    return planes


def detector_input(planes: Array, before: Array) -> Array:
    """A frame's `finder_input`, and a fourth plane of how far it differs from that of the frame before."""
    blue, green, red = map(cv2.absdiff, planes, before)
    return np.concatenate([planes, [cv2.max(blue, cv2.max(green, red))]])
