"""How a die gets from one place to another. A path takes a share of its time, from 0 to 1."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from hardware.simulator.render import Die, leaning
from hardware.simulator.render.arrays import UP, Array, Rng, heading, turn, unit

DrawnPath = Callable[[float], Die]
HOPS = 3


def eased(share: float) -> float:
    return share * share * (3 - 2 * share)


def tumbling(rng: Rng, through: Sequence[Array], end: Die, braking: float = 1.8) -> DrawnPath:
    """Hopping and rolling through some points, ever more slowly, to lie as `end`."""
    points = np.array([*through, end.position])
    milestones = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    axis = np.cross(UP, points[-1] - points[-2]) + rng.normal(0, 8, 3)
    degrees, hop_mm = 90 + 3.5 * milestones[-1], min(milestones[-1] / 8, rng.uniform(6, 18))

    def path(share: float) -> Die:
        left = (1 - share) ** braking
        position = np.array([np.interp((1 - left) * milestones[-1], milestones, along) for along in points.T])
        lift = hop_mm * (1 - share) * abs(math.sin(HOPS * math.pi * share))
        return replace(end, position=position + UP * lift, rotation=turn(axis, -degrees * left) @ end.rotation)

    return path


def spinning(end: Die, seconds: float) -> DrawnPath:
    """Twirling on the spot like a top, with another face up, until it drops to lie as `end`."""
    tilt_deg = 65 if end.style.kind == "d6" else 45  # well off any face, for a die that lay flat would not drop

    def path(share: float) -> Die:
        tipped = leaning(end, heading(0), tilt_deg * min(1, (1 - share) * seconds / 0.2))
        return replace(tipped, rotation=turn(UP, 500 * seconds * (1 - share) ** 1.3) @ tipped.rotation)

    return path


def rocking(rng: Rng, end: Die, seconds: float) -> DrawnPath:
    """Teetering on an edge with another face up, ever more gently, until it tips over to lie as `end`."""
    side = end.normals[abs(end.normals[:, 2] - 0.3).argmin()] * (-1, -1, 0)
    balance_deg, beat = (45 if end.style.kind == "d6" else 32) + 10, rng.uniform(12, 20)

    def path(share: float) -> Die:
        wobble = (9 - 4 * share) * math.sin(beat * share * seconds)
        tilt_deg = (balance_deg + wobble) * min(1, (1 - share) * seconds / 0.12)
        return leaning(end, side, tilt_deg).moved(unit(side) * math.radians(tilt_deg) * end.size_mm / 2)

    return path


def sliding(start: Die, end: Die) -> DrawnPath:
    """In a straight line, showing the same face all the way."""
    return lambda share: end.moved((start.position - end.position) * (1 - eased(share)))
