"""Finds a calibrated box or tray again, wherever it has been put."""

from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.follow import find_tray


def find_box(image: Array, rig: Rig, hint: BoxPose | None = None) -> BoxPose | None:
    """Where the box is in a BGR picture, or None unless much of its edge shows.

    `hint` is where it was last. That is quicker, and of poses that look the same, it picks the one nearest the hint.
    """
    rig = rig.suited(image)
    return rig.pose if rig.fixed or rig.shape == "none" else find_tray(image, rig, hint)
