"""Pins for tests: gpiozero's mock ones, or its real Pi back end over a stand-in lgpio."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware import pins

PI_5_REVISION = 0xC04170


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


@contextmanager
def mock_pins():
    Device.pin_factory = factory = MockFactory(pin_class=MockPWMPin)
    try:
        yield factory
    finally:
        factory.reset()
        Device.pin_factory = None


@contextmanager
def pretend_pi(folder):
    """Gives `boot(labels)`, which makes those GPIO chips and returns lgpio as the station imports it."""
    if sys.platform != "linux":
        pytest.skip("needs Linux")
    (folder / "model").write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    shutil.copy(Path(__file__).with_name("lgpio.py"), folder)

    def boot(labels):
        for number in labels:
            (folder / f"gpiochip{number}").touch()
        lgpio = pins._import_lgpio()
        lgpio.labels.update(labels)
        return lgpio

    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
        patch.syspath_prepend(folder)
        patch.setattr(Device, "pin_factory", None)
        patch.setattr(pins, "MODEL_FILE", folder / "model")
        patch.setattr(pins, "DEVICES", folder)
        patch.setattr("gpiozero.pins.local.get_pi_revision", lambda: PI_5_REVISION)
        try:
            yield boot
        finally:
            if Device.pin_factory:
                Device.pin_factory.close()
            for name in ("lgpio", "gpiozero.pins.lgpio"):
                sys.modules.pop(name, None)
