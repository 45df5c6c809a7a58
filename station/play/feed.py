"""From a camera to the loop. A live camera is read on a thread of its own; footage is handed in frame by frame."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from hardware.camera import Adjustable, Camera, CameraFault, Frame
from station.errors import explain
from station.play.observations import BoxInView, ExpectedRoll, Gap, LiveView, Look, News, Vouched

if TYPE_CHECKING:
    from hardware.footage import Recorder
    from station.play.throw_detector import ThrowDetector

RETRY_S = 2.0
CLOSE_S = 8.0


class CameraFeed:
    """The loop calls the orders and reads the attributes. Only the newest frame is held, so nothing piles up."""

    def __init__(self, camera: Camera | None = None, recorder: "Recorder | None" = None) -> None:
        self.camera, self.recorder = camera, recorder
        self.news: deque[News] = deque()
        self.frame: Frame | None = None  # the latest; all of its news is in `news` before it is here
        self.view: LiveView | None = None
        self.trouble = ""  # why the dice cannot be read just now
        self.frozen = False  # a live picture has not changed at all for a while
        self._wake: Callable[[], object] | None = None
        self._expected: ExpectedRoll | None = None
        self._orders: deque[ExpectedRoll | Gap | Vouched | None] = deque(maxlen=64)
        self._make_detector: Callable[[], ThrowDetector] | None = None
        self._detector: tuple[object, ThrowDetector] | None = None  # and what made it
        self._lost_sight = False  # the last detector failed
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def working(self) -> bool:
        return bool(self.camera or self.frame) and not self.trouble

    @property
    def t(self) -> float:
        """The time on the camera's clock."""
        return self.frame.t if self.frame else 0.0

    def use(self, make_detector: Callable[[], "ThrowDetector"]) -> None:
        """Start afresh with another detector, which is made when the next frame comes."""
        self._make_detector = partial(make_detector)  # a new object each time, by which the change is noticed

    def expect(self, expected: ExpectedRoll | None) -> None:
        self._expected = expected
        self._orders.append(expected)

    def glance(self, gap: Gap) -> None:
        self._orders.append(gap)

    def vouch(self, vouched: Vouched) -> None:
        self._orders.append(vouched)

    def take(self, frame: Frame) -> None:
        try:
            detector = self._instructed()
            self.news.extend(detector.see(frame))
            self.view = (self._wake and detector.view(frame)) or self.view
        finally:
            self.frame = frame  # the set-up screens want it, even if it does not suit the rig
            if self.recorder:
                self.recorder.add_frame(frame)

    def finish(self) -> None:
        """There will be no more frames."""
        if self._detector:
            self.news.extend(self._detector[1].finish())

    def start(self, wake: Callable[[], object]) -> None:
        """Read the camera in the background, and call `wake` whenever the loop has something to look at."""
        self._wake = wake
        if self.camera:
            self._thread = threading.Thread(target=self._run, args=(self.camera, wake), name="feed", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
        live = isinstance(self.camera, Adjustable)
        if self.camera and live:
            self.camera.close()  # which ends a read that is waiting
        if self._thread:
            self._thread.join(CLOSE_S)
        if self.camera and not live:
            self.camera.close()  # a video must not be closed in the middle of a read
        if self.recorder:
            self.recorder.close()

    def _instructed(self) -> "ThrowDetector":
        make = self._make_detector
        assert make, "`use` comes before the first frame"
        if not self._detector or self._detector[0] is not make:
            detector = make()
            detector.expect(self._expected)
            if self._lost_sight:
                self._lost_sight = False
                detector.glance(Look("unseen", blind=True))
            self._detector = make, detector
            self.news.append(BoxInView(True, ""))
        detector = self._detector[1]
        while self._orders:
            order = self._orders.popleft()
            if isinstance(order, str):
                detector.glance(Look(order))
            elif isinstance(order, Vouched):
                detector.vouch(order)
            else:
                detector.expect(order)
        return detector

    def _run(self, camera: Camera, wake: Callable[[], object]) -> None:
        with suppress(Exception):  # any fault comes again with the first frame
            self._instructed()  # a video starts with its first read, and does not wait for the nets to load
        try:
            self._read(camera, wake)
        except Exception as error:
            self.trouble = explain(error)

    def _read(self, camera: Camera, wake: Callable[[], object]) -> None:
        from station.play.freeze import Freeze  # which loads NumPy

        freeze = Freeze()
        while not self._closing.is_set():
            try:
                frame = camera.read()
            except CameraFault as fault:
                self.trouble, self.view, self.frozen = str(fault), None, False
                self._closing.wait(0.1)
            else:
                if frame is None:
                    self.finish()
                    self.trouble = "" if self._closing.is_set() else "The video has ended."
                    return
                if isinstance(camera, Adjustable):
                    freeze.see(frame, compressed=bool(camera.info and camera.info.compressed))
                    if freeze.thawed and self._detector:
                        self._detector[1].after_repeats(frame, self.frozen)
                    self.frozen = freeze.frozen
                for each in chain(frame.skipped, [frame]):
                    self._watch(each)
            wake()

    def _watch(self, frame: Frame) -> None:
        try:
            self.take(frame)
        except Exception as error:  # whatever goes wrong in the reader, play must go on by buttons
            self.trouble, self.view = f"The dice cannot be read: {explain(error)}.", None
            self._detector, self._lost_sight = None, True
            self._closing.wait(RETRY_S)
        else:
            self.trouble = ""
