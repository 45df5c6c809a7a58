"""Taking a name out of a match that others played too."""

import itertools
import re
from collections.abc import Collection, Sequence
from typing import Any

from station.games import name_key
from station.journal.chain import Link, sealed_link
from station.journal.entries import ThrowEntry
from station.journal.sheet import Sheet

FORMER = "Former player"
PEOPLE = ("player", "players", "replacing", "by")  # the fields that hold a name


def is_former(name: str) -> bool:
    return bool(re.fullmatch(rf"{FORMER} \d", name))


def mention_of(names: Collection[str]) -> re.Pattern[str]:
    """Finds any of these names in a text."""
    longest_first = sorted(names, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE)


def without_names(links: Sequence[Link], names: Collection[str], mentions: Collection[str] = ()) -> list[Link]:
    """The chain with a stand-in for each of these players. `mentions` are other names to take out of free text."""
    seated = (name for link in links for name in (link.data.get("player"), *link.data.get("players", ())) if name)
    taken = set(map(name_key, seated))
    free = (name for number in itertools.count(1) if name_key(name := f"{FORMER} {number}") not in taken)
    stand_ins, mention = dict(zip(map(name_key, names), free, strict=False)), mention_of([*names, *mentions])

    def cleaned(field: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cleaned(key, inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [cleaned(field, inner) for inner in value]
        if isinstance(value, str) and field in PEOPLE and name_key(value) in stand_ins:
            return stand_ins[name_key(value)]
        if isinstance(value, str) and field in ("reason", "by"):
            return mention.sub("\N{HORIZONTAL ELLIPSIS}", value)
        return value

    rewritten: list[Link] = []
    for link in links:
        previous = rewritten[-1] if rewritten else None
        rewritten.append(sealed_link(link.match, link.version, previous, cleaned("", link.data), link.at))
    return rewritten


def others_pictures(sheet: Sheet) -> set[str]:
    """The pictures of throws that are known to be those of somebody who is still named."""
    counted_for = {item.seq: item.player for item in sheet.timeline.items}
    theirs, others = set[str](), set[str]()
    for link in sheet.links:
        if isinstance(entry := link.entry, ThrowEntry) and entry.player:
            former = is_former(entry.player) or is_former(counted_for.get(link.seq, ""))
            (theirs if former else others).update((entry.picture, *entry.moments))
    return others - theirs
