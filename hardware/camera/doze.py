"""Saves decoding every JPEG of a table where nothing moves."""

import math
from dataclasses import replace

import cv2
import numpy as np

from hardware.camera.frame import Frame

AFTER_S = 3.5  # of stillness; by then whoever follows the play has said all that it will
GAP_S = 0.3  # between looks, which is well under the time for which a thrown die moves
KEPT_S = 0.08  # between the skipped frames that are made up for
THUMBNAIL = 160, 90  # in which the smallest die that can be read is two pixels wide
CHANGED = 14  # grey levels


class Doze:
    """Dozing, it decodes only a frame now and then. One that differs brings those that were `skipped` before it."""

    def __init__(self) -> None:
        self._skipped: dict[int, tuple[bytes, float]] = {}
        self._thumbnail = np.zeros((*THUMBNAIL[::-1], 3), np.uint8)
        self._changed_at = self._looked_at = -math.inf

    def skips(self, jpeg: bytes, t: float) -> bool:
        if dozing := t - self._changed_at > AFTER_S and t - self._looked_at < GAP_S:
            self._skipped[int((t - self._looked_at) / KEPT_S)] = jpeg, t
        return dozing

    def decoded(self, jpeg: bytes, t: float) -> Frame | None:
        """None if it is damaged."""
        if not (frame := _decoded(jpeg, t)):
            return None
        skipped, self._skipped, self._looked_at = self._skipped.values(), {}, t
        doubled = cv2.resize(frame.image, (2 * THUMBNAIL[0], 2 * THUMBNAIL[1]))
        thumbnail = cv2.resize(doubled, THUMBNAIL, interpolation=cv2.INTER_AREA)
        if np.count_nonzero(cv2.absdiff(thumbnail, self._thumbnail) > CHANGED) <= 3:
            return frame
        self._thumbnail, self._changed_at = thumbnail.astype(np.uint8), t
        return replace(frame, skipped=filter(None, (_decoded(*each) for each in skipped)))


def _decoded(jpeg: bytes, t: float) -> Frame | None:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    return None if image is None else Frame(image, t)
