"""Whether a candidate is a die, of which kind, and exactly where and how it lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from calibration import Lens
from vision.find.rectify import VirtualCamera, rectify
from vision.nets import (
    COVERED,
    FINE,
    KIND,
    KINDS,
    LOG_SPAN,
    OFFSET,
    ORIENTATION,
    STACKED,
    STRETCH,
    Net,
    orientation,
    sigmoid,
    softmax,
)
from vision.nets.crops import BODY, RECTIFIED_CENTRE, RECTIFIED_SPAN, SPAN_PER_SIZE, body_input, body_placing, cut
from vision.reading import Array, DieKind, SeenDie

PLAIN_FIT = 0.85  # a body that fits worse gets more views
_CENTRED = 0.1  # in spans, and in log span: a view that was aimed worse than this serves only to aim the next
_MOST_VIEWS = 12


def _turning(number: int) -> Array:
    """Each view is turned, and every other one mirrored, so that the net's errors differ from view to view."""
    turning: Array = orientation.spun(np.eye(3), 2.4 * number) * (1, (-1) ** number, 1)
    return turning


_TURNINGS = [_turning(number) for number in range(_MOST_VIEWS)]


@dataclass(eq=False)
class Body:
    """A candidate, and the mean of what its views showed. Directions are in the camera's axes."""

    die: DieKind
    aim: VirtualCamera
    rectified_by: VirtualCamera
    views: int = 0
    rectified: Array = field(default_factory=lambda: np.empty(0))
    outputs: list[Array] = field(default_factory=list)  # of the well-aimed views, or else of the last
    codes: list[Array] = field(default_factory=list)
    fits: list[float] = field(default_factory=list)
    stretches: list[float] = field(default_factory=list)  # across the picture, as logarithms
    centred: bool = False
    kinds: Array = field(default_factory=lambda: np.empty(0))  # the chance of each of KINDS
    right_kind: float = 0.0
    presence: float = 0.0  # the chance that it is a die of any kind
    frame: Array = field(default_factory=lambda: np.eye(3))
    normals: Array = field(default_factory=lambda: np.empty((0, 3)))  # of every face
    fit: float = 0.0  # near 1 when the views were sure of the frame, and agreed
    stacked_logit: float = -math.inf
    covered: float = 0.0  # the chance that another die lies on it
    seen: SeenDie | None = None  # its reading, if it is an easy die, which needs no views

    @classmethod
    def easy(cls, aim: VirtualCamera, top: Array, seen: SeenDie) -> "Body":
        return cls("d6", aim, aim, fits=[1.0], right_kind=1.0, presence=1.0, normals=top[None], fit=1.0, seen=seen)

    @property
    def size(self) -> float:
        """The width from face to face, as a share of the distance."""
        return self.aim.span / SPAN_PER_SIZE[self.die]

    @property
    def stretch(self) -> float:
        """The log of how much too wide it looks for its height."""
        return sum(self.stretches) / len(self.stretches)

    def face_toward(self, up: Array) -> Array:
        normal: Array = self.normals[(self.normals @ up).argmax()]
        return normal

    def tilt_deg(self, up: Array) -> float:
        return math.degrees(math.acos(min(1, float(self.face_toward(up) @ up))))


class BodyNet:
    def __init__(self, die: DieKind) -> None:
        self._die, self._net = die, Net("body")

    def look(self, image: Array, lens: Lens, bodies: Sequence[Body], times: int = 1) -> None:
        """Takes so many more views of each body, all from one rectified crop."""
        if not bodies:
            return
        for body in bodies:
            body.rectified, body.rectified_by = rectify(image, lens, body.aim), body.aim
        views = [(body, _TURNINGS[(body.views + more) % _MOST_VIEWS]) for body in bodies for more in range(times)]
        crops = [
            cut(body.rectified, body_placing(RECTIFIED_CENTRE, RECTIFIED_SPAN, turn[:2, :2]), BODY)
            for body, turn in views
        ]
        outputs = self._net(body_input(np.array(crops))).astype(float)
        frames, fits = orientation.decode(self._die, outputs[:, ORIENTATION[self._die]])
        frames = np.array([body.aim.axes @ turn for body, turn in views]) @ frames
        codes = orientation.encode(self._die, frames) * fits[:, None]
        for (body, turn), output, code in zip(views, outputs, codes, strict=True):
            _learn(body, turn[:2, :2], output, code)

    def settle(self, bodies: Sequence[Body]) -> None:
        """Works out each body's frame from its views so far."""
        if bodies:
            frames, fits = orientation.decode(
                self._die, np.array([sum(body.codes) / len(body.codes) for body in bodies])
            )
            for body, frame, fit in zip(bodies, frames, fits, strict=True):
                body.frame, body.normals, body.fit = frame, orientation.normals(self._die, frame), float(fit)


def _learn(body: Body, turn: Array, output: Array, code: Array) -> None:
    offset, log_span = turn @ output[OFFSET] / FINE, output[LOG_SPAN] / FINE
    if not body.centred:
        body.outputs, body.codes, body.fits, body.stretches = [], [], [], []
        body.centred = max(*abs(offset), abs(log_span)) < _CENTRED
    body.views, body.seen = body.views + 1, None
    body.outputs.append(output)
    body.codes.append(code)
    body.fits.append(float(np.sqrt(code @ code)))
    x, y = turn[0]
    body.stretches.append(float(output[STRETCH] @ (x * x - y * y, 2 * x * y)) / FINE)
    mean = np.add.reduce(body.outputs) / len(body.outputs)
    body.kinds, body.stacked_logit, body.covered = softmax(mean[KIND]), mean[STACKED], float(sigmoid(mean[COVERED]))
    body.right_kind = float(body.kinds[KINDS.index(body.die)])
    # What has no clear orientation is not the die that it resembles.
    shapely = min(max((sum(body.fits) / len(body.fits) - 0.4) / 0.35, 0.05), 1)
    body.presence = float(1 - body.kinds[0] - body.right_kind * (1 - shapely))
    body.aim = body.aim.toward(body.rectified_by.moved(offset, math.exp(log_span)), 1 / len(body.outputs))
