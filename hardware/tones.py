"""The buzzer's tunes, through the computer's own speaker."""

import logging
import math
from array import array

from hardware.signals import GAP_S, Tune

RATE = 22_050
LOUDNESS = 8000  # of 32,767
FADE_S = 0.008  # or each note would click
log = logging.getLogger(__name__)


class Tones:
    """The sound output is opened by the first tune. Nothing here makes the caller wait."""

    def __init__(self) -> None:
        self._open = self._failed = False

    def play(self, tune: Tune) -> None:
        import pygame

        if self._failed:
            return
        try:
            pygame.mixer.init(RATE, -16, 1, allowedchanges=0)  # SDL converts to whatever the device takes
            self._open = True
            pygame.mixer.Channel(0).queue(pygame.mixer.Sound(buffer=samples(tune)))
        except (pygame.error, NotImplementedError) as error:
            self._failed = True
            log.warning("The tunes cannot be played: %s", error)

    def close(self) -> None:
        if self._open:
            import pygame

            pygame.mixer.quit()
        self._open = self._failed = False


def samples(tune: Tune) -> bytes:
    """16-bit mono."""
    sound = array("h")
    for hertz, seconds in tune:
        for t in (number / RATE for number in range(round(seconds * RATE))):
            swell = min(1, t / FADE_S, (seconds - t) / FADE_S)
            sound.append(round(LOUDNESS * swell * math.sin(math.tau * hertz * t)))
        sound.extend([0] * round(GAP_S * RATE))
    return sound.tobytes()
