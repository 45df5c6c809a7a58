"""Plays a recording to the follower, with the truth in place of the reader and the box finder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from hardware.simulator.render.arrays import Rng
from vision.follow import Notice, Sighting
from vision.follow.box import BoxFollower
from vision.follow.follower import Follower
from vision.follow.judge import Judge
from vision.follow.observation import Detection, Observation
from vision.reading import Array, SeenDie
from vision.training.recording import Gesture, Recording, Truth

PATIENCE_S = 1.5


class _TrueBox(BoxFollower):
    def find(self, image: Array, observation: Observation) -> bool:
        self.pose = _truth(image).pose if self.rig else None
        return True


class _Frame:
    """Stands in for a picture, and is blank."""

    def __init__(self, truth: Truth) -> None:
        self.truth = truth

    def __array__(self, *_: object, **__: object) -> Array:
        return np.zeros((2, 2, 3), np.uint8)


def _truth(image: Array) -> Truth:
    return cast(_Frame, image).truth


class Playback:
    """`doubt` is the share of readings that are unsure guesses, and `gap_s` the least time between frames."""

    def __init__(
        self, recording: Recording, judge: Judge, rng: Rng, *, rig: bool = True, game: bool = True, doubt: float = 0,
        gap_s: float = 0,
    ) -> None:  # fmt: skip
        self._recording, self._rng, self._game, self._doubt, self._gap_s = recording, rng, game, doubt, gap_s
        self._box = _TrueBox(recording.rig if rig else None)
        self.follower = Follower(recording.count, self._read, self._box, judge)
        self.follower.restart(recording.rig.die_pixels(recording.rig.pose))
        self._t = self._called_at = self._uncalled_until = -np.inf

    def play(self, act: Gesture) -> Iterator[Sighting]:
        """The game moves on when a throw has been called, or after a while if it is not."""
        held = act.held if self._game else None
        for observation, (_, _, truth) in zip(act.observations, act.frames, strict=True):
            if held is not None and observation.t > self._uncalled_until:
                self.follower.await_roll(self._recording.count, held)
                held = None
            if observation.t - self._t >= self._gap_s * self._rng.uniform(0.5, 1.5):
                self._t = observation.t
                for sighting in self.follower.see(observation, cast(Array, _Frame(truth))):
                    self._called_at = self._called_at if isinstance(sighting, Notice) else sighting.t
                    self._uncalled_until = self._uncalled_until if isinstance(sighting, Notice) else -np.inf
                    yield sighting
        if act.outcome and self._called_at < min(act.thrown.values(), default=np.inf):
            self._uncalled_until = act.outcome.t + PATIENCE_S

    def _read(self, image: Array, spots: Sequence[Detection], expect: int, search: bool) -> list[SeenDie]:
        dice = _truth(image).dice
        near = [die for die in dice if any(spot.apart(Detection(die.x, die.y, die.size, 1)) < 0.7 for spot in spots)]
        return [self._doubted(die) for die in (dice if search and len(near) < expect else near)]

    def _doubted(self, die: SeenDie) -> SeenDie:
        if self._rng.random() >= self._doubt:
            return die
        odds = self._rng.dirichlet(0.3 + 1.5 * np.array(die.odds)) * self._rng.uniform(0.3, 0.95)
        status = "unsure" if die.status == "ok" else die.status
        return replace(die, value=int(odds.argmax()) + 1, status=status, confidence=odds.max(), odds=tuple(odds))
