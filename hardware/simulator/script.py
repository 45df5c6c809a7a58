"""What happens when. Acts write it ahead of time, and the camera reads it as time passes."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from hardware.simulator.props import FlatCup, FlatHand
from hardware.simulator.render import Die
from hardware.simulator.render.arrays import Array
from hardware.simulator.scene import Scene

Value = TypeVar("Value")
MOST_DICE = 12
SHUTTER_S = 0.012
STREAK_MM = 0.6  # a die that goes this far while the shutter is open is a blur


class Keyframes(Generic[Value]):
    """One thing's past and future. It is written and read in time order, by one thread each."""

    def __init__(self, first: Value) -> None:
        self.last = first  # once everything written so far has happened
        self._moves: deque[tuple[float, float, Callable[[float], Value], Value]] = deque()
        self.set(-math.inf, first)

    def set(self, t: float, value: Value) -> None:
        self.move(t, t, lambda _: value)

    def move(self, start: float, end: float, path: Callable[[float], Value]) -> None:
        """Follow a path from 0 to 1, and stay at its end."""
        self.last = path(1)
        self._moves.append((start, end, path, self.last))

    def moving(self, t: float) -> bool:
        while len(self._moves) > 1 and self._moves[1][0] <= t:
            self._moves.popleft()
        return t < self._moves[0][1]

    def at(self, t: float) -> Value:
        moving = self.moving(t)
        start, end, path, last = self._moves[0]
        return path(max(0, t - start) / (end - start)) if moving and start < end else last


@dataclass(frozen=True)
class Haze:
    """What passing faults do to the whole picture."""

    gain: float = 1.0
    bands: float = 0.0  # the depth of mains flicker
    blur_px: float = 0.0


class DrawnInstant(NamedTuple):
    t: float
    scene: Scene
    scene_moving: bool
    dice: tuple[Die, ...]
    streaks: tuple[tuple[Die, Array], ...]  # the quick dice, and how far they go while the shutter is open
    props: tuple[FlatHand | FlatCup, ...]
    haze: Haze


class Script:
    def __init__(self, scene: Scene) -> None:
        self.now = 0.0
        self.scene = Keyframes(scene)
        self.dice = [Keyframes[Die | None](None) for _ in range(MOST_DICE)]
        self.hand = Keyframes[FlatHand | None](None)
        self.cup = Keyframes[FlatCup | None](None)
        self.haze = Keyframes(Haze())

    def at(self, t: float) -> DrawnInstant:
        self.now = t
        dice, streaks = [], []
        for track in self.dice:
            if die := track.at(t):
                earlier = track.at(t - SHUTTER_S) if track.moving(t) else None
                streak = die.position - (earlier or die).position
                if self.scene.moving(t) or math.hypot(*streak) > STREAK_MM:
                    streaks.append((die, streak))
                else:
                    dice.append(die)
        props = tuple(prop for prop in (self.cup.at(t), self.hand.at(t)) if prop)
        return DrawnInstant(
            t, self.scene.at(t), self.scene.moving(t), tuple(dice), tuple(streaks), props, self.haze.at(t)
        )
