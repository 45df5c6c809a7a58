"""Where the box stands before the camera."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from calibration.lens import Array


@dataclass(frozen=True, eq=False)
class BoxPose:
    """Box axes to camera axes, in millimetres: camera = rotation @ box + translation.

    The box's origin is the middle of its floor, x runs along the long side, and z points up toward the camera.
    """

    rotation: Array
    translation: Array

    @property
    def up(self) -> Array:
        """The floor's unit normal in camera axes, pointing toward the camera."""
        return self.rotation[:, 2]

    @cached_property
    def camera_mm(self) -> Array:
        """Where the camera is, in box axes. Its z is the camera's height over the floor."""
        return np.asarray(-self.translation @ self.rotation)

    @property
    def tilt_deg(self) -> float:
        """How far the camera is from looking straight down."""
        return math.degrees(math.acos(min(1.0, -float(self.up[2]))))

    @property
    def heading_deg(self) -> float:
        """The direction of the box's x axis in the picture, anticlockwise from the right."""
        return math.degrees(math.atan2(-self.rotation[1, 0], self.rotation[0, 0]))

    def to_camera(self, points: ArrayLike) -> Array:
        """Points (..., 3) in box axes, in camera axes."""
        return np.asarray(np.asarray(points, float) @ self.rotation.T + self.translation)

    def to_box(self, points: ArrayLike) -> Array:
        """Points (..., 3) in camera axes, in box axes."""
        return np.asarray((np.asarray(points, float) - self.translation) @ self.rotation)

    def moved(self, x_mm: float = 0.0, y_mm: float = 0.0, turn_deg: float = 0.0) -> "BoxPose":
        """The box slid along its own axes, then turned anticlockwise about its middle."""
        cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return BoxPose(self.rotation @ turn, self.to_camera((x_mm, y_mm, 0)))

    def motion_from(self, earlier: "BoxPose") -> tuple[float, float]:
        """How far the box has slid (mm) and turned (degrees, anticlockwise, -180 to 180) since an earlier pose."""
        turn = earlier.rotation.T @ self.rotation
        slide = math.hypot(*earlier.to_box(self.translation)[:2])
        return slide, math.degrees(math.atan2(turn[1, 0], turn[0, 0]))
