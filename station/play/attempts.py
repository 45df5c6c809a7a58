"""The journal's backlog, read as attempts at rolls. Everything here is worked out from the sheet alone."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from station.games import Card, Dice, Roll
from station.journal import Counted, Rejected, Rolled, Seen, Sheet, ThrowEntry
from station.journal.backlog import Queued
from station.play.observations import stored_reading
from vision.questions import distinct
from vision.reading import FOULS, LEGIBLE, Reading, SeenDie

UNREAD = ("missing", "snatched", "blind")  # the questions about a throw of which some dice were never read


@dataclass(frozen=True)
class StoredThrow:
    seq: int
    entry: ThrowEntry
    settled: Dice = ()  # what it counted as, if it has been on the sheet

    @classmethod
    def of(cls, sheet: Sheet, queued: Queued) -> "StoredThrow":
        entry = sheet.entry(queued.seq)
        return cls(queued.seq, entry if isinstance(entry, ThrowEntry) else ThrowEntry(), queued.dice)

    @cached_property
    def reading(self) -> Reading:
        return stored_reading(self.entry.reading)

    @property
    def kind(self) -> str:
        """Of the question that it raised, if any."""
        return self.entry.kind if isinstance(self.entry, Seen) else ""

    @property
    def text(self) -> str:
        return (isinstance(self.entry, Seen) and self.entry.question) or "Thrown while a question was open"

    @property
    def options(self) -> tuple[Dice, ...]:
        return self.entry.options if isinstance(self.entry, Seen) else (self.settled,)

    @property
    def kept(self) -> Counter[int]:
        """The values of the dice that lay still through it."""
        if isinstance(self.entry, Rolled):
            return Counter(value for at, value in enumerate(self.settled) if at in self.entry.kept)
        return Counter(die.value for die in self.reading.dice if die.kept)


class Attempt(NamedTuple):
    """The throws that go to make one roll: any fouls, and then the one that completes it."""

    fouls: tuple[StoredThrow, ...]
    throw: StoredThrow | None
    opens_turn: bool

    @property
    def throws(self) -> tuple[StoredThrow, ...]:
        return (*self.fouls, self.throw) if self.throw else self.fouls

    @property
    def keepers(self) -> Counter[int]:
        """The values kept from the roll before. Dice that merely stood while a foul was thrown again are not."""
        seen = [throw for throw in self.throws if throw.entry.reading] or self.throws
        return seen[0].kept & seen[-1].kept

    @property
    def among_keepers(self) -> bool:
        """Whether it carries on from the roll before, so that it cannot be a turn's first."""
        hidden = any(throw.kind == "keepers" for throw in self.throws[:1])
        return bool(self.keepers or hidden) and not self.opens_turn

    @property
    def number_in_doubt(self) -> bool:
        """Whether its question may be about how many dice were thrown."""
        return any(throw.kind not in ("", "unsure") and not throw.settled for throw in self.throws)

    @property
    def has_stranger(self) -> bool:
        """Whether a die lay still through the last throw that the one before did not show, as under a stack."""
        seen = [throw for throw in self.throws if throw.entry.reading]
        return len(seen) > 1 and bool(seen[-1].kept - Counter(die.value for die in seen[-2].reading.dice))

    @property
    def thrown(self) -> tuple[SeenDie, ...]:
        """The dice in view that are not keepers."""
        reading = self.throws[-1].reading
        keepers = _places_of(self.keepers, reading)
        return tuple(die for at, die in enumerate(reading.dice) if die.size and at not in keepers)

    def is_whole_set(self, card: type[Card] | Card) -> bool:
        """Whether all the game's dice were plainly thrown, beside others."""
        extra = self.throws[-1].kind == "extra" and len(self.thrown) == card.DICE
        return extra and all(die.confidence >= LEGIBLE for die in self.thrown)

    def guess(self, card: type[Card] | Card) -> Dice:
        """What it will probably count as, if it is whole and does not have to be entered."""
        if not (throw := self.throw):
            return ()
        if self.is_whole_set(card) or (card.SETS_ASIDE and not throw.settled):
            return tuple(die.value for die in self.thrown)
        return next(iter(throw.options), ())

    @property
    def call(self) -> Rejected | None:
        """The re-roll call that stands."""
        last = self.throws[-1].entry
        return last if isinstance(last, Rejected) else None


def attempts(sheet: Sheet) -> list[Attempt]:
    """Oldest first."""
    found: list[Attempt] = []
    for queued in sheet.backlog.throws:
        throw = StoredThrow.of(sheet, queued)
        attempt = found.pop() if found and not found[-1].throw else Attempt((), None, queued.opens_turn)
        found.append(attempt._replace(fouls=(*attempt.fouls, throw)) if queued.foul else attempt._replace(throw=throw))
    return found


def rolls_of_turn(sheet: Sheet) -> list[Counted]:
    """Those of the turn under way."""
    if not (waiting := sheet.match.waiting) or not waiting.card.rolls:
        return []
    theirs = (move for move in reversed(sheet.timeline.counted) if move.item.player == waiting.player)
    rolls = (move for move in theirs if isinstance(move.item.move, Roll))
    return [move for move, _ in zip(rolls, waiting.card.rolls, strict=False)][::-1]


def possible_starts(sheet: Sheet) -> list[Counted]:
    """The later rolls of this turn in which every die was seen to be thrown. Each may have begun the next turn."""

    def afresh(move: Counted) -> bool:
        entry = sheet.entry(move.item.seq)
        return (
            isinstance(entry, Rolled) and not (entry.by_hand or entry.kept) and _all_again(move.place.card, entry.dice)
        )

    return list(filter(afresh, rolls_of_turn(sheet))) if len(sheet.match.players) > 1 else []


def _all_again(card: Card, dice: Dice) -> bool:
    return bool(card.on_table) and len(dice) == card.DICE


class Verdict(NamedTuple):
    """What an attempt may count as, likeliest first. With no `kind` of question, the first counts."""

    kind: str
    options: tuple[Dice, ...]


def verdict_on(sheet: Sheet, attempt: Attempt) -> Verdict:
    """The attempt as the roll that is due. Its keepers are made to agree with the roll that stands now."""
    waiting, throw = sheet.match.waiting, attempt.throw
    assert waiting and throw
    kind, options, standing = throw.kind, throw.options, waiting.card.standing
    card, allowed = sheet.match.setup.card, waiting.card.ways_on
    guess, whole_set = attempt.guess(card), attempt.is_whole_set(card)
    if whole_set and waiting.phase == "roll-off" and card.DICE > 1 and not sheet.opened.event:
        return Verdict("started", ())
    if card.SETS_ASIDE and kind in UNREAD and not throw.settled:
        options = (guess,) if kind == "missing" else ()  # the dice in view may be all that were thrown
    elif guess and not throw.settled and (waiting.card.SETS_ASIDE or (whole_set and len(guess) in allowed)):
        kind, options = _only_thrown(attempt, kind, guess, allowed)
    elif standing and not throw.settled:
        kind, options = _agreeing(sheet, attempt, throw, Counter(standing))
    options = tuple(dice for dice in options if len(dice) in allowed and all(0 < value <= card.FACES for value in dice))
    out_of_place = sheet.backlog.shifted or (attempt.among_keepers and not waiting.card.on_table and not throw.settled)
    return Verdict(kind or ("stray" if out_of_place or not options else ""), options)


def _only_thrown(attempt: Attempt, kind: str, dice: Dice, allowed: Collection[int]) -> Verdict:
    """The other dice play no part, wherever they are. One that was knocked over may pass for a thrown one."""
    fewer = combinations(dice, len(dice) - 1)
    if kind == "late-extra":
        counted = Counter(attempt.throws[-1].options[0]) - attempt.keepers
        return Verdict(kind, distinct([tuple(counted.elements()), *fewer]))
    if kind in ("", "unsure") and attempt.has_stranger:
        return Verdict("aside", distinct([dice, *fewer]))
    if kind in ("knocked", "extra") and (kind == "knocked" or len(attempt.throws[-1].reading.dice) > len(dice)):
        rivals = [option for option in attempt.throws[-1].options if attempt.fouls and len(option) == len(dice)]
        return Verdict(kind, distinct([dice, *rivals, *fewer]))
    if len(dice) not in allowed:
        return Verdict("number", distinct(fewer))
    if kind in ("", "unsure", "keepers", "extra"):
        kind = "unsure" if any(die.status == "unsure" or die.status in FOULS for die in attempt.thrown) else ""
    return Verdict(kind, (dice,))


def _agreeing(sheet: Sheet, attempt: Attempt, throw: StoredThrow, standing: Counter[int]) -> Verdict:
    """The watcher took the last roll to be as it read it. An answer or a correction may have come since."""
    dice, keepers = throw.reading.dice, attempt.keepers
    values = tuple(die.value for die in dice)
    if throw.kind in ("keepers", "unseen") and len(values) < standing.total():
        hidden = combinations(sorted((standing - keepers).elements(), reverse=True), standing.total() - len(values))
        possible = [values + each for each in hidden]
        offered = [option for option in throw.options if sorted(option) in map(sorted, possible)]
        return Verdict(throw.kind, distinct([*offered, *possible]))

    last_roll = rolls_of_turn(sheet)[-1].item.seq
    last = StoredThrow.of(sheet, Queued(last_roll))
    given = standing - Counter(die.value for die in last.reading.dice if die.status == "ok")  # by the table
    answered_since = last_roll > throw.seq
    unclaimed, loose = Counter(standing), []
    for at in _places_of(keepers, throw.reading):
        if unclaimed[values[at]] and not (answered_since and dice[at].status == "unsure" and given):
            unclaimed[values[at]] -= 1
        else:
            loose.append(at)
    if not loose:
        return Verdict(throw.kind, throw.options)

    pool = given & unclaimed if (given & unclaimed).total() >= len(loose) else unclaimed
    rolls = distinct(_with(values, loose, each) for each in combinations(pool.elements(), len(loose)))
    if throw.kind not in ("", "unsure"):
        return Verdict(throw.kind, distinct([*rolls, *throw.options[1:]]))
    doubt_remains = any(die.status == "unsure" for at, die in enumerate(dice) if at not in loose)
    return Verdict("keepers" if len(rolls) != 1 else "unsure" if doubt_remains else "", rolls)


def kept_places(sheet: Sheet, attempt: Attempt, dice: Dice) -> tuple[int, ...]:
    """Where the keepers are among the dice that an attempt counts as."""
    waiting, throw = sheet.match.waiting, attempt.throws[-1]
    if not (waiting and waiting.card.standing):
        return ()
    if throw.settled:
        return throw.entry.kept if isinstance(throw.entry, Rolled) else ()
    seen, marked = throw.reading.dice, _places_of(attempt.keepers, throw.reading)
    thrown = {at: die.value for at, die in enumerate(seen) if at not in marked}
    if Counter(dice) == Counter(thrown.values()):  # a die too many was taken for a keeper
        return ()
    in_order = len(seen) <= len(dice) and all(dice[at] == value for at, value in thrown.items())
    kept = Counter(dice[at] for at in marked) if in_order else attempt.keepers
    if throw.kind in ("keepers", "unseen") and len(seen) < len(dice):  # the answer adds those that were out of sight
        kept |= Counter(dice) - Counter(thrown.values())
    kept &= Counter(waiting.card.standing)
    places = []
    for at in sorted(range(len(dice)), key=lambda at: (at not in marked, at in thrown)):
        if kept[dice[at]] > 0:
            kept[dice[at]] -= 1
            places.append(at)
    return tuple(sorted(places))


def _places_of(keepers: Counter[int], reading: Reading) -> list[int]:
    """A die that is out of sight is a keeper, before one in view that may only have stood through a foul."""
    left, places = Counter(keepers), []
    for at, die in sorted(enumerate(reading.dice), key=lambda each: each[1].size > 0):
        if die.kept and left[die.value] > 0:
            left[die.value] -= 1
            places.append(at)
    return sorted(places)


def _with(values: Dice, places: Sequence[int], others: Sequence[int]) -> Dice:
    changes = dict(zip(places, others, strict=True))
    return tuple(changes.get(at, value) for at, value in enumerate(values))
