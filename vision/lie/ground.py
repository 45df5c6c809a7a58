"""What the rig knows of the floor under each die."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration import BoxPose, Rig, polygon
from calibration.floor import FlatDie, SeenFace
from calibration.tray.bounds import Whereabouts, whereabouts
from vision.find.bodies import Body
from vision.reading import Array

_SHARED_LEAN = math.radians(3)  # if most dice lean this far the same way, it is the camera that has moved
_SPARE = 1.3  # times the furthest that a flat die has leaned nearby, before another is called cocked


@dataclass(frozen=True, eq=False)
class Ground:
    flat: FlatDie  # the die, as if it were flat
    up: Array  # the way that a flat die's top faces there
    doubt_deg: float
    worst_deg: float
    where: Whereabouts
    clearance: float  # from the nearest wall, in the die's sizes
    size_mm: float  # the die's, if it is on the floor
    growth: float  # how much larger it would look on top of another,
    raised: Array  # and the place that it would then have


def flat_dice(rig: Rig, pose: BoxPose, rays: Array, sizes: Array, tops: Array) -> tuple[list[FlatDie], Array]:
    """The dice along these rays, as if they lay on the floor; and their places again, as an array."""
    downward, camera = rays @ pose.rotation, pose.camera_mm
    places = camera[:2] + downward[:, :2] * (rig.die_mm / 2 - camera[2]) / np.minimum(downward[:, 2:], -1e-6)
    faces = SeenFace.each(rig.lens, rays, sizes, tops)
    return [FlatDie(top, (x, y)) for top, (x, y) in zip(faces, places.tolist(), strict=True)], places


def grounds(image: Array, bodies: Sequence[Body], rig: Rig, pose: BoxPose) -> dict[Body, Ground]:
    rays, shares = np.array([body.aim.ray for body in bodies]), np.array([body.size for body in bodies])
    dice, places = flat_dice(rig, pose, rays, shares, np.array([body.face_toward(pose.up) for body in bodies]))
    camera, tops = pose.camera_mm, [die.top for die in dice]
    sizes = shares * (rig.die_mm / 2 - camera[2]) / np.minimum(rays @ pose.up, -1e-6)
    leans, doubts = rig.flat_at(dice)
    ups = (pose.up + leans) / np.linalg.norm(pose.up + leans, axis=1, keepdims=True)
    if len(bodies) > 3:
        shared = np.linalg.norm(np.median(rig.floor.leans(tops) - leans, axis=0))
        doubts = np.maximum(doubts, shared / 2) if shared > _SHARED_LEAN else doubts
    doubts, worst = np.degrees([doubts, _SPARE * rig.flatness.worst(rig.spots(dice))])
    clearances = np.full(len(bodies), np.inf) if rig.shape == "none" else rig.inside_mm(places) / sizes
    within = polygon.inside(rig.corners, places) > 0
    wheres = [
        "inside" if plain else whereabouts(image, rig, pose, at) for plain, at in zip(within, places, strict=True)
    ]
    growths = sizes / camera[2]
    raised = places + (camera[:2] - places) * growths[:, None]
    rows = zip(dice, ups, doubts, worst, wheres, clearances, sizes, growths, raised, strict=True)
    return {body: Ground(*row) for body, row in zip(bodies, rows, strict=True)}
