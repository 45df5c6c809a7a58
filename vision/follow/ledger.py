"""The dice as of the last rest: what each counts as, and whether it stands in the roll under way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from calibration import BoxPose
from vision.follow.assignment import assign
from vision.follow.tracker import Track
from vision.reading import SeenDie

UNREAD = 0  # the value of a die that lies under another


@dataclass(eq=False)
class KnownDie:
    """Its `value` is what it was thrown as, whatever it has been turned to since."""

    seen: SeenDie
    value: int
    stands: bool  # part of the roll under way, so it may be kept
    sure: bool = True
    track: Track | None = None
    pose: BoxPose | None = None  # of the box, when it was seen
    pocketed: bool = False  # it was already out of sight, as a keeper, in the last roll
    fouled: bool = False  # it was called for a re-roll, and still lies foul

    @property
    def in_view(self) -> bool:
        return bool(self.track and not (self.track.ended or self.track.refuted))

    def as_kept(self) -> SeenDie:
        size = 0.0 if self.pocketed else self.seen.size
        return replace(self.seen, value=self.value, status="ok" if self.sure else "unsure", size=size, kept=True)


@dataclass
class Ledger:
    """Every die in view, and those of the roll that are out of sight. The last roll's come first, in its order."""

    dice: list[KnownDie] = field(default_factory=list)
    owed: int = 0  # dice to be thrown again
    in_game: bool = False  # whether a game says which dice stand; with none, any die that lies fair in the box does

    def void(self, dice: Sequence[int], count: int) -> None:
        """These dice of the last reading, and any that it lacked, are to be thrown again."""
        for index, die in enumerate(self.dice):
            die.stands &= index not in dice and not (die.pocketed and not die.sure)
        self.owed = count - sum(die.stands for die in self.dice)

    def hold(self, values: Sequence[int]) -> None:
        """Make the dice that stand agree with the game, which may have corrected some."""
        candidates = [die for die in self.dice if die.stands or die.in_view]

        def fit(place: int, die: KnownDie) -> float:
            """Values that come in the reading's own order tell which of two alike was misread."""
            in_order = place < len(self.dice) and self.dice[place] is die
            agrees = 4 * (die.value == values[place]) + 2 * (die.seen.value == values[place]) + 0.5 * in_order
            return agrees + die.stands + (die.in_view and die.seen.status != "outside") - 0.75

        pairs = assign([[fit(place, die) for die in candidates] for place in range(len(values))])
        for die in self.dice:
            die.stands = False
        for place, value in enumerate(values):
            if place in pairs:
                die = candidates[pairs[place]]
                die.value, die.stands, die.sure = value, True, True
            else:
                self.dice.append(KnownDie(SeenDie(value, "ok", 0, 0, 1.0), value, stands=True, pocketed=True))
        self.dice = [die for die in self.dice if die.stands or die.track]
        self.owed, self.in_game = 0, True
