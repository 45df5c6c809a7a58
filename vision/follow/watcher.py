"""The watcher: frames go through the detector to the caller, and the game's orders are passed on between them."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

import numpy as np

from calibration import BoxPose, Rig
from vision.follow.box import BoxFollower
from vision.follow.caller import Caller
from vision.follow.detector import Detector
from vision.follow.events import Image, Notice, Rest, Sighting, Throw
from vision.follow.follower import Follower
from vision.follow.judge import judge
from vision.follow.observation import Detection
from vision.follow.standing import Standing
from vision.follow.thresholds import FRAME_GAP_S
from vision.lie.fouls import with_box_lost
from vision.reader import Reader
from vision.reading import DieKind, SeenDie, Spot

USUAL_DIE = 1 / 25  # of the picture's width, for want of a rig


class DiceReader(Protocol):
    """What the watcher needs of a reader. The watcher keeps its `rig` and `mirrored` up to date."""

    rig: Rig | None
    mirrored: float

    def read_at(
        self, image: Image, spots: Sequence[Spot], expect: int, pose: BoxPose | None, search: bool
    ) -> Sequence[SeenDie]: ...


class Watcher:
    """Call `see` and `finish` from one thread. The other methods may be called from any, and act on the next frame."""

    def __init__(
        self, die: DieKind, count: int, rig: Rig | None = None, readers: Callable[[DieKind], DiceReader] | None = None
    ) -> None:
        self._die = die
        self._make_reader = readers or partial(Reader, rig=rig)
        self._readers = {die: self._make_reader(die)}
        self._box, self._detector = BoxFollower(rig), Detector()
        self._caller = Caller(count, Follower(self._read, self._box, judge), self._box)
        self._orders: deque[Callable[[], None]] = deque()
        self._paused = False
        self._unlearned: Throw | None = None
        self._die_px: float | None = None
        self._shape: tuple[int, ...] = ()
        self._t = -math.inf

    @property
    def rig(self) -> Rig | None:
        """As it is now. It is bettered by each throw."""
        return self._box.rig

    @property
    def rest(self) -> Rest | None:
        """The dice as they last lay still, whether they had been thrown or not."""
        return self._caller.rest

    def await_roll(
        self,
        die: DieKind,
        count: int,
        held: Sequence[int] = (),
        *,
        doubted: Sequence[int] = (),
        owed: int = 0,
        spent: bool = False,
        aside: bool = False,
    ) -> None:
        """The game now wants `count` dice. `held` are the values that stand from this turn's last roll, if any.

        After a foul, `owed` dice are to be thrown again and `held` are those that stand. `doubted` are others that
        may. `spent` says that `held` was a turn's last roll, and `aside` that the game scores only the dice thrown.
        """
        self._orders.append(partial(self._change_die, die))
        wanted = partial(replace, count=count, owed=owed, spent=spent, aside=aside)
        self._orders.append(partial(self._change_standing, lambda old: wanted(old.holding(held, doubted))))

    def throw_again(self, dice: Sequence[int] = ()) -> None:
        """The table says that these dice of the last reading are to be thrown again, with any that were missing."""
        self._orders.append(partial(self._change_standing, lambda old: old.owing(dice)))

    def vouch(self, dice: Sequence[SeenDie], counted: bool = True) -> None:
        """The table has counted the dice of a reading, even those in doubt or called foul; or has taken that back."""
        self._orders.append(partial(self._box.vouch, dice, counted))

    def glance(self) -> None:
        """Ask, with a question of the kind "lying", about any whole roll that lies in the box now."""
        self._orders.append(partial(setattr, self._caller, "glancing", True))

    def restart(self) -> None:
        """The camera has been blind, so nothing is known of how the next frame's dice came there."""
        self._orders.append(partial(setattr, self, "_shape", ()))

    def pause(self) -> None:
        self._orders.append(partial(setattr, self, "_paused", True))

    def resume(self) -> None:
        self._orders.append(partial(setattr, self, "_paused", False))

    def see(self, image: Image, t: float, small: Image | None = None) -> list[Sighting]:
        """Take a BGR frame from second `t`. `small` is the same view already shrunk, where a camera has one."""
        notices = self._learn()
        while self._orders:
            self._orders.popleft()()
        return [*notices, *self._follow(image, t, small)]

    def finish(self) -> list[Sighting]:
        """The footage has ended. Calls a throw that has been read, without waiting to see that it stays."""
        return [*self._learn(), *([] if self._paused else self._caller.finish())]

    def _follow(self, image: Image, t: float, small: Image | None) -> list[Sighting]:
        if self._paused:
            self._shape = ()
            return []
        if image.shape != self._shape or t < self._t:
            self._begin(image)
        elif t - self._t < FRAME_GAP_S:
            return []
        self._t = t
        sightings = self._caller.see(self._detector.observe(image if small is None else small, t), image)
        self._unlearned = next((sighting for sighting in sightings if isinstance(sighting, Throw)), None)
        return sightings

    def _learn(self) -> list[Notice]:
        """From the last frame's throw, which did not wait for this."""
        throw, self._unlearned = self._unlearned, None
        if not throw:
            return []
        self._learn_scale(throw)
        return self._box.learn(throw)

    def _change_standing(self, change: Callable[[Standing], Standing]) -> None:
        self._caller.standing = change(self._caller.standing)

    def _change_die(self, die: DieKind) -> None:
        if die not in self._readers:
            self._readers[die] = self._make_reader(die)
        if die != self._die:
            self._die, self._shape = die, ()  # what has been read was read as the other kind

    def _begin(self, image: Image) -> None:
        if self.rig:
            rig = self._box.rig = self.rig.suited(image)
            self._die_px = rig.die_pixels(rig.pose)
        self._shape = image.shape
        self._detector.start((image.shape[1], image.shape[0]), self._die_px)
        self._caller.restart(self._die_px or image.shape[1] * USUAL_DIE)

    def _learn_scale(self, throw: Throw) -> None:
        """Without a rig, the first throw tells the detector how large the dice are."""
        if self._die_px is None and throw.reading.verdict == "ok":
            self._die_px = statistics.median(die.size for die in throw.reading.dice if die.size)
            self._detector.start((self._shape[1], self._shape[0]), self._die_px)

    def _read(self, image: Image, dice: Sequence[Detection], expect: int, search: bool) -> Sequence[SeenDie]:
        reader, rig, pose = self._readers[self._die], self.rig, self._box.pose
        reader.rig, reader.mirrored = rig, self._box.learning.mirrored
        seen = reader.read_at(np.asarray(image), [die[:3] for die in dice], expect, pose, search)
        return [with_box_lost(die, rig, pose) for die in seen] if rig and pose and not self._box.found else seen
