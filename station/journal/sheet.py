"""The fold from a match's entries to its sheet. Nothing here touches a disk."""

import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from station.games import Attend, Fill, Join, Match, Roll, RuleError, Start
from station.games.wording import describe_move
from station.journal.chain import ChainError, Link, check_chain, next_link
from station.journal.corrections import corrected
from station.journal.entries import (
    SIMULATED,
    Attended,
    Attested,
    Changed,
    Closed,
    Disputed,
    Edit,
    Entry,
    Filled,
    Joined,
    Noted,
    Opened,
    Redone,
    Rejected,
    Rolled,
    Ruled,
    Started,
    Undone,
    Voided,
)
from station.journal.timeline import Counted, Item, Timeline, stage_of
from station.journal.wording import consequences, describe_edit, note_on_the_sheet

MAX_ENTRIES = 10_000  # an eight-player match takes about 500
MAX_CORRECTIONS = 500  # each one plays the match again from its start
UNDO_DEPTH = 500


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """One level of undo or redo: the timeline to go back to, and what that takes back, in words."""

    timeline: Timeline
    what: str


@dataclass(frozen=True, repr=False)
class Sheet:
    """A match as its journal tells it. `after` returns the next sheet, so it also previews a correction.

    >>> from station.games.catalogue import DEFAULT_GAME
    >>> sheet = Sheet.open(Opened(game=DEFAULT_GAME, players=("Denise", "Larry")))
    >>> sheet = sheet.after(Rolled(dice=(3,))).after(Rolled(dice=(5,)))  # the roll-off
    >>> sheet.match.game.order, sheet.after(Changed(target=2, dice=(6,))).match.game.order
    (('Larry', 'Denise'), ('Denise', 'Larry'))
    """

    opened: Opened
    links: tuple[Link, ...]
    timeline: Timeline
    notices: tuple[str, ...] = ()  # what the table should be told about the last entry
    attested: Mapping[int, str] = field(default_factory=dict)  # game number -> who attested it
    revised: bool = False  # an attested game has been changed since
    dispute: Disputed | None = None
    closed: bool = False
    edits: int = 0  # the corrections made, undone ones included
    undo_steps: tuple[Step, ...] = field(default=(), compare=False)
    redo_steps: tuple[Step, ...] = field(default=(), compare=False)

    @classmethod
    def open(cls, opened: Opened, match_id: str | None = None, at: str | None = None) -> "Sheet":
        return cls.fold([next_link(match_id or secrets.token_hex(6), None, opened, at)])

    @classmethod
    def fold(cls, links: Iterable[Link]) -> "Sheet":
        """The sheet of a whole chain, or ChainError naming the first entry that is altered or breaks the rules."""
        rest = iter(links)
        first = next(rest, None)
        if first is None:
            raise ChainError(1, "is missing")
        check_chain([first])
        if not isinstance(first.entry, Opened):
            raise ChainError(1, "does not open a match")
        if not re.fullmatch(r"[\w-][\w.-]{0,63}", first.match, re.ASCII):
            raise ChainError(1, "needs a match id of 1 to 64 letters, digits, dots or hyphens")
        sheet = cls(first.entry, (first,), Timeline.start(first.entry.setup))
        return sheet.extended(rest)

    def extended(self, links: Iterable[Link]) -> "Sheet":
        """The sheet with further links that were written elsewhere."""
        sheet = self
        for link in links:
            check_chain([link], sheet.links[-1])
            try:
                sheet = sheet._with(link)
            except RuleError as error:
                raise ChainError(link.seq, f"breaks the rules: {error}") from None
        return sheet

    def after(self, entry: Entry, at: str | None = None) -> "Sheet":
        """The sheet with one more entry, or RuleError saying why it is not allowed."""
        if isinstance(entry, Rolled | Rejected | Filled) and not entry.player and self.match.waiting:
            entry = entry.model_copy(update={"player": self.match.waiting.player})
        return self._with(next_link(self.id, self.links[-1], entry, at))

    @property
    def id(self) -> str:
        return self.links[0].match

    @property
    def seq(self) -> int:
        """The number of the latest entry."""
        return len(self.links)

    @property
    def match(self) -> Match:
        return self.timeline.match

    @property
    def moves(self) -> list[Counted]:
        """The rolls and choices of box that count, in the order of play."""
        return [counted for counted in self.timeline.counted if isinstance(counted.item.move, Roll | Fill)]

    @property
    def rejected(self) -> list[Link]:
        return [link for link in self.links if isinstance(link.entry, Rejected)]

    @property
    def simulated(self) -> bool:
        """Whether the simulator threw any of its dice."""
        return any(isinstance(link.entry, Rolled) and link.entry.die.startswith(SIMULATED) for link in self.links)

    @property
    def would_undo(self) -> str | None:
        """What Undone would take back, in words; None if nothing can be."""
        return self.undo_steps[-1].what if self.undo_steps and not self.dispute else None

    @property
    def would_redo(self) -> str | None:
        return self.redo_steps[-1].what if self.redo_steps and not self.dispute else None

    @property
    def attested_by(self) -> str | None:
        """Who attested the sheet, if that covers every finished game."""
        names = [self.attested.get(number) for number, game in enumerate(self.match.games, 1) if game.finished]
        return names[-1] if names and all(names) else None

    def corrections(self, game: int) -> list[str]:
        """The corrections that stand in game 1, 2 or 3, in words."""
        return [words for number, words in self.timeline.corrections if number == game]

    def entry(self, seq: int) -> Entry:
        """An entry as first written: for a roll, its pictures and what the reader saw."""
        if not 1 <= seq <= self.seq:
            raise RuleError(f"there is no entry {seq}")
        return self.links[seq - 1].entry

    def as_json(self) -> dict[str, Any]:
        """The result, and the chain from which anyone can work it out again."""
        about = {"id": self.id, "started": self.links[0].at, "attested_by": self.attested_by, "revised": self.revised}
        return about | self.match.as_json() | {"journal": [link.as_json() for link in self.links]}

    def _with(self, link: Link) -> "Sheet":
        if link.seq > MAX_ENTRIES:
            raise RuleError(f"a match holds at most {MAX_ENTRIES} entries")
        sheet = replace(self, links=(*self.links, link), notices=())
        entry = link.entry
        if self.dispute and isinstance(entry, Rolled | Filled | Undone | Redone | Attested | Disputed):
            raise RuleError("play is stopped until the dispute has been ruled on")
        match entry:
            case Opened():
                raise RuleError("the match is already open")
            case Rolled() | Filled() | Attended() | Joined() | Started():
                return sheet._played(entry)
            case Undone():
                step, rest = _pop(self.undo_steps, "undo")
                redo = (*self.redo_steps, Step(self.timeline, step.what))
                return replace(sheet._revised_to(step.timeline), undo_steps=rest, redo_steps=redo)
            case Redone():
                step, rest = _pop(self.redo_steps, "redo")
                undo = (*self.undo_steps, Step(self.timeline, step.what))
                return replace(sheet._revised_to(step.timeline), undo_steps=undo, redo_steps=rest)
            case Attested():
                finished = [number for number, game in enumerate(self.match.games, 1) if game.finished]
                if not finished or not entry.by.strip():
                    raise RuleError("attesting takes a finished game and somebody's name")
                return replace(sheet, attested=dict.fromkeys(finished, entry.by) | dict(self.attested))
            case Disputed():
                if entry.target is not None:
                    self.entry(entry.target)
                return replace(sheet, dispute=entry)
            case Ruled():
                return replace(sheet._ruled(entry), dispute=None, undo_steps=(), redo_steps=())
            case Closed():
                return replace(sheet, closed=True)
            case Rejected() | Noted():
                return sheet
            case _:
                return sheet._edited(entry)

    def _played(self, entry: Rolled | Filled | Attended | Joined | Started) -> "Sheet":
        waiting = self.match.waiting
        if waiting is None:
            raise RuleError("the game is already over")
        match entry:
            case Rolled():
                item = Item(self.seq, stage_of(waiting), Roll(entry.player, entry.dice), entry.source)
            case Filled():
                item = Item(self.seq, stage_of(waiting), Fill(entry.player, entry.box))
            case Attended():
                item = Item(self.seq, stage_of(waiting), Attend(entry.player, entry.status))
            case Joined():
                item = Item(self.seq, stage_of(waiting), Join(entry.player, entry.replacing))
            case Started():
                item = Item(self.seq, stage_of(waiting), Start(entry.player))
        timeline = self.timeline.add(item)
        released = len(timeline.counted) - len(self.timeline.counted) - 1
        notices = (f"{released} held {'move counts' if released == 1 else 'moves count'} now.",) if released > 0 else ()
        what = describe_move(self.match.setup.card, item.move)
        return replace(self._undoable(what), timeline=timeline, notices=notices, closed=False)

    def _edited(self, edit: Edit) -> "Sheet":
        if self.edits == MAX_CORRECTIONS:
            raise RuleError(f"a match takes at most {MAX_CORRECTIONS} corrections")
        timeline = corrected(self.timeline, edit, self.seq)
        timeline = replace(timeline, corrections=(*timeline.corrections, note_on_the_sheet(self.timeline, edit)))
        sheet = self._undoable(describe_edit(self.timeline, edit))._revised_to(timeline)
        return replace(sheet, edits=self.edits + 1, notices=(*consequences(self.timeline, timeline), *sheet.notices))

    def _ruled(self, ruling: Ruled) -> "Sheet":
        if ruling.decision == "uphold":
            return self
        target = ruling.target or (self.dispute and self.dispute.target)
        if not target:
            raise RuleError("this ruling must name a roll")
        throw = self.entry(target)
        change = Changed(target=target, dice=ruling.dice, box=ruling.box, by=ruling.by, reason=ruling.reason)
        if ruling.decision == "change":
            return self._admitted(throw, change) if isinstance(throw, Rejected) else self._edited(change)
        if isinstance(throw, Rejected):
            return self
        return self._edited(Voided(target=target, by=ruling.by, reason=ruling.reason))

    def _admitted(self, throw: Rejected, change: Changed) -> "Sheet":
        """Count a rejected throw after all, in place of the roll that was made for it, if there has been one."""
        for item in self.timeline.items:
            if item.seq > change.target and item.player == throw.player and isinstance(item.move, Roll):
                return self._edited(change.model_copy(update={"target": item.seq}))
        return self._played(Rolled(player=throw.player, dice=change.dice, source="corrected"))

    def _undoable(self, what: str) -> "Sheet":
        return replace(self, undo_steps=(*self.undo_steps, Step(self.timeline, what))[-UNDO_DEPTH:], redo_steps=())

    def _revised_to(self, timeline: Timeline) -> "Sheet":
        """Move to a changed timeline, cancelling the attestation of each game that it touches."""
        old, new = self.match, timeline.match

        def stands(number: int) -> bool:
            same_game = new.games[number - 1 : number] == old.games[number - 1 : number]
            return same_game and (number < old.setup.games or new.tie_break == old.tie_break)

        attested = {number: name for number, name in self.attested.items() if stands(number)}
        if attested == self.attested:
            return replace(self, timeline=timeline)
        notices = ("The sheet has changed, so it must be attested again.",)
        return replace(self, timeline=timeline, attested=attested, revised=True, notices=notices)


def _pop(steps: tuple[Step, ...], verb: str) -> tuple[Step, tuple[Step, ...]]:
    if not steps:
        raise RuleError(f"there is nothing to {verb}")
    return steps[-1], steps[:-1]
