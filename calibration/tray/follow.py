"""Finds a traced tray again, wherever it has been slid or turned."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration import polygon
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.edges import RAYS, Edges, find_edges
from calibration.tray.trace import trace
from calibration.tray.walls import Walls

NOISE = 0.025  # of an edge, as a share of its radius
PLAINLY, BARELY = 0.7, 0.4  # of the edges that were seen when the tray was traced
ONE_SIDE = 1.4  # times as sure as the whole, at most: where little else shows, a flap can pass for a wall
STILL_MM = 1.5
TURNS_DEG = range(-180, 180, 15)
# How far the tray is thought to have gone: slid (in radii), turned (radians), and nearer the camera (as a logarithm).
SPREADS = np.array([1, 1, 0.3, 0.05])


class TrialPose(NamedTuple):
    agreeing: Array  # from 0 to 1, for the floor's edge and the rim in each direction
    pose: BoxPose

    @property
    def agreement(self) -> float:
        return float(self.agreeing.mean())


def find_tray(image: Array, rig: Rig, hint: BoxPose | None) -> BoxPose | None:
    last = hint or rig.pose
    best = _near(image, rig, last)
    if best.agreement < PLAINLY * rig.clarity:
        best = max(best, _near(image, rig, best.pose), _anywhere(image, rig, last), key=_agreement)
    if best.agreement < BARELY * rig.clarity:
        return None
    moved = np.linalg.norm(best.pose.to_box(last.to_camera(_raised(rig.corners)))[:, :2] - rig.corners, axis=1).max()
    nearer = abs(best.pose.camera_mm[2] / last.camera_mm[2] - 1) * rig.box_mm[0] / 2
    return last if max(moved, nearer) < STILL_MM else best.pose


def traced(image: Array, rig: Rig) -> Rig:
    """The rig, with how much of the tray's edges show where it has them: in all, and on each side."""
    found, (normals, distances) = _near(image, rig, rig.pose), polygon.sides(rig.corners)
    reach = RAYS @ normals.T / distances
    own = np.exp((reach / reach.max(1, keepdims=True) - 1) / NOISE)  # a short side borrows the rays beside it
    seen = np.minimum(found.agreeing.mean(0) @ own / own.sum(0), ONE_SIDE * found.agreement)
    return replace(rig, clarity=found.agreement, sides_seen=tuple(seen.tolist()))


def _agreement(placing: TrialPose) -> float:
    return placing.agreement


def _near(image: Array, rig: Rig, pose: BoxPose) -> TrialPose:
    return _aligned(find_edges(image, rig, pose, rig.corners), rig, pose, np.zeros(4))


def _anywhere(image: Array, rig: Rig, last: BoxPose) -> TrialPose:
    """Traces the tray afresh, from where it was and from the picture's middle, then tries it at every turn."""
    circle = RAYS * np.mean(rig.box_mm) / 2
    starts = circle, circle + rig.to_box(rig.lens.centre, last)
    found = max((trace(image, rig, last, start) for start in starts), key=lambda each: each.edges.clarity)
    if found.edges.clarity < BARELY * rig.clarity:
        return TrialPose(np.zeros(1), last)
    slide = polygon.middle(found.rough) / (rig.box_mm[0] / 2)
    tried = {turn: _aligned(found.edges, rig, last, np.array([*slide, np.radians(turn), 0])) for turn in TURNS_DEG}
    turn = max(tried, key=lambda turn: tried[turn].agreement * (1 - abs(turn) / 1000))
    return _near(image, rig, tried[turn].pose)


def _aligned(edges: Edges, rig: Rig, pose: BoxPose, start: Array) -> TrialPose:
    """Moves the tray's outline onto edges that were found on this pose's floor, by robust least squares."""
    size, camera, walls = rig.box_mm[0] / 2, pose.camera_mm, Walls(rig.wall_mm, rig.flare_mm)
    corners = rig.corners @ (1, 1j)

    def misses(move: Array) -> Array:
        placed = corners * np.exp(move[3] + 1j * move[2]) + complex(*move[:2]) * size
        floor = np.column_stack([placed.real, placed.imag])
        to_foot, to_rim = (polygon.radii(edge, edges.centre, RAYS) for edge in (floor, walls.rim(floor, camera)))
        return np.asarray(np.log(edges.radii / [np.minimum(to_foot, to_rim), to_rim]).ravel())

    move, sloped_at, chances = start, np.full(4, np.inf), edges.chances.ravel()
    for leeway in (6, 4, 2, 1.5, 1.5):
        missed = misses(move)
        if abs(move - sloped_at).max() > 0.03:  # a tray that has hardly moved needs them only once
            slopes = np.column_stack([(misses(move + step) - missed) / 0.01 for step in 0.01 * np.eye(4)])
            sloped_at = move
        trust = chances / (1 + (missed / NOISE / leeway) ** 2) ** 2 / NOISE**2 / 4  # neighbouring rays err together
        pull = slopes.T @ (trust * missed) + (move - start) / SPREADS**2
        move = move - np.linalg.solve(slopes.T * trust @ slopes + np.diag(SPREADS**-2.0), pull).clip(-0.3, 0.3)
    moved = pose.moved(move[0] * size, move[1] * size, np.degrees(move[2]))
    agreeing = chances / (1 + (misses(move) / NOISE / 2) ** 4)
    return TrialPose(agreeing.reshape(2, -1), BoxPose(moved.rotation, moved.translation / np.exp(move[3])))


def _raised(corners: Array) -> Array:
    return np.column_stack([corners, np.zeros(len(corners))])
