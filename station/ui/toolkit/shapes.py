"""Icons, seat symbols and round shapes, drawn large and shrunk so that their edges are smooth."""

import math
from functools import lru_cache
from itertools import pairwise

import pygame

from station.ui.toolkit.theme import Colour

Polyline = list[tuple[float, float]]  # points in a square from -1 to 1, y downward


def regular(corners: int, radius: float = 1, turn: float = 0, dent: float | None = None) -> Polyline:
    """A polygon with a corner at the top, or a star if it has a `dent` radius between corners."""
    radii = [radius] * corners if dent is None else [radius, dent] * corners
    angles = (math.radians(turn + 360 * index / len(radii)) for index in range(len(radii)))
    return [(reach * math.sin(angle), -reach * math.cos(angle)) for reach, angle in zip(radii, angles, strict=True)]


def _arc(x: float, y: float, radius: float, start: int, end: int) -> Polyline:
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


FILLED: dict[str, Polyline] = {
    "disc": regular(48, 0.9),
    "square": regular(4, 1.08, 45),
    "triangle": [(0, -0.9), (0.95, 0.72), (-0.95, 0.72)],
    "diamond": [(0, -1), (0.82, 0), (0, 1), (-0.82, 0)],
    "star": [(x, y + 0.07) for x, y in regular(5, 1.04, dent=0.48)],
    "hexagon": regular(6, 0.95),
    "pentagon": regular(5),
    "decagon": regular(10),
    "heart": [*_arc(-0.42, -0.3, 0.5, 140, 330), *_arc(0.42, -0.3, 0.5, 210, 400), (0, 0.92)],
    "crown": [(-0.75, 0.7), (-0.98, -0.5), (-0.42, -0.02), (0, -0.8), (0.42, -0.02), (0.98, -0.5), (0.75, 0.7)],
    "play": [(-0.55, -0.8), (0.8, 0), (-0.55, 0.8)],
}
STROKED: dict[str, list[Polyline]] = {
    "plus": [[(-0.7, 0), (0.7, 0)], [(0, -0.7), (0, 0.7)]],
    "up": [[(-0.7, 0.35), (0, -0.35), (0.7, 0.35)]],
    "down": [[(-0.7, -0.35), (0, 0.35), (0.7, -0.35)]],
    "right": [[(-0.3, -0.65), (0.35, 0), (-0.3, 0.65)]],
    "confirm": [[(-0.72, 0.05), (-0.22, 0.55), (0.74, -0.5)]],
    "undo": [[(-0.7, -0.3), *_arc(0.2, 0.2, 0.5, -90, 90), (-0.3, 0.7)], [(-0.3, -0.72), (-0.74, -0.3), (-0.3, 0.12)]],
    "menu": [[(-0.7, y), (0.7, y)] for y in (-0.55, 0, 0.55)],
    "cross": [[(-0.6, -0.6), (0.6, 0.6)], [(-0.6, 0.6), (0.6, -0.6)]],
    "again": [_arc(0, 0.05, 0.68, 25, 320), [(0.68, -0.78), (0.66, -0.26), (0.14, -0.26)]],
    "facets": [list(edge) for edge in zip(regular(5, 0.72), regular(5, 0.97), strict=True)],
    "sheet": [
        [(-0.62, -0.8), (0.62, -0.8), (0.62, 0.8), (-0.62, 0.8), (-0.62, -0.8)],
        *([(-0.25, y), (0.25, y)] for y in (-0.36, 0, 0.36)),
    ],
    "pencil": [[(-0.78, 0.78), (-0.66, 0.24), (0.38, -0.8), (0.8, -0.38), (-0.24, 0.66), (-0.78, 0.78)]],
    "people": [_arc(0, -0.42, 0.38, 0, 360), _arc(0, 0.86, 0.68, 185, 355)],
    "chart": [[(x, 0.75), (x, top)] for x, top in ((-0.6, 0.1), (0, -0.75), (0.6, -0.25))],
    "home": [[(-0.7, -0.1), (0, -0.8), (0.7, -0.1), (0.7, 0.78), (-0.7, 0.78), (-0.7, -0.1)]],
    "power": [_arc(0, 0.1, 0.72, -50, 230), [(0, -0.82), (0, 0)]],
    "sliders": [
        path for x, y in ((-0.3, -0.42), (0.3, 0.42)) for path in ([(-0.8, y), (0.8, y)], _arc(x, y, 0.16, 0, 360))
    ],
    "sound": [
        [(0.1, -0.7), (0.1, 0.7), (-0.4, 0.28), (-0.8, 0.28), (-0.8, -0.28), (-0.4, -0.28), (0.1, -0.7)],
        _arc(0.1, 0, 0.7, -40, 40),
    ],
    "camera": [[(-0.86, -0.6), (0.86, -0.6), (0.86, 0.66), (-0.86, 0.66), (-0.86, -0.6)], _arc(0, 0.03, 0.3, 0, 360)],
    "phone": [
        [(-0.45, -0.85), (0.45, -0.85), (0.45, 0.85), (-0.45, 0.85), (-0.45, -0.85)],
        [(-0.1, 0.55), (0.1, 0.55)],
    ],
    "pause": [[(x, -0.6), (x, 0.6)] for x in (-0.35, 0.35)],
    "question": [[*_arc(0, -0.36, 0.42, 180, 420), (0, 0.2)], [(0, 0.74), (0, 0.76)]],
    "warning": [[(0, -0.72), (0, 0.2)], [(0, 0.72), (0, 0.74)]],
}
_WEIGHTS = {"plus": 0.24, "facets": 0.016} | dict.fromkeys(
    ("sheet", "pencil", "people", "home", "sliders", "sound", "camera", "phone"), 0.11
)
_OVERSIZE = 4  # shrinking by a power of two keeps colours exact


def _sheet(w: int, h: int, colour: Colour) -> pygame.Surface:
    sheet = pygame.Surface((w * _OVERSIZE, h * _OVERSIZE), pygame.SRCALPHA)
    sheet.fill((*colour, 0))
    return sheet


def _stroke(surface: pygame.Surface, points: Polyline, colour: Colour, radius: float) -> None:
    """A line with round ends and joints, in pixels."""
    for (x0, y0), (x1, y1) in pairwise(points):
        length = math.hypot(x1 - x0, y1 - y0) or 1
        dx, dy = (y0 - y1) * radius / length, (x1 - x0) * radius / length
        corners = [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]
        pygame.draw.polygon(surface, colour, corners)
    for point in points:
        pygame.draw.circle(surface, colour, point, radius)


def smooth_line(surface: pygame.Surface, points: Polyline, colour: Colour, radius: float) -> None:
    """A line drawn piece by piece, so that the oversize drawing of a long one stays small."""
    margin = math.ceil(radius) + 1
    for (x0, y0), (x1, y1) in pairwise(points):
        pieces = 1 + int(min(abs(x1 - x0), abs(y1 - y0)) / 32)
        stops = [(x0 + (x1 - x0) * step / pieces, y0 + (y1 - y0) * step / pieces) for step in range(pieces + 1)]
        for ends in pairwise(stops):
            xs, ys = zip(*ends, strict=True)
            left, top = int(min(xs)) - margin, int(min(ys)) - margin
            size = int(max(xs)) + margin + 1 - left, int(max(ys)) + margin + 1 - top
            sheet = _sheet(*size, colour)
            _stroke(
                sheet, [((x - left) * _OVERSIZE, (y - top) * _OVERSIZE) for x, y in ends], colour, radius * _OVERSIZE
            )
            surface.blit(pygame.transform.smoothscale(sheet, size), (left, top))


@lru_cache(maxsize=256)
def icon(name: str, size: int, colour: Colour) -> pygame.Surface:
    sheet = _sheet(size, size, colour)
    half = sheet.get_width() / 2

    def placed(path: Polyline) -> Polyline:
        return [(half + x * half, half + y * half) for x, y in path]

    if name in FILLED:
        pygame.draw.polygon(sheet, colour, placed(FILLED[name]))
    else:
        for path in STROKED[name]:
            _stroke(sheet, placed(path), colour, half * _WEIGHTS.get(name, 0.16))
    return pygame.transform.smoothscale(sheet, (size, size))


@lru_cache(maxsize=256)
def ring(radius: int, width: int, colour: Colour) -> pygame.Surface:
    """A circle's outline, or a disc when the width is 0."""
    sheet = _sheet(2 * radius, 2 * radius, colour)
    pygame.draw.ellipse(sheet, colour, sheet.get_rect(), width * _OVERSIZE)
    return pygame.transform.smoothscale(sheet, (2 * radius, 2 * radius))
