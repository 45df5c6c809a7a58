"""The chance of each value: that the die is of the right kind, that its top shows a value, and that it is this one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.find.bodies import Body
from vision.nets import sigmoid, softmax
from vision.nets.weighing import Evidence, logit
from vision.reading import Array, DieKind

_MOST_BODY, _MOST_FACE = 9, 5  # logits: a face that is very sure cannot make up for a body of another kind
_PLAIN, _SAME_SIZE = 0.99, 0.2
_BY_CHANCE = 0.2  # how often what only looks like a die has the size of a plain one beside it


class Clues(NamedTuple):
    kind: Evidence
    face: Evidence
    value: Evidence


def clues(body: Body, logits: Array, company: Sequence[Body] = ()) -> Clues:
    """`logits` are the face net's, and `company` is all that was found with it."""
    dice = (other for other in company if other is not body and other.right_kind > _PLAIN)
    fellows = any(abs(np.log(other.size / body.size)) < _SAME_SIZE for other in dice)
    wrong = 1 - body.right_kind - (body.kinds[0] * (1 - _BY_CHANCE) if fellows else 0)
    shaped = np.log((body.right_kind + 1e-9) / (wrong + 1e-9)).clip(-_MOST_BODY, _MOST_BODY)
    marked = np.logaddexp.reduce(logits[1:]) - logits[0]
    return Clues(
        {"bias": 1, "body net": shaped, "face net": marked.clip(-_MOST_FACE, _MOST_FACE)},
        {"bias": 1, "face net": marked},
        {"face net": logits[1:]},
    )


def value_odds(die: DieKind, found: Clues) -> Array:
    kind, face, value = (logit(f"{die} {name}", evidence) for name, evidence in found._asdict().items())
    return np.asarray(sigmoid(kind) * sigmoid(face) * softmax(value))
