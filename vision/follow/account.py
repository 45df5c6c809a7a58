"""After a throw, where every die of the roll is: thrown, kept, hidden, gone out, or not to be explained."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.follow.keepers import kept_unseen
from vision.follow.ledger import KnownDie, Ledger
from vision.follow.matching import Pairing
from vision.follow.thresholds import FACELESS, LIKELY, MENTION, PROVEN
from vision.nets import sigmoid
from vision.reading import FOULS


@dataclass(frozen=True)
class Account:
    thrown: list[Pairing]
    kept: list[Pairing]
    idle: list[Pairing]  # in the box, but neither thrown nor part of the roll
    on_unseen: list[Pairing]  # thrown dice that lie on one which cannot be seen
    hidden: list[KnownDie]  # kept out of sight
    away: list[KnownDie]  # out of sight, and perhaps kept
    lost: int  # seen to go out
    unthrown: int
    unexplained: int

    @property
    def chance(self) -> float:
        """That the dice were thrown. They are thrown or set down together, so their log odds are averaged."""
        if all(die.same >= 0.5 for die in self.thrown):
            return 0.0
        chances = np.clip([die.thrown for die in self.thrown], 0.002, 0.998)
        return float(sigmoid(np.log(chances / (1 - chances)).mean()))

    @property
    def fouls(self) -> int:
        return sum(die.seen.status in FOULS for die in self.thrown) + self.lost + self.unthrown


def account_for(matches: Sequence[Pairing], ledger: Ledger, count: int, out: float = 0.0) -> Account:
    """`out` is the chance that a die went out."""
    new = [die for die in matches if _is_new(die)]
    old = [die for die in matches if die not in new]
    kept = [die for die in old if die.known and die.known.stands]
    idle = [die for die in old if die not in kept and _is_in_play(die)]
    # What is beside the box or hardly like a die, and was not seen to roll, only makes up the number.
    new.sort(key=lambda die: (not _must_count(die), -die.thrown))
    thrown = new[: max(sum(map(_must_count, new)), count - len(kept))]

    short, went_out = max(0, count - len(thrown) - len(kept)), out > PROVEN
    on_unseen = [die for die in thrown if _lies_on_unseen(die, matches)][:short]
    short, landed = short - len(on_unseen), len(thrown) + len(on_unseen)
    away = [die for die in ledger.dice if die.stands and all(each.known is not die for each in kept)]
    if not (landed or went_out):
        hidden = []
    elif landed <= ledger.owed and ledger.owed and len(away) <= short:
        hidden = away
    else:
        hidden = [] if kept or MENTION < out <= PROVEN else kept_unseen(away, landed + went_out, short - went_out)
    short, away = short - len(hidden), [] if hidden else away
    lost = min(short, 1 if away else short) * went_out
    unthrown = 0 if away else min(short - lost, len(idle))
    thrown.sort(key=lambda die: die.seen.x)
    return Account(thrown, kept, idle, on_unseen, hidden, away, lost, unthrown, short - lost - unthrown)


def _is_new(die: Pairing) -> bool:
    return not die.known or die.same < (0.5 if die.known.stands else PROVEN)


def _must_count(die: Pairing) -> bool:
    return _is_in_play(die) or (die.thrown >= 0.5 and die.seen.confidence >= FACELESS)


def _is_in_play(die: Pairing) -> bool:
    return die.seen.status != "outside" and die.seen.confidence >= LIKELY


def _lies_on_unseen(top: Pairing, dice: Sequence[Pairing]) -> bool:
    gaps = (math.hypot(die.seen.x - top.seen.x, die.seen.y - top.seen.y) for die in dice if die is not top)
    return top.seen.status == "stacked" and min(gaps, default=math.inf) > 0.7 * top.seen.size
