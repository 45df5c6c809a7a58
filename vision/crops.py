"""What the nets are shown. Training and reading both cut their inputs here, so the two cannot drift apart.

A *rectified crop* is a small picture from a camera aimed straight at one die, so a die near a wall looks as it would in
the middle. Sizes are given as a *span*, a little over the radius of the die's outline, which suits any shape of die.
"""

import cv2
import numpy as np

from vision.reading import Array, DieKind

SPAN_PER_SIZE = {"d6": 1.0, "d8": 0.95, "d10": 0.9, "d12": 0.8, "d20": 0.8}
RECTIFIED = 128
RECTIFIED_SPAN = 55.0
RECTIFIED_CENTRE = np.full(2, (RECTIFIED - 1) / 2)
BODY = 64
FACE: dict[DieKind, int] = {"d6": 32, "d12": 40}
LEAN = 56
FINDER_STRIDE = 4
FINDER_SPAN = 13.0  # the finder knows spans from about two thirds of this to five thirds
DETECTOR_STRIDE = 4
DETECTOR_DIE = 7.5  # the width that the detector knows best; it has seen 5 to 40 pixels

FACE_REACH: dict[DieKind, float] = {"d6": 0.6, "d12": 0.43}  # half a face crop's side, in die sizes
_LEAN_REACH = 1.0
_SQUARE_UP: dict[DieKind, Array] = {"d6": np.array([[1, -1], [1, 1]]) / np.sqrt(2), "d12": np.eye(2)}
_BODY_MASK = (np.hypot(*(np.indices((BODY, BODY)) - (BODY - 1) / 2)) < BODY / 2 + 2).astype(np.float32)
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 12)


def spin(radians: float) -> Array:
    return np.array([[np.cos(radians), -np.sin(radians)], [np.sin(radians), np.cos(radians)]])


def _cut(rectified: Array, centre: Array, axes: Array, side: int) -> Array:
    """A square whose middle is at `centre` and whose half-sides are the columns of `axes`."""
    step = axes * 2 / side
    placing = np.empty((2, 3))
    placing[:, :2], placing[:, 2] = step, centre - (step[:, 0] + step[:, 1]) * (side - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(rectified, placing, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def body_crop(rectified: Array, centre: Array, span: float, turning: Array) -> Array:
    """The whole die, seen through a 2x2 rotation or reflection."""
    return _cut(rectified, centre, turning * span, BODY)


def face_crop(rectified: Array, kind: DieKind, centre: Array, span: float, frame: Array, side: int = 0) -> Array:
    """One face, flattened and squared up. The frame's columns are its corner direction, its y and its normal."""
    size = span / SPAN_PER_SIZE[kind]
    axes = frame[:2, :2] * (1, -1) @ _SQUARE_UP[kind] * size * FACE_REACH[kind]
    return _cut(rectified, centre + frame[:2, 2] * size / 2, axes, side or FACE[kind])


def lean_crop(rectified: Array, centre: Array, span: float, frame: Array, up: Array, swap: bool) -> tuple[Array, Array]:
    """A d6 and what is round it, flattened as if its top face were level, and from where the camera sees it.

    If it does lie flat, the top face is an upright square. The crop is mirrored to put the camera to the lower right.
    """
    edge = frame[:, 0] + frame[:, 1]
    edge = edge - up * (edge @ up)
    edge /= np.sqrt(edge @ edge)
    axes = np.column_stack([edge, edge[[1, 2, 0]] * up[[2, 0, 1]] - edge[[2, 0, 1]] * up[[1, 2, 0]]])
    axes = (axes * np.where(axes[2] > 0, -1, 1))[:, :: -1 if swap else 1]
    return _cut(rectified, centre + frame[:2, 2] * span / 2, axes[:2] * span * _LEAN_REACH, LEAN), axes


def lean_input(crops: Array, axes: Array) -> Array:
    """Lean crops, with two more planes that hold the camera's direction."""
    toward_camera = np.broadcast_to(-4 * axes[:, 2, :, None, None] - 1, (len(crops), 2, LEAN, LEAN))
    return np.concatenate([standardised(crops), toward_camera], 1, dtype=np.float32)


def standardised(crops: Array) -> Array:
    """Crops (n, side, side, 3) as a net's input, with brightness and contrast taken out."""
    planes = np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32)
    planes -= planes.mean((2, 3), keepdims=True)
    flat = planes.reshape(len(planes), -1)
    flat /= np.sqrt(np.einsum("ij,ij->i", flat, flat) / flat.shape[1])[:, None] + 3
    if planes.shape[-1] == BODY:
        planes *= _BODY_MASK  # round, so that a body crop holds the same at any turning
    return planes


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
