"""Where the floor is. Without a rig it is the whole picture."""

import math
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from calibration import BoxFinder, BoxPose, Rig
from vision.follow.events import Notice, Throw
from vision.follow.observation import Observation
from vision.follow.thresholds import BOX_LOST_S, LEAST_SHOWN, SAME_VIEW
from vision.reading import Array, SeenDie
from vision.table.learning import Learning


class BoxFollower:
    def __init__(self, rig: Rig | None) -> None:
        self.learning, self.pose = Learning(rig), rig.pose if rig else None
        self.found, self.lost = True, False  # at the last look; and for a while
        self._finder, self._missing_since = BoxFinder(), math.inf
        self._checked_at = -math.inf
        self._view: Array | None = None  # the small frame in which the box was last found

    @property
    def rig(self) -> Rig | None:
        return self.learning.rig

    @rig.setter
    def rig(self, rig: Rig | None) -> None:
        self.learning.rig = rig

    @property
    def missing(self) -> bool:
        """At the last check. It is lost once that has lasted."""
        return self._missing_since < math.inf

    def find(self, image: Array, observation: Observation) -> bool:
        """Bring the pose up to date. A box that cannot be made out is still there if the view is much as it was."""
        if not (rig := self.rig):
            return True
        if pose := self._finder.find(np.asarray(image), rig, self.pose):
            self.pose, self.found = pose, rig.in_view(pose) >= LEAST_SHOWN * rig.in_view(rig.pose)
            self._view = observation.small if self.found else None
        else:
            self.found = self._view is not None and _correlation(self._view, observation.small) > SAME_VIEW
        return self.found

    def learn(self, throw: Throw) -> list[Notice]:
        """Betters the rig."""
        moved = self.learning.thrown(throw.reading.dice, self.pose)
        self.pose = self.rig.pose if self.rig else None
        return [Notice(throw.t, "camera-moved", "The camera has moved. I have allowed for it.")] if moved else []

    def vouch(self, dice: Sequence[SeenDie], counted: bool) -> None:
        before = self.rig
        self.learning.vouch(dice, self.pose, counted)
        self.pose = self.rig.pose if self.rig and before and self.rig.pose is not before.pose else self.pose

    def check(self, image: Array, observation: Observation, changed_at: float) -> list[Notice]:
        """Call this while hands are away. Says when the box has been out of sight for a while, and when it is back."""
        t = observation.t
        if t - self._checked_at < BOX_LOST_S / 2 or not (self.missing or changed_at > self._checked_at):
            return []
        self._checked_at = t
        self._missing_since = math.inf if self.find(image, observation) else min(self._missing_since, t)
        was_lost, self.lost = self.lost, t - self._missing_since >= BOX_LOST_S
        if self.lost == was_lost:
            return []
        if self.lost:
            return [Notice(t, "box-lost", "I cannot see the whole box. Put it back under the camera.")]
        return [Notice(t, "box-found", "The box is back in view.")]

    def inside(self, observation: Observation) -> Array:
        """How many pixels each cell of the observation's maps lies within the walls; below 0 when outside."""
        return _inside(self.rig, self.pose, observation.maps.shape[:2], observation.cell)


@lru_cache(maxsize=2)
def _inside(rig: Rig | None, pose: BoxPose | None, shape: tuple[int, int], cell: tuple[float, float]) -> Array:
    floor = np.ones(shape, np.uint8)
    if rig and pose:
        outline = (rig.to_pixels(rig.bounds, pose) / cell - 0.5).round().astype(np.int32)
        floor = np.asarray(cv2.fillConvexPoly(np.zeros(shape, np.uint8), outline, (1,)))
    within, beyond = (cv2.distanceTransform(mask, cv2.DIST_L2, 3) for mask in (np.pad(floor, 1), 1 - np.pad(floor, 1)))
    return np.asarray((within - beyond.clip(max=99))[1:-1, 1:-1] * cell[0])


def _correlation(one: Array, other: Array) -> float:
    return float(cv2.matchTemplate(one, cv2.resize(other, one.shape[1::-1]), cv2.TM_CCOEFF_NORMED)[0, 0])
