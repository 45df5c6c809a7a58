"""How to hold a camera over the table with things from the house."""

from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas, Point
from station.ui.toolkit.rect import Rect

HOW = "Lay a phone on a box or books, lens over the edge, with a weight on it. Clip a webcam to a lamp."
WIDTH, HEIGHT = 260, 190
TABLE_Y, LENS = 178, (112, 47)


def draw_holding(canvas: Canvas, rect: Rect) -> None:
    canvas.panel(rect, theme.PANEL)
    words, rect = rect.inset(10, 8).cut_bottom(66, 4)
    canvas.paragraph(HOW, words, 16)
    rect = rect.fit(WIDTH, HEIGHT)
    zoom = rect.w / WIDTH

    def at(x: float, y: float) -> Point:
        return rect.x + x * zoom, rect.y + y * zoom

    def box(x: float, y: float, w: float, h: float) -> Rect:
        return Rect(*at(x, y), w * zoom, h * zoom)

    for number, colour in enumerate(("Blue", "Orange", "Green", "Purple", "Red")):
        book = box(4 + number % 2 * 5, TABLE_Y - 27 * (number + 1), 62, 26)
        canvas.panel(book, theme.blend(theme.PANEL, theme.PLAYER_COLOURS[colour], 0.6), 3)
    canvas.panel(box(24, 8, 26, 27), theme.MUTED, 4)  # a tin, as the weight
    canvas.panel(box(20, 35, 102, 8), theme.TEXT, 4)
    canvas.line([at(76, TABLE_Y - 18), at(*LENS), at(196, TABLE_Y - 18)], theme.GOLD, 1)
    canvas.circle(at(LENS[0], LENS[1] - 2), 4 * zoom, theme.GOLD)
    canvas.line(
        [at(84, TABLE_Y - 16), at(84, TABLE_Y - 2), at(188, TABLE_Y - 2), at(188, TABLE_Y - 16)], theme.MUTED, 3
    )
    for x, value in ((102, 5), (128, 2), (156, 6)):
        widgets.die(canvas, box(x, TABLE_Y - 20, 16, 16), 6, value)
    canvas.fill(box(0, TABLE_Y, WIDTH, 5), theme.FAINT)
    canvas.line([at(200, 43), at(206, 43), at(206, TABLE_Y - 3), at(200, TABLE_Y - 3)], theme.TEXT, 1.5)
    canvas.text("30 cm", box(211, 90, 49, 20), 16, bold=True)
    canvas.text("1 foot", box(211, 110, 49, 20), 14, theme.MUTED)
