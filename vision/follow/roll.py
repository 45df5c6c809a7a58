"""A throw's dice and the kept ones, put together into a whole roll, or into the question that would settle it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from vision.follow.events import QuestionKind
from vision.follow.ledger import UNREAD, Entry, Ledger, apart
from vision.follow.toss import Toss
from vision.reading import FOULS, Reading, SeenDie, Verdict

MOST_OPTIONS = 10
KNOCK_REACH = 5  # die widths
FOUL_WORDS = {"cocked": "is not flat", "stacked": "is on top of another", "outside": "is outside the box"}
QUESTIONS: dict[QuestionKind, str] = {
    "missing": "I cannot see all the dice. Did one go out?",
    "snatched": "A die was picked up before I read it. What did it show?",
    "extra": "There are too many dice in the box. Which ones count?",
    "keepers": "Some dice are out of sight. Which were kept?",
    "handled": "Was that a throw?",
    "rethrown": "More dice were thrown again than had to be. Count this as the same roll?",
}


@dataclass(frozen=True)
class Roll:
    """`ledger` is the state of the dice if the roll is taken, and `shown` its entry for each die of the reading."""

    reading: Reading
    ledger: Ledger
    shown: tuple[Entry, ...]
    question: QuestionKind | None = None
    options: tuple[tuple[int, ...], ...] = ()

    @property
    def plain(self) -> bool:
        return self.question is None and self.reading.verdict == "ok"


def make_roll(seen: Reading, toss: Toss, ledger: Ledger, count: int) -> Roll | None:
    """None if, for all the movement, the dice are just as they were. The ledger given is left alone."""
    ledger = ledger.copy()
    stayed = [entry for index, entry in enumerate(ledger.in_view) if index in toss.stayed]
    showed = Counter(entry.seen.value for entry in ledger.in_view)
    landed = [die for index, die in enumerate(seen.dice) if index in toss.landed]
    if toss.doubtful and showed == Counter(die.value for die in seen.dice):
        return None
    ledger.recognise([die for index, die in enumerate(seen.dice) if index not in toss.landed])
    covered = [entry for entry in stayed if not entry.in_view]
    notes = _follow_knocks(covered, landed)
    covered = [entry for entry in covered if entry.stands and not entry.in_view]
    if not landed and len(ledger.in_view) + len(covered) >= count:
        return None

    thrown = [Entry(die, die.value, die.status not in FOULS, die.status == "ok") for die in landed]
    inside = [entry for entry in ledger.in_view if entry.seen.status != "outside"]
    beside = [entry for entry in ledger.in_view if entry.seen.status == "outside" and entry.stands]
    away = [entry for entry in ledger.entries if not entry.in_view and entry not in covered]
    kept = [entry for entry in inside if entry.stands]
    idle = [entry for entry in inside if not entry.stands]
    extra = len(thrown) + len(inside) > count
    room = max(0, count - len(thrown) - (not thrown))
    kept = (kept + covered + beside)[:room]

    short = max(0, count - len(thrown) - len(kept))
    buried = _buried(thrown, kept)[:short]
    hidden, lost = _account_for(short - len(buried), len(thrown) + len(buried), away, toss)
    unexplained = short - len(buried) - len(hidden) - lost
    unthrown = 0 if away else min(unexplained, len(idle))
    unexplained -= unthrown

    shown = (*thrown, *kept, *hidden)
    dice = (*landed, *(entry.as_kept() for entry in kept + hidden))
    notes = [f"A die {FOUL_WORDS[die.status]}." for die in landed if die.status in FOULS] + notes
    notes += ["A die went out of the box."] * bool(lost) + ["Not all the dice were thrown."] * bool(unthrown)
    fouls = sum(die.status in FOULS for die in landed) + lost + unthrown

    question: QuestionKind | None = None
    values = tuple(die.value for die in dice)
    options: tuple[tuple[int, ...], ...] = (values,) if len(values) == count else ()
    if extra:
        question, options = "extra", _which_count(values, len(thrown), [entry.value for entry in inside], count)
    elif toss.doubtful:
        question = "handled"
    elif unexplained and not fouls:
        options = _which_kept(values, away, idle, unexplained) if thrown else ()
        question = "snatched" if toss.grabbed and not options else "keepers" if options else "missing"
    elif 0 < ledger.owed < len(thrown) and not fouls:
        question = "rethrown"

    doubt = any(die.status == "unsure" for die in dice)
    verdict: Verdict = "unsure" if question else "reroll" if fouls else "unsure" if doubt else "ok"
    note = QUESTIONS[question] if question else " ".join(dict.fromkeys(notes)) or (seen.note if doubt else "")
    for entry in ledger.entries:
        entry.stands = entry in shown or bool(unexplained and entry in away)
    ledger.entries = [*thrown, *buried, *(entry for entry in ledger.entries if entry.stands or entry.in_view)]
    ledger.owed = fouls + (0 if away else unexplained) if verdict == "reroll" else 0
    missing = lost + unthrown + (0 if away and fouls else unexplained)
    return Roll(Reading(verdict, dice, missing, seen.pose, note), ledger, shown, question, options)


def _follow_knocks(struck: Sequence[Entry], landed: list[SeenDie]) -> list[str]:
    """Dice that were not picked up, yet moved, were hit by a thrown one. Takes them out of `landed`."""
    notes = []
    for entry in struck:
        near = [die for die in landed if apart(entry.seen, die) < KNOCK_REACH and die.status != "stacked"]
        if not near or len(landed) < 2:
            continue
        die = min(near, key=lambda die: (die.value != entry.seen.value, apart(entry.seen, die)))
        landed.remove(die)
        if entry.stands and die.value != entry.seen.value:
            notes.append(f"A kept {entry.value} was knocked over. It still counts as {entry.value}.")
            entry.sure &= len(near) == 1
        entry.seen, entry.handful = die, None
    return notes


def _buried(thrown: Sequence[Entry], kept: Sequence[Entry]) -> list[Entry]:
    """Dice that lie unread under others. They are read when the one on top is lifted."""
    return [
        Entry(replace(top.seen, status="ok"), UNREAD, stands=True, sure=False, handful=0)
        for top in thrown
        if top.seen.status == "stacked"
        and not any(other is not top and apart(other.seen, top.seen) < 0.7 for other in [*thrown, *kept])
    ]


def _account_for(short: int, landed: int, away: Sequence[Entry], toss: Toss) -> tuple[list[Entry], int]:
    """Of the dice not in view: the ones known to be kept out of sight, and how many are known to have gone out.

    The dice that were thrown are known when they left the box as one handful, and no other handful would fit.
    """
    if not away:
        return [], min(short, toss.headed_out)
    handfuls = defaultdict(list)
    for entry in away:
        handfuls[entry.handful].append(entry)
    for lost in dict.fromkeys((min(short, toss.went_out), min(short, toss.headed_out))):
        if lost == short:
            return [], lost
        choices = [
            [entry for entry in away if entry not in handful]
            for handful in handfuls.values()
            if len(handful) == landed + lost
        ]
        choices = [choice for choice in choices if len(choice) == short - lost]
        if len(handfuls) > 1 and len({entry.value for entry in away}) == 1 and landed:
            choices = [list(away[: short - lost])]
        if len({tuple(sorted(entry.value for entry in choice)) for choice in choices}) == 1:
            return choices[-1], lost
    return [], min(short, toss.went_out)


def _which_kept(
    values: tuple[int, ...], away: Sequence[Entry], idle: Sequence[Entry], short: int
) -> tuple[tuple[int, ...], ...]:
    """Rolls completed by dice that lie unrecognised in the box, else by the keepers that a player would choose."""

    def appeal(keepers: tuple[Entry, ...]) -> tuple[int, bool, float, int]:
        faces = [entry.value for entry in keepers]
        others = {entry.handful for entry in away if entry not in keepers}
        apart_from_the_rest = not any(entry.handful in others for entry in keepers)
        in_a_row = len(set(faces)) == len(faces) == max(faces) - min(faces) + 1
        pattern = max(Counter(faces).values()) + 0.9 * in_a_row * (len(faces) - 1)
        return sum(entry.in_view for entry in keepers), apart_from_the_rest, pattern, sum(faces)

    pool = [entry for entry in [*away, *idle] if entry.value != UNREAD] if away else []
    choices = sorted(combinations(pool[:12], short), key=appeal, reverse=True)
    rolls = dict.fromkeys(values + tuple(sorted(entry.value for entry in choice)) for choice in choices)
    return tuple(rolls)[:MOST_OPTIONS]


def _which_count(values: tuple[int, ...], thrown: int, resting: list[int], count: int) -> tuple[tuple[int, ...], ...]:
    """Rolls that leave out the extra dice: those that were not thrown first."""
    everything = [*values[:thrown], *resting][: count + 4]
    best = [values] if len(values) == count else []
    return tuple(dict.fromkeys(tuple(sorted(roll)) for roll in [*best, *combinations(everything, count)]))[
        :MOST_OPTIONS
    ]
