"""The fold from a match's entries to its sheet. Nothing here touches a disk."""

import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from station.games import Attend, Fill, Join, Match, Roll, RuleError, Start
from station.games.wording import describe_move
from station.journal.backlog import Backlog, Queued
from station.journal.chain import ChainError, Link, check_chain, next_link
from station.journal.corrections import admitted, corrected, moves_since
from station.journal.entries import (
    SIMULATED,
    Admitted,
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
    Passed,
    Redone,
    Rejected,
    Rested,
    Rolled,
    Ruled,
    Seen,
    Started,
    Stopped,
    ThrowEntry,
    Undone,
    Voided,
)
from station.journal.timeline import Counted, Item, Timeline, stage_of
from station.journal.wording import consequences, describe_edit, note_on_the_sheet

MAX_ENTRIES = 10_000  # an eight-player match takes about 500
MAX_CORRECTIONS = 500  # each one plays the match again from its start
UNDO_DEPTH = 500
PASSING = "the pass"


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """One level of undo or redo: the timeline to go back to, and what that takes back, in words."""

    timeline: Timeline
    what: str
    handover: bool = False  # as it was then
    taken: tuple[Queued, ...] = ()  # from the backlog by the move, or by the rolls that it released
    given: tuple[Queued, ...] = ()  # to the backlog

    def reversed(self, sheet: "Sheet") -> "Step":
        """The step that leads back to this sheet."""
        return Step(sheet.timeline, self.what, sheet.backlog.handover, self.given, self.taken)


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
    backlog: Backlog = field(default_factory=Backlog)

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
        behind = isinstance(entry, Rejected) and entry.owed and entry.throw is None and self.behind
        if isinstance(entry, Rolled | Rejected | Filled) and not (entry.player or behind) and self.match.waiting:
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
    def behind(self) -> bool:
        """Whether a throw made now would have to wait for something."""
        waiting, backlog = self.match.waiting, self.backlog
        held_up = backlog.handover or any(throw.opens_turn or not throw.foul for throw in backlog.throws)
        return held_up or not (waiting and waiting.can_roll)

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

    def origin(self, seq: int) -> int:
        """The entry that first told of a throw. Throws were made in the order of these."""
        while True:
            entry = self.entry(seq)
            earlier = entry.target if isinstance(entry, Admitted) else None
            if isinstance(entry, ThrowEntry):
                earlier = entry.throw
            if not (earlier and 0 < earlier < seq):
                return seq
            seq = earlier

    def as_json(self) -> dict[str, Any]:
        """The result, and the chain from which anyone can work it out again."""
        about = {"id": self.id, "started": self.links[0].at, "attested_by": self.attested_by, "revised": self.revised}
        return about | self.match.as_json() | {"journal": [link.as_json() for link in self.links]}

    def _with(self, link: Link) -> "Sheet":
        if link.seq > MAX_ENTRIES:
            raise RuleError(f"a match holds at most {MAX_ENTRIES} entries")
        sheet = replace(self, links=(*self.links, link), notices=())
        entry = link.entry
        if self.dispute and isinstance(entry, Rolled | Filled | Passed | Undone | Redone | Attested | Disputed):
            raise RuleError("play is stopped until the dispute has been ruled on")
        match entry:
            case Opened():
                raise RuleError("the match is already open")
            case Rolled():
                return sheet._rolled(entry)
            case Filled() | Attended() | Joined() | Started():
                return sheet._played(entry)
            case Seen() | Rejected():
                return replace(sheet, backlog=self.backlog.after_throw(link.seq, entry))
            case Passed():
                passed = sheet._undoable(PASSING) if self.backlog.throws else sheet
                return replace(passed, backlog=replace(self.backlog, handover=False))
            case Undone():
                step, rest = _pop(self.undo_steps, "undo")
                return replace(sheet._undone(step), undo_steps=rest, redo_steps=(*self.redo_steps, step.reversed(self)))
            case Redone():
                step, rest = _pop(self.redo_steps, "redo")
                return replace(
                    sheet._back_to(step), undo_steps=(*self.undo_steps, step.reversed(self)), redo_steps=rest
                )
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
            case Stopped() if self.backlog.throws and self.backlog.throws[0].seq == entry.target:
                return sheet._stopped_before_backlog()
            case Rested() | Noted():
                return sheet
            case _:
                return sheet._edited(entry)

    def _rolled(self, entry: Rolled) -> "Sheet":
        sheet = self._played(entry)
        due = sheet.match.waiting
        backlog = self.backlog.after_roll(entry, turn_ended=bool(due and due.roll == 1))
        taken = self.backlog.without(backlog.throws).throws
        *earlier, step = sheet.undo_steps
        if entry.released and earlier:
            step = earlier.pop()
        else:  # undoing a roll takes back its own throw, and leaves standing what stood before that
            taken = tuple(throw for throw in taken if throw.seq != entry.throw)
        return replace(sheet, backlog=backlog, undo_steps=(*earlier, replace(step, taken=step.taken + taken)))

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
        sheet = replace(self._undoable(what), timeline=timeline, notices=notices, closed=False)
        return sheet if isinstance(entry, Rolled | Filled | Started) else sheet._shifted_since(self)

    def _edited(self, edit: Edit) -> "Sheet":
        if self.edits == MAX_CORRECTIONS:
            raise RuleError(f"a match takes at most {MAX_CORRECTIONS} corrections")
        if isinstance(edit, Admitted):
            others = (item for item in self.timeline.items if item.is_gap or not self._same_throw(item, edit.target))
            timeline = admitted(self.timeline.with_items(others), edit, self.seq, self.move_after(edit.target))
        else:
            timeline = corrected(self.timeline, edit, self.seq)
        note = note_on_the_sheet(timeline if isinstance(edit, Admitted) else self.timeline, edit, self.seq)
        timeline = replace(timeline, corrections=(*timeline.corrections, note))
        sheet = self._undoable(describe_edit(self.timeline, edit))._revised_to(timeline)
        told = (*consequences(self.timeline, timeline), *sheet.notices)
        sheet = replace(sheet, edits=self.edits + 1, notices=told)
        if isinstance(edit, Stopped):
            return sheet._requeued(moves_since(self.timeline, edit.target))
        if isinstance(edit, Admitted):
            sheet = sheet._dequeued(edit.target)
        return sheet._shifted_since(self)

    def move_after(self, target: int) -> Item | None:
        """The first move that came after a throw which does not count."""
        if not isinstance(self.entry(target), ThrowEntry):
            raise RuleError(f"entry {target} is not a throw")
        if any(self._same_throw(counted.item, target) for counted in self.timeline.counted):
            raise RuleError("that throw is on the sheet already")
        origin = self.origin(target)
        items = [item for item in self.timeline.items if not self._same_throw(item, target)]
        earlier = (at for at, item in enumerate(items, 1) if self.origin(item.seq) < origin)
        return next(iter(items[max(earlier, default=0) :]), None)

    def _same_throw(self, item: Item, seq: int) -> bool:
        return self.origin(item.seq) == self.origin(seq)

    def _requeued(self, moves: list[Item]) -> "Sheet":
        """Rolls that were taken off the sheet wait again. Wherever a choice came between them, one is waited for."""
        given: list[Queued] = []
        opens_turn = True
        for item in moves:
            if isinstance(item.move, Roll):
                given.append(Queued(item.seq, dice=item.move.dice, opens_turn=opens_turn))
            opens_turn = isinstance(item.move, Fill)
        rest = self.backlog.opening_turn() if opens_turn else self.backlog
        *earlier, step = self.undo_steps
        steps = (*earlier, replace(step, given=tuple(given)))
        kept = f"The next player gets {'the throw' if len(given) == 1 else f'the {len(given)} throws'} after that."
        return replace(self, backlog=Backlog((*given, *rest.throws)), undo_steps=steps, notices=(kept, *self.notices))

    def _stopped_before_backlog(self) -> "Sheet":
        waiting, backlog = self.match.waiting, self.backlog.opening_turn()
        if not (waiting and waiting.choices):
            raise RuleError("the turn cannot end here")
        *earlier, step = self._undoable(f"ending {waiting.player}'s turn").undo_steps
        step = replace(step, taken=self.backlog.throws[:1], given=backlog.throws[:1])
        return replace(self, backlog=backlog, undo_steps=(*earlier, step), redo_steps=())

    def _dequeued(self, seq: int) -> "Sheet":
        taken = tuple(throw for throw in self.backlog.throws if throw.seq == seq)
        *earlier, step = self.undo_steps
        return replace(self, backlog=self.backlog.without(taken), undo_steps=(*earlier, replace(step, taken=taken)))

    def _shifted_since(self, before: "Sheet") -> "Sheet":
        """If another roll is due than was, no press is waited for, and no waiting throw counts for it unasked."""
        if _due(self.match) == _due(before.match):
            return self
        return replace(self, backlog=Backlog(self.backlog.throws, shifted=bool(self.backlog.throws)))

    def _back_to(self, step: Step) -> "Sheet":
        backlog = Backlog(self.backlog.throws, step.handover).without(step.given).with_first(step.taken)
        return replace(self._revised_to(step.timeline), backlog=backlog)

    def _undone(self, step: Step) -> "Sheet":
        """No throw is lost. Those behind a choice wait for it again, and those behind a roll are asked about."""
        sheet, moves = self._back_to(step), self.timeline.counted[len(step.timeline.counted) :]
        if moves and isinstance(moves[0].item.move, Fill):
            return replace(sheet, backlog=sheet.backlog.opening_turn())
        later = self.backlog.without(step.given).throws or any(not throw.foul for throw in step.taken)
        shifted = bool(later) and not step.handover and _due(sheet.match) != _due(self.match)
        return replace(sheet, backlog=replace(sheet.backlog, shifted=shifted))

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
            return replace(self, backlog=self.backlog.without([Queued(target)]))
        return self._edited(Voided(target=target, by=ruling.by, reason=ruling.reason))

    def _admitted(self, throw: Rejected, change: Changed) -> "Sheet":
        """Count a rejected throw after all, in place of the roll that was made for it, if there has been one."""
        for item in self.timeline.items:
            if item.seq > change.target and item.player == throw.player and isinstance(item.move, Roll):
                return self._edited(change.model_copy(update={"target": item.seq}))
        return self._rolled(Rolled(player=throw.player, dice=change.dice, source="corrected"))

    def _undoable(self, what: str) -> "Sheet":
        step = Step(self.timeline, what, self.backlog.handover)
        return replace(self, undo_steps=(*self.undo_steps, step)[-UNDO_DEPTH:], redo_steps=())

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


def _due(match: Match) -> object:
    waiting = match.waiting
    return waiting and (waiting.game, waiting.phase, waiting.round, waiting.player, waiting.roll)


def _pop(steps: tuple[Step, ...], verb: str) -> tuple[Step, tuple[Step, ...]]:
    if not steps:
        raise RuleError(f"there is nothing to {verb}")
    return steps[-1], steps[:-1]
