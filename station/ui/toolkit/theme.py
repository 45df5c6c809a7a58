"""Colours and type sizes: paper score sheets on a dark felt table."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

Colour = tuple[int, int, int]

NIGHT: Colour = (8, 22, 22)  # the button bar, and text on bright colours
FELT: Colour = (13, 36, 35)  # the background
PANEL: Colour = (23, 55, 53)
RAISED: Colour = (37, 76, 72)
TEXT: Colour = (246, 243, 232)
MUTED: Colour = (160, 190, 182)
FAINT: Colour = (88, 120, 115)

PAPER: Colour = (248, 244, 232)
SHADE: Colour = (228, 220, 198)
RULE: Colour = (190, 180, 156)
INK: Colour = (28, 36, 38)
PENCIL: Colour = (104, 106, 98)

GOLD: Colour = (255, 200, 77)  # whatever is selected
GOOD: Colour = (104, 219, 156)
WARN: Colour = (255, 166, 77)
BAD: Colour = (255, 122, 110)
ASK: Colour = (128, 196, 255)

# Type sizes, in the canvas's units.
TINY, SMALL, BODY, LARGE, TITLE, HUGE = 13, 16, 20, 25, 32, 48
GAP = 12


class Seat(NamedTuple):
    """A place at the table. Each has a symbol as well as a colour, and the colour's name serves as a player's."""

    name: str
    colour: Colour
    symbol: str


SEATS = (
    Seat("Red", (255, 112, 104), "heart"),
    Seat("Blue", (104, 176, 255), "square"),
    Seat("Green", (112, 216, 128), "triangle"),
    Seat("Yellow", (255, 222, 92), "star"),
    Seat("Purple", (192, 152, 255), "diamond"),
    Seat("Orange", (255, 164, 80), "disc"),
    Seat("Pink", (255, 156, 204), "plus"),
    Seat("White", (236, 240, 244), "hexagon"),
)


def blend(under: Colour, over: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(under, over, strict=True))
    return red, green, blue


def seats_for(players: Sequence[str]) -> dict[str, Seat]:
    """A player named after a colour gets that seat, and the others take the free ones in order."""
    named = {seat.name.casefold(): seat for seat in SEATS}
    own = {name: named.pop(name.casefold()) for name in players if name.casefold() in named}
    free = cycle([*named.values(), *SEATS])
    return {name: own.get(name) or next(free) for name in players}
