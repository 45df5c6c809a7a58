"""What differs between two small frames, once a change of light is allowed for.

Frames are compared as tones: the logarithm of each colour. Dimming, flicker and shadow then add the same amount to
every channel, which a die or a hand does not.
"""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.follow.events import Image

Mask = Image  # 0 or 255
Point = tuple[float, float]

_BLACK = 20  # added before the logarithm, so that noise in the dark is not magnified
_STEPS = 255 / np.log1p(255 / _BLACK)  # about 97: one step is one per cent
_TO_TONES = np.round(_STEPS * np.log1p(np.arange(256) / _BLACK)).astype(np.uint8)
_FROM_TONES = np.round(_BLACK * np.expm1(np.arange(256) / _STEPS)).astype(np.uint8)

VISIBLE = 11  # the least difference that counts, in tone steps
DEEPEST_SHADOW = 60
BRIGHTEST_GLOW = 30
DEEPEST_BAND = 45


@dataclass(frozen=True, eq=False)
class Shot:
    """A small frame, as tones."""

    t: float
    tones: Image

    def picture(self) -> Image:
        return np.asarray(cv2.LUT(self.tones, _FROM_TONES))


class Change(NamedTuple):
    any: Mask
    solid: Mask  # the part that no shadow could explain


def tones_of(image: Image, size: tuple[int, int]) -> Image:
    """The picture, shrunk. Sampling and then blurring is several times cheaper than averaging every pixel."""
    small = cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.LUT(cv2.GaussianBlur(small, (3, 3), 0), _TO_TONES))


def identical(now: Image, then: Image) -> bool:
    """A quick test that settles most frames."""
    return bool(cv2.norm(now, then, cv2.NORM_INF) <= VISIBLE)


def compare(now: Image, then: Image) -> Change:
    """Where two frames differ, beyond a tint of the whole picture and a gain for each row (bands of flicker)."""
    difference = cv2.addWeighted(now, 1, then, -1, 128)
    sample = np.sort(difference[4::8, 4::8].reshape(-1, 3), axis=0, kind="stable")
    blue, green, red = (
        cv2.add(channel, (128.0 - tint,))
        for channel, tint in zip(cv2.split(difference), sample[len(sample) // 2].tolist(), strict=True)
    )
    high, low = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    hue, light = cv2.subtract(high, low), cv2.addWeighted(high, 0.5, low, 0.5, 0)
    light = cv2.addWeighted(light, 1, _bands(np.asarray(light), np.asarray(hue)), -1, 128)
    strength = cv2.absdiff(light, (128.0,))
    noise = np.sort(cv2.max(strength, hue)[4::8, 4::8], axis=None, kind="stable")
    visible = float(np.clip(4 * int(noise[len(noise) // 3]), VISIBLE, 2.5 * VISIBLE))
    tinted = _above(cv2.addWeighted(hue, 1, strength, -0.3, 0), visible)
    unlike_shadow = cv2.bitwise_not(cv2.inRange(light, (128 - DEEPEST_SHADOW,), (128 + BRIGHTEST_GLOW,)))
    return Change(tinted | _above(strength, visible), tinted | np.asarray(unlike_shadow))


def _bands(light: Image, hue: Image) -> Image:
    """Each row's gain: the median of its pixels, where those that are plainly an object vote for no gain."""
    width = light.shape[1]
    light, hue = light[:, 3::10], hue[:, 3::10]
    plain = (hue < VISIBLE) & (light > 128 - DEEPEST_BAND) & (light < 128 + DEEPEST_BAND)
    rows = cv2.sort(np.where(plain, light, np.uint8(128)), cv2.SORT_EVERY_ROW)[:, light.shape[1] // 2]
    return np.repeat(rows[:, None], width, axis=1)


def _above(values: cv2.typing.MatLike, level: float) -> Mask:
    return np.asarray(cv2.threshold(values, level, 255, cv2.THRESH_BINARY)[1])


def patch(image: Image, at: Point, radius: float) -> Image:
    x, y, reach = round(at[0]), round(at[1]), max(1, round(radius))
    return image[max(0, y - reach) : max(0, y + reach + 1), max(0, x - reach) : max(0, x + reach + 1)]


def alike(now: Image, then: Image, tolerance: float = 0.1) -> bool:
    """Whether two patches of tones differ, beyond their brightness, in no more than this share of their pixels."""
    if not now.size:
        return True
    difference = now.astype(np.int16) - then
    level = np.partition(difference, difference.size // 2, axis=None)[difference.size // 2]
    return bool((np.abs(difference - level).max(axis=2) > VISIBLE + 0.2 * abs(level)).mean() <= tolerance)


def grown(mask: Mask, pixels: float) -> Mask:
    return np.asarray(cv2.dilate(mask, square(2 * round(pixels) + 1)))


def square(side: float) -> Mask:
    return np.ones((max(1, round(side)),) * 2, np.uint8)


def share(mask: Mask, of: Mask) -> float:
    return cv2.countNonZero(mask & of) / max(1, cv2.countNonZero(of))
