"""Text in pixels: fonts, measuring, shortening and wrapping."""

from functools import lru_cache

import pygame

from station.fonts import BOLD, REGULAR
from station.ui.toolkit.theme import Colour


@lru_cache(maxsize=96)
def font(size: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(str(BOLD if bold else REGULAR), size)


def printable(text: str) -> str:
    """Text without what pygame 2.1 refuses to draw: control characters, and anything past U+FFFF."""
    if text.isascii() and text.isprintable():
        return text
    spaced = (letter if letter.isprintable() else " " for letter in text)
    return "".join("?" if ord(letter) > 0xFFFF else letter for letter in spaced)


@lru_cache(maxsize=4096)
def width(text: str, size: int, bold: bool) -> int:
    return font(size, bold).size(text)[0]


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
    image = face.render(text, True, colour)
    ink = image.get_bounding_rect()
    # An accent that rises above the font's ascent pushes the whole line down.
    rise = max([face.get_ascent(), *(glyph[3] for glyph in face.metrics(text) if glyph)])
    middle = rise - face.metrics("H")[0][3] // 2
    return image.subsurface((0, ink.y, image.get_width(), ink.h)), ink.y - middle
