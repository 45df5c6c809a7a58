"""What may have happened to the dice while the camera was not looking."""

import math
from dataclasses import replace

import numpy as np

from vision.follow.events import Rest
from vision.reading import Array, SeenDie
from vision.table.stillness import SAME_FACE, likeness

GAP_S = 0.5  # between frames: a whole flight can fall into it
BLIND_S = 1.5  # and into this, a throw and the hand that takes it away again


def still_lying(rest: Rest | None, image: Array) -> bool:
    """Whether the picture shows the dice of that rest, just as they lay."""
    if not (rest and rest.reading.dice and rest.picture.shape == image.shape):
        return False
    spots = ((die.x, die.y, die.size) for die in rest.reading.dice)
    return all(likeness(np.asarray(rest.picture), image, spot) > SAME_FACE for spot in spots)


def compared(rest: Rest, before: Rest | None) -> tuple[SeenDie, ...]:
    """Those that lie as they did are marked as kept. One beside the box is a keeper, and no foul."""
    earlier = before.reading.dice if before else ()
    zoom = rest.picture.shape[1] / before.picture.shape[1] if before else 1

    def unmoved(die: SeenDie) -> bool:
        alike = (other for other in earlier if other.value == die.value)
        return any(math.dist((die.x, die.y), (other.x * zoom, other.y * zoom)) < die.size / 2 for other in alike)

    return tuple(
        replace(die, kept=unmoved(die), status="ok" if die.status == "outside" else die.status)
        for die in rest.reading.dice
    )
