"""A USB camera, over a made-up /sys and a stand-in for OpenCV's capture."""

import os
import struct
import sys
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.camera import CameraFault, CameraOptions, choice, usb, webcams

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

NODES = [
    ("platform/soc/csi", 0, "unicam-image", 0),
    ("platform/xhci/usb1/1-1", 2, "Webcam", 0),
    ("platform/xhci/usb1/1-1", 3, "Webcam", 1),
    ("platform/xhci/usb1/1-2", 10, "Other webcam", 0),
]


class Webcam:
    """Its automatics choose 21 ms. Some cameras report another figure than the one they use."""

    def __init__(self):
        self.plugged, self.free, self.reported, self.opened = True, True, 210, None
        self.set_to = {}

    def isOpened(self):
        return self.free

    def set(self, key, value):
        self.set_to[key] = value

    def get(self, key):
        return self.reported if key == cv2.CAP_PROP_EXPOSURE else self.set_to[key]

    @property
    def locked(self):
        return self.set_to[cv2.CAP_PROP_AUTO_EXPOSURE] == usb.MANUAL_EXPOSURE

    def read(self):
        level = 100 * self.set_to[cv2.CAP_PROP_EXPOSURE] // 210 if self.locked else 100
        return (True, np.full((9, 16, 3), level, np.uint8)) if self.plugged else (False, None)

    def release(self):
        pass


@pytest.fixture
def webcam(tmp_path, monkeypatch):
    (tmp_path / "class").mkdir()
    for bus, number, name, index in NODES:
        (node := tmp_path / "devices" / bus / f"video{number}").mkdir(parents=True)
        (node / "name").write_text(f"{name}\n")
        (node / "index").write_text(f"{index}\n")
        (tmp_path / "class" / node.name).symlink_to(node)
        (tmp_path / node.name).touch()
    webcam = Webcam()

    def open_capture(source, backend):
        webcam.opened = source
        return webcam

    monkeypatch.setattr(webcams, "VIDEO_CLASS", tmp_path / "class")
    monkeypatch.setattr(webcams, "DEVICES", tmp_path)
    monkeypatch.setattr(usb, "open_capture", open_capture)
    return webcam


def opened(name="usb", **options):
    return choice._SameCamera(name, CameraOptions(**options)).open()


def settled(**options):
    driver = opened(**options)
    for _ in range(usb.SETTLE_FRAMES + usb.PROOF_FRAMES):
        driver.capture()
    return closing(driver)


@pytest.mark.parametrize(("number", "node", "name"), [(0, "video2", "Webcam"), (1, "video10", "Other webcam")])
def test_only_usb_cameras_are_counted(webcam, number, node, name):
    assert opened(f"usb:{number}").info.name == name
    assert webcam.opened.endswith(node)


@pytest.mark.parametrize(("mains_hz", "exposure"), [(50, 200), (60, 250)])
def test_a_usb_camera_locks_to_whole_mains_periods(webcam, mains_hz, exposure):
    with settled(mains_hz=mains_hz) as driver:
        assert webcam.locked and webcam.set_to[cv2.CAP_PROP_EXPOSURE] == exposure
        assert (webcam.set_to[cv2.CAP_PROP_AUTOFOCUS], webcam.set_to[cv2.CAP_PROP_AUTO_WB]) == (0, 0)
        assert (driver.info.size, driver.info.warnings) == ((16, 9), ())
    assert not webcam.locked


def test_a_lock_that_spoils_the_picture_is_undone(webcam):
    webcam.reported = 100
    with settled() as driver:
        assert not webcam.locked and driver.info.warnings == (usb.UNLOCKED,)


def test_missing_busy_and_unplugged_are_told_apart(webcam):
    with pytest.raises(CameraFault, match="USB camera 2 was not found"):
        opened("usb:2")
    with settled() as driver, pytest.raises(CameraFault, match="Plug it in again"):
        webcam.plugged = False
        driver.capture()
    webcam.free = False
    with pytest.raises(CameraFault, match="Another program"):
        opened()


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_off_linux_the_automatics_are_left_alone_and_the_permission_is_named(webcam, monkeypatch, platform):
    monkeypatch.setattr(usb, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(Webcam, "locked", False)
    with settled(fps=1000) as driver:
        assert driver.info.warnings == ()
    assert not {cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE} & set(webcam.set_to)
    webcam.free = False
    with pytest.raises(CameraFault, match="camera permission"):
        opened()


def test_an_infrared_camera_is_passed_over(webcam, monkeypatch):
    def ioctl(node, _, asked):
        number, *rest, _ = struct.unpack(webcams.FORMAT_FIELDS, asked)
        if number:
            raise OSError
        return struct.pack(webcams.FORMAT_FIELDS, number, *rest, b"GREY" if node.name.endswith("2") else b"MJPG")

    monkeypatch.setattr("fcntl.ioctl", ioctl)
    assert [each.name for each in webcams.webcams()] == ["Other webcam"]


def test_two_cameras_of_one_model_are_told_apart_by_their_sockets(webcam, tmp_path):
    (tmp_path / "class/video10/name").write_text("Webcam")
    second = webcams.webcams()[1].identity
    with pytest.raises(CameraFault, match="not found"):
        opened("usb:webcam")
    (tmp_path / "class/video2").unlink()
    opened(second)
    assert webcam.opened.endswith("video10")


def test_windows_is_asked_for_30_frames_a_second_and_the_spare_ones_are_dropped(webcam, monkeypatch):
    read, now = webcam.read, [0.0]
    monkeypatch.setattr(usb, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(usb, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(Webcam, "locked", False)
    webcam.read = lambda: now.insert(0, now[0] + 1 / 30) or read()
    driver = opened(fps=12)
    assert [driver.capture().t for _ in range(25)][-1] == pytest.approx(2, abs=0.1)
    assert webcam.set_to[cv2.CAP_PROP_FPS] == 30


def test_windows_lists_each_camera_once_with_a_back_end_of_its_own(monkeypatch):
    def listed(backend):
        names = ["Lid"] if backend == cv2.CAP_MSMF else ["Virtual", "Lid"]
        return [SimpleNamespace(index=index, name=name, path=None) for index, name in enumerate(names)]

    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", SimpleNamespace(enumerate_cameras=listed))
    monkeypatch.setattr(webcams, "sys", SimpleNamespace(platform="win32"))
    found = [(each.identity, each.source, each.backend) for each in webcams.webcams()]
    assert found == [("usb:lid", 0, cv2.CAP_MSMF), ("usb:virtual", 0, cv2.CAP_DSHOW)]


def test_a_command_spares_a_windows_webcam_its_slow_hardware_transforms(command, monkeypatch):
    monkeypatch.delenv("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", raising=False)
    command("play", "--help")
    assert os.environ["OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"] == "0"
