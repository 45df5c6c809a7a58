"""When dice last rolled, and when hands were last over the floor."""

import math

import cv2
import numpy as np

from vision.follow.observation import Observation
from vision.follow.thresholds import FREE, HANDS_AWAY_S, PARKING_S, REST_S
from vision.reading import Array

HAND_AREA = 2.0  # in die widths squared; less than this over the floor can hide nothing
FADING_S = 0.3  # a parked hand that leaves is soon forgotten


class Activity:
    """What covers the same place for long is parked, and no hand: a tower, a standing cup, an arm at rest."""

    def __init__(self, visits: int = 0) -> None:
        self.t = self.changed_at = self.rolled_at = self.came_at = self.hand_at = -math.inf
        self.visits = visits  # how often hands have left the floor
        self.hands: Array = np.empty(0)  # how much of each cell they cover, from 0 to 255
        self._parked: Array = np.empty(0)

    def update(self, observation: Observation, floor: Array, die_px: float) -> None:
        """`floor` says which cells of the observation's maps show the floor."""
        cover, seconds, were_away = observation.maps[..., 0].astype(np.float32), observation.t - self.t, self.hands_away
        if self._parked.shape != cover.shape:
            self._parked, seconds = cover.copy(), 0
        cv2.accumulateWeighted(cover, self._parked, 1 - math.exp(-seconds / PARKING_S))
        self._parked = np.minimum(self._parked, cover + (self._parked - cover) * math.exp(-seconds / FADING_S))
        self.t, self.hands = observation.t, np.maximum(cover - self._parked, 0).astype(np.uint8)
        present = np.count_nonzero(floor & (self.hands > 127)) * math.prod(observation.cell) > HAND_AREA * die_px**2
        if present and self.hand_at < math.inf:
            self.came_at = self.t
        self.hand_at = math.inf if present else min(self.hand_at, self.t)
        self.visits += self.hands_away and not were_away
        if observation.fresh:
            self.changed_at = self.t
        if any(die.moves and die.free > FREE for die in observation.dice):
            self.stir()

    def stir(self) -> None:
        self.rolled_at = self.t

    @property
    def rolling(self) -> bool:
        return self.t - self.rolled_at < REST_S

    @property
    def hands_away(self) -> bool:
        return not self.t - self.hand_at < HANDS_AWAY_S

    @property
    def quiet(self) -> bool:
        return self.hands_away and self.t - self.rolled_at >= HANDS_AWAY_S
