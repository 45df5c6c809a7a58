"""An MJPEG or RTSP stream, such as a phone's camera app serves, through OpenCV's FFmpeg."""

import sys
import time
import zlib

import cv2

from hardware.camera.address import without_secrets
from hardware.camera.capture import MAX_PIXELS, open_capture
from hardware.camera.doze import Doze
from hardware.camera.frame import CameraFault, CameraInfo, CameraOptions, Frame

OPEN_S, READ_S = 8.0, 2.5  # both end before `LiveCamera` would blame a cable
DAMAGED_S = 2.0  # of nothing but damaged frames
WAITED_S = 0.004  # a frame that comes sooner than this was already queued, so there may be a newer one
CATCH_UP_S = 0.5  # to decode what queued up while an RTSP stream was opened
DECODERS = 2  # each thread holds a frame back
UNDECODED = -1
MOTION_JPEG = [cv2.VideoWriter.fourcc(*code) for code in ("MJPG", "mjpe")]  # OpenCV 4.6 gives the second
NO_VIDEO = "Start its app; check the address and password."
ON_A_MAC = f"{NO_VIDEO} In Privacy & Security, allow this terminal the Local Network."
SCAN_START, JPEG_END = b"\xff\xda", b"\xff\xd9"


class StreamDriver:
    def __init__(self, options: CameraOptions, url: str) -> None:
        self._name, self._period = without_secrets(url), 1 / options.fps
        settings = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            int(OPEN_S * 1e3),
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            int(READ_S * 1e3),
        ]
        if hasattr(cv2, "CAP_PROP_N_THREADS"):  # from OpenCV 4.7
            settings += [cv2.CAP_PROP_N_THREADS, DECODERS]
        scheme, rest = url.split(":", 1)
        self._capture = open_capture(f"{scheme.lower()}:{rest}", cv2.CAP_FFMPEG, settings)
        if not self._capture.isOpened():
            raise CameraFault(f"No video comes from {self._name}.", ON_A_MAC if sys.platform == "darwin" else NO_VIDEO)
        self._size = int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        # JPEGs stand alone, so those that are skipped need not be decoded.
        self._jpegs = self._capture.get(cv2.CAP_PROP_FOURCC) in MOTION_JPEG
        if self._jpegs:
            self._capture.set(cv2.CAP_PROP_FORMAT, UNDECODED)
        self._doze = Doze()
        self._grabbed = self._damaged = 0  # frames: in all, and since the last sound one
        self._due = time.monotonic() + (0 if self._jpegs else CATCH_UP_S)

    @property
    def info(self) -> CameraInfo:
        identity = f"stream:{zlib.crc32(self._name.encode()):08x}"
        return CameraInfo(self._name, self._size, compressed=not self._jpegs, identity=identity)

    def capture(self) -> Frame:
        if self._size[0] * self._size[1] > MAX_PIXELS:
            raise CameraFault("The stream's pictures are larger than 7680x4320.", "Choose a smaller size in its app.")
        began = time.monotonic()
        while (t := self._grab_newest()) - began < DAMAGED_S or not self._damaged:
            jpeg, self._due = self._whole_jpeg(), max(self._due + self._period, t)
            if jpeg and self._doze.skips(jpeg, t):
                continue
            if frame := self._doze.decoded(jpeg, t) if jpeg else self._video_frame(t):
                self._size, self._damaged = (frame.image.shape[1], frame.image.shape[0]), 0
                return frame
            self._damaged += 1
        raise CameraFault(
            f"The pictures from {self._name} arrive damaged.", "Choose a smaller size in its app, or a better network."
        )

    def adjust(self) -> None:
        """Focus and exposure are set in the camera's own app."""

    def close(self) -> None:
        self._capture.release()

    def _grab_newest(self) -> float:
        """Skips what has queued up, and what comes faster than is wanted. Gives the time."""
        began = time.monotonic()
        while True:
            asked, grabbed, now = time.monotonic(), self._capture.grab(), time.monotonic()
            self._grabbed += grabbed
            if not grabbed and self._grabbed == 1 and now - asked < READ_S:
                raise CameraFault(
                    f"{self._name} is one picture, and not a video.", "Give the address of the app's video."
                )
            if not grabbed or now - asked >= READ_S:  # on a time-out, the decoder gives up the old frames that it holds
                raise CameraFault(f"The stream from {self._name} has stopped.", "Check its app and the network.")
            if now >= self._due and (now - asked > WAITED_S or now - began > READ_S / 2):
                return now

    def _whole_jpeg(self) -> bytes:
        """Nothing for a damaged one, in which dice would seem to have gone."""
        whole, data = self._capture.retrieve() if self._jpegs else (False, None)
        jpeg = data.tobytes() if whole and data is not None else b""
        return jpeg if jpeg.rfind(JPEG_END) > jpeg.rfind(SCAN_START) else b""

    def _video_frame(self, t: float) -> Frame | None:
        whole, image = (False, None) if self._jpegs else self._capture.retrieve()
        return Frame(image, t) if whole and image is not None else None
