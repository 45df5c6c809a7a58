"""Measures what a picture's optics and light do to the box: blur, glare, shadow and flicker."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from calibration.edges import apparent_offsets, colours_at, cross_sides, grain_mm, scan
from calibration.lens import Array
from calibration.rig import Rig

NATURAL_BLUR_PX = 1.0  # what a lens in focus, the sensor and this measurement add between them
LEAST_CONTRAST = 12  # grey levels; a fainter edge says nothing of the focus
CELL_SAMPLES = 4


def blur_px(image: Array, rig: Rig) -> float | None:
    """How far the lens is out of focus, as a Gaussian's deviation, or None if the box has no edge to tell it by.

    The sharpest of the box's edges count, since a rounded rim or a shadow's edge is soft in any picture.
    """
    offsets, visible = apparent_offsets(rig, rig.pose)
    pixels, outward = cross_sides(rig, rig.pose, offsets, 6 * 12)
    px_per_mm = np.linalg.norm(outward, axis=-1).mean(axis=-1)[visible]
    step = 0.5 / float(px_per_mm.mean())
    near = round(2 * grain_mm(rig, rig.pose) / step)
    far = near + 40
    colours = scan(image, pixels, outward, np.arange(-far, far + 2) * step, 12)[visible]
    shown = rig.lens.shows(pixels[visible][:, ::12], margin=20)
    widths = []
    for line, place in zip(*np.nonzero(shown), strict=True):
        rise = np.diff(colours[line, place], axis=0)
        peak = far - near + int(np.linalg.norm(rise[far - near : far + near + 1], axis=1).argmax())
        steepest = float(np.linalg.norm(rise[peak])) + 1e-6
        width = _width_at_half(rise @ rise[peak] / steepest**2, peak)
        if width * steepest > LEAST_CONTRAST:
            widths.append(width * step * px_per_mm[line] / 2.355)
    if len(widths) < 6:
        return None
    return float(np.sqrt(max(np.quantile(widths, 0.3) ** 2 - NATURAL_BLUR_PX**2, 0)))


def picture_blur_px(image: Array) -> float | None:
    """As `blur_px`, from the picture's steepest edges. The sharper an edge is, the more a further blur flattens it."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32)
    steep, flattened = (_steepness(cv2.GaussianBlur(grey, (0, 0), blur)) for blur in (1, 2))
    ridges = (steep >= cv2.dilate(steep, np.ones((3, 3), np.uint8))) & (steep > max(steep.max() / 2, 4))
    if ridges.sum() < 6:
        return None
    ratio = max(float(np.quantile(steep[ridges] / (flattened[ridges] + 1e-3), 0.3)), 1.01) ** 2
    return float(np.sqrt(max((4 - ratio) / (ratio - 1) - NATURAL_BLUR_PX**2, 0)))


def _steepness(grey: Array) -> Array:
    return np.asarray(cv2.magnitude(cv2.Scharr(grey, -1, 1, 0), cv2.Scharr(grey, -1, 0, 1)) / 32)


def _width_at_half(curve: Array, peak: int) -> float:
    """The width, in steps, of a peak of height 1."""
    width = 0.0
    for flank in (curve[peak:], curve[peak::-1]):
        below = int(np.argmax(flank < 0.5))
        width += below - (0.5 - flank[below]) / (flank[below - 1] - flank[below]) if below else len(flank)
    return width


def floor_map(image: Array, rig: Rig) -> tuple[Array, Array]:
    """The floor's colours (n, 3) in cells a die wide, and their pixels (n, 2). Dice left lying there do not show."""
    columns, rows = (max(5, min(40, round(side / rig.die_mm))) for side in rig.box_mm)
    across = (np.linspace(-0.48, 0.48, count * CELL_SAMPLES) for count in (columns, rows))
    pixels: Array = rig.to_pixels(np.dstack(np.meshgrid(*across)) * rig.box_mm, rig.pose).astype(np.float32)
    colours = colours_at(image, pixels[..., 0], pixels[..., 1])
    colours, pixels = (cv2.resize(grid, (columns, rows), interpolation=cv2.INTER_AREA) for grid in (colours, pixels))
    colours = cv2.morphologyEx(colours, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    shown = rig.lens.shows(pixels) & (rig.inside_mm(rig.to_box(pixels, rig.pose)) > 0)
    shown = shown if shown.any() else ~shown
    return colours[shown].astype(np.float32), pixels[shown]


def glare(colours: Array) -> Array:
    """How many grey levels of white are added to each cell of a `floor_map`.

    Stronger light multiplies the felt's colour, while a reflection adds to all three channels alike.
    """
    weakest, strongest = colours.min(axis=1), colours.max(axis=1)
    tint = strongest - weakest
    usual_white, usual_tint = np.quantile(weakest, 0.4), np.quantile(tint, 0.4)
    lit = np.clip(tint / (usual_tint + 1), 1, 2) if usual_tint > 20 else 1.3
    return np.asarray(weakest - usual_white * lit)


def shade(colours: Array) -> float:
    """How bright the darkest twentieth of a `floor_map` is, as a share of the usual."""
    darkest, usual = np.quantile(colours.max(axis=1), (0.05, 0.6))
    return float((darkest + 5) / (usual + 5))


def thumbnail(image: Array) -> Array:
    """A small grey copy, for `exposure` and `flicker`."""
    sampled = cv2.resize(image, (256, 192), interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.resize(sampled, (32, 48), interpolation=cv2.INTER_AREA).max(axis=2), np.float32)


def exposure(small: Array) -> float:
    """The grey level of a thumbnail's bright parts. The felt alone would mislead, since it may be black."""
    return float(np.quantile(small, 0.95))


def flicker(thumbnails: Sequence[Array]) -> float:
    """The share by which whole rows usually change between frames. A hand or a moved camera changes only parts."""
    changes = []
    for earlier, later in pairwise(thumbnails):
        low, high = np.quantile(np.log((later + 10) / (earlier + 10)), (0.15, 0.85), axis=1)
        changes.append(np.mean(np.maximum(low, 0) + np.maximum(-high, 0)))
    return float(np.median(changes)) if len(changes) >= 4 else 0.0
