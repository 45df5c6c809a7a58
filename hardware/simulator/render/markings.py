"""What is engraved on the faces: pips, numerals and logos. A face's tile has its corner direction along +x."""

from collections.abc import Callable

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, pick
from hardware.simulator.render.glyphs import HEIGHT, Typeface, lettering

TILE = 64  # pixels across one face's tile
FACE_RADIUS = 24  # pixels from a tile's centre to the nearest edge of its face
Engraver = Callable[[int], Array]  # a value's tile
Range = tuple[float, float]

_MIDDLE = (TILE - 1) / 2
_GRID = np.arange(TILE, dtype=np.float32) - np.float32(_MIDDLE)


def _pips(centres: Array, radius: float, hollow: float = 0) -> Array:
    """Round pips, given as complex numbers in face radii."""
    spots = (centres * FACE_RADIUS).astype(np.complex64)[:, None, None]
    away = np.sqrt(((_GRID - spots.real) ** 2 + (_GRID[:, None] - spots.imag) ** 2).min(0))
    ink: Array = np.clip(radius * FACE_RADIUS - away + 0.5, 0, 1)
    return ink * np.clip(away - hollow * radius * FACE_RADIUS + 0.5, 0, 1) if hollow else ink


def cube_pips(rng: Rng, room: float, spreads: Range = (0.4, 0.6), radii: Range = (0.13, 0.26)) -> Engraver:
    """The pips of a d6 whose flat part reaches `room` face radii toward each corner."""
    spread = min(rng.uniform(*spreads), room / 1.414 - 0.1)
    radius = min(rng.uniform(*radii), spread * 0.47)
    columns, rows = (spread, spread) if rng.random() < 0.6 else spread * rng.uniform([0.75, 1], [1, 1.15])
    big_one = rng.uniform(radius, 0.45) if rng.random() < 0.3 else radius
    corner, hollow = spread * (1 + 1j), rng.uniform(0.3, 0.6) * (rng.random() < 0.05)
    four = corner * 1j ** np.arange(4)
    two = four[::2] * rng.uniform(0.8, 1) if rng.random() < 0.93 else np.array([spread, -spread])
    six = [x * columns + y * rows * 1j for x in (-1, 1) for y in (-1, 0, 1)]
    layouts = [[0], two, [0, *four[::2]], four, [0, *four], six]

    def engrave(value: int) -> Array:
        facing = np.exp(1j * np.pi * (0.25 + rng.integers(2) / 2))
        return _pips(np.array(layouts[value - 1]) * facing, big_one if value == 1 else radius, hollow)

    return engrave


def ring_pips(rng: Rng) -> Engraver:
    """The pips of a d12. Makers agree on no layout, so each face takes one of rings or rows."""
    outer, radius = rng.uniform(0.55, 0.78), rng.uniform(0.095, 0.17)

    def ring(count: int, size: float) -> list[complex]:
        start = pick(rng, [0, np.pi, rng.uniform(0, 6.3)])
        return [size * (count > 1) * np.exp(1j * (start + 2 * np.pi * step / count)) for step in range(count)]

    def layout(value: int) -> list[complex]:
        if value in (6, 8, 9, 10, 11, 12) and rng.random() < 0.15:
            rows = {6: [3, 3], 8: [3, 2, 3], 9: [3, 3, 3], 10: [3, 4, 3], 11: [4, 3, 4], 12: [4, 4, 4]}[value]
            step = outer * (0.52 if value > 9 else 0.7)
            return [
                step * complex(row - (len(rows) - 1) / 2, place - (count - 1) / 2)
                for row, count in enumerate(rows)
                for place in range(count)
            ]
        inside = {3: [0, 0, 1], 4: [0, 0, 1], 5: [0, 1], 6: [0, 1, 1], 7: [1, 1, 0, 2], 8: [1, 1, 2, 3, 0]}
        inside |= {9: [1, 1, 2, 3, 4], 10: [1, 2, 3, 3, 5], 11: [1, 2, 3, 3, 4], 12: [2, 3, 3, 4, 4]}
        inner = pick(rng, inside.get(value, [0]))
        size = outer * (rng.uniform(0.55, 1) if value < 6 else rng.uniform(0.85, 1) if inner < 2 else 1.03)
        return ring(inner, outer * rng.uniform(0.3, 0.36 + 0.03 * inner)) + ring(value - inner, size)

    def engrave(value: int) -> Array:
        centres = np.array(layout(value))
        closest = (abs(centres[:, None] - centres) + np.eye(value)).min()
        return _pips(centres, min(radius, closest * 0.43))

    return engrave


def numerals(rng: Rng, typeface: Typeface, kind: str, small: bool = False) -> Engraver:
    """Numerals that point at a corner or an edge. A 6 or 9 that could be misread gets a dot or an underline."""
    height = FACE_RADIUS * rng.uniform(*(0.68, 1.1) if small else (0.85, 1.45)) * (1 if kind == "d12" else 1.05)
    stretch, spacing, weight = rng.uniform(0.8, 1.12), int(rng.integers(2, 8 if small else 12)), rng.uniform(-0.1, 0.25)
    pointing = 45 if kind == "d6" else 180 * (kind == "d12" and rng.random() < 0.15)
    mark = pick(rng, ["dot", "dot", "dot", "line", "line", "dot below", *(["none"] * 8 if kind == "d6" else [])])
    dot, gap, line, drop = (int(size) for size in rng.integers([4, 2, 3, -4], [7, 7, 8, 3]))
    shift, centred_with_mark = rng.uniform(-2.5, 1.5), rng.random()
    narrow_pairs, widest = rng.uniform(0.8, 1), FACE_RADIUS * rng.uniform(1.4, 1.75)

    def engrave(value: int) -> Array:
        text = lettering(str(value), typeface, spacing)
        width, margin = text.shape[1], 24
        page = cv2.copyMakeBorder(text, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        right, bottom = margin + width, margin + HEIGHT
        middle = np.array([margin + width / 2, margin + HEIGHT / 2])
        if value in (6, 9) and mark == "dot":
            cv2.circle(page, (right + gap + dot - 1, bottom - dot + drop), dot, (255,), -1, cv2.LINE_AA)
            middle[0] += centred_with_mark * dot
        elif value in (6, 9) and mark == "dot below":
            cv2.circle(page, (int(middle[0]), bottom + gap + dot + 1), dot, (255,), -1, cv2.LINE_AA)
            middle[1] += centred_with_mark * dot
        elif value in (6, 9) and mark == "line":
            page[bottom + gap + 1 : bottom + gap + 1 + line, margin + drop + 2 : right - drop - 2] = 255
            middle[1] += centred_with_mark * line
        scale = height / HEIGHT
        across = min(scale * stretch * (narrow_pairs if value > 9 else 1), widest / width)
        angle = np.radians(pointing + 90)
        rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        linear = rotation * (across, scale)
        placing = np.c_[linear, _MIDDLE - linear @ middle + rotation[:, 1] * shift]
        ink = cv2.warpAffine(cv2.blur(page, (3, 3)), placing, (TILE, TILE)).astype(np.float32) / 255
        return np.clip(ink * (1 + 4 * weight) if weight > 0 else (ink + weight) / (1 + weight), 0, 1)

    return engrave


def logo(rng: Rng) -> Array:
    """An emblem such as makers put in place of a 1 or the highest number."""
    ink = np.zeros((TILE, TILE), np.uint8)
    points = int(rng.integers(5, 9)) * 2
    radii = np.tile([1, rng.uniform(0.3, 0.6)], points // 2) if rng.random() < 0.4 else rng.uniform(0.25, 1, points)
    outline = radii * rng.uniform(15, 22) * np.exp(1j * (rng.uniform(0, 6) + 2 * np.pi * np.arange(points) / points))
    corners = (np.c_[outline.real, outline.imag] + _MIDDLE).astype(np.int32)
    if rng.random() < 0.6:
        cv2.fillPoly(ink, [corners], (255,), cv2.LINE_AA)
        cv2.polylines(ink, [rng.integers(20, 44, (3, 2)).astype(np.int32)], False, (0,), 2, cv2.LINE_AA)
    else:
        cv2.polylines(ink, [rng.permutation(corners)], True, (255,), 2, cv2.LINE_AA)
    return ink.astype(np.float32) / 255


def small_print(rng: Rng, value: int) -> Array:
    """A casino's name round the pip of a 1, and its monogram or a serial number in the middle of a 2, 4 or 6."""
    if value == 1:
        return _scribbles(rng, rng.uniform(12, 18) * np.exp(2j * np.pi * np.arange(14) / 14), 2.5)
    if value == 2:
        return _scribbles(rng, np.zeros(3), rng.uniform(4, 8))
    row = np.linspace(-10, 10, 4) * np.exp(1j * np.pi * pick(rng, [0.25, 0.75]))
    return _scribbles(rng, row if value in (4, 6) and rng.random() < 0.3 else row[:0], 2.5)


def border(rng: Rng, corners: int) -> Array:
    """A line round a face, or flourishes along its edges."""
    reach = FACE_RADIUS * rng.uniform(0.82, 0.97) / np.cos(np.pi / corners)
    ends = reach * np.exp(2j * np.pi * np.arange(corners) / corners)
    line = cv2.polylines(np.zeros((TILE, TILE), np.uint8), [_pixels(ends)], True, (255,), 1, cv2.LINE_AA) / 255
    flourishes = _scribbles(rng, np.linspace(ends, np.roll(ends, 1), rng.integers(2, 6)).ravel(), rng.uniform(2, 4))
    return np.asarray(pick(rng, [line, flourishes, np.maximum(line, flourishes)]))


def _scribbles(rng: Rng, places: Array, reach: float) -> Array:
    strokes = [_pixels(place + rng.uniform(-reach, reach, (4, 2)) @ (1, 1j)) for place in places]
    return np.asarray(cv2.polylines(np.zeros((TILE, TILE), np.uint8), strokes, False, (255,), 1, cv2.LINE_AA) / 255)


def _pixels(points: Array) -> Array:
    return np.asarray((np.c_[points.real, points.imag] + _MIDDLE).round().astype(np.int32))
