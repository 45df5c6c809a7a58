"""Twelvz Up: eight rounds of two rolls of a d12."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple, Self

from station.games.card import Card, Commentary
from station.games.moves import Dice, Fill, Roll

BONUS = 12
DASH = "\N{EN DASH}"
HOW_TO_PLAY = {
    "The aim": "Score the most in eight rounds with one twelve-sided die.",
    "Who starts": "Everyone rolls once, and the highest starts. Play then goes clockwise.",
    "A round": "Roll twice, and score both rolls. A die that leaves the box or does not lie flat is rolled again.",
    "Bonuses": "Each 12 that you roll earns 12 more. If your two rolls add up to 12 or over, that earns 12 too. "
    "So 8 and 12 score 44, and two twelves score 60.",
    "Winning": "The highest total wins. Those who are tied play one more round, which is not added to the score.",
    "A match": "Three games are added up, and each win puts 12 in that player's Bonus Box.",
}


@dataclass(frozen=True)
class Round:
    """A round's box on the sheet. `second` is None while the round is under way.

    >>> Round(8, 12).explain()
    '8 + 12 + 12 for the twelve + 12 for making 12 or more = 44'
    """

    first: int
    second: int | None = None

    @property
    def bonuses(self) -> tuple[int, int, int]:
        """The shaded row: the first roll's bonus, the second roll's and the round's."""
        made_twelve = self.second is not None and self.first + self.second >= 12
        return BONUS * (self.first == 12), BONUS * (self.second == 12), BONUS * made_twelve

    @property
    def score(self) -> int:
        return self.first + (self.second or 0) + sum(self.bonuses)

    def explain(self) -> str:
        first, second, both = self.bonuses
        terms = [str(roll) for roll in (self.first, self.second) if roll]
        if first or second:
            terms.append(f"{first + second} for {'two twelves' if first and second else 'the twelve'}")
        if both:
            terms.append(f"{both} for making 12 or more")
        return f"{' + '.join(terms)} = {self.score}"


class RoundCells(NamedTuple):
    """The six cells of a round's box, as they are written on the sheet."""

    rolls: tuple[str, str] = ("", "")
    bonuses: tuple[str, str, str] = ("", "", "")
    total: str = ""

    @classmethod
    def of(cls, round_: Round, total: int) -> "RoundCells":
        first, second, both = (str(bonus or DASH) for bonus in round_.bonuses)
        if round_.second is None:
            return cls((str(round_.first), ""), (first, "", ""))
        return cls((str(round_.first), str(round_.second)), (first, second, both), str(total))


@dataclass(frozen=True)
class TwelvzUpCard(Card):
    TITLE = "Twelvz Up"
    ABOUT = "One twelve-sided die, eight rounds, and a bonus for every twelve."
    HOW_TO_PLAY = HOW_TO_PLAY
    OTHER_TITLES = ("Twelves Up",)
    MINUTES = 2.5  # as the rulebook says
    DICE, FACES = 1, 12
    TURNS: ClassVar[int] = 8
    ROLLS: ClassVar[int] = 2
    TURN_NAME = "round"
    MATCHES = True
    WIN_BONUS = BONUS

    rounds: tuple[Round, ...] = ()  # the finished ones

    @property
    def turns_played(self) -> int:
        return len(self.rounds)

    @cached_property
    def total(self) -> int:
        return sum(round_.score for round_ in self.rounds)

    @property
    def cumulative(self) -> list[int]:
        return list(accumulate(round_.score for round_ in self.rounds))

    @property
    def written(self) -> tuple[Round, ...]:
        """The rounds as the sheet shows them: the finished ones, then any under way."""
        return self.rounds + tuple(Round(dice[0]) for dice in self.rolls)

    @property
    def cells(self) -> list[RoundCells]:
        """The boxes of all eight rounds."""
        totals = accumulate(round_.score for round_ in self.written)
        written = list(map(RoundCells.of, self.written, totals))
        return written + [RoundCells()] * (self.TURNS - len(written))

    def roll(self, dice: Dice) -> Self:
        card = super().roll(dice)
        if len(card.rolls) < self.ROLLS:
            return card
        (first,), (second,) = card.rolls
        return replace(self, rolls=(), rounds=(*self.rounds, Round(first, second)))

    def commentary(self, move: Roll | Fill) -> Commentary:
        played = self.after(move).written[-1]
        value = played.second or played.first
        cheer = "" if value < 12 else "Double twelve!" if played.first == played.second else "Twelve!"
        speech = f"{cheer} 12 bonus." if cheer else f"{value}."
        if played.second:
            bonus = "Round bonus. " if played.bonuses[2] else ""
            speech = f"{speech} {bonus}{played.score} for the round."
            return Commentary(f"{played.score} for {self.name}", played.explain(), speech, cheer)
        needs = "Any second roll makes 12 or more" if value >= 11 else f"{12 - value} or more wins the round's bonus"
        return Commentary(f"{value} counted", f"12 for the twelve! {needs}" if value == 12 else needs, speech, cheer)

    def as_json(self) -> dict[str, Any]:
        rolls = [roll for round_ in self.written for roll in (round_.first, round_.second) if roll]
        return super().as_json() | {"cumulative": self.cumulative, "rolls": rolls}
