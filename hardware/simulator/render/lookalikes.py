"""Things on a table that can pass for a die: spotted circles, board games, keys, holes, grilles, labels and pawns.

Each is painted from above on a sheet of its own, where the thing itself has a radius of 1.
"""

import string
from collections.abc import Callable

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick
from hardware.simulator.render.textures import any_colour, brightness, colour

_SIDE, _UNIT = 256, 40  # of the sheet and of its unit, in pixels
_CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
_SIX = [x + y * 1j for x in (-1, 1) for y in (-1, 0, 1)]
_SPOTS = [[0], _CORNERS[::2], [0, *_CORNERS[::2]], _CORNERS, _CORNERS, _CORNERS, [0, *_CORNERS], _SIX]
_WORDS = ("fn", "alt", "ctrl", "esc", "tab", "F1", "F4", "del", "cmd", "+", "-", ".", ":", "<", "=", "#", "*")


class _Sheet:
    """Places are complex numbers, and colours run from 0 to 1."""

    def __init__(self) -> None:
        self.paint = np.zeros((_SIDE, _SIDE, 4), np.uint8)

    def fill(self, corners: Array, paint: Array) -> None:
        points = (np.column_stack([corners.real, corners.imag]) * _UNIT + _SIDE / 2) * 16
        shade = (np.append(np.clip(paint, 0, 1), 1) * 255).tolist()
        cv2.fillConvexPoly(self.paint, points.astype(np.int32), shade, cv2.LINE_AA, 4)

    def disc(self, at: complex, radius: float, paint: Array) -> None:
        self.fill(at + radius * np.exp(2j * np.pi * np.arange(28) / 28), paint)

    def plate(self, at: complex, half: complex, rounding: float, paint: Array) -> None:
        """A rectangle whose half sides are the parts of `half`. A `rounding` of 1 makes its ends round."""
        radius = rounding * min(half.real, half.imag)
        centres = at + _CORNERS.real * (half.real - radius) + _CORNERS.imag * (half.imag - radius) * 1j
        arcs = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, 5)))
        self.fill((centres[:, None] + radius * arcs).ravel(), paint)

    def write(self, at: complex, text: str, height: float, paint: Array) -> None:
        font, scale, weight = cv2.FONT_HERSHEY_SIMPLEX, height * _UNIT / 22, 1 + int(height * 3)
        (wide, high), _ = cv2.getTextSize(text, font, scale, weight)
        start = int(at.real * _UNIT + (_SIDE - wide) / 2), int(at.imag * _UNIT + (_SIDE + high) / 2)
        cv2.putText(self.paint, text, start, font, scale, (*(paint * 255).tolist(), 255), weight, cv2.LINE_AA)


def _against(rng: Rng, ground: Array) -> Array:
    """A colour that shows on another."""
    while True:
        paint = pick(rng, [any_colour(rng), _grey(rng, 0.03, 0.2), _grey(rng, 0.75, 1)])
        if abs(brightness(paint) - brightness(ground)) > 0.18:
            return paint


def _grey(rng: Rng, low: float, high: float) -> Array:
    return colour(rng.random(), rng.uniform(0, 0.15), rng.uniform(low, high))


def _grid(across: float, down: float) -> list[complex]:
    """The places of a pattern that covers the sheet."""
    columns, rows = int(3.4 / across) + 1, int(3.4 / down) + 1
    return [complex(x * across, y * down) for x in range(-columns, columns + 1) for y in range(-rows, rows + 1)]


def _letters(rng: Rng, count: int) -> str:
    return "".join(rng.choice(list(string.ascii_uppercase + string.digits), count))


def _pawn(rng: Rng, sheet: _Sheet, at: complex, radius: float, paint: Array, lean: complex) -> None:
    sheet.disc(at - lean * radius * 0.4, radius * 1.05, paint * rng.uniform(0.1, 0.4))
    for height, width, light in ((0, 1, 0.6), (0.4, 0.8, 0.8), (0.8, 0.55, 0.7), (1.2, 0.7, 1), (1.4, 0.15, 1.6)):
        sheet.disc(at + lean * radius * height, radius * width, paint * light)


def _spotted(rng: Rng, sheet: _Sheet) -> None:
    """A button, a counter, or the home of a board game, with pawns on some of its spots."""
    ground, line = any_colour(rng), pick(rng, [_grey(rng, 0.03, 0.25), any_colour(rng)])
    square, printed = rng.random() < 0.2, rng.random() < 0.6
    if printed or square:
        _board(rng, sheet, rng.uniform(0.28, 0.6))
    if square:
        sheet.plate(0, rng.uniform(1.25, 1.6) * (1 + 1j), 0, _against(rng, ground))
        sheet.plate(0, 1 + 1j, 0, ground)
    else:
        sheet.disc(0 if printed else complex(*rng.normal(0, 0.06, 2)), rng.uniform(1.1, 1.3), line)
        sheet.disc(0, rng.uniform(1.08, 1.2), ground)
    ring = np.exp(2j * np.pi * np.arange(count := rng.integers(3, 10)) / count) * 1.4
    spots = np.array(pick(rng, [*_SPOTS, ring])) * rng.uniform(0.25, 0.55)
    ink, radius, outlined = _against(rng, ground), rng.uniform(0.1, 0.3), square or rng.random() < 0.5
    lean, pawns = complex(*rng.normal(0, 0.6, 2)), pick(rng, [0, 0.5, 0.9]) if printed else 0
    for spot in spots:
        sheet.disc(spot, radius + 0.03, line if outlined else ink)
        sheet.disc(spot, radius, ink)
    for spot in spots[rng.random(len(spots)) < pawns]:
        _pawn(rng, sheet, spot + complex(*rng.normal(0, 0.05, 2)), radius * 0.8, ground * 0.9, lean)


def _board(rng: Rng, sheet: _Sheet, step: float) -> None:
    """A board game's track of circles or squares."""
    ground = pick(rng, [any_colour(rng), colour(0.13, rng.uniform(0, 0.5), rng.uniform(0.6, 1))])
    line, rounding, width = _against(rng, ground), pick(rng, [0, 1, 1]), rng.uniform(0.42, 0.52)
    fills, share = [ground, ground, ground, line, any_colour(rng), any_colour(rng)], pick(rng, [0.3, 0.6, 1])
    sheet.plate(0, 4 + 4j, 0, ground)
    for place in _grid(step, step):
        if rng.random() < share and abs(place) < 3:
            sheet.plate(place, step * width * (1 + 1j), rounding, line)
            sheet.plate(place, step * (width - 0.04) * (1 + 1j), rounding, pick(rng, fills))


def _track(rng: Rng, sheet: _Sheet) -> None:
    _board(rng, sheet, log_uniform(rng, 0.5, 2.2))
    if rng.random() < 0.5:
        _pawn(rng, sheet, 0, rng.uniform(0.5, 0.9), any_colour(rng), complex(*rng.normal(0, 0.5, 2)))


def _keys(rng: Rng, sheet: _Sheet) -> None:
    """Of a keyboard, a calculator or a remote control."""
    cap = pick(rng, [_grey(rng, 0.03, 0.2), _grey(rng, 0.03, 0.2), _grey(rng, 0.7, 1), any_colour(rng)])
    body, ink = pick(rng, [_against(rng, cap), cap * 0.5, _grey(rng, 0.4, 0.8)]), _against(rng, cap)
    half, gap = complex(rng.uniform(0.8, 1.15), rng.uniform(0.7, 0.95)), rng.uniform(0.12, 0.5)
    last = pick(rng, [0, 1]) + pick(rng, [0, 1]) * 1j  # the key may be at the edge, or in the corner
    step, rounding, bevel = 2 * half + gap * (1 + 1j), rng.uniform(0.1, 0.5), pick(rng, [0, rng.uniform(0.1, 0.3)])
    sheet.plate(-4 - 4j, 4 + 4j + half + last * 3 + rng.uniform(0.2, 2) * (1 + 1j), 0.1, body)
    height, aside = rng.uniform(0.3, 0.85), pick(rng, [0, 0, 0.35 * pick(rng, list(_CORNERS))])
    for row in range(-2, int(last.imag) + 1):
        for column in range(-2, int(last.real) + 1):
            at = complex((column - abs(row) * 0.3) * step.real, row * step.imag)
            sheet.plate(at, half + 0.04 + 0.04j, rounding, cap * 0.4)
            sheet.plate(at, half, rounding, cap * (0.75 if bevel else 1))
            sheet.plate(at - bevel * 0.4j, half - bevel * (1 + 1j), rounding, cap)
            text = pick(rng, [_letters(rng, 1), _letters(rng, 1), pick(rng, _WORDS)])
            sheet.write(at + aside, text, height / len(text) ** 0.6, ink)


def _holes(rng: Rng, sheet: _Sheet) -> None:
    """Sockets, ports or screws in the side of something long."""
    body, dark = pick(rng, [_grey(rng, 0.2, 1), any_colour(rng)]), _grey(rng, 0.02, 0.15)
    length, step = rng.uniform(1.7, 6), rng.uniform(0.8, 2.6)
    middle, half = rng.uniform(-1, 1) * (length - 1), complex(length, rng.uniform(0.6, 2))
    sheet.plate(middle + complex(*rng.normal(0, 0.15, 2)), half, 0.4, body * 0.3)
    sheet.plate(middle, half, rng.uniform(0.1, 0.6), body)
    hole, rounding = complex(*rng.uniform(0.15, 0.4, 2) * (step, min(half.imag, 1.4) * 2)), pick(rng, [0.1, 0.3, 1])
    for place in step * (np.arange(-4, 5) + pick(rng, [0, 0.5])):
        if abs(place - middle) < length - hole.real:
            sheet.plate(place, hole * 1.15, rounding, body * rng.uniform(0.6, 1.4))
            sheet.plate(place, hole, rounding, dark)
            sheet.plate(place, hole * 0.6 - hole.imag * 0.4j, 0, pick(rng, [dark, any_colour(rng)]))


def _grille(rng: Rng, sheet: _Sheet) -> None:
    """A speaker, a pegboard or spotted cloth."""
    body, step = pick(rng, [_grey(rng, 0.1, 1), any_colour(rng)]), log_uniform(rng, 0.35, 1.2)
    ink, reach, shift = _against(rng, body), pick(rng, [rng.uniform(1.5, 2.5), 4]), pick(rng, [0, 0.5, 0.5 + 0.5j])
    hole, rounding = step * rng.uniform(0.15, 0.38) * (1 + pick(rng, [1, 1, 0.3]) * 1j), pick(rng, [0.2, 1, 1])
    sheet.plate(0, reach * (1 + 1j), 1 if reach < 4 else 0, body)
    for place in np.array(_grid(step, step)) + shift * step:
        if abs(place) < min(reach - step / 2, 3):
            sheet.plate(place, hole, rounding, ink)


def _label(rng: Rng, sheet: _Sheet) -> None:
    """A tag, a sticker or a matchbox, perhaps on a cable."""
    paper = pick(rng, [_grey(rng, 0.6, 1), any_colour(rng)])
    half, ink = complex(rng.uniform(1.3, 2.4), rng.uniform(0.6, 1)), _against(rng, paper)
    middle = rng.uniform(-1, 1) * (half.real - 1)
    sheet.plate(middle + complex(*rng.normal(0, 0.12, 2)), half, 0.2, paper * 0.3)
    sheet.plate(middle, half, rng.uniform(0, 0.3), paper)
    lines = int(rng.integers(1, 4))
    for line in (np.arange(lines) - (lines - 1) / 2) / 2:
        sheet.write(middle + line * half.imag * 1j, _letters(rng, 3 * lines + 1), 0.7 * half.real / (lines + 1), ink)
    if rng.random() < 0.6:
        sheet.plate(complex(*rng.normal(0, 0.2, 2)), rng.uniform(0.25, 0.5) * (1 + 1j), 0.1, ink)
        sheet.write(0, _letters(rng, 1), 0.35, paper)
    if rng.random() < 0.5:
        sheet.plate(middle + half.real, 0.2 + 4j, 0, _grey(rng, 0.03, 0.2))


def _plug(rng: Rng, sheet: _Sheet) -> None:
    """A plug or a ferrite on its cable."""
    body = pick(rng, [_grey(rng, 0.03, 0.25), _grey(rng, 0.03, 0.25), _grey(rng, 0.7, 1)])
    half, rounding = complex(rng.uniform(0.8, 1.6), rng.uniform(0.55, 0.95)), rng.uniform(0.1, 0.6)
    sheet.plate(pick(rng, [0, 4]), complex(4, rng.uniform(0.12, 0.3)), 1, body)
    sheet.plate(complex(*rng.normal(0, 0.15, 2)), half, rounding, body * 0.4)
    sheet.plate(0, half, rounding, body)
    for rib in rng.uniform(-0.7, 0.7, rng.integers(5)):
        sheet.plate(rib * half.imag * 1j, complex(half.real * 0.8, 0.06), 1, body + rng.uniform(-0.1, 0.3))


_Painter = Callable[[Rng, _Sheet], None]
_PAINTERS: list[_Painter] = [*[_spotted] * 3, _track, _keys, _keys, _holes, _grille, _label, _plug]


def game_board(rng: Rng) -> Array:
    """Tracks and spotted homes, as a picture."""
    board = np.full((_SIDE, _SIDE, 3), any_colour(rng) * 255, np.uint8)
    for paint in (_track, _track, _track, _spotted, _spotted):
        draw_lookalike(rng, board, rng.uniform(0, _SIDE, 2), rng.uniform(14, 28), paint)
    return board


def draw_lookalike(rng: Rng, image: Array, at: Array, radius: float, paint: _Painter | None = None) -> None:
    """Paint one round a pixel, turned any way and seen a little from the side."""
    sheet = _Sheet()
    (paint or pick(rng, _PAINTERS))(rng, sheet)
    turn, slant = np.exp(1j * rng.uniform(0, 2 * np.pi, 2))
    axes = np.array([turn, 1j * turn * rng.uniform(0.8, 1)])
    linear = np.array([axes.real, axes.imag]) @ [[slant.real, -slant.imag], [slant.imag, slant.real]] * radius / _UNIT
    warp = np.column_stack([linear, at - linear @ (_SIDE / 2, _SIDE / 2)])
    layer = cv2.warpAffine(cv2.blur(sheet.paint, (2, 2)), warp, image.shape[1::-1]).astype(np.float32)
    image[:] = (image * (1 - layer[..., 3:] / 255) + layer[..., :3] * rng.uniform(0.7, 1)).clip(0, 255)
