"""What the set-up has learnt so far. The station's own rig is untouched until the draft has passed."""

from dataclasses import dataclass

from calibration import Rig, calibrate
from calibration.calibrator import STANDARD_BOX_MM
from calibration.lens import Array
from vision.reading import DieKind


@dataclass
class Draft:
    length_mm: float = STANDARD_BOX_MM[0]
    width_mm: float = STANDARD_BOX_MM[1]
    die_mm: float = 16
    dice: tuple[DieKind, ...] = ("d12", "d6")  # the kinds to make test rolls with

    @classmethod
    def like(cls, rig: Rig | None) -> "Draft":
        return cls(round(rig.box_mm[0]), round(rig.box_mm[1]), rig.die_mm) if rig else cls()


@dataclass(frozen=True, eq=False)
class EmptyShot:
    """A picture of the empty box, and what is known that helps to make a rig of it."""

    draft: Draft
    picture: Array
    fov_deg: float | None = None
    height_mm: float | None = None
    corners: Array | None = None

    def rig(self) -> Rig:
        box_mm, die_mm = (self.draft.length_mm, self.draft.width_mm), self.draft.die_mm
        return calibrate(self.picture, box_mm, self.fov_deg, die_mm, corners=self.corners, height_mm=self.height_mm)
