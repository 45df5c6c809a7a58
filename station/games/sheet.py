"""A game's sheet as rows with a cell for each player. The screen, the pages and the exports only lay these out."""

from collections.abc import Sequence
from typing import NamedTuple

from station.games.card import Card, SheetRow


class SheetLine(NamedTuple):
    label: str
    is_sum: bool
    help: str
    cells: tuple[SheetRow | None, ...]  # None for a player who has no such row yet

    @property
    def values(self) -> list[int | None]:
        return [cell.value if cell else None for cell in self.cells]


def sheet_lines(cards: Sequence[Card]) -> list[SheetLine]:
    """The rows are those of the longest card."""
    columns = [{row.label: row for row in card.rows()} for card in cards]
    return [
        SheetLine(label, row.is_sum, row.help, tuple(column.get(label) for column in columns))
        for label, row in max(columns, key=len).items()
    ]
