"""Pig: roll one d6 as often as you dare. A 1 loses the turn's sum, holding banks it, and the first to 100 wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from station.games.banking import BankingCard
from station.games.card import Card, Commentary
from station.games.moves import Dice, Fill, Roll, RuleError

GOAL = 100
HOLD = "hold"
LABELS = {HOLD: "Hold"}
WORTH_HOLDING = 20  # with more than this at stake, another roll loses points on average
HOW_TO_PLAY = {
    "The aim": "Be the first to bank 100 points, with one die. The highest roll starts.",
    "A turn": "Roll as often as you like, adding up the faces. A 1 ends your turn, and its points are lost.",
    "Holding": "After any other roll you may hold. That banks the turn's points for good, and the die passes on.",
}


@dataclass(frozen=True)
class PigCard(BankingCard):
    TITLE = "Pig"
    ABOUT = "One die, rolled as often as you dare. A 1 loses the turn's points, and the first to bank 100 wins."
    HOW_TO_PLAY = HOW_TO_PLAY
    MINUTES = 4  # a guess
    DICE, FACES = 1, 6
    CHOICES = LABELS
    GOAL = GOAL

    @property
    def at_stake(self) -> int:
        return sum(value for (value,) in self.rolls)

    @property
    def choices(self) -> dict[str, int]:
        return {HOLD: self.at_stake} if self.rolls else {}

    def roll(self, dice: Dice) -> Self:
        rolled = super().roll(dice)
        return self.bank(0) if dice == (1,) else rolled

    def fill(self, box: str) -> Self:
        if box != HOLD:
            raise RuleError(f"a turn of Pig ends with a 1 or with {HOLD!r}, not {box!r}")
        if not self.rolls:
            raise RuleError(f"{self.name} must roll before holding")
        return self.bank(self.at_stake)

    @classmethod
    def is_over(cls, cards: Sequence[Card]) -> bool:
        return any(card.total >= GOAL for card in cards)

    def commentary(self, move: Roll | Fill) -> Commentary:
        after = self.after(move)
        if isinstance(move, Fill):
            return self.on_banking()
        if not after.rolls:
            return self.on_losing("A 1!", "One!", self.at_stake)
        (value,) = move.dice
        advice = "Hold to win" if self.total + after.at_stake >= GOAL else "Roll again, or hold"
        so_far = f"{after.at_stake} this turn"
        return Commentary(f"{value} counted: {so_far}", advice, f"{value}. {so_far}.")

    @property
    def would_stop(self) -> bool:
        return self.at_stake >= min(WORTH_HOLDING, GOAL - self.total)
