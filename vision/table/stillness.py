"""Whether a thing lies as it did in another picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading import Array

FAINT = 10  # grey levels; weaker marks may be a webcam's noise
SAME_FACE = 0.8  # the likeness of a die at rest; one that spins or rocks on its spot has far less


def likeness(before: Array, now: Array, spot: Sequence[float], faint: float = FAINT) -> float:
    """The correlation of the marks at a spot (x, y, width), or NaN if they are faint. The camera may have swayed."""
    around, face = _marks(before, *spot[:3]), _marks(now, *spot[:3])[5:-5, 5:-5]
    if cv2.meanStdDev(face)[1].max() < faint:
        return math.nan
    by_shift = cv2.matchTemplate(around, face, cv2.TM_CCOEFF_NORMED)
    return float(cv2.resize(by_shift, None, fx=5, fy=5, interpolation=cv2.INTER_LANCZOS4).max())  # between pixels too


def _marks(image: Array, x: float, y: float, width: float) -> Array:
    """A close-up without its shading. It takes in the sides, since a numeral on top may look alike when turned."""
    side = max(4, round(1.16 * width))
    crop = cv2.getRectSubPix(np.asarray(image), (side, side), (x, y))
    crop = cv2.resize(crop, (29, 29), interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.asarray(crop - cv2.GaussianBlur(crop, (0, 0), 3))
