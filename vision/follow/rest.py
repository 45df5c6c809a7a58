"""What the dice at rest show. Each is read from the frame that shows it best, which may be past."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vision.follow.motion import likeness
from vision.follow.observation import Detection
from vision.follow.thresholds import CERTAIN, FACELESS, LIKELY, PLAIN, SAME_FACE, SAME_SPOT, TILTED_DEG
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

    @property
    def in_doubt(self) -> bool:
        """Whether another frame may change what it counts as."""
        wants_vote = self.seen.confidence < CERTAIN and len(self.track.readings) < VOTES
        return self.seen.status != "ok" or wants_vote or (self.seen.tilt_deg or 0) > TILTED_DEG

    @property
    def is_clutter(self) -> bool:
        """A patterned table is full of things that pass for a die's body."""
        if self.seen.status == "outside":
            return self.seen.confidence < LIKELY
        return self.seen.confidence < FACELESS and None in self.track.readings


def resting_dice(tracks: Sequence[Track]) -> list[RestingDie]:
    """Those that the reader took for dice, each die once. The latest readings of each vote."""
    dice: list[RestingDie] = []
    for track in tracks:
        votes = [seen for seen in track.readings[-VOTES:] if seen]
        if votes and all(_spot(votes[-1]).apart(_spot(die.seen)) > SAME_SPOT for die in dice):
            dice.append(RestingDie(track, joined(votes)))
    return [die for die in dice if not die.is_clutter]


def check_still(track: Track) -> bool:
    """A die that has turned on its spot since the last check begins its rest anew."""
    earlier, track.earlier = track.earlier, track.image
    if earlier is not None and track.image is not None and likeness(earlier, track.image, track.die) < SAME_FACE:
        track.since = track.seen
    return track.at_rest


def rocks(track: Track) -> bool:
    tilts = [seen.tilt_deg or 0 for seen in track.readings[-2:] if seen]
    return max(tilts, default=0) - min(tilts, default=0) > TILTED_DEG


def read_tracks(read: Read, wanted: Sequence[Track], tracks: Sequence[Track], count: int) -> None:
    """Adds a reading to each wanted track. Its neighbours are read with it, since a die may lean or lie on them."""
    for image in {id(track.image): track.image for track in wanted}.values():
        assert image is not None
        shown = [track for track in tracks if track.image is image]
        _share_out(read(image, [track.die for track in shown], count - len(tracks) + len(shown), False), shown)


def search(read: Read, image: Array, tracker: Tracker, count: int) -> None:
    """Let the reader look everywhere, for dice that the detector has missed or misplaced."""
    tracks = [track for track in tracker.tracks if track.at_rest and not track.stirred]
    for seen in _share_out(read(image, [track.die for track in tracks if not track.refuted], count, True), tracks):
        untracked = all(_spot(seen).apart(track.die) > NEAR / 2 for track in tracker.tracks if track not in tracks)
        fair = seen.status != "outside" and (seen.tilt_deg or 0) < TILTED_DEG  # a shadow can pass for a leaning die
        if untracked and seen.confidence > (LIKELY if fair else PLAIN):
            tracker.adopt(_spot(seen), image).readings.append(seen)


def _share_out(dice: Sequence[SeenDie], tracks: Sequence[Track]) -> list[SeenDie]:
    """Gives each track the nearest die. Returns those that are left over."""
    left, unserved = list(dice), list(tracks)
    pairs = [(_spot(seen).apart(track.die), seen, track) for seen in dice for track in tracks]
    for distance, seen, track in sorted(pairs, key=lambda pair: pair[0]):
        if distance < NEAR and seen in left and track in unserved:
            track.readings, track.vouched = [*track.readings[-VOTES:], seen], track.seen
            left.remove(seen)
            unserved.remove(track)
    for track in unserved:
        track.readings = [*track.readings[-VOTES:], None]
    return left


def _spot(seen: SeenDie) -> Detection:
    return Detection(seen.x, seen.y, seen.size, 1.0)
