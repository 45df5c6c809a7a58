"""A phone's browser as the camera: the pictures that it posts, handed from the server's thread to the camera's."""

import io
import math
import threading
import time
from collections.abc import Callable

from hardware.camera.frame import CameraFault, CameraInfo, Frame

MAX_BYTES = 2_000_000
MAX_SIDE = 1920
STALE_S = 0.5  # a picture that follows so long a silence may have been on its way all that time
SILENT_S = 2.0
SILENT = ("The phone is sending no pictures.", "Unlock it, and keep its camera page open.")
TURNED = ("The phone has been turned.", "Turn it back, or set up again.")


class BadPicture(ValueError):
    """Not a picture that a phone's page would send."""


class Phone:
    """A driver for `LiveCamera`. Only the newest picture is kept, and only pictures that are wanted are decoded."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.fixed = False  # whether it is meant to stay as it is; it then locks its focus, and may not be turned
        self.turned = False
        self._clock, self._arrived = clock, threading.Condition()
        self._newest: tuple[bytes, float] | None = None
        self._heard_at, self._dropped = -math.inf, False
        self._angle: int | None = None
        self._size = (0, 0)

    def put(self, jpeg: bytes, angle: int) -> None:
        """`angle` is that of the phone's screen, with which its pictures turn."""
        _check(jpeg)
        with self._arrived:
            now = self._clock()
            self._dropped = now - self._heard_at > STALE_S and not self._dropped  # a slow link still gets some through
            self._heard_at = now
            if self._angle is None or not self.fixed:
                self._angle = angle
            self.turned = angle != self._angle
            self._newest = None if self._dropped or self.turned else (jpeg, now)
            self._arrived.notify_all()

    @property
    def info(self) -> CameraInfo:
        return CameraInfo("Phone", self._size, compressed=True, identity="phone")

    def capture(self) -> Frame:
        import cv2
        import numpy as np

        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, SILENT_S)
            newest, self._newest = self._newest, None
        if not newest:
            raise CameraFault(*TURNED if self.turned else SILENT)
        image = cv2.imdecode(np.frombuffer(newest[0], np.uint8), cv2.IMREAD_COLOR)
        if image is None:
            raise CameraFault("The phone's pictures arrive damaged.", "Reload its camera page.")
        self._size = image.shape[1], image.shape[0]
        return Frame(image, newest[1])

    def adjust(self) -> None:
        """Its automatics run for as long as it is not `fixed`."""

    def close(self) -> None:
        """It holds no device."""


def _check(jpeg: bytes) -> None:
    """Reads only the header."""
    from PIL.JpegImagePlugin import JpegImageFile

    try:
        size = JpegImageFile(io.BytesIO(jpeg)).size
    except (OSError, SyntaxError):
        raise BadPicture("that is not a JPEG") from None
    if max(size) > MAX_SIDE:
        raise BadPicture(f"a picture may be {MAX_SIDE} pixels wide and high at most")
