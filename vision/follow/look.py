"""One reading of the full picture, and whether a later one finds the dice unmoved."""

from dataclasses import dataclass

import cv2

from vision.follow.change import Mask, Shot, alike, patch, tones_of
from vision.follow.events import Image
from vision.follow.ledger import apart
from vision.follow.stage import Stage
from vision.reading import Reading, SeenDie

CLOSE_UP = (28, 28)


@dataclass(frozen=True, eq=False)
class Look:
    """`reading` leaves out dice that a hand touches. `stage` is this view with the hands taken out."""

    shot: Shot
    image: Image
    reading: Reading
    stage: Stage
    hands: Mask

    @property
    def covered(self) -> bool:
        return bool(cv2.countNonZero(self.hands))

    def agrees_with(self, earlier: "Look") -> bool:
        """Whether the same dice lie in the same way. Only the full picture shows a die spinning on the spot."""
        dice = self.reading.dice
        return len(dice) == len(earlier.reading.dice) and all(
            any(apart(die, other) < 0.3 for other in dice) and alike(self._face(die), earlier._face(die), 0.03)
            for die in earlier.reading.dice
        )

    def _face(self, die: SeenDie) -> Image:
        face = patch(self.image, (die.x, die.y), 0.5 * die.size)
        return tones_of(cv2.resize(face if face.size else self.image, CLOSE_UP, interpolation=cv2.INTER_AREA), CLOSE_UP)
