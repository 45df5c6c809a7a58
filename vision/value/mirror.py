"""Which way round the picture is. Mirrored, a 5 passes for a 2, and the face nets are sure of it.

Evidence is the log of how much likelier some faces are in a mirrored picture. Pips give none.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from vision.nets import Net, crops, sigmoid
from vision.value.faces import CORNERS, Face

SELDOM = -2.5  # the logit that a camera of which nothing is known mirrors its picture
TELLING = 2.0  # less may be a quirk of these dice, which would add up over an evening
MOST_A_THROW, MOST = 4.0, 6.0  # so that no one face settles it, and a camera that is switched is soon known
_PLAIN = 6.0  # a logit that needs no more views


class MirrorNet:
    @cached_property
    def _net(self) -> Net:
        """Pipped dice never need it."""
        return Net("mirror")

    def evidence(self, face: Face, known: float) -> float:
        """From one view of a face and its neighbours, or if that leaves doubt, the mean of one from every corner."""
        told = self._views(face, range(1))
        if abs(SELDOM + known + told[0]) < _PLAIN:
            told += self._views(face, range(1, CORNERS[face.die]))
        return sum(told) / len(told)

    def _views(self, face: Face, corners: Sequence[int]) -> list[float]:
        """Each is shown both ways round, so that the net's own bias cancels."""
        views = np.array([face.wide_crop(corner) for corner in corners])
        seen, flipped = self._net(crops.wide_input(np.concatenate([views, views[:, ::-1]]))).reshape(2, -1)
        return [float(each) for each in (seen - flipped) / 2]


def chance(evidence: float) -> float:
    """That the picture is mirrored."""
    return float(sigmoid(np.asarray(SELDOM + evidence)))


def learned(known: float, seen: Iterable[float]) -> float:
    """What is known after the faces of one more throw."""
    told = np.clip(sum(each for each in seen if abs(each) > TELLING), -MOST_A_THROW, MOST_A_THROW)
    return float(np.clip(known + told, -MOST - SELDOM, MOST - SELDOM))
