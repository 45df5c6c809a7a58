"""Lets a Pi camera's automatics settle, then pins them. It only trades metadata for controls, and does no I/O."""

from collections.abc import Mapping
from typing import Any

from hardware.camera.exposure import LightDrift, flicker_free, flicker_period
from hardware.camera.frame import CameraOptions

Controls = dict[str, Any]

# Values of libcamera's enumerations.
AF_MANUAL, AF_AUTO = 0, 1
AF_START = 0
AF_RANGE_FULL = 2
AF_IN_WINDOWS = 1
AF_SCANNING, AF_FAILED = 1, 3
FLICKER_MANUAL = 1

LAG_FRAMES = 10  # a control takes about eight frames to show in the metadata
STEADY_FRAMES = 5
GIVE_UP_FRAMES = 100
DARKEN_STOPS = -0.7  # metering on dark felt would burn out white dice
USUAL_FOCUS_MM = 480
NO_FOCUS = "The camera could not find the focus. Put dice in the box and redo the set-up, or set camera.focus_mm."


class Lock:
    def __init__(self, options: CameraOptions, limits: Mapping[str, tuple[Any, Any, Any]]) -> None:
        self._options, self._limits = options, limits
        self._lights: list[float] = []
        self._focusing = False
        self._dioptres = 1000 / USUAL_FOCUS_MM  # until a better focus is found
        self._drift: LightDrift | None = None  # set once locked
        self._warnings: dict[str, str | None] = {}

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(filter(None, self._warnings.values()))

    def release(self, refocus: bool = True) -> Controls:
        """The controls that start the automatics."""
        period = flicker_period(self._options.mains_hz)
        # With whole periods between frames too, any bands that remain stand still and are not taken for motion.
        frame_time = round(round(1e6 / self._options.fps / period) * period)
        controls: Controls = {
            "FrameDurationLimits": (frame_time, frame_time),
            "ExposureValue": DARKEN_STOPS,
            "AeFlickerMode": FLICKER_MANUAL,
            "AeFlickerPeriod": round(period),
            "AwbEnable": True,
        }
        if self._drift:
            controls |= {"ExposureTime": 0, "AnalogueGain": 0.0}  # zero hands them back to the automatics
        self._lights, self._drift = [], None
        self._focusing = refocus and "AfMode" in self._limits and not self._options.focus_mm
        if self._focusing:
            controls |= {"AfMode": AF_AUTO, "AfRange": AF_RANGE_FULL, "AfTrigger": AF_START}
            # By default it looks only at the middle, where bare felt gives it nothing to focus on.
            controls |= {"AfMetering": AF_IN_WINDOWS, "AfWindows": [_inset(self._limits["ScalerCrop"][1])]}
        elif self._options.focus_mm:
            controls |= {"AfMode": AF_MANUAL, "LensPosition": 1000 / self._options.focus_mm}
        return self._supported(controls)

    def follow(self, metadata: Mapping[str, Any], level: float, t: float) -> Controls:
        """The controls to set after a frame of this brightness; usually none."""
        if self._drift:
            unfocused = bool(self._warnings.get("focus"))  # perhaps for want of light
            return self.release(refocus=unfocused) if self._drift.lasting(level, t) else {}
        gain = metadata["AnalogueGain"] * metadata.get("DigitalGain", 1.0)
        self._lights.append(metadata["ExposureTime"] * gain)
        if not self._settled(metadata):
            return {}
        self._drift = LightDrift(level, t)
        exposure = flicker_free(
            metadata["ExposureTime"], gain, self._options.mains_hz, self._limits["AnalogueGain"][:2]
        )
        self._warnings["exposure"] = exposure.warning
        controls: Controls = {"ExposureTime": exposure.microseconds, "AnalogueGain": exposure.gain}
        if "ColourGains" in metadata:
            controls |= {"AwbEnable": False, "ColourGains": tuple(metadata["ColourGains"])}
        return self._supported(controls | self._hold_focus(metadata))

    def _settled(self, metadata: Mapping[str, Any]) -> bool:
        if len(self._lights) >= GIVE_UP_FRAMES:
            return True
        recent = self._lights[LAG_FRAMES:][-STEADY_FRAMES:]
        steady = len(recent) == STEADY_FRAMES and max(recent) <= 1.03 * min(recent)
        return steady and metadata.get("AfState") != AF_SCANNING

    def _hold_focus(self, metadata: Mapping[str, Any]) -> Controls:
        if not self._focusing:
            return {}
        found = "LensPosition" in metadata and metadata.get("AfState") not in (AF_SCANNING, AF_FAILED)
        self._warnings["focus"] = None if found else NO_FOCUS
        if found:
            self._dioptres = metadata["LensPosition"]
        return {"AfMode": AF_MANUAL, "LensPosition": self._dioptres}

    def _supported(self, controls: Controls) -> Controls:
        """picamera2 raises on any control that the camera lacks."""
        return {name: value for name, value in controls.items() if name in self._limits}


def _inset(field: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    _, _, width, height = field
    return width // 10, height // 10, width * 8 // 10, height * 8 // 10
