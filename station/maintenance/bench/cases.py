"""Saves the throws that were asked about or corrected as a labelled folder: no names, and only the dice."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hardware.stick import new_file_on_stick
from station.errors import StationError
from station.games import Roll
from station.journal import Journal, Rolled, Sheet
from station.play.observations import ExpectedRoll, stored_reading
from station.play.pictures import decode, encode, only_the_dice

MOST_CASES, MOST_MATCHES = 500, 200  # the latest


class Case(NamedTuple):
    label: dict[str, Any]
    picture: bytes


def save_cases(journal: Journal, folder: Path) -> int:
    """Returns how many there were."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StationError(f"{folder}: already exists; name a new folder")
    sheets = (journal.sheet(listing.id) for listing in journal.listings(MOST_MATCHES))
    cases = islice((case for sheet in sheets for case in _cases(journal, sheet)), MOST_CASES)
    labels = []
    for number, case in enumerate(cases, 1):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / (picture := f"{number:03}.jpg")).write_bytes(case.picture)
        labels.append(json.dumps({"image": picture, **case.label}))
    if not labels:
        raise StationError("no throw whose picture is still kept was asked about or corrected")
    (folder / "labels.jsonl").write_text("\n".join(labels) + "\n")
    return len(labels)


def cases_to_usb(journal: Journal) -> tuple[int, Path]:
    with new_file_on_stick("dice-station-cases", "") as folder:
        return save_cases(journal, folder), folder


def _cases(journal: Journal, sheet: Sheet) -> Iterator[Case]:
    """Only where every die in the picture has a value, since a label must say what the picture shows."""
    for item in reversed(sheet.timeline.items):
        entry = sheet.entry(item.seq)
        if not (isinstance(item.move, Roll) and isinstance(entry, Rolled) and entry.reading):
            continue
        seen, counted = stored_reading(entry.reading).dice, item.move.dice
        as_read = entry.reading["verdict"] == "ok" and sorted(counted) == sorted(die.value for die in seen)
        if as_read or len(seen) != len(counted) or not (picture := journal.evidence.get(sheet.id, entry.picture)):
            continue
        values = list(counted)
        for die in seen:
            if die.kept and not die.size and die.value in values:  # kept out of sight
                values.remove(die.value)
        if (image := decode(picture)) is not None:
            label = {"die": ExpectedRoll.by(sheet.match).die, "values": values, "read": entry.reading}
            yield Case(label, encode(only_the_dice(image, seen)))
