"""Geometry: the rig, finding the box in a picture, and judging a set-up."""

from calibration.lens import Lens
from calibration.pose import BoxPose
from calibration.rig import Rig, RigError

__all__ = ["BoxPose", "Lens", "Rig", "RigError"]
