"""A dice cup."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hardware.simulator.render.arrays import UP, Array, heading, turn

STAVES = 12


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

    @cached_property
    def axes(self) -> Array:
        """Its own x, y and z as columns; z runs from the base to the mouth."""
        axes: Array = turn(heading(self.bearing_deg - 90), self.tilt_deg) @ turn(UP, self.bearing_deg)
        return axes

    @property
    def base(self) -> Array:
        base: Array = self.at - self.axes[:, 2] * self.length / 2
        return base

    @cached_property
    def rings(self) -> Array:
        """The corners of its base and of its mouth."""
        angles = np.arange(STAVES) * 2 * np.pi / STAVES
        ring = self.base + np.column_stack([np.cos(angles), np.sin(angles)]) @ self.axes[:, :2].T * self.radius
        return np.array([ring, ring + self.axes[:, 2] * self.length])
