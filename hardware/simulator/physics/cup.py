"""A dice cup. With four staves it also serves as a tower, or upside down and shallow, as a score pad."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hardware.simulator.render.arrays import UP, Array, heading, turn


@dataclass(frozen=True, eq=False)
class Cup:
    """`at` is the middle of its body. Tilting it turns its mouth away from a player who sits at `bearing_deg`."""

    at: Array
    bearing_deg: float
    tilt_deg: float
    radius: float
    length: float
    outside: Array  # colours
    inside: Array
    staves: int = 12

    @cached_property
    def axes(self) -> Array:
        """Its own x, y and z as columns; z runs from the base to the mouth."""
        axes: Array = turn(heading(self.bearing_deg - 90), self.tilt_deg) @ turn(UP, self.bearing_deg)
        return axes

    @property
    def base(self) -> Array:
        base: Array = self.at - self.axes[:, 2] * self.length / 2
        return base

    @property
    def reach(self) -> float:
        """From its axis to a corner."""
        return float(self.radius / np.cos(np.pi / self.staves))

    def is_near(self, point: Array, margin_mm: float) -> bool:
        """As seen from above."""
        return bool(np.hypot(*(point - self.at)[:2]) < self.reach + margin_mm)

    @cached_property
    def rings(self) -> Array:
        """The corners of its base and of its mouth."""
        angles = (np.arange(self.staves) + 0.5) * 2 * np.pi / self.staves
        ring = self.base + np.column_stack([np.cos(angles), np.sin(angles)]) @ self.axes[:, :2].T * self.reach
        return np.array([ring, ring + self.axes[:, 2] * self.length])
