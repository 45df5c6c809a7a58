"""What the tray net is shown: the floor's plane unrolled about a point, so that a guessed outline is a straight line.

A strip has a row for each direction, and its columns step outward by a constant share of the radius.
"""

from collections.abc import Callable

import cv2
import numpy as np

from calibration.lens import Array

ROWS, COLUMNS = 128, 112
WRAP = 16  # rows that are repeated at either end, to close the ring
REACH = 0.62  # inward and outward from the guess, as a logarithm of the radius
STRIDE = 2  # the net answers for every other row and column
RADIUS_PX = 100  # pictures are shrunk until the outline's radius is about this, which gives a pixel a column

_ANGLES = 2 * np.pi * np.arange(ROWS) / ROWS
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
STEPS = np.linspace(-REACH, REACH, COLUMNS)
_LOGARITHM = 3 * np.log(np.arange(256, dtype=np.float32) + 12)


def strip(image: Array, to_pixels: Callable[[Array], Array], camera_mm: Array, centre: Array, radii: Array) -> Array:
    """Five planes: the colours as logarithms, what the picture shows, and how far the line of sight leans outward."""
    rows = np.arange(-WRAP, ROWS + WRAP) % ROWS
    out, directions = radii[rows, None] * np.exp(STEPS), DIRECTIONS[rows]
    points = cv2.merge([centre[axis] + out * directions[:, axis, None] for axis in (0, 1)])
    x, y = cv2.split(to_pixels(points).astype(np.float32))
    shown = (x >= 0) & (y >= 0) & (x <= image.shape[1] - 1) & (y <= image.shape[0] - 1)
    logs = cv2.split(cv2.LUT(cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), _LOGARITHM))
    colours = [(plane - plane[:, : COLUMNS // 3].mean()) * shown for plane in logs]
    lean = (out + (directions @ (centre - camera_mm[:2]))[:, None]) * (2 / camera_mm[2])
    return np.array([*colours, shown, lean], np.float32)
