"""Traces the tray that some dice lie in."""

from typing import NamedTuple

import numpy as np

from calibration import polygon
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.edges import FLOOR, RAYS, Edges, find_edges

LOOKS = 4
LEAST_SEEN = 0.25  # of the way round
RADII_IN_DICE = 2.2 * 1.5 ** np.arange(6)  # the first guesses


class Trace(NamedTuple):
    """`rough` is a polygon through the floor's edge."""

    edges: Edges
    rough: Array


def trace_round(image: Array, rig: Rig, dice: Array) -> Trace | None:
    """The clearest tray that holds most of the dice, whose places (n, 2) are on the rig's floor."""

    def held(found: Trace) -> float:
        return float((polygon.inside(found.rough, dice) > -rig.die_mm / 2).mean())

    middle = np.median(dice, axis=0)
    tried = [trace(image, rig, rig.pose, middle + RAYS * radius * rig.die_mm) for radius in RADII_IN_DICE]
    trays = [found for found in tried if (found.edges.chances[FLOOR] > 0.5).mean() >= LEAST_SEEN and held(found) > 0.5]
    return max(trays, key=lambda found: found.edges.clarity * held(found), default=None)


def trace(image: Array, rig: Rig, pose: BoxPose, guess: Array) -> Trace:
    """Where a guess leads, when the net is shown its own last answer again and again."""
    for _ in range(LOOKS):
        edges = find_edges(image, rig, pose, guess)
        guess = next_guess(edges, guess)
    return Trace(edges, guess)


def next_guess(edges: Edges, guess: Array) -> Array:
    """Where no edge was found, the floor is taken to reach as far as it does on either side."""
    sure, steps = edges.chances[FLOOR] > 0.25, np.arange(len(RAYS))
    if not sure.any():
        return guess
    radii = np.interp(steps, steps[sure], edges.radii[FLOOR, sure], period=len(RAYS))
    smooth = np.median([np.roll(radii, shift) for shift in range(-1, 2)], axis=0)
    return polygon.hull(edges.centre + smooth[:, None] * RAYS)
