"""A floor that is not a plane: card that sags, bulges, warps, or curls up toward a wall."""

from dataclasses import dataclass, replace

import numpy as np

from hardware.simulator.render.arrays import UP, Array, Rng, turn
from hardware.simulator.render.box import Box
from hardware.simulator.render.poses import Die


@dataclass(frozen=True, eq=False)
class Bow:
    """The floor's height is a sum of round bumps. Each is a row of x, y, radius and height, in the box's axes."""

    bumps: Array

    def height(self, points: Array) -> Array:
        """Over points (..., 2) of the box."""
        squares = np.square(points[..., None, :] - self.bumps[:, :2]).sum(-1)
        return np.asarray(np.exp(-squares / self.bumps[:, 2] ** 2 / 2) @ self.bumps[:, 3])

    def slope(self, points: Array) -> Array:
        return np.stack([self.height(points + step / 2) - self.height(points - step / 2) for step in np.eye(2)], -1)

    def settled(self, die: Die, box: Box) -> Die:
        """A die that was placed on the plane, as it lies on this floor."""
        place = box.to_box(die.position)[:2]
        uphill = box.axes[:, :2] @ self.slope(place)
        tipping = turn(np.cross(uphill, UP), np.degrees(np.arctan(np.linalg.norm(uphill))))
        foot, rise = die.position * (1, 1, 0), UP * (self.height(place) - self.height(np.zeros(2)))
        return replace(die, rotation=tipping @ die.rotation, position=foot + rise + tipping @ (die.position - foot))


def random_bow(rng: Rng, box: Box, steepest_deg: float) -> Bow:
    """Whose slope reaches this angle somewhere that a die can lie."""
    size, count = np.array(box.size_mm), rng.integers(1, 4)
    places, radii = rng.uniform(-0.7, 0.7, (count, 2)) * size, rng.uniform(0.2, 0.5, count) * size[0]
    bow = Bow(np.column_stack([places, radii, rng.normal(0, 1, count)]))
    floor = (np.linspace(0, 0.9, 10)[:, None, None] * box.shape * size).reshape(-1, 2)
    return Bow(bow.bumps * (1, 1, 1, np.tan(np.radians(steepest_deg)) / np.linalg.norm(bow.slope(floor), axis=1).max()))
