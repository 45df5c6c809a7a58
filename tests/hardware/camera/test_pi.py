"""The Pi camera, through the real picamera2."""

import itertools
import os
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from support.pi_camera import next_fault, next_frame, pi_cameras

from hardware.camera import Adjustable, CameraFault, CameraOptions, exposure, open_camera, pi, pi_lock
from hardware.camera.live import LiveCamera, Patience
from hardware.camera.pi import PiDriver

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon")


@pytest.fixture
def plug():
    with pi_cameras() as plug:
        yield plug


def driver(**options):
    return closing(PiDriver(CameraOptions(**options)))


def live(**patience):
    return closing(LiveCamera(partial(PiDriver, CameraOptions()), Patience(retry=0.02, **patience)))


def film_until(camera, done):
    for _ in range(500):
        camera.capture()
        if done():
            return
    pytest.fail("it never happened")


def locked(sensor):
    return lambda: sensor.settings.get("ExposureTimeMode") == 1


def test_a_silent_camera_is_reported_though_stopping_it_hangs(plug, monkeypatch):
    assert pi.CAPTURE_TIMEOUT_S < Patience().frame < 5
    sensor = plug("ov5647")
    with live() as camera:
        next_frame(camera)
        monkeypatch.setattr(pi, "CAPTURE_TIMEOUT_S", 0.2)
        sensor.may_stop.clear()
        sensor.silent = True
        fault = next_fault(camera)
        assert "stopped sending" in fault.problem and "ribbon" in fault.fix
        assert sensor.held  # stop() is still blocked

        sensor.silent = False
        sensor.may_stop.set()
        assert next_frame(camera).image.shape == (972, 1296, 3)
    assert not sensor.held


@pytest.mark.parametrize("error", [IndexError("list index out of range"), RuntimeError("No camera number 0 found")])
def test_a_failing_constructor_asks_for_the_cable_and_is_retried(plug, monkeypatch, error):
    from picamera2 import Picamera2

    def fail(self, number):
        self._preview, self.is_open = None, False
        raise error

    plug("ov5647")
    monkeypatch.setattr(Picamera2, "__init__", fail)
    with live() as camera:
        assert "check the ribbon cable" in next_fault(camera).fix
        monkeypatch.undo()
        assert next_frame(camera)


@pytest.mark.parametrize(
    ("model", "size", "name", "fov_deg"),
    [
        ("ov5647", (1296, 972), "Camera Module 1", 53.5),
        ("imx219", (1640, 1232), "Camera Module 2", 62.2),
        ("imx708", (2304, 1296), "Camera Module 3", 66.0),
        ("imx708_wide_noir", (2304, 1296), "Camera Module 3 Wide", 102.0),
        ("imx477", (2028, 1520), "HQ Camera", None),
        ("unheard-of", (1280, 960), "unheard-of", None),
    ],
)
def test_the_whole_sensor_is_seen(plug, model, size, name, fov_deg):
    sensor = plug(model)
    with driver() as camera:
        frame, info = camera.capture(), camera.info
    assert (sensor.crop.width, sensor.crop.height) == pytest.approx(sensor.array, abs=2)
    assert sensor.mode[0] >= 10
    assert frame.image.shape == (size[1], size[0], 3)
    assert (info.name, info.size, info.fov_deg, info.warnings) == (name, size, fov_deg, ())


def test_a_cropping_mode_would_be_noticed(plug, monkeypatch):
    plug("imx219")
    monkeypatch.setattr(pi, "_full_field_mode", lambda modes: modes[0])
    with driver() as camera:
        camera.capture()
        assert (camera.info.fov_deg, camera.info.warnings) == (None, (pi.CROPPED,))


@pytest.mark.parametrize(("model", "height"), [("imx219", 240), ("imx708", 180)])
def test_red_stays_red_and_padding_makes_no_motion(plug, model, height):
    plug(model, colour=(10, 20, 220))
    with driver() as camera:
        first, second = camera.capture(), camera.capture()
    assert (first.image == (10, 20, 220)).all()
    assert first.small.shape == (height, 320, 3)
    assert np.abs(first.small - np.array([10, 20, 220])).max() <= 2
    assert np.array_equal(first.small, second.small)


@pytest.mark.parametrize(
    ("mains_hz", "automatic", "expected", "warnings"),
    [
        (50, (13_000, 2.0), (10_000, 2.6), ()),
        (60, (13_000, 2.0), (8_333, 3.12), ()),
        (50, (4_900, 3.0), (10_000, 1.47), ()),
        (50, (4_900, 1.0), (4_900, 1.0), (exposure.TOO_BRIGHT,)),
        (50, (29_990, 12.0), (30_000, 12.0), (exposure.TOO_DARK,)),
    ],
)
def test_exposure_locks_to_whole_mains_periods_or_warns(plug, mains_hz, automatic, expected, warnings):
    sensor = plug("ov5647", auto_exposure=automatic)
    with driver(mains_hz=mains_hz, fps=24) as camera:
        film_until(camera, locked(sensor))
        assert camera.info.warnings == warnings
    settings = sensor.settings
    assert (settings["ExposureTime"], settings["AnalogueGain"]) == pytest.approx(expected, rel=0.001)
    assert (settings["AwbEnable"], settings["ColourGains"]) == (False, (1.8, 1.6))
    assert settings["FrameDurationLimits"] == {50: (40_000, 40_000), 60: (41_667, 41_667)}[mains_hz]


@pytest.mark.parametrize(
    ("focus_mm", "fails", "dioptres", "warnings"),
    [(0, False, 1.9, ()), (400, False, 2.5, ()), (0, True, 1000 / 480, (pi_lock.NO_FOCUS,))],
)
def test_the_motor_lens_is_focused_once_and_held(plug, focus_mm, fails, dioptres, warnings):
    sensor = plug("imx708", focus_fails=fails)
    with driver(focus_mm=focus_mm) as camera:
        film_until(camera, locked(sensor))
        assert camera.info.warnings == warnings
    assert (sensor.settings["AfMode"], sensor.settings["LensPosition"]) == (0, dioptres)


def test_focusing_looks_beyond_the_bare_felt_and_a_failure_keeps_the_last_focus(plug):
    sensor = plug("imx708")
    with driver() as camera:
        film_until(camera, locked(sensor))
        (window,) = sensor.settings["AfWindows"]
        assert sensor.settings["AfMetering"] == 1 and window.width > 0.75 * sensor.array[0]
        sensor.focus_fails = True
        camera.adjust()
        film_until(camera, lambda: camera.info.warnings)
        film_until(camera, lambda: sensor.settings["AfMode"] == 0)
    assert sensor.settings["LensPosition"] == 1.9


def test_the_lock_ignores_the_automatics_until_asked_to_adjust(plug):
    sensor = plug("ov5647")
    with driver() as camera:
        film_until(camera, locked(sensor))
        sensor.auto_exposure = (40_000, 4.0)
        for _ in range(30):
            camera.capture()
        assert sensor.settings["ExposureTime"] == 20_000
        camera.adjust()
        film_until(camera, lambda: sensor.settings["ExposureTime"] == 40_000)


def test_a_lasting_change_of_light_is_locked_anew_but_a_hand_is_not():
    lock = pi_lock.Lock(CameraOptions(), dict.fromkeys(["ExposureTime", "AnalogueGain", "AfMode"], (1.0, 16.0, 1.0)))
    metadata = {"ExposureTime": 20_000, "AnalogueGain": 2.0}
    assert any(lock.follow(metadata, 100, 0.0) for _ in range(20))
    assert not any(lock.follow(metadata, level, t) for level, t in [(30, 1), (30, 4), (100, 4.5), (30, 9)])
    assert lock.follow(metadata, 30, 10) == {"ExposureTime": 0, "AnalogueGain": 0.0}


def test_a_missing_camera_is_found_once_it_is_there(plug):
    plug("ov5647", id="/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.1:1.0-046d:0825")
    with live() as camera:
        assert next_fault(camera).problem == "No camera was found."
        plug("imx219")
        assert next_frame(camera).image.shape == (1232, 1640, 3)


def test_a_busy_camera_is_named_and_retrying_leaks_nothing(plug):
    plug("ov5647", held=True)
    open_files = []
    for _ in range(10):
        with pytest.raises(CameraFault, match="Another program"):
            PiDriver(CameraOptions())
        open_files.append(len(os.listdir("/proc/self/fd")))  # noqa: PTH208
    assert open_files[-1] - open_files[0] < 9  # not one for each retry; picamera2 0.3.31 opens a single one late


def test_a_user_without_the_video_group_is_told_and_the_camera_is_let_go(plug, monkeypatch):
    def refuse():
        raise PermissionError(13, "Permission denied", "/dev/dma_heap/linux,cma")

    sensor = plug("ov5647")
    monkeypatch.setattr("picamera2.allocators.dmaallocator.DmaAllocator.close", lambda self: None)
    monkeypatch.setattr("picamera2.allocators.dmaallocator.DmaHeap", refuse)
    with pytest.raises(CameraFault, match=r"adduser \$USER video"):
        PiDriver(CameraOptions())
    assert not sensor.held


def test_auto_takes_the_ribbon_camera(plug):
    plug("ov5647")
    with closing(open_camera("Auto")) as camera:
        assert next_frame(camera).small is not None
        assert isinstance(camera, Adjustable)
        assert camera.info.name == "Camera Module 1"


def test_a_focus_that_failed_in_the_dark_is_found_once_the_lamp_is_lit():
    names = ("ExposureTime", "AnalogueGain", "AfMode", "AfRange", "AfTrigger", "LensPosition")
    limits = dict.fromkeys(names, (1.0, 16.0, 1.0)) | {"ScalerCrop": (None, (0, 0, 4608, 2592), None)}
    lock, seconds = pi_lock.Lock(CameraOptions(), limits), itertools.count(step=0.05)

    def film(level, state):
        metadata = {"ExposureTime": 20_000, "AnalogueGain": 2.0, "AfState": state, "LensPosition": 3.0}
        sent = [lock.follow(metadata, level, next(seconds)) for _ in range(300)]
        return [controls["LensPosition"] for controls in sent if "LensPosition" in controls]

    lock.release()
    assert (film(6, pi_lock.AF_FAILED), lock.warnings) == ([1000 / 480], (pi_lock.NO_FOCUS,))
    assert (film(110, 2), lock.warnings) == ([3.0], ())
    assert film(30, 2) == []  # a focus that was found is kept through later changes of light
