"""Finds every die in a picture: candidates from the finder, each checked by the body net."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from calibration import Lens
from vision.find.bodies import PLAIN_FIT, Body, BodyNet
from vision.find.finder import Finder
from vision.find.rectify import VirtualCamera
from vision.nets.crops import FINDER_SPAN, spin
from vision.reading import Array, DieKind
from vision.stopwatch import Stopwatch

Window = tuple[slice, slice]  # a picture's rows and columns
Sift = Callable[[Sequence[VirtualCamera]], list[Body]]  # makes a body of each, and reads those that are easy
WHOLE: Window = slice(0, None), slice(0, None)
_PLAIN, _SURE, _LIKELY, _HOPELESS = 0.99, 0.9, 0.3, 0.02
_FIRST = 1.25  # times the usual span: the coarsest look at which the finder sees nearly every die
_STEP = 1.6  # between the spans that are tried; the finder knows a range of 2.3
_WIDEST = 1400  # the most pixels across that the finder is shown
_UNLIKE = 1.8  # what is this many times larger or smaller than the dice is something else
_PART_DOUBT = 4  # a die's corners can pass for dice, but at more than this many times the doubt of the whole
_ON_ANOTHER = 3.0  # the logit at which a die that looks stacked accounts for a missing one
_SQUEEZED = 0.1  # as a logarithm; the nets read a die that is less out of shape as it is
_RING = [spin(turn * np.pi / 3)[0] for turn in range(6)]  # the ways in which a touching die is looked for


class Search:
    def __init__(self, die: DieKind, net: BodyNet, stopwatch: Stopwatch) -> None:
        self._die, self._finder, self._net, self._stopwatch = die, Finder(), net, stopwatch

    def find(
        self, image: Array, lens: Lens, expect: int | None, usual_span: float | None, tray: Window | None = None,
        sift: Sift | None = None,
    ) -> list[Body]:  # fmt: skip
        """The dice, likeliest first. Doubtful ones only make up the number that is expected.

        Span after span is tried until the dice are found. With no rig to give the usual span, smaller ones are then
        tried in case there are more dice, or a lone d6's pips turn out to be dice. If the tray's part of the picture
        holds enough dice, the rest is left unread.
        """
        candidates: list[Body] = []
        found, sure, spare = list[Body](), 0, 0
        tray = tray if expect else None
        for span, window in _looks_near(usual_span, tray) if usual_span else zip(_any_spans(image), repeat(WHOLE)):
            if usual_span and tray and window is WHOLE and sure and span != usual_span * _FIRST:
                break  # the dice are of the rig's size
            candidates += self._candidates(image, lens, span, found, bool(usual_span and found), window, sift)
            if usual_span:
                candidates = [body for body in candidates if _alike(body.aim.span_px(lens), usual_span)]
            found = _distinct(candidates)
            sure = sum(body.presence > _SURE for body in found)
            if (
                usual_span
                and expect
                and sure < expect == sure + sum(body.stacked_logit > _ON_ANOTHER for body in found)
            ):
                return found[:expect]
            spare = spare + 1 if sure >= (expect or 1) else 0
            patience = 4 if sure == 1 and self._die == "d6" else 1
            if spare > (0 if usual_span else patience):
                break
        enough = _PLAIN if tray and window is WHOLE else _SURE  # a pattern beyond the tray may stand in for a die
        if sum(body.presence > enough for body in found) < (expect or 0):
            found = self._with_neighbours(image, lens, found)
            sure = sum(body.presence > _SURE for body in found)
        return found[: max(sure, expect or len(found))]

    def check(
        self, image: Array, lens: Lens, aims: Sequence[VirtualCamera], expect: int, usual_span: float | None,
        sift: Sift | None = None,
    ) -> list[Body]:  # fmt: skip
        """The dice among these candidates. If some are expected, the finder has one look for others.

        A game board's pictures pass for bodies, so those that are found neither make up the number nor give the size.
        """
        found = _distinct(self._bodies(image, lens, aims, sift=sift))
        span = usual_span or statistics.median([body.aim.span_px(lens) for body in found] or [0])
        if not (expect and span):
            return found
        found = _distinct(found + self._candidates(image, lens, span, found, True, WHOLE, sift))
        if sum(body.presence > _SURE for body in found) < expect:
            found = self._with_neighbours(image, lens, found)
        return found[: max(expect, sum(body.presence > _SURE for body in found))]

    def _with_neighbours(self, image: Array, lens: Lens, found: Sequence[Body]) -> list[Body]:
        """Adds dice that touch those found. The finder may take a pair for one."""
        found = [die for body in found for die in self._halves(image, lens, body)]
        dice = [body.aim for body in found if body.presence > _SURE]
        beside = [die.moved(0.95 * step, 1) for die in dice for step in _RING]
        aims = [aim for aim in beside if not any(_is_twin(aim, die) for die in dice)]
        return _distinct(found + [body for body in self._bodies(image, lens, aims, dice) if body.presence > _SURE])

    def _halves(self, image: Array, lens: Lens, body: Body) -> list[Body]:
        """A body that fits badly may lie across two dice, each of which fits well. A covered one has a die on it."""
        if body.fits[-1] >= PLAIN_FIT and body.covered < 0.5:
            return [body]
        bodies = self._bodies(image, lens, [body.aim.moved(0.4 * step, 0.9) for step in _RING])
        dice = _distinct([die for die in bodies if die.presence > _SURE and die.fits[-1] > PLAIN_FIT])
        return dice if len(dice) > 1 else [*dice, body] if body.covered > 0.5 else [body]

    def _candidates(
        self, image: Array, lens: Lens, span: float, found: Sequence[Body], keen: bool, window: Window,
        sift: Sift | None,
    ) -> list[Body]:  # fmt: skip
        with self._stopwatch("find dice"):
            corner, rows = (window[1].start, window[0].start), self._finder.find(image[window], span, keen, lens.aspect)
            aims = VirtualCamera.each(lens, rows[:, :2] + corner, rows[:, 2])
        known = [body.aim for body in found if body.presence > _PLAIN]
        aims = [aim for aim in aims if not any(_is_twin(aim, other) for other in known)]
        return self._bodies(image, lens, aims, sift=sift)

    def _bodies(
        self, image: Array, lens: Lens, aims: Sequence[VirtualCamera], known: Sequence[VirtualCamera] = (),
        sift: Sift | None = None,
    ) -> list[Body]:  # fmt: skip
        with self._stopwatch("judge bodies"):
            bodies = sift(aims) if sift and aims else [Body(self._die, aim, aim) for aim in aims]
            easy = [body for body in bodies if body.seen]
            unsettled = bodies = _apart([body for body in bodies if not body.seen], [body.aim for body in easy])
            for _ in range(4):
                self._net.look(image, lens, unsettled)
                bodies = _apart(bodies, known)
                unsettled = [body for body in unsettled if body in bodies and _wants_another_view(body)]
            return easy + [body for body in bodies if body.presence > _LIKELY]


def unsqueezed(lens: Lens, bodies: Sequence[Body]) -> Lens:
    """The lens through which these dice have their true proportions: this very one, if they have them now."""
    stretches = [body.stretch for body in bodies if body.right_kind > 0.5]
    stretch = statistics.median(stretches) if stretches else 0
    return replace(lens, aspect=lens.aspect * math.exp(-stretch)) if abs(stretch) > _SQUEEZED else lens


def _looks_near(span: float, tray: Window | None) -> list[tuple[float, Window]]:
    """The cheapest first. An owner's dice may be of another size than the rig says."""
    first, finer = span * _FIRST, span * 0.85
    looks = [(first, tray), (first, WHOLE), (finer, tray), (finer, WHOLE), (span * 1.8, WHOLE)]
    return [(span, window) for span, window in looks if window]


def _any_spans(image: Array) -> list[float]:
    """From a die that fills the picture down to the smallest worth reading."""
    smallest = FINDER_SPAN * max(1, max(image.shape[:2]) / _WIDEST)
    largest = max(smallest, min(image.shape[:2]) / 2.8)
    steps = int(np.ceil(np.log(largest / smallest) / np.log(_STEP)))
    return [float(span) for span in np.geomspace(largest, smallest, steps + 1)]


def _wants_another_view(body: Body) -> bool:
    """One view will do for a plain d6, since the lean net takes another look. A d12's tilt rests on these views."""
    enough = 1 if body.die == "d6" and body.fits[-1] > 0.9 and body.right_kind > 0.999 else 2
    settled = body.centred and len(body.outputs) >= enough and body.right_kind > 0.995
    return body.presence > _HOPELESS and not settled


def _alike(span: float, other: float) -> bool:
    return 1 / _UNLIKE < span / other < _UNLIKE


def _is_twin(aim: VirtualCamera, other: VirtualCamera) -> bool:
    return 0.7 < aim.span / other.span < 1 / 0.7 and aim.spans_from(other) < 0.55


def _apart(bodies: Sequence[Body], known: Sequence[VirtualCamera]) -> list[Body]:
    return [body for body in bodies if not any(_is_twin(body.aim, die) for die in known)]


def _is_part(aim: VirtualCamera, whole: VirtualCamera) -> bool:
    return aim.span < 0.7 * whole.span and aim.spans_from(whole) < 0.65


def _distinct(bodies: Sequence[Body]) -> list[Body]:
    """One body for each die: not its twins, its pips, nor a huddle of dice that looks like one great die."""
    dice = [body for body in bodies if min(body.presence, body.right_kind) > _SURE]
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda body: (body.presence <= _SURE, body.covered > 0.5, 1 - body.presence)):
        aim, most_doubt = body.aim, _PART_DOUBT * (1 - body.presence)
        parts = [die.aim for die in dice if _is_part(die.aim, aim) and 1 - die.presence < most_doubt]
        huddle = any(part.spans_from(parts[0]) > 0.7 for part in parts)
        if not huddle and not any(_is_twin(aim, k.aim) or _is_part(aim, k.aim) or _is_part(k.aim, aim) for k in kept):
            kept.append(body)
    spans = [body.aim.span for body in kept if body in dice]
    unlike = [body for body in kept if spans and not _alike(body.aim.span, statistics.median_high(spans))]
    # What is of another size than the dice may have hidden one, as a die's own pips can.
    return _distinct([body for body in bodies if body not in unlike]) if unlike else kept
