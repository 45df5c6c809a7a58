"""Checks of what is plugged in: camera, pins, screen and speaker. Each needs the device to itself."""

import os
import subprocess
import sys
from contextlib import closing

from hardware.camera import Adjustable, open_camera
from hardware.fault import DeviceFault
from hardware.screen import kmsdrm_hints, on_pi_console
from station.errors import explain
from station.maintenance.doctor.finding import Finding, last_line
from station.play.devices import Devices, camera_options, voice_for
from station.storage.settings import Settings

CAMERA_FRAMES = 60  # long enough for the camera to lock, and to say what it makes of the light
DARK_LEVEL = 12
UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
PROBE_DISPLAY = """
import pygame
pygame.display.init()
if pygame.display.get_driver().lower() == "kmsdrm":
    pygame.display.set_mode((0, 0), pygame.FULLSCREEN)  # a missing EGL shows only now
print(pygame.display.get_driver(), *pygame.display.get_desktop_sizes()[0])
"""


def check_camera(settings: Settings, source: str) -> str | Finding:
    import cv2

    if source.strip().lower() in ("none", "sim"):
        return f'No real camera is used: it is set to "{source}".'
    if source.strip().lower() == "phone":
        return "A phone is the camera. `play` shows the code for it to scan."
    try:
        with closing(open_camera(source, camera_options(settings))) as camera:
            first = last = camera.read()
            seen = 0
            while seen < CAMERA_FRAMES and (frame := camera.read()):
                last, seen = frame, seen + 1
            info = camera.info if isinstance(camera, Adjustable) else None
    except ValueError as error:
        raise DeviceFault(explain(error), "Name auto, pi, usb:N, a URL or a video.") from error
    assert first and last
    height, width = last.image.shape[:2]
    rate = seen / max(last.t - first.t, 1e-3)
    detail = f"{info.name if info else source}, {width}x{height}, {rate:.0f} frames a second."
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
    console = on_pi_console()
    environment = kmsdrm_hints() | ({"SDL_VIDEODRIVER": "kmsdrm"} if console else {})
    environment |= os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    fix = (
        "Plug the screen in before switching on, and boot to the console, not to a desktop."
        if console
        else "Run this on a desktop. With no screen, `demo --headless`, `read` and `desk` still work."
    )
    try:
        probe = subprocess.run(
            [sys.executable, "-c", PROBE_DISPLAY], capture_output=True, text=True, env=environment, timeout=30
        )
    except subprocess.TimeoutExpired:
        raise DeviceFault("The display driver does not answer.", fix) from None
    if probe.returncode:
        raise DeviceFault(f"No screen can be opened: {last_line(probe.stderr)}", fix)
    driver, width, height = last_line(probe.stdout).split()
    if driver in UNSEEN_DRIVERS:
        raise DeviceFault(f'No screen was found: SDL chose "{driver}", which shows nothing.', fix)
    return f'{width}x{height}, through SDL\'s "{driver}" driver.'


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
    with closing(voice):
        voice.speak("Dice Station")
    return f'{voice.name} said "Dice Station". If you did not hear it, choose the sound output in the system settings.'
