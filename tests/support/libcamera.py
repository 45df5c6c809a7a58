"""A stand-in for libcamera's bindings, so that the real picamera2 runs with no camera.

It advertises each official sensor's modes, crops as they do, pads rows with junk, and has automatics to lock.
"""

import mmap
import os
import queue
import sys
import threading
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from types import SimpleNamespace

import cv2
import numpy as np

_libcamera = sys.modules[__name__]

# Each sensor's pixel array, and its modes as (bits, size, the area of the array that it sees).
SENSORS = {
    "ov5647": (
        (2592, 1944),
        [
            (10, (640, 480), (2560, 1920)),
            (10, (1296, 972), (2592, 1944)),
            (10, (1920, 1080), (1928, 1080)),
            (10, (2592, 1944), (2592, 1944)),
        ],
    ),
    "imx219": (
        (3280, 2464),
        [
            (bits, size, area)
            for bits in (8, 10)
            for size, area in [
                ((640, 480), (1280, 960)),
                ((1640, 1232), (3280, 2464)),
                ((1920, 1080), (1920, 1080)),
                ((3280, 2464), (3280, 2464)),
            ]
        ],
    ),
    "imx708": (
        (4608, 2592),
        [(10, (1536, 864), (3072, 1728)), (10, (2304, 1296), (4608, 2592)), (10, (4608, 2592), (4608, 2592))],
    ),
    "imx477": (
        (4056, 3040),
        [
            (10, (1332, 990), (2664, 1980)),
            (12, (2028, 1080), (4056, 2160)),
            (12, (2028, 1520), (4056, 3040)),
            (12, (4056, 3040), (4056, 3040)),
        ],
    ),
}
SENSORS["imx708_wide_noir"] = SENSORS["imx708"]
SENSORS["unheard-of"] = ((5120, 3840), [(10, (1280, 720), (2560, 1440)), (10, (2560, 1920), (5120, 3840))])

StreamRole = Enum("StreamRole", "Raw StillCapture VideoRecording Viewfinder")
ControlType = Enum("ControlType", "Number Rectangle Size")
Orientation = Enum("Orientation", [f"Rotate{turn}{flip}" for turn in (0, 90, 180, 270) for flip in ("", "Mirror")])
FrameMetadata = SimpleNamespace(Status=Enum("Status", "Success Error"))
PixelFormat = str
SensorConfiguration = SimpleNamespace


@dataclass
class Size:
    width: int
    height: int


@dataclass
class Rectangle:
    x: int
    y: int
    width: int
    height: int


class Transform:
    def __init__(self, other=None, hflip=0, vflip=0, transpose=0):
        vars(self).update(vars(other) if other else {"hflip": hflip, "vflip": vflip, "transpose": transpose})

    def __str__(self):
        return "Transform"


class ColorSpace:
    YcbcrEncoding = SimpleNamespace(Null=None)
    Range = SimpleNamespace(Full="full")
    Raw = classmethod(lambda cls: cls(name="raw"))
    Sycc = classmethod(lambda cls: cls(name="sycc"))
    Rec709 = classmethod(lambda cls: cls(name="rec709"))
    Smpte170m = classmethod(lambda cls: cls(name="smpte170m"))

    def __init__(self, other=None, name=None):
        self.primaries = self.transferFunction = self.ycbcrEncoding = self.range = other.primaries if other else name

    def __str__(self):
        return self.primaries


@dataclass(frozen=True)
class ControlId:
    name: str
    type: ControlType = ControlType.Number


class _Controls:
    draft = SimpleNamespace(NoiseReductionModeEnum=IntEnum("Noise", "Off Fast HighQuality Minimal", start=0))

    def __getattr__(self, name):
        return ControlId(name)


controls = _Controls()


class FrameBuffer:
    Plane = SimpleNamespace

    def __init__(self, planes):
        self.planes, self.shows = planes, None
        self.metadata = SimpleNamespace(status=FrameMetadata.Status.Success)


class Request:
    Status = Enum("Status", "Complete Cancelled")

    def __init__(self, cookie):
        self.cookie, self.status = cookie, Request.Status.Complete
        self.buffers, self.controls, self.metadata = {}, {}, {}

    def add_buffer(self, stream, buffer):
        self.buffers[stream] = buffer

    def reuse(self):
        self.controls = {}

    def set_control(self, control, value):
        self.controls[control] = value


@dataclass(eq=False)
class StreamConfiguration:
    formats: SimpleNamespace
    stream = property(lambda self: self)


class CameraConfiguration(list):
    Status = Enum("Status", "Valid Adjusted Invalid")
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for stream in self:
            depth = {"YUV420": 1, "RGB888": 3, "BGR888": 3}.get(stream.pixel_format, 4)
            stream.stride = -(-stream.size.width * depth // 128) * 128  # as a Pi 5 pads
            stream.frame_size = stream.stride * stream.size.height * (3 if depth == 1 else 2) // 2
        return CameraConfiguration.Status.Valid


@dataclass(eq=False)
class Camera:
    model: str
    id: str = "/base/soc/i2c0mux/i2c@1/sensor@10"
    colour: tuple = (40, 40, 200)  # of the whole scene, in BGR
    auto_exposure: tuple = (25_000, 2.0)  # where the automatics come to rest
    focus_fails: bool = False
    held: bool = False
    silent: bool = False
    may_stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self):
        self.may_stop.set()
        self.array, self.modes = SENSORS[self.model]
        self.mode = self.modes[-1]
        self.settings, self._scan = {}, 0
        self._junk = np.random.default_rng(0)
        known = {"Model": self.model, "PixelArraySize": Size(*self.array), "ColorFilterArrangement": 0}
        self.properties = {ControlId(name): value for name, value in known.items()}

    @property
    def controls(self):
        ranges = {
            "ExposureTime": (75, 1_000_000),
            "AnalogueGain": (1.0, 16.0),
            "FrameDurationLimits": (23_894, 1_000_000),
            "ScalerCrop": (Rectangle(0, 0, 64, 64), self._centred(*self.mode[2])),
        }
        others = ["ExposureValue", "AeFlickerMode", "AeFlickerPeriod", "AwbEnable", "ColourGains", "NoiseReductionMode"]
        if "imx708" in self.model:
            others += ["AfMode", "AfRange", "AfTrigger", "AfMetering", "AfWindows", "LensPosition"]
        ranges |= dict.fromkeys(others, (0, 1))
        kinds = dict.fromkeys(["ScalerCrop", "AfWindows"], ControlType.Rectangle)
        return {
            ControlId(name, kinds.get(name, ControlType.Number)): SimpleNamespace(min=a, max=b, default=a)
            for name, (a, b) in ranges.items()
        }

    def acquire(self):
        if self.held:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.held = True

    def release(self):
        self.held = False

    def generate_configuration(self, roles):
        named = [("SRGGB8" if bits == 8 else f"SRGGB{bits}_CSI2P", Size(*size)) for bits, size, _ in self.modes]
        formats = SimpleNamespace(
            pixel_formats=sorted({name for name, _ in named}),
            sizes=lambda wanted: [size for name, size in named if name == wanted],
        )
        return CameraConfiguration(StreamConfiguration(formats) for _ in roles)

    def configure(self, configuration):
        sensor, main = configuration.sensor_config, configuration[0].size
        self.mode = next(m for m in self.modes if (m[0], Size(*m[1])) == (sensor.bit_depth, sensor.output_size))
        width, height = self.mode[2]
        scale = min(width / main.width, height / main.height)  # the ISP trims the field to the picture's shape
        self.crop = self._centred(round(main.width * scale), round(main.height * scale))

    def create_request(self, cookie):
        return Request(cookie)

    def queue_request(self, request):
        self._queued.put(request)

    def start(self, controls):
        self.settings = {}
        self._apply(controls)
        self._queued, self._stopping = queue.SimpleQueue(), threading.Event()
        self._thread = threading.Thread(target=self._film, daemon=True)
        self._thread.start()

    def stop(self):
        self.may_stop.wait()
        self._stopping.set()
        self._queued.put(None)
        self._thread.join()

    def _film(self):
        while not self._stopping.wait(0.004):
            if not self.silent and (request := self._queued.get()):
                self._apply(request.controls)
                for stream, buffer in request.buffers.items():
                    self._paint(stream, buffer)
                request.metadata = {ControlId(name): value for name, value in self._metadata().items()}
                MANAGER.complete(request)

    def _apply(self, controls):
        self.settings |= {control.name: value for control, value in controls.items()}
        if self.settings.pop("AfTrigger", None) == 0 and self.settings["AfMode"] == 1:
            self._scan = 25

    def _metadata(self):
        metadata = {"ScalerCrop": self.crop, "ColourGains": (1.8, 1.6), "DigitalGain": 1.0}
        for name, automatic in zip(("ExposureTime", "AnalogueGain"), self.auto_exposure, strict=True):
            metadata[name] = self.settings[name] if self.settings.get(f"{name}Mode") else automatic
        if "imx708" in self.model:
            self._scan = max(0, self._scan - 1)
            metadata["AfState"] = 1 if self._scan else 3 if self.focus_fails else 2
            metadata["LensPosition"] = 1.9 + self._scan / 5
        return metadata

    def _paint(self, stream, buffer):
        width, height = stream.size.width, stream.size.height
        memory = np.frombuffer(mmap.mmap(buffer.planes[0].fd, stream.frame_size), np.uint8)
        if stream.pixel_format == "YUV420":
            memory[:] = self._junk.integers(0, 256, memory.size, np.uint8)
            y, _, _, _, u, v = cv2.cvtColor(np.full((2, 2, 3), self.colour, np.uint8), cv2.COLOR_BGR2YUV_I420).flat
            memory[: stream.stride * height].reshape(height, -1)[:, :width] = y
            chroma = memory[stream.stride * height :].reshape(2, height // 2, -1)
            chroma[0, :, : width // 2], chroma[1, :, : width // 2] = u, v
        elif stream.pixel_format.endswith("888") and buffer.shows != self.colour:
            blue, green, red = buffer.shows = self.colour
            # Format names list the channels from the last byte to the first.
            pixel = [{"R": red, "G": green, "B": blue, "X": 255}[c] for c in stream.pixel_format.rstrip("8")[::-1]]
            memory.reshape(height, -1)[:, : width * len(pixel)] = np.tile(np.uint8(pixel), width)

    def _centred(self, width, height):
        return Rectangle((self.array[0] - width) // 2, (self.array[1] - height) // 2, width, height)


class CameraManager:
    singleton = staticmethod(lambda: MANAGER)

    def __init__(self):
        self.cameras, self._ready, self._lock = [], [], threading.Lock()
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK)

    def complete(self, request):
        with self._lock:
            self._ready.append(request)
            os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        with self._lock:
            ready, self._ready = self._ready, []
            if ready:
                os.eventfd_read(self.event_fd)
            return ready


MANAGER = CameraManager()
