"""Game and match sheets laid out like the printed pads. Empty cells stay empty, to go on in pencil."""

from typing import cast

from station.exports.grid import Grid, game_grid, match_grid
from station.exports.pdf_page import PdfPages, Region
from station.games import MAX_PLAYERS, Game, Match, Round, TwelvzUpCard
from station.journal import Sheet
from station.journal.clock import local_date

DASH = "\N{EN DASH}"
YARDZEE_COLUMNS = 6  # the fewest on a sheet
HOW_TO_SCORE = {
    **{name: f"Add the {face}s" for face, name in enumerate(("Ones", "Twos", "Threes", "Fours", "Fives", "Sixes"), 1)},
    "Bonus": "35 for 63 or more",
    "3 of a Kind": "Add all dice",
    "4 of a Kind": "Add all dice",
    "Full House": "25",
    "Small Straight": "30 for 4 in a row",
    "Large Straight": "40 for 5 in a row",
    "YARDzee": "50 for 5 alike",
    "Chance": "Add all dice",
    "YARDzee Bonus": "100 for another",
}


def sheet_pdf(sheet: Sheet) -> bytes:
    """A page for each game that has begun, and one for the match."""
    match, date = sheet.match, f"Date: {local_date(sheet.links[0].at)}"
    paper = PdfPages(f"{match.setup.card.TITLE}: {', '.join(match.seating)}")
    for number, game in enumerate(match.games_begun, 1):
        table = game_grid(match, number)
        if match.setup.card is TwelvzUpCard:
            paper.begin(table.title, date, wide=True)
            _twelvz_up(paper, game)
        else:
            paper.begin(table.title, date)
            _yardzee(paper, table, game)
        _foot(paper, sheet, sheet.attested.get(number))
        paper.notes([*table.notes, *sheet.corrections(number)])
    if match.setup.games > 1:
        table = match_grid(match)
        paper.begin(table.title, date, wide=True)
        _match(paper, table, match)
        _foot(paper, sheet, sheet.attested_by if match.finished else None)
        paper.notes([*table.notes, *["Revised after it was first attested."] * sheet.revised])
    return paper.content()


def _twelvz_up(paper: PdfPages, game: Game) -> None:
    shares = (1.9, *[1.0] * TwelvzUpCard.TURNS, 0.85)
    header = ["Player", *(f"Round {n}" for n in range(1, TwelvzUpCard.TURNS + 1)), "Bonus Box"]
    paper.strip(header, shares, 7, 9.5, strong=True)
    cards = cast(tuple[TwelvzUpCard, ...], game.cards)
    for card in (*cards, *[TwelvzUpCard("")] * (MAX_PLAYERS - len(cards))):
        name, *rounds, bonus_box = areas = paper.take(16.8).columns(*shares)
        paper.put(name, card.name, 13, bold=True, align="L")
        for number, area in enumerate(rounds):
            round_ = card.written[number] if number < len(card.written) else None
            _round_box(paper, area, round_, card.cumulative[number] if number < card.turns_played else None)
        paper.put(bonus_box, game.bonus(card.name) or None, 18, bold=True)
        for area in areas:
            paper.frame(area, heavy=True)


def _round_box(paper: PdfPages, box: Region, round_: Round | None, total: int | None) -> None:
    """Six cells: the two rolls, the three bonuses on a shaded row, and the running total."""
    top, middle, bottom = box.rows(6, 4.6, 6.2)
    rolls = (round_.first, round_.second) if round_ else (None, None)
    bonuses = round_.bonuses if round_ else (0, 0, 0)
    for area, roll in zip(top.columns(1, 1), rolls, strict=True):
        paper.frame(area)
        paper.put(area, roll, 11.5)
    for area, bonus, known in zip(middle.columns(1, 1, 1), bonuses, (*rolls, rolls[1]), strict=True):
        paper.frame(area, shaded=True)
        paper.put(area, known and (bonus or DASH), 9)
    paper.put(bottom, total, 12.5, bold=True)


def _yardzee(paper: PdfPages, table: Grid, game: Game) -> None:
    """A card's sums are written once it is full."""
    full = [card.turns_played == card.TURNS for card in game.cards]
    spare = [None] * (YARDZEE_COLUMNS + 1 - len(table.header))
    shares = (1.55, 1.5, *[1.0] * (len(table.header) - 1 + len(spare)))
    paper.strip(["", "How to score", *table.header[1:], *spare], shares, 11, 10, strong=True, left=2)
    for number, group in enumerate(table.groups):
        for label, *cells in group:
            sums = number % 2 == 1
            cells = [cell if done or not sums else None for cell, done in zip(cells, full, strict=True)]
            paper.strip([label, HOW_TO_SCORE.get(str(label)), *cells, *spare], shares, 9.6, 11, strong=sums, left=2)
    if not game.finished:
        paper.notes([f"So far: {', '.join(f'{card.name} {card.total}' for card in game.cards)}."])


def _match(paper: PdfPages, table: Grid, match: Match) -> None:
    """A game's column is written once it is finished, and the sums once they all are."""
    finished = sum(game.finished for game in match.games)
    written = len(table.header) if finished == match.setup.games or match.finished else 1 + finished
    shares = (2.0, *[1.0] * (len(table.header) - 1))
    paper.strip(table.header, shares, 10, 12, strong=True)
    (rows,) = table.groups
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
