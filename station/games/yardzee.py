"""YARDzee: five d6, up to three rolls a turn, and thirteen boxes to fill."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from station.games.card import Card, Commentary, HouseRule, SheetRow
from station.games.moves import Dice, Fill, Roll, RuleError

# Key -> the name that the sheet prints, in the sheet's order.
BOX_NAMES = {
    "ones": "Ones",
    "twos": "Twos",
    "threes": "Threes",
    "fours": "Fours",
    "fives": "Fives",
    "sixes": "Sixes",
    "three_of_a_kind": "3 of a Kind",
    "four_of_a_kind": "4 of a Kind",
    "full_house": "Full House",
    "small_straight": "Small Straight",
    "large_straight": "Large Straight",
    "yardzee": "YARDzee",
    "chance": "Chance",
}
BOXES = tuple(BOX_NAMES)
UPPER, LOWER = BOXES[:6], BOXES[6:]
TOP_TARGET, TOP_BONUS, YARDZEE, EXTRA_YARDZEE = 63, 35, 50, 100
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
HOW_TO_SCORE = {box: f"Add the {face}s" for face, box in enumerate(UPPER, 1)} | {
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
SPELLINGS = {f"{face}s": box for face, box in enumerate(UPPER, 1)} | {
    "aces": "ones",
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
        face = UPPER.index(box) + 1
        return face * dice.count(face)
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
class Turn:
    rolls: tuple[Dice, ...]
    box: str
    points: int
    extra: int  # the 100 for a further five of a kind


@dataclass(frozen=True)
class YardzeeCard(Card):
    TITLE = "YARDzee"
    ABOUT = "Five dice, three rolls a turn, and thirteen boxes to fill."
    HOW_TO_PLAY = HOW_TO_PLAY
    MINUTES = 8  # a guess
    DICE, FACES, KEEPERS = 5, 6, True
    TURNS: ClassVar[int] = 13
    ROLLS: ClassVar[int] = 3
    TURN_ENDS = "choice"
    CHOICES = BOX_NAMES
    CHOICE_SPELLINGS = SPELLINGS
    SHEET_HEADING = "Box"
    RULE_OPTIONS = RULE_OPTIONS

    turns: tuple[Turn, ...] = ()

    @property
    def turns_played(self) -> int:
        return len(self.turns)

    @cached_property
    def boxes(self) -> dict[str, int]:
        """The filled boxes and their scores."""
        return {turn.box: turn.points for turn in self.turns}

    @property
    def subtotal(self) -> int:
        return sum(self.boxes.get(box, 0) for box in UPPER)

    @property
    def top_bonus(self) -> int:
        return TOP_BONUS if self.subtotal >= TOP_TARGET else 0

    @property
    def top_total(self) -> int:
        return self.subtotal + self.top_bonus

    @property
    def yardzee_bonus(self) -> int:
        return sum(turn.extra for turn in self.turns)

    @property
    def bottom_total(self) -> int:
        return sum(self.boxes.get(box, 0) for box in LOWER) + self.yardzee_bonus

    @cached_property
    def total(self) -> int:
        return self.top_total + self.bottom_total

    @property
    def hundred_on_offer(self) -> bool:
        """Whether five of a kind would now earn the 100."""
        return self.boxes.get("yardzee") == YARDZEE and not (HUNDRED_ONCE in self.rules and self.yardzee_bonus)

    @property
    def choices(self) -> dict[str, int]:
        return box_choices(self.rolls[-1], self.boxes, self.rules) if self.rolls else {}

    def fill(self, box: str) -> Self:
        if box not in BOXES:
            raise RuleError(f"there is no box called {box!r}")
        if box in self.boxes:
            raise RuleError(f"{self.name} has already filled {BOX_NAMES[box]}")
        if not self.rolls:
            raise RuleError(f"{self.name} must roll before choosing a box")
        choices = self.choices
        if box not in choices:
            raise RuleError(
                f"with forced jokers these dice must go in {' or '.join(map(BOX_NAMES.__getitem__, choices))}"
            )
        extra = EXTRA_YARDZEE if self.hundred_on_offer and len(set(self.rolls[-1])) == 1 else 0
        return replace(self, rolls=(), turns=(*self.turns, Turn(self.rolls, box, choices[box], extra)))

    @property
    def likeliest_choice(self) -> str:
        """The box that scores most. Chance is better saved, so it comes only before those that score nothing."""
        worths = {box: 0.5 if box == "chance" else points for box, points in self.choices.items()}
        return max(worths, key=worths.__getitem__, default="")

    def rows(self) -> list[SheetRow]:
        filled_in = {turn.box: number for number, turn in enumerate(self.turns, 1)}

        def row(box: str) -> SheetRow:
            return SheetRow(BOX_NAMES[box], self.boxes.get(box), help=HOW_TO_SCORE[box], turn=filled_in.get(box))

        return [
            *map(row, UPPER),
            SheetRow("Subtotal", self.subtotal, is_sum=True),
            SheetRow("Bonus", self.top_bonus, is_sum=True, help="35 for 63 or more"),
            SheetRow("Top Total", self.top_total, is_sum=True),
            *map(row, LOWER),
            SheetRow("YARDzee Bonus", self.yardzee_bonus, is_sum=True, help="100 for another"),
            SheetRow("Bottom Total", self.bottom_total, is_sum=True),
            SheetRow("Grand Total", self.total, is_sum=True),
        ]

    def commentary(self, move: Roll | Fill) -> Commentary:
        after = self.after(move)
        if isinstance(move, Fill):
            plain = super().commentary(move)
            bonuses = {"another YARDzee": after.turns[-1].extra, "the top bonus": after.top_bonus - self.top_bonus}
            earned = " ".join(f"And {points} for {what}!" for what, points in bonuses.items() if points)
            return Commentary(plain.headline, earned or plain.detail, f"{plain.speech} {earned}")
        cheer = "YARDzee!" if len(set(move.dice)) == 1 else ""
        headline = cheer or f"Roll {len(after.rolls)} counted"
        speech = f"{', '.join(map(str, sorted(move.dice)))}. {cheer}"
        if after.can_roll:
            return Commentary(headline, "Roll again, or choose a box", speech, cheer)
        return Commentary(headline, "Choose a box", f"{speech} Choose a box.", cheer)

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {
            "subtotal": self.subtotal,
            "top_bonus": self.top_bonus,
            "top_total": self.top_total,
            "yardzee_bonus": self.yardzee_bonus,
            "bottom_total": self.bottom_total,
            "boxes": {box: self.boxes.get(box) for box in BOXES},
        }
