"""From a camera to the loop. A live camera is read on a thread of its own; footage is handed in frame by frame."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from hardware.camera import Adjustable, Camera, CameraFault, Frame
from station.errors import explain
from station.play.observations import BoxInView, News, Order, View, Wanted

if TYPE_CHECKING:
    from hardware.footage import Recorder
    from station.play.throw_detector import Lookout

RETRY_S = 2.0
CLOSE_S = 8.0


class Feed:
    """The loop calls the orders and reads the attributes. Only the newest frame is held, so nothing piles up."""

    def __init__(self, camera: Camera | None = None, recorder: "Recorder | None" = None) -> None:
        self.camera, self.recorder = camera, recorder
        self.news: deque[News] = deque()
        self.frame: Frame | None = None  # the latest; all of its news is in `news` before it is here
        self.view: View | None = None
        self.trouble = ""  # why the dice cannot be read just now
        self._wake: Callable[[], object] | None = None
        self._wanted: Wanted | None = None
        self._orders: deque[Wanted | Order | None] = deque(maxlen=64)
        self._make_lookout: Callable[[], Lookout] | None = None
        self._lookout: tuple[object, Lookout] | None = None  # and what made it
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def working(self) -> bool:
        return bool(self.camera or self.frame) and not self.trouble

    @property
    def t(self) -> float:
        """The time on the camera's clock."""
        return self.frame.t if self.frame else 0.0

    def use(self, make_lookout: Callable[[], "Lookout"]) -> None:
        """Start afresh with another lookout, which is made when the next frame comes."""
        self._make_lookout = partial(make_lookout)  # a new object each time, by which the change is noticed

    def expect(self, wanted: Wanted | None) -> None:
        self._wanted = wanted
        self._orders.append(wanted)

    def throw_again(self) -> None:
        self._orders.append("throw-again")

    def glance(self) -> None:
        self._orders.append("glance")

    def take(self, frame: Frame) -> None:
        try:
            lookout = self._instructed()
            self.news.extend(lookout.see(frame))
            self.view = (self._wake and lookout.view(frame)) or self.view
        finally:
            self.frame = frame  # the set-up screens want it, even if it does not suit the rig
            if self.recorder:
                self.recorder.add_frame(frame)

    def finish(self) -> None:
        """There will be no more frames."""
        if self._lookout:
            self.news.extend(self._lookout[1].finish())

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

    def _instructed(self) -> "Lookout":
        make = self._make_lookout
        assert make, "`use` comes before the first frame"
        if not self._lookout or self._lookout[0] is not make:
            lookout = make()
            lookout.expect(self._wanted)
            self._lookout = make, lookout
            self.news.append(BoxInView(True, ""))
        lookout = self._lookout[1]
        while self._orders:
            order = self._orders.popleft()
            if isinstance(order, str):
                lookout.obey(order)
            else:
                lookout.expect(order)
        return lookout

    def _run(self, camera: Camera, wake: Callable[[], object]) -> None:
        with suppress(Exception):  # any fault comes again with the first frame
            self._instructed()  # a video starts with its first read, and does not wait for the nets to load
        try:
            self._read(camera, wake)
        except Exception as error:
            self.trouble = explain(error)

    def _read(self, camera: Camera, wake: Callable[[], object]) -> None:
        while not self._closing.is_set():
            try:
                frame = camera.read()
            except CameraFault as fault:
                self._fail(str(fault))
                self._closing.wait(0.1)
            else:
                if frame is None:
                    self.finish()
                    self.trouble = "" if self._closing.is_set() else "The video has ended."
                    return
                self._watch(frame)
            wake()

    def _watch(self, frame: Frame) -> None:
        try:
            self.take(frame)
        except Exception as error:  # whatever goes wrong in the reader, play must go on by buttons
            self._fail(f"The dice cannot be read: {explain(error)}.")
            self._closing.wait(RETRY_S)
        else:
            self.trouble = ""

    def _fail(self, trouble: str) -> None:
        """Whatever happens to the dice from now on goes unseen, so the next lookout must not judge it."""
        self.trouble, self._lookout, self.view = trouble, None, None
