"""Remembers what was worked out from each table's sheet, until that sheet changes."""

from collections.abc import Callable
from typing import TypeVar

from station.journal import Sheet

MOST_SHEETS = 2000
T = TypeVar("T")


def per_sheet(work: Callable[[Sheet], T]) -> Callable[[Sheet], T]:
    latest: dict[str, tuple[str, T]] = {}

    def remembered(sheet: Sheet) -> T:
        head, known = sheet.links[-1].hash, latest.get(sheet.id)
        if not known or known[0] != head:
            if len(latest) > MOST_SHEETS:
                latest.clear()
            known = latest[sheet.id] = head, work(sheet)
        return known[1]

    return remembered
