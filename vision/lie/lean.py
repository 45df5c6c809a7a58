"""Whether a d6 lies flat, asked of a net that is told which way is up.

Packed d6s hide each other's sides, which leaves the body net a few degrees out. A d12 needs no such help.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vision.find.bodies import Body
from vision.nets import FINE, Net
from vision.nets.crops import LEAN, cut, hinted_input, lean_placing, level_axes, toward_camera
from vision.reading import Array
from vision.value.faces import Face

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

    def judge(self, ups: Mapping[Body, Array]) -> dict[Body, Lean]:
        """Each body comes with the way that is up where it lies."""
        faces = [Face.of(body, body.face_toward(up)) for body, up in ups.items()]
        seen = np.array([up @ body.rectified_by.axes for body, up in ups.items()])
        axes = level_axes(np.array([face.frame for face in faces]), seen)
        outputs = self._look(faces, axes)
        if len(doubted := np.flatnonzero((outputs[:, :2] > _PLAINLY_NOT).any(1))):
            mirrored = self._look([faces[index] for index in doubted.tolist()], axes[doubted, :, ::-1])
            outputs[doubted] = (outputs[doubted] + mirrored[:, [0, 1, 3, 2]]) / 2
        return {
            body: Lean(cocked, stacked, math.degrees(math.asin(min(1, math.hypot(*slope) / FINE))))
            for body, (cocked, stacked, *slope) in zip(ups, outputs.tolist(), strict=True)
        }

    def _look(self, faces: Sequence[Face], axes: Array) -> Array:
        crops = [
            cut(face.rectified, lean_placing(face.centre, face.span, face.frame, level), LEAN)
            for face, level in zip(faces, axes, strict=True)
        ]
        return self._net(hinted_input(np.array(crops), toward_camera(axes)))
