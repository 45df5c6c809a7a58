"""Correcting the tray's outline by buttons or touch."""

from collections.abc import Callable
from functools import partial

import numpy as np

from calibration import Rig
from calibration.lens import Array
from calibration.tray.rigs import outlined
from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas, Placed
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts
from station.ui.wizard.handles import Handles

STRIDES = {"Small steps": 1 / 200, "Tiny steps": 1 / 1000, "Big steps": 1 / 40}  # of the picture's width
TITLE = "Correct the outline"
ACROSS, DOWNWARD = range(2)


class OutlineMenu(Menu):
    """The things that can be done to an outline. A tap on the picture brings the nearest corner there."""

    def __init__(self, rig: Rig, picture: Array, done: Callable[[Rig], object]) -> None:
        super().__init__(TITLE)
        self.picture, self.done, self.handles = picture, done, Handles(rig)

    @property
    def noun(self) -> str:
        return "point" if self.handles.curved else "corner"

    def items(self) -> list[MenuItem]:
        handles, noun = self.handles, self.noun
        return [
            MenuItem(f"Move a {noun}", lambda: self.open(ChoosingCorner(self, "Move", self._move))),
            MenuItem("Larger or smaller", lambda: self.open(Sizing(self))),
            MenuItem(f"Add a {noun}", lambda: self.open(ChoosingCorner(self, "Add after it", self._add))),
            MenuItem(f"Remove a {noun}", lambda: self.open(ChoosingCorner(self, "Remove", self._remove))),
            MenuItem("Sides", self._bend, "curved" if handles.curved else "straight", verb="Change"),
            MenuItem("Done", self._finish, verb="Done"),
        ]

    def keys(self) -> Keys:
        return super().keys() | {Button.UNDO: Bind("Cancel", self.close), Button.MENU: Bind("Done", self._finish)}

    def _move(self) -> None:
        self.open(Moving(self))

    def _add(self) -> None:
        if self.handles.can_add:
            self.handles.add()
            self._move()

    def _remove(self) -> None:
        if self.handles.can_remove:
            self.handles.remove()

    def _bend(self) -> None:
        self.handles.curved = not self.handles.curved

    def _finish(self) -> None:
        rig = outlined(self.handles.rig, self.picture, self.handles.corners())
        self.close()
        self.done(rig)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        self.draw_outline(canvas, picture, self.bring_nearest)
        self.draw_list(canvas, side)
        text = f"Lay the line along the foot of the walls. A tap or a click brings the nearest {self.noun} there."
        parts.advise(canvas, below, None, text)

    def bring_nearest(self, pixel: Array) -> None:
        self.handles.choose_nearest(pixel)
        self.handles.put(pixel)

    def draw_outline(self, canvas: Canvas, rect: Rect, tapped: Callable[[Array], object]) -> Placed:
        placed = parts.still(canvas, rect, self.picture)
        parts.trace(canvas, placed, self.handles.corners())
        for point in self.handles.points:
            canvas.circle(_held(placed, point), 7, theme.NIGHT)
            canvas.circle(_held(placed, point), 5, theme.GOLD)
        canvas.touch_picture(placed, lambda pixel: tapped(np.array(pixel)))
        return placed


class Tool(Screen):
    """The outline, with a close-up of its chosen corner in which a tap places that corner exactly."""

    title, note, advice = TITLE, "", ""

    def __init__(self, corners: OutlineMenu) -> None:
        self.corners, self.handles = corners, corners.handles
        self.width = corners.picture.shape[1]

    def tapped(self, pixel: Array) -> None:
        self.corners.bring_nearest(pixel)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        chosen, span = self.handles.chosen.copy(), self.width / 8
        parts.cross_hairs(canvas, _held(self.corners.draw_outline(canvas, picture, self.tapped), chosen), 22)
        label, side = side.cut_bottom(26, 4)
        canvas.text(self.note, label, 19, theme.MUTED, align="centre")
        loupe = parts.close_up(canvas, side, self.corners.picture, chosen.tolist(), span)
        parts.trace(canvas, loupe, self.handles.corners() - chosen + span / 2)
        parts.cross_hairs(canvas, loupe.rect.centre, 30)
        canvas.touch_picture(loupe, lambda pixel: self.handles.put(chosen - span / 2 + pixel))
        parts.advise(canvas, below, None, self.advice)


class ChoosingCorner(Tool):
    def __init__(self, corners: OutlineMenu, verb: str, action: Callable[[], object]) -> None:
        super().__init__(corners)
        self.verb, self.action = verb, action
        self.advice = f"Choose a {corners.noun}. Back leads to the other corrections."

    def tapped(self, pixel: Array) -> None:
        self.handles.choose_nearest(pixel)

    def keys(self) -> Keys:
        self.note = f"{self.corners.noun.capitalize()} {self.handles.index + 1} of {len(self.handles.points)}"
        return super().keys() | {
            Button.UP: Bind("Previous", partial(self.handles.step, -1)),
            Button.DOWN: Bind("Next", partial(self.handles.step, 1)),
            Button.CONFIRM: Bind(self.verb, self.action),
        }


class Moving(Tool):
    """Two buttons move it up and down, and then across. A keyboard's Left and Right always move it across."""

    def __init__(self, corners: OutlineMenu) -> None:
        super().__init__(corners)
        self.note = next(iter(STRIDES))
        self._turn_to(DOWNWARD)

    def tapped(self, pixel: Array) -> None:
        self.handles.put(pixel)
        self._turn_to(ACROSS)

    def sideways(self, right: bool) -> None:
        self._move(ACROSS, 1 if right else -1)

    def keys(self) -> Keys:
        first = self.axis == DOWNWARD
        return {
            Button.UP: Bind("Up" if first else "Left", partial(self._move, self.axis, -1)),
            Button.DOWN: Bind("Down" if first else "Right", partial(self._move, self.axis, 1)),
            Button.CONFIRM: Bind("Next", partial(self._turn_to, ACROSS)) if first else Bind("OK", self._finish),
            Button.UNDO: Bind.back(self.close if first else partial(self._turn_to, DOWNWARD)),
            Button.MENU: Bind("Step size", self._other_stride),
        }

    def _turn_to(self, axis: int) -> None:
        way = "up or down" if axis == DOWNWARD else "left or right"
        self.axis, self.advice = axis, f"Move the cross {way}, to where the floor meets the wall."

    def _move(self, axis: int, way: int) -> None:
        self.handles.put(self.handles.chosen + np.eye(2)[axis] * way * self.width * STRIDES[self.note])

    def _other_stride(self) -> None:
        names = list(STRIDES)
        self.note = names[(names.index(self.note) + 1) % len(names)]

    def _finish(self) -> None:
        self.close()
        self.handles.step(1)


class Sizing(Tool):
    advice = "If the line follows the rim, shrink it to the foot of the walls."

    def keys(self) -> Keys:
        stride = self.width * STRIDES["Small steps"] / 2
        return super().keys() | {
            Button.UP: Bind("Larger", partial(self.handles.grow, stride)),
            Button.DOWN: Bind("Smaller", partial(self.handles.grow, -stride)),
            Button.CONFIRM: Bind("OK", self.close),
        }


def _held(placed: Placed, pixel: Array) -> tuple[float, float]:
    """Where a pixel is drawn; at the picture's edge if it lies beyond."""
    rect = placed.rect
    x, y = np.clip(placed.at(*pixel), (rect.x, rect.y), (rect.right, rect.bottom)).tolist()
    return x, y
