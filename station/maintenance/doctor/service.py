"""The installed station, as systemd sees it."""

import subprocess

from hardware.fault import DeviceFault
from station.maintenance.doctor.finding import last_line

RUNNING = "active"
STOPPED = "inactive"
LOG_LINES = 300


def state() -> str | None:
    """systemd's word for it, or None where the station is not installed."""
    answer = _ask("systemctl", "show", "dice-station", "--property=LoadState,ActiveState").splitlines()
    facts = dict(line.partition("=")[::2] for line in answer)
    return facts.get("ActiveState") if facts.get("LoadState") == "loaded" else None


def check(state: str) -> str:
    if state == RUNNING:
        raise DeviceFault(
            "The station is running, so the camera, pins, screen and sound cannot be checked.",
            "Run `sudo systemctl stop dice-station`, then this again, then `sudo systemctl start dice-station`.",
        )
    if state != STOPPED:
        said = _ask("journalctl", "--identifier=dice-station", "--lines=1", "--output=cat", "--no-pager")
        raise DeviceFault(
            f"The station has not started. It last said: {last_line(said) or 'nothing.'}",
            "Mend what is named here. It tries again by itself.",
        )
    return "The station is stopped. To start it: sudo systemctl start dice-station"


def log() -> str:
    return _ask("journalctl", "--unit=dice-station", f"--lines={LOG_LINES}", "--no-pager", "--no-hostname")


def _ask(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=20).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
