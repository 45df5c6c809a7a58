"""The cheap questions about a frame: has anything changed, and has the camera moved?"""

import cv2
import numpy as np

from vision.follow.thresholds import AGREED_PX, EDGE_SLACK, NOISE_LEVELS, NOISE_MEANS
from vision.reading import Array

MOST_CORNERS, FEWEST_CORNERS = 30, 5
CORNER_GAP_PX = 10  # so that the dice, whose corners are the sharpest, cannot outvote the table


class ChangeGate:
    """Compares each frame with the last one that differed, so that slow changes add up."""

    def __init__(self) -> None:
        self._reference: Array = np.empty(0)
        self._tolerance: Array = np.empty(0)

    def differs(self, image: Array, size: tuple[int, int]) -> bool:
        thumbnail = cv2.resize(cv2.resize(image, size), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        if thumbnail.shape == self._reference.shape:
            exposure = np.add(cv2.mean(self._reference)[:3], 1) / np.add(cv2.mean(thumbnail)[:3], 1)
            change = cv2.absdiff(cv2.transform(thumbnail, np.diag(exposure)), self._reference)
            noise = NOISE_MEANS * np.array(cv2.mean(change))
            if np.count_nonzero(cv2.subtract(change, noise) > self._tolerance) < 3:
                return False
        edges = cv2.morphologyEx(thumbnail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self._reference, self._tolerance = thumbnail, cv2.convertScaleAbs(edges, alpha=EDGE_SLACK, beta=NOISE_LEVELS)
        return True


def camera_shift(before: Array, now: Array, hands: Array) -> Array:
    """How far a grey view has moved, in pixels; nothing, unless most of what can be followed agrees.

    `hands` marks where they were, at any size. On a plain table they would be all that can be followed.
    """
    clear = cv2.resize(255 - cv2.dilate(hands, np.ones((9, 9), np.uint8)), now.shape[::-1]) > 127
    corners = cv2.goodFeaturesToTrack(before, MOST_CORNERS, 0.001, CORNER_GAP_PX, mask=clear.view(np.uint8))
    if corners is None:
        return np.zeros(2)
    stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.05
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, now, corners, corners.copy(), winSize=(13, 13), maxLevel=0, criteria=stop
    )
    flows = (moved - corners)[found > 0]
    shift = np.median(flows, 0) if len(flows) >= FEWEST_CORNERS else np.zeros(2)
    agreeing = np.count_nonzero(np.hypot(*(flows - shift).T) < AGREED_PX)
    return np.asarray(shift * (2 * agreeing > len(flows)))


def aligned(planes: Array, shift: Array) -> Array:
    """Planes moved as the view has. The detector was trained to put up with a small shift."""
    if abs(shift).max() < AGREED_PX:
        return planes
    moving, size = np.column_stack([np.eye(2), shift]), planes.shape[:0:-1]
    return np.array([cv2.warpAffine(plane, moving, size, borderMode=cv2.BORDER_REPLICATE) for plane in planes])
