"""What differs between two small frames, once a change of light is allowed for.

Frames are compared as tones: the logarithm of each colour. Dimming, flicker and shadow then add about the same amount
to every channel, which a die or a hand does not.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array

Tones = Array  # a plane of 0 to 127 for each colour, as signed bytes so that differences fit; a step is 1.7%
Mask = Array  # bytes of 0 or 1
Point = tuple[float, float]

_BLACK = 32  # added before the logarithm, so that noise in the dark is not magnified
_STEPS = 127 / np.log1p(255 / _BLACK)
_TO_TONES = np.round(_STEPS * np.log1p(np.arange(256) / _BLACK)).astype(np.int8)
_FROM_TONES = np.round(_BLACK * np.expm1(np.arange(128) / _STEPS)).astype(np.uint8)

# In tone steps.
VISIBLE = 5  # anything less is noise
DEEPEST_SHADOW = 32
BRIGHTEST_GLOW = 15
DEEPEST_BAND = 22
SPECKS = 0.12  # the share of a patch that may differ for no reason


@dataclass(frozen=True, eq=False)
class Shot:
    """A small frame."""

    t: float
    tones: Tones

    def picture(self) -> Array:
        return np.dstack(tuple(_FROM_TONES[self.tones]))


class Change(NamedTuple):
    any: Mask
    solid: Mask  # the part that no shadow could explain


class Likeness(Enum):
    SAME = auto()
    SHADED = auto()  # the same, if a shadow's edge fell across one of them
    OTHER = auto()


def tones_of(image: Array, size: tuple[int, int]) -> Tones:
    """The picture, shrunk. Sampling and then blurring is several times cheaper than averaging every pixel."""
    small = cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    return np.array(cv2.split(cv2.LUT(cv2.GaussianBlur(small, (3, 3), 0), _TO_TONES)))


def identical(now: Tones, then: Tones) -> bool:
    """A quick test that settles most frames."""
    return bool(abs(now - then).max() <= VISIBLE)


def compare(now: Tones, then: Tones) -> Change:
    """Where two frames differ, beyond a tint of the whole picture and a gain for each row (bands of flicker)."""
    difference = now - then
    difference -= _middle(difference[:, 4::8, 4::8].reshape(3, -1))[:, None, None]
    hue, light = _hue_and_light(difference)
    light -= _bands(hue[:, 3::10], light[:, 3::10])[:, None]
    strength = abs(light).view(np.uint8)
    noise = np.sort(np.maximum(strength[4::8, 4::8], hue[4::8, 4::8]), axis=None, kind="stable")
    visible = min(max(3 * int(noise[len(noise) // 3]), VISIBLE), 2 * VISIBLE)
    solid = _solid(hue, light, visible)
    return Change((solid | (strength > visible)).view(np.uint8), solid.view(np.uint8))


def foreignness(pixels: Tones, surface: Tones) -> float:
    """The share of some pixels that could not be a plain surface, however deep the shadows on it."""
    hue, light = _hue_and_light(pixels - _middle(surface)[:, None])
    return float((_solid(hue, light, VISIBLE) & ((light >= -DEEPEST_SHADOW) | (hue > abs(light)))).mean())


def likeness(now: Tones, then: Tones, at: Point, radius: float) -> Likeness:
    """How two frames compare around a point, beyond any change in brightness that its surroundings share."""
    difference = (patch(now, at, radius) - patch(then, at, radius)).reshape(3, -1)
    spare = SPECKS * difference.shape[1]
    if np.count_nonzero(abs(difference).max(axis=0, initial=0) > VISIBLE) <= spare:
        return Likeness.SAME
    hue, light = _hue_and_light(difference)
    if np.count_nonzero(_solid(hue, -abs(light), VISIBLE + 1)) > spare:  # either may be the shaded one
        return Likeness.OTHER
    level = int(_middle((patch(now[1], at, 3 * radius) - patch(then[1], at, 3 * radius)).ravel()))
    uneven = abs(light - level) > VISIBLE + abs(level) // 3
    return Likeness.SHADED if np.count_nonzero(uneven) > spare else Likeness.SAME


def patch(image: Array, at: Point, radius: float) -> Array:
    """A square of a mask, or of each plane of tones."""
    x, y, reach = round(at[0]), round(at[1]), max(1, round(radius))
    return image[..., max(0, y - reach) : max(0, y + reach + 1), max(0, x - reach) : max(0, x + reach + 1)]


def grown(mask: Mask, pixels: float) -> Mask:
    return np.asarray(cv2.dilate(mask, square(2 * round(pixels) + 1)))


def square(side: float) -> Mask:
    return np.ones((max(1, round(side)),) * 2, np.uint8)


def _hue_and_light(difference: Tones) -> tuple[Array, Array]:
    """How far the colours changed apart, and how far together."""
    low = difference.min(axis=0)
    hue = (difference.max(axis=0) - low).view(np.uint8)
    return hue, low + (hue >> 1).view(np.int8)


def _solid(hue: Array, light: Array, visible: int) -> Array:
    """A shadow tints a strong colour somewhat, so the more light is lost, the more change of hue it takes."""
    strength = abs(light).view(np.uint8)
    solid: Array = (hue > strength - (strength >> 2) + visible) | (light < -DEEPEST_SHADOW) | (light > BRIGHTEST_GLOW)
    return solid


def _bands(hue: Array, light: Array) -> Array:
    """Each row's gain: the median of its pixels, where those that are plainly an object vote for no gain."""
    return _middle(light * ((hue <= VISIBLE) & (abs(light) < DEEPEST_BAND)))


def _middle(rows: Array) -> Array:
    middle: Array = np.sort(rows.astype(np.int32))[..., rows.shape[-1] // 2].astype(np.int8)
    return middle
