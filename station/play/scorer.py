"""Keeps the sheet in step with the throws: counts whatever can count, and says where that leaves the table.

Which dice stand, and what is waited for, it learns from the sheet each time.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Protocol

from station.games import Dice, Fill, Match, Roll
from station.journal import (
    Counted,
    Entry,
    Filled,
    Rolled,
    Sheet,
)
from station.play import announcements, entries, wording
from station.play.announcements import Announcement
from station.play.attempts import Attempt, attempts
from station.play.commands import Command
from station.play.learner import Teach
from station.play.observations import ExpectedRoll, Gap, ObservedThrow, OpenQuestion
from station.play.standing import next_throw
from station.play.states import (
    Asking,
    Foul,
    Handover,
    LastSeen,
    Ready,
    State,
    kept_throws,
    state_of,
)
from station.play.throws import LoadPicture, Throws
from vision.reading import Reading


class ThrowSource(Protocol):
    """What the table needs of whoever watches the dice."""

    def expect(self, expected: ExpectedRoll | None) -> None:
        """Look for this roll, or for none."""

    def glance(self, gap: Gap) -> None:
        """Ask, with a question of this kind, about dice that lie otherwise than they were last seen."""


class BoxCheck(NamedTuple):
    """A choice that waits until the table has said which dice it is for."""

    choice: Filled
    lying: LastSeen


class Scorer:
    def __init__(
        self,
        sheet: Sheet,
        append: Callable[[Entry], Sheet],
        source: ThrowSource,
        resumed: bool = False,
        load_picture: LoadPicture = lambda name: None,
    ) -> None:
        self.sheet, self._append, self._source = sheet, append, source
        self.confirm_turns = False
        self.witness: Callable[[Command], object] = lambda _: None  # is told of each command that was carried out
        self.teach: Teach = lambda *_: None  # is told what each throw counts as, whenever that changes
        self.paused = self._resumed = resumed and not sheet.match.finished
        self.state: State = Ready()
        self.question: OpenQuestion | None = None
        self.check: BoxCheck | None = None
        self.result_of: int | None = None  # the game of a match that has just ended
        self.seen: ObservedThrow | None = None  # the throw to show
        self.offer: Dice = ()  # dice that were set down, not thrown
        self._frozen = ""
        self._throws = Throws(load_picture)
        self._readings: dict[int, Reading] = {}  # of the rolls that may be learned from, by their entries
        self._asked: object = None  # what `question` was made from
        self._catch_up()

    @property
    def match(self) -> Match:
        return self.sheet.match

    @property
    def frozen(self) -> str:
        """Why play is stopped for a referee, if it is."""
        return self._frozen or ("The referee has been called" if self.sheet.dispute else "")

    @property
    def stopped(self) -> bool:
        return self.paused or bool(self.frozen) or self.match.finished

    @property
    def call(self) -> Announcement | None:
        """What the lights and the voice should be telling."""
        return None if self.paused or self.frozen else self.announcement

    @property
    def ready(self) -> bool:
        """Whether a throw would count now."""
        return isinstance(self.state, Ready | Foul) and not (self.stopped or self.question)

    @property
    def handover(self) -> bool:
        """Whether a turn has ended, and the next waits for a press."""
        return self.state == Handover("press")

    @property
    def owed(self) -> bool:
        """Whether some dice of the roll in progress are to be thrown again."""
        return isinstance(self.state, Foul)

    @property
    def foul(self) -> ObservedThrow | None:
        """The throw that a re-roll was called for, if the camera saw it."""
        called = self.state.attempt.fouls[-1] if isinstance(self.state, Foul) else None
        return self._throws.get(self.sheet, called) if called and called.entry.reading else None

    @property
    def in_question(self) -> ObservedThrow | None:
        """The throw that is asked about, or called foul."""
        return self.question.seen if self.question else self.foul

    @property
    def kept(self) -> Dice:
        """The values of the dice that were kept for the roll that stands."""
        last, waiting = self.last_roll, self.match.waiting
        entry = last and self.sheet.entry(last.item.seq)
        standing = waiting.card.standing if waiting else ()
        return tuple(value for at, value in enumerate(standing) if isinstance(entry, Rolled) and at in entry.kept)

    @property
    def backlog(self) -> int:
        """How many throws are kept until a box, a press or an answer comes."""
        return kept_throws(self.sheet)

    @property
    def last_roll(self) -> Counted | None:
        return next((move for move in reversed(self.sheet.timeline.counted) if isinstance(move.item.move, Roll)), None)

    @property
    def in_event(self) -> bool:
        """In a tournament, players may pause and dispute, but only the referee changes a score."""
        return bool(self.sheet.opened.event)

    @property
    def bound_by_throw(self) -> bool:
        """In a tournament, players who have seen the dice may say what they show, but not set them aside."""
        return self.in_event and self.question is not None and self.question.kind not in ("missing", "lying", "blind")

    def freeze(self, reason: str) -> None:
        if reason != self._frozen:
            self._frozen = reason
            self._catch_up()

    def adopt(self, sheet: Sheet) -> None:
        """Carry on from a sheet that somebody else has added to."""
        for link in sheet.links[self.sheet.seq :]:
            self.witness(Command("write", entry=link.entry))
        self._revise(sheet)

    def _add(self, entry: Entry) -> Sheet:
        """Gives the sheet as it was."""
        old, self.sheet = self.sheet, self._append(entry)
        return old

    def _set_aside(self, attempt: Attempt, reason: str) -> None:
        for throw in attempt.throws:
            self._add(entries.not_counted(throw.entry, reason, throw.seq))

    def _count(self, roll: Rolled, attempt: Attempt, asked: bool = False) -> Announcement:
        throw = attempt.throws[-1]
        seen = self._throws.get(self.sheet, throw)
        told = self._play(roll, "" if asked else wording.hidden_keepers(seen.reading))
        self.seen = seen
        if throw.kind in ("", "unsure"):  # other answers need not be what lies there
            dice = seen.reading.dice
            self._readings[self.sheet.seq] = (
                replace(seen.reading, dice=dice[: len(roll.dice)])
                if len(dice) > len(roll.dice) and not attempt.fouls
                else seen.reading
            )
            self._teach(self.sheet.seq, roll.dice)
        return told

    def _play(self, entry: Rolled | Filled, note: str = "") -> Announcement:
        before, place, waited = self.match, self.match.waiting, self.backlog or isinstance(self.state, Asking)
        self._add(entry.model_copy(update={"by_press": self.confirm_turns}) if isinstance(entry, Rolled) else entry)
        assert place
        ended = self.match.games[place.game - 1].finished and not before.game.finished
        self.result_of = place.game if ended and self.match.waiting else None
        self.offer = self.offer if waited else ()  # then the dice on offer came after this move
        move = Roll(place.player, entry.dice) if isinstance(entry, Rolled) else Fill(place.player, entry.box)
        note = " ".join(self.sheet.notices) or note
        return announcements.counted(before, self.match, move, note, self.sheet.backlog.handover)

    def _revise(self, sheet: Sheet, news: str = "") -> None:
        """Carry on after an undo, a correction or a ruling."""
        old, self.sheet = self.sheet, sheet
        self._unlearn_since(old)
        if (sheet.timeline.items, sheet.dispute, sheet.backlog) == (old.timeline.items, old.dispute, old.backlog):
            return
        self.result_of, self.offer, self.seen, self.check = None, (), None, None
        self._catch_up(news=". ".join(filter(None, (news, " ".join(sheet.notices)))))

    def _unlearn_since(self, old: Sheet) -> None:
        were, are = _rolls(old), _rolls(self.sheet)
        for seq in sorted(were | are):
            if were.get(seq) != are.get(seq):
                self._teach(seq, are.get(seq, ()))

    def _teach(self, seq: int, dice: Dice) -> None:
        """During an event the reader stays as it is, the same for every player."""
        if not self.in_event:
            self.teach(ExpectedRoll.by(self.match).die, f"{self.sheet.id} {seq}", self._readings.get(seq), dice)

    def _catch_up(
        self, told: Announcement | None = None, news: str = "", arrived: Entry | None = None, releasing: bool = False
    ) -> None:
        """Count the throws that can count now, then say where that leaves the table.

        `told` is of a move that has just been made, and `releasing` says that the throws were waiting for it.
        """
        calls = [told] if told else []
        while isinstance(state := state_of(self.sheet), Ready) and state.waiting and not (self.stopped or self.check):
            roll = entries.roll_for(self.sheet, state.waiting, state.dice)
            calls.append(self._count(roll.model_copy(update={"released": releasing}), state.waiting))
        if self.in_event and (refusal := self._refuse_in_event(state)):
            calls, state = [refusal], state_of(self.sheet)
        self.state = state
        self._pose_question()
        self.seen = self.in_question or self.seen
        self.announcement = announcements.of_table(self.sheet, state, self.question, calls, news, arrived)
        if self.offer and self.ready and not self.owed:
            detail = announcements.nothing_counted(wording.notice("placed"), self.offer).detail
            self.announcement = replace(self.announcement, detail=detail, speech=f"{self.announcement.speech} {detail}")
        self._source.expect(None if self.stopped else next_throw(self.sheet))

    def _refuse_in_event(self, state: State) -> Announcement | None:
        """Nobody chooses a box after seeing the next throw. And a dispute leaves an open question to the referee."""
        waiting = attempts(self.sheet)
        if self.sheet.dispute:
            for attempt in waiting:
                if attempt.throw:
                    asked = self.question if attempt is waiting[0] and not self.check else None
                    text = asked.text if asked else attempt.throw.text
                    self._set_aside(attempt._replace(fouls=()), f"Left unanswered: {text}")
        elif waiting and isinstance(state, Handover):
            for attempt in waiting:
                self._set_aside(attempt, announcements.reason_out_of_turn(self.sheet))
            return announcements.out_of_turn(self.sheet)
        return None

    def _pose_question(self) -> None:
        state, waiting = self.state, self.match.waiting
        asked = self.check or (state if isinstance(state, Asking) else None)
        if asked == self._asked:
            return
        self._asked, self.question = asked, None
        if self.check and waiting:
            lying = self.check.lying
            options = (lying.dice, waiting.card.rolls[-1])[:: 1 if lying.likely else -1]
            seen = self._throws.get(self.sheet, lying.throw)
            self.question = OpenQuestion("changed", wording.QUESTIONS["changed"], seen, options)
        elif isinstance(state, Asking) and waiting:
            throw = state.attempt.throws[-1]
            player = state.thrower.name if state.thrower else waiting.player
            text = throw.text if state.kind == throw.kind else wording.QUESTIONS[state.kind].format(player=player)
            self.question = OpenQuestion(state.kind, text, self._throws.get(self.sheet, throw), state.options)


def _rolls(sheet: Sheet) -> dict[int, Dice]:
    return {item.seq: item.move.dice for item in sheet.timeline.items if isinstance(item.move, Roll)}
