"""One player's part of a sheet. A game is defined by its card; turn order, ties and matches are common to all."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

from station.games.moves import Dice, Fill, Roll, RuleError, spell

MOST_DICE = 10  # in a roll


class HouseRule(NamedTuple):
    label: str
    about: str
    group: str = ""  # at most one rule of a group is played
    spellings: tuple[str, ...] = ()  # what else a record may call it


class SheetRow(NamedTuple):
    """A row of a player's column on the sheet."""

    label: str
    value: int | None  # None while it is empty
    is_sum: bool = False
    help: str = ""  # how it is scored, for the printed sheet
    turn: int | None = None  # the turn that filled it


class Commentary(NamedTuple):
    """What the station shows and says when a move has counted."""

    headline: str
    detail: str
    speech: str
    cheer: str = ""  # a word or two, for a move that is worth celebrating
    setback: bool = False  # the move lost its player something


@dataclass(frozen=True)
class Card(ABC):
    """Shared code learns all that it knows of a game from here. Cards are immutable: a move gives a new one."""

    TITLE: ClassVar[str]
    ABOUT: ClassVar[str] = ""  # a sentence for the menu
    HOW_TO_PLAY: ClassVar[Mapping[str, str]] = {}  # the page of its rules: a heading -> a short paragraph
    OTHER_TITLES: ClassVar[tuple[str, ...]] = ()  # what else a record may call the game
    MINUTES: ClassVar[float] = 5  # for one player in one game, to plan an event by

    DICE: ClassVar[int]  # the most dice in a roll, up to MOST_DICE
    FACES: ClassVar[int]  # 6 or 12
    KEEPERS: ClassVar[bool] = False  # whether dice may be kept from one roll of a turn to the next
    SETS_ASIDE: ClassVar[bool] = False  # whether dice leave play for a while, so that a roll is only those thrown

    TURNS: ClassVar[int | None]  # in a game; with None, `is_over` ends it
    ROLLS: ClassVar[int | None]  # the most in a turn, if there is a limit
    TURN_NAME: ClassVar[str] = "turn"
    # What ends a turn, which decides how far a correction reaches: having had all its rolls, only a choice,
    # or also what the dice show.
    TURN_ENDS: ClassVar[Literal["count", "choice", "dice"]] = "count"

    CHOICES: ClassVar[Mapping[str, str]] = {}  # the key of each way to end a turn -> its label
    CHOICE_NAME: ClassVar[str] = "box"
    CHOICE_SPELLINGS: ClassVar[Mapping[str, str]] = {}  # what else a record may call a choice -> its key
    SHEET_HEADING: ClassVar[str] = ""  # over the labels of `rows`

    MATCHES: ClassVar[bool] = False  # whether it is also played as a match of three games
    WIN_BONUS: ClassVar[int] = 0  # what a win adds to the match total

    RULE_OPTIONS: ClassVar[Mapping[str, HouseRule]] = {}
    RULE_SETS: ClassVar[Mapping[str, frozenset[str]]] = {}  # the usual choices of them, by name
    HOUSE_RULES: ClassVar[tuple[str, ...]] = ()  # their keys, filled in below

    name: str
    rules: frozenset[str] = frozenset()
    rolls: tuple[Dice, ...] = ()  # of the turn under way
    tie_breaker: bool = field(default=False, kw_only=True)  # it is a blank card, for one turn that is not added

    def __init_subclass__(cls) -> None:
        cls.HOUSE_RULES = tuple(cls.RULE_OPTIONS) or cls.HOUSE_RULES

    # The rules.

    @property
    @abstractmethod
    def turns_played(self) -> int: ...

    @property
    @abstractmethod
    def total(self) -> int:
        """The points of the finished turns."""

    @property
    def dice_due(self) -> int:
        """How many dice the next roll has, kept ones included. Of several `ways_on`, it is the likeliest."""
        return self.DICE

    @property
    def ways_on(self) -> dict[int, Dice]:
        """Each number of dice that the next roll may have, with the dice of the last that this sets aside."""
        return {self.dice_due: ()}

    @property
    def can_roll(self) -> bool:
        return self.ROLLS is None or len(self.rolls) < self.ROLLS

    @property
    def standing(self) -> Dice:
        """The dice from which the player may keep some for the next roll."""
        return self.rolls[-1] if self.KEEPERS and self.rolls else ()

    @property
    def on_table(self) -> Dice:
        """The dice that may stay where they lie during the next roll."""
        return self.standing

    @property
    def at_stake(self) -> int | None:
        """The turn's points so far, in a game where they can be lost."""
        return None

    @property
    def choices(self) -> dict[str, int]:
        """The choices that are open now, with what each would score."""
        return {}

    def roll(self, dice: Dice) -> Self:
        check_dice(dice, self.dice_due, self.FACES)
        if not self.can_roll:
            raise RuleError(f"{self.name} has had all {self.ROLLS} rolls of this turn; a further roll does not count")
        return replace(self, rolls=(*self.rolls, dice))

    def fill(self, box: str) -> Self:
        """End the turn with one of `choices`."""
        raise RuleError("there is no box to choose now")

    def after(self, move: Roll | Fill) -> Self:
        return self.roll(move.dice) if isinstance(move, Roll) else self.fill(move.box)

    @classmethod
    def is_over(cls, cards: Sequence["Card"]) -> bool:
        """Whether the game ends now, although some of these players have turns left."""
        return False

    def has_turn_left(self, cards: Sequence["Card"]) -> bool:
        """In a game that ends for each player in turn. `cards` are everybody's, in playing order."""
        return True

    @classmethod
    def own_rules(cls, rules: Collection[str]) -> frozenset[str]:
        """Of house rules chosen for any game, this game's."""
        return frozenset(rules) & frozenset(cls.HOUSE_RULES)

    @classmethod
    def rivals_of(cls, rule: str) -> list[str]:
        """The other house rules that cannot be played together with this one."""
        option = cls.RULE_OPTIONS.get(rule)
        if not option or not option.group:
            return []
        return [key for key, other in cls.RULE_OPTIONS.items() if other.group == option.group and key != rule]

    @classmethod
    def toggled(cls, rules: Collection[str], rule: str) -> frozenset[str]:
        """This game's house rules, with one switched on or off."""
        return (cls.own_rules(rules) ^ {rule}) - set(cls.rivals_of(rule))

    @classmethod
    def check_rules(cls, rules: Collection[str]) -> None:
        for rule in sorted(rules):
            if rule not in cls.HOUSE_RULES:
                known = f"choose from {', '.join(cls.HOUSE_RULES)}" if cls.HOUSE_RULES else "it has none"
                raise RuleError(f"{cls.TITLE} has no house rule {rule!r}; {known}")
        for rule in cls.HOUSE_RULES:
            for rival in cls.rivals_of(rule):
                if rule in rules and rival in rules:
                    raise RuleError(f"choose {rule} or {rival}, not both")

    # What people are shown and told.

    @classmethod
    def name_of_rules(cls, house_rules: Collection[str]) -> str:
        own = cls.own_rules(house_rules)
        return next((name for name, rules in cls.RULE_SETS.items() if rules == own), f"{len(own)} chosen")

    @classmethod
    def rules_in_words(cls, house_rules: Collection[str] = ()) -> dict[str, str]:
        chosen = {rule.label: rule.about for key, rule in cls.RULE_OPTIONS.items() if key in house_rules}
        return dict(cls.HOW_TO_PLAY or {"The game": cls.ABOUT}) | chosen

    def rows(self) -> list[SheetRow]:
        """The player's column. Rows are matched between players by label, so no two have the same."""
        return [SheetRow("Total", self.total, is_sum=True)]

    @property
    def progress(self) -> float:
        """How far the player is through the game, from 0 to 1."""
        return self.turns_played / self.TURNS if self.TURNS else 0

    @property
    def summary(self) -> str:
        """Where the player stands, in a line for the screen of their turn."""
        return f"{self.total} so far"

    def commentary(self, move: Roll | Fill) -> Commentary:
        """On a move that is about to be made on this card."""
        if isinstance(move, Roll):
            return Commentary("Counted", spell(move.dice), f"{', '.join(map(str, move.dice))}.")
        label, points = self.CHOICES[move.box], self.choices[move.box]
        return Commentary(f"{label}: {points}", f"{self.name} has {self.after(move).total}", f"{points} in {label}.")

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "total": self.total}

    # How a plain player would play.

    @property
    def likeliest_choice(self) -> str:
        """The one that a simulated player makes; "" if none is open."""
        choices = self.choices
        return max(choices, key=choices.__getitem__, default="")

    @property
    def would_stop(self) -> bool:
        """Whether a simulated player makes that choice now, instead of rolling again."""
        return bool(self.choices)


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

    def commentary(self, move: Roll | Fill) -> Commentary:
        value = self.after(move).total
        return Commentary(f"{value} for {self.name}", "", f"{value}.")


def check_dice(dice: Dice, count: int, faces: int) -> None:
    if len(dice) != count:
        raise RuleError(f"this roll takes {count} {'die' if count == 1 else 'dice'}, not {len(dice)}")
    for value in dice:
        if not 1 <= value <= faces:
            raise RuleError(f"a d{faces} has no {value}: its faces are 1 to {faces}")
