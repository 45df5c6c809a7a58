"""Looks for the box all over its table, in a small picture of the table from straight above."""

import math
from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from calibration.edges import colours_at, unlike_felt
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig

CELLS = 56  # across the floor's long side
BINS = 60  # for directions, over a quarter turn
MOST_HEADINGS = 3


class TopView:
    """The table as a rig sees it, in square cells. Columns run along the calibrated box's x, and rows along its y."""

    def __init__(self, rig: Rig) -> None:
        width, height = rig.lens.size
        self.cell_mm = rig.box_mm[0] / CELLS
        border = rig.to_box([(x, y) for x in (0, width / 2, width) for y in (0, height / 2, height)], rig.pose)
        border = np.clip(border, -3 * rig.box_mm[0], 3 * rig.box_mm[0])
        self.origin_mm = border.min(axis=0)
        columns, rows = np.ceil(np.ptp(border, axis=0) / self.cell_mm).astype(int) + 2
        pixels = rig.to_pixels(
            np.dstack(np.meshgrid(range(columns), range(rows))) * self.cell_mm + self.origin_mm, rig.pose
        )
        shrink = max(1.0, rig.die_pixels(rig.pose) * self.cell_mm / rig.die_mm)
        self.small = (max(8, round(width / shrink)), max(8, round(height / shrink)))
        self.map = ((pixels + 0.5) * self.small / rig.lens.size - 0.5).astype(np.float32)
        self.shown = rig.lens.shows(pixels, margin=shrink).astype(np.float32)

    def view(self, image: Array) -> Array:
        # Averaging every pixel would take longer than all the rest; four samples a cell are enough.
        small = cv2.resize(image, (self.small[0] * 2, self.small[1] * 2), interpolation=cv2.INTER_NEAREST)
        small = cv2.resize(small, self.small, interpolation=cv2.INTER_AREA)
        return colours_at(small, self.map[..., 0], self.map[..., 1]).astype(np.float32)


plan_of = lru_cache(maxsize=4)(TopView)


def search(image: Array, rig: Rig) -> Iterator[BoxPose]:
    """Rough poses, the likeliest first."""
    plan = plan_of(rig)
    view = plan.view(image)
    felt = (1 - unlike_felt(view, np.array(rig.felt, np.float32), 0.3, 1.6)) * plan.shown
    # Edge strength, and direction as a doubled angle, from the structure tensor of all three colours.
    dx, dy = (cv2.Scharr(view, -1, *order, scale=1 / 16).reshape(-1, 3) for order in ((1, 0), (0, 1)))
    ones = np.ones(3, np.float32)
    cos, sin = (((dx * dx - dy * dy) @ ones).reshape(felt.shape), (2 * dx * dy @ ones).reshape(felt.shape))
    power, angle = cv2.cartToPolar(cos, sin)
    strength = np.sqrt(power)
    strength *= plan.shown / (strength + 15)

    near_felt = 0.1 + cv2.blur(felt, (7, 7))
    bins = (angle * (BINS / np.pi) + 0.5).astype(np.intp) % BINS
    votes = np.bincount(bins.ravel(), (strength**2 * near_felt).ravel(), BINS)
    votes = np.roll(votes, 1) + 2 * votes + np.roll(votes, -1)
    before, after = np.roll(votes, 1), np.roll(votes, -1)
    peaks = np.flatnonzero((votes > before) & (votes >= after))
    for peak in peaks[np.argsort(-votes[peaks])][:MOST_HEADINGS]:
        between = (after[peak] - before[peak]) / (2 * (2 * votes[peak] - before[peak] - after[peak]))
        heading = (peak + between) * math.pi / 2 / BINS
        facing = strength * np.cos(angle - np.float32(2 * heading))  # above 0 across the heading, below 0 along it
        yield from _places(rig, plan, heading, facing, felt - 1.5 * strength)


def _places(rig: Rig, plan: TopView, heading: float, facing: Array, floorlike: Array) -> Iterator[BoxPose]:
    """The best place for the box lying along a heading, and for it lying across, the better first."""
    cos, sin = math.cos(heading), math.sin(heading)
    turn, extent = np.array([[cos, -sin], [sin, cos]]), np.array(facing.shape[::-1])
    size = np.ceil(np.abs(turn.T) @ extent).astype(int)
    to_plan = np.column_stack([turn, extent / 2 - turn @ size / 2])
    facing, floorlike = _warp(facing, to_plan, size), _warp(floorlike, to_plan, size)
    upright, level = np.maximum(facing, 0), np.maximum(-facing, 0)
    # Being nearer the camera, the rim looks enlarged about the point under it.
    camera = rig.pose.camera_mm
    growth = camera[2] / (camera[2] - rig.wall_mm)
    under = turn.T @ ((camera[:2] - plan.origin_mm) / plan.cell_mm - to_plan[:, 2])
    to_rim = np.column_stack([growth * np.eye(2), (1 - growth) * under])
    found = []
    for quarter, box_mm in enumerate((rig.box_mm, rig.box_mm[::-1])):
        wide, high = (max(2, round(side / plan.cell_mm / 2)) for side in box_mm)
        score = 2 * _mean(floorlike, 2 * wide - 3, 2 * high - 3) + _frame(upright, level, wide, high)
        if rig.wall_mm:
            wide, high = (round((side + 1.5 * rig.rim_mm) * growth / plan.cell_mm / 2) for side in box_mm)
            score += _warp(_frame(upright, level, wide, high), to_rim, size)
        _, best, _, cell = cv2.minMaxLoc(score)
        x, y = to_plan @ (*cell, 1) * plan.cell_mm + plan.origin_mm
        found.append((best, x, y, math.degrees(heading) + 90 * quarter))
    for _, x, y, turn_deg in sorted(found, reverse=True):
        yield rig.pose.moved(x, y, turn_deg)


def _frame(upright: Array, level: Array, wide: int, high: int) -> Array:
    """For each cell, how much edge there is along a rectangle that reaches this many cells from it each way."""
    ends, flanks = np.sqrt(_mean(upright, 3, 2 * high - 1) + 1e-3), np.sqrt(_mean(level, 2 * wide - 1, 3) + 1e-3)
    score = np.zeros_like(ends)
    score[:, wide:] += ends[:, :-wide]
    score[:, :-wide] += ends[:, wide:]
    score[high:] += flanks[:-high]
    score[:-high] += flanks[high:]
    return score


def _warp(layer: Array, to_layer: Array, size: Array) -> Array:
    return cv2.warpAffine(layer, to_layer, tuple(size.tolist()), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _mean(layer: Array, wide: int, high: int) -> Array:
    return np.asarray(cv2.blur(layer, (wide, high), borderType=cv2.BORDER_CONSTANT))
