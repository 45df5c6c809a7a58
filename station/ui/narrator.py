"""Reads the screen aloud, for playing by ear."""

from station.play.devices import Devices
from station.ui.toolkit.screen import Screen, Speech, sentences


class Narrator:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._screen: Screen | None = None
        self._speech = Speech()
        self._notice = ""
        self._owed = False

    def interrupt(self) -> None:
        """At a press. Whatever it does, something is said: if nothing else, where the player is."""
        self._devices.hush()
        self._owed = True

    def follow(self, screen: Screen, notice: str, after_a_call: bool) -> None:
        """Say what is new on the screen, after whatever the caller has just said."""
        speech, old = screen.speech(), self._speech if screen is self._screen else Speech()
        heading, focus = ("" if part == was else part for part, was in zip(speech[:2], old[:2], strict=True))
        arrived = screen is not self._screen and not after_a_call
        parts = [heading, speech.place * arrived, focus, speech.buttons * arrived]
        if notice != self._notice and not after_a_call:
            parts.insert(0, notice)
        if self._owed and not after_a_call and not any(parts):
            parts = [speech.place, speech.focus or speech.heading, speech.buttons]
        self._screen, self._speech, self._notice, self._owed = screen, speech, notice, False
        if words := sentences(*parts):
            self._devices.say(words)
