"""The dice as of the last rest: what each counts as, and whether it stands in the roll under way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.follow.assignment import assign
from vision.follow.thresholds import PLAIN
from vision.reading import SeenDie
from vision.verdict import LEAST_CONFIDENCE

EARLIER_ROLL = -1  # the handful of a die that was already out of sight in the last roll


@dataclass(frozen=True, eq=False)
class Known:
    """Its `value` is what it was thrown as, whatever it has been turned to since."""

    seen: SeenDie
    value: int
    stands: bool  # part of the roll under way, so it may be kept
    sure: bool = True
    id: int | None = None  # the follower's, while it is in view
    handful: int = EARLIER_ROLL  # the hand's visit in which it went out of sight
    turned: bool = False  # since the last roll
    counted: bool = False  # its value is the game's

    def differs_from(self, seen: SeenDie) -> bool:
        """Whether that is plainly another face than it last showed."""
        return seen.value != self.seen.value and min(seen.confidence, self.seen.confidence) > PLAIN

    def lying_as(self, seen: SeenDie, id: int) -> "Known":
        """It keeps its value, unless that was neither well read nor counted."""
        now = replace(self, seen=seen, id=id, turned=self.turned or self.differs_from(seen))
        well_read = seen.confidence >= LEAST_CONFIDENCE and seen.status in ("ok", "outside")
        if self.sure or not well_read:
            return now
        if self.seen.confidence < LEAST_CONFIDENCE and not (now.turned or (self.counted and seen.value != self.value)):
            return replace(now, value=seen.value, sure=True)
        return replace(now, sure=self.id is None and seen.value == self.value)

    def as_kept(self) -> SeenDie:
        size = 0.0 if self.id is None else self.seen.size
        return replace(self.seen, value=self.value, status="ok" if self.sure else "unsure", size=size, kept=True)


@dataclass(frozen=True)
class Standing:
    """Every die in view, and those that have gone out of sight. The last roll's come first, in its order."""

    count: int
    dice: tuple[Known, ...] = ()
    owed: int = 0  # dice to be thrown again
    stacked: int = 0  # dice that lay on others after the last throw
    in_game: bool = False  # whether a game says which dice stand; with none, any die that lies fair in the box does
    spent: bool = False  # the dice that stand were a turn's last roll, so a throw is likelier to be the next turn's
    aside: bool = False  # the game scores only the dice that are thrown

    @property
    def mid_turn(self) -> bool:
        return bool(self.owed) or (self.in_game and not self.spent and any(die.stands for die in self.dice))

    @property
    def beneath(self) -> int:
        """How many dice of the roll may lie under those that were called stacked."""
        unknown = self.count - self.owed - sum(die.stands and die.sure for die in self.dice)
        return min(unknown, self.stacked) if self.owed else 0

    def after_a_gap(self) -> "Standing":
        """Every die is out of sight until it is seen again."""
        return replace(self, dice=tuple(replace(die, id=None) for die in self.dice))

    def reunited(self) -> "Standing":
        """A spare die in view that shows the value of a keeper out of sight is that keeper."""
        dice = list(self.dice)
        for at, keeper in enumerate(self.dice):
            spares = (die for die in dice if die.id is not None and not die.stands and die.sure)
            spare = next((die for die in spares if die.value == keeper.value), None)
            if spare and keeper.stands and keeper.sure and keeper.id is None:
                dice[at], dice[dice.index(spare)] = replace(spare, stands=True), replace(keeper, stands=False)
        return replace(self, dice=tuple(dice))

    def owing(self, places: Sequence[int]) -> "Standing":
        """These dice of the last reading, and any that it lacked, are to be thrown again."""
        dice = tuple(
            replace(die, stands=False) if at in places or (die.id is None and not die.sure) else die
            for at, die in enumerate(self.dice)
        )
        return replace(self, dice=dice, owed=self.count - sum(die.stands for die in dice))

    def holding(self, values: Sequence[int], doubted: Sequence[int] = ()) -> "Standing":
        """As the game has it, which may have corrected some dice. Those that are `doubted` may stand too."""
        wanted = [*values, *doubted]

        def fit(place: int, at: int, die: Known) -> float:
            """Few dice are turned over. Values that come in the reading's order tell which of two alike was misread."""
            if not (die.stands or die.id is not None) or (place >= len(values) and die.value != wanted[place]):
                return 0
            agrees = 2.5 * (die.value == wanted[place]) + 4 * (die.seen.value == wanted[place]) + 0.5 * (at == place)
            in_box = die.id is not None and die.seen.status != "outside"
            return (agrees + die.stands + in_box * (place < len(values)) - 0.75) * (2 if place < len(values) else 1)

        pairs = assign([[fit(place, *each) for each in enumerate(self.dice)] for place in range(len(wanted))])
        dice = [replace(die, stands=False) for die in self.dice]
        for place, value in enumerate(wanted):
            sure = place < len(values)
            if (at := pairs.get(place)) is None:
                dice.append(Known(SeenDie(value, "ok", 0, 0, 1.0), value, True, sure, counted=sure))
            else:
                turned = dice[at].turned and dice[at].value == value
                dice[at] = replace(dice[at], value=value, stands=True, sure=sure, turned=turned, counted=sure)
        return replace(self, dice=tuple(dice), in_game=True)
