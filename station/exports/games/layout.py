"""The usual sheet: the card's rows, with a column for each player."""

from itertools import groupby
from typing import TYPE_CHECKING

from station.exports.grid import Grid, Row
from station.games import Game
from station.games.sheet import sheet_lines

if TYPE_CHECKING:
    from station.exports.pdf_page import PdfPages

LEAST_COLUMNS = 6  # on a printed sheet


class Layout:
    wide = False  # whether the printed page lies on its side

    def grid(self, game: Game) -> Grid:
        groups: list[list[Row]] = []
        sums = set()
        for is_sum, lines in groupby(sheet_lines(game.cards), key=lambda line: line.is_sum):
            if is_sum:
                sums.add(len(groups))
            groups.append([[line.label, *line.values] for line in lines])
        return Grid("", [game.setup.card.SHEET_HEADING, *game.order], groups, sums=sums)

    def print(self, paper: "PdfPages", game: Game) -> None:
        """A card's sums are written once it is full, so that a part-filled sheet can go on in pencil."""
        lines, full = sheet_lines(game.cards), [game.played_out(card) for card in game.cards]
        spare = [None] * (LEAST_COLUMNS - len(game.cards))
        helps = 1 if any(line.help for line in lines) else 0  # columns of them
        shares = (1.55, *[1.5] * helps, *[1.0] * (len(game.cards) + len(spare)))
        header = ["", *["How to score"] * helps, *game.order, *spare]
        paper.strip(header, shares, 11, 10, strong=True, left=1 + helps)
        for line in lines:
            values = [
                None if line.is_sum and not done else value for value, done in zip(line.values, full, strict=True)
            ]
            row = [line.label, *[line.help] * helps, *values, *spare]
            paper.strip(row, shares, 9.6, 11, strong=line.is_sum, left=1 + helps)
        if not game.finished:
            paper.notes([f"So far: {', '.join(f'{card.name} {card.total}' for card in game.cards)}."])
