"""A screen that takes a while to work out shows at once that the press was heard."""

from collections.abc import Callable

from station.display import theme
from station.display.box import Box
from station.display.canvas import Canvas
from station.display.screen import Screen
from station.play.station import Station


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
