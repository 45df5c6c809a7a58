"""The cheap watch on every frame: is anything moving, and might it be a die?"""

import math

import numpy as np

from vision.follow.change import Change, Mask, Point, Shot, compare, identical, patch
from vision.follow.glimpse import Glimpse
from vision.follow.stage import Stage
from vision.reading import Array

HISTORY = 90  # frames; only those in which something moved are kept
MOMENTS = 4
SMALLEST_MOVE = 0.1  # in die widths squared
ROLL_AWAY_S = 1.0  # for this long after a die moved in the box, movement outside may be that die


class Motion:
    """Keeps the times at which anything last moved: near the box, over its floor, and as a loose die does."""

    def __init__(self, first: Shot, stage: Stage) -> None:
        self.stirred_at = self.crossed_at = first.t
        self.rolled_at = self.rolling_since = self._rolled_inside_at = -math.inf
        self._previous = first
        self.rest(stage)

    def rest(self, stage: Stage) -> None:
        """Start afresh from the latest frame."""
        self.stage, self.history = stage, [Glimpse(self._previous, stage)]
        self._protected = 0

    @property
    def eventful(self) -> bool:
        """Whether anything has rolled since the last rest."""
        return self.rolled_at > self.history[0].t

    def moments(self, start: float, end: float) -> tuple[Array, ...]:
        """A few small pictures of what happened between two times."""
        times = np.linspace(start - 0.2, end, MOMENTS).tolist()
        shots = dict.fromkeys(min(self.history, key=lambda glimpse: abs(glimpse.t - t)).shot for t in times)
        return tuple(shot.picture() for shot in shots)

    def protect(self) -> None:
        """Keep the frames so far however long the stir goes on: they hold a throw that is not yet read."""
        self._protected = self._protected or min(len(self.history), HISTORY * 2 // 3)

    def update(self, shot: Shot) -> None:
        """Frames are compared with the last one that moved, so slow creep adds up at any frame rate."""
        stage, anchor, previous, self._previous = self.stage, self.history[-1], self._previous, shot
        if identical(shot.tones, anchor.shot.tones):
            return
        moved = compare(shot.tones, anchor.shot.tones)
        rolling_away = shot.t - self._rolled_inside_at < ROLL_AWAY_S
        stirred = self._enough(moved.any & stage.area)
        if not stirred and not (rolling_away and self._enough(moved.any)):
            return
        glimpse = Glimpse(shot, stage)
        rolling = self._rolling(glimpse, anchor, moved) + self._rolling(anchor, glimpse, moved)
        if any(map(stage.on_floor, rolling)):
            self._rolled_inside_at = shot.t
        if self._rolled_inside_at == shot.t or (rolling and rolling_away):
            self.rolling_since = self.rolling_since if shot.t - self.rolled_at < ROLL_AWAY_S else shot.t
            self.rolled_at = self.stirred_at = shot.t
        if stirred:
            self.stirred_at = shot.t
        if self._enough(moved.any & stage.floor):
            self.crossed_at = shot.t
        self.history += [glimpse] if anchor.t == previous.t else [anchor.again(previous.t), glimpse]
        del self.history[self._protected : self._protected + max(0, len(self.history) - HISTORY)]

    def _rolling(self, one: Glimpse, other: Glimpse, moved: Change) -> list[Point]:
        """The loose things of one frame that differ in the other, and not for a hand or shadow passing over them."""
        stage = self.stage

        def differs(point: Point) -> bool:
            shaded = stage.near(one.shade, point, 1) or stage.near(other.shade, point, 1)
            return self._enough(patch(moved.solid if shaded else moved.any, point, stage.die))

        return [point for point in one.loose if not stage.near(other.hands, point, 1) and differs(point)]

    def _enough(self, mask: Mask) -> bool:
        return bool(np.count_nonzero(mask) >= max(4, SMALLEST_MOVE * self.stage.die**2))
