"""Which die each roll was made with. A station notes its die when it takes a table, and again after a swap."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from station.journal import Noted, Sheet, Tally, tallies
from station.journal.timeline import Counted

DIE, PAPER, UNNAMED = "die", "Pencil and paper", "An unnamed die"


def die_notes(sheet: Sheet) -> list[tuple[int, str]]:
    notes = ((link.seq, link.entry) for link in sheet.links)
    return [
        (seq, str(note.data.get("name"))[:100]) for seq, note in notes if isinstance(note, Noted) and note.kind == DIE
    ]


def die_at(notes: Sequence[tuple[int, str]], seq: int) -> str:
    """A roll that got in ahead of a station's first note was made with that die too."""
    return notes[max(0, bisect(notes, seq, key=lambda note: note[0]) - 1)][1] if notes else ""


def tallies_by_die(sheet: Sheet) -> list[Tally]:
    notes = die_notes(sheet)
    thrown: defaultdict[str, list[Counted]] = defaultdict(list)
    for counted in sheet.timeline.counted:
        item = counted.item
        on_paper = item.source == "paper" or (item.source == "hand" and not notes)
        thrown[PAPER if on_paper else die_at(notes, item.seq) or UNNAMED].append(counted)
    return [
        replace(tally, die=die)
        for die, moves in thrown.items()
        for tally in tallies(replace(sheet, timeline=replace(sheet.timeline, counted=tuple(moves))))
        if any(tally.counts)
    ]
