"""YARDzee: five d6, up to three rolls a turn, and thirteen boxes to fill."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar

from station.games.boxes import UPPER, UPPER_HELP, UPPER_NAMES, UPPER_SPELLINGS, BoxCard, upper_score
from station.games.card import HouseRule, SheetRow
from station.games.moves import Dice, RuleError

# Key -> the name that the sheet prints, in the sheet's order.
BOX_NAMES = UPPER_NAMES | {
    "three_of_a_kind": "3 of a Kind",
    "four_of_a_kind": "4 of a Kind",
    "full_house": "Full House",
    "small_straight": "Small Straight",
    "large_straight": "Large Straight",
    "yardzee": "YARDzee",
    "chance": "Chance",
}
BOXES = tuple(BOX_NAMES)
LOWER = BOXES[len(UPPER) :]
TOP_BONUS, YARDZEE, EXTRA_YARDZEE = 35, 50, 100
HUNDRED_ONCE, FREE_JOKERS, FORCED_JOKERS = "hundred-once", "free-jokers", "forced-jokers"
RULE_OPTIONS = {
    HUNDRED_ONCE: HouseRule(
        "The 100 once only", "Only the second five of a kind earns 100 more.", spellings=("100 once",)
    ),
    FREE_JOKERS: HouseRule(
        "Free jokers",
        "Five alike also score Full House and both straights, once YARDzee and their own upper box are filled.",
        group="jokers",
    ),
    FORCED_JOKERS: HouseRule(
        "Forced jokers",
        "As free jokers, but five alike must take their own upper box if it is empty, else a lower box.",
        group="jokers",
    ),
}
RULE_SETS = {"As printed": frozenset[str](), "Commercial game": frozenset({FORCED_JOKERS})}
HOW_TO_SCORE = UPPER_HELP | {
    "three_of_a_kind": "Add all dice",
    "four_of_a_kind": "Add all dice",
    "full_house": "25",
    "small_straight": "30 for 4 in a row",
    "large_straight": "40 for 5 in a row",
    "yardzee": "50 for 5 alike",
    "chance": "Add all dice",
}
HOW_TO_PLAY = {
    "The aim": "Fill all thirteen boxes, one a turn, for the highest total. The highest single die starts.",
    "A turn": "Roll all five dice. Keep any that you like and roll the rest, up to twice more. "
    "Then fill one empty box, with 0 if nothing fits.",
    "The top boxes": "Ones to Sixes each score the dice that show that number. Reach 63 in them for a bonus of 35.",
    "Dice alike": "3 of a Kind and 4 of a Kind score all five dice. A Full House, three alike and a pair, scores 25.",
    "Straights": "Four numbers in a row make a Small Straight, for 30. Five make a Large Straight, for 40.",
    "YARDzee": "Five alike score 50. Once you have that, five alike earn 100 more each time, and fill another box.",
    "Chance, and ties": "Chance scores any five dice. Those tied at the end play one more turn on a blank card.",
}
SPELLINGS = UPPER_SPELLINGS | {
    "sm straight": "small_straight",
    "lg straight": "large_straight",
    "5 of a kind": "yardzee",
    "five of a kind": "yardzee",
    "yahtzee": "yardzee",
}


def box_score(dice: Dice, box: str, joker: bool = False) -> int:
    """What five dice score in a box. A joker counts as a full house and as either straight.

    >>> box_score((1, 2, 3, 3, 4), "small_straight"), box_score((3, 3, 3, 4, 5), "three_of_a_kind")
    (30, 18)
    """
    if box in UPPER:
        return upper_score(dice, box)
    alike = sorted(map(dice.count, set(dice)), reverse=True)
    match box:
        case "three_of_a_kind":
            return sum(dice) if alike[0] >= 3 else 0
        case "four_of_a_kind":
            return sum(dice) if alike[0] >= 4 else 0
        case "full_house":
            return 25 if joker or alike == [3, 2] else 0
        case "small_straight":
            return 30 if joker or _has_run(set(dice), 4) else 0
        case "large_straight":
            return 40 if joker or _has_run(set(dice), 5) else 0
        case "yardzee":
            return YARDZEE if alike[0] == 5 else 0
        case "chance":
            return sum(dice)
    raise RuleError(f"there is no box called {box!r}")


def _has_run(faces: set[int], length: int) -> bool:
    return len(faces) >= length and any(faces.issuperset(range(low, low + length)) for low in faces)


def box_choices(dice: Dice, filled: Collection[str], rules: Collection[str]) -> dict[str, int]:
    """The boxes that these dice may fill, with the score of each."""
    allowed = [box for box in BOXES if box not in filled]
    joker = False
    if len(set(dice)) == 1 and "yardzee" in filled:
        own = UPPER[dice[0] - 1]
        joker = own in filled and (FREE_JOKERS in rules or FORCED_JOKERS in rules)
        if FORCED_JOKERS in rules:
            allowed = [own] if own in allowed else [box for box in allowed if box in LOWER] or allowed
    return {box: box_score(dice, box, joker) for box in allowed}


@dataclass(frozen=True)
class YardzeeCard(BoxCard):
    TITLE = "YARDzee"
    ABOUT = "Five dice, three rolls a turn, and thirteen boxes to fill."
    HOW_TO_PLAY = HOW_TO_PLAY
    MINUTES = 8  # a guess
    TURNS: ClassVar[int] = 13
    CHOICES = BOX_NAMES
    CHOICE_SPELLINGS = SPELLINGS
    HOW_TO_SCORE = HOW_TO_SCORE
    TOP_BONUS = TOP_BONUS
    RULE_OPTIONS = RULE_OPTIONS
    RULE_SETS = RULE_SETS

    @property
    def top_total(self) -> int:
        return self.subtotal + self.top_bonus

    @property
    def yardzee_bonus(self) -> int:
        return sum(turn.extra for turn in self.turns)

    @property
    def bottom_total(self) -> int:
        return self.total - self.top_total

    @property
    def hundred_on_offer(self) -> bool:
        """Whether five of a kind would now earn the 100."""
        return self.boxes.get("yardzee") == YARDZEE and not (HUNDRED_ONCE in self.rules and self.yardzee_bonus)

    def scores(self, dice: Dice) -> dict[str, int]:
        return box_choices(dice, self.boxes, self.rules)

    def extra(self, dice: Dice) -> int:
        return EXTRA_YARDZEE if self.hundred_on_offer and len(set(dice)) == 1 else 0

    def rows(self) -> list[SheetRow]:
        return [
            *self.upper_rows(),
            SheetRow("Top Total", self.top_total, is_sum=True),
            *map(self.box_row, LOWER),
            SheetRow("YARDzee Bonus", self.yardzee_bonus, is_sum=True, help="100 for another"),
            SheetRow("Bottom Total", self.bottom_total, is_sum=True),
            SheetRow("Grand Total", self.total, is_sum=True),
        ]

    def as_json(self) -> dict[str, Any]:
        sums = {"top_total": self.top_total, "yardzee_bonus": self.yardzee_bonus, "bottom_total": self.bottom_total}
        return super().as_json() | sums
