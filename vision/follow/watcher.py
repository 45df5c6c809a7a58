"""The watcher: it waits for calm, looks, and says what happened since it last did."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from calibration import BoxPose, Rig
from vision.follow.box import LOST_S, BoxFollower
from vision.follow.change import Shot, identical, tones_of
from vision.follow.episode import Episode
from vision.follow.events import QUESTIONS, Image, Notice, Question, Sighting, Throw
from vision.follow.glimpse import Glimpse
from vision.follow.ledger import Ledger
from vision.follow.look import Look, point_of
from vision.follow.motion import Motion
from vision.follow.roll import Roll, make_roll
from vision.follow.settling import FIRST_LOOK_S, Settling
from vision.follow.stage import Stage, small_size
from vision.follow.toss import Toss, find_fall, find_toss
from vision.reader import Reader
from vision.reading import DieKind, Reading

FRAME_GAP_S = 0.039  # frames that come sooner are skipped
QUIET_S = 0.24  # the dice are looked at this long after anything near the box last moved,
QUIET_FLOOR_S = 0.8  # or after the floor is still, whatever goes on around it,
ROLLING_S = 2.5  # or this often, while something rolls on and on
FIXTURE_S = 10.0  # what lies over the floor this long without moving is not a hand


class Eyes(Protocol):
    """What the watcher needs of a reader."""

    def read(self, image: Image, expect: int, pose: BoxPose | None = None) -> Reading: ...


class Watcher:
    """Call `see` and `finish` from one thread. The other methods may be called from any, and act on the next frame."""

    def __init__(
        self, die: DieKind, count: int, rig: Rig | None = None, readers: Callable[[DieKind], Eyes] | None = None
    ) -> None:
        self._die, self._count, self._rig = die, count, rig
        self._make_reader = readers or partial(Reader, rig=rig)
        self._readers = {die: self._make_reader(die)}
        self._box = BoxFollower(rig) if rig else None
        self._ledger = Ledger()
        self._settling: Settling | None = None
        self._orders: deque[Callable[[], None]] = deque()
        self._paused = self._glancing = False
        self._shape: tuple[int, ...] = ()
        self._t = -math.inf

    def await_roll(self, die: DieKind, count: int, held: Sequence[int] = ()) -> None:
        """The game now wants `count` dice. `held` are the values that stand from this turn's last roll, if any."""
        self._orders.append(partial(self._await_roll, die, count, tuple(held)))

    def throw_again(self, dice: Sequence[int] = ()) -> None:
        """The table says that these dice of the last reading are to be thrown again, with any that were missing."""
        self._orders.append(lambda: self._ledger.void(dice, self._count))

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
            self._shape, self._settling = (), None
            return []
        source = image if small is None else small
        if image.shape != self._shape or t < self._t:
            return self._look(image, self._begin(image, source, t))
        if t - self._t < FRAME_GAP_S:
            return []
        self._t, shot = t, Shot(t, tones_of(source, self._size))
        self._motion.update(shot)
        return self._look(image, shot) if self._is_due(t) else []

    def finish(self) -> list[Sighting]:
        """The footage has ended. Calls a throw that has been read, without waiting to see that it stays."""
        settling = self._settling
        if settling and settling.looks and settling.unconfirmed and self._motion.rolled_at <= self._looked_at:
            return self._call(settling, settling.unconfirmed)
        return []

    def _await_roll(self, die: DieKind, count: int, held: tuple[int, ...]) -> None:
        if die not in self._readers:
            self._readers[die] = self._make_reader(die)
        self._die, self._count = die, count
        self._ledger.hold(held)
        if self._settling:  # its toss refers to the ledger as it was
            self._settling = Settling(self._settling.since)

    def _begin(self, image: Image, source: Image, t: float) -> Shot:
        """Start from this frame, knowing nothing of how its dice came there."""
        if self._rig:
            self._rig.check(image)
        self._shape, self._t, self._size = image.shape, t, small_size((image.shape[1], image.shape[0]), self._rig)
        shot = Shot(t, tones_of(source, self._size))
        self._motion = Motion(shot, Stage.of(shot.tones, self._size[0] / image.shape[1], self._rig, None))
        self._looked_at, self._next_look = -math.inf, math.inf
        self._settling, self._surveyed = None, False
        return shot

    def _is_due(self, t: float) -> bool:
        motion, looked_at = self._motion, self._looked_at
        if motion.rolled_at > looked_at:
            return t - motion.rolled_at >= FIRST_LOOK_S or t - max(looked_at, motion.rolling_since) > ROLLING_S
        return (
            t >= self._next_look
            or (motion.stirred_at > looked_at and t - motion.stirred_at >= QUIET_S)
            or (motion.crossed_at > looked_at and t - motion.crossed_at >= QUIET_FLOOR_S)
            or (self._glancing and self._next_look == math.inf)
        )

    def _look(self, image: Image, shot: Shot) -> list[Sighting]:
        motion, t, looks = self._motion, shot.t, self._settling.looks if self._settling else []
        rolled, stirred = motion.rolled_at > self._looked_at, motion.stirred_at > self._looked_at
        self._looked_at, self._next_look = t, math.inf
        if (
            self._surveyed
            and not (self._glancing or self._settling or motion.eventful)
            and identical(shot.tones, motion.stage.plate)
        ):
            motion.rest(motion.stage)  # a hand came and went: there is no need to read
            return []
        glimpse, news = Glimpse(shot, motion.stage), list[Sighting]()
        pose = looks[-1].reading.pose if looks and not stirred else None
        if self._box and not pose:
            pose = self._box.find(image, glimpse)
            news += self._box.news(t, pose is not None)
            self._surveyed &= not self._box.lost
            if pose is None:
                self._next_look = t + LOST_S / 2
                return news
        reading = replace(self._readers[self._die].read(image, self._count, pose), pose=pose)
        if not self._surveyed:
            return news + self._take_stock(Look.first(glimpse, image, reading, self._rig))
        known = [entry.seen for entry in self._ledger.in_view]
        look = Look.of(glimpse, image, reading, self._rig, known, expect_hands=t - motion.crossed_at < FIXTURE_S)
        return news + self._weigh(look, rolled)

    def _weigh(self, look: Look, rolled: bool) -> list[Sighting]:
        """Call the throw if the dice have been at rest for long enough, else plan another look."""
        settling = self._settling or Settling(look.t)
        if settling.is_upset_by(look, rolled):
            if settling.unconfirmed and settling.is_cut_short_by(look):
                return self._call(settling, settling.unconfirmed)
            settling.toss, settling.looks = self._find_toss(look, settling.toss), []
        roll = settling.toss and make_roll(settling.add(look), settling.toss, self._ledger, self._count)
        if not roll:
            return self._take_stock(look)
        self._settling = settling
        self._motion.protect()
        if roll.all_in_view:
            settling.unconfirmed = roll
        elif look.covered:  # the answer may be under the hand
            settling.looks, self._next_look = [], look.t + FIXTURE_S
            return []
        if wait := settling.wait(roll, self._motion.rolled_at):
            self._next_look = look.t + wait
            return []
        return self._call(settling, roll)

    def _find_toss(self, look: Look, seen_before: Toss | None) -> Toss | None:
        history = [glimpse for glimpse in self._motion.history if glimpse.t < look.t]
        episode = Episode([*history, look.glimpse], look.stage, look.stale)
        now = [point_of(die, look.stage) for die in look.reading.dice]
        earlier = [point_of(entry.seen, look.stage) for entry in self._ledger.in_view]
        if toss := find_toss(episode, now, earlier):
            return toss
        if seen_before and not (seen_before.faint or seen_before.doubtful) and len(now) <= len(earlier):
            return replace(seen_before, landed=frozenset(), grabbed=True)  # what was seen to land has been taken
        return find_fall(episode, now, [point_of(die, look.stage) for die in self._ledger.leaning])

    def _call(self, settling: Settling, roll: Roll) -> list[Sighting]:
        t, look, toss, glimpsed = self._t, settling.looks[-1], settling.toss, settling.unconfirmed
        assert toss
        evidence = look.image, self._motion.moments(toss.start, toss.end)
        news: list[Sighting] = []
        if toss.after_another and not roll.question:
            unread = Reading("unsure", (), self._count)
            news.append(Question(t, "snatched", QUESTIONS["snatched"], (), unread, *evidence))
        if roll.question:
            hint = [glimpsed.values] if glimpsed and not glimpsed.question and not roll.all_in_view else []
            options = tuple(dict.fromkeys([*hint, *roll.options]))
            news.append(Question(t, roll.question, roll.reading.note, options, roll.reading, *evidence))
        else:
            news.append(Throw(t, roll.reading, *evidence))
        self._ledger = roll.ledger
        self._rest(look)
        return news

    def _take_stock(self, look: Look) -> list[Sighting]:
        """Nothing was thrown. Once hands are away and all is quiet, note where the dice have got to."""
        t, surveyed, glancing, self._settling = look.t, self._surveyed, self._glancing, None
        if look.covered:
            self._next_look = max(t + QUIET_S, self._motion.crossed_at + FIXTURE_S)
            return []
        if surveyed and t - self._motion.crossed_at < FIRST_LOOK_S and t - self._motion.rolling_since < FIXTURE_S:
            self._next_look = t + QUIET_S
            return []
        new, turned = self._ledger.recognise(look.reading.dice)
        self._rest(look)
        lying = tuple(die for die in look.reading.dice if die.status in ("ok", "unsure"))
        values = tuple(die.value for die in lying) if len(lying) == self._count else ()
        if glancing and values:
            reading = Reading("unsure", lying, 0, look.reading.pose)
            return [Question(t, "lying", QUESTIONS["lying"], (values,), reading, look.image)]
        if surveyed and (changed := next((entry for entry in turned if entry.stands or self._count == 1), None)):
            return [Notice(t, "turned", f"A die was turned over. It still counts as {changed.value}.", values)]
        if surveyed and values and any(entry.seen in lying for entry in new):
            return [Notice(t, "placed", "That was not a throw, so it does not count.", values)]
        return []

    def _rest(self, look: Look) -> None:
        """Close the episode: this look is the view that the next one starts from."""
        self._settling, self._surveyed, self._glancing = None, True, False
        self._looked_at = min(self._looked_at, look.t)
        self._motion.rest(look.stage)
