"""The camera. The world is in millimetres with z up from the table; the camera's axes are OpenCV's."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hardware.simulator.render.arrays import UP, Array, turn, unit


@dataclass(frozen=True, eq=False)
class View:
    size: tuple[int, int]  # width, height
    focal: float
    position: Array
    rotation: Array  # world to camera
    distortion: float = 0.0  # division model; below 0 is barrel

    @classmethod
    def looking_at(
        cls, target: ArrayLike, position: ArrayLike, size: tuple[int, int], fov_deg: float, roll_deg: float = 0
    ) -> "View":
        """A camera with this horizontal field of view. Unrolled, world x runs to the picture's right."""
        eye = np.asarray(position, float)
        forward = unit(np.asarray(target, float) - eye)
        down = unit(np.cross(forward, [1.0, 0, 0]))
        rotation = turn(UP, roll_deg) @ np.array([np.cross(down, forward), down, forward])
        return cls(size, float(size[0] / 2 / np.tan(np.radians(fov_deg / 2))), eye, rotation)

    @property
    def centre(self) -> Array:
        return np.asarray((np.array(self.size) - 1) / 2)

    def scaled(self, factor: float) -> "View":
        """The same view with more or fewer pixels."""
        size = round(self.size[0] * factor), round(self.size[1] * factor)
        return replace(self, size=size, focal=self.focal * factor)

    def project(self, points: ArrayLike) -> Array:
        """World points (..., 3) as pixels (..., 2)."""
        seen = (np.asarray(points) - self.position) @ self.rotation.T
        flat = seen[..., :2] / np.maximum(seen[..., 2:], 1)
        if self.distortion:
            squared = (flat * flat).sum(-1, keepdims=True)
            flat = flat * 2 / (1 + np.sqrt(np.maximum(1 - 4 * self.distortion * squared, 0)))
        pixels: Array = flat * self.focal + self.centre
        return pixels

    def pixels_per_mm(self, point: Array) -> float:
        return self.focal / float((point - self.position) @ self.rotation[2])

    def rays(self, columns: Array, rows: Array) -> Array:
        """Unit world directions (3, rows x columns) through a grid of pixels."""
        rays = np.ones((3, len(rows), len(columns)), np.float32)
        rays[0] = (columns - self.centre[0]) / self.focal
        rays[1] = (rows - self.centre[1])[:, None] / self.focal
        if self.distortion:
            rays[2] += self.distortion * (rays[0] ** 2 + rays[1] ** 2)
        return unit(self.rotation.T.astype(np.float32) @ rays.reshape(3, -1), axis=0)
