"""A USB camera, through OpenCV."""

import contextlib
import os
import struct
import sys
import time
from pathlib import Path

import cv2

from hardware.camera.capture import open_capture
from hardware.camera.exposure import LightDrift, brightness, flicker_period
from hardware.camera.frame import CameraFault, CameraInfo, CameraOptions, Frame
from hardware.camera.live import BUSY, FORBIDDEN, STOPPED
from hardware.camera.webcams import Webcam

WANTED_SIZE = (1920, 1080)  # the driver gives its nearest
WINDOWS_FPS = 30
SETTLE_FRAMES = 45
PROOF_FRAMES = 10
UNLOCKED = "This camera's exposure cannot be locked, so the picture may brighten and dim as hands come and go."
PERMISSION = "Close other programs that use it, and give camera permission in the privacy settings."

# From Video4Linux.
MANUAL_EXPOSURE, AUTO_EXPOSURE = 1, 3
EXPOSURE_UNIT_US = 100
SET_CONTROL = 0xC008561C
POWER_LINE_FREQUENCY = 0x00980918


class UsbDriver:
    def __init__(self, options: CameraOptions, webcam: Webcam) -> None:
        self._options, self._webcam = options, webcam
        self._capture = _open(webcam, options.mains_hz)
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw frames this large come at 5 fps
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        # Windows takes the mode of the nearest rate, which for a low one is a raw and slow mode. So frames are dropped.
        self._dropping = sys.platform == "win32"
        self._capture.set(cv2.CAP_PROP_FPS, max(options.fps, WINDOWS_FPS) if self._dropping else options.fps)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        self._size, self._due = (0, 0), 0.0
        self._lockable = sys.platform == "linux"  # elsewhere the same numbers mean other things, or nothing
        self._warnings: tuple[str, ...] = ()
        self.adjust()

    @property
    def info(self) -> CameraInfo:
        return CameraInfo(self._webcam.name, self._size, None, self._warnings, identity=self._webcam.identity)

    def capture(self) -> Frame:
        captured, image = self._capture.read()
        while captured and self._dropping and time.monotonic() < self._due:
            captured, image = self._capture.read()
        if not captured:
            raise CameraFault(STOPPED, "Plug it in again.")
        frame = Frame(image, time.monotonic())
        self._size = (image.shape[1], image.shape[0])
        self._due = max(self._due + 1 / self._options.fps, frame.t)
        if self._lockable:
            self._follow(brightness(image), frame.t)
        return frame

    def adjust(self) -> None:
        if self._lockable:
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
            self._release()

    def close(self) -> None:
        self.adjust()  # the camera would keep our locks for the next program
        self._capture.release()

    def _release(self) -> None:
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 1)
        self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, AUTO_EXPOSURE)
        self._frames, self._auto_level = 0, 1.0
        self._drift: LightDrift | None = None

    def _follow(self, level: float, t: float) -> None:
        self._frames += 1
        if self._frames == SETTLE_FRAMES:
            self._auto_level = level
            self._lock()
        elif self._frames == SETTLE_FRAMES + PROOF_FRAMES:
            # Many cameras do not report the exposure that they chose, so the picture has to prove the lock.
            locked = self._capture.get(cv2.CAP_PROP_AUTO_EXPOSURE) == MANUAL_EXPOSURE
            if locked and 0.8 < level / self._auto_level < 1.25:
                self._drift, self._warnings = LightDrift(level, t), ()
            else:
                self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, AUTO_EXPOSURE)
                self._warnings = (UNLOCKED,)
        elif self._drift and self._drift.lasting(level, t):
            self._release()

    def _lock(self) -> None:
        period = flicker_period(self._options.mains_hz) / EXPOSURE_UNIT_US
        chosen = self._capture.get(cv2.CAP_PROP_EXPOSURE)
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 0)
        self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, MANUAL_EXPOSURE)
        self._capture.set(cv2.CAP_PROP_EXPOSURE, round(max(1, round(chosen / period)) * period))


def _open(webcam: Webcam, mains_hz: int) -> cv2.VideoCapture:
    if isinstance(webcam.source, str):
        if not os.access(webcam.source, os.R_OK | os.W_OK):
            raise CameraFault(*FORBIDDEN)
        _tell_mains(Path(webcam.source), mains_hz)
    capture = open_capture(webcam.source, webcam.backend)
    if capture.isOpened():
        return capture
    raise CameraFault(*BUSY) if sys.platform == "linux" else CameraFault(f"{webcam.name} cannot be used.", PERMISSION)


def _tell_mains(device: Path, mains_hz: int) -> None:
    """The camera's own flicker avoidance, for which OpenCV has no property. Not every camera has it."""
    import fcntl

    with contextlib.suppress(OSError), device.open("r+b", buffering=0) as node:
        fcntl.ioctl(node, SET_CONTROL, struct.pack("Ii", POWER_LINE_FREQUENCY, 1 if mains_hz == 50 else 2))
