"""Colours and type sizes: paper score sheets on a dark felt table."""

from collections.abc import Mapping
from typing import NamedTuple

Colour = tuple[int, int, int]

NIGHT: Colour = (8, 22, 22)  # the button bar, and text on bright colours
FELT: Colour = (13, 36, 35)  # the background
PANEL: Colour = (23, 55, 53)
RAISED: Colour = (37, 76, 72)
WOOD: Colour = (150, 92, 40)  # the tray of kept dice
TEXT: Colour = (246, 243, 232)
MUTED: Colour = (160, 190, 182)
FAINT: Colour = (88, 120, 115)

PAPER: Colour = (248, 244, 232)
SHADE: Colour = (228, 220, 198)
RULE: Colour = (190, 180, 156)
INK: Colour = (28, 36, 38)
PENCIL: Colour = (104, 106, 98)
RED_INK: Colour = (196, 40, 32)  # marks a correction

GOLD: Colour = (255, 200, 77)  # whatever is selected
GOOD: Colour = (104, 219, 156)
WARN: Colour = (255, 166, 77)
BAD: Colour = (255, 122, 110)
ASK: Colour = (128, 196, 255)

# Type sizes, in the canvas's units.
TINY, SMALL, BODY, LARGE, TITLE, HUGE = 13, 16, 20, 25, 32, 48
GAP = 12


class Seat(NamedTuple):
    """How a player is shown: by a symbol as well as a colour."""

    name: str  # the colour's
    colour: Colour
    symbol: str


PLAYER_COLOURS: dict[str, Colour] = {
    "Red": (255, 112, 104),
    "Blue": (104, 176, 255),
    "Green": (112, 216, 128),
    "Yellow": (255, 222, 92),
    "Purple": (192, 152, 255),
    "Orange": (255, 164, 80),
    "Pink": (255, 156, 204),
    "White": (236, 240, 244),
}


def blend(under: Colour, over: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(under, over, strict=True))
    return red, green, blue


def seats_for(looks: Mapping[str, tuple[str, str]]) -> dict[str, Seat]:
    """From each player's colour and symbol."""
    return {name: Seat(colour, PLAYER_COLOURS[colour], symbol) for name, (colour, symbol) in looks.items()}
