"""Taking a name out of a match that others played too."""

import itertools
import re
from typing import Any

from station.games import name_key
from station.journal.entries import Opened, entry_from_json
from station.journal.sheet import Sheet

FORMER = "Former player"


def is_former(name: str) -> bool:
    return bool(re.fullmatch(rf"{FORMER} \d", name))


def without_player(sheet: Sheet, name: str) -> Sheet:
    """The same match, chained afresh, with a stand-in wherever the name stood for a person."""
    taken = set(map(name_key, sheet.match.seating))
    stand_in = next(free for n in itertools.count(1) if name_key(free := f"{FORMER} {n}") not in taken)

    def cleaned(field: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cleaned(key, inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [cleaned(field, inner) for inner in value]
        if (
            field in ("player", "players", "replacing", "by")
            and isinstance(value, str)
            and name_key(value) == name_key(name)
        ):
            return stand_in
        if field == "reason" and isinstance(value, str):
            return re.sub(rf"\b{re.escape(name)}\b", "\N{HORIZONTAL ELLIPSIS}", value, flags=re.IGNORECASE)
        return value

    first, *rest = sheet.links
    rewritten = Sheet.open(Opened(**cleaned("", first.data)), sheet.id, first.at)
    for link in rest:
        rewritten = rewritten.after(entry_from_json(cleaned("", link.data)), link.at)
    return rewritten
