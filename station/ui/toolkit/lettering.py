"""Text in pixels: fonts, measuring, shortening and wrapping."""

from functools import lru_cache
from typing import TYPE_CHECKING

import pygame

from station.fonts.fallback import FontFile, Run, own_face, runs
from station.ui.toolkit.theme import Colour

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont


@lru_cache(maxsize=96)
def font(size: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(own_face(bold).path, size)


@lru_cache(maxsize=48)
def _shaping_font(face: FontFile, size: int) -> "FreeTypeFont":
    """Pillow joins letters and writes from right to left, which the pygame of Pi OS does not."""
    from PIL import ImageFont

    return ImageFont.truetype(face.path, size, face.number)


def printable(text: str) -> str:
    """Text without control characters. The joiners that some scripts are spelt with stay."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() or letter in "\u200c\u200d" else " " for letter in text)


def _length(run: Run, size: int, bold: bool) -> float:
    return _shaping_font(run.face or own_face(bold), size).getlength(run.text)


def _in_our_typeface(text: str, bold: bool) -> str | None:
    parts = runs(text, bold)
    return None if any(run.face for run in parts) else "".join(run.text for run in parts)


@lru_cache(maxsize=4096)
def width(text: str, size: int, bold: bool) -> int:
    if (plain := _in_our_typeface(text, bold)) is not None:
        return font(size, bold).size(plain)[0]
    return round(sum(_length(run, size, bold) for run in runs(text, bold)))


@lru_cache(maxsize=1024)
def fit(text: str, room: int, size: int, least: int, bold: bool) -> tuple[str, int]:
    """The text and size that fit a width: shrunk as far as `least`, then cut short."""
    while size > least and width(text, size, bold) > room:
        size = max(least, min(size - 1, size * room // width(text, size, bold)))
    shown = text
    while text and width(shown, size, bold) > room:
        text = text[: min(len(text) - 1, 2 + len(text) * room // width(shown, size, bold))]
        shown = text.rstrip() + "…"
    return shown, size


def wrap(text: str, room: int, size: int, bold: bool) -> list[str]:
    lines: list[str] = []
    for paragraph in text.splitlines():
        line = ""
        for word in printable(paragraph).split():
            longer = f"{line} {word}".lstrip()
            if line and width(longer, size, bold) > room:
                lines.append(line)
                longer = word
            line = longer
        lines.append(line)
    return lines


@lru_cache(maxsize=512)
def render(text: str, size: int, bold: bool, colour: Colour) -> tuple[pygame.Surface, int]:
    """The text trimmed to its ink above and below, and how far its top lies below the middle of a capital."""
    face = font(size, bold)
    if (plain := _in_our_typeface(text, bold)) is None:
        image, baseline = _render_runs(text, size, bold, colour), 2 * size
    else:
        image = face.render(plain, True, colour)
        # An accent that rises above the font's ascent pushes the whole line down.
        baseline = max([face.get_ascent(), *(glyph[3] for glyph in face.metrics(plain) if glyph)])
    ink, middle = image.get_bounding_rect(), baseline - face.metrics("H")[0][3] // 2
    return image.subsurface((0, ink.y, image.get_width(), ink.h)), ink.y - middle


def _render_runs(text: str, size: int, bold: bool, colour: Colour) -> pygame.Surface:
    from PIL import Image, ImageDraw

    image, x = Image.new("RGBA", (width(text, size, bold), 3 * size), (*colour, 0)), 0.0
    for run in runs(text, bold):
        face = _shaping_font(run.face or own_face(bold), size)
        ImageDraw.Draw(image).text((x, 2 * size), run.text, colour, face, anchor="ls")
        x += _length(run, size, bold)
    return pygame.image.fromstring(image.tobytes(), image.size, "RGBA")
