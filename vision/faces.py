"""The third stage: the value on one face of a die."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision import orientation
from vision.bodies import Body
from vision.crops import RECTIFIED_CENTRE, RECTIFIED_SPAN, face_crop, standardised
from vision.nets import Net, softmax
from vision.reading import Array, DieKind

CORNERS: dict[DieKind, int] = {"d6": 4, "d12": 5}
_SURE = 0.998  # a face that its first two views leave less sure than this gets a view from every corner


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

    def crop(self, corners: int = 0, side: int = 0) -> Array:
        """The face flattened, and turned by so many of its corners. Its side is the net's unless one is given."""
        turned = orientation.spun(self.frame, 2 * np.pi * corners / CORNERS[self.die])
        return face_crop(self.rectified, self.die, self.centre, self.span, turned, side)


class FaceNet:
    def __init__(self, die: DieKind) -> None:
        self._die, self._net = die, Net(die)

    def logits(self, faces: Sequence[Face]) -> Array:
        """A row for each face, the mean of its views: that it is no such face, then of each value."""
        views = self._views(faces, range(2))
        logits: Array = views.mean(1)
        doubted = np.flatnonzero(softmax(logits)[:, 1:].max(1) < _SURE)
        if len(doubted):
            more = self._views([faces[index] for index in doubted.tolist()], range(2, CORNERS[self._die]))
            logits[doubted] = np.hstack([views[doubted], more]).mean(1)
        return logits

    def _views(self, faces: Sequence[Face], corners: range) -> Array:
        crops = np.array([face.crop(corner) for face in faces for corner in corners])
        logits = self._net(standardised(crops))
        return logits.reshape(len(faces), len(corners), -1)
