"""A video file as a camera."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
from numpy.typing import NDArray

from hardware.camera.capture import MAX_PIXELS, open_capture
from hardware.camera.container import is_cut_off, orientation
from hardware.camera.frame import Frame

FALLBACK_FPS = 30.0
MOST_PIXEL_ASPECT = 4
SHORT_BUT_WHOLE = "so it was trimmed, or its sound is longer, or it is damaged from there on"
TEXT_CODECS = {b"ansi", b"bint", b"xbin"}  # FFmpeg will film a text file scrolling by
log = logging.getLogger(__name__)


class VideoError(ValueError):
    """A file that is not a whole video."""


def spare_of(video: Path) -> Path:
    """An MP4 cannot be read until it is closed. So it is recorded beside this copy, which only a power cut leaves."""
    return video.with_name(f"{video.name}.spare.mkv")


class VideoCamera:
    """Gives every frame as fast as it is asked, or, in real time, the frame that is due.

    `t` is the second of the video. A cut-off file gives the frames that it has, then a `VideoError`.
    """

    def __init__(
        self,
        path: Path,
        real_time: bool = False,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.path = path = spare_of(path) if spare_of(path).exists() else path
        self._real_time, self._clock, self._sleep = real_time, clock, sleep
        self._capture = _open(path)
        self._orientation = orientation(path)  # OpenCV takes a mirror for a turn, and some releases turn the wrong way
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0 if any(self._orientation) else 1)
        self._aspect = _pixel_aspect(self._capture)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps = fps if 0 < fps <= 1000 else FALLBACK_FPS
        self.frame_count = max(0, int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)))  # 0 if the file does not say
        self._grabbed = 0
        self._t = -1 / self.fps
        self._started: float | None = None

    def read(self) -> Frame | None:
        while self._grab():
            if self._real_time and not self._wait_until_due():
                continue
            decoded, image = self._capture.retrieve()
            if decoded:
                return Frame(self._as_shown(image), self._t)
        self._check_whole()
        return None

    def close(self) -> None:
        self._capture.release()

    def __iter__(self) -> Iterator[Frame]:
        """The remaining frames. The file is closed afterwards."""
        try:
            while frame := self.read():
                yield frame
        finally:
            self.close()

    def _as_shown(self, image: NDArray[Any]) -> NDArray[Any]:
        if self._aspect != 1:
            image = cv2.resize(image, None, fx=self._aspect, fy=1, interpolation=cv2.INTER_CUBIC)
        swapped, across, down = self._orientation
        image = cv2.transpose(image) if swapped else image
        image = cv2.flip(image, 1) if across else image
        return cv2.flip(image, 0) if down else image

    def _grab(self) -> bool:
        if not self._capture.grab():
            return False
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        # Phones vary their frame rate, so the stamps come first. Raw streams have none, and OpenCV 4.6 loses the last.
        self._t = stamp if math.isfinite(stamp) and stamp > self._t else self._t + 1 / self.fps
        self._grabbed += 1
        return True

    def _wait_until_due(self) -> bool:
        """Whether the frame is worth showing. It is not once the next is due, unless it is the last."""
        if self._started is None:
            self._started = self._clock() - self._t
        early = self._started + self._t - self._clock()
        if early > 0:
            self._sleep(early)
        return -early < 1 / self.fps or self._grabbed == self.frame_count

    def _check_whole(self) -> None:
        if not self._capture.isOpened():
            return
        if not self._grabbed:
            raise VideoError(f"{self.path}: the video is cut off or damaged: it has no frame that can be read")
        seconds, promised = self._t + 1 / self.fps, self.frame_count / self.fps
        if seconds >= promised - 0.5:  # some containers only estimate their length
            return
        if is_cut_off(self.path):
            raise VideoError(f"{self.path}: the video is cut off or damaged after {seconds:.1f} of {promised:.1f} s")
        log.warning(f"{self.path}: the pictures end after {seconds:.1f} of {promised:.1f} s, {SHORT_BUT_WHOLE}")


def _pixel_aspect(capture: cv2.VideoCapture) -> float:
    """A stored pixel's width over its height. A file that does not say has 0 for either."""
    width, height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    return width / height if height / MOST_PIXEL_ASPECT < width < height * MOST_PIXEL_ASPECT else 1


def _open(path: Path) -> cv2.VideoCapture:
    with path.open("rb") as file:
        head = file.read(12)
    if not head:
        raise VideoError(f"{path}: the file is empty")
    name = str(path.resolve())  # absolute, so that FFmpeg cannot take it for an address
    if head.startswith((b"\xff\xd8\xff", b"\x89PNG")) and path.suffix.lower() not in {".mjpeg", ".mjpg"}:
        raise VideoError(f"{path}: a still picture, not a video; `dice-station read` takes pictures")
    capture = open_capture(name, cv2.CAP_FFMPEG)
    codec = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
    if not capture.isOpened() or codec in TEXT_CODECS:
        if head[4:8] == b"ftyp":
            raise VideoError(f"{path}: the video is cut off or damaged: its index is missing")
        raise VideoError(f"{path}: not a video that can be read (MP4, MOV, MKV, WebM and AVI can)")
    width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if width * height > MAX_PIXELS:
        raise VideoError(f"{path}: frames of {width:.0f}x{height:.0f} are above the limit of 7680x4320")
    return capture
