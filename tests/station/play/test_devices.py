from contextlib import closing

import pytest
from gpiozero import LED
from support.pins import Clock, mock_pins

from hardware.buttons import Button, Press
from hardware.signals import Cue
from station.play.devices import Devices
from station.storage.settings import Settings

QUIET = Settings().changed({"sound.voice": False, "sound.beeps": False})


@pytest.fixture
def pins():
    with mock_pins() as factory:
        yield factory


def test_buttons_and_lights_are_on_the_pins_in_the_settings(pins):
    with closing(Devices(QUIET)) as devices:
        pins.pin(13).drive_low()
        devices.show(Cue.READY)
        assert (devices.poll(), pins.pin(17).state, devices.faults) == ([Press(Button.CONFIRM)], True, [])


def test_buttons_can_swap_pins_while_running(pins):
    with closing(Devices(QUIET, clock=Clock())) as devices:
        devices.apply(QUIET.changed({"buttons.up": 6, "buttons.down": 5}))
        pins.pin(6).drive_low()
        assert (devices.poll(), devices.faults) == ([Press(Button.UP)], [])


def test_the_buttons_work_though_a_light_has_no_pin(pins):
    with LED(17), closing(Devices(QUIET)) as devices:
        devices.show(Cue.READY)
        pins.pin(5).drive_low()
        assert devices.poll() == [Press(Button.UP)]
        assert [fault.problem[:30] for fault in devices.faults] == ["GPIO 17 (ready) cannot be used"]


def test_with_no_header_nothing_is_at_fault(monkeypatch):
    monkeypatch.setattr("station.play.devices.pin_factory", lambda: None)
    with closing(Devices(QUIET)) as devices:
        devices.show(Cue.CHECK)
        assert (devices.poll(), devices.faults) == ([], [])
