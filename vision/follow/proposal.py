"""A throw's dice and the kept ones, put together into a whole roll, or into the question that would settle it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

from calibration import BoxPose
from vision.follow.account import Account
from vision.follow.handling import carried_over
from vision.follow.keepers import MOST_CANDIDATES, guesses
from vision.follow.ledger import UNREAD, KnownDie, Ledger
from vision.follow.matching import Pairing
from vision.follow.thresholds import COUNT
from vision.questions import QUESTIONS, QuestionKind
from vision.reading import FOULS, Absence, Reading, Verdict
from vision.verdict import cause_of_doubt

Values = tuple[int, ...]
MOST_OPTIONS = 10
FOUL_WORDS = {"cocked": "is not flat", "stacked": "is on top of another", "outside": "is outside the box"}


@dataclass(frozen=True)
class Proposal:
    """`ledger` is the state of the dice if the roll is taken."""

    reading: Reading
    question: QuestionKind | None
    options: tuple[Values, ...]
    account: Account
    ledger: Ledger


class Doubts(NamedTuple):
    chance: float  # that anything was thrown
    grabbed: bool  # whether a hand took a die that is missing
    knocked: Sequence[KnownDie]  # the keepers that may have been knocked over


def make_roll(
    matches: Sequence[Pairing], account: Account, doubts: Doubts, ledger: Ledger, count: int, pose: BoxPose | None
) -> Proposal:
    thrown = [_as_thrown(die, die in account.on_unseen, pose) for die in account.thrown]
    kept = [carried_over(die, ledger, pose) for die in account.kept]
    for die, keeper in zip(account.kept, kept, strict=True):  # a foul or a missing die puts off the question
        keeper.sure &= not (die.turned and (account.fouls or account.unexplained))
    kept += [replace(die, pocketed=True) for die in account.hidden]
    dice = (*(die.seen for die in account.thrown), *(die.as_kept() for die in kept))
    question, options = _question(account, tuple(die.value for die in dice), count, ledger, doubts)
    doubt = any(die.status == "unsure" for die in dice)
    verdict: Verdict = "unsure" if question else "reroll" if account.fouls else "unsure" if doubt else "ok"
    note = QUESTIONS[question] if question else _remarks(account) or cause_of_doubt(dice)
    # While a foul is thrown again, dice that may be in a hand are not yet asked about.
    missing = account.lost + account.unthrown + (0 if account.away and account.fouls else account.unexplained)
    owed = sum(die.status in FOULS for die in dice) + missing if verdict == "reroll" else 0

    perhaps = [replace(die, pocketed=True, sure=False) for die in account.away] if account.unexplained else []
    others = [die for die in matches if die not in account.thrown + account.kept]
    bystanders = [KnownDie(die.seen, die.seen.value, False, track=die.track, pose=pose) for die in others]
    after = Ledger([*thrown, *kept, *perhaps, *bystanders], owed, ledger.in_game)
    reading = Reading(verdict, dice, missing, pose, note, _absences(account))
    return Proposal(reading, question, _distinct(options, count), account, after)


def _as_thrown(die: Pairing, on_unseen: bool, pose: BoxPose | None) -> KnownDie:
    """The die on top of an unseen one will be thrown again, so its track is given to the one that stays."""
    if on_unseen:
        return KnownDie(die.seen, UNREAD, True, False, die.track, pose)
    foul = die.seen.status in FOULS
    return KnownDie(die.seen, die.seen.value, not foul, die.seen.status == "ok", die.track, pose, fouled=foul)


def _question(
    account: Account, values: Values, count: int, ledger: Ledger, doubts: Doubts
) -> tuple[QuestionKind | None, Iterable[Values]]:
    """What has to be asked, if anything, and the rolls that might be the answer."""
    everything = (*values, *(die.seen.value for die in account.idle))
    if len(everything) > count:
        return "extra", [values, *combinations(everything[: max(count + 1, MOST_CANDIDATES)], count)]
    if account.fouls and doubts.chance > COUNT:
        return None, []
    snatched = doubts.grabbed and not any(die.pocketed for die in account.away)
    if account.unexplained and account.thrown and account.away and not snatched:
        return "keepers", [values + guess for guess in guesses(account.away, account.unexplained)]
    if account.unexplained:
        return "snatched" if doubts.grabbed else "missing", []
    if doubts.chance <= COUNT:
        return "handled", [values]
    if doubts.knocked:
        return "knocked", _knocked_rolls(account, doubts.knocked, values)
    return "rethrown" if ledger.in_game and 0 < ledger.owed < len(account.thrown) else None, [values]


def _knocked_rolls(account: Account, keepers: Sequence[KnownDie], values: Values) -> list[Values]:
    """The roll with each loose die in turn taken for a keeper, the likeliest first; then as the dice lie."""
    dice = account.thrown + account.kept
    loose = {at: die for at, die in enumerate(dice) if die in account.thrown or die.known in keepers}
    lying = tuple(loose[at].seen.value if at in loose else value for at, value in enumerate(values))

    def unlikelihood(pair: tuple[KnownDie, int]) -> tuple[bool, float]:
        keeper, die = pair[0], loose[pair[1]]
        return die in account.thrown, math.dist((keeper.seen.x, keeper.seen.y), (die.seen.x, die.seen.y))

    pairs = sorted(product(keepers, loose), key=unlikelihood)
    return [*((*lying[:at], keeper.value, *lying[at + 1 :]) for keeper, at in pairs), values, lying]


def _absences(account: Account) -> tuple[Absence, ...]:
    counts: dict[Absence, int] = {"lost": account.lost, "unthrown": account.unthrown, "hidden": len(account.hidden)}
    return tuple(absence for absence, count in counts.items() if count)


def _remarks(account: Account) -> str:
    remarks = [f"A die {FOUL_WORDS[die.seen.status]}." for die in account.thrown if die.seen.status in FOULS]
    if account.lost:
        remarks.append("A die went out of the box.")
    if account.unthrown:
        remarks.append("Not all the dice were thrown.")
    if account.hidden and not account.fouls:
        remarks.append(f"Kept out of sight: {' '.join(str(die.value) for die in account.hidden)}.")
    return " ".join(dict.fromkeys(remarks))


def _distinct(rolls: Iterable[Values], count: int) -> tuple[Values, ...]:
    """The whole rolls among these, each once whatever its order."""
    firsts: dict[Values, Values] = {}
    for roll in rolls:
        if len(roll) == count and UNREAD not in roll:
            firsts.setdefault(tuple(sorted(roll)), roll)
    return tuple(firsts.values())[:MOST_OPTIONS]
