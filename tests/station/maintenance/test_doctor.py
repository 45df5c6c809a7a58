import json
import os
import shutil
import zipfile
from functools import partial
from types import SimpleNamespace

import pytest
from support.pi_camera import pi_cameras
from support.pins import mock_pins
from support.programs import stand_in
from support.stick import plug_in_stick

from hardware.fault import DeviceFault
from station.journal import Journal, Opened
from station.maintenance.doctor import attached, computer, reading, report_to_usb
from station.storage.settings import Settings
from vision.reader import Reader
from vision.reading import Reading

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon")


@pytest.fixture
def program(tmp_path, monkeypatch):
    return partial(stand_in, tmp_path, monkeypatch)


@pytest.fixture
def doctor(command, program, monkeypatch):
    """Runs it on a station with no service and a sound screen, speaker and nets, which have tests of their own."""
    program("systemctl", "echo LoadState=not-found")
    program("espeak-ng", "cat >/dev/null")
    monkeypatch.setattr(attached, "check_display", lambda: "A screen.")
    monkeypatch.setattr(reading, "check_models", lambda: "Nets.")

    def run(*arguments):
        status, out, _ = command("doctor", "--json", *arguments)
        return status, {line["check"]: line for line in map(json.loads, out.splitlines())}

    return run


def failures(findings):
    return {name: f"{line['detail']} {line['fix']}" for name, line in findings.items() if not line["ok"]}


def test_a_sound_station_passes_and_its_report_holds_no_games(doctor, command, tmp_path):
    command("settings")
    with Journal() as journal:
        journal.start(Opened(game="yardzee", players=("Red",)))
    with pi_cameras() as plug, mock_pins():
        plug("ov5647")
        status, findings = doctor("--report", tmp_path / "report.zip")
    assert (status, failures(findings)) == (0, {})
    assert {"camera", "pins", "display", "sound", "models", "storage", "power", "temperature"} < set(findings)
    assert list(findings["camera"]) == ["check", "ok", "detail", "fix"]
    assert findings["camera"]["detail"].startswith("Camera Module 1, 1296x972")
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        assert sorted(report.namelist()) == ["camera.jpg", "checks.txt", "log.txt", "settings.toml", "versions.txt"]


def test_every_fault_is_named_with_its_fix_and_hides_no_other(doctor, home, program):
    home.mkdir()
    (home / "settings.toml").write_text("[camera]\nfps = 1")
    (home / "rig.json").write_text("{")
    (home / "journal.sqlite").write_bytes(b"rubbish" * 1000)
    program("vcgencmd", "echo throttled=0x50000")
    program("espeak-ng", "cat >/dev/null; echo 'error: No such device' >&2")
    with pi_cameras() as plug, mock_pins():
        plug("ov5647", colour=(2, 2, 2))
        status, findings = doctor()
    expected = {
        "settings": "camera.fps",
        "camera": "Uncover the lens",
        "sound": "Connect a speaker",
        "rig": "Redo the set-up",
        "storage": "journal.sqlite is damaged",
        "power": "official supply",
    }
    assert status == 1 and failures(findings).keys() == expected.keys()
    assert all(words in failures(findings)[name] for name, words in expected.items())


def test_a_running_station_keeps_its_devices(doctor, program):
    program("systemctl", "echo LoadState=loaded; echo ActiveState=active")
    status, findings = doctor()
    assert status == 1 and "systemctl stop dice-station" in failures(findings)["service"]
    assert "camera" not in findings and findings["storage"]["ok"]


def test_a_station_that_cannot_start_is_quoted(doctor, program):
    program("systemctl", "echo LoadState=loaded; echo ActiveState=activating")
    program("journalctl", "echo 'There is no screen to draw on.'")
    assert "There is no screen" in failures(doctor("--camera", "none")[1])["service"]


def test_the_station_writes_a_report_to_a_usb_stick(doctor, tmp_path, monkeypatch):
    stick = plug_in_stick(tmp_path, monkeypatch)
    assert report_to_usb() == stick / "dice-station-report-1.zip"
    with zipfile.ZipFile(stick / "dice-station-report-1.zip") as report:
        assert b"ok   storage" in report.read("checks.txt")


def test_a_report_holds_no_name_and_no_secret_from_the_logs(doctor, home, program, tmp_path):
    with Journal() as journal:
        journal.start(Opened(game="yardzee", players=("Red", "Denise")))
    fault = "it is Denise's turn, not Red's; two players are called 'zoë quarrie'; http://127.0.0.1/video?my-key=live"
    frame = '  File "/opt/station/loop.py", line 9, in step\n'
    (home / "logs").mkdir()
    (home / "logs/play.log").write_text(f"2026-03-14 20:01:02,003 WARNING MainThread {fault}\n{frame}", "utf-8")
    program("systemctl", "echo LoadState=loaded; echo ActiveState=failed")
    program("journalctl", "echo 'Larry must roll before holding'")
    doctor("--camera", "none", "--report", tmp_path / "report.zip")
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        assert report.read("logs/play.log").decode() == (
            "2026-03-14 20:01:02,003 WARNING MainThread it is ***'s turn, not ***'s; "
            f"two players are called '*** ***'; http://127.0.0.1/video?***\n{frame}"
        )
        for name in ("log.txt", "checks.txt"):
            assert "*** must roll before holding" in report.read(name).decode()


def test_a_button_wired_shut_is_named(monkeypatch):
    with mock_pins() as pins:
        monkeypatch.setattr(type(pins.pin(16)), "_get_state", lambda pin: pin is not pins.pin(16))
        with pytest.raises(DeviceFault, match=r"nobody pressing: undo\."):
            attached.check_pins(Settings())


@pytest.mark.parametrize(("driver", "cause"), [("dummy", "shows nothing"), ("nonsense", "No screen can be opened")])
def test_a_screen_that_shows_nothing_fails(monkeypatch, driver, cause):
    monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    with pytest.raises(DeviceFault, match=cause):
        attached.check_display()


def test_the_nets_are_proved_on_drawn_dice(monkeypatch):
    assert "reads drawn throws rightly" in reading.check_models()
    monkeypatch.setattr(Reader, "read", lambda *_: Reading("reroll", (), missing=5))
    with pytest.raises(DeviceFault, match="was read as reroll"):
        reading.check_models()


def test_a_full_or_read_only_card_fails(monkeypatch):
    def refuse(_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50e6))
    with pytest.raises(DeviceFault, match="Only 50 MB"):
        computer.check_storage()
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(DeviceFault, match="cannot be written: Read-only"):
        computer.check_storage()
