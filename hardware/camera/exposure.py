"""Choosing an exposure that lamps do not band, and noticing when the light has changed for good."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

TOO_BRIGHT = "The light is too bright to cancel a lamp's flicker. If bands roll through the picture, dim the lamp."
TOO_DARK = "The box is too dark, so the picture is grainy. Add a lamp."
NOISY_GAIN = 8.0
TOLERATED_EXCESS = 1.25  # a third of a stop too bright is better than bands
DRIFT_FACTOR = 1.5  # in picture levels: about two and a half times the light
DRIFT_SECONDS = 5.0  # longer than a hand stays in the way


@dataclass(frozen=True)
class Exposure:
    microseconds: int
    gain: float
    warning: str | None = None


def flicker_period(mains_hz: int) -> float:
    """In microseconds. A lamp flashes twice in each cycle."""
    return 1e6 / (2 * mains_hz)


def flicker_free(microseconds: float, gain: float, mains_hz: int, gains: tuple[float, float]) -> Exposure:
    """The same brightness from a whole number of flicker periods, with the gain kept within `gains`."""
    period, light = flicker_period(mains_hz), microseconds * gain
    lowest, highest = gains
    locked = max(1, int(microseconds / period + 0.02)) * period  # sensors report a little under what was asked
    if light / locked < lowest / TOLERATED_EXCESS:
        return Exposure(round(microseconds), min(max(gain, lowest), highest), TOO_BRIGHT)
    gain = min(max(light / locked, lowest), highest)
    return Exposure(round(locked), gain, TOO_DARK if gain > NOISY_GAIN else None)


def brightness(picture: NDArray[Any]) -> float:
    step = max(1, picture.shape[1] // 40)
    return float(picture[::step, ::step].mean()) + 1.0


class LightDrift:
    """A locked exposure goes wrong when the sun sets or a lamp is lit. This says when to lock it anew."""

    def __init__(self, level: float, t: float) -> None:
        self._level, self._fine_at = level, t

    def lasting(self, level: float, t: float) -> bool:
        if 1 / DRIFT_FACTOR < level / self._level < DRIFT_FACTOR:
            self._fine_at = t
        return t - self._fine_at > DRIFT_SECONDS
