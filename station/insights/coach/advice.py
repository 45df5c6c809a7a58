"""The best move on a card."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from station.games import BOX_NAMES, Dice, YardzeeCard
from station.games.boxes import TOP_TARGET
from station.insights.coach.hands import ROW, Worths, keeps
from station.insights.coach.position import Position, box_worths, keep_worths
from station.insights.coach.table import STEP, look_up

Option = str | Dice  # a box to fill, or the dice to keep


@dataclass(frozen=True)
class Advice:
    action: Literal["roll", "keep", "fill", "done"]
    expected_total: float  # with perfect play from here on
    text: str
    keep: Dice = ()  # the values to keep; none means that all five are rolled again
    box: str | None = None


def advise(card: YardzeeCard, tie_break: bool = False) -> Advice:
    """In a tie-breaker only this turn's box counts.

    >>> advise(YardzeeCard("Red").roll((1, 2, 3, 4, 4))).text
    'Keep 4 4'
    """
    if card.turns_played == card.TURNS:
        return Advice("done", card.total, "Every box is filled")
    if not card.rolls:
        return Advice("roll", expected_total(card, tie_break), "Roll all five")
    worths = options(card, tie_break)
    choice = best(worths)
    if isinstance(choice, str):
        return Advice("fill", worths[choice], in_words(choice, card), box=choice)
    return Advice("keep", worths[choice], in_words(choice, card), keep=choice)


def best_box(card: YardzeeCard, tie_break: bool = False) -> str:
    """If the turn were to end with the dice as they lie.

    >>> best_box(YardzeeCard("Red").roll((1, 1, 2, 2, 6)))
    'ones'
    """
    worths = options(card, tie_break)
    return max(card.choices, key=worths.__getitem__)


def expected_total(card: YardzeeCard, tie_break: bool = False) -> float:
    """Before the turn's first roll."""
    _, before_roll = _turn(Position.of(card), card.rules, tie_break)
    return card.total + float(before_roll[0][0][0, 0])


def options(card: YardzeeCard, tie_break: bool = False) -> dict[Option, float]:
    """The expected total after each thing that may be done with the dice as they lie: boxes, then keeps."""
    boxes, before_roll = _turn(Position.of(card), card.rules, tie_break)
    hand, total = tuple(sorted(card.rolls[-1])), card.total
    worths: dict[Option, float] = {box: total + float(boxes[box][ROW[hand], 0]) for box in card.choices}
    if len(card.rolls) < card.ROLLS:
        sets = before_roll[len(card.rolls)]
        worths |= {kept: total + float(sets[len(kept)][ROW[kept], 0]) for kept in keeps(hand)}
    return worths


def best(worths: dict[Option, float]) -> Option:
    """Of those that the table cannot tell apart, the first: the one that rolls fewest dice."""
    most = max(worths.values())
    return next(option for option, worth in worths.items() if worth >= most - STEP)


def in_words(option: Option, card: YardzeeCard) -> str:
    if isinstance(option, str):
        return f"Score {card.choices[option]} in {BOX_NAMES[option]}"
    return f"Keep {' '.join(map(str, option))}" if option else "Roll all five again"


@lru_cache(maxsize=64)
def _turn(position: Position, rules: frozenset[str], last: bool) -> tuple[dict[str, Worths], list[list[Worths]]]:
    def future(filled: int) -> Worths:
        return np.zeros((2, TOP_TARGET + 1)) if last else look_up(rules, filled)

    boxes = box_worths(position.filled, position.hundred, np.array([position.need]), rules, future)
    return boxes, keep_worths(boxes)
