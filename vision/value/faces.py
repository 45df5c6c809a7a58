"""One face of a die, flattened, and what the nets read on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.find.bodies import Body
from vision.nets import Net, crops, orientation, softmax
from vision.nets.crops import RECTIFIED_CENTRE, RECTIFIED_SPAN
from vision.reading import Array, DieKind

CORNERS: dict[DieKind, int] = {"d6": 4, "d12": 5}
_SURE = 0.998  # a face that one view leaves less sure than this gets a closer look


@dataclass(frozen=True, eq=False)
class Face:
    """A face in a rectified crop. The frame is in that crop's axes; `centre` and `span` are the die's, in pixels."""

    die: DieKind
    rectified: Array
    frame: Array
    centre: Array
    span: float

    @classmethod
    def of(cls, body: Body, normal: Array) -> "Face":
        aim = body.rectified_by
        axes, zoom = aim.axes, RECTIFIED_SPAN / aim.span
        frame = axes.T @ orientation.face_frame(body.die, body.frame, normal)
        return cls(
            body.die,
            body.rectified,
            frame,
            RECTIFIED_CENTRE + body.aim.ray @ axes[:, :2] * zoom,
            body.aim.span * zoom,
        )

    @property
    def flipped(self) -> "Face":
        """As a mirror shows it."""
        return replace(self, frame=self.frame * (1, -1, 1))

    def crop(self, corners: int = 0, side: int = 0) -> Array:
        """The face flattened, and turned by so many of its corners."""
        return self._cut(corners, crops.FACE_REACH[self.die], side or crops.FACE[self.die])

    def wide_crop(self, corners: int) -> Array:
        """With its neighbours, which show how this die's marks are made, and values that this face cannot have."""
        return self._cut(corners, crops.WIDE_REACH[self.die], crops.WIDE)

    def _cut(self, corners: int, reach: float, side: int) -> Array:
        turned = orientation.spun(self.frame, 2 * np.pi * corners / CORNERS[self.die]) if corners else self.frame
        return crops.cut(self.rectified, crops.face_placing(self.die, self.centre, self.span, turned, reach), side)


class FaceNet:
    """Most d6s are plain, and come five at a time, so a small net has a glance at them first."""

    def __init__(self, die: DieKind) -> None:
        self._die, self._net, self._glance = die, Net(die), Net("glance") if die == "d6" else None

    def logits(self, faces: Sequence[Face]) -> Array:
        """A row for each face: that it is no such face, then of each value."""
        if not self._glance:
            return self._study(faces)
        logits = self._glance(crops.standardised(np.array([face.crop() for face in faces])))
        if doubted := _doubted(logits):
            logits[doubted] = self._study([faces[index] for index in doubted])
        return logits

    def _study(self, faces: Sequence[Face]) -> Array:
        """One view of each face, or for a doubtful one the mean of a view from every corner."""
        logits, corners = self._views(faces, range(1))[:, 0], CORNERS[self._die]
        if doubted := _doubted(logits):
            more = self._views([faces[index] for index in doubted], range(1, corners))
            logits[doubted] = (logits[doubted] + more.sum(1)) / corners
        return logits

    def _views(self, faces: Sequence[Face], corners: range) -> Array:
        views = np.array([face.wide_crop(corner) for face in faces for corner in corners])
        return self._net(crops.wide_input(views)).reshape(len(faces), len(corners), -1)


def _doubted(logits: Array) -> list[int]:
    return [index for index, best in enumerate(softmax(logits)[:, 1:].max(1)) if best < _SURE]
