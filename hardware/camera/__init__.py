"""Sources of frames: a Pi camera, a USB one, a stream or a video. Importing this opens nothing and loads no OpenCV."""

from hardware.camera.choice import open_camera
from hardware.camera.frame import Adjustable, Camera, CameraFault, CameraInfo, CameraOptions, Frame

__all__ = ["Adjustable", "Camera", "CameraFault", "CameraInfo", "CameraOptions", "Frame", "open_camera"]
