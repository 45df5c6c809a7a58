"""Pages in our own typeface, measured in millimetres, that fit both A4 and US Letter."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, cast

from fpdf import FPDF

from station.exports.grid import Cell, Row
from station.fonts import BOLD, REGULAR
from station.fonts.fallback import FontFile, runs

MARGIN = 14
SHADE = 226
LEAST_POINTS = 6
MOST_COLUMNS = 20  # of a table, on one page and beyond its first three


class Region(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    def columns(self, *shares: float) -> list["Region"]:
        unit = self.w / sum(shares)
        return [self._replace(x=self.x + unit * sum(shares[:n]), w=unit * share) for n, share in enumerate(shares)]

    def rows(self, *shares: float) -> list["Region"]:
        unit = self.h / sum(shares)
        return [self._replace(y=self.y + unit * sum(shares[:n]), h=unit * share) for n, share in enumerate(shares)]


class PdfPages(FPDF):
    def __init__(self, title: str) -> None:
        super().__init__(format=(210, 279))
        self.alias_nb_pages("")  # a name may be "{nb}"
        self.set_title(title)
        self.set_creator("Dice Station")
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(False)
        self.add_font("text", "", REGULAR)
        self.add_font("text", "B", BOLD)
        self._fallbacks: dict[FontFile, str] = {}  # the family under which each was added

    def content(self) -> bytes:
        return bytes(self.output())

    def begin(self, title: str, aside: str = "", *, wide: bool = False, under: str = "") -> None:
        """A new page under its heading, which may have a second line."""
        self.add_page("L" if wide else "P")
        left, right = self.take(8.5 if under else 13).columns(3, 2)
        self.put(left, title, 22, bold=True, align="L")
        self.put(right, aside, 11, align="R")
        if under:
            self.put(self.take(4.5), under, 11, bold=True, align="L")
        self.take(2)

    def room_for(self, height: float) -> bool:
        return self.y + height <= self.h - MARGIN + 3

    def take(self, height: float) -> Region:
        """The next strip down the page, or at the top of another."""
        if not self.room_for(height):
            self.add_page(same=True)
        area = Region(MARGIN, self.y, self.epw, height)
        self.set_y(area.y + height)
        return area

    def put(
        self, area: Region, cell: Cell, points: float, *, bold: bool = False, align: Literal["L", "C", "R"] = "C"
    ) -> None:
        """Text made to fit: on two lines where there is the height, then smaller, and at last cut short."""
        if not (text := self._printable("" if cell is None else str(cell))):
            return
        self.set_font("text", "B" if bold else "", points)
        room = area.w - 2 * self.c_margin
        breaks = [found.end() for found in re.finditer("[ -](?=.)", text)]
        if breaks and area.h >= points and self.get_string_width(text) > 1.25 * room:
            middle = min(breaks, key=lambda at: abs(at - len(text) / 2))
            for half, words in zip(area.rows(1, 4, 4, 1)[1:], (text[:middle], text[middle:]), strict=False):
                self.put(half, words, 0.8 * points, bold=bold, align=align)
            return
        self.set_font_size(max(min(LEAST_POINTS, points), min(points, points * room / self.get_string_width(text))))
        while len(text) > 1 and self.get_string_width(text) > room + 0.01:
            text = text[:-2] + "\N{HORIZONTAL ELLIPSIS}"
        y = self.y
        self.set_xy(area.x, area.y)
        self.cell(area.w, area.h, text, align=align)
        self.set_y(y)

    def frame(self, area: Region, *, shaded: bool = False, heavy: bool = False) -> None:
        self.set_line_width(0.45 if heavy else 0.15)
        self.set_fill_color(SHADE)
        self.rect(*area, style="DF" if shaded else "D")

    def strip(
        self, row: Row, shares: Sequence[float], height: float, points: float, *, strong: bool = False, left: int = 1
    ) -> None:
        """A row of framed cells, of which the first so many are set left."""
        for number, (area, cell) in enumerate(zip(self.take(height).columns(*shares), row, strict=True)):
            self.frame(area, shaded=strong)
            self.put(area, cell, points, bold=strong, align="L" if number < left else "C")

    def notes(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.set_font("text", "", 9.5)
            wrapped = self.multi_cell(self.epw, text=self._printable(line), dry_run=True, output="LINES")
            for part in cast(list[str], wrapped):
                self.put(self.take(4.6), part, 9.5, align="L")

    def _printable(self, text: str) -> str:
        """With a mark for each letter that no font has. The fonts for the others are added, and set to shape them."""
        parts = runs(" ".join(text.split()))
        for face in (run.face for run in parts if run.face):
            if face not in self._fallbacks:
                self._fallbacks[face] = family = f"fallback{len(self._fallbacks)}"
                self.add_font(family, "", face.path, collection_font_number=face.number)
                self.set_fallback_fonts(list(self._fallbacks.values()), exact_match=False)
        self.set_text_shaping(any(run.face for run in parts), direction="ltr")
        return "".join(run.text for run in parts)


def table_pdf(
    title: str,
    header: Row,
    rows: Sequence[Row],
    subtitle: str = "",
    notes: Sequence[str] = (),
    cut: tuple[int, str] | None = None,
) -> bytes:
    """A plain table over as many pages as it takes, with its header on each. `cut` is a line before a row, in words.

    A very wide one comes in parts, which each repeat its first three columns.
    """
    paper = PdfPages(title)
    for start in range(3, max(4, len(header)), MOST_COLUMNS):
        head, *part = ([*row[:3], *row[start : start + MOST_COLUMNS]] for row in [header, *rows])
        shares = [3 + min(40, max(len(str(cell or "")) for cell in column)) for column in zip(head, *part, strict=True)]
        left = 1 + shares.index(max(shares[:3]))  # up to the names
        blank: list[str | int | None] = [None] * len(head)
        for number, row in enumerate(part or [blank]):
            words = cut[1] if cut and cut[0] == number else ""
            if not number or not paper.room_for(13 if words else 7.5):
                paper.begin(title, subtitle, wide=sum(shares) > 100)
                paper.strip(head, shares, 8, 10, strong=True, left=left)
            if words:
                paper.strip([words], [1], 5.5, 9.5, strong=True)
            paper.strip(row, shares, 7.5, 10.5, left=left)
    paper.take(2)
    paper.notes(notes)
    return paper.content()
