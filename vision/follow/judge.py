"""Four chances, each from a small model that `python -m vision.training.judge` fits on simulated play."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from vision.follow import features
from vision.follow.activity import Activity
from vision.follow.box import BoxFollower
from vision.follow.ledger import KnownDie
from vision.follow.rest import RestingDie
from vision.follow.tracker import Track
from vision.nets import perceptron

JudgeModel = Literal["thrown", "same", "knocked", "flight"]


class Flight(NamedTuple):
    """The chances that something was thrown, that a die went out, and that a hand took one."""

    thrown: float = 0.0
    out: float = 0.0
    taken: float = 0.0


class Judge:
    def thrown(self, die: RestingDie, dice: Sequence[RestingDie]) -> float:
        """That a die which is new to the floor was thrown there, and not set down."""
        return _chances("thrown", features.thrown(die, dice))[0]

    def same(self, known: KnownDie, die: RestingDie, rest: features.Rest) -> float:
        """That this is the known die: left alone, slid, carried, turned or knocked, but not thrown.

        Two such dice that show the same face may stand for each other.
        """
        return _chances("same", features.same(known, die, rest))[0]

    def knocked(self, keeper: KnownDie, gone: Sequence[KnownDie], loose: Sequence[RestingDie]) -> float:
        """That this one of the dice that are gone from their spots is among the loose ones, but was not thrown."""
        return _chances("knocked", features.knocked(keeper, gone, loose))[0]

    def flight(self, activity: Activity, box: BoxFollower, tracks: Sequence[Track], landed: int) -> Flight:
        return Flight(*_chances("flight", features.flight(activity, box, tracks, landed)))


def _chances(model: JudgeModel, evidence: Sequence[float]) -> list[float]:
    chances: list[float] = perceptron.chances("judge", model, evidence).tolist()
    return chances
