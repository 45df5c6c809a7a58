"""A die and the ways it can lie: flat, leaning, against something, or on another die."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from hardware.simulator.render.arrays import UP, Array, turn
from hardware.simulator.render.box import Box
from hardware.simulator.render.styles import DieStyle


@dataclass(frozen=True, eq=False)
class Die:
    style: DieStyle
    rotation: Array  # die to world
    position: Array  # of its centre
    size_mm: float = 16  # from face to face

    @cached_property
    def normals(self) -> Array:
        turned: Array = self.style.solid.normals @ self.rotation.T
        return turned

    @cached_property
    def corners(self) -> Array:
        shape = self.style.solid
        blunt = min(1 - self.style.rounding / 2, (self.style.ball + shape.reach) / 2 / shape.reach)
        placed: Array = shape.corners @ self.rotation.T * (blunt * self.size_mm / 2) + self.position
        return placed

    @property
    def top_face(self) -> int:
        return int(self.normals[:, 2].argmax())

    @property
    def value(self) -> int:
        return self.style.values[self.top_face]

    @property
    def tilt_deg(self) -> float:
        return float(np.degrees(np.arccos(min(1, self.normals[self.top_face, 2]))))

    @property
    def top_centre(self) -> Array:
        centre: Array = self.position + self.normals[self.top_face] * self.size_mm / 2
        return centre

    def moved(self, by: ArrayLike) -> "Die":
        return replace(self, position=self.position + np.asarray(by))


def resting(style: DieStyle, value: int, at: ArrayLike, spin_deg: float = 0, size_mm: float = 16) -> Die:
    """A die lying flat at (x, y) with this value on top."""
    face = style.values.index(value)
    normal, corner = style.solid.normals[face], style.solid.toward_corner[face]
    rotation = turn(UP, spin_deg) @ np.array([corner, np.cross(normal, corner), normal])
    return Die(style, rotation, np.array([*np.asarray(at)[:2], size_mm / 2]), size_mm)


def leaning(die: Die, toward: Array, tilt_deg: float) -> Die:
    """The die tipped toward a level direction, still touching the floor."""
    tipped = replace(die, rotation=turn(np.cross(UP, toward), tilt_deg) @ die.rotation)
    return tipped.moved(-UP * tipped.corners[:, 2].min())


def against_wall(die: Die, box: Box, wall: int, gap_mm: float = 0) -> Die:
    """The die slid toward a wall. A rectangle's walls lie at 0, 1, 2 and 3 quarter turns from its x."""
    return slid(die, box, box.outward(wall), gap_mm)


def slid(die: Die, box: Box, direction: Array, gap_mm: float = 0) -> Die:
    """The die slid in a level direction until it meets a wall."""
    return die.moved(direction * box.to_wall(direction, die.corners, gap_mm))


def _overlaps(die: Die, other: Die, axes: Array) -> Array:
    depth: Array = (other.corners @ axes.T).max(0) - (die.corners @ axes.T).min(0)
    return depth


def against_die(die: Die, other: Die, side: Array, gap_mm: float = 0) -> Die:
    """The die put beside another, in a level direction from it, so that they touch."""
    start = die.moved((other.position - die.position) * (1, 1, 0))
    axes = np.r_[die.normals, other.normals, [side]]
    axes = axes[axes @ side > 0.1]
    return start.moved(side * ((_overlaps(start, other, axes) / (axes @ side)).min() + gap_mm))


def on_top(die: Die, other: Die, offset_mm: ArrayLike = (0, 0)) -> Die:
    return replace(die, position=other.top_centre + np.array([*np.asarray(offset_mm), die.size_mm / 2]))


def collides(die: Die, others: Sequence[Die]) -> bool:
    """Whether the die sinks into any of the others."""
    near = [other for other in others if cv2.norm(die.position - other.position) < die.size_mm + other.size_mm]
    return any(_overlaps(die, other, np.r_[die.normals, other.normals]).min() > 0.6 for other in near)
