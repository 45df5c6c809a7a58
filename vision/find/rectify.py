"""Rectifies each die: warps the picture to what a virtual camera, aimed straight at it, would see."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration import Lens
from calibration.shrink import shrunken
from vision.nets.crops import RECTIFIED, RECTIFIED_CENTRE, RECTIFIED_SPAN
from vision.reading import Array

_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * (RECTIFIED - 1)
_CORNER_SPANS = (_CORNERS - RECTIFIED_CENTRE) / RECTIFIED_SPAN


@dataclass(frozen=True, eq=False)
class VirtualCamera:
    """A unit ray to a die's centre, and its span as a share of its distance."""

    ray: Array
    span: float

    @classmethod
    def each(cls, lens: Lens, pixels: Array, spans_px: Array) -> list["VirtualCamera"]:
        rays = lens.rays(pixels)
        return list(map(cls, rays, (spans_px * rays[:, 2] / lens.focal).tolist()))

    @cached_property
    def axes(self) -> Array:
        """The aimed camera's x, y and z as columns, in the real camera's axes."""
        x, y, z = self.ray.tolist()
        skew = -x * y / (1 + z)
        return np.array([[1 - x * x / (1 + z), skew, x], [skew, 1 - y * y / (1 + z), y], [-x, -y, z]])

    def span_px(self, lens: Lens) -> float:
        return float(self.span * lens.focal / self.ray[2])

    def moved(self, spans: Array, zoom: float) -> "VirtualCamera":
        ray = self.ray + self.axes[:, :2] @ spans * self.span
        return VirtualCamera(ray / math.sqrt(ray @ ray), self.span * zoom)

    def toward(self, other: "VirtualCamera", share: float) -> "VirtualCamera":
        ray = self.ray + (other.ray - self.ray) * share
        return VirtualCamera(ray / math.sqrt(ray @ ray), self.span * (other.span / self.span) ** share)

    def spans_from(self, other: "VirtualCamera") -> float:
        """How far apart two cameras are aimed, in the larger one's spans."""
        return float(cv2.norm(self.ray, other.ray) / max(self.span, other.span))


def rectify(image: Array, lens: Lens, aim: VirtualCamera) -> Array:
    corners = lens.project(aim.ray + _CORNER_SPANS @ aim.axes[:, :2].T * aim.span)
    shrink = aim.span * lens.focal / RECTIFIED_SPAN
    if shrink > 1.4:
        size = image.shape[1::-1]
        low = np.clip(corners.min(0), 0, np.subtract(size, 1)).astype(int)
        high = np.clip(corners.max(0) + 1, low + 1, size).astype(int)
        small = np.ceil((high - low) / shrink).astype(int)
        image = shrunken(image[low[1] : high[1], low[0] : high[0]], (small[0], small[1]))
        corners = (corners - low + 0.5) * small / (high - low) - 0.5
    placing = cv2.getPerspectiveTransform(_CORNERS, corners.astype(np.float32))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, placing, (RECTIFIED, RECTIFIED), flags=flags, borderMode=cv2.BORDER_REPLICATE)
