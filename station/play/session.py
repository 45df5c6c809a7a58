"""The match in play: what becomes of each throw and each command. It draws nothing and keeps no clock.

Every throw goes into the journal as it comes. The session then counts whatever can count, and tells the table where
that leaves them. Which dice stand, and what is waited for, it learns from the sheet each time.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Protocol

from station.games import Dice, Fill, Match, Roll, RuleError
from station.journal import (
    Changed,
    Counted,
    Entry,
    Filled,
    Passed,
    Redone,
    Rested,
    Rolled,
    Seen,
    Sheet,
    Undone,
)
from station.play import announcements, entries, wording
from station.play.announcements import Announcement
from station.play.attempts import Attempt, attempts, rolls_of_turn
from station.play.commands import Command
from station.play.learner import Teach
from station.play.observations import GAPS, ExpectedRoll, Gap, ObservedThrow, OpenQuestion, Remark
from station.play.standing import next_throw
from station.play.states import (
    Asking,
    Foul,
    Handover,
    LastSeen,
    Ready,
    State,
    changed_dice,
    kept_throws,
    roll_too_many,
    state_of,
)
from station.play.throws import LoadPicture, Throws
from vision.reading import Reading

MOST_KEPT = 100  # throws; a round of eight players takes about thirty. Any more are only put on record
NOT_COUNTED = "That was not counted"
LATE_S = 2.0  # a die too many that shows so soon after a roll was thrown with it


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


class MatchSession:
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

    # What the camera sees.

    def see(self, sighting: ObservedThrow | OpenQuestion | Remark) -> None:
        if self.stopped:
            return
        if isinstance(sighting, Remark):
            self._remark(sighting)
        elif isinstance(sighting, OpenQuestion) and sighting.kind in GAPS:
            self._found(sighting)
        elif isinstance(sighting, OpenQuestion) and (roll := self._roll_thrown_with(sighting)):
            self._reopen(roll, sighting)
        else:
            for entry in entries.answers_by_throwing(self.sheet):
                self._add(entry)
            self._store(sighting)

    def _store(self, sighting: ObservedThrow | OpenQuestion, replacing: int | None = None) -> None:
        seen = sighting.seen if isinstance(sighting, OpenQuestion) else sighting
        entry = entries.entry_for(self.sheet, sighting).model_copy(update={"throw": replacing})
        if len(self.sheet.backlog.throws) >= MOST_KEPT:
            self._add(entries.not_counted(entry, "Too many throws were waiting"))
            self.announcement = announcements.too_many_kept(self.sheet)
            return
        self._throws.remember(self.sheet.seq + 1, seen)
        self.offer = ()
        state = state_of(ahead := self.sheet.after(entry))
        if isinstance(state, Ready) and state.waiting and state.waiting.throws[-1].seq == ahead.seq:
            roll = entries.roll_for(
                ahead, state.waiting, state.dice
            )  # one write serves for a throw that counts at once
            self._catch_up(told=self._count(roll.model_copy(update={"throw": replacing}), state.waiting))
        else:
            self._add(entry)
            self._catch_up(arrived=entry)

    def _remark(self, remark: Remark) -> None:
        whole = len(remark.offer) == next_throw(self.sheet).count
        changed = whole and sorted(remark.offer) != sorted(entries.last_seen(self.sheet))
        if changed:
            evidence = remark.seen.evidence() if remark.seen else {}
            self._add(Rested(dice=remark.offer, turned=remark.turned, **evidence))
            if remark.seen:
                self._throws.remember(self.sheet.seq, remark.seen)
        if not (remark.text or changed) or (self.handover and not self.backlog):
            return
        self.offer = remark.offer if whole else ()
        if not (self.question or self.backlog or self.owed):
            self.announcement = announcements.nothing_counted(remark.text or wording.notice("placed"), self.offer)

    def _found(self, question: OpenQuestion) -> None:
        """Dice that lie there after a gap. In an event, nobody may throw during a pause and then choose."""
        seen, count = question.seen, next_throw(self.sheet).count
        if question.kind == "paused" and self.in_event:
            self._remark(Remark("", seen.values, seen))
        elif entries.may_be_new(self.sheet, question, count):
            for entry in entries.answers_by_throwing(self.sheet):
                self._add(entry)
            self._store(question)

    def _roll_thrown_with(self, question: OpenQuestion) -> ObservedThrow | None:
        """The throw that has just been seen, if it still lies there beside a die too many that had been hidden."""
        last = self.sheet.links[-1].entry
        plain = (isinstance(last, Rolled) and not last.released) or (isinstance(last, Seen) and not last.kind)
        roll = self._throws.latest if plain and question.kind == "extra" else None
        lies_there = roll and sorted(roll.values) in map(sorted, question.options)
        return roll if roll and lies_there and question.seen.t - roll.t < LATE_S else None

    def _reopen(self, roll: ObservedThrow, question: OpenQuestion) -> None:
        if self.in_event:
            self._add(entries.not_counted(entries.entry_for(self.sheet, question), entries.LATE_EXTRA))
            self._catch_up(told=announcements.DIE_TOO_MANY)
            return
        waiting = self.sheet.seq if isinstance(self.sheet.links[-1].entry, Seen) else None
        if not waiting:
            self._unlearn_since(self._add(Undone()))
        self._store(entries.with_die_too_many(roll, question), replacing=waiting)

    # What the players do.

    def do(self, command: Command) -> None:
        """Carry out a command, or raise RuleError and change nothing."""
        state, question = self.state, self.question
        if self.frozen and command.verb not in ("write", "pause", "confirm-turns", "pass-turns"):
            raise RuleError(self.frozen)
        match command.verb:
            case "write" if command.entry:
                self._write(command.entry)
            case "count" if self.check:
                self._choose_with(self.check, command.dice)
            case "dismiss" if self.check:
                self.check = None
                self._catch_up()
            case "count" if isinstance(state, Asking) and state.kind != "stopped":
                self._answer(state.attempt, command.dice)
            case "overrule" if isinstance(state, Foul) and self.foul:
                self._answer(state.attempt, command.dice)
            case "again" if not (
                self.check or isinstance(state, Handover) or (question and question.kind == "stopped")
            ):
                self._add(entries.to_throw_again(self.sheet, state.attempt if isinstance(state, Asking) else None))
                self._catch_up()
            case "dismiss" if isinstance(state, Asking) and state.kind == "late-extra":
                self._answer(state.attempt, state.options[0])
            case "dismiss" if self.sheet.backlog.throws:
                self._dismiss()
            case "next":
                self.result_of = None
                self._pass_turn()
            case "confirm-turns":
                self.confirm_turns = True
            case "pass-turns":
                self.confirm_turns = False
                if self.handover and not self.frozen:
                    self._pass_turn()
            case "pause" | "resume":
                self._pause(command.verb == "pause")
            case _:
                raise RuleError("there is no such question open")
        answered = question and command.verb in ("count", "again", "dismiss")
        self.witness(replace(command, about=question.seen.t) if question and answered else command)

    def _write(self, entry: Entry) -> None:
        if isinstance(entry, Rolled | Filled) and self.frozen:
            raise RuleError(self.frozen)
        if isinstance(entry, Rolled | Filled) and self.question:
            raise RuleError("answer the question first")
        if isinstance(entry, Rolled):
            self.seen = None
            self._catch_up(told=self._play(entry))
        elif isinstance(entry, Filled):
            self._choose(entry)
        elif isinstance(entry, Undone | Redone):
            old = self.sheet
            news = f"Took back {old.would_undo}" if isinstance(entry, Undone) else f"Put back {old.would_redo}"
            self._revise(self._append(entry), news)
        else:
            self._revise(self._append(entry))

    def _choose(self, choice: Filled) -> None:
        self.sheet.after(choice)  # refuses a box that is not open
        if self.owed and self.in_event:
            raise RuleError("the dice that are owed must be thrown first")
        if lying := changed_dice(self.sheet):
            self.check = BoxCheck(choice, lying)
            self._catch_up()
        else:
            self._fill(choice)

    def _choose_with(self, check: BoxCheck, dice: Dice) -> None:
        """The table has said which dice the choice is for."""
        waiting, last = self.match.waiting, rolls_of_turn(self.sheet)[-1]
        assert waiting
        told = None
        if sorted(dice) != sorted(waiting.card.rolls[-1]):
            if self.in_event:
                raise RuleError("in a tournament, only the referee changes a score")
            if waiting.can_roll and not self.sheet.backlog.throws:
                told = self._play(entries.roll_from(check.lying.throw, dice))
            else:
                self._unlearn_since(self._add(Changed(target=last.item.seq, dice=dice, reason="as the dice lay")))
        self.check, due = None, self.match.waiting
        self.offer = self.offer if self.backlog else ()
        if due and check.choice.box in due.choices:
            self._fill(check.choice)
        else:  # these dice ended the turn, or may not go there
            self._catch_up(told=told)

    def _fill(self, choice: Filled) -> None:
        if isinstance(self.state, Foul):
            self._set_aside(self.state.attempt, "Not counted")
        elif extra := roll_too_many(self.sheet):
            self._set_aside(extra, announcements.reason_out_of_turn(self.sheet))
        self._catch_up(told=self._play(choice), releasing=True)

    def _answer(self, attempt: Attempt, dice: Dice) -> None:
        self._catch_up(told=self._count(entries.roll_for(self.sheet, attempt, dice), attempt, True), releasing=True)

    def _dismiss(self) -> None:
        """The throw in question or the re-roll call; or else, the latest throw that is kept."""
        state = self.state
        if isinstance(state, Asking) and self.question:
            whole = state.kind in ("stray", "stopped")  # nobody's roll; after any other, the dice of a foul still stand
            self._set_aside(
                state.attempt if whole else state.attempt._replace(fouls=()), f"Not counted: {self.question.text}"
            )
            self._catch_up(news=NOT_COUNTED)
        else:
            self.drop_latest()

    def drop_latest(self) -> None:
        """The latest throw that waits does not count, nor any foul that led up to it."""
        self._set_aside(attempts(self.sheet)[-1], "Not counted")
        self._catch_up(news=NOT_COUNTED)

    def _pass_turn(self) -> None:
        releasing = self.handover and bool(self.sheet.backlog.throws)
        if self.handover:
            self._add(Passed())
        self._catch_up(releasing=releasing)

    def _pause(self, paused: bool) -> None:
        was, self.paused, self.offer = self.paused, paused, ()
        self._catch_up()
        if was and not paused:
            self._source.glance("lying" if self._resumed else "paused")
            self._resumed = False

    # The sheet.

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
            self._readings[self.sheet.seq] = seen.reading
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
        while isinstance(state := state_of(self.sheet), Ready) and state.waiting and not self.stopped:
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
                    self._set_aside(attempt._replace(fouls=()), f"Left unanswered: {attempt.throw.text}")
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
            text = (
                throw.text if state.kind == throw.kind else wording.QUESTIONS[state.kind].format(player=waiting.player)
            )
            self.question = OpenQuestion(state.kind, text, self._throws.get(self.sheet, throw), state.options)


def _rolls(sheet: Sheet) -> dict[int, Dice]:
    return {item.seq: item.move.dice for item in sheet.timeline.items if isinstance(item.move, Roll)}
