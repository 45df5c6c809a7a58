"""Lights, buzzer and voice follow the table's calls."""

import math

from hardware.signals import Cue
from station.play.announcements import Announcement
from station.play.devices import Devices
from station.play.session import MatchSession

COUNTED_S = 1.2  # then the light goes back to "ready"


class Announcer:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._announcement: Announcement | None = None
        self._ready_at = math.inf

    def follow(self, session: MatchSession | None, now: float) -> None:
        announcement = session.announcement if session and not session.paused and not session.frozen else None
        if announcement is not self._announcement:
            self._announcement = announcement
            self._ready_at = now + COUNTED_S if announcement and announcement.cue is Cue.COUNTED else math.inf
            self._devices.show(
                announcement.cue if announcement else None, sound=bool(announcement and announcement.speech)
            )
            if announcement and announcement.speech:
                self._devices.say(announcement.speech)
            elif not announcement:
                self._devices.hush()
        elif session and now >= self._ready_at:
            self._ready_at = math.inf
            waiting = session.match.waiting
            self._devices.show(
                Cue.READY if waiting and waiting.can_roll and not session.handover else None, sound=False
            )
