"""The checks. Each returns what it found, or raises a `DeviceFault` with the cause and the fix."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from hardware import system
from hardware.camera import Adjustable, open_camera
from hardware.fault import DeviceFault
from hardware.pins import pi_model
from station.devices import Devices, camera_options, voice_for
from station.doctor.finding import Finding
from station.home import home
from station.settings import Settings, SettingsError, load_settings, settings_path

REINSTALL = "Install again: sudo python3 start.py install on a Pi; elsewhere, delete .venv."
CAMERA_FRAMES = 60  # long enough for the camera to lock, and to say what it makes of the light
DARK_LEVEL = 12
MIN_FREE_MB = 200
UNSEEN_DRIVERS = ("offscreen", "dummy")
PROBE_DISPLAY = "import pygame; pygame.display.init(); print(pygame.display.get_driver())"


def examine(camera: str | None = None, devices: bool = True) -> Iterator[Finding]:
    """Every check in turn. Without `devices`, those that need sole use of a device are left out."""
    try:
        settings = load_settings()
        yield Finding("settings", True, str(settings_path()) if settings_path().exists() else "The defaults.")
    except (SettingsError, OSError) as error:
        settings = Settings()
        yield Finding("settings", False, str(error), "Correct the file, or delete it to go back to the defaults.")
    checks: dict[str, Callable[[], str | Finding]] = {}
    if devices:
        checks["camera"] = partial(check_camera, settings, camera or settings.camera.source)
        checks["pins"] = partial(check_pins, settings)
        checks["display"] = check_display
        checks["sound"] = partial(check_sound, settings)
    checks |= {"models": check_models, "storage": check_storage, "power": check_power, "temperature": check_temperature}
    for name, check in checks.items():
        try:
            found = check()
        except DeviceFault as fault:
            found = Finding(name, False, fault.problem, fault.fix)
        except Exception as error:  # one broken part must not hide the state of the rest
            found = Finding(name, False, f"{type(error).__name__}: {error}", REINSTALL)
        yield found if isinstance(found, Finding) else Finding(name, True, found)


def check_camera(settings: Settings, source: str) -> str | Finding:
    import cv2

    if source.strip().lower() in ("none", "sim"):
        return f'No real camera is used: it is set to "{source}".'
    try:
        with closing(open_camera(source, camera_options(settings))) as camera:
            first = last = camera.read()
            seen = 0
            while seen < CAMERA_FRAMES and (frame := camera.read()):
                last, seen = frame, seen + 1
            info = camera.info if isinstance(camera, Adjustable) else None
    except ValueError as error:
        raise DeviceFault(str(error), "Set camera.source to auto, pi or usb:N.") from error
    assert first and last
    height, width = last.image.shape[:2]
    detail = (
        f"{info.name if info else source}, {width}x{height}, {seen / max(last.t - first.t, 1e-3):.0f} frames a second."
    )
    jpeg = cv2.imencode(".jpg", last.image)[1].tobytes()
    if last.image.mean() < DARK_LEVEL:
        return Finding("camera", False, f"{detail} The picture is black.", "Uncover the lens, and light the box.", jpeg)
    return Finding("camera", True, detail, " ".join(info.warnings if info else ()), jpeg)


def check_pins(settings: Settings) -> str:
    with closing(Devices(settings)) as devices:
        if devices.faults:
            raise devices.faults[0]
        if not devices.buttons:
            return "This computer has no GPIO header; the keyboard stands in for the buttons."
        if stuck := sorted(devices.buttons.down()):
            raise DeviceFault(
                f"Held down with nobody pressing: {', '.join(stuck)}.",
                "Wire each button's normally open contacts, from its pin to ground.",
            )
    return "The buttons, lights and buzzer have their pins, and no button is stuck."


def check_display() -> str:
    """Asks in a process of its own, since a graphics driver can crash or hang."""
    console = pi_model() and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    environment = {"SDL_VIDEODRIVER": "kmsdrm"} if console else {}
    environment |= os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    fix = (
        "Plug the screen in before switching on. If the station is running: sudo systemctl stop dice-station"
        if console
        else "Run this on a desktop. With no screen, `demo --headless`, `read` and `desk` still work."
    )
    try:
        probe = subprocess.run(
            [sys.executable, "-c", PROBE_DISPLAY], capture_output=True, text=True, env=environment, timeout=30
        )
    except subprocess.TimeoutExpired:
        raise DeviceFault("The display driver does not answer.", fix) from None
    driver = probe.stdout.strip()
    if probe.returncode:
        raise DeviceFault(f"No screen can be opened: {_last_line(probe.stderr)}", fix)
    if driver in UNSEEN_DRIVERS:
        raise DeviceFault(f'No screen was found: SDL chose "{driver}", which shows nothing.', fix)
    return f'SDL draws with "{driver}".'


def check_sound(settings: Settings) -> str:
    if not settings.sound.voice:
        return "The caller is switched off."
    voice = voice_for(settings)
    if settings.sound.piper_model and (voice is None or voice.name != "Piper"):
        raise DeviceFault(
            "Piper cannot be used.", "Put piper and aplay on the PATH, and check the path in sound.piper_model."
        )
    if voice is None:
        raise DeviceFault("No speech program is installed.", "Install espeak-ng, or set sound.voice = false.")
    try:
        voice.speak("Dice Station")
    finally:
        voice.hush()
    return f'{voice.name} said "Dice Station". If you did not hear it, choose the sound output in the system settings.'


def check_models() -> str:
    raise NotImplementedError


def check_storage() -> str:
    folder = home()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(4096))
            os.fsync(trial.fileno())
    except OSError as error:
        raise DeviceFault(
            f"{folder} cannot be written: {error.strerror}.",
            "Free some space, or check who owns the folder. A card that has turned read-only is worn out.",
        ) from error
    if (free_mb := shutil.disk_usage(folder).free / 1e6) < MIN_FREE_MB:
        raise DeviceFault(f"Only {free_mb:.0f} MB are free.", "Lower play.evidence_mb, or delete old recordings.")
    for path in sorted(folder.glob("*.sqlite")):
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
                (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            verdict = str(error)
        if verdict != "ok":
            raise DeviceFault(
                f"{path} is damaged: {_last_line(verdict)}",
                "Start the station, which repairs its journal from the automatic copy, or run `dice-station restore`.",
            )
    return f"{folder} is sound, with {free_mb:,.0f} MB free."


def check_power() -> str:
    weak = system.under_voltage()
    if weak:
        raise system.weak_power()
    if system.has_had_under_voltage():
        raise DeviceFault("The power has sagged since the Pi was switched on.", system.weak_power().fix)
    return "This computer has no voltage sensor." if weak is None else "The supply is steady."


def check_temperature() -> str:
    celsius = system.temperature()
    if celsius is None:
        return "This computer has no temperature sensor."
    if pi_model() and celsius >= system.HOT_CELSIUS:
        raise system.too_hot(celsius)
    return f"{celsius:.0f} degrees Celsius."


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
