"""A tray's walls, from how far its rim seems to lie from its floor; and so the floor's edge where the rim hides it."""

from typing import NamedTuple

import numpy as np

from calibration import polygon
from calibration.lens import Array
from calibration.tray.edges import FLOOR, RAYS, RIM, Edges
from calibration.tray.sides import fit_sides

USUAL_WALL, WALL_SPREAD = 0.25, 0.15  # as shares of the floor's radius
FLARE_SPREAD = 0.05
PLAIN_GAP = 0.025  # of the radius: a foot that is nearer the rim than this may be hidden by it


class Walls(NamedTuple):
    height_mm: float
    flare_mm: float  # how far they lean outward

    def rim(self, floor: Array, camera_mm: Array) -> Array:
        """The rim's corners, as they seem to lie on the floor."""
        nearer = camera_mm[2] / (camera_mm[2] - self.height_mm)
        return np.asarray(camera_mm[:2] + (polygon.grown(floor, self.flare_mm) - camera_mm[:2]) * nearer)


def find_walls(edges: Edges, camera_mm: Array) -> tuple[Array, Walls]:
    """The floor's corners, and the walls that stand on them."""
    walls, feet, weights = _feet(edges, camera_mm)
    return edges.centre + fit_sides(feet, weights), walls


def _feet(edges: Edges, camera_mm: Array) -> tuple[Walls, Array, Array]:
    """The walls, and a point of their foot in each direction from the centre, with its weight."""
    (feet, rims), chances = edges.points - edges.centre, edges.chances
    size, nadir = float(np.median(edges.radii[FLOOR])), camera_mm[:2] - edges.centre
    if (chances[RIM] > 0.5).sum() < len(RAYS) / 4:
        return Walls(0.0, 0.0), feet, chances[FLOOR]
    rim = fit_sides(rims, chances[RIM])
    normals, distances = polygon.sides(rim)
    from_nadir, to_rim = distances - normals @ nadir, polygon.radii(rim, np.zeros(2), RAYS)
    plain = chances.prod(0) * (edges.radii[FLOOR] < (1 - PLAIN_GAP) * to_rim)
    # A wall of height h moves the rim from the nadir by h / H of its distance, and by its flare besides.
    usual, spreads = np.array([USUAL_WALL * size / camera_mm[2], 0]), (WALL_SPREAD / camera_mm[2], FLARE_SPREAD)
    share, flare = usual
    for leeway in (0.3, 0.1, 0.04, 0.04, 0.04, 0.04):
        gaps = distances - feet @ normals.T
        misses = gaps - share * from_nadir - flare
        side = misses.argmin(1)
        trust = plain / (1 + (misses.min(1) / (leeway * size)) ** 2) ** 2 / (0.03 * size) ** 2
        terms, prior = np.column_stack([from_nadir[side], np.ones(len(side))]), np.multiply(spreads, size) ** -2.0
        pull = terms.T @ (trust * gaps[np.arange(len(side)), side]) + prior * usual
        share, flare = np.maximum(np.linalg.solve(terms.T * trust @ terms + np.diag(prior), pull), 0)
    to_foot = 1 / (RAYS @ normals.T / np.maximum(distances - share * from_nadir - flare, 0.1 * size)).max(1)
    hidden = to_foot > (1 - PLAIN_GAP / 2) * to_rim
    points = np.where(hidden[:, None], to_foot[:, None] * RAYS, feet)
    walls = Walls(float(min(share, 0.5) * camera_mm[2]), float(flare))
    return walls, points, np.where(hidden, chances[RIM], chances[FLOOR])
