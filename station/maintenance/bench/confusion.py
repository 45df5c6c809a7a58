"""Draws which values were taken for which."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from station.fonts import BOLD, REGULAR
from station.maintenance.bench.score import Marks
from vision.reading import FACES

_CELL = 52
_RIGHT, _DOUBTED, _WRONG, _EMPTY, _INK = "#bfe6c4", "#ffe3a3", "#ff9d94", "#f3f3f0", "#20242a"


def draw_confusion(scores: Sequence[Marks], path: Path) -> None:
    """A grid for each die: a row for each true value, and a column for each value read."""
    widths = [(FACES[score.die] + 3) * _CELL for score in scores]
    picture = Image.new("RGB", (sum(widths), max(widths)), "white")
    for index, score in enumerate(scores):
        _draw_grid(ImageDraw.Draw(picture), score, sum(widths[:index]))
    picture.save(path, "PNG")


def _draw_grid(draw: ImageDraw.ImageDraw, score: Marks, left: int) -> None:
    plain, bold = (ImageFont.truetype(str(font), 17) for font in (REGULAR, BOLD))
    values = range(1, FACES[score.die] + 1)

    def middle(column: int, row: int) -> tuple[float, float]:
        return left + (column + 0.8) * _CELL, (row + 1.8) * _CELL

    draw.text((left + 20, 20), f"{score.die}: true value down, value read across", _INK, bold)
    draw.text((left + 20, 44), "? is doubted, refused or not found", _INK, plain)
    for column, read in enumerate([*values, 0], 1):
        draw.text(middle(column, 0), str(read or "?"), _INK, bold, "mm")
        for true in values:
            x, y = middle(column, true)
            count, half = score.confusion[true, read], _CELL / 2 - 1
            colour = {true: _RIGHT, 0: _DOUBTED}.get(read, _WRONG) if count else _EMPTY
            draw.rectangle((x - half, y - half, x + half, y + half), colour)
            draw.text((x, y), str(count or ""), _INK, plain, "mm")
    for true in values:
        draw.text(middle(0, true), str(true), _INK, bold, "mm")
