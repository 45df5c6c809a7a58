"""Tables as plain text in columns."""

from collections.abc import Iterator

from rich.cells import cell_len

from station.exports.grid import Grid, Row
from station.exports.sheets import grids
from station.games import Match


def sheet_text(match: Match) -> str:
    return "\n\n".join(map(grid_text, grids(match)))


def grid_text(grid: Grid) -> str:
    """Columns of words are set left, and the others right. A group's first column says a thing once."""
    rows = [row for group in grid.groups for row in group]
    columns = list(zip(grid.header, *rows, strict=True))
    widths = [max(3, *(cell_len(_text(cell)) for cell in column)) for column in columns]
    wordy = [any(isinstance(cell, str) and not _is_figure(cell) for cell in column[1:]) for column in columns]

    def line(row: Row) -> str:
        cells = zip(map(_text, row), widths, wordy, strict=True)
        padded = ((text, " " * (width - cell_len(text)), left) for text, width, left in cells)
        return "  ".join(text + pad if left else pad + text for text, pad, left in padded).rstrip()

    def lines() -> Iterator[str]:
        rule = "-" * max(cell_len(line(row)) for row in (grid.header, *rows))
        yield from (grid.title, line(grid.header), rule)
        for group in grid.groups:
            for above, row in zip([[None], *group], group, strict=False):
                yield line([None if row[0] == above[0] else row[0], *row[1:]])
            yield rule
        yield from grid.notes

    return "\n".join(lines()).strip("\n")


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)


def _is_figure(text: str) -> bool:
    return text.strip("<>%").replace(".", "", 1).isdigit()
