"""Twelvz Up: eight rounds of two rolls of a d12."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

from station.games.card import Card
from station.games.moves import Dice

BONUS = 12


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


@dataclass(frozen=True)
class TwelvzUpCard(Card):
    TITLE = "Twelvz Up"
    DICE, FACES, TURNS, ROLLS = 1, 12, 8, 2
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

    def roll(self, dice: Dice) -> Self:
        card = super().roll(dice)
        if len(card.rolls) < self.ROLLS:
            return card
        (first,), (second,) = card.rolls
        return replace(self, rolls=(), rounds=(*self.rounds, Round(first, second)))

    def as_json(self) -> dict[str, Any]:
        rolls = [roll for round_ in self.written for roll in (round_.first, round_.second) if roll]
        return super().as_json() | {"cumulative": self.cumulative, "rolls": rolls}
