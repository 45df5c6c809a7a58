"""What the watcher tells the station."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from vision.questions import QuestionKind
from vision.reading import Reading

Image = NDArray[np.uint8]
NoticeKind = Literal["box-lost", "box-found", "camera-moved", "placed", "turned"]

ABOUT_A_THROW = (
    "missing",
    "extra",
    "keepers",
    "another",
    "knocked",
    "rethrown",
)  # it came to rest, so JSON gives its verdict


@dataclass(frozen=True)
class Throw:
    """Dice were thrown and have stopped. `reading.dice` holds every die in play, kept ones included.

    A kept die that is out of sight has a `size` of 0 and the place where it was last seen.
    """

    t: float
    reading: Reading
    picture: Image = field(repr=False)
    moments: tuple[Image, ...] = field(default=(), repr=False)  # small frames of the throw, oldest first

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(die.value for die in self.reading.dice)

    @property
    def summary(self) -> str:
        kept = " ".join(str(die.value) for die in self.reading.dice if die.kept)
        return self.reading.summary + (f"; kept {kept}" if kept else "")

    def as_json(self) -> dict[str, Any]:
        return {"t": round(self.t, 2)} | self.reading.as_json()


@dataclass(frozen=True)
class Question:
    """Something that the pictures cannot settle.

    missing    a die was thrown and is nowhere to be seen
    snatched   a hand took a die before it was read
    extra      there are more dice than the game has
    keepers    dice were kept out of sight, and it is not known which
    another    where only the thrown dice score, one of those out of sight may be among them
    knocked    a keeper was knocked over among the thrown dice, and it is not known which it is
    handled    the dice moved, but perhaps not in a throw
    moved      the same, but a throw is the less likely
    rethrown   after a foul, more or fewer dice were thrown again than had to be
    lying      the answer to `glance`: a whole roll lies in the box

    Each of `options` is a whole roll that could be counted, likeliest first; there may be none.
    `reading` holds the dice that are accounted for, and its `missing` the number that are not.
    """

    t: float
    kind: QuestionKind
    text: str
    options: tuple[tuple[int, ...], ...]
    reading: Reading
    picture: Image = field(repr=False)
    moments: tuple[Image, ...] = field(default=(), repr=False)

    @property
    def summary(self) -> str:
        return self.text + "".join(f" Perhaps {' '.join(map(str, option))}." for option in self.options[:1])

    def as_json(self) -> dict[str, Any]:
        asked = {"t": round(self.t, 2), "question": self.text, "kind": self.kind}
        options = {"options": [list(option) for option in self.options]}
        return asked | options | (self.reading.as_json() if self.kind in ABOUT_A_THROW else {})


@dataclass(frozen=True)
class Notice:
    """Something to show that needs no answer.

    box-lost, box-found   the box cannot be seen, or is back; in between, only dice well inside its place count
    camera-moved          the dice show that the camera has been tilted, and the rig has been fitted to them
    placed                dice that show `values` were set down, not thrown
    turned                a die that was already counted shows another face; its score stands
    """

    t: float
    kind: NoticeKind
    text: str
    values: tuple[int, ...] = ()
    counts_as: int = 0  # the value that a turned die keeps

    @property
    def summary(self) -> str:
        return f"({self.text})"


@dataclass(frozen=True)
class Rest:
    """The dice in play as they lay still at second `t`, each with the face that it showed."""

    t: float
    reading: Reading
    picture: Image = field(repr=False)


Sighting = Throw | Question | Notice
