"""Rolling with no sheet: each throw is called with its total, and its faces go to the fair-die check."""

import secrets
from collections import Counter, deque
from dataclasses import replace
from typing import NamedTuple

from hardware.signals import Cue
from station.games import Dice, RuleError
from station.games.card import check_dice
from station.journal import Journal
from station.play import announcements, wording
from station.play.announcements import Announcement
from station.play.learner import Teach
from station.play.observations import DIE_KINDS, ExpectedRoll, ObservedThrow, OpenQuestion, Remark
from station.play.scorer import ThrowSource
from vision.reading import FACES

MOST_D6 = 6
HANDFULS = (*(ExpectedRoll("d6", count) for count in range(1, MOST_D6 + 1)), ExpectedRoll("d12", 1))
REMEMBERED = 50  # throws that can be shown, or taken back


class LooseRoll(NamedTuple):
    number: int  # counts up from 1, and is never used twice
    faces: int
    dice: Dice
    die: str  # as the fair-die check knows it
    by_hand: bool
    kept: Dice = ()  # those of `dice` that were set aside from the throw before

    @property
    def thrown(self) -> Dice:
        return tuple((Counter(self.dice) - Counter(self.kept)).elements())

    def as_json(self) -> dict[str, object]:
        dice = {"dice": self.dice, "kept": self.kept, "total": sum(self.dice)}
        return {"number": self.number, "die": f"d{self.faces}"} | dice


class Bar(NamedTuple):
    """Of the chart of totals."""

    total: int
    thrown: int
    fair: float  # how often fair dice would give it, on average, in as many throws


def chances(faces: int, count: int) -> dict[int, float]:
    """Of each total of fair dice.

    >>> round(36 * chances(6, 2)[7])
    6
    """
    ways = Counter([0])
    for _ in range(count):
        ways = sum((Counter({total + face: n for total, n in ways.items()}) for face in range(1, faces + 1)), Counter())
    return {total: ways[total] / faces**count for total in sorted(ways)}


def describe_handful(handful: ExpectedRoll) -> str:
    return "One d12" if handful.die == "d12" else "One die" if handful.count == 1 else f"{handful.count} dice"


class JustRoll:
    announcement: Announcement

    def __init__(self, journal: Journal, source: ThrowSource, handful: ExpectedRoll = HANDFULS[1]) -> None:
        self._journal, self._source = journal, source
        self.rolls: deque[LooseRoll] = deque(maxlen=REMEMBERED)
        self.news: deque[tuple[str, LooseRoll]] = deque(maxlen=REMEMBERED)  # for the live stream to take out
        self._totals: Counter[tuple[int, int, int]] = Counter()  # by faces, number of dice and total
        self.teach: Teach = lambda *_: None
        self._id, self._numbered = secrets.token_hex(6), 0
        self.use(handful)

    @property
    def faces(self) -> int:
        return FACES[self.handful.die]

    @property
    def last(self) -> LooseRoll | None:
        """The latest throw, if it was of the dice in use."""
        roll = self.rolls[-1] if self.rolls else None
        return roll if roll and (roll.faces, len(roll.dice)) == (self.faces, self.handful.count) else None

    @property
    def chart(self) -> list[Bar]:
        """Of the throws in which all the dice in use were thrown."""
        dice = self.faces, self.handful.count
        fair = chances(*dice)
        throws = sum(self._totals[*dice, total] for total in fair)
        return [Bar(total, self._totals[*dice, total], chance * throws) for total, chance in fair.items()]

    @property
    def in_question(self) -> ObservedThrow | None:
        return self.seen if self.announcement.urgent else None

    @property
    def guess(self) -> Dice:
        """What the dice in question seem to show, if they are a whole throw."""
        options = self.question.options if self.question else ()
        return next((dice for dice in options if len(dice) == self.handful.count and all(dice)), ())

    @property
    def other_number(self) -> Dice:
        """The dice in question, if they are a fair throw of more or fewer d6 than were expected."""
        seen = self.in_question
        dice = seen.reading.dice if seen and self.faces == 6 else ()
        fair = all(die.status == "ok" and die.size for die in dice) and self.handful.count != len(dice) <= MOST_D6
        return tuple(die.value for die in dice) if fair else ()

    def count_other_number(self) -> None:
        """And expect so many from now on."""
        if dice := self.other_number:
            self.handful = HANDFULS[len(dice) - 1]
            self._add(dice, self.seen)

    def use(self, handful: ExpectedRoll) -> None:
        self.handful = handful
        self.seen: ObservedThrow | None = None
        self.question: OpenQuestion | None = None
        self._await("", f"{describe_handful(handful)}.")

    def see(self, sighting: ObservedThrow | OpenQuestion | Remark) -> None:
        """A new throw takes the place of one that is in question, since nothing waits on either."""
        if isinstance(sighting, Remark):
            if sighting.text and not self.question and not self.announcement.again:
                self.announcement = announcements.nothing_counted(sighting.text)
            return
        seen = sighting.seen if isinstance(sighting, OpenQuestion) else sighting
        if replace(seen.expected, held=()) != self.handful:  # the dice were changed while these were in the air
            return
        self.seen, self.question = seen, None
        if isinstance(sighting, OpenQuestion):
            self._ask(sighting)
        elif seen.reading.verdict == "reroll":
            self.announcement = announcements.roll_again(seen.reading)
        elif seen.reading.verdict == "unsure" or not seen.complete:
            self._ask(OpenQuestion("unsure", wording.doubt(seen.reading), seen, (seen.values,)))
        else:
            self._add(seen.values, seen)

    def count(self, dice: Dice) -> None:
        """The answer to the question, a re-roll call overruled, or else a throw that the camera did not see."""
        check_dice(dice, self.handful.count, self.faces)
        called = self.in_question
        self.seen = called if called and (self.question or sorted(called.values) == sorted(dice)) else None
        self._add(dice, self.seen)

    def dismiss(self) -> None:
        self.seen = None
        self._await("That was not counted", "Not counted.")

    def undo(self) -> None:
        if not self.rolls:
            raise RuleError("there is nothing to undo")
        roll, self.seen = self.rolls.pop(), None
        self.news.append(("undo", roll))
        self.teach(DIE_KINDS[roll.faces], f"{self._id} {roll.number}", None, ())
        self._await(f"Took back {sum(roll.dice)}", f"Took back {sum(roll.dice)}.")
        self._tally(roll, -1)

    def _ask(self, question: OpenQuestion) -> None:
        self.question = question
        self.announcement = Announcement(Cue.CHECK, "Please check", question.text, f"Please check. {question.text}")

    def _add(self, dice: Dice, seen: ObservedThrow | None) -> None:
        self._numbered += 1
        die = (seen and seen.die_name) or self.handful.die
        roll = LooseRoll(self._numbered, self.faces, tuple(sorted(dice)), die, not seen, _set_aside(dice, seen))
        self.rolls.append(roll)
        self.news.append(("roll", roll))
        if seen:
            self.teach(self.handful.die, f"{self._id} {roll.number}", seen.reading, dice)
        self._await()
        each = f"{', '.join(map(str, roll.dice))}. That makes " if len(dice) > 1 else ""
        sum_ = " + ".join(map(str, roll.dice)) if len(dice) > 1 else ""
        self.announcement = Announcement(Cue.COUNTED, f"{sum(dice)} counted", sum_, f"{each}{sum(dice)}.")
        self._tally(roll, 1)

    def _await(self, detail: str = "", speech: str = "") -> None:
        self.question = None
        self.announcement = Announcement(Cue.READY, f"Roll {describe_handful(self.handful).lower()}", detail, speech)
        may_stay = self.last.dice if self.last and self.handful.count > 1 else ()
        self._source.expect(replace(self.handful, held=may_stay))

    def _tally(self, roll: LooseRoll, times: int) -> None:
        journal = self._journal
        if not roll.kept:
            self._totals[roll.faces, len(roll.dice), sum(roll.dice)] += times
        journal.keep_loose_rolls(journal.loose_rolls.with_dice(roll.die, roll.by_hand, roll.faces, roll.thrown, times))


def _set_aside(dice: Dice, seen: ObservedThrow | None) -> Dice:
    """Those of the last throw that were not seen to be thrown again."""
    if not seen:
        return ()
    lying = Counter(die.value for die in seen.reading.dice if die.kept)
    out_of_sight = Counter(dice) - Counter(seen.values) if len(seen.values) < len(dice) else Counter()
    return tuple(sorted(((lying + out_of_sight) & Counter(seen.expected.held) & Counter(dice)).elements()))
