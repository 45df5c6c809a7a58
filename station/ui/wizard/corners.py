"""Setting the floor's corners by hand, for a box that is not found unaided."""

from collections.abc import Callable
from functools import partial

import numpy as np

from calibration.lens import Array
from calibration.rig import CORNERS
from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas, Placed
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts

NAMES = ("top left", "top right", "bottom right", "bottom left")
STRIDES = {"Big steps": 1 / 40, "Small steps": 1 / 200, "Tiny steps": 1 / 1000}  # of the picture's width
TOUCH_CELLS = 30


class Corners(Screen):
    """Each corner is moved across, then up and down."""

    title, subtitle = "Set the corners by hand", parts.step("Outline")

    def __init__(self, picture: Array, start: Array | None, done: Callable[[Array], object]) -> None:
        self.picture, self.done = picture, done
        self.size = np.array(picture.shape[1::-1], float)
        corners = (CORNERS * 0.6 + 0.5) * self.size if start is None else np.clip(start, 0, self.size - 1)
        x, y = (corners - corners.mean(axis=0)).T
        self.corners = corners[np.argsort(np.arctan2(y, x))]
        self.index = 0  # twice the corner, plus the axis
        self.stride = 0 if start is None else 1
        self._first_stride = self.stride

    def keys(self) -> Keys:
        less, more = ("Up", "Down") if self.index % 2 else ("Left", "Right")
        return {
            Button.UP: Bind(less, partial(self._move, -1)),
            Button.DOWN: Bind(more, partial(self._move, 1)),
            Button.CONFIRM: Bind("Next", partial(self._go, 1)) if self.index < 7 else Bind("Done", self._finish),
            Button.UNDO: Bind("Back", partial(self._go, -1) if self.index else self.close),
            Button.MENU: Bind("Step size", self._other_stride),
        }

    def _move(self, way: int) -> None:
        corner, axis = divmod(self.index, 2)
        moved = self.corners[corner, axis] + way * self.size[0] * list(STRIDES.values())[self.stride]
        self.corners[corner, axis] = np.clip(moved, 0, self.size[axis] - 1)

    def _go(self, step: int) -> None:
        self.index, self.stride = self.index + step, self._first_stride

    def _other_stride(self) -> None:
        self.stride = (self.stride + 1) % len(STRIDES)

    def _put(self, x: float, y: float) -> None:
        self.corners[self.index // 2] = np.clip((x, y), 0, self.size - 1)
        self.index |= 1

    def _finish(self) -> None:
        self.done(self.corners.copy())

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        corner = self.corners[self.index // 2]
        canvas.panel(picture, theme.NIGHT)
        placed = canvas.picture(self.picture, picture.inset(4))
        parts.trace(canvas, placed, self.corners, theme.GOLD)
        parts.cross_hairs(canvas, placed.at(*corner), 22, theme.TEXT)
        self._touchable(canvas, placed, np.zeros(2))

        label, side = side.cut_bottom(26, 4)
        canvas.text(list(STRIDES)[self.stride], label, 19, theme.MUTED, align="centre")
        span = self.size[0] / 8
        loupe = parts.close_up(canvas, side, self.picture, corner.tolist(), span)
        parts.cross_hairs(canvas, loupe.rect.centre, loupe.rect.w / 2 - 3)
        self._touchable(canvas, loupe, corner - span / 2)
        way = "up or down" if self.index % 2 else "left or right"
        parts.advise(canvas, below, None, f"Move the cross {way} to the {NAMES[self.index // 2]} corner of the felt.")

    def _touchable(self, canvas: Canvas, placed: Placed, origin: Array) -> None:
        for row in placed.rect.rows(TOUCH_CELLS):
            for cell in row.columns(TOUCH_CELLS):
                x, y = cell.centre[0] - placed.rect.x, cell.centre[1] - placed.rect.y
                canvas.touch(cell, partial(self._put, origin[0] + x / placed.zoom, origin[1] + y / placed.zoom))
