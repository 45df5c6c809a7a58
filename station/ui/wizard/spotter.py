"""Tells when dice have been thrown and lie still, with no rig to go by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration import Lens
from calibration.floor import USUAL_FOCAL
from calibration.lens import Array
from calibration.quality import thumbnail
from vision.find.bodies import BodyNet
from vision.find.search import Search
from vision.nets import KINDS
from vision.stopwatch import Stopwatch

SURE = 0.9
STILL_SPANS, THROWN_SPANS = 0.1, 0.4  # how far a die may seem to have gone, and how far it must have
STIRRED_LEVELS, STIRRED_SHARE = 20, 0.02  # what a passing hand does to a picture


@dataclass(frozen=True, eq=False)
class Glimpse:
    """`dice` has a row of x, y and span for each die, in pixels."""

    picture: Array
    dice: Array

    def rests_since(self, earlier: "Glimpse") -> bool:
        stirred = abs(thumbnail(self.picture) - thumbnail(earlier.picture)) > STIRRED_LEVELS
        return bool(len(self.dice) and stirred.mean() < STIRRED_SHARE and self._moved(earlier, STILL_SPANS) == 0)

    def is_thrown_since(self, earlier: "Glimpse") -> bool:
        """Picking dice up, or nudging one of several, is not a throw."""
        return self._moved(earlier, THROWN_SPANS) > len(self.dice) / 2

    def _moved(self, earlier: "Glimpse", spans: float) -> int:
        gaps = np.linalg.norm(self.dice[:, None, :2] - earlier.dice[:, :2], axis=2).min(axis=1, initial=np.inf)
        return int((gaps > spans * self.dice[:, 2]).sum())


class Spotter:
    """Finds dice of either kind. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._span: float | None = None  # of the dice last seen, which makes the search quick

    @cached_property
    def _search(self) -> Search:
        return Search("d6", BodyNet("d6"), Stopwatch())

    def look(self, picture: Array) -> Glimpse:
        size = picture.shape[1], picture.shape[0]
        lens = Lens(size, USUAL_FOCAL * max(size))
        rows = [
            (*lens.project(body.aim.ray), body.aim.span_px(lens))
            for body in self._search.find(picture, lens, None, self._span)
            if min(body.presence, body.kinds[KINDS.index("d6")] + body.kinds[KINDS.index("d12")]) > SURE
        ]
        dice = np.array(rows).reshape(-1, 3)
        self._span = float(np.median(dice[:, 2])) if rows else None
        return Glimpse(picture, dice)
