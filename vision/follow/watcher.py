"""The watcher: it waits for calm, looks, and says what happened since it last did."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

import numpy as np

from calibration import BoxPose, Rig, find_box
from vision.follow.change import Point, Shot, compare, identical, tones_of
from vision.follow.episode import Episode
from vision.follow.events import Image, Notice, Question, Sighting, Throw
from vision.follow.ledger import Entry, Ledger
from vision.follow.look import Look
from vision.follow.motion import Motion
from vision.follow.roll import QUESTIONS, Roll, make_roll
from vision.follow.stage import Stage, small_size
from vision.follow.toss import Toss, find_toss
from vision.reading import DieKind, Reading, SeenDie

FRAME_GAP_S = 1 / 35  # frames that come sooner are skipped
FIRST_LOOK_S = 0.09  # after the dice stop
LOOK_GAP_S = 0.15
QUIET_S = 0.25  # after anything else stops
SETTLED_S = 0.28  # a fair throw is called after this long at rest
PATIENCE_S = 0.8  # anything else waits longer: a die that leans may yet fall, and one that is lost roll back
RESTLESS_S = 8.0  # a picture that never steadies is read as it is
MOST_VOTES = 4
FIXTURE_S = 10.0  # what lies over the floor this long without moving is not a hand
BOX_LOST_S = 1.0
BOX_SHOWN = 0.9  # the share of the floor that must stay in the picture
MOMENTS = 4


class Eyes(Protocol):
    """What the watcher needs of a reader."""

    def read(self, image: Image, expect: int, pose: BoxPose | None = None) -> Reading: ...


class Watcher:
    """Give `see` each frame from one thread. The other methods may be called from any, and act on the next frame."""

    def __init__(
        self, die: DieKind, count: int, rig: Rig | None = None, readers: Callable[[DieKind], Eyes] | None = None
    ) -> None:
        self._die, self._count, self._rig = die, count, rig
        self._make_reader = readers or self._standard_reader
        self._readers = {die: self._make_reader(die)}
        self._orders: deque[Callable[[], None]] = deque()
        self._ledger = Ledger()
        self._shown: tuple[Entry, ...] = ()
        self._told = False  # whether the game has said which dice stand
        self._paused = self._box_lost = False
        self._shape: tuple[int, ...] = ()
        self._t = -math.inf

    def await_roll(self, die: DieKind, count: int, held: Sequence[int] = ()) -> None:
        """The game now wants `count` dice. `held` are the values that stand from this turn's last roll, if any."""
        self._orders.append(partial(self._await_roll, die, count, tuple(held)))

    def throw_again(self, dice: Sequence[int] = ()) -> None:
        """The table says that these dice of the last reading are to be thrown again, with any that were missing."""
        self._orders.append(partial(self._throw_again, tuple(dice)))

    def pause(self) -> None:
        self._orders.append(partial(setattr, self, "_paused", True))

    def resume(self) -> None:
        self._orders.append(partial(setattr, self, "_paused", False))

    def see(self, image: Image, t: float, small: Image | None = None) -> list[Sighting]:
        """Take a BGR frame from second `t`. `small` is the same view already shrunk, where a camera has one."""
        while self._orders:
            self._orders.popleft()()
        if self._paused:
            self._shape = ()
            return []
        if image.shape != self._shape or t < self._t:
            self._begin(image, t)
            return []
        if t - self._t < FRAME_GAP_S:
            return []
        self._t = t
        shot = Shot(t, tones_of(small if small is not None and small.ndim == 3 else image, self._size))
        self._motion.update(shot, self._stage)
        return self._look(image, shot) if self._is_due(t) else []

    def _standard_reader(self, die: DieKind) -> Eyes:
        from vision.reader import Reader  # the nets are not loaded for those who bring their own reader

        return Reader(die, self._rig)

    def _await_roll(self, die: DieKind, count: int, held: tuple[int, ...]) -> None:
        if die not in self._readers:
            self._readers[die] = self._make_reader(die)
        self._die, self._count, self._told = die, count, True
        self._ledger.hold(held)

    def _throw_again(self, dice: tuple[int, ...]) -> None:
        for index, entry in enumerate(self._shown):
            entry.stands &= index not in dice
        self._ledger.owed = self._count - sum(entry.stands for entry in self._shown)

    def _begin(self, image: Image, t: float) -> None:
        """Start from this frame, knowing nothing of how its dice came there."""
        if self._rig:
            self._rig.check(image)
        height, width = image.shape[:2]
        self._shape, self._t, self._size = image.shape, t, small_size((width, height), self._rig)
        shot = Shot(t, tones_of(image, self._size))
        pose = find_box(image, self._rig, self._rig.pose) if self._rig else None
        self._stage = Stage.of(shot.tones, self._size[0] / width, self._rig, pose)
        self._motion = Motion(shot)
        self._looks: list[Look] = []  # of a throw that is settling; they agree with one another
        self._toss: Toss | None = None
        self._glimpse: Roll | None = None
        self._looked_at, self._next_look = -math.inf, math.inf
        self._restless_since = self._box_missing_since = math.inf
        self._surveyed = False

    def _is_due(self, t: float) -> bool:
        motion = self._motion
        if motion.rolled_at > self._looked_at:
            return t - motion.rolled_at >= FIRST_LOOK_S
        return t >= self._next_look or (motion.stirred_at > self._looked_at and t - motion.stirred_at >= QUIET_S)

    def _look(self, image: Image, shot: Shot) -> list[Sighting]:
        if self._motion.rolled_at > self._looked_at:
            self._looks = []
        self._looked_at, self._next_look = shot.t, math.inf
        pose = self._find_box(image, shot)
        if self._rig and pose is None:
            return self._miss_box(shot)
        news: list[Sighting] = [Notice(shot.t, "box-found", "The box is back in view.")] if self._box_lost else []
        self._box_lost, self._box_missing_since = False, math.inf
        if news:
            self._motion.forget()
        elif self._surveyed and self._nothing_happened(shot):
            self._motion.forget()
            return []
        return news + self._weigh(self._read(image, shot, pose))

    def _nothing_happened(self, shot: Shot) -> bool:
        """A hand came and went, and nothing rolled: there is no need to read."""
        rolled = self._motion.rolled_at > self._motion.history[0].t
        return not rolled and identical(shot.tones, self._stage.plate)

    def _find_box(self, image: Image, shot: Shot) -> BoxPose | None:
        if self._rig is None:
            return None
        rig, known = self._rig, self._stage.pose
        pose = find_box(image, rig, known)
        if pose is None and not self._box_lost and not self._stage.shifted(compare(shot.tones, self._stage.plate), 0.6):
            pose = known  # arms hide its walls, but what shows of them has not moved
        return pose if pose and rig.in_view(pose) >= BOX_SHOWN * rig.in_view(rig.pose) else None

    def _miss_box(self, shot: Shot) -> list[Sighting]:
        self._next_look = shot.t + BOX_LOST_S / 2
        self._box_missing_since = min(self._box_missing_since, shot.t)
        if self._box_lost or shot.t - self._box_missing_since < BOX_LOST_S:
            return []
        self._box_lost = True
        return [Notice(shot.t, "box-lost", "I cannot see the whole box. Put it back under the camera.")]

    def _read(self, image: Image, shot: Shot, pose: BoxPose | None) -> Look:
        before = self._stage
        reading = self._readers[self._die].read(image, self._count, pose)
        stage = Stage.of(shot.tones, before.scale, self._rig, pose)
        if pose is None:
            sizes = [die.size * before.scale for die in reading.dice if die.size]
            stage = replace(stage, die=max(3.0, statistics.median(sizes)) if sizes else before.die)
            before = replace(before, die=stage.die)
        hands = np.zeros_like(stage.floor)
        if not before.shifted(change := compare(shot.tones, before.plate)):
            came, went = before.hands(shot.tones, change)
            before = before.with_plate(before.patched(before.plate, went, shot.tones))
            if shot.t - self._motion.stirred_at < FIXTURE_S:
                hands, stage = came, stage.with_plate(stage.patched(shot.tones, came, before.plate))
        self._stage = before
        dice = tuple(die for die in reading.dice if not stage.under(hands, self._point(die)))
        return Look(shot, image, replace(reading, dice=dice), stage, hands)

    def _weigh(self, look: Look) -> list[Sighting]:
        """Call the throw if the dice have been at rest for long enough, else plan another look."""
        t = look.shot.t
        if self._looks and not look.agrees_with(self._looks[-1]) and t - self._restless_since < RESTLESS_S:
            if len(self._looks) > 1 and self._glimpse and not self._glimpse.question and self._reached_in(look):
                return self._call(self._glimpse, t)
            self._looks = []
        if not self._looks:
            self._toss = self._find_toss(look)
        self._looks = [*self._looks[1 - MOST_VOTES :], look]
        roll = self._toss and make_roll(self._voted(), self._toss, self._ledger, self._count)
        if roll is None:
            return self._take_stock(look)

        self._motion.protect()
        self._restless_since = min(self._restless_since, t)
        at_rest = t - self._looks[0].shot.t + FIRST_LOOK_S
        if look.covered and not roll.plain and (roll.question or roll.reading.missing):
            self._looks = []  # the answer may be under the hand
            self._next_look = t + FIXTURE_S
            return []
        if len(roll.reading.dice) == self._count:
            self._glimpse = roll
        waited = t - max(self._motion.rolled_at, self._toss.end if self._toss else t)
        wanted = SETTLED_S if roll.plain else PATIENCE_S
        if len(self._looks) > 1 and waited >= wanted and at_rest >= wanted / 2:
            return self._call(roll, t)
        self._next_look = t + max(LOOK_GAP_S, min(wanted - waited, PATIENCE_S / MOST_VOTES))
        return []

    def _reached_in(self, look: Look) -> bool:
        return self._motion.stirred_at > self._looks[-1].shot.t and (
            look.covered or len(look.reading.dice) < len(self._looks[-1].reading.dice)
        )

    def _find_toss(self, look: Look) -> Toss | None:
        history = [shot for shot in self._motion.history if shot.t < look.shot.t]
        episode = Episode([*history, look.shot], self._stage, look.stage)
        now = [self._point(die) for die in look.reading.dice]
        return find_toss(episode, now, [self._point(entry.seen) for entry in self._ledger.in_view])

    def _voted(self) -> Reading:
        """The looks' joint reading, with the dice in the first look's order, which the toss refers to."""
        from vision.verdict import vote

        first = self._looks[0].reading
        if len(self._looks) == 1 or not first.dice:
            return first
        joint = vote([look.reading for look in self._looks], len(first.dice))
        nearest = (
            min(joint.dice or first.dice, key=lambda other: math.hypot(die.x - other.x, die.y - other.y))
            for die in first.dice
        )
        return replace(joint, dice=tuple(nearest))

    def _call(self, roll: Roll, t: float) -> list[Sighting]:
        look, toss, glimpse = self._looks[-1], self._toss, self._glimpse
        evidence = look.image, self._moments()
        news: list[Sighting] = []
        if toss and toss.after_another and self._count == 1 and roll.question is None:
            news.append(Question(t, "snatched", QUESTIONS["snatched"], (), Reading("unsure", (), 1), *evidence))
        if roll.question:
            options = roll.options
            if roll.question in ("snatched", "keepers") and glimpse and glimpse.question is None:
                options = tuple(dict.fromkeys([tuple(die.value for die in glimpse.reading.dice), *options]))
            news.append(Question(t, roll.question, roll.reading.note, options, roll.reading, *evidence))
        else:
            news.append(Throw(t, roll.reading, *evidence))
        self._ledger, self._shown = roll.ledger, roll.shown
        self._rest(look)
        self._told = True
        return news

    def _moments(self) -> tuple[Image, ...]:
        toss, history = self._toss, self._motion.history
        times = np.linspace(toss.start - 0.2, toss.end, MOMENTS) if toss else []
        shots = dict.fromkeys(min(history, key=lambda shot: abs(shot.t - t)) for t in times)
        return tuple(shot.picture() for shot in shots)

    def _take_stock(self, look: Look) -> list[Sighting]:
        """Nothing was thrown. Once hands are away and all is quiet, note where the dice have got to."""
        t = look.shot.t
        self._looks, self._glimpse, self._restless_since = [], None, math.inf
        if look.covered:
            self._next_look = max(t + QUIET_S, self._motion.stirred_at + FIXTURE_S)
            return []
        if t - self._motion.stirred_at < FIRST_LOOK_S:
            self._looked_at = self._motion.rolled_at  # and look again when the stir ends
            return []
        surveyed = self._surveyed
        new, turned = self._ledger.recognise(look.reading.dice)
        self._rest(look)
        placed = [entry for entry in new if entry.seen.status == "ok"]
        if not self._told:
            for entry in placed:
                entry.stands = True
        if not surveyed:
            return []
        if changed := next((entry for entry in turned if entry.stands or self._count == 1), None):
            return [Notice(t, "turned", f"A die was turned over. It still counts as {changed.value}.")]
        values = [entry.value for entry in self._ledger.in_view if entry in placed or entry.stands]
        if placed and len(values) == self._count:
            return [Notice(t, "placed", "That was not a throw, so it does not count.", tuple(values))]
        return []

    def _rest(self, look: Look) -> None:
        """Close the episode: this look is the view that the next one starts from."""
        self._stage, self._surveyed = look.stage, True
        self._looks, self._toss, self._glimpse, self._restless_since = [], None, None, math.inf
        self._looked_at = min(self._looked_at, look.shot.t)
        self._motion.forget()

    def _point(self, die: SeenDie) -> Point:
        return die.x * self._stage.scale, die.y * self._stage.scale
