"""Small things that several screens draw."""

from collections.abc import Sequence

from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.theme import Colour, Seat

_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
_PIPS = {
    1: [(0, 0)],
    2: _CORNERS[2:],
    3: [*_CORNERS[2:], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


def die(canvas: Canvas, rect: Rect, faces: int, value: int | None, body: Colour = theme.PAPER) -> None:
    """A d6 or a d12 showing a value, or the place for one not yet rolled."""
    rect = rect.fit(1, 1)
    x, y = rect.centre
    body = body if value else theme.blend(theme.RAISED, theme.FAINT, 0.3)
    if faces == 6:
        canvas.panel(rect, body, rect.w * 0.2)
        for across, down in _PIPS.get(value or 0, []):
            canvas.circle((x + across * rect.w * 0.25, y + down * rect.w * 0.25), rect.w * 0.095, theme.INK)
        return
    side = theme.blend(body, theme.NIGHT, 0.2)
    canvas.icon("decagon", rect, side)
    canvas.icon("facets", rect, body)
    canvas.icon("pentagon", rect.middle(rect.w * 0.76), body)
    if value:
        canvas.text(str(value), rect.middle(rect.w * 0.52), rect.w * 0.4, theme.INK, True, "centre")


def dice(
    canvas: Canvas, rect: Rect, faces: int, values: Sequence[int | None], gap: float = 6, body: Colour = theme.PAPER
) -> list[Rect]:
    """Dice side by side in the middle of the rectangle. Gives the place of each."""
    count = max(1, len(values))
    size = min(rect.h, (rect.w - gap * (count - 1)) / count)
    cells = rect.middle(count * (size + gap) - gap, size).columns(len(values), gap)
    for cell, value in zip(cells, values, strict=True):
        die(canvas, cell, faces, value, body)
    return cells


def button(canvas: Canvas, rect: Rect, icon: str, label: str, action: Action, selected: bool = False) -> None:
    canvas.panel(rect, theme.GOLD if selected else theme.RAISED)
    ink = theme.NIGHT if selected else theme.TEXT
    mark, words = rect.middle(rect.w - 12, 52).cut_top(26) if rect.h > 70 else rect.inset(7, 0).cut_left(20, 3)
    canvas.icon("right" if selected else icon, mark.middle(20), ink)
    canvas.text(label, words, 19, ink, True, "centre")
    canvas.touch(rect, action)


def badge(canvas: Canvas, rect: Rect, seat: Seat) -> None:
    """A seat's symbol on its colour."""
    rect = rect.fit(1, 1)
    canvas.circle(rect.centre, rect.w / 2 + 1, theme.NIGHT)  # so that a pale one shows on paper
    canvas.circle(rect.centre, rect.w / 2 - 0.5, seat.colour)
    canvas.icon(seat.symbol, rect.middle(rect.w * 0.58), theme.NIGHT)


def player(canvas: Canvas, rect: Rect, seat: Seat, name: str, size: float, colour: Colour = theme.TEXT) -> None:
    """A badge and a name."""
    mark, words = rect.cut_left(min(rect.h, size * 1.3), size * 0.35)
    badge(canvas, mark, seat)
    canvas.name(name, words, size, colour)


def pill(canvas: Canvas, rect: Rect, text: str, colour: Colour, size: float = theme.SMALL) -> None:
    """A word or two on a bright, round-ended patch in the middle of the rectangle."""
    patch = rect.middle(min(rect.w, canvas.measure(text, size, True) + size), min(rect.h, size * 1.5))
    canvas.panel(patch, colour, patch.h / 2)
    canvas.text(text, patch.inset(size * 0.3, 0), size, theme.NIGHT, True, "centre")


def figure(canvas: Canvas, rect: Rect, number: str, label: str) -> None:
    canvas.panel(rect, theme.RAISED, 10)
    below, above = rect.inset(6).cut_bottom(22)
    canvas.text(number, above, 34, bold=True, align="centre")
    canvas.text(label, below, 15, theme.MUTED, align="centre")


def meter(canvas: Canvas, rect: Rect, share: float, colour: Colour = theme.GOLD, track: Colour = theme.RAISED) -> None:
    canvas.panel(rect, track, rect.h / 2)
    if share > 0:
        canvas.panel(rect._replace(w=max(rect.h, rect.w * min(share, 1))), colour, rect.h / 2)


def callout(
    canvas: Canvas, rect: Rect, icon: str, colour: Colour, headline: str, detail: str = "", loud: bool = False
) -> None:
    """A message with a symbol, so that its kind shows without its colour."""
    ground, accent, ink = theme.blend(theme.PANEL, colour, 0.14), colour, theme.TEXT
    if loud:
        ground, accent, ink = colour, theme.NIGHT, theme.NIGHT
    canvas.panel(rect, ground)
    mark, words = rect.inset(theme.GAP, 6).cut_left(min(44, rect.h - 16), theme.GAP)
    canvas.circle(mark.centre, mark.w / 2, accent)
    canvas.icon(icon, mark.middle(mark.w * 0.56), colour if loud else theme.NIGHT)
    if detail and words.h >= 56 and canvas.measure(detail, 15) > words.w:
        words, below = words.middle(words.w, min(words.h, 68)).cut_top(26)
        canvas.paragraph(detail, below, 16, ink)
    elif detail:
        words, below = words.middle(words.w, min(words.h, 54)).cut_top(min(words.h, 54) * 0.58)
        canvas.text(detail, below, 18, ink)
    canvas.text(headline, words, 25, accent, bold=True)


def qr_code(canvas: Canvas, rect: Rect, matrix: Sequence[Sequence[int]]) -> None:
    """A QR code's modules, with the quiet border that a phone needs."""
    rect = rect.fit(1, 1)
    canvas.panel(rect, (255, 255, 255))
    module = rect.w / (len(matrix) + 8)
    for down, row in enumerate(matrix, 4):
        for across, dark in enumerate(row, 4):
            if dark:
                canvas.fill(Rect(rect.x + across * module, rect.y + down * module, module, module), (0, 0, 0))
