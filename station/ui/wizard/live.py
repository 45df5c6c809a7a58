"""Screens that watch the camera while something slow studies its pictures."""

import math
from functools import partial
from typing import Generic, TypeVar

from calibration.lens import Array
from station.errors import explain
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas, Placed
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Screen
from station.ui.wizard.host import WizardHost

Finding = TypeVar("Finding")
REST_S = 0.3  # between two studies, so that the live picture keeps moving, and a rolling die is seen to move
SILENT_S = 3.0


class Viewfinder(Screen):
    """`image` is the camera's latest picture, or None while it sends none."""

    wants_frames = True

    def __init__(self, host: WizardHost) -> None:
        self.host = host
        self.image: Array | None = None
        self._heard_at = math.inf

    def frame(self, image: Array) -> None:
        self.image, self._heard_at = image, math.inf

    def tick(self, now: float) -> bool:
        self._heard_at = min(self._heard_at, now)
        if self.image is None or now - self._heard_at <= SILENT_S:
            return False
        self.image = None
        return True

    def draw_picture(self, canvas: Canvas, rect: Rect) -> Placed | None:
        canvas.panel(rect, theme.NIGHT)
        if self.image is None:
            canvas.text("Waiting for the camera\N{HORIZONTAL ELLIPSIS}", rect, theme.BODY, theme.MUTED, align="centre")
            return None
        return canvas.picture(self.image, rect.inset(4))


class Live(Viewfinder, Generic[Finding]):
    """`study` runs on a thread, on one new frame at a time. `learn` gets its finding on the loop."""

    def __init__(self, host: WizardHost) -> None:
        super().__init__(host)
        self.trouble = ""  # why the last study failed
        self._fresh = self._busy = False
        self._now = self._studied_at = -math.inf
        self._round = 0

    def study(self, image: Array) -> Finding:
        raise NotImplementedError

    def learn(self, finding: Finding) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Drop the finding of any study under way: it answers a question that is no longer asked."""
        self._round += 1

    def frame(self, image: Array) -> None:
        super().frame(image)
        self._fresh = True

    def tick(self, now: float) -> bool:
        self._now = now
        if self.image is not None and self._fresh and not self._busy and now - self._studied_at >= REST_S:
            self._fresh, self._busy = False, True
            self.host.jobs.run(partial(self.study, self.image), partial(self._studied, self._round))
        return super().tick(now)

    def _studied(self, asked_in: int, finding: Finding | Exception) -> None:
        self._busy, self._studied_at = False, self._now
        if asked_in == self._round and self.stack.top is self:
            self.trouble = sentence(finding) if isinstance(finding, Exception) else ""
            if not isinstance(finding, Exception):
                self.learn(finding)


def sentence(error: Exception) -> str:
    """An error's message, as the screen shows it."""
    text = explain(error).strip() or type(error).__name__
    return text[0].upper() + text[1:].rstrip(".") + "."
