"""From observations to evidence: waits for a rest, and has it read and judged."""

import math
import statistics
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from vision.follow.activity import Activity
from vision.follow.arms import side_of
from vision.follow.box import BoxFollower
from vision.follow.clues import Case, Earlier
from vision.follow.evidence import Evidence, Lying, Origin, Origins
from vision.follow.film import Film
from vision.follow.judge import Chances
from vision.follow.observation import Observation
from vision.follow.readings import Read, Readings, RestingDie
from vision.follow.thresholds import FOUL_S, LIKELY, LINGER_S, LOOK_AGAIN_S, REST_S, STRAGGLER_S, TEETER_S
from vision.follow.tracker import Likeness, Track, Tracker
from vision.reading import Array, SeenDie
from vision.table.furniture import Furniture
from vision.table.stillness import likeness

MOST_DICE = 12  # of a tipped-out bag, only so many are weighed


class Report(NamedTuple):
    """The evidence, and how far the table has settled."""

    evidence: Evidence
    picture: Array  # the frame that shows the newest die best
    still_s: float  # since a die last moved
    calm: bool  # no die rolls or is coming to rest
    quiet: bool  # and hands are away
    doubted: Collection[int]  # the dice that another look may read otherwise
    taken: Collection[int]  # those that came since the last rest, and that a hand has now


class Follower:
    def __init__(
        self, read: Read, box: BoxFollower, judge: Callable[[Case], Chances], likeness: Likeness = likeness
    ) -> None:
        self._readings, self._box, self._judge, self._furniture = Readings(read), box, judge, Furniture()
        self._likeness, self.activity = likeness, Activity()
        self.restart(1.0)

    def restart(self, die_px: float) -> None:
        """Begin from the next frame, knowing nothing of how its dice came there."""
        self.activity, self.film, self._tracker = Activity(self.activity.visits), Film(), Tracker(self._likeness)
        self._die_px = die_px
        self._settled = self._called = self._read_at = self._searched_at = -math.inf
        self._earlier: dict[Track, Earlier] = {}  # the dice of the last rest
        self._arrivals: dict[Track, float] = {}  # when all that was read by then had come to rest
        self._handfuls: dict[int, int] = {}
        self._dice: list[RestingDie] = []
        self._weighed: object = None

    def see(
        self, observation: Observation, image: Array, count: int, in_play: Sequence[SeenDie], wanted: bool = False
    ) -> Report | None:
        """A report, if there is anything to weigh or one is `wanted`. What is `in_play` is never furniture."""
        self._follow(observation, image)
        activity, tracks = self.activity, self._at_rest()
        lying = [track for track in tracks if track.state != "gone"]
        due, taking = self._is_worth_a_look(lying, count, wanted), any(map(self._is_taken, tracks))
        if not (due or taking):
            return None
        self._look(tracks if taking else lying, observation, image, count)
        taken = [track.id for track in tracks if self._is_taken(track) and self._readings.seen(track)]
        if not (due or taken):
            return None
        self._furniture.look(self._in_view(), in_play, count)
        dice = self._readings.dice([track for track in self._at_rest() if taken or track.state != "gone"])
        still_s, calm = activity.t - self._moved_at(), not (activity.rolling or self._is_settling())
        stage = activity.quiet, calm, bool(taken), int(min(still_s, 2 * LINGER_S) / FOUL_S)
        if (state := (dice, [die.track.arrived for die in dice], stage)) != self._weighed:
            self._weighed, self._dice, self._evidence = state, dice, self._weigh(dice, bool(taken))
        newest = max(dice, key=lambda die: die.track.born).track.image if dice else image
        doubted = [die.track.id for die in dice if self._readings.is_in_doubt(die.track) or die.track.state == "hidden"]
        return Report(self._evidence, newest, still_s, calm, activity.quiet and calm, doubted, taken)

    def settle(self, ids: Collection[int], thrown: bool) -> None:
        """The last report has been dealt with, and these of its dice were taken for dice on the table."""
        dice = [die for die in self._dice if die.track.id in ids]
        self._earlier = {die.track: Earlier(*die, self._box.pose) for die in dice}
        read = [track for track in self._tracker.tracks if self._readings.of(track)]
        self._arrivals = {track: track.arrived for track in read + list(self._earlier)}
        self._handfuls = {die.track.id: self.activity.visits for die in dice}
        self._settled, self._weighed = self.activity.t, None
        self._called = self._settled if thrown else self._called
        self._furniture.settle(self._in_view())

    def _follow(self, observation: Observation, image: Array) -> None:
        tracker, activity, inside = self._tracker, self.activity, self._box.inside(observation)
        observation, loose = tracker.update(observation, image)
        activity.update(observation, inside > 0, self._die_px)
        self.film.add(observation, loose, tracker.tracks, activity.hands, inside, self._die_px)
        self._handfuls |= {track.id: activity.visits for track in self._earlier if track.state != "gone"}
        for track in [track for track in tracker.tracks if track in self._earlier and self._readings.is_refuted(track)]:
            tracker.drop(track)  # a mark on the table was keeping it going

    def _at_rest(self) -> list[Track]:
        """Those that have been seen lying still since the last die came. A hand may hide them now, or have them."""
        readings = self._readings
        tracks = [track for track in self._tracker.tracks if track.state != "moving" and track.arrived == track.since]
        tracks = [track for track in tracks if track.die.held < 0.5 or self.activity.hands_away]
        newest = max((track.born for track in tracks if not readings.is_refuted(track)), default=0)
        tracks = [track for track in tracks if track.seen >= newest and not self._is_no_die(track)]
        # A game board has dozens of things that the detector marks, which must not crowd out the dice.
        likeliest = sorted(tracks, key=lambda track: (not readings.seen(track), bool(readings.of(track)), -track.born))
        return [track for track in tracks if track in likeliest[:MOST_DICE]]

    def _is_no_die(self, track: Track) -> bool:
        seen = self._readings.seen(track)
        return seen in self._furniture if seen else self._readings.is_refuted(track)

    def _is_new(self, track: Track) -> bool:
        """Whether it has come to rest, or been uncovered, since the last rest."""
        return self._arrivals.get(track) != track.arrived

    def _is_taken(self, track: Track) -> bool:
        """Whether a hand has come back for a new die, or has had it for a while."""
        activity = self.activity
        if track.state == "resting" or activity.hands_away or activity.rolling:
            return False
        had = track.state == "gone" or activity.t - track.seen > FOUL_S
        return track.born > max(self._settled, self.film.began) and (had or activity.came_at > track.born)

    def _is_settling(self) -> bool:
        """Whether a die has lately come to its spot, and is not yet at rest. None comes unless something moves."""
        activity = self.activity
        moving = (track for track in self._tracker.tracks if track.state == "moving" and track.die.held < 0.5)
        unread = (track for track in moving if not self._readings.was_ever_read(track))
        stirred = max(activity.rolled_at, activity.hand_at, self.film.began)
        return any(activity.t - min(track.born, stirred) < STRAGGLER_S for track in unread)

    def _is_worth_a_look(self, tracks: Sequence[Track], count: int, wanted: bool) -> bool:
        """While hands are about, only if a whole roll may have landed, or the dice have long lain still."""
        activity = self.activity
        if activity.quiet:
            changed = any(map(self._is_new, tracks)) or any(track not in tracks for track in self._earlier)
            unread = any(self._readings.of(track) == (None,) for track in tracks)
            flown = self._settled < self.film.flight_at < activity.t - REST_S
            return changed or unread or wanted or flown or self._may_miss(tracks, count)
        rolled, come = activity.rolled_at > self._settled, any(track.born > self._settled for track in tracks)
        lain = activity.t - self._moved_at() > LINGER_S * (1 if come else 2)
        return (rolled and come and len(tracks) >= count) or ((rolled or come) and lain)

    def _look(self, tracks: Sequence[Track], observation: Observation, image: Array, count: int) -> None:
        """Read what is new, then what is in doubt. If dice are missing, search for more."""
        activity, readings = self.activity, self._readings
        wanted = [
            track for track in tracks if not readings.of(track) or (activity.quiet and readings.of(track) == (None,))
        ]
        if activity.t - self._read_at >= LOOK_AGAIN_S:
            in_view = (track for track in tracks if track.state == "resting")
            wanted += [track for track in in_view if self._is_new(track) and readings.wants_another_look(track)]
        landed = (track for track in tracks if self._was_seen_to_come(track) and activity.t - track.born < TEETER_S)
        leaning = filter(readings.is_unsettled, landed)
        if [*filter(self._tracker.teeters, leaning), *filter(self._tracker.has_turned, wanted)]:
            activity.stir()
        elif wanted:
            self._read_at = activity.t
            self._box.find(image, observation)
            readings.read(wanted, tracks, count)
            self._die_px = statistics.median([die.seen.size for die in readings.dice(tracks)] or [self._die_px])
        if activity.quiet and self._may_miss(tracks, count) and not self._is_settling():
            self._searched_at = activity.t
            readings.search(image, activity.t, self._tracker, count)

    def _may_miss(self, tracks: Sequence[Track], count: int) -> bool:
        """Once after each visit or throw that leaves too few dice: at once if any rolled, and else when idle.

        A die that is hard to see may roll on after that, so also after each faint flight that no hand accounts for.
        """
        activity, last = self.activity, max(self.activity.hand_at, self._moved_at())
        due = self._searched_at < last and (activity.rolled_at > self._settled or activity.t - last >= FOUL_S)
        flown = max(self._searched_at, self._settled, activity.hand_at) < self.film.flight_at < activity.t - REST_S
        if not (due or flown):
            return False
        return sum(die.seen.confidence >= LIKELY for die in self._readings.dice(tracks)) < count

    def _in_view(self) -> list[SeenDie]:
        """All that has been read as a die, furniture too."""
        return [
            die.seen for die in self._readings.dice([each for each in self._tracker.tracks if each.state == "resting"])
        ]

    def _moved_at(self) -> float:
        dice = (track for track in self._tracker.tracks if track.has_rested and not self._readings.is_refuted(track))
        return max([self.activity.rolled_at, *(track.born for track in dice)])

    def _weigh(self, dice: Sequence[RestingDie], taken: bool) -> Evidence:
        activity, box = self.activity, self._box
        untouched = [die.track for die in dice if die.track in self._earlier and not self._is_new(die.track)]
        found = [die for die in dice if die.track not in untouched and die.track.arrived < self.film.began + REST_S]
        others = [die for die in dice if die.track not in untouched and die not in found]
        earlier = [die for track, die in self._earlier.items() if track not in untouched]
        times = self._settled, self._called, activity.hands_away
        chances = self._judge(Case(activity.t, self.film, others, earlier, len(untouched), *times, box.rig, box.pose))
        origins = {track: Origins({track.id: 1}, {track.id: 1}) for track in untouched}
        origins |= {track: _found_lying(seen) for track, seen in found}
        origins |= dict(zip((die.track for die in others), chances.origins, strict=True))
        dice = list(map(_cut_short, dice)) if taken else dice
        lying = tuple(Lying(track.id, seen, origins[track], self._was_seen_to_come(track)) for track, seen in dice)
        thrown = (die.track.born for die in others if origins[die.track].throw["thrown"] > 0.5)
        arms = [(moment.t, moment.arm) for moment in self.film.moments]
        side = side_of(arms, self._called, min(thrown, default=activity.t))
        return Evidence(lying, chances.threw, chances.fates, dict(self._handfuls), side, box.pose)

    def _was_seen_to_come(self, track: Track) -> bool:
        return self._is_new(track) and track.born > self.film.began + REST_S


def _found_lying(seen: SeenDie) -> Origins:
    """It was there in the first frame, so the only doubt is whether it is a die."""
    chances: dict[Origin, float] = {"brought": seen.confidence, "nothing": 1.001 - seen.confidence}
    return Origins(chances, chances)


def _cut_short(die: RestingDie) -> RestingDie:
    """A die that had only just leaned when a hand came may not have finished its roll."""
    unfinished = die.seen.status == "cocked" and die.track.seen - die.track.arrived < FOUL_S / 2
    return die._replace(seen=replace(die.seen, status="unsure", doubt="lean")) if unfinished else die
