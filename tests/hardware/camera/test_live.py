"""No driver can hang the station."""

import threading
from contextlib import closing

import numpy as np
import pytest
from support.pi_camera import next_fault, next_frame

from hardware.camera import CameraInfo, Frame, open_camera
from hardware.camera.live import LiveCamera, Patience


class Driver:
    """Gives as many frames as it is allowed, then blocks."""

    info = CameraInfo("test", (4, 4))

    def __init__(self):
        self.allowed, self.waiting, self.count = threading.Semaphore(0), threading.Semaphore(0), 0

    def capture(self):
        self.waiting.release()
        self.allowed.acquire(timeout=10)
        self.count += 1
        return Frame(np.zeros((4, 4, 3), np.uint8), self.count)

    def close(self):
        pass


def test_frames_that_nobody_waited_for_are_dropped():
    driver = Driver()
    with closing(LiveCamera(lambda: driver, Patience(close=0))) as camera:
        driver.allowed.release(5)
        assert all(driver.waiting.acquire(timeout=5) for _ in range(6))
        assert camera.read().t == 5
    assert camera.read() is None


def test_a_driver_that_never_returns_asks_for_a_power_cycle():
    driver = Driver()
    with closing(LiveCamera(lambda: driver, Patience(frame=0.01, hung=0.3, close=0))) as camera:
        driver.allowed.release()
        next_frame(camera)
        faults = (next_fault(camera) for _ in range(100))
        assert "Switch off" in next(fault for fault in faults if "hung" in fault.problem).fix


def test_any_error_of_a_driver_becomes_a_fault():
    with closing(LiveCamera(lambda: 1 / 0)) as camera:
        assert next_fault(camera).problem == "The camera failed: division by zero."


def test_an_unknown_source_lists_the_known_ones():
    with pytest.raises(ValueError, match="webcam: no such video; a camera is auto, pi, usb:N"):
        open_camera("webcam")


def test_a_slow_first_open_is_not_called_a_hang():
    driver, opened = Driver(), threading.Event()
    with closing(LiveCamera(lambda: opened.wait(10) and driver, Patience(start=0.02, hung=0.01, close=0))) as camera:
        assert next_fault(camera).problem == "The camera is slow to start."
        driver.allowed.release()
        opened.set()
        assert next_frame(camera).t == 1
