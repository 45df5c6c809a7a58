"""A throw as it reaches the table: what was read, and the picture that proves it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from station.games import Dice, Match
from vision.reading import DieKind, Reading, SeenDie

if TYPE_CHECKING:
    from numpy.typing import NDArray

DIE_KINDS: dict[int, DieKind] = {6: "d6", 12: "d12"}  # by their faces
MOST_DICE = 20  # of a tipped-out bag, the journal keeps only so many
Instruction = Literal["throw-again", "glance"]


@dataclass(frozen=True)
class ExpectedRoll:
    """The roll that the game is waiting for. `held` are the dice standing from this turn's last roll."""

    die: DieKind
    count: int
    held: Dice = ()

    @classmethod
    def by(cls, match: Match) -> "ExpectedRoll":
        die = DIE_KINDS[match.setup.card.FACES]
        if not (waiting := match.waiting):
            return cls(die, match.setup.card.DICE)
        return cls(die, waiting.dice, waiting.card.standing)


@dataclass(frozen=True, eq=False)
class ObservedThrow:
    """Positions in `reading` are pixels of `image`, which is cropped to the play area."""

    reading: Reading
    expected: ExpectedRoll  # what the watcher was looking for at the time
    t: float = 0.0
    image: "NDArray[Any] | None" = field(default=None, repr=False)
    picture: str = ""  # names in the evidence store
    moments: tuple[str, ...] = ()
    die_name: str = ""

    @property
    def values(self) -> Dice:
        return tuple(die.value for die in self.reading.dice)

    @property
    def complete(self) -> bool:
        """Whether it has a value for each die in play, and no more."""
        return len(self.values) == self.expected.count and all(self.values)

    @property
    def kept(self) -> tuple[int, ...]:
        return tuple(index for index, die in enumerate(self.reading.dice) if die.kept) if self.complete else ()

    def evidence(self) -> dict[str, Any]:
        """The fields that a journal entry keeps of it."""
        dice = self.reading.dice[:MOST_DICE]
        reading = self.reading.as_json() | {"dice": [die.as_json() | {"size": round(die.size)} for die in dice]}
        confidence = round(float(min(die.confidence for die in dice)), 4) if dice else None
        pictures = {"picture": self.picture, "moments": self.moments}
        return {"die": self.die_name, "reading": reading, "confidence": confidence} | pictures


def stored_dice(reading: dict[str, Any] | None) -> tuple[SeenDie, ...]:
    """The dice of a reading that `ObservedThrow.evidence` wrote."""
    return tuple(
        SeenDie(
            die["value"], die["status"], die["x"], die["y"], die["confidence"], die.get("size", 0), kept="kept" in die
        )
        for die in (reading or {}).get("dice", ())
    )


@dataclass(frozen=True, eq=False)
class OpenQuestion:
    """Something that only the table can settle. `options` are whole rolls, likeliest first."""

    kind: str  # the watcher's kinds of question, or "unsure", "stray" (thrown out of turn) or "lying" (found there)
    text: str
    seen: ObservedThrow
    options: tuple[Dice, ...] = ()

    @property
    def doubtful(self) -> list[int]:
        """The positions of the dice whose values are in question."""
        dice = self.seen.reading.dice if self.kind == "unsure" and self.options else ()
        return [index for index, die in enumerate(dice) if die.status == "unsure"]


@dataclass(frozen=True)
class Remark:
    """Something from the watcher that needs no answer. `offer` is a roll that the table may choose to count."""

    text: str
    offer: Dice = ()


class BoxInView(NamedTuple):
    seen: bool
    text: str


class LiveView(NamedTuple):
    """The play area as it looked at second `t`."""

    image: "NDArray[Any]"
    t: float


News = ObservedThrow | OpenQuestion | Remark | BoxInView
