"""The gallery's walks, one after another, on a station from `sharing_app`."""

from support.app import UNDO
from support.gallery import walk, walk_an_event, walk_any_game
from support.phones import scan


def every_screen(user, names):
    yield from walk(user, names)
    user.press(UNDO)
    for title in ("Pig", "Yatzy", "Farkle"):
        yield from (f"{title.lower()}-{screen}" for screen in walk_any_game(user, title, names))
    scan(user)
    yield "invitation"
    user.press(UNDO)
    if len(names) > 1:
        yield from (f"event-{screen}" for screen in walk_an_event(user, names))
