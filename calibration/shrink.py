"""Makes a picture smaller, quickly."""

import cv2

from calibration.lens import Array


def shrunken(image: Array, size: tuple[int, int]) -> Array:
    """The picture at another size, without aliasing. OpenCV averages areas quickly only by whole numbers."""
    ratio = image.shape[1] / size[0]
    factor = 1 if ratio < 1.4 else 2 if ratio < 8 else 4
    larger = cv2.resize(image, (size[0] * factor, size[1] * factor), interpolation=cv2.INTER_LINEAR)
    while larger.shape[1] > size[0]:
        larger = cv2.resize(larger, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return larger
