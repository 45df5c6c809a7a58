"""How a game's sheet is laid out. A game that does not suit `Layout` has a module here, named after it."""

from station.exports.games.layout import Layout
from station.games.parts import own_part


def layout_of(game: str) -> Layout:
    return own_part(__name__, game) or Layout()
