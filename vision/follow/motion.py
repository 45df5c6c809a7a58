"""The cheap watch on every frame: is anything moving, and might it be a die?"""

import math

import cv2

from vision.follow.change import Mask, Shot, compare, grown, identical
from vision.follow.stage import Stage, Things

HISTORY = 100  # frames; only those in which something moved are kept
SMALLEST_MOVE = 0.1  # in die widths squared
ROLL_AWAY_S = 1.0  # for this long after a die moved by the box, movement far from it may be that die


class Motion:
    """`stirred_at` is when anything last moved near the box, and `rolled_at` when something loose last did."""

    def __init__(self, first: Shot) -> None:
        self.history = [first]
        self.stirred_at = first.t
        self.rolled_at = self._rolled_nearby_at = -math.inf
        self._anchor = self._previous = first
        self._things: Things | None = None
        self._protected = 0

    def update(self, shot: Shot, stage: Stage) -> None:
        """Frames are compared with the last one that moved, so slow creep adds up at any frame rate."""
        previous, self._previous = self._previous, shot
        if identical(shot.tones, self._anchor.tones):
            return
        moved = compare(shot.tones, self._anchor.tones).any
        rolling_away = shot.t - self._rolled_nearby_at < ROLL_AWAY_S
        stirred = _enough(moved & stage.area, stage)
        if not stirred and not (rolling_away and _enough(moved, stage)):
            return
        rolling = moved & self._loose(shot, stage)
        if _enough(rolling & stage.area, stage):
            self._rolled_nearby_at = self.rolled_at = shot.t
        elif rolling_away and _enough(rolling, stage):
            self.rolled_at = shot.t
        if stirred or self.rolled_at == shot.t:
            self.stirred_at = shot.t
        self._anchor = shot
        self._remember(previous, shot)

    def protect(self) -> None:
        """Keep the frames so far however long the stir goes on: they hold a throw that is not yet read."""
        self._protected = self._protected or min(len(self.history), HISTORY * 2 // 3)

    def forget(self) -> None:
        """Start afresh from the latest frame."""
        self.history, self._anchor = [self._previous], self._previous
        self._things, self._protected = None, 0

    def _loose(self, shot: Shot, stage: Stage) -> Mask:
        things = stage.sort(stage.matter(compare(shot.tones, stage.plate)))
        earlier, self._things = self._things or things, things
        return (things.loose | earlier.loose) & ~grown(things.bulky | earlier.bulky, stage.die / 2)

    def _remember(self, previous: Shot, shot: Shot) -> None:
        self.history += [shot] if self.history[-1] is previous else [previous, shot]
        del self.history[self._protected : self._protected + max(0, len(self.history) - HISTORY)]


def _enough(mask: Mask, stage: Stage) -> bool:
    return cv2.countNonZero(mask) >= max(4, SMALLEST_MOVE * stage.die**2)
