"""Lights, buzzer and voice follow the table's calls."""

import math

from hardware.signals import Cue
from station.play.announcements import Call
from station.play.devices import Devices
from station.play.session import Table

COUNTED_S = 1.2  # then the light goes back to "ready"


class Announcer:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._call: Call | None = None
        self._ready_at = math.inf

    def follow(self, table: Table | None, now: float) -> None:
        call = table.call if table and not table.paused and not table.frozen else None
        if call is not self._call:
            self._call = call
            self._ready_at = now + COUNTED_S if call and call.cue is Cue.COUNTED else math.inf
            self._devices.show(call.cue if call else None, sound=bool(call and call.speech))
            if call and call.speech:
                self._devices.say(call.speech)
            elif not call:
                self._devices.hush()
        elif table and now >= self._ready_at:
            self._ready_at = math.inf
            waiting = table.match.waiting
            self._devices.show(Cue.READY if waiting and waiting.can_roll and not table.handover else None, sound=False)
