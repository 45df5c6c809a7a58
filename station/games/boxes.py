"""What the games share in which five d6 are rolled up to three times, and each turn fills a box."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from station.games.card import Card, Commentary, SheetRow
from station.games.moves import Dice, Fill, Roll, RuleError

UPPER_NAMES = {"ones": "Ones", "twos": "Twos", "threes": "Threes", "fours": "Fours", "fives": "Fives", "sixes": "Sixes"}
UPPER = tuple(UPPER_NAMES)
UPPER_HELP = {box: f"Add the {face}s" for face, box in enumerate(UPPER, 1)}
UPPER_SPELLINGS = {f"{face}s": box for face, box in enumerate(UPPER, 1)} | {"aces": "ones"}
TOP_TARGET = 63


def upper_score(dice: Dice, box: str) -> int:
    face = UPPER.index(box) + 1
    return face * dice.count(face)


@dataclass(frozen=True)
class Turn:
    rolls: tuple[Dice, ...]
    box: str
    points: int
    extra: int = 0  # a bonus for the dice, whichever box they fill


@dataclass(frozen=True)
class BoxCard(Card):
    """`CHOICES` are its boxes, the six upper ones first."""

    DICE, FACES, KEEPERS = 5, 6, True
    ROLLS: ClassVar[int] = 3
    TURN_ENDS = "choice"
    SHEET_HEADING = "Box"
    TOP_BONUS: ClassVar[int]
    HOW_TO_SCORE: ClassVar[dict[str, str]]

    turns: tuple[Turn, ...] = ()

    @abstractmethod
    def scores(self, dice: Dice) -> dict[str, int]:
        """The boxes that these dice may fill, with the score of each."""

    def extra(self, dice: Dice) -> int:
        return 0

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
        return self.TOP_BONUS if self.subtotal >= TOP_TARGET else 0

    @cached_property
    def total(self) -> int:
        return self.top_bonus + sum(turn.points + turn.extra for turn in self.turns)

    @property
    def choices(self) -> dict[str, int]:
        return self.scores(self.rolls[-1]) if self.rolls else {}

    def fill(self, box: str) -> Self:
        if box not in self.CHOICES:
            raise RuleError(f"there is no box called {box!r}")
        if box in self.boxes:
            raise RuleError(f"{self.name} has already filled {self.CHOICES[box]}")
        if not self.rolls:
            raise RuleError(f"{self.name} must roll before choosing a box")
        if box not in (choices := self.choices):
            allowed = " or ".join(self.CHOICES[key] for key in choices)
            raise RuleError(f"with forced jokers these dice must go in {allowed}")
        turn = Turn(self.rolls, box, choices[box], self.extra(self.rolls[-1]))
        return replace(self, rolls=(), turns=(*self.turns, turn))

    @property
    def likeliest_choice(self) -> str:
        """The box that scores most. Chance is better saved, so it comes only before those that score nothing."""
        worths = {box: 0.5 if box == "chance" else points for box, points in self.choices.items()}
        return max(worths, key=worths.__getitem__, default="")

    def box_row(self, box: str) -> SheetRow:
        turn = next((number for number, turn in enumerate(self.turns, 1) if turn.box == box), None)
        return SheetRow(self.CHOICES[box], self.boxes.get(box), help=self.HOW_TO_SCORE[box], turn=turn)

    def upper_rows(self) -> list[SheetRow]:
        return [
            *map(self.box_row, UPPER),
            SheetRow("Subtotal", self.subtotal, is_sum=True),
            SheetRow("Bonus", self.top_bonus, is_sum=True, help=f"{self.TOP_BONUS} for {TOP_TARGET} or more"),
        ]

    def commentary(self, move: Roll | Fill) -> Commentary:
        after = self.after(move)
        if isinstance(move, Fill):
            plain = super().commentary(move)
            bonuses = {
                f"another {self.TITLE}": after.turns[-1].extra,
                "the top bonus": after.top_bonus - self.top_bonus,
            }
            earned = " ".join(f"And {points} for {what}!" for what, points in bonuses.items() if points)
            return Commentary(plain.headline, earned or plain.detail, f"{plain.speech} {earned}")
        cheer = f"{self.TITLE}!" if len(set(move.dice)) == 1 else ""
        speech = f"{', '.join(map(str, sorted(move.dice)))}. {cheer}"
        if after.can_roll:
            return Commentary(cheer or "Counted", "Roll again, or choose a box", speech, cheer)
        return Commentary(cheer or "Counted", "Choose a box", f"{speech} Choose a box.", cheer)

    def as_json(self) -> dict[str, Any]:
        boxes = {box: self.boxes.get(box) for box in self.CHOICES}
        return super().as_json() | {"subtotal": self.subtotal, "top_bonus": self.top_bonus, "boxes": boxes}
