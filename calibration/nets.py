"""Runs a shipped net in OpenCV."""

import gzip
from importlib.resources import files

import cv2
import numpy as np

from calibration.lens import Array

MOST_AT_ONCE = 8  # a larger batch is no quicker, and OpenCV keeps the memory of the largest


class OnnxNet:
    """It is not safe to share between threads."""

    def __init__(self, package: str, path: str) -> None:
        stored = gzip.decompress(files(package).joinpath(path).read_bytes())
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(stored, np.uint8))

    def __call__(self, batch: Array) -> Array:
        parts = []
        for first in range(0, len(batch), MOST_AT_ONCE):
            self._net.setInput(batch[first : first + MOST_AT_ONCE].astype(np.float32, copy=False))
            parts.append(np.array(self._net.forward()))
        return np.concatenate(parts)
