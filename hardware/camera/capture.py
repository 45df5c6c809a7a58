"""OpenCV's capture, without its chatter."""

from typing import Any

import cv2

SILENT = 0


def open_capture(source: str | int, backend: int) -> cv2.VideoCapture:
    """Opens a source. If that fails, the caller names the cause; OpenCV would only print its own internals."""
    logging: Any = getattr(cv2.utils, "logging", cv2)  # the functions are in cv2 itself in older releases
    level = logging.getLogLevel()
    logging.setLogLevel(SILENT)
    try:
        return cv2.VideoCapture(source, backend)
    finally:
        logging.setLogLevel(level)
