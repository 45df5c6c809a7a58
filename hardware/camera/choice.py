"""From the name of a camera to the camera."""

import re
from functools import partial
from pathlib import Path

from hardware.camera.address import STARS, is_stream, without_secrets
from hardware.camera.frame import Camera, CameraFault, CameraOptions
from hardware.camera.live import Driver, LiveCamera
from hardware.pins import pi_model

CAMERAS = "a camera is auto, pi, usb:N, sim, none, a video file, or an address that starts http:// or rtsp://"
STREAMS = "a stream is like http://HOST:PORT/video or rtsp://USER:PASSWORD@HOST/live; write / ? # there as %2F %3F %23"


class UnknownCameraError(ValueError):
    """A name that is neither a camera's nor a file's."""


def open_camera(source: str, options: CameraOptions | None = None) -> Camera:
    """`auto`, `pi`, `usb`, `usb:N`, the URL of a stream, or the path of a video, which then plays in real time.

    A live camera opens in the background, and its faults come from `read`.
    """
    options, name = options or CameraOptions(), source.strip().lower()
    if name == "auto":
        return LiveCamera(partial(_any_camera, options))
    if name == "pi":
        return LiveCamera(partial(_pi_camera, options))
    if usb := re.fullmatch(r"usb(?::([0-9]{1,3}))?", name):
        return LiveCamera(partial(_usb_camera, options, int(usb[1] or 0)))
    if is_stream(source.strip()):
        return LiveCamera(partial(_stream, options, source.strip()))
    if "://" in source:
        raise UnknownCameraError(f"{without_secrets(source)}: {STREAMS}")
    if not Path(source).exists():
        raise UnknownCameraError(f"{without_secrets(source)}: no such video; {CAMERAS}")
    from hardware.camera.video import VideoCamera

    return VideoCamera(Path(source), real_time=True)


def _any_camera(options: CameraOptions) -> Driver:
    """The ribbon camera if there is one, else the first USB camera."""
    from hardware.camera.pi import NoPiCamera
    from hardware.camera.usb import NoUsbCamera

    try:
        return _pi_camera(options)
    except NoPiCamera as absent:
        try:
            return _usb_camera(options, 0)
        except NoUsbCamera:
            raise (absent if pi_model() else CameraFault("No camera was found.", "Plug in a USB camera.")) from None


def _pi_camera(options: CameraOptions) -> Driver:
    from hardware.camera.pi import PiDriver

    return PiDriver(options)


def _usb_camera(options: CameraOptions, number: int) -> Driver:
    from hardware.camera.usb import UsbDriver

    return UsbDriver(options, number)


def _stream(options: CameraOptions, url: str) -> Driver:
    from hardware.camera.stream import StreamDriver

    if STARS in url and without_secrets(url) == url:
        fix = "Enter the whole address again, as camera.source in the settings file."
        raise CameraFault("The camera's password or token was left out of the backup.", fix)
    return StreamDriver(options, url)
