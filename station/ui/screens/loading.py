"""A screen that takes a while to work out shows at once that the press was heard."""

from collections.abc import Callable

from station.ui.app import App
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Screen, Speech


class _Loading(Screen):
    def speech(self) -> Speech:
        return Speech("One moment.")

    def draw(self, canvas: Canvas, area: Rect) -> None:
        canvas.text("One moment…", area, 28, theme.MUTED, True, "centre")


def open_when_ready(app: App, make: Callable[[], Screen]) -> None:
    """`make` runs on another thread. Back gives up waiting for it."""
    waiting = _Loading()

    def done(made: Screen | Exception) -> None:
        if waiting not in app.stack.screens:
            return
        waiting.close()
        if isinstance(made, Screen):
            app.stack.push(made)
        else:
            raise made

    app.stack.push(waiting)
    app.jobs.run(make, done)
