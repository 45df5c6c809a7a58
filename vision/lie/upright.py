"""Which way is up in a photo that came with no rig.

Dice on a table all have a face toward the ceiling, while their sides point anywhere. Most photos look straight down,
and the rest lean forward with the camera held level, as a person at the table would. A top face is often the best lit.
"""

from collections.abc import Sequence

import numpy as np

from vision.find.bodies import Body
from vision.nets.weighing import logit
from vision.reading import Array
from vision.value.faces import Face

_AGREEMENT_DEG = 10  # between two dice's top faces, given errors in the frames and in the guessed lens
_STRAY = 0.1  # the chance that a die is not flat, or was misjudged
# How photos are taken: share, lean forward, and the spreads sideways and forward, in degrees.
_HABITS = ((0.7, 0, 8, 8), (0.25, 28, 7, 12), (0.05, 0, 22, 22))
_PLAIN = 0.999
_SHOWN = 0.3  # the cosine of the most that a face may be turned from the camera
_FACING = 0.66  # and the same for one whose light tells anything: at a slant, it mirrors the room
_MOST_LIGHT = 0.15  # as a logarithm: a flash or a low lamp can make a side far brighter than the top


def top_faces(bodies: Sequence[Body]) -> list[tuple[Array, float]]:
    """For each die, the normal of the face that is likeliest on top, and the chance that it is."""
    normals = [body.normals for body in bodies]
    tops = likeliest_tops(normals, [np.zeros(len(faces)) for faces in normals])
    if min(chance for _, chance in tops) > _PLAIN:
        return tops
    return likeliest_tops(normals, [logit("top", {"light": lights(body)}) for body in bodies])


def lights(body: Body) -> Array:
    """How much brighter each face is than the others, as a logarithm."""
    facing, brighter = body.normals @ body.aim.ray < -_FACING, np.zeros(len(body.normals))
    levels = np.log([np.median(Face.of(body, normal).crop().mean(2)) + 4 for normal in body.normals[facing]])
    brighter[facing] = levels - levels.sum() / max(1, len(levels))
    return brighter.clip(-_MOST_LIGHT, _MOST_LIGHT)


def likeliest_tops(normals: Sequence[Array], logits: Sequence[Array]) -> list[tuple[Array, float]]:
    """`logits` are what else speaks for each face. The dice share one lamp, so together they count as one."""
    ups = np.vstack(normals)
    ups = ups[ups[:, 2] < -_SHOWN]
    belief, cosines = _habitual(ups), [ups @ faces.T for faces in normals]
    for cosine, hints in zip(cosines, logits, strict=True):
        agreement = np.exp((cosine.max(1) - 1) / np.radians(_AGREEMENT_DEG) ** 2) + _STRAY
        belief = belief * agreement * np.exp(hints[cosine.argmax(1)] / len(normals))
        belief /= belief.sum()
    chances = [np.bincount(cosine.argmax(1), belief) for cosine in cosines]
    return [(faces[chance.argmax()], float(chance.max())) for faces, chance in zip(normals, chances, strict=True)]


def _habitual(ups: Array) -> Array:
    """How often a photo has each of these directions as up."""
    aside, forward = np.degrees([np.arcsin(ups[:, 0]), np.arctan2(-ups[:, 1], -ups[:, 2])])
    densities = [
        share / (wide * long) * np.exp(-((aside / wide) ** 2 + ((forward - lean) / long) ** 2) / 2)
        for share, lean, wide, long in _HABITS
    ]
    return np.asarray(sum(densities))
