"""Finds a traced tray again, wherever it has been slid or turned."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration import polygon
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.edges import FLOOR, RAYS, Edges, at_net_scale, find_edges
from calibration.tray.trace import next_guess, trace

NOISE = 0.025  # of an edge, as a share of its radius
PLAINLY, BARELY = 0.7, 0.4  # of the edges that were seen when the tray was traced
ONE_SIDE = 1.4  # times as sure as the whole, at most: where little else shows, a flap can pass for a wall
STILL_MM = 1.5
FAR_MM = 12  # edges that were looked for further than this from where they are, are looked at again
TURNS = np.radians(np.arange(-180, 180, 10))
TURN_COST = 0.06  # for a radian; of poses that look the same, the nearest is taken
# How far the tray is thought to have gone: slid (in radii), turned (radians), and nearer the camera (as a logarithm).
SPREADS = np.array([1, 1, 0.3, 0.05])
_NUDGES = 0.01 * np.eye(5, 4, -1)


class TrialPose(NamedTuple):
    agreeing: Array  # from 0 to 1, for the floor's edge and the rim in each direction
    pose: BoxPose

    @property
    def agreement(self) -> float:
        return float(self.agreeing.mean())


def find_tray(image: Array, rig: Rig, last: BoxPose) -> tuple[BoxPose | None, bool]:
    """Its pose, and whether it showed plainly. Each search is wider and slower than the one before."""
    image, rig = at_net_scale(image, rig, last, rig.corners)
    edges = find_edges(image, rig, last, rig.corners)
    best = _aligned(edges, rig, last, _likeliest_moves(edges, rig, 1)[0])
    if best.agreement < PLAINLY * rig.clarity or _shift_mm(best.pose, last, rig) > FAR_MM:
        best = _near(image, rig, best.pose)
    if best.agreement < PLAINLY * rig.clarity:
        best = max(best, _aligned(edges, rig, last, np.zeros(4)), _anywhere(image, rig, last), key=_agreement)
    if best.agreement < BARELY * rig.clarity:
        return None, False
    return last if _shift_mm(best.pose, last, rig) < STILL_MM else best.pose, best.agreement >= PLAINLY * rig.clarity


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


def _shift_mm(pose: BoxPose, last: BoxPose, rig: Rig) -> float:
    moved = np.linalg.norm(pose.to_box(last.to_camera(_raised(rig.corners)))[:, :2] - rig.corners, axis=1).max()
    return float(max(moved, abs(pose.camera_mm[2] / last.camera_mm[2] - 1) * rig.box_mm[0] / 2))


def _anywhere(image: Array, rig: Rig, last: BoxPose) -> TrialPose:
    """Traces the tray afresh, from where it was and from the picture's middle, then tries it at several turns."""
    circle = RAYS * np.mean(rig.box_mm) / 2
    starts = circle, circle + rig.to_box(rig.lens.centre, last)
    edges = max((trace(image, rig, last, start).edges for start in starts), key=lambda each: each.clarity)
    if edges.clarity < BARELY * rig.clarity:
        return TrialPose(np.zeros(1), last)
    tried = [(_aligned(edges, rig, last, move), move[2]) for move in _likeliest_moves(edges, rig, 6)]
    best, _ = max(tried, key=lambda each: each[0].agreement * (1 - abs(each[1]) * TURN_COST))
    return _near(image, rig, best.pose)


def _likeliest_moves(edges: Edges, rig: Rig, count: int) -> Array:
    """Rough ones, to start from: none at all, or to the middle of the floor that was found, at each turn."""
    feet, chances, size = edges.points[FLOOR] @ (1, 1j), edges.chances[FLOOR], rig.box_mm[0] / 2
    middle, own = (complex(*polygon.middle(each)) for each in (next_guess(edges, rig.corners), rig.corners))
    turns = np.r_[0, TURNS]
    slides = np.r_[0, middle - own * np.exp(1j * TURNS)]
    inside = polygon.inside(
        rig.corners, ((feet - slides[:, None]) * np.exp(-1j * turns)[:, None])[..., None].view(float)
    )
    fits = chances / (1 + (inside / (3 * NOISE * size)) ** 2)
    best = np.argsort(-fits.sum(1) * (1 - abs(turns) * TURN_COST), kind="stable")[:count]
    return np.column_stack([slides.real / size, slides.imag / size, turns, 0 * turns])[best]


def _aligned(edges: Edges, rig: Rig, pose: BoxPose, start: Array) -> TrialPose:
    """Moves the tray's outline onto edges that were found on this pose's floor, by robust least squares."""
    size, camera, (normals, distances) = rig.box_mm[0] / 2, pose.camera_mm, polygon.sides(rig.corners)
    nearer, nadir = camera[2] / (camera[2] - rig.wall_mm), complex(*camera[:2] - edges.centre)
    outward, rays, found = normals @ (1, -1j), RAYS @ (1, 1j), np.log(edges.radii).ravel()  # normals as conjugates

    def misses(moves: Array) -> Array:
        turned, slides = outward * np.exp(-1j * moves[:, 2:3]), moves[:, :2] * size - edges.centre
        feet = distances * np.exp(moves[:, 3:]) + (turned * (slides @ (1, 1j))[:, None]).real
        rims = nearer * (feet + rig.flare_mm) + (1 - nearer) * (turned * nadir).real
        facing = (turned[..., None] * rays).real
        to_foot, to_rim = ((facing / np.maximum(each, 1e-3)[..., None]).max(1) for each in (feet, rims))
        return np.asarray(found + np.log(np.hstack([np.maximum(to_foot, to_rim), to_rim])))

    move, chances = start, edges.chances.ravel()
    for leeway in (6, 4, 2, 1.5, 1.5):
        tried = misses(move + _NUDGES)
        missed, slopes = tried[0], (tried[1:] - tried[0]) / 0.01
        trust = chances / (1 + (missed / NOISE / leeway) ** 2) ** 2 / NOISE**2 / 4  # neighbouring rays err together
        pull = slopes @ (trust * missed) + (move - start) / SPREADS**2
        move = move - np.linalg.solve(slopes * trust @ slopes.T + np.diag(SPREADS**-2.0), pull).clip(-0.3, 0.3)
    moved = pose.moved(move[0] * size, move[1] * size, np.degrees(move[2]))
    agreeing = chances / (1 + (misses(move[None]) / NOISE / 2) ** 4)
    return TrialPose(agreeing.reshape(2, -1), BoxPose(moved.rotation, moved.translation / np.exp(move[3])))


def _raised(corners: Array) -> Array:
    return np.column_stack([corners, np.zeros(len(corners))])
