"""Tells which of the parallel lines around a floor are its edges, which the rim's, and which only shadows.

From the point under the camera, the rim's inner edge is the floor's edge enlarged by one factor on all four sides,
and the outer edge lies one rim's width beyond. Shadows and the table's grain follow no such rule.
"""

import itertools
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.edges import (
    FAINTEST,
    OUTWARD,
    colours_at,
    cross_sides,
    floor_colour,
    grain_mm,
    half_widths,
    steepness,
    unlike_felt,
)
from calibration.lens import Array
from calibration.rig import Rig

STEP = 0.4  # grains between the samples of a profile
INSIDE, BEYOND = 0.22, 0.35  # how far a profile reaches either way from a side, as a share of the floor's length
PLACES, MERGE = 9, 24
MOST_LINES = 10  # on one side
TALLEST, THICKEST = 0.4, 0.085  # a wall, as a share of the floor's length


@dataclass(frozen=True)
class Lines:
    """The lines along one side: each one's distance outward from under the camera, and what it looks like."""

    at_mm: Array
    strength: Array  # in grey levels
    foreign: Array  # from 0 to 1: how unlike the felt the colour just outside it is
    darkens: Array  # whether it is darker outside, as at the edge of a wall's shadow

    @property
    def evidence(self) -> Array:
        return np.asarray(self.strength / (self.strength + 1.5 * FAINTEST))


def lines_around(image: Array, rig: Rig) -> list[Lines]:
    """The straight lines parallel to each side of the rig's floor, which need only be roughly the right size."""
    pose, step = rig.pose, STEP * grain_mm(rig, rig.pose)
    offsets = np.arange(-min(INSIDE * rig.box_mm[0], 0.4 * rig.box_mm[1]), BEYOND * rig.box_mm[0], step)
    knots = np.linspace(offsets[0], offsets[-1], 24)  # the lens bends a scan too little to need projecting every step
    pixels, _ = cross_sides(rig, pose, knots[:, None] + np.zeros(4), PLACES * MERGE, span=0.75)
    between = np.stack([np.interp(offsets, knots, row) for row in np.eye(len(knots))]).astype(np.float32)
    x, y = (np.moveaxis(pixels[..., axis], 0, -1).astype(np.float32) @ between for axis in (0, 1))
    shape = (4, PLACES, MERGE, len(offsets))
    colours = colours_at(image, x, y).reshape(*shape, 3).mean(axis=2, dtype=np.float32)
    ends = rig.lens.shows(np.stack([x, y], axis=-1).reshape(*shape, 2)[:, :, [0, -1]], margin=3)
    shown = ends[:, :, 0] & ends[:, :, 1]
    felt = floor_colour(image, rig, pose)
    distances = half_widths(rig) - OUTWARD @ pose.camera_mm[:2]
    return [_lines(colours[side], shown[side], offsets + distances[side], felt) for side in range(4)]


def _lines(colours: Array, shown: Array, at_mm: Array, felt: Array) -> Lines:
    # A line must run most of the way along: take a low quantile of its steepness over the places in view.
    counts = shown.sum(axis=0)
    ranked = np.sort(np.where(shown, steepness(colours), np.inf), axis=0)
    steep = np.where(counts >= 3, ranked[counts // 3, np.arange(len(counts))], 0)
    profile = (colours * shown[..., None]).sum(axis=0) / np.maximum(counts, 1)[:, None].astype(np.float32)
    steep = np.minimum(steep, steepness(profile))
    highest = cv2.dilate(steep[None], np.ones((1, 5), np.uint8))[0]
    felt_grain = np.quantile(steep[: len(steep) // 3], 0.9)
    peaks = 4 + np.flatnonzero(((steep >= highest) & (steep > max(2.5 * felt_grain, 0.5 * FAINTEST)))[4:-4])
    # The box's lines come first; those that follow many others are the table's grain.
    passed = np.cumsum(steep[peaks] / (steep[peaks] + 3 * FAINTEST))
    peaks = np.sort(peaks[np.argsort(passed - np.log(steep[peaks]))[:MOST_LINES]])
    before, peak, after = steep[peaks - 1], steep[peaks], steep[peaks + 1]
    between = (after - before) / (2 * np.maximum(2 * peak - before - after, 1e-3))
    inside, outside = profile[peaks - 3], profile[peaks + 3]
    foreign = [
        min(unlike_felt(colour, felt), unlike_felt(colour, inner))
        for colour, inner in zip(outside, inside, strict=True)
    ]
    darkens = outside.sum(axis=1) < inside.sum(axis=1)
    return Lines(at_mm[peaks] + between * (at_mm[1] - at_mm[0]), peak, np.array(foreign), darkens)


def with_floor_at(rig: Rig, distances: Array, area_mm2: float) -> Rig:
    """The rig whose floor has this area, and its sides where these distances from under the camera now appear."""
    size = np.array([distances[1] + distances[3], distances[0] + distances[2]])
    middle = np.array([distances[1] - distances[3], distances[2] - distances[0]]) / 2 + rig.pose.camera_mm[:2]
    scale, pose = np.sqrt(area_mm2 / size.prod()), rig.pose.moved(middle[0], middle[1], 90 * (size[1] > size[0]))
    box_mm = (float(size.max() * scale), float(size.min() * scale))
    return replace(rig, box_mm=box_mm, pose=replace(pose, translation=pose.translation * scale))


def explain(rig: Rig, sides: list[Lines], box_mm: tuple[float, float], within_mm: float) -> tuple[float, Rig] | None:
    """The box that accounts best for the lines, with its merit. Its floor is `within_mm` of the rig's rough one."""
    if not all(len(lines.at_mm) for lines in sides):
        return None
    grain, height, length = grain_mm(rig, rig.pose), rig.pose.camera_mm[2], rig.box_mm[0]
    rough = half_widths(rig) - OUTWARD @ rig.pose.camera_mm[:2]
    largest = height / max(height - TALLEST * length, height / 2)
    growth = np.arange(1, largest, 0.5 * grain / np.abs(rough).max())[:, None, None]  # 1 stands for no walls
    rim = np.arange(1.2 * grain, THICKEST * length * largest, 0.5 * grain)[:, None]
    floors, merits = zip(
        *(_options(lines, growth, rim, grain, at, within_mm) for lines, at in zip(sides, rough, strict=True)),
        strict=True,
    )

    # Among the likeliest walls, try the few best floor edges of every side together: the floor has a known shape.
    cells = np.argsort(-sum(merit.max(axis=-1) for merit in merits), axis=None)[:1500]
    row, column = np.unravel_index(cells, merits[0].shape[:2])
    choices = np.array(list(itertools.product(range(3), repeat=4)))
    total, at = np.zeros((len(cells), len(choices))), []
    for side in range(4):
        merit = merits[side][row, column]
        chosen = np.argsort(-merit, axis=1)[:, np.minimum(choices[:, side], merit.shape[1] - 1)]
        total += np.take_along_axis(merit, chosen, axis=1)
        at.append(np.take_along_axis(floors[side][row, 0], chosen, axis=1))
    shape = np.abs(np.log(np.maximum(at[1] + at[3], 1) / np.maximum(at[0] + at[2], 1)))
    total -= 0.9 * np.log1p(np.minimum(np.abs(shape - np.log(box_mm[0] / box_mm[1])) / 0.008, 8) ** 2)
    best = np.unravel_index(total.argmax(), total.shape)
    distances = np.array([side[best] for side in at])
    if total[best] < -10 or min(distances[0] + distances[2], distances[1] + distances[3]) < 10 * grain:
        return None
    found = with_floor_at(rig, distances, box_mm[0] * box_mm[1])
    grown, camera = float(growth[row[best[0]], 0, 0]), float(found.pose.camera_mm[2])
    rim_mm = float(rim[column[best[0]], 0] * camera / height / grown)
    return float(total[best]), replace(found, wall_mm=camera * (1 - 1 / grown), rim_mm=rim_mm * (grown > 1))


def _options(lines: Lines, growth: Array, rim: Array, grain: float, rough: float, within: float) -> tuple[Array, Array]:
    """Where one side's floor edge may be (growths, 1, options), and the merit of each (growths, rims, options)."""
    fine = grain / 8
    axis = np.arange(lines.at_mm[0] - 4 * grain, lines.at_mm[-1] + 4 * grain, fine)
    near = np.exp(-0.5 * ((axis[:, None] - lines.at_mm) / (0.55 * grain)) ** 2)
    # A line left lying on the floor has to be a shadow's edge.
    objection = lines.evidence * (1.5 * lines.foreign**2 + np.where(lines.darkens, 0.1, 0.6))
    evidence, on_floor = (near * lines.evidence).max(axis=1), (axis[:, None] > lines.at_mm + 1.5 * grain) @ objection

    def look_up(table: Array, at: Array) -> Array:
        index = ((at - axis[0]) / fine + 0.5).astype(np.intp)
        return np.asarray(np.take(table.astype(np.float32), index, mode="clip"))

    floor = np.concatenate([lines.at_mm + 0 * growth, lines.at_mm / growth], axis=-1)
    inner, walled = floor * growth, growth > 1
    foot_shows = inner - floor > 1.2 * grain
    merit = np.where(
        foot_shows, 1.3 * look_up(evidence, floor) + look_up(evidence, inner), 1.3 * look_up(evidence, inner)
    )
    merit -= look_up(on_floor, np.minimum(floor, inner)) + 100 * (np.abs(floor - rough) > within) + 0.5 * walled
    return floor, merit + 0.8 * walled * look_up(evidence, inner + rim)
