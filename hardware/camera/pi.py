"""A ribbon camera, through picamera2."""

import contextlib
import logging
import os
import time
from typing import Any

import cv2
import numpy as np

from hardware.camera.exposure import brightness
from hardware.camera.frame import CameraFault, CameraInfo, CameraOptions, Frame
from hardware.camera.live import BUSY, FORBIDDEN, STOPPED
from hardware.camera.pi_lock import Lock

CAPTURE_TIMEOUT_S = 2.0  # without one, a capture waits for ever on a loose cable
SMALL_WIDTH = 320
ENOUGH_WIDTH = 1200
MAX_WIDTH = 2400
CHECK_CABLE = "Switch off, check the ribbon cable at both ends, and switch on again."
CROPPED = "The camera shows only part of its field of view, so it must be mounted higher."

# The name and horizontal field of view of each sensor's official module. The HQ camera takes any lens.
MODULES: dict[str, tuple[str, float | None]] = {
    "ov5647": ("Camera Module 1", 53.5),
    "imx219": ("Camera Module 2", 62.2),
    "imx708": ("Camera Module 3", 66.0),
    "imx708_wide": ("Camera Module 3 Wide", 102.0),
    "imx477": ("HQ Camera", None),
}


class NoPiCamera(CameraFault):
    """There is no ribbon camera to use."""


class PiDriver:
    """Streams the whole sensor twice: large for reading, small for motion."""

    def __init__(self, options: CameraOptions) -> None:
        self._camera = _open()
        try:
            self._configure()
            self._lock = Lock(options, self._camera.camera_controls)
            self.adjust()  # after configuring, which would discard the controls
            self._camera.start()
        except Exception:
            self.close()
            raise
        self._cropped = False

    @property
    def info(self) -> CameraInfo:
        sensor = self._camera.camera_properties["Model"].removesuffix("_noir")
        name, fov_deg = MODULES.get(sensor, (sensor, None))
        if self._cropped:
            return CameraInfo(name, self._size, None, (*self._lock.warnings, CROPPED), identity="pi")
        return CameraInfo(name, self._size, fov_deg, self._lock.warnings, identity="pi")

    def capture(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=CAPTURE_TIMEOUT_S)
        except TimeoutError:
            raise CameraFault(STOPPED, CHECK_CABLE) from None
        t = time.monotonic()
        try:
            image, planes, metadata = request.make_array("main"), request.make_array("lores"), request.get_metadata()
        finally:
            request.release()
        width, height = self._small_size
        small = np.ascontiguousarray(cv2.cvtColor(planes, cv2.COLOR_YUV2BGR_I420)[:height, :width])  # rows are padded
        self._camera.set_controls(self._lock.follow(metadata, brightness(small), t))
        if "ScalerCrop" in metadata:
            sensor = self._camera.camera_properties["PixelArraySize"]
            self._cropped = _area(metadata["ScalerCrop"]) < 0.95 * _area(sensor)
        return Frame(image, t, small)

    def adjust(self) -> None:
        self._camera.set_controls(self._lock.release())

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # or stopping would queue behind a capture that timed out
        self._camera.close()

    def _configure(self) -> None:
        from libcamera import ColorSpace

        mode = _full_field_mode(self._camera.sensor_modes)
        width, height = mode["size"]
        shrink = -(-width // MAX_WIDTH)
        # Both streams keep the sensor's shape, or the picture would be trimmed to theirs.
        configuration = self._camera.create_preview_configuration(
            main={"size": (width // shrink, height // shrink), "format": "RGB888"},  # that name means B, G, R
            lores={"size": (SMALL_WIDTH, round(SMALL_WIDTH * height / width / 2) * 2), "format": "YUV420"},
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            colour_space=ColorSpace.Smpte170m(),  # the YUV that OpenCV's conversion assumes
        )
        self._camera.configure(configuration)
        granted = self._camera.camera_configuration()
        if granted["main"]["format"] != "RGB888":
            raise CameraFault("The camera cannot give colour pictures.", "Use an official camera or a USB one.")
        self._size: tuple[int, int] = granted["main"]["size"]
        self._small_size: tuple[int, int] = granted["lores"]["size"]


def _full_field_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """Of the modes that see the whole sensor, the smallest with detail enough: binned, so quick and clean."""
    modes = [mode for mode in modes if "crop_limits" in mode]  # picamera2 describes only the formats it knows
    widest = max(_area(mode["crop_limits"]) for mode in modes)
    whole = [mode for mode in modes if _area(mode["crop_limits"]) >= 0.97 * widest]
    return min(whole, key=lambda mode: (max(0, ENOUGH_WIDTH - mode["size"][0]), mode["size"], -mode["bit_depth"]))


def _area(rectangle: tuple[int, ...]) -> int:
    return rectangle[-2] * rectangle[-1]


def _import_picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:WARN")
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)  # it would log each retry, and we name the cause
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise NoPiCamera(
            f"The Pi camera's library cannot be loaded ({error}).", "On a Pi, run: sudo python3 start.py install"
        ) from error
    except ValueError as error:  # "numpy.dtype size changed"
        raise CameraFault(
            "The Pi camera's library does not fit the NumPy that pip installed.", "Run: sudo python3 start.py install"
        ) from error
    return Picamera2


def _open() -> Any:
    picamera2 = _import_picamera2()
    absent = NoPiCamera("No camera was found.", CHECK_CABLE)
    if not any("/usb" not in camera["Id"] for camera in picamera2.global_camera_info()):
        raise absent
    camera = picamera2.__new__(picamera2)  # in two steps, so that a half-built one can be cleared away
    try:
        camera.__init__(0)  # ribbon cameras are listed first
    except (IndexError, RuntimeError, OSError) as error:
        _discard(camera)
        causes = f"{error} {error.__cause__ or error.__context__}".lower()
        if "busy" in causes:
            raise CameraFault(*BUSY) from error
        if isinstance(error, PermissionError) or "dmaheap" in causes:
            raise CameraFault(*FORBIDDEN) from error
        raise absent from error
    return camera


def _discard(camera: Any) -> None:
    """A failed constructor leaves a pipe open and perhaps the camera held, which would defeat retrying."""
    with contextlib.suppress(AttributeError, KeyError, OSError):
        if camera.is_open:
            camera.close()
        else:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
