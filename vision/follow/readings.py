"""What the dice at rest show. Each is read from the frame that shows it best, which may be past."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from vision.follow.observation import Detection
from vision.follow.thresholds import CERTAIN, FACELESS, LIKELY, PLAIN, SAME_SPOT, TILTED_DEG
from vision.follow.tracker import Track, Tracker
from vision.reading import Array, SeenDie
from vision.verdict import joined

# Reads a frame at these spots, given how many dice it should show and whether to search it for others.
Read = Callable[[Array, Sequence[Detection], int, bool], Sequence[SeenDie]]
VOTES = 2
NEAR = 0.8  # die widths between a die's centre and its top face's, at the most


class RestingDie(NamedTuple):
    track: Track
    seen: SeenDie


class _Votes(NamedTuple):
    """The latest readings of a die since it `arrived`, with None for no die; and what they come to."""

    arrived: float
    readings: tuple[SeenDie | None, ...]
    seen: SeenDie | None


class Readings:
    def __init__(self, read: Read) -> None:
        self._read = read
        self._votes = WeakKeyDictionary[Track, _Votes]()  # weak, since a track holds full frames

    def of(self, track: Track) -> tuple[SeenDie | None, ...]:
        votes = self._votes.get(track)
        return votes.readings if votes and votes.arrived == track.arrived else ()

    def seen(self, track: Track) -> SeenDie | None:
        return self._votes[track].seen if self.of(track) else None

    def is_refuted(self, track: Track) -> bool:
        """Whether the reader has twice found no die there."""
        return self.of(track)[-2:] == (None, None)

    def was_ever_read(self, track: Track) -> bool:
        return track in self._votes

    def is_in_doubt(self, track: Track) -> bool:
        """Whether another frame may change what it counts as."""
        if not (seen := self.seen(track)):
            return False
        wants_vote = seen.confidence < CERTAIN and len(self.of(track)) < VOTES
        return seen.status != "ok" or wants_vote or _leans(seen)

    def is_unsettled(self, track: Track) -> bool:
        """Whether it seems to lean, or shows no face plainly."""
        seen = self.seen(track)
        return bool(seen and (seen.status == "cocked" or seen.confidence < PLAIN or _leans(seen)))

    def wants_another_look(self, track: Track) -> bool:
        """Dice that lie beside the box are many and slow to read, so those are looked at only until it is plain."""
        statuses = [seen and seen.status for seen in self.of(track)]
        return self.is_in_doubt(track) and statuses.count("outside") < VOTES

    def dice(self, tracks: Sequence[Track]) -> list[RestingDie]:
        """Those that the reader took for dice, each die once."""
        dice: list[RestingDie] = []
        for track in tracks:
            if (seen := self.seen(track)) and all(_spot(seen).apart(_spot(die.seen)) > SAME_SPOT for die in dice):
                dice.append(RestingDie(track, seen))
        return [die for die in dice if not self._is_clutter(die)]

    def read(self, wanted: Sequence[Track], tracks: Sequence[Track], count: int) -> None:
        """Adds a reading to each wanted track. Its neighbours are read too, since a die may lean or lie on them."""
        for image in {id(track.image): track.image for track in wanted}.values():
            shown = [track for track in tracks if track.image is image]
            expect = count - len(tracks) + len(shown)
            self._share_out(self._read(image, [track.die for track in shown], expect, False), shown)

    def search(self, image: Array, t: float, tracker: Tracker, count: int) -> None:
        """Let the reader look everywhere, for dice that the detector has missed or misplaced."""
        tracks = [track for track in tracker.tracks if track.state == "resting"]
        others = [track for track in tracker.tracks if track not in tracks]
        found = self._read(image, [track.die for track in tracks if not self.is_refuted(track)], count, True)
        for seen in self._share_out(found, tracks):
            untracked = all(_spot(seen).apart(track.die) > NEAR / 2 for track in others)
            fair = seen.status != "outside" and not _leans(seen)  # a shadow can seem a leaning die
            if untracked and seen.confidence > (LIKELY if fair else PLAIN):
                self._add(tracker.adopt(_spot(seen), image, t), seen)

    def _is_clutter(self, die: RestingDie) -> bool:
        """A patterned table is full of things that pass for a die's body."""
        if die.seen.status == "outside":
            return die.seen.confidence < LIKELY
        return die.seen.confidence < FACELESS and None in self.of(die.track)

    def _share_out(self, dice: Sequence[SeenDie], tracks: Sequence[Track]) -> list[SeenDie]:
        """Gives each track the nearest die. Returns those that are left over."""
        left, unserved = list(dice), list(tracks)
        pairs = [(_spot(seen).apart(track.die), seen, track) for seen in dice for track in tracks]
        for distance, seen, track in sorted(pairs, key=lambda pair: pair[0]):
            if distance < NEAR and seen in left and track in unserved:
                self._add(track, seen)
                left.remove(seen)
                unserved.remove(track)
        for track in unserved:
            self._add(track, None)
        return left

    def _add(self, track: Track, seen: SeenDie | None) -> None:
        readings = (*self.of(track)[-VOTES:], seen)
        votes = [each for each in readings[-VOTES:] if each]
        self._votes[track] = _Votes(track.arrived, readings, joined(votes) if votes else None)


def _leans(seen: SeenDie) -> bool:
    return (seen.tilt_deg or 0) > TILTED_DEG


def _spot(seen: SeenDie) -> Detection:
    return Detection(seen.x, seen.y, seen.size, 1.0)
