"""One player's part of a sheet. A game is defined by its card; turn order, ties and matches are common to all."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from station.games.moves import Dice, RuleError


@dataclass(frozen=True)
class Card(ABC):
    TITLE: ClassVar[str]
    DICE: ClassVar[int]  # dice in a roll
    FACES: ClassVar[int]
    TURNS: ClassVar[int]  # turns in a game
    ROLLS: ClassVar[int]  # the most rolls in a turn
    WIN_BONUS: ClassVar[int] = 0  # what a win adds to the match total
    HOUSE_RULES: ClassVar[tuple[str, ...]] = ()

    name: str
    rules: frozenset[str] = frozenset()
    rolls: tuple[Dice, ...] = ()  # of the turn under way

    @property
    @abstractmethod
    def turns_played(self) -> int: ...

    @property
    @abstractmethod
    def total(self) -> int:
        """The points of the finished turns."""

    @property
    def choices(self) -> dict[str, int]:
        """The boxes that may be filled now, with what each would score."""
        return {}

    def roll(self, dice: Dice) -> Self:
        check_dice(dice, self.DICE, self.FACES)
        if len(self.rolls) == self.ROLLS:
            raise RuleError(f"{self.name} has had all {self.ROLLS} rolls of this turn; a further roll does not count")
        return replace(self, rolls=(*self.rolls, dice))

    def fill(self, box: str) -> Self:
        raise RuleError("there is no box to choose now")

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "total": self.total}


@dataclass(frozen=True)
class RollOffCard(Card):
    """The single die that a player rolls for the right to start."""

    TITLE = "Roll-off"
    DICE = TURNS = ROLLS = 1

    faces: int = 6

    @property
    def turns_played(self) -> int:
        return len(self.rolls)

    @property
    def total(self) -> int:
        return self.rolls[0][0] if self.rolls else 0

    def roll(self, dice: Dice) -> Self:
        check_dice(dice, 1, self.faces)
        return replace(self, rolls=(dice,))


def check_dice(dice: Dice, count: int, faces: int) -> None:
    if len(dice) != count:
        raise RuleError(f"this roll takes {count} {'die' if count == 1 else 'dice'}, not {len(dice)}")
    for value in dice:
        if not 1 <= value <= faces:
            raise RuleError(f"a d{faces} has no {value}: its faces are 1 to {faces}")
