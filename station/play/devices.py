"""The buttons, lights, buzzer and voice that the settings describe, opened together."""

import time
from collections.abc import Callable, Collection
from pathlib import Path

from hardware.buttons import Button, Buttons, Press
from hardware.camera import CameraOptions
from hardware.fault import DeviceFault
from hardware.pins import pi_model, pin_factory
from hardware.signals import FANFARE, TUNES, Cue, Signals, Tune
from hardware.speech import Voice, find_voice
from hardware.tones import Tones
from hardware.voice import Caller
from station.storage.settings import Settings


def camera_options(settings: Settings) -> CameraOptions:
    return CameraOptions(settings.camera.fps, settings.camera.mains_hz, settings.camera.focus_mm)


def voice_for(settings: Settings) -> Voice | None:
    model = settings.sound.piper_model
    return find_voice(settings.sound.accent, Path(model).expanduser() if model else None)


class Devices:
    """Whatever is missing does nothing, so play goes on by keyboard or touch. `faults` says what failed to open."""

    def __init__(
        self,
        settings: Settings,
        holdable: Collection[Button] = (Button.MENU,),
        wake: Callable[[], object] = lambda: None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._holdable, self._wake, self._clock = holdable, wake, clock
        self._wiring: object = None
        self.faults: list[DeviceFault] = []
        self.buttons: Buttons | None = None
        self.signals: Signals | None = None
        self._tones, self._tones_wanted = Tones(), False
        self.caller = Caller(voice_for(settings))
        self.apply(settings)

    def apply(self, settings: Settings) -> None:
        """Follow a change to the pins, or a mute."""
        wiring = (settings.buttons, settings.lights, settings.buzzer)
        if wiring != self._wiring:
            self._wiring = wiring
            self._release_pins()
            self._claim_pins(settings)
        self.caller.muted = not (settings.sound.voice or settings.sound.by_ear)
        if self.signals:
            self.signals.muted = not settings.sound.beeps
        buzzing = self.signals and settings.buzzer.pin
        taken = pi_model() and self.caller.has_voice and not self.caller.muted  # a Pi's output serves one program
        self._tones_wanted = settings.sound.beeps and not (buzzing or taken)
        if not self._tones_wanted:
            self._tones.close()

    def poll(self) -> list[Press]:
        return self.buttons.poll() if self.buttons else []

    def show(self, cue: Cue | None, sound: bool = True) -> None:
        if self.signals:
            self.signals.show(cue, sound)
        if cue and sound:
            self._without_buzzer(TUNES[cue])

    def fanfare(self) -> None:
        if self.signals:
            self.signals.play(FANFARE)
        self._without_buzzer(FANFARE)

    def say(self, text: str) -> None:
        self.caller.say(text)

    def hush(self) -> None:
        self.caller.hush()

    def close(self) -> None:
        self.caller.close()
        self._tones.close()
        self._release_pins()

    def _without_buzzer(self, tune: Tune) -> None:
        if self._tones_wanted:
            self._tones.play(tune)

    def _claim_pins(self, settings: Settings) -> None:
        buttons = {Button(name): pin for name, pin in vars(settings.buttons).items() if pin}
        lights = {Cue(name): pin for name, pin in vars(settings.lights).items() if pin}
        self.faults = []
        try:
            if (buttons or lights or settings.buzzer.pin) and (factory := pin_factory()) is not None:
                self.buttons = Buttons(buttons, factory, self._holdable, self._wake, self._clock)
                self.signals = Signals(lights, settings.buzzer.pin or None, factory, settings.buzzer.passive)
        except DeviceFault as fault:
            self.faults.append(fault)

    def _release_pins(self) -> None:
        for device in (self.buttons, self.signals):
            if device:
                device.close()
        self.buttons = self.signals = None
