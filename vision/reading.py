"""What the reader saw in one picture."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import NDArray

if TYPE_CHECKING:
    from calibration import BoxPose
    from calibration.floor import FlatDie

Array = NDArray[Any]
DieKind = Literal["d6", "d12"]
Verdict = Literal["ok", "reroll", "unsure"]
Status = Literal["ok", "cocked", "stacked", "outside", "unsure"]
Doubt = Literal["lean", "place"]  # whether it lies flat; whether it is in the box
Absence = Literal["lost", "unthrown", "hidden"]  # went out of the box; was not thrown; is kept out of sight
Spot = tuple[float, float, float]  # where a die may be: x, y and its width, in pixels

FACES: dict[DieKind, int] = {"d6": 6, "d12": 12}
FOULS: frozenset[Status] = frozenset({"cocked", "stacked", "outside"})
LEGIBLE = 0.5  # what is read with less confidence may be no die, or may only seem to lean


@dataclass(frozen=True)
class SeenDie:
    """One die. `x` and `y` are the top face's centre, and `size` the width from face to face, in pixels."""

    value: int
    status: Status
    x: float
    y: float
    confidence: float
    size: float = 0.0
    odds: tuple[float, ...] = ()  # the chance of each value from 1 up; what is left over is "not such a die"
    tilt_deg: float | None = None  # the lean from flat; needs a rig
    kept: bool = False  # set by whoever follows the play: the die was not part of this throw
    doubt: Doubt | None = None  # why it is unsure, if not for its face
    flat: "FlatDie | None" = field(default=None, repr=False, compare=False)  # for the rig to learn from, if it counts
    mirrored: float = field(default=0.0, repr=False, compare=False)  # its face's evidence for a mirrored picture
    face: Array | None = field(default=None, repr=False, compare=False)  # flattened, for the reader to learn from

    def as_json(self) -> dict[str, Any]:
        seen = {"value": self.value, "status": self.status, "x": round(self.x), "y": round(self.y)}
        tilt = {} if self.tilt_deg is None else {"tilt_deg": round(self.tilt_deg, 1)}
        return seen | {"confidence": round(self.confidence, 4)} | tilt | ({"kept": True} if self.kept else {})


@dataclass(frozen=True)
class Reading:
    """The dice in a picture and what to do about them. `note` gives a doubt's cause, for logs and JSON."""

    verdict: Verdict
    dice: tuple[SeenDie, ...]
    missing: int = 0
    pose: "BoxPose | None" = None
    note: str = ""
    absences: tuple[Absence, ...] = ()  # set by whoever follows the play: why some dice are not in the picture
    side: float | None = None  # the same: where the thrower's arm came from, in degrees clockwise from the top

    @property
    def summary(self) -> str:
        """One line for people, such as "reroll: 2, 5 (cocked); 1 missing"."""
        dice = ", ".join(f"{die.value}" + (f" ({die.status})" if die.status != "ok" else "") for die in self.dice)
        parts = [dice, f"{self.missing} missing" if self.missing else "", self.note]
        return f"{self.verdict}: {'; '.join(filter(None, parts))}"

    def as_json(self) -> dict[str, Any]:
        note = {"note": self.note} if self.note else {}
        side = {} if self.side is None else {"side": round(self.side) % 360}
        dice = [die.as_json() for die in self.dice]
        return {"verdict": self.verdict, "missing": self.missing, "dice": dice} | note | side
