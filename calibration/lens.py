"""The camera's lens: from pixels to rays and back."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Lens:
    """A pinhole with radial distortion. Camera axes are OpenCV's: x right, y down, z into the picture.

    `size` is (width, height) and `focal` is in pixels; whole pixel numbers are pixel centres. `distortion` is k of the
    division model, straight = bent / (1 + k |bent|^2), which inverts exactly. A barrel lens has k below 0.
    `aspect` is a pixel's width over its height, and is above 1 in a squeezed picture; `focal` is in pixel widths.
    """

    size: tuple[int, int]
    focal: float
    distortion: float = 0.0
    aspect: float = 1.0

    @classmethod
    def from_fov(cls, size: tuple[int, int], fov_deg: float, distortion: float = 0.0) -> "Lens":
        return cls(size, size[0] / 2 / math.tan(math.radians(fov_deg) / 2), distortion)

    @property
    def fov_deg(self) -> float:
        """The horizontal field of view, distortion aside."""
        return math.degrees(2 * math.atan(self.size[0] / 2 / self.focal))

    @cached_property
    def centre(self) -> Array:
        return np.array([(self.size[0] - 1) / 2, (self.size[1] - 1) / 2])

    def straighten(self, pixels: ArrayLike) -> Array:
        """Where the rays through pixels (..., 2) cross the plane z = 1."""
        bent = (np.asarray(pixels, float) - self.centre) / (self.focal, self.focal * self.aspect)
        shrink = 1 + self.distortion * (bent[..., :1] ** 2 + bent[..., 1:] ** 2)
        return np.asarray(bent / np.maximum(shrink, 0.05))

    def bend(self, straight: Array) -> Array:
        """The pixels that show points (..., 2) of the plane z = 1."""
        if not self.distortion:
            return np.asarray(straight * (self.focal, self.focal * self.aspect) + self.centre)
        square = straight[..., :1] ** 2 + straight[..., 1:] ** 2
        stretch = 2 * self.focal / (1 + np.sqrt(np.maximum(1 - 4 * self.distortion * square, 0)))
        return np.asarray(straight * stretch * (1, self.aspect) + self.centre)

    def rays(self, pixels: ArrayLike) -> Array:
        """Unit rays (..., 3) through pixels (..., 2)."""
        straight = self.straighten(pixels)
        rays = np.concatenate([straight, np.ones_like(straight[..., :1])], axis=-1)
        return np.asarray(rays / np.linalg.norm(rays, axis=-1, keepdims=True))

    def project(self, points: ArrayLike) -> Array:
        """The pixels (..., 2) that show points (..., 3) given in camera axes."""
        points = np.asarray(points, float)
        return self.bend(points[..., :2] / np.maximum(points[..., 2:], 1e-9))

    def shows(self, pixels: Array, margin: float = 0.0) -> Array:
        """Which pixels (..., 2) lie in the picture, at least `margin` from its border."""
        x, y = pixels[..., 0], pixels[..., 1]
        return (x >= margin) & (y >= margin) & (x <= self.size[0] - 1 - margin) & (y <= self.size[1] - 1 - margin)

    def resized(self, size: tuple[int, int]) -> "Lens":
        """The same view in a picture that was scaled to `size`."""
        return replace(self, size=size, focal=self.focal * size[0] / self.size[0])

    def refocused(self, focal: float) -> "Lens":
        """With another focal length, and the same bend in the picture."""
        return replace(self, focal=focal, distortion=self.distortion * (focal / self.focal) ** 2)
