"""Lights and buzzer: four cues that the far side of the table can tell apart."""

import time
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any

from hardware.pins import claim
from hardware.worker import Worker


class Cue(StrEnum):
    READY = "ready"
    COUNTED = "counted"
    ROLL_AGAIN = "roll_again"
    CHECK = "check"


# Notes as (hertz, seconds). The rhythms differ too, because an active buzzer has only one pitch.
Tune = tuple[tuple[int, float], ...]
TUNES: dict[Cue, Tune] = {
    Cue.READY: ((1760, 0.04),),
    Cue.COUNTED: ((1568, 0.07), (2093, 0.07)),
    Cue.ROLL_AGAIN: ((587, 0.5),),
    Cue.CHECK: ((1319, 0.16), (988, 0.16), (1319, 0.16)),
}
FANFARE = ((1047, 0.06), (1319, 0.06), (1568, 0.06), (2093, 0.12), (1568, 0.06), (2093, 0.24))
GAP_S = 0.06
IDLE_HERTZ = 100  # lgpio's software PWM wakes for every period, even when silent
BLINK_S = {Cue.ROLL_AGAIN: 0.15, Cue.CHECK: 0.5}  # the other lights are steady


class Signals:
    """Lights one LED for the current cue and plays its tune. Nothing here makes the caller wait."""

    def __init__(
        self,
        lights: Mapping[Cue, int],
        buzzer: int | None,
        factory: Any,
        passive: bool = False,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        from gpiozero import LED, DigitalOutputDevice, PWMOutputDevice

        buzzer_class = PWMOutputDevice if passive else DigitalOutputDevice
        pins = {cue.value: pin for cue, pin in lights.items()} | ({} if buzzer is None else {"buzzer": buzzer})
        self._devices = claim(pins, lambda pin: (buzzer_class if pin == buzzer else LED)(pin, pin_factory=factory))
        self._lights = {cue: self._devices[cue] for cue in lights}
        self._passive, self._sleep = passive, sleep
        self._player = Worker("buzzer", self._play, backlog=2)
        self.muted = False

    def show(self, cue: Cue | None, sound: bool = True) -> None:
        """Signal a cue; None puts the lights out."""
        for light in self._lights.values():
            light.off()
        if cue is None:
            return
        if cue in self._lights and cue in BLINK_S:
            self._lights[cue].blink(BLINK_S[cue], BLINK_S[cue])
        elif cue in self._lights:
            self._lights[cue].on()
        if sound:
            self.play(TUNES[cue])

    def play(self, tune: Tune) -> None:
        if not self.muted and "buzzer" in self._devices:
            self._player.put(tune)

    def wait(self, timeout: float = 5.0) -> bool:
        """Whether the buzzer finished in time."""
        return self._player.wait(timeout)

    def close(self) -> None:
        self._player.close()
        for device in self._devices.values():
            device.close()

    def _play(self, tune: Tune) -> None:
        buzzer = self._devices["buzzer"]
        for hertz, seconds in tune:
            if self._passive:
                buzzer.frequency = hertz
            buzzer.value = 0.5 if self._passive else 1
            self._sleep(seconds)
            buzzer.off()
            self._sleep(GAP_S)
        if self._passive:
            buzzer.frequency = IDLE_HERTZ
