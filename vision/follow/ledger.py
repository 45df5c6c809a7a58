"""The dice as of the last rest: what each counts as, and whether it stands in the roll under way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from calibration import BoxPose
from vision.follow.assignment import assign
from vision.follow.tracker import Track
from vision.reading import SeenDie, Status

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
    spent: bool = False  # the dice that stand were a turn's last roll, so a throw is likelier to be the next turn's

    def void(self, dice: Sequence[int], count: int) -> None:
        """These dice of the last reading, and any that it lacked, are to be thrown again."""
        for index, die in enumerate(self.dice):
            die.stands &= index not in dice and not (die.pocketed and not die.sure)
        self.owed = count - sum(die.stands for die in self.dice)

    def hold(self, values: Sequence[int], doubted: Sequence[int] = (), owed: int = 0, spent: bool = False) -> None:
        """Make the dice that stand agree with the game, which may have corrected some."""
        sure = sorted(die.value for die in self.dice if die.stands and die.sure)
        if not ((owed or doubted) and (sure, self.owed) == (sorted(values), owed)):  # else nothing is news
            self._stand(values, doubted)
        self.owed, self.spent, self.in_game = owed, spent, True

    def _stand(self, values: Sequence[int], doubted: Sequence[int]) -> None:
        candidates = [die for die in self.dice if die.stands or die.in_view]

        def fit(place: int, die: KnownDie) -> float:
            """Values that come in the reading's own order tell which of two alike was misread."""
            in_order = place < len(self.dice) and self.dice[place] is die
            agrees = 4 * (die.value == values[place]) + 2 * (die.seen.value == values[place]) + 0.5 * in_order
            return agrees + die.stands + (die.in_view and die.seen.status != "outside") - 0.75

        pairs = assign([[fit(place, die) for die in candidates] for place in range(len(values))])
        others = [die for at, die in enumerate(candidates) if die.stands and at not in pairs.values()]
        for die in self.dice:
            die.stands = False
        for place, value in enumerate(values):
            die = candidates[pairs[place]] if place in pairs else self._unseen(value, "ok")
            die.value, die.stands, die.sure = value, True, True
        for value in doubted:
            alike = next((die for die in others if die.value == value and not die.stands), None)
            die = alike or self._unseen(value, "unsure")
            die.stands, die.sure = True, False
        self.dice = [die for die in self.dice if die.stands or die.track]

    def _unseen(self, value: int, status: Status) -> KnownDie:
        self.dice.append(die := KnownDie(SeenDie(value, status, 0, 0, 1.0), value, stands=True, pocketed=True))
        return die
