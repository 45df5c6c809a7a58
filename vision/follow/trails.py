"""The loose detections that lead up to a die at rest, or away from it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vision.follow.film import Moment
from vision.follow.observation import Detection
from vision.follow.thresholds import REST_S

FASTEST = 45  # die widths a second, for a die that is near its end
LONGEST_GAP_S = 0.45


class Step(NamedTuple):
    moment: int
    t: float
    die: Detection
    stride: float  # from the step before, in die widths


def trail_to(moments: Sequence[Moment], die: Detection, t: float) -> list[Step]:
    """Back in time, from when it came to its spot."""
    return _trail((each for each in reversed(list(enumerate(moments))) if each[1].t <= t + REST_S), die, t)


def trail_from(moments: Sequence[Moment], die: Detection, t: float) -> list[Step]:
    """On in time, from when it was last seen there."""
    return _trail((each for each in enumerate(moments) if each[1].t > t), die, t)


def _trail(moments: Iterable[tuple[int, Moment]], last: Detection, t: float) -> list[Step]:
    steps = []
    for index, moment in moments:
        if (gap_s := abs(moment.t - t)) > LONGEST_GAP_S:
            break
        near = (die for die in moment.loose if die.apart(last) < 1 + FASTEST * min(gap_s, 0.15))
        if die := max(near, key=lambda die: die.score / (1.5 + die.apart(last)), default=None):
            steps.append(Step(index, moment.t, die, die.apart(last)))
            last, t = die, moment.t
    return steps
