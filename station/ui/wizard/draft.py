"""What the set-up has been told. The station's own rig is untouched until a new one is accepted."""

from collections.abc import Sequence
from dataclasses import dataclass

from calibration import Rig
from calibration.lens import Array
from vision.survey import survey

USUAL_DIE_MM = 16.0


@dataclass
class Draft:
    tray: bool = True
    die_mm: float = USUAL_DIE_MM

    @classmethod
    def like(cls, rig: Rig | None) -> "Draft":
        return cls(rig.shape != "none", rig.die_mm) if rig else cls()

    def rig(self, pictures: Sequence[Array], fov_deg: float | None) -> Rig:
        return survey(pictures, self.die_mm, self.tray, fov_deg)
