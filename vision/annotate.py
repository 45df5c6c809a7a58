"""Draws what the reader saw onto a picture."""

import cv2
import numpy as np

from calibration import Rig
from vision.reading import Array, Reading

_GREEN, _AMBER, _RED, _WHITE, _BLACK = (80, 220, 60), (0, 190, 255), (60, 60, 255), (255, 255, 255), (0, 0, 0)
_COLOURS = {"ok": _GREEN, "unsure": _AMBER}
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotate(image: Array, reading: Reading, rig: Rig | None = None) -> Array:
    """A copy with each die ringed and named, the verdict in a corner and, given the rig, the floor of the box."""
    drawn = image.copy()
    scale = max(0.45, max(image.shape[:2]) / 1600)
    weight = max(1, round(2 * scale))
    if rig and reading.pose:
        cv2.polylines(drawn, [rig.outline(reading.pose, steps=8).astype(np.int32)], True, _WHITE, weight, cv2.LINE_AA)
    for die in reading.dice:
        colour, radius = _COLOURS.get(die.status, _RED), round(die.size * 0.85)
        cv2.circle(drawn, (round(die.x), round(die.y)), radius, colour, weight, cv2.LINE_AA)
        words = {"ok": f"{die.value}", "unsure": f"{die.value}? {die.confidence:.0%}"}.get(die.status, die.status)
        _label(drawn, words, (round(die.x), round(die.y) - radius), scale, colour)
    _label(drawn, reading.summary, (0, 0), scale, _COLOURS.get(reading.verdict, _RED))
    return drawn


def _label(image: Array, words: str, foot: tuple[int, int], scale: float, colour: tuple[int, int, int]) -> None:
    weight = max(1, round(2 * scale))
    (width, height), margin = cv2.getTextSize(words, _FONT, scale, weight)
    left = max(0, min(foot[0] - width // 2 - margin, image.shape[1] - width - 2 * margin))
    bottom = max(foot[1], height + 2 * margin)
    cv2.rectangle(image, (left, bottom - height - 2 * margin), (left + width + 2 * margin, bottom), _BLACK, cv2.FILLED)
    cv2.putText(image, words, (left + margin, bottom - margin), _FONT, scale, colour, weight, cv2.LINE_AA)
