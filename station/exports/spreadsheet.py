"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Sequence

from station.exports.grid import Row
from station.exports.occasion import AT_HOME, Occasion
from station.exports.sheets import grids
from station.games import Match, name_key

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that a spreadsheet would run as a formula gets an apostrophe."""
    text = io.StringIO()
    # All text is quoted, so that it stays one cell where semicolons are the separator too.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def sheet_csv(match: Match, occasion: Occasion = AT_HOME) -> bytes:
    """One table under another, with every row as wide as the widest."""
    rows: list[Row] = []
    for grid in grids(match, occasion):
        body = (row for group in grid.groups for row in group)
        rows += [[], [grid.title], grid.header, *body, *([note] for note in grid.notes)]
    width = max(map(len, rows))
    return csv_bytes([*row, *[None] * (width - len(row))] for row in rows[1:])


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and (cell.startswith(("\t", "\r")) or name_key(cell).startswith(FORMULA_STARTS))
    return f"'{cell}" if risky else cell
