"""Which dice are at rest. A track is a die that stays on one spot, and only the tracker writes to it."""

import math
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, Protocol

import numpy as np

from vision.follow.observation import Detection, Observation
from vision.follow.thresholds import (
    COVERED,
    FAINT_OUTLINE,
    FREE,
    GONE_S,
    NEW_DIE,
    REST_S,
    SAME_SPOT,
    SPUN_S,
    STEADY,
    UNTURNED,
)
from vision.reading import Array
from vision.table.stillness import SAME_FACE

State = Literal["moving", "resting", "hidden", "gone"]
_IDS = count()


class Likeness(Protocol):
    """Of a die in two frames."""

    def __call__(self, before: Array, now: Array, spot: Detection, faint: float = ...) -> float: ...


@dataclass(eq=False)
class Track:
    id: int
    die: Detection
    born: float
    since: float  # it has been in view and still from then,
    seen: float  # to then
    image: Array  # the full frame that shows it best,
    earlier: Array  # and another since it last moved, to compare with
    cover: float = 1.0  # how much of it a hand hides in `image`
    state: State = "moving"
    arrived: float = -math.inf  # `since`, as it was when the die last came to rest
    wait_s: float = REST_S  # how long it must be still for that
    changed: bool = False  # whether its spot has, since it was last seen
    left: float = math.inf  # when its spot was found bare

    @property
    def has_rested(self) -> bool:
        return self.arrived > -math.inf


class Tracker:
    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self.tracks: list[Track] = []

    def update(self, observation: Observation, image: Array) -> tuple[Observation, list[Detection]]:
        """Returns the observation less any false motion, and its loose dice: those on no resting die's spot."""
        t, (across, down) = observation.t, observation.shift
        for track in [track for track in self.tracks if t - track.left >= GONE_S]:
            self.drop(track)
        for track in self.tracks if across or down else ():
            track.die = track.die._replace(x=track.die.x + across, y=track.die.y + down)
        observation = replace(observation, dice=tuple(self._checked(die, image) for die in observation.dice))
        untracked, loose = list(observation.dice), []
        for track in self.tracks:
            die = min(untracked, key=track.die.apart, default=None)
            if die and die.apart(track.die) < SAME_SPOT:
                untracked.remove(die)
                loose += [] if track.has_rested else [die]
                self._hit(track, die, observation, image)
            else:
                self._miss(track, observation, image)
        self.tracks = [track for track in self.tracks if track.has_rested or track.state != "gone"]
        self.tracks += [Track(next(_IDS), die, t, t, t, image, image) for die in untracked if die.score > NEW_DIE]
        return observation, loose + untracked

    def adopt(self, die: Detection, image: Array, t: float) -> Track:
        """Begin a track for a die at rest that only the reader found."""
        since = t - 2 * REST_S
        self.tracks.append(Track(next(_IDS), die, since, since, t, image, image, 0.0, "resting", since))
        return self.tracks[-1]

    def drop(self, track: Track) -> None:
        """Its die has gone, and another may land there. Others may keep the track, but need none of its frames."""
        track.state, track.image, track.earlier = "gone", np.empty(0), np.empty(0)
        self.tracks.remove(track)

    def has_turned(self, track: Track) -> bool:
        """A die that has turned on its spot since the last check begins its rest anew."""
        earlier, track.earlier = track.earlier, track.image
        return track.state == "resting" and _stirs(track, self._likeness(earlier, track.image, track.die) < SAME_FACE)

    def teeters(self, track: Track) -> bool:
        """So does one that wobbles on an edge, which changes little but its outline."""
        frames, outline = (track.earlier, track.image), track.die._replace(size=1.4 * track.die.size)
        return track.state == "resting" and _stirs(track, self._likeness(*frames, outline, FAINT_OUTLINE) < STEADY)

    def _checked(self, die: Detection, image: Array) -> Detection:
        """A die that seems to roll on a spot where it has long lain does not, if its marks are as they were."""
        if die.rolling <= FREE:
            return die
        lain = (track for track in self.tracks if track.has_rested or track.seen - track.born > SPUN_S / 2)
        frames = (track.earlier for track in lain if die.apart(track.die) < SAME_SPOT)
        return die._replace(rolling=0.0) if any(self._likeness(each, image, die) > UNTURNED for each in frames) else die

    def _hit(self, track: Track, die: Detection, observation: Observation, image: Array) -> None:
        t, cover = observation.t, observation.cover(die).hand
        if track.state != "moving" and die.moves and cover > COVERED:  # a hand closes on it, which undoes no rest
            self._miss(track, observation, image)
            return
        uncovered = track.state == "hidden" or (track.has_rested and track.cover > COVERED >= cover)
        if uncovered or die.moves or (die.rolling > FREE and not track.has_rested):
            track.since, track.cover, track.wait_s = t, 1.0, REST_S if track.has_rested else _wait_s(track, t)
        if cover <= track.cover + 0.02:
            track.image, track.cover = image, cover
        if t - track.since < 0.4 * track.wait_s:  # the frame in which it last moved is blurred, so a later is better
            track.earlier = image
        track.die, track.seen, track.changed, track.left = die, t, False, math.inf
        track.state = "resting" if t - track.since >= track.wait_s else "moving"
        if track.state == "resting":
            track.arrived = track.since

    def _miss(self, track: Track, observation: Observation, image: Array) -> None:
        """A die that the detector misses is still there if its spot has not changed, or its close-up."""
        cover = observation.cover(track.die)
        track.changed |= cover.changed > 0 and observation.fresh
        if not track.has_rested:
            track.state = "gone"
        elif track.changed and cover.hand > COVERED:
            track.state, track.left = "hidden", math.inf
        elif not track.changed or (
            track.state == "resting" and self._likeness(track.image, image, track.die) > UNTURNED
        ):
            self._hit(track, track.die._replace(rolling=0.0), observation, image)
        else:
            track.state, track.left = "gone", min(track.left, observation.t)


def _stirs(track: Track, differs: bool) -> bool:
    if differs:
        track.state, track.since, track.wait_s = "moving", track.seen, _wait_s(track, track.seen)
    return differs


def _wait_s(track: Track, t: float) -> float:
    """A die that still moves so long after it came to its spot is spinning or rocking."""
    return SPUN_S if t - track.born > SPUN_S else REST_S
