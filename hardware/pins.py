"""Reaching the 40-pin header: the right GPIO chip, and pins claimed with a plain message on failure."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from hardware.fault import DeviceFault

Name = TypeVar("Name")

MODEL_FILE = Path("/proc/device-tree/model")
DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # Pi 5, Pi 4, older boards


def pi_model() -> str | None:
    """The board's name, or None if this is not a Raspberry Pi."""
    try:
        model = MODEL_FILE.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return None
    return model if "Raspberry Pi" in model else None


def pin_factory() -> Any | None:
    """gpiozero's way to the pins, or None on a computer that has none.

    A factory that is already installed, or named by GPIOZERO_PIN_FACTORY, is used as it is. On a Pi only lgpio is
    tried, because gpiozero's own search hides the real error behind its fallbacks.
    """
    from gpiozero import BadPinFactory, Device

    if Device.pin_factory is None and "GPIOZERO_PIN_FACTORY" in os.environ:
        try:
            Device.ensure_pin_factory()
        except (BadPinFactory, ImportError, OSError) as error:
            raise DeviceFault(f"The pins cannot be reached: {error}.", "Unset GPIOZERO_PIN_FACTORY.") from error
    if Device.pin_factory is None and pi_model():
        Device.pin_factory = _lgpio_factory()
    return Device.pin_factory


def claim(pins: Mapping[Name, int], make: Callable[[int], Any]) -> dict[Name, Any]:
    """A device for each pin, or none at all."""
    devices = {}
    with contextlib.ExitStack() as undo:
        for name, pin in pins.items():
            try:
                devices[name] = undo.enter_context(make(pin))
            except Exception as error:  # lgpio's errors share no base with gpiozero's
                raise DeviceFault(
                    f"GPIO {pin} ({name}) cannot be used: {error}.",
                    "Stop the program that holds it (sudo systemctl stop dice-station), or set another pin.",
                ) from error
        undo.pop_all()
    return devices


def _lgpio_factory() -> Any:
    chip = _header_chip(_import_lgpio())
    from gpiozero.pins.lgpio import LGPIOFactory

    try:
        return LGPIOFactory(chip=chip)
    except Exception as error:
        raise DeviceFault(
            f"gpiozero cannot open GPIO chip {chip}: {error}.",
            "Run the installer again: gpiozero must be 2.0.1.post3 or newer.",
        ) from error


def _import_lgpio() -> Any:
    """Importing lgpio makes a pipe in the working directory, so stand somewhere writable for that moment."""
    try:
        with tempfile.TemporaryDirectory(prefix="lgpio-") as scratch, contextlib.chdir(scratch):
            import lgpio
    except ImportError as error:
        raise DeviceFault("The GPIO library is missing.", "Run: sudo apt install python3-lgpio") from error
    except OSError as error:
        raise DeviceFault(
            f"The GPIO library cannot make its pipe: {error}.", "Make sure that /tmp is writable and not full."
        ) from error
    return lgpio


def _header_chip(lgpio: Any) -> int:
    """The chip's number changes with the kernel; its label does not."""
    refused = []
    for path in sorted(DEVICES.glob("gpiochip[0-9]*")):
        number = int(path.name.removeprefix("gpiochip"))
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            refused.append(path.name)
            continue
        try:
            _status, _lines, _name, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return number
    if refused:
        raise DeviceFault(
            f"This user may not open {', '.join(refused)}.", "Run: sudo adduser $USER gpio, then log in again."
        )
    raise DeviceFault("No GPIO chip belongs to the 40-pin header.", "Update the system: sudo apt full-upgrade")
