"""How a game is drawn. One that does not suit `GameViews` has a module here, named after it."""

from station.games.parts import own_part
from station.ui.games.views import GameViews


def views_of(game: str) -> GameViews:
    return own_part(__name__, game) or GameViews()
