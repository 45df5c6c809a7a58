"""The throws that are stored but not yet on the sheet: those of the roll in progress, and any behind it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import NamedTuple

from station.games import Dice
from station.journal.entries import Rejected, Rolled, Seen


class Queued(NamedTuple):
    seq: int  # the entry that tells of it
    foul: bool = False  # some of its dice are owed, so the next throw completes it
    dice: Dice = ()  # what it counted as, if it has been on the sheet
    opens_turn: bool = False  # the turn before it is over, and waits only for its choice


@dataclass(frozen=True)
class Backlog:
    throws: tuple[Queued, ...] = ()  # oldest first
    handover: bool = False  # a turn has ended, and the next waits for a press
    shifted: bool = False  # the sheet has changed under the throws, so the next may not be the due player's

    def after_throw(self, seq: int, entry: Seen | Rejected) -> "Backlog":
        """A new throw joins the end. Word of an earlier one takes its place, or takes it out."""
        waits = isinstance(entry, Seen) or bool(entry.owed)
        new = Queued(seq, foul=isinstance(entry, Rejected))
        if entry.throw is None:
            return replace(self, throws=(*self.throws, new)) if waits else self
        throws: list[Queued] = []
        opens_turn = False
        for throw in self.throws:
            opens_turn |= throw.opens_turn
            if throw.seq != entry.throw or waits:
                throws.append((new if throw.seq == entry.throw else throw)._replace(opens_turn=opens_turn))
                opens_turn = False
        return replace(self, throws=tuple(throws), shifted=self.shifted and bool(throws))

    def after_roll(self, entry: Rolled, turn_ended: bool) -> "Backlog":
        """A roll settles the fouls that led up to it, and the throw that it names."""
        rest = dropwhile(lambda throw: throw.foul, self.throws)
        return Backlog(tuple(throw for throw in rest if throw.seq != entry.throw), entry.by_press and turn_ended)

    def with_first(self, throws: Iterable[Queued]) -> "Backlog":
        return replace(self, throws=(*throws, *self.throws))

    def without(self, throws: Iterable[Queued]) -> "Backlog":
        gone = {throw.seq for throw in throws}
        return replace(self, throws=tuple(throw for throw in self.throws if throw.seq not in gone))

    def opening_turn(self) -> "Backlog":
        """With the first throw marked as the next turn's."""
        return replace(self, throws=(*(first._replace(opens_turn=True) for first in self.throws[:1]), *self.throws[1:]))
