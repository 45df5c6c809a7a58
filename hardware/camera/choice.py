"""From the name of a camera to the camera."""

import re
from functools import partial
from pathlib import Path

from hardware.camera.address import STARS, is_stream, without_secrets
from hardware.camera.frame import Camera, CameraFault, CameraOptions
from hardware.camera.live import Driver, LiveCamera
from hardware.camera.webcams import webcams
from hardware.pins import pi_model

PLUGGED_IN = r"auto|pi|usb(:[0-9]{1,3}|:[a-z][a-z0-9-]{0,80})?"
NONE_AT_ALL = ("No camera was found.", "Plug in a USB camera, or choose a phone in Settings.")
CAMERAS = "a camera is auto, pi, usb:N, phone, sim, none, a video file, or an address that starts http:// or rtsp://"
STREAMS = "a stream is like http://HOST:PORT/video or rtsp://USER:PASSWORD@HOST/live; write / ? # there as %2F %3F %23"


class UnknownCameraError(ValueError):
    """A name that is neither a camera's nor a file's."""


class NoWebcam(CameraFault):
    """There is no such USB camera."""


def is_live(source: str) -> bool:
    return bool(re.fullmatch(PLUGGED_IN, source.strip().lower())) or is_stream(source.strip())


def live_camera(source: str, options: CameraOptions) -> LiveCamera:
    """It opens in the background, and its faults come from `read`."""
    if is_stream(source.strip()):
        return LiveCamera(partial(_stream, options, source.strip()))
    return LiveCamera(_SameCamera(source.strip().lower(), options).open)


def open_camera(source: str, options: CameraOptions | None = None) -> Camera:
    """`auto`, `pi`, `usb`, `usb:N`, `usb:NAME`, a stream's URL, or the path of a video, which plays in real time."""
    if is_live(source):
        return live_camera(source, options or CameraOptions())
    if source.strip().lower() == "phone":
        raise UnknownCameraError("a phone is the camera only in `play`, which shows the code for it to scan")
    if "://" in source:
        raise UnknownCameraError(f"{without_secrets(source)}: {STREAMS}")
    if not Path(source).exists():
        raise UnknownCameraError(f"{without_secrets(source)}: no such video; {CAMERAS}")
    from hardware.camera.video import VideoCamera

    return VideoCamera(Path(source), real_time=True)


class _SameCamera:
    """Once a camera has been found, only that one is opened again, whatever number it has by then."""

    def __init__(self, name: str, options: CameraOptions) -> None:
        self._name, self._options = name, options

    def open(self) -> Driver:
        from hardware.camera.pi import NoPiCamera

        if self._name != "auto":
            return self._ribbon() if self._name == "pi" else self._webcam(self._name)
        try:
            return self._ribbon()
        except NoPiCamera as absent:
            try:
                return self._webcam("usb")
            except NoWebcam:
                raise (absent if pi_model() else CameraFault(*NONE_AT_ALL)) from None

    def _ribbon(self) -> Driver:
        from hardware.camera.pi import PiDriver

        driver, self._name = PiDriver(self._options), "pi"
        return driver

    def _webcam(self, name: str) -> Driver:
        from hardware.camera.usb import UsbDriver

        which, plugged = name.partition(":")[2] or "0", webcams()
        found = plugged[int(which) :] if which.isdecimal() else [each for each in plugged if each.answers_to(name)]
        if not found:
            raise NoWebcam(f"USB camera {which} was not found.", "Plug it in, or choose another in Settings.")
        self._name = found[0].identity
        return UsbDriver(self._options, found[0])


def _stream(options: CameraOptions, url: str) -> Driver:
    from hardware.camera.stream import StreamDriver

    if STARS in url and without_secrets(url) == url:
        fix = "Enter the whole address again, as camera.source in the settings file."
        raise CameraFault("The camera's password or token was left out of the backup.", fix)
    return StreamDriver(options, url)
