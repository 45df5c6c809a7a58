"""Yatzy, the Nordic game: five d6, up to three rolls a turn, and fifteen boxes to fill."""

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

from station.games.boxes import UPPER, UPPER_HELP, UPPER_NAMES, UPPER_SPELLINGS, BoxCard, upper_score
from station.games.card import SheetRow
from station.games.moves import Dice

LOWER_BOXES = {  # key -> the name that the sheet prints, and how it scores
    "one_pair": ("One Pair", "Add the pair"),
    "two_pairs": ("Two Pairs", "Add both pairs"),
    "three_of_a_kind": ("Three of a Kind", "Add the three"),
    "four_of_a_kind": ("Four of a Kind", "Add the four"),
    "small_straight": ("Small Straight", "15 for 1 to 5"),
    "large_straight": ("Large Straight", "20 for 2 to 6"),
    "full_house": ("Full House", "Add all dice"),
    "chance": ("Chance", "Add all dice"),
    "yatzy": ("Yatzy", "50 for 5 alike"),
}
BOX_NAMES = UPPER_NAMES | {box: name for box, (name, _) in LOWER_BOXES.items()}
HOW_TO_SCORE = UPPER_HELP | {box: how for box, (_, how) in LOWER_BOXES.items()}
SPELLINGS = UPPER_SPELLINGS | {
    "pair": "one_pair",
    "1 pair": "one_pair",
    "2 pairs": "two_pairs",
    "two pair": "two_pairs",
    "3 of a kind": "three_of_a_kind",
    "4 of a kind": "four_of_a_kind",
    "house": "full_house",
}
HOW_TO_PLAY = {
    "The aim": "Fill all fifteen boxes, one a turn, for the highest total. The highest single die starts.",
    "A turn": "Roll all five dice. Keep any that you like and roll the rest, up to twice more. "
    "Then fill one empty box, with 0 if nothing fits.",
    "The top boxes": "Ones to Sixes each score the dice that show that number. Reach 63 in them for a bonus of 50.",
    "Dice alike": "One Pair, Two Pairs, Three of a Kind and Four of a Kind score only those dice. "
    "The two pairs must differ. A Full House, three alike and a pair, scores all five.",
    "Straights": "1 to 5 is the Small Straight, for 15. 2 to 6 is the Large Straight, for 20.",
    "Yatzy, Chance and ties": "Five alike score 50. Chance scores any five dice. "
    "Those tied at the end play one more turn on a blank card.",
}


def box_score(dice: Dice, box: str) -> int:
    """
    >>> box_score((3, 3, 5, 5, 5), "one_pair"), box_score((3, 3, 5, 5, 5), "two_pairs")
    (10, 16)
    """
    if box in UPPER:
        return upper_score(dice, box)
    counts = Counter(dice)

    def faces_with(least: int) -> list[int]:
        return sorted((face for face in counts if counts[face] >= least), reverse=True)

    pairs = faces_with(2)
    return {
        "one_pair": 2 * sum(pairs[:1]),
        "two_pairs": 2 * sum(pairs) if len(pairs) == 2 else 0,
        "three_of_a_kind": 3 * sum(faces_with(3)),
        "four_of_a_kind": 4 * sum(faces_with(4)),
        "small_straight": 15 if sorted(dice) == [1, 2, 3, 4, 5] else 0,
        "large_straight": 20 if sorted(dice) == [2, 3, 4, 5, 6] else 0,
        "full_house": sum(dice) if sorted(counts.values()) == [2, 3] else 0,
        "chance": sum(dice),
        "yatzy": 50 if len(counts) == 1 else 0,
    }[box]


@dataclass(frozen=True)
class YatzyCard(BoxCard):
    TITLE = "Yatzy"
    ABOUT = "The Nordic game: five dice, three rolls a turn, and fifteen boxes, with pairs."
    HOW_TO_PLAY = HOW_TO_PLAY
    OTHER_TITLES = ("Yatzee",)
    MINUTES = 9  # a guess
    TURNS: ClassVar[int] = 15
    CHOICES = BOX_NAMES
    CHOICE_SPELLINGS = SPELLINGS
    HOW_TO_SCORE = HOW_TO_SCORE
    TOP_BONUS = 50

    def scores(self, dice: Dice) -> dict[str, int]:
        return {box: box_score(dice, box) for box in BOX_NAMES if box not in self.boxes}

    def rows(self) -> list[SheetRow]:
        return [*self.upper_rows(), *map(self.box_row, LOWER_BOXES), SheetRow("Total", self.total, is_sum=True)]
