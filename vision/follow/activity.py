"""When dice last rolled and hands were last over the floor."""

import math
from collections import deque

import numpy as np

from vision.follow.thresholds import FREE, HANDS_AWAY_S, PARKED_S, REST_S
from vision.follow.tracker import Moment
from vision.reading import Array

MOST_MOMENTS = 150
HAND_AREA = 2.0  # in die widths squared; less than this over the floor can hide nothing


class Activity:
    def __init__(self) -> None:
        self.t = self.changed_at = self.rolled_at = self.hand_at = -math.inf
        self.flight: deque[Moment] = deque(maxlen=MOST_MOMENTS)  # those with loose dice, since the last account
        self._stirred_at: Array = np.empty(0)  # for each cell; what looks like a hand but never moves is none

    def update(self, moment: Moment, floor: Array, die_px: float) -> None:
        """`floor` says which cells of the observation's maps show the floor."""
        observation = moment.observation
        self.t = observation.t
        if self._stirred_at.shape != floor.shape:
            self._stirred_at = np.full(floor.shape, -math.inf)
        if observation.fresh:
            self.changed_at = self._stirred_at[observation.maps[..., 2] > 0] = self.t
        hand = floor & (observation.maps[..., 0] > 127) & (self._stirred_at > self.t - PARKED_S)
        present = np.count_nonzero(hand) * math.prod(observation.cell) > HAND_AREA * die_px**2
        self.hand_at = math.inf if present else min(self.hand_at, self.t)
        if any(die.moves and die.free > FREE for die in observation.dice):
            self.rolled_at = self.t
        if any(die.free > FREE / 3 for die in moment.loose):
            self.flight.append(moment)

    @property
    def rolling(self) -> bool:
        return self.t - self.rolled_at < REST_S

    @property
    def hands_away(self) -> bool:
        return self.t - self.hand_at >= HANDS_AWAY_S

    @property
    def quiet(self) -> bool:
        return self.hands_away and self.t - self.rolled_at >= HANDS_AWAY_S
