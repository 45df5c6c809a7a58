"""Brings a pose that is a few centimetres and degrees out onto the box."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.edges import (
    FAINTEST,
    FLOOR,
    INNER,
    EdgePoints,
    apparent_offsets,
    cross_sides,
    floor_colour,
    grain_mm,
    scan,
    snap,
    steepness,
    unlike_felt,
)
from calibration.fit import ON_THE_TABLE, SLIDING, Fit, fit
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig

REACH = 24  # grains that a side may be from where it was expected
PLACES, MERGE = 8, 3
# For each slant that is tried, how many grains each place along a side is shifted.
SLANTS = np.rint(np.linspace(-8, 8, 13)[:, None] * np.linspace(-1, 1, PLACES)).astype(int)
MARGIN = 8 + 6  # grains scanned beyond the reach: for the slants, and to see the felt inside an edge
SHIFTS = np.arange(-REACH, REACH + 1)
# Opposite sides move together, unless the camera was lowered or raised.
RESIZE_COST = ((np.add.outer(SHIFTS, SHIFTS) / 6) ** 2).astype(np.float32)


def polish(image: Array, rig: Rig, pose: BoxPose) -> Fit:
    """The exact pose, from one that is within about two grains."""
    return fit(rig, pose, snap(image, rig, pose), (3, 1.2, 0.7), ON_THE_TABLE)


def align(image: Array, rig: Rig, pose: BoxPose, rigid: bool = False) -> Fit:
    """Slides and slants each side until its edges all fall on changes of colour, with felt inside them.

    A `rigid` box keeps its size and shape in the picture. That resists a misleading side, but not a bumped camera.
    """
    grain = grain_mm(rig, pose)
    offsets, visible = apparent_offsets(rig, pose)
    first = np.where(visible[FLOOR], FLOOR, INNER)  # the edge at which the felt ends
    start = offsets[first, np.arange(4)]
    comb = np.clip(np.rint((offsets - start) / grain).astype(int), 0, 150) * visible
    steps = np.arange(-REACH - MARGIN, REACH + MARGIN + comb.max() + 1) * grain
    pixels, outward = cross_sides(rig, pose, start, PLACES * MERGE, span=0.8)
    colours = scan(image, pixels, outward, steps, MERGE)

    # Average along each slant. Profile step 6 is then the furthest shift inward.
    length = len(steps) - 16
    windows = sliding_window_view(colours.reshape(4, PLACES, -1), length * 3, axis=2)[:, :, ::3]
    slanted = windows[:, np.arange(PLACES), SLANTS + 8]
    if rigid:  # slower, but dice along a wall no longer outshine its edges
        slanted = np.sort(slanted, axis=2)[:, :, 2:-2]
    profiles = slanted.mean(axis=2).reshape(4, len(SLANTS), length, 3)
    steep = steepness(profiles)
    evidence = steep / (steep + 3 * FAINTEST) + steep / (steep + 60)  # a faint edge counts; a strong one, more
    foreign = unlike_felt(profiles[:, :, : len(SHIFTS) + 4], floor_colour(image, rig, pose))
    scores = -0.6 * (foreign[..., :-4] + foreign[..., 3:-1])
    # A wrong slant smears one strong edge into what looks like several, but takes the sharpness out of the profile.
    sharpness = (steep**2).sum(axis=2, keepdims=True)
    scores += 1.5 * sharpness / (sharpness.max(axis=1, keepdims=True) + 1)
    for edge, side in zip(*np.nonzero(visible), strict=True):
        at = 6 + comb[edge, side]
        scores[side] += evidence[side, :, at : at + len(SHIFTS)] * (1 if edge == first[side] else 0.6)

    best, shift = scores.max(axis=1), np.empty(4, int)
    for side in (0, 1):
        together = best[side, :, None] + best[side + 2] - (4 * RESIZE_COST if rigid else np.minimum(RESIZE_COST, 1.5))
        shift[[side, side + 2]] = np.unravel_index(together.argmax(), together.shape)
    across = (SHIFTS[shift, None] + SLANTS[scores[np.arange(4), :, shift].argmax(axis=1)]) * grain
    pixels = pixels[:, MERGE // 2 :: MERGE] + across[..., None] * outward[:, MERGE // 2 :: MERGE]
    shown = rig.lens.shows(pixels, margin=4)
    side = np.nonzero(shown)[0]
    trust = np.clip(best[np.arange(4), shift] / max(best.max(), 1e-3), 0.02, 1) ** 2
    marks = EdgePoints(pixels[shown], first[side], side, 0.3 * trust[side])
    return polish(image, rig, fit(rig, pose, marks, (4 * REACH, 6, 3), SLIDING if rigid else ON_THE_TABLE).pose)
