"""The watcher: it waits for calm, looks, and says what happened since it last did."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

import numpy as np

from calibration import BoxPose, Rig
from vision.follow.box import LOST_S, BoxFollower
from vision.follow.change import Shot, identical, tones_of
from vision.follow.episode import Episode
from vision.follow.events import Image, Notice, Question, Sighting, Throw
from vision.follow.glimpse import Glimpse
from vision.follow.ledger import Entry, Ledger
from vision.follow.look import Look, point_of, voted
from vision.follow.motion import Motion
from vision.follow.roll import QUESTIONS, Roll, make_roll
from vision.follow.stage import Stage, small_size
from vision.follow.toss import Toss, find_fall, find_toss
from vision.reader import Reader
from vision.reading import DieKind, Reading

FRAME_GAP_S = 0.039  # frames that come sooner are skipped
FIRST_LOOK_S = 0.09  # after the dice stop
LOOK_GAP_S = 0.12
QUIET_S = 0.24  # after anything else stops
QUIET_FLOOR_S = 0.8  # or after the floor is still, whatever goes on around it
SETTLED_S = 0.26  # a fair throw is called after this long at rest
PATIENCE_S = 0.9  # anything else waits longer: a die that leans may yet fall, and one that is lost roll back
RESTLESS_S = 8.0  # a picture that never steadies is read as it is
FIXTURE_S = 10.0  # what lies over the floor this long without moving is not a hand
MOST_VOTES = 4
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
        self._make_reader = readers or partial(Reader, rig=rig)
        self._readers = {die: self._make_reader(die)}
        self._box = BoxFollower(rig) if rig else None
        self._orders: deque[Callable[[], None]] = deque()
        self._ledger = Ledger()
        self._shown: tuple[Entry, ...] = ()
        self._in_game = False  # whether a game says which dice stand; without one, any that lie in the box do
        self._paused = self._glancing = False
        self._shape: tuple[int, ...] = ()
        self._t = -math.inf

    def await_roll(self, die: DieKind, count: int, held: Sequence[int] = ()) -> None:
        """The game now wants `count` dice. `held` are the values that stand from this turn's last roll, if any."""
        self._orders.append(partial(self._await_roll, die, count, tuple(held)))

    def throw_again(self, dice: Sequence[int] = ()) -> None:
        """The table says that these dice of the last reading are to be thrown again, with any that were missing."""
        self._orders.append(partial(self._throw_again, tuple(dice)))

    def glance(self) -> None:
        """Ask, with a question of the kind "lying", about any whole roll that lies in the box now."""
        self._orders.append(partial(setattr, self, "_glancing", True))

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
        fresh = image.shape != self._shape or t < self._t
        if not fresh and t - self._t < FRAME_GAP_S:
            return []
        if fresh and self._rig:
            self._rig.check(image)
        self._size = small_size((image.shape[1], image.shape[0]), self._rig) if fresh else self._size
        self._shape, self._t = image.shape, t
        shot = Shot(t, tones_of(image if small is None else small, self._size))
        if fresh:
            self._begin(image, shot)
        self._motion.update(shot)
        return self._look(image, shot) if fresh or self._is_due(t) else []

    def finish(self) -> list[Sighting]:
        """The footage has ended. Calls a throw that has been read, without waiting to see that it stays."""
        return self._call(self._unconfirmed, self._t) if self._shape and self._looks and self._unconfirmed else []

    def _await_roll(self, die: DieKind, count: int, held: tuple[int, ...]) -> None:
        if die not in self._readers:
            self._readers[die] = self._make_reader(die)
        self._die, self._count, self._in_game = die, count, True
        self._ledger.hold(held)

    def _throw_again(self, dice: tuple[int, ...]) -> None:
        for index, entry in enumerate(self._shown):
            entry.stands &= index not in dice
        self._ledger.owed = self._count - sum(entry.stands for entry in self._shown)

    def _begin(self, image: Image, shot: Shot) -> None:
        """Start from this frame, knowing nothing of how its dice came there."""
        self._motion = Motion(shot, Stage.of(shot.tones, self._size[0] / image.shape[1], self._rig, None))
        self._looks: list[Look] = []  # of a throw that is settling; they agree with one another
        self._toss: Toss | None = None
        self._unconfirmed: Roll | None = None
        self._looked_at, self._next_look = -math.inf, math.inf
        self._restless_since = math.inf
        self._surveyed = False

    def _is_due(self, t: float) -> bool:
        motion = self._motion
        if motion.rolled_at > self._looked_at:
            return (
                t - motion.rolled_at >= FIRST_LOOK_S or t - max(self._looked_at, motion.rolling_since) > RESTLESS_S / 4
            )
        return (
            t >= self._next_look
            or (motion.stirred_at > self._looked_at and t - motion.stirred_at >= QUIET_S)
            or (motion.crossed_at > self._looked_at and t - motion.crossed_at >= QUIET_FLOOR_S)
            or (self._glancing and self._next_look == math.inf)
        )

    def _look(self, image: Image, shot: Shot) -> list[Sighting]:
        motion, t = self._motion, shot.t
        glimpse, rolled = Glimpse(shot, motion.stage), motion.rolled_at > self._looked_at
        stirred = motion.stirred_at > self._looked_at
        self._looked_at, self._next_look = t, math.inf
        if self._surveyed and self._nothing_happened(shot):
            motion.rest(motion.stage)
            return []
        news, pose = list[Sighting](), self._looks[-1].reading.pose if self._looks else None
        if self._box and (stirred or not pose):
            pose = self._box.find(image, glimpse)
            news += self._box.news(t, pose is not None)
            self._surveyed &= not self._box.lost
            if pose is None:
                self._next_look = t + LOST_S / 2
                return news
        reading = replace(self._readers[self._die].read(image, self._count, pose), pose=pose)
        look = Look.of(glimpse, image, reading, self._rig, self._surveyed and t - motion.crossed_at < FIXTURE_S)
        return news + (self._weigh(look, rolled) if self._surveyed else self._take_stock(look))

    def _nothing_happened(self, shot: Shot) -> bool:
        """A hand came and went, and nothing rolled: there is no need to read."""
        rolled = self._motion.rolled_at > self._motion.history[0].t
        return not (rolled or self._glancing) and identical(shot.tones, self._motion.stage.plate)

    def _weigh(self, look: Look, rolled: bool) -> list[Sighting]:
        """Call the throw if the dice have been at rest for long enough, else plan another look."""
        t, looks = look.t, self._looks
        restless = t - self._restless_since > RESTLESS_S
        if (
            looks
            and (rolled or not look.agrees_with(looks[0], max(1, t - self._restless_since - 0.5)))
            and not restless
        ):
            taken = look.covered or len(look.reading.dice) < len(looks[-1].reading.dice)
            if taken and len(looks) > 1 and self._unconfirmed and not self._unconfirmed.question:
                return self._call(self._unconfirmed, t)
            looks = []
        if not looks:
            self._toss = self._find_toss(look)
        self._looks = looks = [*looks[:1], *looks[1:][2 - MOST_VOTES :], look]
        roll = self._toss and make_roll(voted(looks), self._toss, self._ledger, self._count, self._in_game)
        if not self._toss or not roll:
            return self._take_stock(look)

        self._motion.protect()
        self._restless_since = min(self._restless_since, t)
        if look.covered and not roll.all_in_view:
            self._looks, self._next_look = [], t + FIXTURE_S  # the answer may be under the hand
            return []
        if roll.all_in_view:
            self._unconfirmed = roll
        wanted = SETTLED_S if roll.plain else PATIENCE_S
        waited = min(t - max(self._motion.rolled_at, self._toss.end), t - looks[0].t + 2 * FIRST_LOOK_S)
        if (restless or waited >= wanted) and len(looks) >= (2 if roll.certain else 3):
            return self._call(roll, t)
        self._next_look = t + max(LOOK_GAP_S, min(wanted - waited, PATIENCE_S / MOST_VOTES)) - 0.01
        return []

    def _find_toss(self, look: Look) -> Toss | None:
        history = [glimpse for glimpse in self._motion.history if glimpse.t < look.t]
        now = [point_of(die, look.stage) for die in look.reading.dice]
        earlier = [point_of(entry.seen, look.stage) for entry in self._ledger.in_view]
        episode = Episode([*history, look.glimpse], look.stage, look.stale)
        toss = find_toss(episode, now, earlier)
        if not toss and (leaning := [point_of(die, look.stage) for die in self._ledger.leaning]):
            return find_fall(episode, now, leaning)
        if not toss and self._toss and not self._toss.doubtful and len(now) <= len(earlier):
            return replace(self._toss, landed=frozenset(), grabbed=True)  # what was seen to land has been taken
        return toss

    def _call(self, roll: Roll, t: float) -> list[Sighting]:
        look, toss, unconfirmed = self._looks[-1], self._toss, self._unconfirmed
        evidence = look.image, self._moments()
        news: list[Sighting] = []
        if toss and toss.after_another and roll.question is None:
            unread = Reading("unsure", (), self._count)
            news.append(Question(t, "snatched", QUESTIONS["snatched"], (), unread, *evidence))
        if roll.question:
            options = roll.options
            if roll.question in ("snatched", "keepers") and unconfirmed and unconfirmed.question is None:
                options = tuple(dict.fromkeys([tuple(die.value for die in unconfirmed.reading.dice), *options]))
            news.append(Question(t, roll.question, roll.reading.note, options, roll.reading, *evidence))
        else:
            news.append(Throw(t, roll.reading, *evidence))
        self._ledger, self._shown = roll.ledger, roll.shown
        self._rest(look)
        return news

    def _moments(self) -> tuple[Image, ...]:
        toss, history = self._toss, self._motion.history
        times = np.linspace(toss.start - 0.2, toss.end, MOMENTS).tolist() if toss else []
        glimpses = dict.fromkeys(min(history, key=lambda glimpse: abs(glimpse.t - t)) for t in times)
        return tuple(glimpse.shot.picture() for glimpse in glimpses)

    def _take_stock(self, look: Look) -> list[Sighting]:
        """Nothing was thrown. Once hands are away and all is quiet, note where the dice have got to."""
        t, surveyed = look.t, self._surveyed
        self._looks, self._toss, self._unconfirmed, self._restless_since = [], None, None, math.inf
        if look.covered:
            self._next_look = max(t + QUIET_S, self._motion.crossed_at + FIXTURE_S)
            return []
        if surveyed and t - self._motion.crossed_at < FIRST_LOOK_S:
            self._looked_at = self._motion.rolled_at  # and look again when the stir ends
            return []
        new, turned = self._ledger.recognise(look.reading.dice)
        placed = [entry for entry in new if entry.seen.status == "ok"]
        for entry in placed:
            entry.stands = not self._in_game
        glancing, self._glancing = self._glancing, False
        self._rest(look)
        lying = tuple(die for die in look.reading.dice if die.status in ("ok", "unsure"))
        values = tuple(die.value for die in lying) if len(lying) == self._count else ()
        if glancing and values:
            reading = Reading("unsure", lying, 0, look.reading.pose)
            return [Question(t, "lying", QUESTIONS["lying"], (values,), reading, look.image)]
        if surveyed and (changed := next((entry for entry in turned if entry.stands or self._count == 1), None)):
            return [Notice(t, "turned", f"A die was turned over. It still counts as {changed.value}.", values)]
        if surveyed and placed and values:
            return [Notice(t, "placed", "That was not a throw, so it does not count.", values)]
        return []

    def _rest(self, look: Look) -> None:
        """Close the episode: this look is the view that the next one starts from."""
        self._looks, self._toss, self._unconfirmed, self._restless_since = [], None, None, math.inf
        self._looked_at, self._surveyed = min(self._looked_at, look.t), True
        self._motion.rest(look.stage)
