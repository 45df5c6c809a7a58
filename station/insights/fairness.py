"""Whether a die is fair, by a test that may be looked at after every roll.

The evidence is how many times likelier the counts are under a blend of biased dice than under a fair one. For a fair
die that ratio is a martingale that starts at 1, so the chance that it *ever* reaches N is at most 1 in N (Ville's
inequality), however long the die is used and however often anybody looks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, lgamma, log
from typing import Literal

from station.journal import Tally

FairnessVerdict = Literal["too few rolls", "looks fair", "suspect"]

SUSPECT = 200  # the evidence at which a die is accused
ROLLS_A_FACE = 60  # with fewer, a face that comes up twice as often as it should could well be missed
_PRIOR_ROLLS_A_FACE = 5  # the blend leans to dice about as uneven as so many fair rolls come out


@dataclass(frozen=True)
class DieCheck:
    die: str
    by_hand: bool
    counts: tuple[int, ...]  # of each face, from 1 on

    @property
    def rolls(self) -> int:
        return sum(self.counts)

    @property
    def evidence(self) -> float:
        """Above 1 the counts speak for a bias, and below 1 for a fair die."""
        faces, rolls = len(self.counts), self.rolls
        any_bias = _likelier(self.counts, (1,) * faces)
        one_face = sum(_likelier((count, rolls - count), (1, faces - 1)) for count in self.counts) / faces
        return (any_bias + one_face) / 2

    @property
    def verdict(self) -> FairnessVerdict:
        evidence = self.evidence
        if evidence >= SUSPECT:
            return "suspect"
        return "looks fair" if evidence < 1 and self.rolls >= self._enough else "too few rolls"

    @property
    def text(self) -> str:
        rolls, even = f"{self.rolls} roll{'s' if self.rolls != 1 else ''}", self.rolls / len(self.counts)
        match self.verdict:
            case "suspect":
                face, count = max(enumerate(self.counts, 1), key=lambda each: abs(each[1] - even))
                caveat = " These were entered by hand, so the die may not be to blame." if self.by_hand else ""
                return f"Suspect: {face} came up {count} times in {rolls}, where {even:.0f} would be usual.{caveat}"
            case "looks fair":
                return f"Looks fair after {rolls}."
        if self.rolls < self._enough:
            return f"Too few rolls to tell: {self.rolls} of the {self._enough} that it takes."
        return f"Too few rolls to tell: uneven after {rolls}, but chance could do that."

    @property
    def _enough(self) -> int:
        return ROLLS_A_FACE * len(self.counts)


def check_dice(tallies: Iterable[Tally]) -> list[DieCheck]:
    """One check for each die or set, those that the camera saw first, and rolls entered by hand apart."""
    dice: dict[tuple[bool, str, int], list[Sequence[int]]] = {}
    for tally in tallies:
        dice.setdefault((tally.by_hand, tally.die, len(tally.counts)), []).append(tally.counts)
    return [
        DieCheck(die, by_hand, tuple(map(sum, zip(*counts, strict=True))))
        for (by_hand, die, _), counts in sorted(dice.items())
    ]


@lru_cache(maxsize=1024)
def _likelier(counts: tuple[int, ...], faces: tuple[int, ...]) -> float:
    """The likelihood of the counts under a Dirichlet prior over that under a fair die. Each counts so many `faces`."""
    prior = [_PRIOR_ROLLS_A_FACE * each for each in faces]
    biased = _log_beta([count + each for count, each in zip(counts, prior, strict=True)]) - _log_beta(prior)
    fair = sum(count * log(each / sum(faces)) for count, each in zip(counts, faces, strict=True))
    return exp(min(biased - fair, 100))


def _log_beta(values: Sequence[int]) -> float:
    return sum(map(lgamma, values)) - lgamma(sum(values))
