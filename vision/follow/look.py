"""One reading of the full picture, checked against what the small frames show."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration import Rig
from vision.follow.change import Likeness, Mask, Point, foreignness, grown, likeness
from vision.follow.glimpse import Glimpse
from vision.follow.ledger import apart
from vision.follow.stage import Stage
from vision.reading import Array, Reading, SeenDie

CLOSE_UP = (24, 24)
NOISE, STEADY = 1.5, 0.06  # close-ups of a still die differ by under so many grey levels plus this share of contrast
CHANGED = 0.1  # the share of the box's edges that may differ from the stage's before that is out of date
HELD = 0.9  # die widths from a hand
LIKELY = 0.5
FOREIGN = 0.3  # the least share of a hand that is plainly not felt; a wall's shadow that has moved has less


@dataclass(frozen=True, eq=False)
class Look:
    """`reading` leaves out dice that a hand touches. `stage` is this view with the hands taken out."""

    glimpse: Glimpse
    image: Array
    reading: Reading
    stage: Stage
    covered: bool = False  # a hand is over the floor
    stale: bool = True  # the stage before no longer shows the box, or the light, as they are

    @classmethod
    def first(cls, glimpse: Glimpse, image: Array, reading: Reading, rig: Rig | None) -> "Look":
        """Taken at face value. Without a rig, the dice give the scale."""
        before = glimpse.stage
        stage = Stage.of(glimpse.shot.tones, before.scale, rig, reading.pose)
        if rig is None:
            sizes = [die.size * before.scale for die in reading.dice if die.confidence >= LIKELY]
            stage = replace(stage, die=max(3.0, statistics.median(sizes)) if sizes else before.die)
        return cls(glimpse, image, reading, stage)

    @classmethod
    def of(
        cls, glimpse: Glimpse, image: Array, reading: Reading, rig: Rig | None, known: Sequence[SeenDie],
        expect_hands: bool,
    ) -> "Look":  # fmt: skip
        """`known` are the dice of the last rest."""
        stage, before = cls.first(glimpse, image, reading, rig).stage, glimpse.stage
        if rescaled := not 0.8 < stage.die / before.die < 1.25:
            glimpse = Glimpse(glimpse.shot, replace(before, die=stage.die))
        hands = _arrived(glimpse, stage) if expect_hands and not glimpse.upheaval else np.zeros_like(stage.floor)
        dice = [die for die in reading.dice if not stage.near(hands, point_of(die, stage), HELD)]
        bare = glimpse
        if hands.any():
            hidden = grown(hands | glimpse.shade, stage.die / 2)
            for die in dice:
                cv2.circle(hidden, np.round(point_of(die, stage)).astype(int).tolist(), round(stage.die), (0,), -1)
            stage = replace(stage, plate=np.where(hidden, before.plate, stage.plate))
            bare = Glimpse(replace(glimpse.shot, tones=stage.plate), glimpse.stage)
        stale = rescaled or bare.shift > CHANGED or bool((bare.shade & stage.floor).any())
        dice = dice if stale else _where_nothing_changed(glimpse, dice, known)
        return cls(glimpse, image, replace(reading, dice=tuple(dice)), stage, bool(hands.any()), stale)

    @property
    def t(self) -> float:
        return self.glimpse.t

    def agrees_with(self, earlier: "Look", leeway: float) -> bool:
        """Whether the same dice lie in the same way. Only the full picture shows a die that spins or rocks."""
        dice = self.reading.dice
        return len(dice) == len(earlier.reading.dice) and all(
            any(apart(die, other) < 0.3 for other in dice)
            and _steady(self._close_up(die), earlier._close_up(die), leeway)
            for die in earlier.reading.dice
        )

    def _close_up(self, die: SeenDie) -> Array:
        side = max(2, round(1.2 * die.size))
        face = cv2.getRectSubPix(self.image, (side, side), (die.x, die.y))
        return np.asarray(cv2.blur(cv2.resize(face, CLOSE_UP, interpolation=cv2.INTER_AREA).mean(axis=2), (2, 2)))


def point_of(die: SeenDie, stage: Stage) -> Point:
    return (die.x + 0.5) * stage.scale - 0.5, (die.y + 0.5) * stage.scale - 0.5


def _steady(now: Array, then: Array, leeway: float) -> bool:
    """Each row is first brought to the same brightness, which takes out dimming and flicker."""
    gains = (then.sum(axis=1) + 1) / (now.sum(axis=1) + 1)
    return bool((now * gains[:, None] - then).std() < leeway * (NOISE + STEADY * then.std()))


def _where_nothing_changed(glimpse: Glimpse, dice: Sequence[SeenDie], known: Sequence[SeenDie]) -> list[SeenDie]:
    """Where the picture is as it was, a die that the reader misses is still there, and a doubtful new one is not."""
    stage = glimpse.stage

    def alone_and_unchanged(die: SeenDie, others: Sequence[SeenDie]) -> bool:
        return not any(apart(die, other) < 0.5 for other in others) and Likeness.SAME is likeness(
            glimpse.shot.tones, stage.plate, point_of(die, stage), 0.7 * stage.die
        )

    real = [die for die in dice if die.confidence >= LIKELY or not alone_and_unchanged(die, known)]
    return real + [die for die in known if die.confidence >= LIKELY and alone_and_unchanged(die, dice)]


def _arrived(glimpse: Glimpse, stage: Stage) -> Mask:
    """The bulky things over the floor that are in the frame, rather than in the plate that it was measured against.

    Of the two pictures of such a place, the one less like the felt has the thing in it.
    """
    arrived = np.zeros_like(stage.floor)
    if not (glimpse.hands & stage.floor).any():
        return arrived
    pictures = glimpse.shot.tones, glimpse.stage.plate
    felt = (stage.floor > glimpse.shade)[::4, ::4]
    felt = felt if felt.any() else stage.floor[::4, ::4] > 0
    count, labels = cv2.connectedComponents(glimpse.hands)
    for label in range(1, count):
        if (where := (labels == label) & (stage.floor > 0)).any():
            now, then = (foreignness(each[:, where], each[:, ::4, ::4][:, felt]) for each in pictures)
            arrived[labels == label] = now > max(then, FOREIGN)
    return arrived
