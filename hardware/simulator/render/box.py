"""A box or tray of any convex shape."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hardware.simulator.render.arrays import UP, Array, ramp, turn, unit
from hardware.simulator.render.light import Light

RECTANGLE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


def regular(corners: int) -> Array:
    """A `Box.shape` with equal sides. With 40 corners it passes for round."""
    angles = 2 * np.pi * np.arange(corners) / corners
    return np.column_stack([np.cos(angles) / 2, np.sin(angles) / 2])


@dataclass(frozen=True, eq=False)
class Box:
    """With a `wall_mm` of 0 it is not drawn, and is only the patch of the table where the dice land."""

    felt: Array  # a picture
    wall_colour: Array
    size_mm: tuple[float, float] = (305, 229)  # inside
    wall_mm: float = 35
    rim_mm: float = 6
    centre: tuple[float, float] = (0, 0)
    angle_deg: float = 0
    shape: Array = field(default_factory=lambda: RECTANGLE)  # the floor's corners, anticlockwise, as shares of its size
    flare_mm: float = 0  # how far the walls lean outward
    lining: Array | None = None  # the colour of their insides, if it is another

    @cached_property
    def axes(self) -> Array:
        """The box's own x, y and z as columns."""
        return turn(UP, self.angle_deg)

    @cached_property
    def walls(self) -> tuple[Array, Array]:
        """Each wall's outward normal in the box's axes, and its distance. Wall 0 runs from corner 1 to corner 2."""
        starts, ends = (np.roll(self.shape * self.size_mm, -step, axis=0) for step in (1, 2))
        normals = unit((ends - starts)[:, ::-1] * (1, -1))
        return normals, (normals * starts).sum(1)

    def outward(self, wall: int) -> Array:
        """A wall's outward normal in the world."""
        normal: Array = self.axes[:, :2] @ self.walls[0][wall]
        return normal

    def to_world(self, points: Array) -> Array:
        placed: Array = points @ self.axes.T + (*self.centre, 0)
        return placed

    def to_box(self, points: Array) -> Array:
        local: Array = (points - (*self.centre, 0)) @ self.axes
        return local

    def clearance(self, points: Array) -> Array:
        """How far world points (..., 3) are inside the foot of the nearest wall."""
        normals, distances = self.walls
        return np.asarray((distances - self.to_box(points)[..., :2] @ normals.T).min(-1))

    def holds(self, point: Array) -> bool:
        return bool(self.clearance(point) > 0)

    def to_wall(self, direction: Array, points: Array | None = None, gap_mm: float = 0) -> float:
        """How far points (n, 3), or else the box's middle, can go in a level direction until they are this near one."""
        normals, distances = self.walls
        closing = normals @ (direction @ self.axes)[:2]
        room = distances - gap_mm - (0 if points is None else (self.to_box(points)[:, :2] @ normals.T).max(0))
        return float((room[closing > 0.01] / closing[closing > 0.01]).min())

    def outline(self, height: float = 0, margin: float = 0) -> Array:
        """The inside corners at a height, moved outward by a margin."""
        before, after = (np.roll(self.walls[0], step, axis=0) for step in (2, 1))
        mitres = (before + after) / (1 + (before * after).sum(1, keepdims=True))
        corners = self.shape * self.size_mm + mitres * (margin + self.flare_mm * height / max(self.wall_mm, 1))
        return self.to_world(np.c_[corners, np.full(len(corners), height)])

    def unshaded(self, points: Array, light: Light) -> Array:
        """How much of the lamp is seen over the walls from points (3, n) inside."""
        if not self.wall_mm:
            return np.ones(points.shape[1], np.float32)
        climb = np.maximum(self.wall_mm - points[2], 0)
        at_rim = points + (light.direction / light.direction[2])[:, None] * climb
        blur = climb * light.softness + 0.5
        return ramp(self.clearance(at_rim.T) + self.flare_mm, -blur, blur).astype(np.float32)
