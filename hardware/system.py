"""The computer itself: systemd's watchdog, switching off, and the Pi's power and temperature."""

import contextlib
import ctypes
import math
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from hardware.fault import DeviceFault
from hardware.pins import pi_model

SYS = Path("/sys")
HOT_CELSIUS = 80.0  # a Pi starts to slow itself down here
UNDER_VOLTAGE_HAS_OCCURRED = 1 << 16
_M_ARENA_MAX = -8  # from malloc.h


def kiosk() -> bool:
    """Whether this is the installed station, which owns the screen and may switch the Pi off."""
    return os.environ.get("DICE_STATION_KIOSK") == "1"


class Watchdog:
    """Tells systemd that the station is alive. Outside a service it does nothing."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._clock, self._last_beat = clock, -math.inf

    def beat(self) -> None:
        """Call on every pass of the main loop. The first beat also says that start-up is over."""
        if self._address and self._clock() - self._last_beat >= 1.0:
            self._send("WATCHDOG=1" if math.isfinite(self._last_beat) else "READY=1\nWATCHDOG=1")
            self._last_beat = self._clock()

    def _send(self, message: str) -> None:
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message.encode(), self._address)


def share_one_heap() -> None:
    """Call it before any thread starts. Left to itself, glibc gives each a heap, with spare room for its frames."""
    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        tune(_M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """Left to itself, glibc keeps the room of the most frames that it ever held."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def shut_down() -> None:
    """Switch the Pi off cleanly. systemd then stops the station with SIGTERM, as it does any service."""
    if not kiosk():
        raise DeviceFault("Only the installed station may switch the computer off.", "Quit instead.")
    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], check=True, capture_output=True, timeout=10)
    except (OSError, subprocess.SubprocessError) as error:
        raise DeviceFault("The Pi refused to switch off.", "Run the installer again.") from error


def temperature() -> float | None:
    """The processor's, in degrees Celsius, where the computer tells."""
    millidegrees = _number(SYS / "class/thermal/thermal_zone0/temp")
    return None if millidegrees is None else millidegrees / 1000


def under_voltage() -> bool | None:
    """Whether the supply has just sagged. None where there is no such sensor."""
    for name in SYS.glob("class/hwmon/hwmon*/name"):
        if name.read_text().strip() == "rpi_volt":
            return bool(_number(name.with_name("in0_lcrit_alarm")))
    return None


def has_had_under_voltage() -> bool:
    """Whether it has sagged at any time since switching on, as the firmware remembers."""
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5).stdout
        return bool(int(answer.partition("=")[2], 16) & UNDER_VOLTAGE_HAS_OCCURRED)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return False


def weak_power() -> DeviceFault:
    return DeviceFault("The power supply is too weak.", "Use the official supply and a short cable.")


def too_hot(celsius: float) -> DeviceFault:
    return DeviceFault(f"The Pi is too hot ({celsius:.0f} degrees Celsius).", "Give it air, a heat sink or a fan.")


def health() -> list[DeviceFault]:
    """What is wrong with a Pi's power and temperature right now. Cheap enough to ask every few seconds."""
    if not pi_model():
        return []
    celsius = temperature() or 0.0
    faults = [weak_power()] if under_voltage() else []
    return [*faults, too_hot(celsius)] if celsius >= HOT_CELSIUS else faults


def _number(path: Path) -> int | None:
    try:
        return int(path.read_text())
    except (OSError, ValueError):
        return None
