"""A throw as it reaches the table: what was read, and the picture that proves it."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from station.games import Dice, Match
from vision.reading import DieKind, Reading, SeenDie

if TYPE_CHECKING:
    from numpy.typing import NDArray

DIE_KINDS: dict[int, DieKind] = {6: "d6", 12: "d12"}  # by their faces
MOST_DICE = 20  # of a tipped-out bag, the journal keeps only so many
Gap = Literal["lying", "paused", "unseen"]  # the question after a restart, a pause, or a gap in the camera's pictures
GAPS = (*get_args(Gap), "blind")


@dataclass(frozen=True)
class ExpectedRoll:
    """The next throw at the table, and the dice that stand for it."""

    die: DieKind
    count: int
    held: Dice = ()  # from the turn's last roll, or from a foul
    doubted: Dice = ()  # others that may stand: hard to read, or out of sight
    owed: int = 0  # after a foul, how many are to be thrown again
    spent: bool = False  # `held` was a turn's last roll, so the next player's dice are likelier than a throw among them
    aside: bool = False  # only the dice that are thrown will score

    @classmethod
    def by(cls, match: Match) -> "ExpectedRoll":
        die = DIE_KINDS[match.setup.card.FACES]
        if not (waiting := match.waiting):
            return cls(die, match.setup.card.DICE)
        card = waiting.card
        return cls(die, card.DICE if card.SETS_ASIDE else card.dice_due, card.on_table, aside=card.SETS_ASIDE)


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
    def thrown(self) -> Dice:
        """The values of those that did not lie still through it."""
        return tuple(die.value for die in self.reading.dice if not die.kept)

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
        reading |= {"absences": list(self.reading.absences)} if self.reading.absences else {}
        pictures = {"picture": self.picture, "moments": self.moments}
        return {"die": self.die_name, "reading": reading, "confidence": confidence} | pictures


def stored_reading(stored: dict[str, Any] | None) -> Reading:
    """As `ObservedThrow.evidence` wrote it."""
    stored = stored or {}
    dice = tuple(
        SeenDie(
            **{name: die[name] for name in ("value", "status", "x", "y", "confidence")},
            size=die.get("size", 0),
            tilt_deg=die.get("tilt_deg"),
            kept="kept" in die,
        )
        for die in stored.get("dice", ())
    )
    absences = tuple(stored.get("absences", ()))
    return Reading(
        stored.get("verdict", "ok"), dice, stored.get("missing", 0), absences=absences, side=stored.get("side")
    )


@dataclass(frozen=True, eq=False)
class OpenQuestion:
    """Something that only the table can settle. `options` are whole rolls, likeliest first."""

    kind: str  # a key of `wording.QUESTIONS`, or "unsure"
    text: str
    seen: ObservedThrow
    options: tuple[Dice, ...] = ()

    @property
    def doubtful(self) -> list[int]:
        """The positions of the dice whose values are in question."""
        dice = self.seen.reading.dice if self.kind == "unsure" and self.options else ()
        return [index for index, die in enumerate(dice) if die.status == "unsure" and index < len(self.options[0])]


@dataclass(frozen=True)
class Remark:
    """Something from the watcher that needs no answer. `offer` is a roll that the table may choose to count."""

    text: str
    offer: Dice = ()
    seen: ObservedThrow | None = None  # the dice of the offer
    turned: bool = False  # a hand was seen to turn one of them over


class Look(NamedTuple):
    """After a gap, the dice that next lie still are asked about, if they have changed and that is by second `until`."""

    gap: Gap
    until: float = math.inf
    blind: bool = False  # a throw may have come and gone


class CameraNews(NamedTuple):
    """For the top of the screen. It says nothing about any throw."""

    text: str


class Vouched(NamedTuple):
    """The table has `counted` the dice of a reading, or has taken that back."""

    dice: tuple[SeenDie, ...]
    counted: bool


class BoxInView(NamedTuple):
    seen: bool
    text: str


class LiveView(NamedTuple):
    """The play area as it looked at second `t`."""

    image: "NDArray[Any]"
    t: float


News = ObservedThrow | OpenQuestion | Remark | CameraNews | BoxInView
