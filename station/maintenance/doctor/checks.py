"""Runs the checks in turn. Each returns what it found, or raises a `DeviceFault` with the cause and the fix."""

import logging
from collections.abc import Callable, Iterator
from functools import partial

from hardware.camera.address import without_secrets
from hardware.fault import DeviceFault
from station.maintenance.doctor import attached, computer, reading, service
from station.maintenance.doctor.finding import REINSTALL, Finding
from station.storage.settings import Settings, SettingsError, load_settings, settings_path

Probe = Callable[[], str | Finding]
log = logging.getLogger(__name__)


def examine(camera: str | None = None, from_station: bool = False) -> Iterator[Finding]:
    """Every check. A running station holds the camera, pins and screen, so those are then left out."""
    try:
        settings = load_settings()
        yield Finding("settings", True, str(settings_path()) if settings_path().exists() else "The defaults.")
    except (SettingsError, OSError) as error:
        settings = Settings()
        yield Finding("settings", False, str(error), "Correct the file, or delete it to go back to the defaults.")
    checks: dict[str, Probe] = {}
    state = None if from_station else service.state()
    if state:
        checks["service"] = partial(service.check, state)
    if not from_station and state != service.RUNNING:
        checks["camera"] = partial(attached.check_camera, settings, camera or settings.camera.source)
        checks["pins"] = partial(attached.check_pins, settings)
        checks["display"] = attached.check_display
        checks["sound"] = partial(attached.check_sound, settings)
    checks |= {
        "models": reading.check_models,
        "rig": reading.check_rig,
        "storage": computer.check_storage,
        "power": computer.check_power,
        "temperature": computer.check_temperature,
    }
    for name, check in checks.items():
        yield _run(name, check)


def _run(name: str, check: Probe) -> Finding:
    try:
        found = check()
    except DeviceFault as fault:
        return Finding(name, False, fault.problem, fault.fix)
    except Exception as error:  # one broken part must not hide the state of the rest
        log.exception("the %s check failed", name)
        return Finding(name, False, without_secrets(f"{type(error).__name__}: {error}"), REINSTALL)
    return found if isinstance(found, Finding) else Finding(name, True, found)
