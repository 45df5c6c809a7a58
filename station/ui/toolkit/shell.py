"""What surrounds every screen: the heading, a line for faults and news, and the labels of the five buttons."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Keys, Screen
from station.ui.toolkit.theme import Colour

IDLE_LABELS = {Button.UP: "Up", Button.DOWN: "Down", Button.CONFIRM: "OK", Button.UNDO: "Back", Button.MENU: "Menu"}
KEY_NAMES = {Button.CONFIRM: "Enter", Button.UNDO: "Backspace", Button.MENU: "Esc"}  # the others are arrows


class Banner(NamedTuple):
    text: str
    fault: bool = False


def draw_screen(
    canvas: Canvas,
    screen: Screen,
    banner: Banner | None = None,
    press: Callable[[Button], object] | None = None,
    keyboard: bool = False,
) -> None:
    """Draw a whole display. A tap on a button's label goes to `press`, or else straight to the screen."""
    bar, area = canvas.area.cut_bottom(50)
    canvas.fill(area, theme.FELT)
    _draw_buttons(canvas, bar, screen.keys(), press or screen.stack.press, keyboard)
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


def _draw_buttons(canvas: Canvas, bar: Rect, keys: Keys, press: Callable[[Button], object], keyboard: bool) -> None:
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
        (_draw_key if keyboard else _draw_button)(canvas, cell, button, key.label if key else idle, ink, ground)
        canvas.touch(cell, partial(press, button))


def _draw_button(canvas: Canvas, cell: Rect, button: Button, label: str, ink: Colour, ground: Colour) -> None:
    face = cell.inset(4, 7)
    canvas.panel(face, ground, 18)
    mark, words = face.middle(min(face.w - 16, canvas.measure(label, 17, True) + 25), face.h).cut_left(18, 7)
    canvas.icon(button.name.lower(), mark, ink)
    canvas.text(label, words, 17, ink, bold=True)


def _draw_key(canvas: Canvas, cell: Rect, button: Button, label: str, ink: Colour, ground: Colour) -> None:
    """The key's cap, over what it does."""
    face = cell.inset(4, 3)
    canvas.panel(face, ground, 10)
    top, words = face.inset(8, 3).cut_top(17)
    name = KEY_NAMES.get(button, "")
    cap = top.middle(max(22, canvas.measure(name, 12, True) + 12), top.h)
    canvas.panel(cap, ground, 4, edge=theme.blend(ground, ink, 0.6), width=1)
    if name:
        canvas.text(name, cap, 12, ink, True, "centre")
    else:
        canvas.icon(button.name.lower(), cap.middle(11), ink)
    canvas.text(label, words, 17, ink, True, "centre")
