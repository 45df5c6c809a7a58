import socket
import sys
import tempfile
from functools import partial

import pytest
from support.pins import Clock
from support.programs import stand_in

from hardware import system
from hardware.fault import DeviceFault

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))  # the real systemctl must be out of reach
    return partial(stand_in, tmp_path, monkeypatch)


def test_the_watchdog_says_ready_once_and_beats_each_second(monkeypatch):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{folder}/notify")
        systemd.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", f"{folder}/notify")
        watchdog = system.Watchdog(clock := Clock())
        for _ in range(10):
            watchdog.beat()
            clock.now += 0.25
        assert [systemd.recv(100) for _ in range(3)] == [b"READY=1\nWATCHDOG=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        with pytest.raises(BlockingIOError):
            systemd.recv(100)


def test_only_the_installed_station_switches_off(program, tmp_path, monkeypatch):
    program("systemctl", 'echo "$@" >asked')
    monkeypatch.delenv("DICE_STATION_KIOSK", raising=False)
    with pytest.raises(DeviceFault, match="Only the installed station"):
        system.shut_down()
    assert not (tmp_path / "asked").exists()
    monkeypatch.setenv("DICE_STATION_KIOSK", "1")
    system.shut_down()
    assert (tmp_path / "asked").read_text().split()[-1] == "poweroff"


def test_a_refusal_to_switch_off_is_reported(program, monkeypatch):
    program("systemctl", "exit 1")
    monkeypatch.setenv("DICE_STATION_KIOSK", "1")
    with pytest.raises(DeviceFault, match="refused"):
        system.shut_down()


@pytest.mark.parametrize(
    ("alarm", "millidegrees", "problems"),
    [
        (0, 55_000, []),
        (1, 55_000, ["The power supply is too weak."]),
        (0, 83_400, ["The Pi is too hot (83 degrees Celsius)."]),
    ],
)
def test_weak_power_and_heat_are_put_in_words(tmp_path, monkeypatch, alarm, millidegrees, problems):
    sensors = {
        "hwmon/hwmon0/name": "cpu_thermal",
        "hwmon/hwmon1/name": "rpi_volt",
        "hwmon/hwmon1/in0_lcrit_alarm": alarm,
        "thermal/thermal_zone0/temp": millidegrees,
    }
    for name, value in sensors.items():
        (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{value}\n")
    monkeypatch.setattr(system, "SYS", tmp_path)
    monkeypatch.setattr(system, "pi_model", lambda: "Raspberry Pi 4")
    assert [fault.problem for fault in system.health()] == problems


@pytest.mark.parametrize(("answer", "sagged"), [("throttled=0x50000", True), ("throttled=0x0", False), ("", False)])
def test_the_firmware_remembers_a_sag(program, answer, sagged):
    program("vcgencmd", f"echo {answer}")
    assert system.has_had_under_voltage() is sagged
