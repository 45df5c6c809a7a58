"""A reading of the full picture, and the joint reading of several that agree."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration import Rig
from vision.follow.change import Mask, Point, foreignness, grown
from vision.follow.glimpse import Glimpse
from vision.follow.ledger import apart
from vision.follow.stage import Stage
from vision.reading import Array, Reading, SeenDie
from vision.verdict import vote

CLOSE_UP = (24, 24)
NOISE, STEADY = 1.5, 0.06  # close-ups of a still die differ by under so many grey levels plus this share of contrast
CHANGED = 0.1  # the share of the box's edges that may differ from the stage's before that is out of date


@dataclass(frozen=True, eq=False)
class Look:
    """`reading` leaves out dice that a hand touches. `stage` is this view with the hands taken out."""

    glimpse: Glimpse
    image: Array
    reading: Reading
    stage: Stage
    covered: bool  # a hand is over the floor
    stale: bool  # the stage before no longer shows the box, or the light, as they are

    @classmethod
    def of(cls, glimpse: Glimpse, image: Array, reading: Reading, rig: Rig | None, expect_hands: bool) -> "Look":
        before, tones = glimpse.stage, glimpse.shot.tones
        stage = Stage.of(tones, before.scale, rig, reading.pose)
        if rig is None:
            sizes = [die.size * before.scale for die in reading.dice if die.size]
            stage = replace(stage, die=max(3.0, statistics.median(sizes)) if sizes else before.die)
            glimpse = Glimpse(glimpse.shot, replace(before, die=stage.die))
        hands = _arrived(glimpse, stage) if expect_hands and not glimpse.upheaval else np.zeros_like(stage.floor)
        with_shadows = grown(hands | (glimpse.shade if hands.any() else 0), stage.die / 2)
        dice = tuple(die for die in reading.dice if not stage.near(hands, point_of(die, stage), 0.9))
        for die in dice:
            cv2.circle(with_shadows, np.round(point_of(die, stage)).astype(int).tolist(), round(stage.die), (0,), -1)
        stage = replace(stage, plate=np.where(with_shadows, before.plate, tones))
        rest = Glimpse(replace(glimpse.shot, tones=stage.plate), before) if hands.any() else glimpse
        stale = (
            rest.shift > CHANGED or bool((rest.shade & stage.floor).any()) or not 0.8 < stage.die / before.die < 1.25
        )
        return cls(glimpse, image, replace(reading, dice=dice), stage, bool(hands.any()), stale)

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


def _steady(now: Array, then: Array, leeway: float) -> bool:
    """Each row is first brought to the same brightness, which takes out dimming and flicker."""
    gains = (then.sum(axis=1) + 1) / (now.sum(axis=1) + 1)
    return bool((now * gains[:, None] - then).std() < leeway * (NOISE + STEADY * then.std()))


def point_of(die: SeenDie, stage: Stage) -> Point:
    return (die.x + 0.5) * stage.scale - 0.5, (die.y + 0.5) * stage.scale - 0.5


def voted(looks: Sequence[Look]) -> Reading:
    """The looks' joint reading, with the dice in the first look's order."""
    first = looks[0].reading
    if len(looks) == 1 or not first.dice:
        return first
    joint = vote([look.reading for look in looks], len(first.dice))
    nearest = (min(joint.dice, key=lambda other: math.hypot(die.x - other.x, die.y - other.y)) for die in first.dice)
    return replace(joint, dice=tuple(nearest))


def _arrived(glimpse: Glimpse, stage: Stage) -> Mask:
    """The bulky things over the floor that are in the frame, rather than in the plate that it was measured against.

    Of the two pictures of such a place, the one less like the felt has the thing in it.
    """
    arrived = np.zeros_like(stage.floor)
    if not (glimpse.hands & stage.floor).any():
        return arrived
    tones, plate = glimpse.shot.tones, glimpse.stage.plate
    bare = (stage.floor > glimpse.shade)[::4, ::4]
    bare = bare if bare.any() else stage.floor[::4, ::4] > 0
    count, labels = cv2.connectedComponents(glimpse.hands)
    for label in range(1, count):
        if (where := (labels == label) & (stage.floor > 0)).any():
            now, then = (foreignness(each[:, where], each[:, ::4, ::4][:, bare]) for each in (tones, plate))
            arrived[labels == label] = now > then
    return arrived
