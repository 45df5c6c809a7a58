"""Typefaces for numerals: our own stroke-drawn ones, which need no files, and any font on the machine."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hardware.simulator.render.arrays import Array, Rng, pick

HEIGHT = 48
Typeface = dict[str, Array]  # each digit's ink, HEIGHT high and cut to its width
Stroke = list[tuple[float, float]]


def _arc(x: float, y: float, wide: float, high: float, start: float, end: float) -> Stroke:
    angles = np.radians(np.linspace(start, end, 16))
    return list(zip(x + wide * np.cos(angles), y + high * np.sin(angles), strict=True))


def _digit_forms(rng: Rng) -> dict[str, list[list[Stroke]]]:
    """The usual ways to draw each digit in a unit square, y downward."""
    top, bowl, bar, flag = rng.uniform([0.2, 0.27, 0.62, 0.1], [0.27, 0.35, 0.78, 0.3])
    stem: Stroke = [(0.5, 0), (0.5, 1)]
    flagged = [(rng.uniform(0.05, 0.25), flag), *stem]
    loop = _arc(0.5, 1 - bowl, 0.5, bowl, 0, 360)
    belly = _arc(0.48, 1 - bowl, 0.52, bowl, -110, 150)
    hook = _arc(0.5, 0.27, 0.46, 0.27, rng.uniform(170, 210), 400)
    seven: Stroke = [(0, 0), (1, 0), (rng.uniform(0.2, 0.45), 1)]
    sixes = [
        [loop, [(0, 1 - bowl), *_arc(0.55, 0.45, 0.55, 0.45, 180, rng.uniform(295, 325))]],
        [loop, [(0.06, 0.85 - bowl), (rng.uniform(0.5, 0.7), 0)]],
        [loop, _arc(0.8, 1 - bowl, 0.8, 1 - bowl, 180, 270)],
    ]
    return {
        "0": [[_arc(0.5, 0.5, 0.5, 0.5, 0, 180) + _arc(0.5, 0.5, 0.5, 0.5, 180, 360)],
              [_arc(0.5, 0.3, 0.5, 0.3, 180, 360) + _arc(0.5, 0.7, 0.5, 0.3, 0, 180) + [(0, 0.3)]]],
        "1": [[stem], [stem], [flagged], [flagged], [flagged, [(0.15, 1), (0.85, 1)]]],
        "2": [[[*hook, (0, 1), (1, 1)]], [hook + _arc(0.6, 1, 0.6, 0.42, 255, 180) + [(1, 1)]]],
        "3": [[_arc(0.47, top, 0.45, top, 205, 450), _arc(0.47, 0.5 + top, 0.53, 0.5 - top, -90, 160)],
              [[(0.08, 0), (0.92, 0), *belly]]],
        "4": [[[(0.75, 1), (0.75, 0), (0, bar), (1.05, bar)]], [[(0.75, 1), (0.75, 0), (0, bar), (1.05, bar)]],
              [[(rng.uniform(0.05, 0.55), 0), (0, bar), (1.05, bar)], [(0.75, rng.uniform(0, 0.45)), (0.75, 1)]]],
        "5": [[[(0.9, 0), (0.18, 0), (0.08, 1.1 - 2 * bowl), *belly]]],
        "6": sixes,
        "7": [[seven], [seven], [[(0, 0.15), *seven]], [[(0, 0), *_arc(1.6, 1, 1.25, 1.14, 241, 180)]]],
        "8": [[_arc(0.5, top, 0.42, top, 0, 360), _arc(0.5, 0.5 + top, 0.5, 0.5 - top, 0, 360)]],
    }  # fmt: skip


def _trimmed(ink: Array) -> Array:
    left, top, width, height = cv2.boundingRect(ink)
    size = max(2, round(width * HEIGHT / height)), HEIGHT
    return cv2.resize(ink[top : top + height, left : left + width], size, interpolation=cv2.INTER_AREA)


@cache
def stroke_typeface(seed: int) -> Typeface:
    rng = np.random.default_rng(seed)
    width, weight, slant = rng.uniform(36, 58), int(rng.integers(6, 17)), pick(rng, [0, 0, 0, 0, 0.15])
    placing = np.array([[width, 0], [-80 * slant, 80]])
    typeface = {}
    for digit, forms in _digit_forms(rng).items():
        ink = np.zeros((120, 120), np.uint8)
        strokes = [(np.array(stroke) @ placing + (30, 20)).astype(np.int32) for stroke in pick(rng, forms)]
        typeface[digit] = _trimmed(cv2.polylines(ink, strokes, False, (255,), weight, cv2.LINE_AA))
    return typeface | {"9": typeface["6"][::-1, ::-1]}


@cache
def font_typeface(path: Path) -> Typeface:
    font = ImageFont.truetype(path, 96)
    typeface = {}
    for digit in "0123456789":
        page = Image.new("L", (200, 200))
        ImageDraw.Draw(page).text((40, 10), digit, 255, font)
        typeface[digit] = _trimmed(np.array(page))
    return typeface


def emboldened(typeface: Typeface, wider: int, taller: int) -> Typeface:
    """With strokes thickened by so many pixels, as paint that fills an engraving makes them."""
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (wider + 1, taller + 1))
    return {digit: _trimmed(cv2.dilate(np.pad(ink, 8), brush)) for digit, ink in typeface.items()}


def lettering(text: str, typeface: Typeface, spacing: int) -> Array:
    gap = np.zeros((HEIGHT, spacing), np.uint8)
    return np.hstack([part for digit in text for part in (gap, typeface[digit])][1:])
