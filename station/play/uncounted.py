"""The throws of a match that are not on its sheet, each once, with the latest word of why."""

from typing import NamedTuple

from station.games import Dice
from station.journal import Rejected, Rested, Rolled, Seen, Sheet, ThrowEntry
from station.play.observations import stored_reading


class Uncounted(NamedTuple):
    seq: int
    player: str  # if it is known
    dice: Dice
    status: str
    why: str


def uncounted(sheet: Sheet) -> list[Uncounted]:
    """In the order in which they were thrown."""
    on_sheet = {sheet.origin(item.seq) for item in sheet.timeline.items if not item.is_gap}
    waiting = {throw.seq for throw in sheet.backlog.throws if not throw.foul}
    off_turn = {item.seq: item for item in (*sheet.timeline.held, *sheet.timeline.surplus)}
    latest = {sheet.origin(link.seq): link for link in sheet.links if isinstance(link.entry, ThrowEntry)}
    queued = {sheet.origin(seq): sheet.links[seq - 1] for seq in waiting}
    found = []
    for origin, link in sorted((latest | queued).items()):
        entry = link.entry
        if isinstance(entry, ThrowEntry) and (origin not in on_sheet or link.seq in off_turn):
            status, why = ("kept", "It is waiting for its turn") if link.seq in waiting else _why(entry)
            if link.seq in off_turn:
                status, why = "set aside", "A correction has left it with no place, for now"
            found.append(
                Uncounted(link.seq, entry.player, _dice(entry, sheet.match.setup.card.SETS_ASIDE), status, why)
            )
    return found


def _why(entry: ThrowEntry) -> tuple[str, str]:
    if isinstance(entry, Rejected):
        return "not counted", entry.reason
    if isinstance(entry, Rested):
        return "no throw seen", "The dice lay so, but were not seen to be thrown"
    return "taken back", "It was undone or deleted"


def _dice(entry: ThrowEntry, only_thrown: bool) -> Dice:
    if only_thrown and entry.reading and not isinstance(entry, Rolled):
        return tuple(die.value for die in stored_reading(entry.reading).dice if not die.kept)
    if isinstance(entry, Rolled | Rested):
        return entry.dice
    if isinstance(entry, Seen) and entry.options:
        return entry.options[0]
    return tuple(die.value for die in stored_reading(entry.reading).dice)
