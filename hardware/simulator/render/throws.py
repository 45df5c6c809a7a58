"""Where thrown dice come to rest, fairly or not."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from hardware.simulator.render.arrays import UP, Array, Rng, heading, pick, turn
from hardware.simulator.render.box import Box
from hardware.simulator.render.poses import Die, against_die, against_wall, collides, leaning, on_top, resting, slid
from hardware.simulator.render.styles import DieStyle

Landing = Literal[
    "open", "wall", "corner", "touching", "packed", "cocked on wall", "cocked on die", "stacked", "outside"
]
FAIR_LANDINGS: tuple[Landing, ...] = ("open",) * 6 + ("wall", "wall", "corner", "touching", "packed")
NEEDS_A_DIE = ("touching", "packed", "cocked on die", "stacked")


def _side_of(rng: Rng, die: Die, square: bool) -> Array:
    """A level direction that is square to one of the die's faces, or may happen to be."""
    normal = die.normals[abs(die.normals[:, 2]).argsort()[rng.integers(4)]]
    askew = rng.normal(0, 1.5) if square else pick(rng, [0, rng.normal(0, 15), rng.uniform(0, 90)])
    return heading(np.degrees(np.arctan2(normal[1], normal[0])) + askew)


def _squared_to(die: Die, direction: Array) -> Die:
    """The die spun so that a face looks along a level direction."""
    normal = die.normals[abs(die.normals[:, 2]).argmin()]
    spin = np.arctan2(direction[1], direction[0]) - np.arctan2(normal[1], normal[0])
    return replace(die, rotation=turn(UP, np.degrees(spin)) @ die.rotation)


def _try_landing(rng: Rng, die: Die, landing: Landing, box: Box, others: Sequence[Die], tilt_deg: float) -> Die:
    wall, gap = int(rng.integers(len(box.shape))), pick(rng, [0, rng.uniform(0, 3)])
    other = pick(rng, others) if others else die
    outward = _side_of(rng, other, landing == "packed") if landing in NEEDS_A_DIE else box.outward(wall)
    if landing == "packed" or (landing != "open" and rng.random() < 0.5):
        die = _squared_to(die, outward)
    match landing:
        case "wall":
            return against_wall(die, box, wall, gap)
        case "corner":
            return slid(against_wall(die, box, wall, gap), box, np.cross(UP, outward), gap)
        case "touching":
            return against_die(die, other, outward, gap / 2)
        case "packed":
            along = np.cross(UP, outward) * die.size_mm * pick(rng, [0, rng.uniform(-0.5, 0.5)])
            return against_die(die, other, outward, rng.uniform(0, 0.6)).moved(along)
        case "cocked on wall":
            return against_wall(leaning(die, outward * pick(rng, [1, -1]), tilt_deg), box, wall)
        case "cocked on die":
            return against_die(leaning(die, outward * pick(rng, [1, -1]), tilt_deg), other, outward)
        case "stacked":
            return on_top(die, other, rng.uniform(-0.33, 0.33, 2) * die.size_mm * rng.uniform(0.4, 1))
        case "outside":
            return against_wall(die, box, wall, -box.rim_mm - box.flare_mm - die.size_mm * rng.uniform(1.6, 3.5))
    return die


def land(
    rng: Rng, style: DieStyle, box: Box, others: Sequence[Die] = (), landing: Landing | None = None,
    *, value: int | None = None, tilt_deg: float = 22, size_mm: float = 16,
) -> Die:  # fmt: skip
    """One more die among `others`. With no landing named it lands fairly, in the open or not."""
    value = value or pick(rng, style.values)
    for _ in range(500):
        how = landing or pick(rng, FAIR_LANDINGS)
        if how in NEEDS_A_DIE and not others:
            continue
        spot = box.to_world(np.array([*rng.uniform(-0.5, 0.5, 2) * box.size_mm, 0]))
        die = _try_landing(rng, resting(style, value, spot, rng.uniform(0, 360), size_mm), how, box, others, tilt_deg)
        fits = box.clearance(die.corners).min() > -0.1
        if (fits or how == "outside") and not collides(die, others):
            return die
    raise ValueError(f"there is no room in the box for a die to land {landing or 'fairly'}")
