"""Where in a shrunken picture there may be dice."""

import cv2
import numpy as np

from calibration.shrink import shrunken
from vision.nets import Net, sigmoid
from vision.nets.crops import FINDER_SPAN, FINDER_STRIDE, finder_input
from vision.reading import Array

MOST_CANDIDATES = 64
_LEAST_LOGIT = -1.6
_KEEN_LOGIT = -2.3  # when a die is known to be missing
_BLOCK = 2 * FINDER_STRIDE
_BAND_PIXELS = 60_000
_OVERLAP = 4 * _BLOCK  # about as far as the net can see


class Finder:
    def __init__(self) -> None:
        self._net = Net("finder")

    def find(self, image: Array, span: float, keen: bool = False, aspect: float = 1.0) -> Array:
        """Rows of x, y, span and score for what looks like a die of about this span, likeliest first."""
        size = np.array(image.shape[1::-1])
        width, height = np.maximum(np.round(size / (1, aspect) * FINDER_SPAN / span / _BLOCK), 2).astype(int) * _BLOCK
        heat, *maps = self._maps(finder_input(shrunken(image, (width, height))))
        least = _KEEN_LOGIT if keen else _LEAST_LOGIT
        rows, columns = np.nonzero((heat > least) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
        best = np.argsort(-heat[rows, columns])[:MOST_CANDIDATES]
        rows, columns = rows[best], columns[best]
        across, down, log_span = (plane[rows, columns] for plane in maps)
        zoom = size / (width, height)
        centres = (np.column_stack([columns + across, rows + down]) + 0.5) * FINDER_STRIDE * zoom - 0.5
        return np.column_stack(
            [centres, FINDER_SPAN * (zoom / (1, aspect)).mean() * np.exp(log_span / 3), sigmoid(heat[rows, columns])]
        )

    def _maps(self, planes: Array) -> Array:
        """The net's output. A large picture goes through in bands, to spare memory."""
        _, height, width = planes.shape
        band, parts = max(_BAND_PIXELS // width // _BLOCK, 1) * _BLOCK, []
        for top in range(0, height, band):
            above = min(top, _OVERLAP)
            maps = self._net(np.ascontiguousarray(planes[None, :, top - above : top + band + _OVERLAP]))[0]
            parts.append(maps[:, above // FINDER_STRIDE : (above + band) // FINDER_STRIDE])
        return np.concatenate(parts, 1)
