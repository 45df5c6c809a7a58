"""From the name of a camera to the camera."""

import re
from functools import partial
from pathlib import Path

from hardware.camera.frame import Camera, CameraFault, CameraOptions
from hardware.camera.live import Driver, LiveCamera
from hardware.pins import pi_model


class UnknownCameraError(ValueError):
    """A name that is neither a camera's nor a file's."""


def open_camera(source: str, options: CameraOptions | None = None) -> Camera:
    """`auto`, `pi`, `usb`, `usb:N`, or the path of a video, which then plays in real time.

    A live camera opens in the background, and its faults come from `read`.
    """
    options, name = options or CameraOptions(), source.strip().lower()
    if name == "auto":
        return LiveCamera(partial(_any_camera, options))
    if name == "pi":
        return LiveCamera(partial(_pi_camera, options))
    if usb := re.fullmatch(r"usb(?::([0-9]{1,3}))?", name):
        return LiveCamera(partial(_usb_camera, options, int(usb[1] or 0)))
    if not Path(source).exists():
        raise UnknownCameraError(f"{source}: no such video; a camera is auto, pi, usb:N, sim, none or a video file")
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
