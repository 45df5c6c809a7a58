"""Which dice are at rest. A track is a die that stays on one spot; a die that moves leaves a trail of detections."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vision.follow.motion import likeness
from vision.follow.observation import Detection, Observation
from vision.follow.thresholds import (
    COVERED,
    FREE,
    GONE_S,
    HELD,
    HELD_REACH,
    HISTORY_S,
    NEW_DIE,
    REST_S,
    SAME_SPOT,
    SPUN_S,
    STRAGGLER_S,
    UNTURNED,
)
from vision.reading import Array, SeenDie

MOST_ARRIVALS = 3


class Moment(NamedTuple):
    """An observation, and those of its dice that were on no resting die's spot."""

    observation: Observation
    loose: tuple[Detection, ...]


History = tuple[Moment, ...]


@dataclass(eq=False)
class Track:
    die: Detection
    born: float
    since: float  # it has been in view and still from then,
    seen: float  # to then
    arrived: float = -math.inf  # `since`, as it was when the die last came to rest
    vouched: float = -math.inf  # when it last lay in view as a die that had been read
    arrivals: list[History] = field(default_factory=list)  # what led up to each rest since it was accounted for
    covered_s: float = 0.0  # how long hands have hidden it since then
    surrounded: float = 1.0  # the least share of its surroundings that a hand has had since it moved
    # Since it was last seen
    stirred: bool = False  # its spot has changed
    hidden: bool = False
    reach: int = 0  # the last in which it was there
    bare_since: float = math.inf
    ended: bool = False
    # For the reader
    image: Array | None = None  # the full frame that shows it best,
    cover: float = 1.0  # and how much of it a hand hides there
    earlier: Array | None = None  # a frame since it last moved, to compare with
    readings: list[SeenDie | None] = field(default_factory=list)  # since it last came to rest; None for no die

    @property
    def rested(self) -> bool:
        """At any time."""
        return self.arrived > -math.inf

    @property
    def stillness(self) -> float:
        """How long it has been still, as a share of the time that makes a rest."""
        spun = self.vouched == -math.inf and self.since - self.born > SPUN_S
        return (self.seen - self.since) / (SPUN_S if spun else REST_S)

    @property
    def at_rest(self) -> bool:
        return self.stillness >= 1

    @property
    def in_hand(self) -> bool:
        """A die that lies in a palm or a cup has hand or cup round it all the while."""
        return self.die.held >= 0.5 or self.surrounded > HELD

    @property
    def refuted(self) -> bool:
        """Whether the reader has twice found no die there."""
        return self.readings[-2:] == [None, None]


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.history: deque[Moment] = deque()
        self.reach = 0  # counts the times that hands have left the floor

    @property
    def settling(self) -> bool:
        """Whether a die has lately come to its spot, and is not yet at rest there."""
        t = self.history[-1].observation.t
        lying = (track for track in self.tracks if track.seen == t and track.die.held < 0.5)
        return any(not (track.at_rest or track.readings) and t - track.born < STRAGGLER_S for track in lying)

    def update(self, observation: Observation, image: Array) -> Moment:
        t, (across, down) = observation.t, observation.shift
        for track in self.tracks:
            track.die = track.die._replace(x=track.die.x + across, y=track.die.y + down)
        observation = replace(observation, dice=tuple(self._checked(die, image) for die in observation.dice))
        free, loose = list(observation.dice), []
        for track in self.tracks:
            die = min(free, key=track.die.apart, default=None)
            if die and die.apart(track.die) < SAME_SPOT:
                free.remove(die)
                loose += [] if track.rested else [die]
                self._hit(track, die, observation, image)
            else:
                self._miss(track, observation, image)
            if track.refuted and track.vouched > -math.inf:  # its die has gone, and another may land there
                track.ended, track.bare_since = True, track.vouched
        self.tracks = [track for track in self.tracks if not track.ended]
        self.tracks += [Track(die, t, t, t, earlier=image) for die in free if die.score > NEW_DIE]
        self.history.append(Moment(observation, (*loose, *free)))
        while self.history[0].observation.t < t - HISTORY_S:
            self.history.popleft()
        for track in self.tracks:
            if track.at_rest and track.arrived < track.since:
                self._arrive(track)
        return self.history[-1]

    def adopt(self, die: Detection, image: Array) -> Track:
        """Begin a track for a die at rest that only the reader found."""
        t = self.history[-1].observation.t
        self.tracks.append(track := Track(die, t - 2 * REST_S, t - 2 * REST_S, t, vouched=t, image=image))
        track.cover = track.surrounded = 0.0
        self._arrive(track)
        return track

    def _checked(self, die: Detection, image: Array) -> Detection:
        """A die that seems to roll on a spot where it has long lain does not, if its marks are as they were."""
        lain = (track for track in self.tracks if track.rested or track.seen - track.born > SPUN_S / 2)
        frames = (track.earlier for track in lain if die.rolling > FREE and die.apart(track.die) < SAME_SPOT)
        still = any(earlier is not None and likeness(earlier, image, die) > UNTURNED for earlier in frames)
        return die._replace(rolling=0.0) if still else die

    def _arrive(self, track: Track) -> None:
        track.arrivals = [*track.arrivals[: MOST_ARRIVALS - 1], tuple(self.history)]
        track.arrived, track.readings = track.since, []

    def _hit(self, track: Track, die: Detection, observation: Observation, image: Array) -> None:
        cover = observation.cover(die)
        if track.at_rest and die.moves and cover.hand > COVERED:  # a hand closes on it, which does not undo its rest
            self._miss(track, observation, image)
            return
        uncovered = track.hidden or (track.rested and track.cover > COVERED >= cover.hand)
        if die.moves or uncovered or (die.rolling > FREE and not track.rested):
            track.since, track.cover, track.surrounded = observation.t, 1.0, 1.0
        track.surrounded = min(track.surrounded, observation.cover(die, HELD_REACH).hand)
        if cover.hand <= track.cover + 0.02:
            track.image, track.cover = image, cover.hand
        track.die, track.reach = die, self.reach
        track.seen, track.hidden, track.stirred, track.bare_since = observation.t, False, False, math.inf
        if track.stillness < 0.4:  # the frame in which it last moved is blurred, so a later one is better
            track.earlier = image
        if track.at_rest and track.arrived == track.since and any(track.readings[-1:]):
            track.vouched = observation.t

    def _miss(self, track: Track, observation: Observation, image: Array) -> None:
        """A die that the detector misses is still there if nothing has changed on its spot."""
        cover = observation.cover(track.die)
        track.stirred |= cover.changed > 0 and observation.fresh
        track.reach = self.reach if track.bare_since == math.inf else track.reach
        if not track.rested:
            track.ended = True
        elif not track.stirred:
            self._hit(track, track.die._replace(rolling=0.0), observation, image)
        elif cover.hand > COVERED:
            track.hidden, track.bare_since = True, math.inf
            track.covered_s += observation.t - self.history[-1].observation.t
        else:
            track.bare_since = min(track.bare_since, observation.t)
            track.ended = observation.t - track.bare_since >= GONE_S
