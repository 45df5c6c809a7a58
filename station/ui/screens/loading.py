"""A screen that takes a while to work out shows at once that the press was heard."""

from collections.abc import Callable

from station.ui.app import Station
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Box
from station.ui.toolkit.screen import Screen


class _Waiting(Screen):
    def draw(self, canvas: Canvas, area: Box) -> None:
        canvas.text("One moment…", area, 28, theme.MUTED, True, "centre")


def open_when_ready(station: Station, make: Callable[[], Screen]) -> None:
    """`make` runs on another thread. Back gives up waiting for it."""
    waiting = _Waiting()

    def done(made: Screen | Exception) -> None:
        if waiting not in station.stack.screens:
            return
        waiting.close()
        if isinstance(made, Screen):
            station.stack.push(made)
        else:
            raise made

    station.stack.push(waiting)
    station.work(make, done)
