"""Notices a live picture that has stopped changing. A sensor's noise never repeats, but a compressed stream may."""

import math

import numpy as np

from hardware.camera import Frame
from station.play.gaps import GAP_S

PATIENCE_S = 4.0
COMPRESSED_S = 15.0  # a still table can repeat until the next key frame, and those are seldom further apart
MOST_S = 30.0
STRIDE = 8  # of the pixels that are compared


class Freeze:
    def __init__(self) -> None:
        self.frozen = False
        self.thawed = False  # this frame is the first to differ for long enough to have hidden a throw
        self._sample = np.empty(0, np.uint8)
        self._since = self._last = -math.inf
        self._habit_s = 0.0  # the longest that it has repeated and then gone on

    def see(self, frame: Frame, compressed: bool) -> None:
        sample, self.thawed = frame.image[::STRIDE, ::STRIDE], False
        if not np.array_equal(sample, self._sample):
            repeated_s = self._last - self._since if self._sample.size else 0.0
            self.thawed, self._habit_s = repeated_s >= GAP_S, max(self._habit_s, repeated_s)
            self._sample, self._since = sample.copy(), frame.t
        self._last = frame.t
        patience = max(COMPRESSED_S if compressed else PATIENCE_S, min(2 * self._habit_s, MOST_S))
        self.frozen = frame.t - self._since >= patience
