"""The chance of each value: that the die is of the right kind, that its top shows a value, and that it is this one."""

from typing import NamedTuple

import numpy as np

from vision.bodies import Body
from vision.nets import sigmoid, softmax
from vision.reading import Array, DieKind
from vision.weighing import Evidence, logit

_MOST_BODY, _MOST_FACE = 9, 5  # logits: a face that is very sure cannot make up for a body of another kind


class Clues(NamedTuple):
    kind: Evidence
    face: Evidence
    value: Evidence


def clues(body: Body, logits: Array) -> Clues:
    """`logits` are the face net's."""
    shaped = np.log((body.right_kind + 1e-9) / (1 + 1e-9 - body.right_kind)).clip(-_MOST_BODY, _MOST_BODY)
    marked = np.logaddexp.reduce(logits[1:]) - logits[0]
    return Clues(
        {"bias": 1, "body net": shaped, "face net": marked.clip(-_MOST_FACE, _MOST_FACE)},
        {"bias": 1, "face net": marked},
        {"face net": logits[1:]},
    )


def value_odds(die: DieKind, found: Clues) -> Array:
    kind, face, value = (logit(f"{die} {name}", evidence) for name, evidence in found._asdict().items())
    return np.asarray(sigmoid(kind) * sigmoid(face) * softmax(value))
