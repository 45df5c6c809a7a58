"""Finds a calibrated box or tray again, wherever it has been put."""

from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.follow import find_tray
from calibration.tray.keyframe import Keyframe


def find_box(image: Array, rig: Rig, hint: BoxPose | None = None) -> BoxPose | None:
    """Where the box is in a BGR picture, or None unless much of its edge shows.

    `hint` is where it was last. That is quicker, and of poses that look the same, it picks the one nearest the hint.
    """
    return BoxFinder().find(image, rig, hint)


class BoxFinder:
    """`find_box` for picture after picture from one camera. A box that has hardly moved costs next to nothing."""

    def __init__(self) -> None:
        self._keyframe: Keyframe | None = None

    def find(self, image: Array, rig: Rig, hint: BoxPose | None) -> BoxPose | None:
        rig, last = rig.suited(image), hint or rig.pose
        if rig.fixed or rig.shape == "none":
            return rig.pose
        if self._keyframe and (pose := self._keyframe.followed(image, rig, last)):
            return pose
        pose, plainly = find_tray(image, rig, last)
        self._keyframe = Keyframe(image, rig, pose) if pose and plainly else self._keyframe
        return pose
