"""The match in play: what becomes of each sighting and each command. It draws nothing and keeps no clock."""

from dataclasses import replace

from station.games import Dice, RuleError
from station.journal import (
    Changed,
    Entry,
    Filled,
    Passed,
    Redone,
    Rested,
    Rolled,
    Seen,
    Started,
    Undone,
)
from station.play import announcements, entries, wording
from station.play.attempts import Attempt, attempts, rolls_of_turn
from station.play.commands import Command
from station.play.fixes import refuse_no_change
from station.play.observations import GAPS, ObservedThrow, OpenQuestion, Remark
from station.play.scorer import BoxCheck, Scorer
from station.play.standing import next_throw
from station.play.states import (
    Asking,
    Foul,
    Handover,
    Ready,
    changed_dice,
    may_be_next_roll,
    roll_too_many,
    state_of,
)
from vision.questions import LATE_S

MOST_KEPT = 100  # throws; a round of eight players takes about thirty. Any more are only put on record
NOT_COUNTED = "That was not counted"


class MatchSession(Scorer):
    """Every throw goes into the journal as it comes."""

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
            self._take(sighting)

    def _take(self, sighting: ObservedThrow | OpenQuestion) -> None:
        seen = sighting.seen if isinstance(sighting, OpenQuestion) else sighting
        on_screen = bool(self.question) and not self.backlog
        for entry in entries.answers_by_throwing(self.sheet, seen, heeded=on_screen or bool(self._just_before(seen))):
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
        if isinstance(state, Ready) and state.waiting and state.waiting.throws[-1].seq == ahead.seq and not self.check:
            roll = entries.roll_for(ahead, state.waiting, state.dice)  # it counts at once, so one write serves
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
        if not (changed or (remark.text and (self.backlog or not self.handover))):
            return
        self.offer = remark.offer if whole else ()
        if self.offer and remark.seen and self.match.setup.card.SETS_ASIDE:
            self.offer = remark.seen.thrown
        if not (self.question or self.backlog or self.owed or self.handover):
            self.announcement = announcements.nothing_counted(remark.text or wording.notice("placed"), self.offer)

    def _found(self, question: OpenQuestion) -> None:
        """Dice that lie there after a gap. In an event, nobody may throw during a pause and then choose."""
        seen, count = question.seen, next_throw(self.sheet).count
        if question.kind == "paused" and self.in_event:
            self._remark(Remark("", seen.values, seen))
        elif entries.may_be_new(self.sheet, question, count):
            self._take(question)

    def _roll_thrown_with(self, question: OpenQuestion) -> ObservedThrow | None:
        """The throw that has just been seen, if it still lies there beside a die too many that had been hidden."""
        last = self.sheet.links[-1].entry
        plain = (isinstance(last, Rolled) and not last.released) or (isinstance(last, Seen) and not last.kind)
        roll = self._just_before(question.seen) if plain else None
        return roll if roll and entries.adds_a_die(question, roll) else None

    def _just_before(self, seen: ObservedThrow) -> ObservedThrow | None:
        latest = self._throws.latest
        return latest if latest and seen.t - latest.t < LATE_S else None

    def _reopen(self, roll: ObservedThrow, question: OpenQuestion) -> None:
        if self.in_event:
            self._add(entries.not_counted(entries.entry_for(self.sheet, question), entries.LATE_EXTRA))
            self._catch_up(told=announcements.DIE_TOO_MANY)
            return
        waiting = self.sheet.seq if isinstance(self.sheet.links[-1].entry, Seen) else None
        if not waiting:
            self.check = None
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
            case "count" if isinstance(state, Asking) and state.kind not in ("stopped", "started"):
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
        verbs = ("count", "again", "dismiss")
        answered = question and (command.verb in verbs or (command.verb == "write" and question.kind == "thrower"))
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
        elif isinstance(entry, Started):
            self._add(entry)
            self._catch_up(releasing=True)
        else:
            refuse_no_change(self.sheet, entry)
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
            if may_be_next_roll(self.sheet, dice):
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
            whole = state.kind in ("stray", "stopped", "thrower")  # after any other, the dice of a foul still stand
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
