"""The dice as they lie, large enough to read from across the table."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from station.play.lying import Lying
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect

GAP, TRAY_EDGE, TRAY_LABEL = 8, 6, 22
Tapped = Callable[[int, bool], object]  # is given a die's value, and whether it lies aside


def table_dice(canvas: Canvas, rect: Rect, faces: int, dice: Lying, tapped: Tapped | None = None) -> None:
    """Those aside go on a tray, and those of a turn that is over are dimmed."""
    if dice.aside:
        count = len(dice.thrown) + len(dice.aside)
        size = min(rect.h - TRAY_LABEL - TRAY_EDGE, (rect.w - 2 * (TRAY_EDGE + GAP)) / count - GAP)
        width = max(len(dice.aside) * (size + GAP) - GAP, canvas.measure(dice.aside_label, 19, True))
        tray, rect = rect.cut_left(width + 2 * TRAY_EDGE, 2 * GAP)
        _tray(canvas, tray.middle(tray.w, size + TRAY_LABEL + TRAY_EDGE), faces, dice, tapped)
    thrown, scoring = sorted(dice.thrown), Counter(dice.scoring)
    cells = widgets.dice(canvas, rect, faces, thrown, GAP, theme.FAINT if dice.earlier else theme.PAPER)
    for cell, value in zip(cells, thrown, strict=True):
        if scoring[value]:
            scoring[value] -= 1
            widgets.die(canvas, cell, faces, value, theme.GOOD)
        if tapped and value:
            canvas.touch(cell, partial(tapped, value, False))


def _tray(canvas: Canvas, tray: Rect, faces: int, dice: Lying, tapped: Tapped | None) -> None:
    canvas.panel(tray, theme.WOOD, 14)
    label, row = tray.cut_bottom(TRAY_LABEL)
    canvas.text(dice.aside_label, label, 19, theme.TEXT, True, "centre")
    row, values = row.inset(TRAY_EDGE, 0).cut_top(TRAY_EDGE)[1], sorted(dice.aside)
    for cell, value in zip(widgets.dice(canvas, row, faces, values, GAP), values, strict=True):
        if tapped:
            canvas.touch(cell, partial(tapped, value, True))
