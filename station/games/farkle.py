"""Farkle: roll six d6, set aside some that score, and roll the rest or bank. A roll with no score loses the turn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Self

from station.games.banking import BankingCard
from station.games.card import Card, Commentary, check_dice
from station.games.moves import Dice, Fill, Roll, RuleError, spell

BANK = "bank"
LABELS = {BANK: "Bank"}
FIRST_BANK = 500
ALONE = {1: 100, 5: 50}
ALIKE = {4: 1000, 5: 2000, 6: 3000}
SIX_TOGETHER = {(1, 1, 1, 1, 1, 1): 1500, (2, 2, 2): 1500, (2, 4): 1500, (3, 3): 2500}  # by how many are alike
WORTH_BANKING = {1: 300, 2: 300, 3: 400, 4: 1000, 5: 3000, 6: 10_000}  # about, by the dice that would be thrown
HOW_TO_PLAY = {
    "The aim": "Bank the most points. Once somebody has 10,000, each other player has one more turn.",
    "A turn": "Roll six dice. Set aside at least one that scores, then roll the rest or bank the turn's points. "
    "With all six set aside, roll all six again.",
    "Farkle": "A roll in which nothing scores ends your turn, and its points are lost. "
    "Your first bank must be 500 or more.",
    "Scores": "Each 1 scores 100, and each 5 scores 50. Three 1s score 300, and three of another number 100 times that "
    "number. Four, five and six alike score 1,000, 2,000 and 3,000.",
    "All six dice": "1 to 6, three pairs, or four alike and a pair score 1,500. Two triples score 2,500. "
    "Dice score together only within one roll.",
    "At the station": "It counts the dice that you throw, and takes those set aside to be the best that many. "
    "They may lie anywhere. The only press is Bank. Those tied at the end play one more turn.",
}


def score(dice: Dice) -> int:
    """Of dice from one roll that are set aside together; 0 unless every one of them scores.

    >>> score((1, 5, 5)), score((2, 2, 2, 5)), score((2, 2, 5))
    (200, 250, 0)
    """
    counts = Counter(dice)
    parts = [_alike(face, count) for face, count in counts.items()]
    return max(sum(parts) if all(parts) else 0, SIX_TOGETHER.get(tuple(sorted(counts.values())), 0))


def _alike(face: int, count: int) -> int:
    if count < 3:
        return count * ALONE.get(face, 0)
    return ALIKE.get(count) or (300 if face == 1 else 100 * face)


@cache
def best_of(roll: Dice) -> dict[int, Dice]:
    """For each number of dice that can be set aside from a roll, the best choice of that many."""
    choices = {count: max(combinations(sorted(roll), count), key=score) for count in range(1, len(roll) + 1)}
    return {count: dice for count, dice in choices.items() if score(dice)}


@dataclass(frozen=True)
class FarkleCard(BankingCard):
    TITLE = "Farkle"
    ABOUT = "Six dice. Set aside those that score, and roll on or bank. The race is to 10,000."
    HOW_TO_PLAY = HOW_TO_PLAY
    OTHER_TITLES = ("Farkel",)
    MINUTES = 10  # a guess
    DICE, FACES, SETS_ASIDE = 6, 6, True
    CHOICES = LABELS
    GOAL = 10_000

    aside: Dice = ()  # from this turn's earlier rolls, since all six were last thrown
    earned: int = 0  # by this turn's earlier rolls
    reached: int = 0  # the turn in which the goal was, if it has been

    @property
    def ways_on(self) -> dict[int, Dice]:
        if not self.rolls:
            return {self.DICE: ()}
        last = self.rolls[-1]
        best_first = sorted(best_of(last).items(), key=lambda way: -score(way[1]))
        return {len(last) - count or self.DICE: dice for count, dice in best_first}

    @property
    def dice_due(self) -> int:
        return next(iter(self.ways_on))

    @property
    def on_table(self) -> Dice:
        return self.aside + self.rolls[-1] if self.rolls else ()

    @property
    def at_stake(self) -> int:
        return self.earned + score(self.ways_on[self.dice_due])

    @property
    def least_bank(self) -> int:
        return 0 if self.total or self.tie_breaker else FIRST_BANK

    @property
    def choices(self) -> dict[str, int]:
        return {BANK: self.at_stake} if self.rolls and self.at_stake >= self.least_bank else {}

    def roll(self, dice: Dice) -> Self:
        if self.rolls and len(dice) not in self.ways_on:
            counts = " or ".join(map(str, sorted(self.ways_on)))
            raise RuleError(f"after {spell(self.rolls[-1])}, the next roll has {counts} dice, not {len(dice)}")
        check_dice(dice, len(dice) if self.rolls else self.DICE, self.FACES)
        if not best_of(dice):
            return self.bank(0)
        taken = self.ways_on[len(dice)]
        aside = self.aside + taken if len(dice) < self.DICE else ()
        return replace(self, rolls=(*self.rolls, dice), aside=aside, earned=self.earned + score(taken))

    def fill(self, box: str) -> Self:
        if box != BANK:
            raise RuleError(f"a turn of Farkle ends with a roll that scores nothing or with {BANK!r}, not {box!r}")
        if not self.rolls:
            raise RuleError(f"{self.name} must roll before banking")
        if not self.choices:
            raise RuleError(f"{self.name}'s first bank must be {FIRST_BANK} or more, not {self.at_stake}")
        return self.bank(self.at_stake)

    def bank(self, points: int) -> Self:
        card = replace(super().bank(points), aside=(), earned=0)
        return replace(card, reached=card.turns_played) if card.total >= self.GOAL and not card.reached else card

    def has_turn_left(self, cards: Sequence[Card]) -> bool:
        """After the first to reach the goal, each other player has one."""
        farkle = [card for card in cards if isinstance(card, FarkleCard)]
        if not (reached := [(card.reached, seat) for seat, card in enumerate(farkle) if card.reached]):
            return True
        turn, first = min(reached)
        seat = [card.name for card in farkle].index(self.name)
        return self.turns_played < (turn + 1 if seat < first else turn)

    @property
    def summary(self) -> str:
        return f"{self.least_bank} needed to bank" if self.least_bank else super().summary

    def commentary(self, move: Roll | Fill) -> Commentary:
        after = self.after(move)
        if isinstance(move, Fill):
            told = self.on_banking()
            last_round = "Each other player has one more turn" if after.reached and not self.reached else ""
            return told._replace(detail=last_round, speech=f"{told.speech} {last_round}.") if last_round else told
        called = f"{', '.join(map(str, sorted(move.dice)))}."
        if not after.rolls:
            return self.on_losing("Farkle!", f"{called} Farkle!", self.earned + score(self.ways_on[len(move.dice)]))
        hot = "Hot dice!" if after.dice_due == self.DICE else ""
        advice = "Roll on, or bank" if after.choices else f"Roll on: a first bank takes {FIRST_BANK}"
        so_far = f"{after.at_stake} this turn"
        return Commentary(hot or "Counted", advice, f"{called} {hot} {so_far}.", hot)

    @property
    def would_stop(self) -> bool:
        return bool(self.choices) and self.at_stake >= WORTH_BANKING[self.dice_due]
