"""The pieces that the set-up's screens are drawn from."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration import Rig
from calibration.advice import Check, Grade
from calibration.lens import Array
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas, Placed
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.theme import Colour
from station.ui.wizard.host import WizardHost

LOOKS: dict[Grade | None, tuple[str, Colour]] = {
    Grade.GOOD: ("confirm", theme.GOOD),
    Grade.FAIR: ("warning", theme.WARN),
    Grade.POOR: ("cross", theme.BAD),
    None: ("right", theme.ASK),
}
STEPS = {
    "Buttons": "Try the buttons",
    "Camera": "Choose the camera",
    "Aim": "Aim the camera",
    "Throws": "Throw a few times",
    "Outline": "Check the outline",
}


def steps(host: WizardHost) -> dict[str, str]:
    needed = {"Buttons": host.devices.buttons, "Camera": host.cameras}
    return {name: words for name, words in STEPS.items() if needed.get(name, True)}


def step(host: WizardHost, name: str) -> str:
    names = list(steps(host))
    return f"Step {names.index(name) + 1} of {len(names)}"


def layout(area: Rect) -> tuple[Rect, Rect, Rect]:
    """Places for a picture, a side panel and a line of advice under both."""
    below, area = area.cut_bottom(66, 10)
    side, picture = area.cut_right(area.w * 0.37, theme.GAP)
    return picture, side, below


def mark(canvas: Canvas, rect: Rect, grade: Grade | None) -> None:
    icon, colour = LOOKS[grade]
    rect = rect.fit(1, 1)
    canvas.circle(rect.centre, rect.w / 2, colour)
    canvas.icon(icon, rect.middle(rect.w * 0.56), theme.NIGHT)


def numbered(canvas: Canvas, row: Rect, number: int) -> Rect:
    """Begins a row with its number, and gives the rest."""
    disc, rest = row.cut_left(34, theme.GAP)
    canvas.circle(disc.centre, 17, theme.RAISED)
    canvas.text(str(number), disc, 19, theme.GOLD, True, "centre")
    return rest


def advise(canvas: Canvas, rect: Rect, grade: Grade | None, text: str) -> None:
    """Up to two lines on what to do. With no grade it is an instruction."""
    canvas.panel(rect, theme.blend(theme.PANEL, LOOKS[grade][1], 0.14))
    symbol, words = rect.inset(theme.GAP, 6).cut_left(38, theme.GAP)
    mark(canvas, symbol, grade)
    if canvas.measure(text, 21, bold=True) <= words.w:
        canvas.text(text, words, 21, bold=True)
    else:
        canvas.paragraph(text, words, 21, bold=True)


def list_checks(canvas: Canvas, rect: Rect, checks: Sequence[Check]) -> None:
    for row, check in zip(rect.rows(len(checks), 5, most=48), checks, strict=True):
        canvas.panel(row, theme.PANEL, 10)
        symbol, row = row.inset(10, 0).cut_left(min(26, row.h - 8), 10)
        mark(canvas, symbol, check.grade)
        name, found = row.cut_left(min(canvas.measure(check.name, 19, bold=True), row.w * 0.6), 8)
        canvas.text(check.name, name, 19, bold=True)
        canvas.text(check.found, found, 17, theme.MUTED, align="right")


def still(canvas: Canvas, rect: Rect, picture: Array) -> Placed:
    canvas.panel(rect, theme.NIGHT)
    return canvas.picture(picture, rect.inset(4))


def trace(canvas: Canvas, placed: Placed, pixels: Array) -> None:
    """A closed line over a picture, which shows on any colour."""
    points = [placed.at(x + 0.5, y + 0.5) for x, y in pixels.clip(-20_000, 20_000).tolist()]
    with canvas.within(placed.rect):
        canvas.trace([*points, points[0]], theme.NIGHT, 4)
        canvas.trace([*points, points[0]], theme.GOLD, 2)


def trace_floor(canvas: Canvas, placed: Placed, rig: Rig | None) -> None:
    if rig and rig.shape != "none":
        trace(canvas, placed, rig.outline(rig.pose))


def close_up(canvas: Canvas, rect: Rect, image: Array, centre: Sequence[float], span_px: float) -> Placed:
    """An enlarged square from around one point of a picture. What lies beyond the picture is black."""
    side, (left, top) = round(span_px), np.subtract(centre, span_px / 2)
    patch = cv2.warpAffine(image, np.array([[1, 0, -left], [0, 1, -top]]), (side, side))
    return canvas.picture(patch, rect)


def cross_hairs(canvas: Canvas, centre: tuple[float, float], reach: float) -> None:
    x, y = centre
    for ink, width in ((theme.NIGHT, 4), (theme.TEXT, 2)):
        for across, down in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            canvas.line([(x + across * 5, y + down * 5), (x + across * reach, y + down * reach)], ink, width)
