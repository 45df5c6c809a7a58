"""A throw's dice and the kept ones, put together into a whole roll, or into the question that would settle it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from vision.follow.events import QuestionKind
from vision.follow.keepers import account_for, guesses
from vision.follow.ledger import UNREAD, Entry, Ledger, apart
from vision.follow.toss import Toss
from vision.reading import FOULS, Reading, SeenDie, Verdict

Values = tuple[int, ...]
MOST_OPTIONS = 10
KNOCK_REACH = 4  # die widths
CERTAIN = 0.99
FOUL_WORDS = {"cocked": "is not flat", "stacked": "is on top of another", "outside": "is outside the box"}
QUESTIONS: dict[QuestionKind, str] = {
    "missing": "I cannot see all the dice. Did one go out?",
    "snatched": "A die was picked up before I read it. What did it show?",
    "extra": "There are too many dice. Which ones count?",
    "keepers": "Some dice are out of sight. Which were kept?",
    "knocked": "A kept die was knocked over. It keeps its value: which is the roll?",
    "handled": "Was that a throw?",
    "rethrown": "More dice were thrown again than had to be. Count this as the same roll?",
    "lying": "These dice were lying in the box. Do they count?",
}


@dataclass(frozen=True)
class Roll:
    """`ledger` is the state of the dice if the roll is taken, and `shown` its entry for each die of the reading."""

    reading: Reading
    ledger: Ledger
    shown: tuple[Entry, ...]
    all_in_view: bool  # or at least known to lie under a hand
    question: QuestionKind | None = None
    options: tuple[Values, ...] = ()

    @property
    def plain(self) -> bool:
        return self.question is None and self.reading.verdict == "ok"

    @property
    def certain(self) -> bool:
        return all(die.kept or die.confidence >= CERTAIN for die in self.reading.dice)


def make_roll(seen: Reading, toss: Toss, ledger: Ledger, count: int, in_game: bool) -> Roll | None:
    """None if, for all the movement, the dice are just as they were. The ledger given is left alone."""
    ledger = ledger.copy()
    before = ledger.in_view
    if toss.doubtful and Counter(entry.seen.value for entry in before) == Counter(die.value for die in seen.dice):
        return None
    landed = [die for index, die in enumerate(seen.dice) if index in toss.landed]
    stayed = [entry for index, entry in enumerate(before) if index in toss.stayed]
    struck = [entry for index, entry in enumerate(before) if index in toss.struck]
    new, turned = ledger.recognise([die for die in seen.dice if die not in landed])
    swaps = _follow_knocks([entry for entry in struck if not entry.in_view], landed)
    covered = [entry for entry in stayed if entry.stands and not entry.in_view]
    if not landed and len(ledger.in_view) + len(covered) >= count:
        return None

    thrown = [Entry(die, die.value, die.status not in FOULS, die.status == "ok") for die in landed]
    inside = [entry for entry in ledger.in_view if entry.seen.status != "outside"]
    beside = [entry for entry in ledger.in_view if entry.seen.status == "outside" and entry.stands]
    away = [entry for entry in ledger.entries if not entry.in_view and entry not in covered]
    idle = [entry for entry in inside if not entry.stands]
    spare = [*inside, *beside] if count > len(thrown) else inside
    kept = [entry for entry in inside if entry.stands] + covered + beside
    kept = kept[: max(0, count - max(1, len(thrown)))]

    short = max(0, count - len(thrown) - len(kept))
    buried = _buried(thrown, kept)[:short]
    hidden, lost = account_for(short - len(buried), len(thrown) + len(buried), away, toss, ledger.owed, bool(kept))
    unexplained = short - len(buried) - len(hidden) - lost
    unthrown = 0 if away else min(unexplained, sum(entry not in new for entry in idle))
    unexplained -= unthrown
    fouls = sum(die.status in FOULS for die in landed) + lost + unthrown

    shown = (*thrown, *kept, *hidden)
    dice = (*landed, *(entry.as_kept() for entry in kept + hidden))
    values = tuple(die.value for die in dice)
    question: QuestionKind | None = None
    options: Iterable[Values] = [values]
    if len(thrown) + len(spare) > count:
        question, options = "extra", [values, *combinations([entry.value for entry in thrown + spare][:12], count)]
    elif toss.doubtful:
        question = "handled"
    elif fouls:
        pass
    elif unexplained:
        options = [values + guess for guess in guesses(away, idle, unexplained)] if thrown else []
        question = ("keepers" if away else "handled") if options else "snatched" if toss.grabbed else "missing"
    elif any(entry in kept and entry not in stayed for entry in turned):  # turned by hand, or thrown unseen
        question, options = "handled", [values, tuple(entry.seen.value for entry in shown)]
    elif swaps:
        question, options = "knocked", [values, *(_swapped(values, *swap) for swap in swaps)]
    elif in_game and 0 < ledger.owed < len(thrown):
        question = "rethrown"

    doubt = any(die.status == "unsure" for die in dice)
    verdict: Verdict = "unsure" if question else "reroll" if fouls else "unsure" if doubt else "ok"
    notes = [f"A die {FOUL_WORDS[die.status]}." for die in landed if die.status in FOULS]
    notes += ["A die went out of the box."] * bool(lost) + ["Not all the dice were thrown."] * bool(unthrown)
    notes += [
        f"A kept {entry.value} was knocked over. It still counts as {entry.value}."
        for entry in kept
        if entry in struck + turned and entry.seen.value != entry.value
    ]
    note = QUESTIONS[question] if question else " ".join(dict.fromkeys(notes)) or (seen.note if doubt else "")

    for entry in ledger.entries:
        entry.stands = entry in shown or bool(unexplained and entry in away)
        entry.pocketed |= entry in hidden or bool(unexplained and not fouls and entry in away)
    ledger.entries = [*thrown, *buried, *(entry for entry in ledger.entries if entry.stands or entry.in_view)]
    ledger.owed = fouls + (0 if away else unexplained) if verdict == "reroll" else 0
    missing = lost + unthrown + (0 if away and fouls else unexplained)
    reading = Reading(verdict, dice, missing, seen.pose, note)
    return Roll(reading, ledger, shown, short == len(buried), question, _distinct(options, count))


def _follow_knocks(struck: Sequence[Entry], landed: list[SeenDie]) -> list[tuple[int, int]]:
    """Dice that were not picked up, yet moved, were hit by a thrown one. Takes them out of `landed`.

    Where another die could be the one that was hit, returns its value and the value that would count in its stead.
    """
    swaps = []
    for entry in struck:
        near = [die for die in landed if apart(entry.seen, die) < KNOCK_REACH and die.status != "stacked"]
        if len(landed) < 2 or not (near := near or list(landed)):
            continue
        die = min(near, key=lambda die: (die.value != entry.seen.value, apart(entry.seen, die)))
        landed.remove(die)
        if entry.stands and (die.value != entry.seen.value or apart(entry.seen, die) >= KNOCK_REACH):
            swaps += [(other.value, die.value) for other in near if other.value != die.value]
        entry.seen, entry.handful = die, None
    return swaps


def _buried(thrown: Sequence[Entry], kept: Sequence[Entry]) -> list[Entry]:
    """Dice that lie unread under others. They are read when the one on top is lifted."""
    return [
        Entry(replace(top.seen, status="ok"), UNREAD, stands=True, sure=False, handful=0)
        for top in thrown
        if top.seen.status == "stacked"
        and not any(other is not top and apart(other.seen, top.seen) < 0.7 for other in [*thrown, *kept])
    ]


def _swapped(values: Values, old: int, new: int) -> Values:
    at = values.index(old) if old in values else len(values)
    return (*values[:at], new, *values[at + 1 :])


def _distinct(rolls: Iterable[Values], count: int) -> tuple[Values, ...]:
    """The whole rolls among these, each once whatever its order."""
    firsts: dict[Values, Values] = {}
    for roll in rolls:
        if len(roll) == count and UNREAD not in roll:
            firsts.setdefault(tuple(sorted(roll)), roll)
    return tuple(firsts.values())[:MOST_OPTIONS]
