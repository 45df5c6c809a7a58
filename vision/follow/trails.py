"""The loose detections that lead up to a die at rest, or away from it."""

from bisect import bisect
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from vision.follow.film import Moment
from vision.follow.observation import Detection
from vision.follow.thresholds import REST_S

FASTEST = 45  # die widths a second, for a die that is near its end
LONGEST_GAP_S, LONGEST_S = 0.45, 2.0
_TIME = attrgetter("t")


class Step(NamedTuple):
    moment: int
    row: int  # of the die, in that moment's table
    t: float
    die: Detection
    stride: float  # from the step before, in die widths


def trail_to(moments: Sequence[Moment], die: Detection, t: float) -> list[Step]:
    """Back in time, from when it came to its spot."""
    return _trail(moments, range(bisect(moments, t + REST_S, key=_TIME) - 1, -1, -1), die, t)


def trail_from(moments: Sequence[Moment], die: Detection, t: float) -> list[Step]:
    """On in time, from when it was last seen there."""
    return _trail(moments, range(bisect(moments, t, key=_TIME), len(moments)), die, t)


def _trail(moments: Sequence[Moment], order: range, last: Detection, t: float) -> list[Step]:
    steps: list[Step] = []
    for index in order:
        moment = moments[index]
        if (gap_s := abs(moment.t - t)) > LONGEST_GAP_S or (steps and abs(moment.t - steps[0].t) > LONGEST_S):
            break
        reach, best, merit = 1 + FASTEST * min(gap_s, 0.15), None, 0.0
        for row, die in enumerate(moment.loose):
            if (stride := die.apart(last)) < reach and die.score / (1.5 + stride) > merit:
                best, merit = (row, stride), die.score / (1.5 + stride)
        if best:
            last, t = moment.loose[best[0]], moment.t
            steps.append(Step(index, best[0], t, last, best[1]))
    return steps
