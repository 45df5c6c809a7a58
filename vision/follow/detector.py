"""Finds dice, hands and cups in each frame that has changed, with one small net."""

import math
from dataclasses import replace

import cv2
import numpy as np

from calibration.shrink import shrunken
from vision.follow.motion import ChangeGate, aligned, camera_shift
from vision.follow.observation import Detection, Observation
from vision.follow.thresholds import CHANGED_LOG, FEWEST_PIXELS, KNOWN_DIE, UNRIGGED_PIXELS
from vision.nets import Net, sigmoid
from vision.nets.crops import DETECTOR_DIE, DETECTOR_STRIDE, detector_input, finder_input
from vision.reading import Array

MOST_DETECTIONS = 24
OVERLAP = 0.2  # of two dice's squares, over their union: more than touching dice have
_BLOCK = 4 * DETECTOR_STRIDE  # the net takes only multiples of this


class Detector:
    def __init__(self) -> None:
        self._net = Net("detector")
        self.start((_BLOCK, _BLOCK), None)

    def start(self, frame_size: tuple[int, int], die_px: float | None) -> None:
        """Begin afresh, at the scale that suits dice of this width."""
        area = math.prod(frame_size)
        pixels = max(FEWEST_PIXELS, area * (DETECTOR_DIE / die_px) ** 2) if die_px else UNRIGGED_PIXELS
        width, height = (max(2, round(side * math.sqrt(pixels / area) / _BLOCK)) * _BLOCK for side in frame_size)
        self._size, self._zoom = (width, height), np.divide(frame_size, (width, height))
        self._gate, self._moving = ChangeGate(), True
        self._before: tuple[Array, Array] = np.empty(0), np.empty(0)
        self._last: Observation | None = None

    def observe(self, image: Array, t: float) -> Observation:
        """`image` is the frame at any size. The first frame after a change is looked at too, to see things stopped."""
        was_moving, self._moving = self._moving, self._gate.differs(image, self._size)
        if self._last and not (was_moving or self._moving):
            still = tuple(die._replace(rolling=0.0) for die in self._last.dice)
            return replace(self._last, t=t, dice=still, shift=(0.0, 0.0), fresh=False)
        small = shrunken(image, self._size)
        logs, grey = finder_input(small), cv2.pyrDown(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY))
        logs_before, grey_before = self._before if self._last else (logs, grey)
        self._before = logs, grey
        shift = 2 * camera_shift(grey_before, grey, self._last.maps[..., 0]) if self._last else np.zeros(2)
        planes = detector_input(logs, aligned(logs_before, shift))
        maps = _interleaved(self._net(planes[None])[0])
        (x, y), (width, height) = (shift * self._zoom).tolist(), (DETECTOR_STRIDE * self._zoom).tolist()
        cover, signs = _cover(maps, planes[3])
        self._last = Observation(t, self._dice(maps, cover[..., 2]), cover, (width, height), (x, y), True, small, signs)
        return self._last

    def _dice(self, maps: Array, changed: Array) -> tuple[Detection, ...]:
        """Each cell that scores names a die. Of those that name the same one, the best stands. None rolls unchanged."""
        rows, columns = np.nonzero(maps[0] > math.log(KNOWN_DIE / (1 - KNOWN_DIE)))
        best = np.argsort(-maps[0, rows, columns])[: 8 * MOST_DETECTIONS]
        rows, columns = rows[best], columns[best]
        logit, across, down, log_size, rolling, held = maps[:6, rows, columns]
        size = DETECTOR_DIE * np.exp(log_size / 2)
        x = ((columns + 0.5) * DETECTOR_STRIDE + across * size / 2) * self._zoom[0] - 0.5
        y = ((rows + 0.5) * DETECTOR_STRIDE + down * size / 2) * self._zoom[1] - 0.5
        rolling = sigmoid(rolling) * (cv2.dilate(changed, np.ones((3, 3), np.uint8))[rows, columns] > 0)
        table = np.column_stack([x, y, size * self._zoom.mean(), sigmoid(logit), rolling, sigmoid(held)])
        squares = table[:, [0, 1, 2, 2]] - table[:, 2:3] * (0.5, 0.5, 0, 0)
        kept = cv2.dnn.NMSBoxes(squares.tolist(), table[:, 3].tolist(), 0, OVERLAP)
        return tuple(map(Detection._make, table[list(kept)][:MOST_DETECTIONS].tolist()))


def _interleaved(planes: Array) -> Array:
    """Each four planes as one map of twice the width and height."""
    _, rows, columns = planes.shape
    return planes.reshape(-1, 2, 2, rows, columns).transpose(0, 3, 1, 4, 2).reshape(-1, 2 * rows, 2 * columns)


def _cover(maps: Array, change: Array) -> tuple[Array, Array]:
    hand, cup, flight, low = sigmoid(maps[6:])
    changed = cv2.resize(change, hand.shape[::-1], interpolation=cv2.INTER_AREA) > CHANGED_LOG
    cover, signs = [hand, hand * cup, changed.astype(np.float32)], [flight, hand * low]
    return cv2.convertScaleAbs(cv2.merge(cover), alpha=255), cv2.convertScaleAbs(cv2.merge(signs), alpha=255)
