"""A throw's dice and the kept ones, put together into a whole roll, or into the question that would settle it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from vision.follow.census import Census
from vision.follow.events import QUESTIONS, QuestionKind
from vision.follow.keepers import MOST_CANDIDATES, guesses
from vision.follow.ledger import UNREAD, Ledger
from vision.follow.toss import Toss
from vision.reading import FOULS, Reading, Verdict

Values = tuple[int, ...]
MOST_OPTIONS = 10
CERTAIN = 0.99
FOUL_WORDS = {"cocked": "is not flat", "stacked": "is on top of another", "outside": "is outside the box"}


@dataclass(frozen=True)
class Roll:
    """`ledger` is the state of the dice if the roll is taken."""

    reading: Reading
    ledger: Ledger
    all_in_view: bool  # or at least known to lie under a hand
    question: QuestionKind | None = None
    options: tuple[Values, ...] = ()

    @property
    def values(self) -> Values:
        return tuple(die.value for die in self.reading.dice)

    @property
    def plain(self) -> bool:
        return self.reading.verdict == "ok"

    @property
    def certain(self) -> bool:
        return all(die.kept or die.confidence >= CERTAIN for die in self.reading.dice)


def make_roll(seen: Reading, toss: Toss, ledger: Ledger, count: int) -> Roll | None:
    """None if, for all the movement, the dice are just as they were. The ledger given is left alone."""
    same_faces = Counter(entry.seen.value for entry in ledger.in_view) == Counter(die.value for die in seen.dice)
    if same_faces and (toss.faint or toss.doubtful):
        return None
    ledger = ledger.copy()
    census = Census(seen.dice, toss, ledger, count)
    if census.untouched:
        return None
    dice = (*(entry.seen for entry in census.thrown), *(entry.as_kept() for entry in census.kept + census.hidden))
    question, options = _question(census, toss, ledger, tuple(die.value for die in dice), count)
    doubt = any(die.status == "unsure" for die in dice)
    verdict: Verdict = "unsure" if question else "reroll" if census.fouls else "unsure" if doubt else "ok"
    note = QUESTIONS[question] if question else _remarks(census) or (seen.note if doubt else "")
    # While a foul is thrown again, dice that may be in a hand are not yet asked about.
    missing = census.lost + census.unthrown + (0 if census.away and census.fouls else census.unexplained)
    _carry_forward(
        census, ledger, owed=census.fouls - census.lost - census.unthrown + missing, redo=verdict == "reroll"
    )
    reading = Reading(verdict, dice, missing, seen.pose, note)
    return Roll(reading, ledger, not census.out_of_sight, question, _distinct(options, count))


def _question(
    census: Census, toss: Toss, ledger: Ledger, values: Values, count: int
) -> tuple[QuestionKind | None, Iterable[Values]]:
    """What has to be asked, if anything, and the rolls that might be the answer."""
    if len(everything := [entry.value for entry in census.thrown + census.resting]) > count:
        return "extra", [values, *combinations(everything[: max(count + 1, MOST_CANDIDATES)], count)]
    if toss.doubtful:
        return "handled", [values]
    if census.fouls:
        return None, []
    if census.unexplained:
        rest = guesses(census.away, census.idle, census.unexplained) if census.thrown else []
        if not rest:
            return "snatched" if toss.grabbed else "missing", []
        return "keepers" if census.away else "handled", [values + guess for guess in rest]
    if census.changed_unseen:  # turned by hand, or thrown where it could not be seen
        return "handled", [values, tuple(entry.seen.value for entry in census.thrown + census.kept + census.hidden)]
    if census.swaps:
        return "knocked", [values, *(_swapped(values, *swap) for swap in census.swaps)]
    return "rethrown" if ledger.in_game and 0 < ledger.owed < len(census.thrown) else None, [values]


def _remarks(census: Census) -> str:
    remarks = [f"A die {FOUL_WORDS[entry.seen.status]}." for entry in census.thrown if entry.seen.status in FOULS]
    remarks += ["A die went out of the box."] * census.lost + ["Not all the dice were thrown."] * census.unthrown
    remarks += [
        f"A kept {entry.value} was knocked over. It still counts as {entry.value}."
        for entry in census.knocked_over
        if entry.seen.value != entry.value
    ]
    if census.hidden and not census.fouls:
        remarks.append(f"Kept out of sight: {' '.join(str(entry.value) for entry in census.hidden)}.")
    return " ".join(dict.fromkeys(remarks))


def _carry_forward(census: Census, ledger: Ledger, owed: int, redo: bool) -> None:
    """Leave standing the dice of this roll, and any out of sight that may be among them."""
    perhaps = census.away if census.unexplained else []
    for entry in ledger.entries:
        entry.stands = entry in census.kept + census.hidden + perhaps
        entry.pocketed |= entry in census.hidden or (entry in perhaps and not redo)
    others = [entry for entry in ledger.entries if entry.stands or entry.in_view]
    ledger.entries = census.thrown + census.buried + others
    ledger.shown = census.thrown + census.kept + census.hidden
    ledger.owed = owed if redo else 0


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
