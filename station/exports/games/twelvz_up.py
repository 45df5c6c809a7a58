"""The Twelvz Up sheet: a row of rounds for each player."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from station.exports.games.layout import Layout
from station.exports.grid import Cell, Grid, Row
from station.games import MAX_PLAYERS, Game, TwelvzUpCard
from station.games.twelvz_up import RoundCells

if TYPE_CHECKING:
    from station.exports.pdf_page import PdfPages, Region

ROUNDS = range(1, TwelvzUpCard.TURNS + 1)


class TwelvzUpLayout(Layout):
    wide = True

    def grid(self, game: Game) -> Grid:
        def row(name: str, label: str, cells: Sequence[Cell], bonus_box: Cell = None) -> Row:
            return [name, label, *cells, *[None] * (len(ROUNDS) - len(cells)), bonus_box]

        groups = [
            [
                row(card.name, "First roll", [each.first for each in card.written]),
                row(card.name, "Second roll", [each.second for each in card.written]),
                row(card.name, "Bonuses", [sum(each.bonuses) for each in card.rounds]),
                row(card.name, "Total", card.cumulative, game.bonus(card.name) or None),
            ]
            for card in cast(tuple[TwelvzUpCard, ...], game.cards)
        ]
        return Grid("", ["Player", "Round", *ROUNDS, "Bonus Box"], groups)

    def print(self, paper: "PdfPages", game: Game) -> None:
        shares = (1.9, *[1.0] * len(ROUNDS), 0.85)
        paper.strip(["Player", *(f"Round {n}" for n in ROUNDS), "Bonus Box"], shares, 7, 9.5, strong=True)
        cards = cast(tuple[TwelvzUpCard, ...], game.cards)
        for card in (*cards, *[TwelvzUpCard("")] * (MAX_PLAYERS - len(cards))):
            regions = paper.take(16.8).columns(*shares)
            name, *rounds, bonus_box = regions
            paper.put(name, card.name, 13, bold=True, align="L")
            for region, cells in zip(rounds, card.cells, strict=True):
                _round_box(paper, region, cells)
            paper.put(bonus_box, game.bonus(card.name) or None, 18, bold=True)
            for region in regions:
                paper.frame(region, heavy=True)


def _round_box(paper: "PdfPages", whole: "Region", cells: RoundCells) -> None:
    top, middle, bottom = whole.rows(6, 4.6, 6.2)
    for region, roll in zip(top.columns(1, 1), cells.rolls, strict=True):
        paper.frame(region)
        paper.put(region, roll, 11.5)
    for region, bonus in zip(middle.columns(1, 1, 1), cells.bonuses, strict=True):
        paper.frame(region, shaded=True)
        paper.put(region, bonus, 9)
    paper.put(bottom, cells.total, 12.5, bold=True)


PART = TwelvzUpLayout()
