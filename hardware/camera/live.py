"""Keeps a camera running on a thread of its own, so that no driver can hang the station."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from hardware.camera.frame import CameraFault, CameraInfo, Frame

STOPPED = "The camera has stopped sending pictures."
BUSY = ("Another program is using the camera.", "Close it, or run: sudo systemctl stop dice-station")
FORBIDDEN = ("This user may not use the camera.", "Run: sudo adduser $USER video, then log in again.")
FIRST_RETRY_S = 0.1  # after a camera that was running has stopped, since every moment may hide a throw
log = logging.getLogger(__name__)


class Driver(Protocol):
    """An open device. Any of its calls may raise, or block for ever."""

    @property
    def info(self) -> CameraInfo: ...

    def capture(self) -> Frame: ...

    def adjust(self) -> None: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Patience:
    """Seconds to wait for each thing."""

    start: float = 15.0
    frame: float = 3.0
    retry: float = 2.0
    close: float = 2.0
    hung: float = 15.0


class LiveCamera:
    """Holds only the newest frame, and reopens the device after any fault."""

    def __init__(self, open_driver: Callable[[], Driver], patience: Patience | None = None) -> None:
        self._open_driver, self._patience = open_driver, patience or Patience()
        self._news = threading.Condition()
        self._frame: Frame | None = None
        self.latest: Frame | None = None  # for a look that takes nothing from the reader; None after a fault
        self.fault: CameraFault | None = None
        self._info: CameraInfo | None = None
        self._heard_at: float | None = None
        self._streamed = False  # since the device was last opened
        self._adjust, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    @property
    def info(self) -> CameraInfo | None:
        return self._info

    def adjust(self) -> None:
        self._adjust.set()

    def read(self) -> Frame | None:
        with self._news:
            known = self.fault
            patience = self._patience.frame if self._info or known else self._patience.start
            self._news.wait_for(lambda: self._frame or self.fault is not known or self._closing.is_set(), patience)
            frame, self._frame = self._frame, None
            if frame or self._closing.is_set():
                return frame
            if self._heard_at is None:  # loading the libraries, or a webcam's own start, can take this long
                raise CameraFault("The camera is slow to start.", "If this lasts, switch off and check its cable.")
            if time.monotonic() - self._heard_at > self._patience.hung:
                raise CameraFault("The camera's driver has hung.", "Switch off, check the cable, and switch on again.")
            if self.fault:
                raise CameraFault(self.fault.problem, self.fault.fix)
            raise CameraFault(STOPPED, "Check its cable.")

    def close(self) -> None:
        with self._news:
            self._closing.set()
            self._frame = None
            self._news.notify_all()
        self._thread.join(self._patience.close)

    def _run(self) -> None:
        wait = self._patience.retry
        while not self._closing.is_set():
            driver, self._streamed = None, False
            try:
                driver = self._open_driver()
                self._stream(driver)
            except CameraFault as fault:
                self._publish(None, fault)
            except Exception as error:  # drivers raise all sorts, and play must go on by buttons
                log.exception("the camera's driver failed")
                self._publish(None, CameraFault(f"The camera failed: {error}.", "Check its cable."))
            if driver:  # only after the fault is out, because closing is what hangs
                with contextlib.suppress(Exception):
                    driver.close()
            wait = min(FIRST_RETRY_S if self._streamed else 1.5 * wait, self._patience.retry)
            self._closing.wait(wait)

    def _stream(self, driver: Driver) -> None:
        while not self._closing.is_set():
            if self._adjust.is_set():
                self._adjust.clear()
                driver.adjust()
            frame = driver.capture()
            self._info, self._streamed = driver.info, True
            self._publish(frame, None)

    def _publish(self, frame: Frame | None, fault: CameraFault | None) -> None:
        with self._news:
            self._frame = self.latest = None if self._closing.is_set() else frame
            self.fault, self._heard_at = fault, time.monotonic()
            self._news.notify_all()
