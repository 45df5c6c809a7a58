"""Keeps the box in sight, and says when it is not."""

import math

from calibration import BoxPose, Rig, find_box
from vision.follow.events import Notice
from vision.follow.glimpse import Glimpse
from vision.reading import Array

LOST_S = 1.0
LEAST_SHOWN = 0.9  # of the floor that the picture showed at calibration
MERELY_HIDDEN = 0.6  # the share of its edges that arms may cover
BARELY_MOVED = 0.1  # the share of its floor that may change


class BoxFollower:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._last = rig.pose
        self._missing_since = math.inf
        self.lost = False

    def find(self, image: Array, glimpse: Glimpse) -> BoxPose | None:
        rig, known = self._rig, None if self.lost else glimpse.stage.pose
        pose = find_box(image, rig, self._last)
        if pose is None and _still_there(glimpse):
            pose = known
        if pose and rig.in_view(pose) < LEAST_SHOWN * rig.in_view(rig.pose):
            pose = None
        self._last = pose or self._last
        return pose

    def news(self, t: float, found: bool) -> list[Notice]:
        self._missing_since = math.inf if found else min(self._missing_since, t)
        was_lost, self.lost = self.lost, t - self._missing_since >= LOST_S
        if self.lost == was_lost:
            return []
        if self.lost:
            return [Notice(t, "box-lost", "I cannot see the whole box. Put it back under the camera.")]
        return [Notice(t, "box-found", "The box is back in view.")]


def _still_there(glimpse: Glimpse) -> bool:
    """Whether a box that cannot be made out, for the arms over it or the light, is about where it was."""
    floor = glimpse.stage.floor
    edges_stayed = glimpse.stage.landmarks.any() and glimpse.shift < MERELY_HIDDEN
    return bool(edges_stayed or (glimpse.shade & floor).sum() < BARELY_MOVED * floor.sum())
