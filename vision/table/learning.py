"""What a fixed camera learns of its table from play."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from calibration import BoxPose, Rig
from calibration.floor import FlatDie
from calibration.tray.learning import RECENT, camera_moved, learned, levelled_afresh
from vision.reading import LEGIBLE, SeenDie
from vision.value import mirror


class Learning:
    """It keeps the `rig` up to date, and with or without one, what is known of whether the picture is `mirrored`."""

    def __init__(self, rig: Rig | None) -> None:
        self.rig, self.mirrored = rig, rig.mirrored if rig else 0.0
        self._recent: deque[FlatDie] = deque(maxlen=RECENT)

    def thrown(self, dice: Sequence[SeenDie], pose: BoxPose | None) -> bool:
        """Learns from the dice that are plainly flat and inside. Returns whether the camera has moved."""
        dice = [die for die in dice if not die.kept]
        self.mirrored = mirror.learned(self.mirrored, (die.mirrored for die in dice))
        if not (self.rig and pose):
            return False
        self.rig = replace(self.rig, mirrored=self.mirrored)
        self._recent.extend(die.flat for die in dice if die.flat and die.status != "outside")
        if camera_moved(self.rig, list(self._recent)):
            self.rig = levelled_afresh(self.rig, pose, list(self._recent))
            self._recent.clear()
            return True
        self.rig = learned(self.rig, pose, [die.flat for die in dice if die.flat and not _in_question(die)])
        return False

    def vouch(self, dice: Sequence[SeenDie], pose: BoxPose | None, counted: bool = True) -> None:
        """The table has counted a throw that was asked about, or has overruled the call; or it takes that back."""
        told = [die.flat for die in dice if die.flat and _in_question(die) and die.confidence > LEGIBLE]
        if self.rig and pose and told:
            tops = {die.top for die in told}
            rig = replace(self.rig, flat_dice=tuple(die for die in self.rig.flat_dice if die.top not in tops))
            self.rig = learned(rig, pose, told) if counted else rig


def _in_question(die: SeenDie) -> bool:
    return not die.kept and die.status != "ok"
