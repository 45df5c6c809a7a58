"""Remembers what was worked out from each table's sheet, until that sheet changes."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from station.journal import Sheet

MOST_SHEETS = 2000
P = ParamSpec("P")
T = TypeVar("T")


def per_sheet(work: Callable[Concatenate[Sheet, P], T]) -> Callable[Concatenate[Sheet, P], T]:
    latest: dict[str, tuple[object, T]] = {}

    def remembered(sheet: Sheet, /, *arguments: P.args, **named: P.kwargs) -> T:
        given, known = (sheet.links[-1].hash, arguments, named), latest.get(sheet.id)
        if not known or known[0] != given:
            if len(latest) > MOST_SHEETS:
                latest.clear()
            known = latest[sheet.id] = given, work(sheet, *arguments, **named)
        return known[1]

    return remembered
