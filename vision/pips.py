"""A second opinion on a pipped d12: nets are poor at telling eleven pips from twelve, so the pips are counted too."""

import cv2
import numpy as np

from vision.crops import FACE_REACH
from vision.faces import Face
from vision.reading import Array

_SIDE = 64
_APOTHEM = _SIDE / 2 * 0.309 / FACE_REACH["d12"]  # from the middle of the face to its edges
_PIXELS = np.indices((_SIDE, _SIDE), np.float32)[::-1].transpose(1, 2, 0) - np.float32((_SIDE - 1) / 2)
_EDGES = np.radians(np.arange(5) * 72 + 36)
_OUTWARD = (_PIXELS @ np.array([np.cos(_EDGES), np.sin(_EDGES)])).max(2) / _APOTHEM  # 1 on the edges
_INSIDE = _OUTWARD < 0.9
_CONVINCING = 0.85  # the correlation of the face with a drawing of the pips that were found


def count_pips(face: Face) -> int | None:
    """How many pips there are, or None unless equal round pips account for the face and nothing else comes near."""
    crop = face.crop(side=_SIDE).astype(np.float32)
    bumps = cv2.GaussianBlur(crop, (0, 0), 1.2) - cv2.GaussianBlur(crop, (0, 0), 3.2)
    _, directions = np.linalg.eigh(np.cov(bumps[_OUTWARD < 0.8].T))
    ink = bumps @ directions[:, -1].astype(np.float32)
    count, fit = max((_count(ink * sign) for sign in (1, -1)), key=lambda tried: tried[1])
    return count if fit > _CONVINCING else None


def _count(ink: Array) -> tuple[int, float]:
    """The number of peaks, and how well pips at them would look like this."""
    peaks = (ink >= cv2.dilate(ink, np.ones((5, 5), np.uint8))) & _INSIDE
    heights = ink[peaks]
    strong = heights > 0.4 * heights.max(initial=0)
    if not 3 <= strong.sum() <= 12 or heights[~strong].max(initial=0) > 0.5 * heights[strong].min():
        return 0, 0.0
    points = np.zeros_like(ink)
    points[peaks] = strong
    fits = []
    for spread in (1.9, 2.6):
        drawn = cv2.GaussianBlur(points, (0, 0), spread) - cv2.GaussianBlur(points, (0, 0), float(np.hypot(spread, 3)))
        fits.append(float(np.corrcoef(drawn[_INSIDE], ink[_INSIDE])[0, 1]))
    return int(strong.sum()), max(fits)
