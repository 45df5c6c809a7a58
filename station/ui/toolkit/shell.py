"""What surrounds every screen: the heading, a line for faults and news, and the labels of the five buttons."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Keys, Screen

IDLE_LABELS = {Button.UP: "Up", Button.DOWN: "Down", Button.CONFIRM: "OK", Button.UNDO: "Back", Button.MENU: "Menu"}


class Banner(NamedTuple):
    text: str
    fault: bool = False


def draw_screen(
    canvas: Canvas, screen: Screen, banner: Banner | None = None, press: Callable[[Button], object] | None = None
) -> None:
    """Draw a whole display. A tap on a button's label goes to `press`, or else straight to the screen."""
    bar, area = canvas.area.cut_bottom(50)
    canvas.fill(area, theme.FELT)
    _draw_buttons(canvas, bar, screen.keys(), press or screen.stack.press)
    if banner:
        strip, area = area.cut_top(28)
        canvas.fill(strip, theme.WARN if banner.fault else theme.ASK)
        mark, words = strip.inset(theme.GAP, 0).cut_left(16, 6)
        canvas.icon("warning" if banner.fault else "right", mark, theme.NIGHT)
        canvas.text(banner.text, words, theme.SMALL, theme.NIGHT, bold=True)
    area = area.inset(theme.GAP + 2, theme.GAP - 2)
    if screen.title:
        heading, area = area.cut_top(36, 8)
        if screen.subtitle:
            note, heading = heading.cut_right(min(canvas.measure(screen.subtitle, 18), heading.w * 0.55), theme.GAP)
            canvas.text(screen.subtitle, note, 18, theme.MUTED, align="right")
        canvas.text(screen.title, heading, 28, bold=True)
    screen.draw(canvas, area)


def _draw_buttons(canvas: Canvas, bar: Rect, keys: Keys, press: Callable[[Button], object]) -> None:
    canvas.fill(bar, theme.NIGHT)
    rest = bar.inset(8, 0)
    unit = rest.w / 5.2
    for (button, idle), share in zip(IDLE_LABELS.items(), (0.9, 0.9, 1.3, 1.2, 0.9), strict=True):
        cell, rest = rest.cut_left(unit * share)
        key = keys.get(button)
        if not key:
            ink, ground = theme.FAINT, theme.FELT
        elif button is Button.CONFIRM:
            ink, ground = theme.NIGHT, theme.GOLD
        else:
            ink, ground = theme.TEXT, theme.PANEL
        face = cell.inset(4, 7)
        canvas.panel(face, ground, 18)
        label = key.label if key else idle
        mark, words = face.middle(min(face.w - 16, canvas.measure(label, 17, True) + 25), face.h).cut_left(18, 7)
        canvas.icon(button.name.lower(), mark, ink)
        canvas.text(label, words, 17, ink, bold=True)
        canvas.touch(cell, partial(press, button))
