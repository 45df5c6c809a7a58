"""Which die each roll was made with. A station notes its die when it takes a table, and again after a swap."""

from bisect import bisect
from collections import defaultdict
from dataclasses import replace

from station.journal import Noted, Sheet, Tally, tallies
from station.journal.timeline import Counted

DIE = "die"


def die_notes(sheet: Sheet) -> list[tuple[int, str]]:
    notes = ((link.seq, link.entry) for link in sheet.links)
    return [
        (seq, str(note.data.get("name"))[:100]) for seq, note in notes if isinstance(note, Noted) and note.kind == DIE
    ]


def tallies_by_die(sheet: Sheet) -> list[Tally]:
    notes = [(0, "Pencil and paper"), *die_notes(sheet)]
    thrown: defaultdict[str, list[Counted]] = defaultdict(list)
    for counted in sheet.timeline.counted:
        thrown[notes[bisect(notes, counted.item.seq, key=lambda note: note[0]) - 1][1]].append(counted)
    return [
        replace(tally, die=die)
        for die, moves in thrown.items()
        for tally in tallies(replace(sheet, timeline=replace(sheet.timeline, counted=tuple(moves))))
    ]
