"""Plays a recording to the follower, with the truth in place of the reader, the box finder and the game."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from hardware.simulator.render.arrays import Rng
from vision.follow import Notice, Sighting
from vision.follow.box import BoxFollower
from vision.follow.caller import Caller
from vision.follow.clues import Case
from vision.follow.evidence import Evidence
from vision.follow.explain import explain
from vision.follow.explanation import Explanation
from vision.follow.follower import Follower
from vision.follow.judge import Chances
from vision.follow.observation import Detection, Observation
from vision.follow.standing import Standing
from vision.reading import Array, SeenDie
from vision.training.recording import Act, Recording, TrueDie, Truth

PATIENCE_S = 2.5
NO_LIFE = -1, 0


@dataclass(frozen=True)
class Hardship:
    """What makes a playback harder than the film was."""

    rig: bool = True
    game: bool = True
    doubt: float = 0  # the share of readings that are unsure guesses, and of false spots that are read as dice
    gap_s: float = 0  # the least time between frames
    muddle: float = 0  # the share of acts that follow a restart, and of those in which the game is mistaken

    @classmethod
    def random(cls, rng: Rng) -> "Hardship":
        gap_s = rng.uniform(0.03, 0.2) if rng.random() < 0.6 else 0
        return cls(rng.random() < 0.75, rng.random() < 0.65, rng.uniform(0, 0.12), gap_s, 0.04)


class _TrueBox(BoxFollower):
    def find(self, image: Array, observation: Observation) -> bool:
        pose = _truth(image).pose
        if self.pose and not np.allclose(pose.rotation, self.pose.rotation, atol=1e-3):
            self.pose = pose
        return True


class _Frame:
    """Stands in for a picture, and is blank."""

    def __init__(self, truth: Truth) -> None:
        self.truth = truth

    def __array__(self, *_: object, **__: object) -> Array:
        return np.zeros((2, 2, 3), np.uint8)


def _truth(image: Array) -> Truth:
    return cast(_Frame, image).truth


def _is_at(die: SeenDie, spot: Detection) -> bool:
    return spot.apart(Detection(die.x, die.y, die.size, 1)) < 0.7


def _likeness(before: Array, now: Array, spot: Detection, faint: float = 0) -> float:
    was, is_now = ([die for die in _truth(frame).dice if _is_at(die, spot)] for frame in (before, now))
    if not (was and is_now):
        return math.nan
    return float(any(math.dist((one.x, one.y), (other.x, other.y)) < 0.1 * one.size for one in was for other in is_now))


class Playback:
    def __init__(
        self, recording: Recording, rng: Rng, hardship: Hardship, judge: Callable[[Case], Chances],
        explain: Callable[[Standing, Evidence], Explanation] = explain,
    ) -> None:  # fmt: skip
        self._recording, self._rng, self._hardship = recording, rng, hardship
        box = _TrueBox(recording.rig if hardship.rig and recording.walls else None)
        self.caller = Caller(recording.count, Follower(self._read, box, judge, _likeness), box, explain)
        self._t = self._called_at = self._uncalled_until = -np.inf
        self._last_roll: tuple[int, ...] = ()
        self.overrun = False  # whether the game takes the turn for over, and it is not
        self._faces = max(
            (len(die.odds) for act in recording.acts for *_, truth in act.frames for die in truth.dice), default=6
        )
        self._restart()

    def play(self, act: Act) -> Iterator[Sighting]:
        """The game moves on when a throw has been called, or after a while if it is not."""
        held, rng = act.held if self._hardship.game else None, self._rng
        if rng.random() < self._hardship.muddle and self._uncalled_until < self._t:
            self._restart()
        for observation, (_, _, truth) in zip(act.observations, act.frames, strict=True):
            if held is not None and observation.t > self._uncalled_until:
                self._await_roll(held)
                held = None
            if observation.t - self._t >= self._hardship.gap_s * rng.uniform(0.5, 1.5):
                self._t = observation.t
                for sighting in self.caller.see(observation, cast(Array, _Frame(truth))):
                    if not isinstance(sighting, Notice):
                        self._called_at, self._uncalled_until = sighting.t, -np.inf
                    yield sighting
        if act.outcome:
            self._last_roll = act.outcome.values
            if self._called_at < min(act.thrown.values(), default=np.inf):
                self._uncalled_until = act.outcome.t + PATIENCE_S

    def _restart(self) -> None:
        self.caller.restart(self._recording.rig.die_pixels(self._recording.rig.pose))

    def _await_roll(self, held: tuple[int, ...]) -> None:
        """Between turns the game may not know yet that one is over. Now and then it takes one for over that is not."""
        rng, spent, mid_turn = self._rng, False, bool(held)
        if not held and self._recording.count > 1 and rng.random() < 0.6:
            held, spent = self._last_roll, rng.random() < 0.7
        elif rng.random() < self._hardship.muddle:
            held, spent = (held, True) if rng.random() < 0.5 else ((), False)
        self.overrun = spent and mid_turn
        self.caller.standing = replace(self.caller.standing.holding(held), owed=0, spent=spent and bool(held))

    def _read(self, image: Array, spots: Sequence[Detection], expect: int, search: bool) -> list[SeenDie]:
        dice, rng = _truth(image).dice, self._rng
        near = [die for die in dice if any(_is_at(die, spot) for spot in spots)]
        false = [spot for spot in spots if not any(_is_at(die, spot) for die in dice)]
        imagined = [self._imagined(spot) for spot in false if rng.random() < self._hardship.doubt]
        return [*(self._doubted(die) for die in (dice if search and len(near) < expect else near)), *imagined]

    def _doubted(self, die: SeenDie) -> SeenDie:
        rng = self._rng
        die = replace(die, x=die.x + rng.normal(0, 0.03) * die.size, y=die.y + rng.normal(0, 0.03) * die.size)
        if not (self._hardship.rig and self._recording.walls):
            die = replace(die, status="ok")
        if rng.random() >= self._hardship.doubt:
            return die
        odds = rng.dirichlet(0.2 + rng.uniform(1, 8) * np.array(die.odds)) * rng.uniform(0.3, 1) ** rng.random()
        status = "unsure" if die.status == "ok" else die.status
        return replace(die, value=int(odds.argmax()) + 1, status=status, confidence=odds.max(), odds=tuple(odds))

    def _imagined(self, spot: Detection) -> SeenDie:
        odds = self._rng.dirichlet(np.full(self._faces, 0.15)) * self._rng.random() ** 2
        return TrueDie(int(odds.argmax()) + 1, "unsure", *spot[:2], odds.max(), spot.size, tuple(odds), life=NO_LIFE)
