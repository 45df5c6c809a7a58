"""What a lens and a sensor do to a picture."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, log_uniform

_SLACK = 64  # the stored noise is this much larger than a picture, so that each picture takes a different part


@dataclass(frozen=True)
class Sensor:
    gain: tuple[float, float, float] = (1, 1, 1)  # blue, green, red: exposure and white balance
    gamma: float = 1.0
    blur_px: float = 0.6
    noise: float = 2.0  # in grey levels

    def expose(self, image: Array, rng: Rng) -> Array:
        curve = np.clip((np.linspace(0, 1, 256)[:, None] * self.gain) ** self.gamma, 0, 1) * 255
        soft = cv2.GaussianBlur(image, (0, 0), self.blur_px) if self.blur_px else image
        exposed = cv2.LUT(soft, curve.round().astype(np.uint8)[:, None])
        height, width = image.shape[:2]
        top, left = rng.integers(_SLACK, size=2)
        grain = _grain(height, width)[top : top + height, left : left + width]
        return cv2.addWeighted(exposed, 1, grain, self.noise / 32, -4 * self.noise)


@lru_cache(maxsize=16)
def _grain(height: int, width: int) -> Array:
    """Noise about 128 with deviation 32, partly in colour."""
    white = np.random.default_rng(0).standard_normal((height + _SLACK, width + _SLACK, 3), np.float32)
    return np.clip(cv2.transform(white, np.eye(3) * 13 + 13) + 128, 0, 255).astype(np.uint8)


def random_sensor(rng: Rng) -> Sensor:
    """From dim and warm to bright and cold."""
    exposure, warmth = rng.uniform(0.55, 1.2), rng.normal(0.04, 0.08)
    gain = exposure * (1 - warmth), exposure, exposure * (1 + warmth)
    return Sensor(gain, rng.uniform(0.85, 1.25), rng.uniform(0.4, 1), log_uniform(rng, 1, 5))


def compress(image: Array, quality: int) -> Array:
    """The picture after a trip through JPEG."""
    return np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1))
