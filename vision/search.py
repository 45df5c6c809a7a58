"""Finds every die in a picture: candidates from the finder, each checked by the body net."""

from collections.abc import Iterable, Sequence

import numpy as np

from calibration import Lens
from vision.bodies import Body, BodyNet
from vision.crops import FINDER_SPAN
from vision.finder import Finder
from vision.portraits import Aim
from vision.reading import Array, DieKind
from vision.stopwatch import Stopwatch

SURELY_A_DIE = 0.9
_HOPELESS = 0.02
_STEP = 1.6  # between the spans that are tried; the finder knows a range of 2.3
_WIDEST = 1400  # the most pixels across that the finder is shown
_SAME_DIE = 0.55  # in spans
_UNLIKE = 1.9  # a die this many times larger or smaller than the rest is something else


def known_spans(span: float) -> list[float]:
    """The spans to try when a rig says how large a die should be. An owner's dice may be of another size."""
    return [span * 1.15, span * 1.15 / _STEP, span * 1.15 * _STEP]


def any_spans(image: Array) -> list[float]:
    """From a die that fills the picture down to the smallest worth reading."""
    largest, smallest = min(image.shape[:2]) / 2.8, FINDER_SPAN * max(1, max(image.shape[:2]) / _WIDEST)
    steps = max(1, int(np.ceil(np.log(largest / smallest) / np.log(_STEP))))
    return [float(span) for span in np.geomspace(max(largest, smallest), smallest, steps + 1)]


class Search:
    def __init__(self, die: DieKind, stopwatch: Stopwatch) -> None:
        self._die, self._stopwatch = die, stopwatch
        self.finder, self.net = Finder(), BodyNet(die)

    def at_span(self, image: Array, lens: Lens, span: float, found: Sequence[Body] = ()) -> list[Body]:
        """What was found already and whatever else may be a die of about this span, likeliest first."""
        with self._stopwatch("find dice"):
            aims = [Aim.at(lens, row[:2], row[2]) for row in self.finder.find(image, span)]
        with self._stopwatch("judge bodies"):
            known = [body.aim for body in found if body.presence > SURELY_A_DIE]
            bodies = [Body(self._die, aim) for aim in aims if not any(_is_same(aim, other) for other in known)]
            unsettled = bodies
            for _ in range(4):
                self.net.look(image, lens, unsettled)
                unsettled = [body for body in unsettled if _wants_another_view(body)]
            return _distinct(body for body in (*found, *bodies) if body.presence > _HOPELESS)


def _wants_another_view(body: Body) -> bool:
    return body.presence > _HOPELESS and (len(body.outputs) < 2 or body.right_kind < 0.995)


def _is_same(aim: Aim, other: Aim) -> bool:
    """Whether `aim` is at the same die as `other`, or at a small part of it."""
    ratio = aim.span / other.span
    return ratio < 1.4 and aim.spans_from(other) < (0.75 if ratio < 0.55 else _SAME_DIE)


def _distinct(bodies: Iterable[Body]) -> list[Body]:
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda body: (body.presence < SURELY_A_DIE, body.covered > 0.5, body.kinds[0])):
        if not any(_is_same(body.aim, other.aim) or _is_same(other.aim, body.aim) for other in kept):
            kept.append(body)
    sure = [body.aim.span for body in kept if body.right_kind > SURELY_A_DIE]
    usual = float(np.median(sure)) if sure else None
    return [body for body in kept if not usual or 1 / _UNLIKE < body.aim.span / usual < _UNLIKE]
