"""OpenCV's capture, without its chatter."""

import os
from collections.abc import Sequence
from typing import Any

import cv2

SILENT = 0
MAX_PIXELS = 7680 * 4320


def open_capture(source: str | int, backend: int, settings: Sequence[int] = ()) -> cv2.VideoCapture:
    """Opens a source. If that fails, the caller names the cause; OpenCV would only print its own internals."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging: Any = getattr(cv2.utils, "logging", cv2)  # the functions are in cv2 itself in older releases
    level = logging.getLogLevel()
    logging.setLogLevel(SILENT)
    try:
        return cv2.VideoCapture(source, backend, settings)
    finally:
        logging.setLogLevel(level)
