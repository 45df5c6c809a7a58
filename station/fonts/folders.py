"""The fonts of Windows and macOS, which have no fontconfig to ask."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

FOLDERS = (
    Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
    Path("/System/Library/Fonts"),
    Path("/Library/Fonts"),
    Path("/usr/share/fonts"),
)
# These plain faces have most scripts between them, so the others seldom need opening.
LIKELY = ("segoeui.", "msyh.", "malgun.", "nirmala.", "leelawui.", "arial unicode.", "notosanscjk-regular.")
NO_LETTERS = ("lastresort", "emoji", "seguiemj")


def font_with(letter: str) -> tuple[str, list[range]] | None:
    """A font's file and its code points. Looking for an emoji would open every font, in vain."""
    if unicodedata.category(letter) in ("So", "Co", "Cn"):
        return None
    return next(((str(path), _spans(path)) for path in _files() if any(ord(letter) in s for s in _spans(path))), None)


@cache
def _files() -> list[Path]:
    paths = (
        path for folder in FOLDERS for path in folder.rglob("*") if path.suffix.lower() in (".ttf", ".otf", ".ttc")
    )
    usable = (path for path in paths if not any(word in path.name.lower() for word in NO_LETTERS))
    return sorted(usable, key=lambda path: (not path.name.lower().startswith(LIKELY), len(path.name), path))


@cache
def _spans(path: Path) -> list[range]:
    from fontTools.ttLib import TTFont

    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            return list(_joined(sorted(font.getBestCmap()))) if "glyf" in font or "CFF " in font else []
    except Exception:  # a damaged font raises all sorts, and is merely of no use
        return []


def _joined(points: list[int]) -> Iterator[range]:
    """
    >>> list(_joined([1, 2, 3, 7]))
    [range(1, 4), range(7, 8)]
    """
    for _, run in groupby(enumerate(points), lambda pair: pair[1] - pair[0]):
        inside = [point for _, point in run]
        yield range(inside[0], inside[-1] + 1)
