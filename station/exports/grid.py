"""Rows of cells, which the terminal, CSV, PDF and web pages each lay out in their own way."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

Cell = str | int | None
Row = Sequence[Cell]


@dataclass(frozen=True)
class Grid:
    title: str
    header: Row
    groups: Sequence[Sequence[Row]]  # rows that belong together
    notes: Sequence[str] = ()
    sums: Collection[int] = ()  # the groups, counted from 0, whose rows add up the others
