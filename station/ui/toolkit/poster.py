"""Something to copy down or to scan."""

from hardware.buttons import Button
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, sentences


class Poster(Screen):
    """Words, a line to copy down, and a QR code for phones if there is an address to give."""

    def __init__(self, title: str, text: str, large: str, url: str = "", then: Action = lambda: None) -> None:
        import segno

        self.title, self.text, self.large, self.url, self.then = title, text, large, url, then
        self.modules = segno.make_qr(url).matrix if url else ()

    def keys(self) -> Keys:
        return super().keys() | {Button.CONFIRM: Bind("OK", self.close)}

    def speech(self) -> Speech:
        return super().speech()._replace(heading=sentences(self.title, self.text, self.large))

    def closed(self) -> None:
        self.then()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        if self.url:
            code, area = area.cut_right(min(area.h, area.w * 0.45), 2 * theme.GAP)
            widgets.qr_code(canvas, code, self.modules)
        below = canvas.paragraph(self.text, area.cut_bottom(72, theme.GAP)[1].inset(0, 6), 22)
        large = below._replace(y=below.y + theme.GAP, h=72)
        canvas.panel(large, theme.PAPER)
        canvas.text(self.large, large.inset(16, 8), 44, theme.INK, True, "centre")
