"""Game and match sheets laid out like the printed pads. Empty cells stay empty, to go on in pencil."""

from station.exports.games import layout_of
from station.exports.grid import Grid
from station.exports.occasion import AT_HOME, Occasion
from station.exports.pdf_page import PdfPages
from station.exports.sheets import game_grid, match_grid
from station.games import MAX_PLAYERS, Match
from station.journal import Sheet
from station.journal.clock import local_date


def sheet_pdf(sheet: Sheet, occasion: Occasion = AT_HOME) -> bytes:
    """A page for each game that has begun, and one for the match."""
    match, date = sheet.match, f"Date: {local_date(sheet.links[0].at)}"
    date = ("Simulated dice. " if sheet.simulated else "") + date
    revised = ["Revised after it was first attested."] if sheet.revised or occasion.revised else []
    paper = PdfPages(f"{match.setup.card.TITLE}: {', '.join(match.seating)}")
    for number, game in enumerate(match.games_begun, 1):
        grid = game_grid(match, number, occasion)
        layout = layout_of(match.setup.game)
        paper.begin(grid.title, date, wide=layout.wide, under=occasion.title)
        layout.print(paper, game)
        _foot(paper, sheet, sheet.attested.get(number))
        paper.notes([*grid.notes, *sheet.corrections(number), *(revised if match.setup.games == 1 else [])])
    if match.setup.games > 1:
        grid = match_grid(match, occasion)
        paper.begin(grid.title, date, wide=True, under=occasion.title)
        _match(paper, grid, match)
        _foot(paper, sheet, sheet.attested_by if match.finished else None)
        paper.notes([*grid.notes, *revised])
    return paper.content()


def _match(paper: PdfPages, grid: Grid, match: Match) -> None:
    """A game's column is written once it is finished, and the sums once they all are."""
    finished = sum(game.finished for game in match.games)
    written = len(grid.header) if finished == match.setup.games or match.finished else 1 + finished
    shares = (2.0, *[1.0] * (len(grid.header) - 1))
    paper.strip(grid.header, shares, 10, 12, strong=True)
    (rows,) = grid.groups
    for row in (*rows, *[[]] * (MAX_PLAYERS - len(rows))):
        paper.strip([*row[:written], *[None] * len(shares)][: len(shares)], shares, 15, 16)


def _foot(paper: PdfPages, sheet: Sheet, attested_by: str | None) -> None:
    paper.take(3)
    scorer, _, attest = paper.take(7).columns(10, 1, 10)
    for area, label, name in ((scorer, "Scorer", f"Dice Station, game {sheet.id}"), (attest, "Attest", attested_by)):
        caption, blank = area._replace(w=16), area._replace(x=area.x + 16, w=area.w - 16)
        paper.put(caption, label, 11, bold=True, align="L")
        paper.put(blank, name, 11, align="L")
        paper.set_line_width(0.2)
        paper.line(blank.x, blank.y + blank.h - 1, blank.x + blank.w, blank.y + blank.h - 1)
    paper.take(1.5)
