"""What the top faces of a throw show: the nets' reading, put to a second opinion of another kind."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.find.bodies import Body
from vision.reading import Array, DieKind
from vision.value import likeness, mirror, pips
from vision.value.faces import Face, FaceNet
from vision.value.memory import SUSPECT, Memory
from vision.value.odds import clues, value_odds

_SURE = 0.995  # with its pips' word too, such a face needs no third opinion from the memory
_NEGLIGIBLE = 0.001  # the chance of a mirrored picture, under which a face is not read that way round


class Value(NamedTuple):
    odds: Array  # the chance of each value
    picture: Array  # of the face, the right way round
    mirrored: float  # its evidence for a mirrored picture
    pipped: bool  # whether its pips bear the nets out


class ValueReader:
    def __init__(self, die: DieKind) -> None:
        self._die, self._net, self._mirror = die, FaceNet(die), mirror.MirrorNet()

    def read(
        self, bodies: Sequence[Body], faces: Sequence[Face], company: Sequence[Body], memory: Memory, mirrored: float
    ) -> list[Value]:
        """`company` is the whole throw, whose dice speak for each other. `mirrored` is what earlier ones told."""
        seen, pictures = self._odds(bodies, faces, company), [face.crop(side=likeness.SIDE) for face in faces]
        layouts = pips.likenesses(pictures) if self._die == "d6" else np.zeros((len(faces), 12))
        pipped = [pips.confirm(alike, _best(odds)) for alike, odds in zip(layouts, seen, strict=True)]
        pipped_set = any(body.seen for body in company)
        told = [
            0.0 if pipped[at] or pipped_set else self._mirror.evidence(face, mirrored) for at, face in enumerate(faces)
        ]
        values = []
        for at, (body, face, odds, picture) in enumerate(zip(bodies, faces, seen, pictures, strict=True)):
            chance = mirror.chance(mirror.learned(mirrored, told[:at] + told[at + 1 :]) + told[at])
            if chance > _NEGLIGIBLE and not pipped[at]:
                odds = odds * (1 - chance) + self._odds([body], [face.flipped], company)[0] * chance
                picture = face.flipped.crop(side=likeness.SIDE) if chance > 0.5 else picture
            odds = odds * SUSPECT if pips.dispute(layouts[at], _best(odds)) else odds
            plain = pipped[at] and odds.max() > _SURE and not memory.pinned and _best(odds) not in memory.suspects
            values.append(Value(odds if plain else memory.odds(picture, odds), picture, told[at], pipped[at]))
        return values

    def _odds(self, bodies: Sequence[Body], faces: Sequence[Face], company: Sequence[Body]) -> list[Array]:
        rows = zip(bodies, self._net.logits(faces), strict=True)
        return [value_odds(self._die, clues(body, logits, company)) for body, logits in rows]


def _best(odds: Array) -> int:
    return int(odds.argmax()) + 1
