"""Geometry: the rig, finding the box in a picture, and judging a set-up."""

from calibration.calibrator import BoxShapeError, NoBoxError, calibrate
from calibration.finder import BoxFinder, find_box
from calibration.lens import Lens
from calibration.limits import RigError
from calibration.pose import BoxPose
from calibration.rig import Rig

__all__ = ["BoxFinder", "BoxPose", "BoxShapeError", "Lens", "NoBoxError", "Rig", "RigError", "calibrate", "find_box"]
