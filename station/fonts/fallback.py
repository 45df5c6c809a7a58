"""The system's fonts, for the letters that our own typeface lacks. fontconfig chooses them, where there is one."""

import logging
import shutil
import subprocess
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from station.fonts import BOLD, REGULAR
from station.fonts.folders import font_with

ALWAYS_OURS = frozenset(map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x100), 0x2013, 0x2019, 0x2022, 0x2026, 0x2212)))
UNKNOWN = "?"  # stands for a letter that no font has

logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on the font's dates at every use


class FontFile(NamedTuple):
    path: str
    number: int = 0  # within a collection


class Run(NamedTuple):
    """Letters that one font draws. With no `face`, that is our own."""

    text: str
    face: FontFile | None


_found: dict[bool, dict[FontFile, list[range]]] = {False: {}, True: {}}  # by boldness, with the code points of each


def own_face(bold: bool) -> FontFile:
    return FontFile(str(BOLD if bold else REGULAR))


@lru_cache(maxsize=4096)
def runs(text: str, bold: bool = False) -> tuple[Run, ...]:
    """A line cut wherever the font changes. Words of one script stay together, so that they keep their direction."""
    if ALWAYS_OURS.issuperset(text):
        return (Run(text, None),)
    found: list[Run] = []
    for letter in unicodedata.normalize("NFC", text):
        joins = bool(found) and unicodedata.category(letter) in ("Mn", "Mc", "Cf") and found[-1].face
        face = joins or (None if ord(letter) in _our_letters() else _face_with(letter, bold))
        if not face and ord(letter) not in _our_letters():
            letter = UNKNOWN
        if face and len(found) > 1 and found[-2].face == face and not found[-1].text.strip(" -"):
            letter = found.pop().text + letter
        if found and found[-1].face == face:
            letter = found.pop().text + letter
        found.append(Run(letter, face))
    return tuple(found)


@cache
def _our_letters() -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(REGULAR, lazy=True) as font:
        return frozenset(font.getBestCmap())


@lru_cache(maxsize=4096)
def _face_with(letter: str, bold: bool) -> FontFile | None:
    def among_those_found() -> FontFile | None:
        return next((face for face, spans in _found[bold].items() if any(ord(letter) in span for span in spans)), None)

    if not among_those_found() and shutil.which("fc-match"):
        script = unicodedata.name(letter, "").partition(" ")[0].title()
        wanted = f"Noto Sans {script},Noto Sans:{'bold' if bold else 'regular'}:color=false:charset={ord(letter):x}"
        command = ["fc-match", "--format", "%{file}\n%{index}\n%{charset}", wanted]
        match subprocess.run(command, capture_output=True, text=True, check=False).stdout.split("\n"):
            case [path, number, charset] if path.lower().endswith((".ttf", ".otf", ".ttc")):
                ends = (span.split("-") for span in charset.split())
                spans = [range(int(pair[0], 16), int(pair[-1], 16) + 1) for pair in ends]
                _found[bold] = _found[bold] | {FontFile(path, int(number) & 0xFFFF): spans}
    elif not among_those_found() and (font := font_with(letter)):
        _found[bold] = _found[bold] | {FontFile(font[0]): font[1]}
    return among_those_found()
