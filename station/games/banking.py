"""What the games share in which a player rolls on until they bank the turn's points, or lose them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from station.games.card import Card, Commentary, SheetRow
from station.games.trail import Trail


@dataclass(frozen=True)
class BankingCard(Card):
    TURNS = ROLLS = None
    TURN_ENDS = "dice"
    CHOICE_NAME = "choice"
    GOAL: ClassVar[int]

    banked: Sequence[int] = ()  # by each finished turn
    points: int = 0  # their sum

    @property
    def turns_played(self) -> int:
        return len(self.banked)

    @property
    def total(self) -> int:
        return self.points

    def rows(self) -> list[SheetRow]:
        turns = [SheetRow(f"Turn {number}", points, turn=number) for number, points in enumerate(self.banked, 1)]
        return [*turns, SheetRow("Total", self.total, is_sum=True)]

    @property
    def progress(self) -> float:
        return min(1, self.total / self.GOAL)

    @property
    def summary(self) -> str:
        return f"{self.total} banked, {max(0, self.GOAL - self.total)} to go"

    def bank(self, points: int) -> Self:
        """End the turn."""
        return replace(self, rolls=(), banked=Trail(self.banked, points), points=self.points + points)

    def on_banking(self) -> Commentary:
        banks, total = f"{self.name} banks {self.at_stake}", self.total + (self.at_stake or 0)
        return Commentary(banks, f"That makes {total}", f"{banks}, and has {total}.")

    def on_losing(self, headline: str, speech: str, points: int) -> Commentary:
        lost = f"{self.name} loses {points}" if points else f"{self.name} scores nothing"
        return Commentary(headline, lost, f"{speech} {lost}.", setback=True)
