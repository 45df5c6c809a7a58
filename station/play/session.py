"""The match in play: what becomes of each throw and each command. It draws nothing and keeps no clock."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from hardware.signals import Cue
from station.games import Card, Dice, Fill, Match, Roll, RuleError
from station.games.moves import spell
from station.journal.entries import Entry, Filled, Redone, Rejected, Rolled, Undone
from station.journal.sheet import Sheet
from station.journal.timeline import Counted
from station.play import announcements, wording
from station.play.announcements import Announcement
from station.play.commands import Command
from station.play.learner import Teach
from station.play.observations import ExpectedRoll, ObservedThrow, OpenQuestion, Remark
from vision.reading import Reading

MOST_WAITING = 16  # throws kept while a question is open; any more are only put on record
LATE_S = 2.0  # a die too many that shows so soon after a roll was thrown with it


class ThrowSource(Protocol):
    """What the table needs of whoever watches the dice."""

    def expect(self, expected: ExpectedRoll | None) -> None:
        """Look for this roll, or for none."""

    def throw_again(self) -> None:
        """The dice that were missing or thrown last are void."""

    def glance(self) -> None:
        """Report, as a "lying" query, any whole roll that lies in the box."""


class MatchSession:
    def __init__(
        self, sheet: Sheet, append: Callable[[Entry], Sheet], source: ThrowSource, resumed: bool = False
    ) -> None:
        self.sheet, self._append, self._source = sheet, append, source
        self.confirm_turns = False
        self.witness: Callable[[Command], object] = lambda _: None  # is told of each command that was carried out
        self.teach: Teach = lambda *_: None  # is told what each throw counts as, whenever that changes
        self._readings: dict[int, Reading] = {}  # of the throws that may be learned from, by their entries
        self.paused = self._resumed = resumed and not sheet.match.finished
        self.handover = False  # a turn has ended, and the next waits for a press
        self.result_of: int | None = None  # the game of a match that has just ended
        self.question: OpenQuestion | None = None
        self.seen: ObservedThrow | None = None  # the latest throw
        self.foul: tuple[int, ObservedThrow] | None = None  # the re-roll call that stands, and its entry
        self.offer: Dice = ()  # dice that were set down, not thrown
        self.announcement = announcements.ready(self.match)
        self._frozen = ""
        self._stray: ObservedThrow | None = None
        self._reopened: OpenQuestion | None = None  # the question for which a roll was taken back
        self._counted_at = 0  # the entry of the latest throw that counted
        self._first_try: ObservedThrow | None = (
            None  # at the roll that is due, if some of its dice had to be thrown again
        )
        self._waiting: deque[ObservedThrow | OpenQuestion] = deque()
        self._look()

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
        waiting = self.match.waiting
        return bool(waiting and waiting.can_roll) and not (self.stopped or self.question or self.handover)

    @property
    def in_question(self) -> ObservedThrow | None:
        """The throw that is asked about, or called foul."""
        return self.question.seen if self.question else self.foul[1] if self.foul else None

    @property
    def kept(self) -> Dice:
        """The values of the dice that were kept for the roll that stands."""
        last, waiting = self.last_roll, self.match.waiting
        entry = last and self.sheet.entry(last.item.seq)
        standing = waiting.card.standing if waiting else ()
        return tuple(value for at, value in enumerate(standing) if isinstance(entry, Rolled) and at in entry.kept)

    @property
    def backlog(self) -> int:
        """How many throws are waiting behind the open question."""
        return len(self._waiting)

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
        return self.in_event and self.question is not None and self.question.kind not in ("missing", "lying")

    def freeze(self, reason: str) -> None:
        if reason != self._frozen:
            self._frozen = reason
            self._start_afresh()

    def adopt(self, sheet: Sheet) -> None:
        """Carry on from a sheet that somebody else has added to."""
        for link in sheet.links[self.sheet.seq :]:
            self.witness(Command("write", entry=link.entry))
        self._carry_on(sheet)

    def _carry_on(self, sheet: Sheet) -> None:
        old, self.sheet = self.sheet, sheet
        were, are = _rolls(old), _rolls(sheet)
        for seq in sorted(were | are):
            if were.get(seq) != are.get(seq):
                self._teach(seq, are.get(seq, ()))
        if (sheet.timeline.items, sheet.dispute) != (old.timeline.items, old.dispute):
            self._start_afresh(" ".join(sheet.notices))

    def see(self, sighting: ObservedThrow | OpenQuestion | Remark) -> None:
        if self.stopped:
            return
        if isinstance(sighting, Remark):
            if not self.question and not self.announcement.again:
                self.offer = sighting.offer if len(sighting.offer) == ExpectedRoll.by(self.match).count else ()
                showing = f"The dice show {spell(self.offer)}." if self.offer else ""
                self.announcement = Announcement(Cue.READY, "Nothing counted", f"{sighting.text} {showing}".strip())
            return
        if self.question and self.question.kind in ("missing", "lying") and isinstance(sighting, ObservedThrow):
            self._first_try = self._first_try or self.question.seen
            self._drop(self.question, "Thrown again")  # the new throw is the answer
            self._reject_waiting()  # they came before it, so they are nobody's later roll
        if not self.question:
            self._judge(sighting)
        elif len(self._waiting) < MOST_WAITING:
            self._waiting.append(sighting)
        else:
            self._reject(_seen(sighting), "Thrown while a question was open")

    def do(self, command: Command) -> None:
        """Carry out a command, or raise RuleError and change nothing."""
        question, dice = self.question, command.dice
        if self.frozen and command.verb not in ("write", "pause", "confirm-turns", "pass-turns"):
            raise RuleError(self.frozen)
        match command.verb:
            case "write" if command.entry:
                self._write(command.entry)
            case "count" if question:
                self._count(question.seen, dice, asked=True)
            case "again":
                self._throw_again(question)
            case "dismiss" if question and question is self._reopened:
                self._drop(question, "Not counted")
                self._write(Redone())
            case "dismiss" if question:
                self._drop(question, "Not counted")
                self.announcement = announcements.ready(self.match, "That was not counted")
                self._look()
            case "dismiss" if self.announcement.again:
                self._start_afresh("That was not counted")
            case "overrule" if self.foul:
                self._count(self.foul[1], dice, asked=True, overrules=self.foul[0])
            case "next":
                self.handover, self.result_of = False, None
                self.announcement = announcements.ready(self.match)
                self._offer_stray()
            case "confirm-turns" | "pass-turns":
                self.confirm_turns = command.verb == "confirm-turns"
            case "pause" | "resume":
                self._pause(command.verb == "pause")
            case _:
                raise RuleError("there is no such question open")
        self.witness(command)
        while self._waiting and not self.question:
            self.see(self._waiting.popleft())

    def _judge(self, sighting: ObservedThrow | OpenQuestion) -> None:
        seen, waiting = _seen(sighting), self.match.waiting
        assert waiting
        if isinstance(sighting, OpenQuestion) and sighting.kind == "lying":
            if waiting.can_roll:
                self._ask(sighting)
            return
        if isinstance(sighting, OpenQuestion) and (roll := self._roll_thrown_with(sighting)):
            self._reopen(roll, sighting)
            return
        self.seen, self.offer = seen, ()
        if self.handover or not waiting.can_roll:
            self._out_of_turn(seen, waiting.card)
        elif isinstance(sighting, OpenQuestion):
            self._ask(sighting)
        elif seen.reading.verdict == "reroll":
            self.announcement = announcements.roll_again(seen.reading)
            self._reject(seen, self.announcement.detail)
            self.foul, self._first_try = (self.sheet.seq, seen), self._first_try or seen
        elif seen.reading.verdict == "unsure" or not seen.complete:
            self._ask(OpenQuestion("unsure", wording.doubt(seen.reading), seen, (seen.values,)))
        elif seen.expected != ExpectedRoll.by(self.match):  # the sheet changed while these dice were in the air
            self._ask(OpenQuestion("stray", f"Was this {waiting.player}'s roll?", seen, (seen.values,)))
        else:
            self._count(seen, seen.values)

    def _roll_thrown_with(self, question: OpenQuestion) -> ObservedThrow | None:
        """The roll that was just counted, if it still lies there beside a die too many that had been hidden."""
        roll = self.seen
        if not roll or self._counted_at != self.sheet.seq or question.kind != "extra":
            return None
        lies_there = sorted(roll.values) in map(sorted, question.options)
        return roll if lies_there and question.seen.t - roll.t < LATE_S else None

    def _reopen(self, roll: ObservedThrow, question: OpenQuestion) -> None:
        if self.in_event:
            self._reject(question.seen, "A die too many showed after the roll was counted")
            self.announcement = announcements.DIE_TOO_MANY
            self._look()
        else:
            self._carry_on(self._append(Undone()))
            self.seen, self._first_try = replace(question.seen, expected=roll.expected), roll
            others = (dice for dice in question.options if sorted(dice) != sorted(roll.values))
            self._ask(replace(question, seen=self.seen, options=(roll.values, *others)))
            self._reopened = self.question

    def _ask(self, question: OpenQuestion) -> None:
        count, faces = ExpectedRoll.by(self.match).count, range(1, self.match.setup.card.FACES + 1)
        options = tuple(
            dice for dice in question.options if len(dice) == count and all(value in faces for value in dice)
        )
        self.question = OpenQuestion(question.kind, question.text, question.seen, options)
        self.announcement = Announcement(Cue.CHECK, "Please check", question.text, f"Please check. {question.text}")

    def _out_of_turn(self, seen: ObservedThrow, card: Card) -> None:
        """One roll too many, or the next player's first. It is offered again once the turn has passed."""
        if self.handover:
            self.announcement = Announcement(
                Cue.CHECK, "Not counted yet", "Pass the turn on first", "Pass the turn on first."
            )
            reason = "Thrown before the turn was passed on"
        else:
            self.announcement, reason = announcements.one_roll_too_many(card)
        self._reject(seen, reason)
        whole = seen.complete and not seen.kept and seen.reading.verdict == "ok"
        self._stray = seen if whole and not self.in_event else None  # there, nobody may take or leave a roll on sight
        self._look()

    def _offer_stray(self) -> None:
        stray, self._stray = self._stray, None
        if stray and (waiting := self.match.waiting) and len(stray.values) == waiting.dice:
            self._ask(OpenQuestion("stray", f"Was this {waiting.player}'s first roll?", stray, (stray.values,)))

    def _count(self, seen: ObservedThrow, dice: Dice, asked: bool = False, overrules: int | None = None) -> None:
        as_read = dice == seen.values
        kept = self._keepers(seen, dice)
        entry = Rolled(
            dice=dice, kept=kept, source="camera" if as_read else "corrected", overrules=overrules, **seen.evidence()
        )
        about_faces = not self.question or self.question.kind == "unsure"  # other answers need not be what lies there
        self._play(entry, "" if asked else wording.hidden_keepers(seen.reading))
        self.seen, self._counted_at = seen, self.sheet.seq
        if about_faces:
            self._readings[self.sheet.seq] = seen.reading
            self._teach(self.sheet.seq, dice)

    def _teach(self, seq: int, dice: Dice) -> None:
        """During an event the reader stays as it is, the same for every player."""
        if not self.in_event:
            self.teach(ExpectedRoll.by(self.match).die, f"{self.sheet.id} {seq}", self._readings.get(seq), dice)

    def _keepers(self, seen: ObservedThrow, dice: Dice) -> tuple[int, ...]:
        """Which dice the player kept from the last roll. Those that merely stood while a foul was redone were not."""
        first = (self._first_try or seen).reading.dice
        values = Counter(die.value for die in first if die.kept)
        if self.question and self.question.kind == "keepers":  # the answer adds those that were out of sight
            values |= Counter(dice) - Counter(die.value for die in seen.reading.dice if not die.kept)
        allowed = values if seen.expected.held else Counter()
        as_seen = {at: die for at, die in enumerate(seen.reading.dice) if dice[at : at + 1] == (die.value,)}
        marked = [at for at, die in as_seen.items() if die.kept]
        kept = []
        for at in (*marked, *(at for at in range(len(dice)) if at not in as_seen)):
            if allowed[dice[at]] > 0:
                allowed[dice[at]] -= 1
                kept.append(at)
        return tuple(sorted(kept))

    def _play(self, entry: Rolled | Filled, note: str = "") -> None:
        before, place = self.match, self.match.waiting
        self.sheet = self._append(entry)
        assert place
        move = Roll(place.player, entry.dice) if isinstance(entry, Rolled) else Fill(place.player, entry.box)
        self.announcement = announcements.counted(before, self.match, move, " ".join(self.sheet.notices) or note)
        self.question, self.foul, self._first_try, self.offer = None, None, None, ()
        due = self.match.waiting
        self.handover = self.confirm_turns and isinstance(entry, Rolled) and bool(due and due.roll == 1)
        ended = self.match.games[place.game - 1].finished and not before.game.finished
        self.result_of = place.game if ended and due else None
        self._look()
        if isinstance(entry, Filled):
            self._offer_stray()
        self._stray = None

    def _write(self, entry: Entry) -> None:
        if isinstance(entry, Rolled | Filled):
            if self.frozen:
                raise RuleError(self.frozen)
            self._play(entry)
            self.seen = self.seen if isinstance(entry, Filled) else None
            return
        old = self.sheet
        self._carry_on(self._append(entry))
        if isinstance(entry, Undone | Redone):
            news = f"Took back {old.would_undo}" if isinstance(entry, Undone) else f"Put back {old.would_redo}"
            self.announcement = announcements.ready(self.match, ". ".join((news, *self.sheet.notices)))

    def _throw_again(self, question: OpenQuestion | None) -> None:
        if question:
            self._drop(question, "Thrown again")
            self._first_try = self._first_try or question.seen
        else:
            self.sheet = self._append(Rejected(reason="The die went out"))
        self.foul, self.offer = None, ()
        self.announcement = Announcement(Cue.ROLL_AGAIN, "Roll again", "That does not use up a roll", "Roll again.")
        if not self._waiting:
            self._source.throw_again()

    def _pause(self, paused: bool) -> None:
        self.paused = paused
        if self.bound_by_throw:
            self._look()
        else:
            self._start_afresh()
        if self._resumed and not paused:
            self._resumed = False
            self._source.glance()

    def _start_afresh(self, news: str = "") -> None:
        """Forget the throws that were pending, since they were made for another state of play."""
        if self.question:
            self._drop(self.question, "Left unanswered")
        self._reject_waiting()
        self.handover, self.result_of, self.offer = False, None, ()
        self.foul = self.seen = self._stray = self._first_try = None
        self.announcement = announcements.ready(self.match, news)
        self._look()

    def _reject_waiting(self) -> None:
        while self._waiting:
            self._reject(_seen(self._waiting.popleft()), "Thrown while a question was open")

    def _drop(self, question: OpenQuestion, outcome: str) -> None:
        if self.in_event or question.kind not in ("lying", "stray"):
            self._reject(question.seen, f"{outcome}: {question.text}")
        self.question = None

    def _reject(self, seen: ObservedThrow, reason: str) -> None:
        self.sheet = self._append(Rejected(reason=reason[:300], **seen.evidence()))

    def _look(self) -> None:
        self._source.expect(None if self.stopped else ExpectedRoll.by(self.match))


def _rolls(sheet: Sheet) -> dict[int, Dice]:
    return {item.seq: item.move.dice for item in sheet.timeline.items if isinstance(item.move, Roll)}


def _seen(sighting: ObservedThrow | OpenQuestion) -> ObservedThrow:
    return sighting.seen if isinstance(sighting, OpenQuestion) else sighting
