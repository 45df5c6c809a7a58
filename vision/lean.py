"""Whether a d6 lies flat, asked of a net that is told which way is up.

Packed d6s hide each other's sides, which leaves the body net a few degrees out. A d12 needs no such help.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.bodies import Body
from vision.crops import lean_crop, lean_input
from vision.faces import Face
from vision.nets import FINE, Net
from vision.reading import Array

_PLAINLY_NOT = (-4.0, -2.5)  # logits, of cocked and of stacked, that need no second view


@dataclass(frozen=True)
class Lean:
    """`cocked` and `stacked` are logits."""

    cocked: float
    stacked: float
    tilt_deg: float

    @property
    def in_doubt(self) -> bool:
        return abs(self.cocked) < 3 or abs(self.stacked - 1) < 2


class LeanNet:
    def __init__(self) -> None:
        self._net = Net("lean")

    def judge(self, bodies: Sequence[Body], up: Array) -> dict[Body, Lean]:
        shots = [(Face.of(body, body.face_toward(up)), up @ body.rectified_by.axes) for body in bodies]
        outputs = self._look(shots, mirrored=False)
        if len(doubted := np.flatnonzero((outputs[:, :2] > _PLAINLY_NOT).any(1))):
            again = self._look([shots[index] for index in doubted.tolist()], mirrored=True)
            outputs[doubted] = (outputs[doubted] + again[:, [0, 1, 3, 2]]) / 2
        return {
            body: Lean(cocked, stacked, math.degrees(math.asin(min(1, math.hypot(*slope) / FINE))))
            for body, (cocked, stacked, *slope) in zip(bodies, outputs.tolist(), strict=True)
        }

    def _look(self, shots: Sequence[tuple[Face, Array]], mirrored: bool) -> Array:
        cut = [lean_crop(face.rectified, face.centre, face.span, face.frame, up, mirrored) for face, up in shots]
        crops, axes = zip(*cut, strict=True)
        return self._net(lean_input(np.array(crops), np.array(axes)))
