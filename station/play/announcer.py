"""Lights, buzzer and voice follow the table's calls."""

import math

from hardware.signals import Cue
from station.play.announcements import Announcement
from station.play.devices import Devices

COUNTED_S = 1.2  # then the light goes back to "ready"


class Announcer:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._announcement: Announcement | None = None
        self._ready_at = math.inf

    def follow(self, announcement: Announcement | None, ready: bool, celebrate: bool, now: float) -> bool:
        """`ready` says whether a throw would count now. True if there was something new to say."""
        if announcement is self._announcement:
            if now >= self._ready_at:
                self._ready_at = math.inf
                self._devices.show(Cue.READY if ready else None, sound=False)
            return False
        self._announcement = announcement
        self._ready_at = now + COUNTED_S if announcement and announcement.cue is Cue.COUNTED else math.inf
        if not announcement:
            self._devices.show(None, sound=False)
            self._devices.hush()
            return False
        cheer = celebrate and bool(announcement.cheer)
        self._devices.show(announcement.cue, sound=bool(announcement.speech) and not cheer)
        if cheer:
            self._devices.fanfare()
        if announcement.speech:
            self._devices.say(announcement.speech)
        return bool(announcement.speech)
