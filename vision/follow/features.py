"""The evidence that the judge weighs, as numbers of about 0 to 1. Changing any of them calls for a new fit."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, product, takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from calibration import BoxPose, Rig
from vision.follow.activity import Activity
from vision.follow.box import BoxFollower
from vision.follow.ledger import KnownDie
from vision.follow.observation import Detection
from vision.follow.rest import RestingDie
from vision.follow.thresholds import COVERED, FREE, NEW_DIE
from vision.follow.tracker import History, Moment, Track
from vision.reading import SeenDie

FASTEST = 45  # die widths a second, for a die that is near its end
LONGEST_GAP_S = 0.45  # in a trail


class Arrival(NamedTuple):
    """How a die came to rest."""

    features: list[float]
    start: Detection  # of its trail
    start_t: float
    trail: frozenset[Detection]
    upheaval: list[float]

    @property
    def rolled(self) -> bool:
        return any(step.free > FREE for step in self.trail)


class Rest(NamedTuple):
    """The dice as they lie, and as they lay at the last rest."""

    dice: Sequence[RestingDie]
    known: Sequence[KnownDie]
    box: BoxFollower


_ARRIVALS = WeakKeyDictionary[Track, dict[float, Arrival]]()  # weak, since a track holds full frames


def arrival(track: Track) -> Arrival:
    """Of the times that the die came to rest, the one with the most free motion before it."""
    before, now = _ARRIVALS.get(track, {}), {}
    for history in track.arrivals:
        end = history[-1].observation.t
        now[end] = before.get(end) or _arrival(track, history, end)
    _ARRIVALS[track] = now
    return max(now.values(), key=lambda each: round(each.features[0], 1))


def _arrival(track: Track, history: History, end: float) -> Arrival:
    die = track.die
    trail = _trail(history, die)
    free = sorted([0.0, 0.0, *(step.free for _, step, _ in trail)], reverse=True)
    nearby = [(other.free, other.apart(die)) for moment in history for other in moment.loose]
    start_t, start, _ = next((link for link in reversed(trail) if link[1].free > FREE), (end, die, 0))
    strides = [
        min(step.free, earlier.free) * min(step.apart(earlier), 1) for (_, step, _), (_, earlier, _) in pairwise(trail)
    ]
    motion = [
        free[0],
        max(strides, default=0),
        min(sum(strides), 3) / 3,
        free[1],
        min(sum(free), 4) / 4,
        max((step.free * (1 - hand) for _, step, hand in trail), default=0),
        max((step.free * min(step.apart(die), 2) / 2 for _, step, _ in trail), default=0),
        max((step.free for t, step, _ in trail if t > end - 0.35), default=0),
        max((step.score * step.held for _, step, _ in trail), default=0),
        max((step.score * step.held for _, step, _ in trail if step.apart(die) < 0.5), default=0),
        _log(start.apart(die)),
        max((chance for chance, distance in nearby if distance < 6), default=0),
        max((chance for chance, _ in nearby), default=0),
        max((step.free for _, step, _ in takewhile(lambda link: link[1].held < 0.5, trail)), default=0),
        max(observation.maps[..., 2].mean() for observation, _ in history[::2]) / 100,  # a box or camera that moved
    ]
    return Arrival(
        [*motion, *_hands(history, die), track.born < history[0].observation.t],
        start,
        start_t,
        frozenset(step for _, step, _ in trail),
        _upheaval(history),
    )


def _trail(history: History, die: Detection) -> list[tuple[float, Detection, float]]:
    """Going back in time, the loose detections that lead to a die: when, what, and how much hand was round it."""
    trail, last, last_t = [], die, history[-1].observation.t
    for observation, loose in reversed(history):
        gap, step = last_t - observation.t, min(loose, key=last.apart, default=None)
        if gap > LONGEST_GAP_S:
            break
        if step and step.apart(last) < 1 + FASTEST * min(gap, 0.15):
            trail.append((observation.t, step, observation.cover(step, 1.5).hand))
            last, last_t = step, observation.t
    return trail


def _upheaval(history: History) -> list[float]:
    """How much the box or the camera moved: at most, on the whole, and for a good while."""
    shares = [moment.observation.upheaval for moment in history]
    return [2 * math.sqrt(share) for share in (max(shares), np.mean(shares), np.quantile(shares, 0.7))]


def _hands(history: History, die: Detection) -> list[float]:
    """What the hand did over and round the spot on its last visit, before the die was seen to lie there."""
    times = np.array([moment.observation.t for moment in history])
    seconds, ago = np.diff(times, prepend=times[0]), times[-1] - times
    over, near, wide = (np.array([each.cover(die, reach) for each, _ in history]).T for reach in (0.4, 3, 7))
    there = near[0] > COVERED / 2
    came = times[~there & (times < times[there].max(initial=0))].max(initial=-math.inf)
    visit = seconds * (times > came)
    covered, hiding = (over[0] > COVERED) & (visit > 0), over[0] * visit
    return [
        hiding.sum(),
        over[0][ago < 0.7].max(),
        ago[covered].min(initial=1.5),
        ago[covered].max(initial=0),
        ago[there].min(initial=1.5),
        min(visit[there].sum(), 1.5),
        *(near @ visit),  # hand, cup and change
        *((near * (visit > 0)).max(1)),
        2 * (wide[0] * (visit > 0)).max(),  # a raised hand looks larger
        *(2 * wide @ hiding / (hiding.sum() + 0.01)),
        *(near @ hiding / (hiding.sum() + 0.01)),
        min(ago[0], 1),
        min(seconds.max(), 0.5),
    ]


def thrown(die: RestingDie, dice: Sequence[RestingDie]) -> list[float]:
    """For telling a thrown die from one that was set down."""
    fellows = [other for other in dice if other is not die and abs(other.track.born - die.track.born) < 0.5]
    foul = die.seen.status in ("cocked", "stacked")
    motions = [arrival(other.track).features[:3] for other in fellows if other.track.arrivals]
    theirs = np.reshape(motions, (-1, 3)).max(0, initial=0)
    return [*arrival(die.track).features, *theirs, min(len(fellows), 3) / 3, foul, die.seen.status == "outside"]


def same(known: KnownDie, die: RestingDie, rest: Rest) -> list[float]:
    """For telling whether a die is one of the last rest's, which has not been thrown since."""
    old, new, came = known.track, die.track, arrival(die.track)
    assert old
    moved, box_moved = distances(known, die.seen, rest.box.rig, rest.box.pose)
    face = _same_face(known.seen, die.seen) if known.value else 1.0
    return [
        *came.features,
        *_changes(rest),
        *came.upheaval,
        old is new,
        face,
        1 - min(known.seen.confidence, die.seen.confidence),
        len(die.seen.odds) / 12,
        _log(moved),
        moved < 0.5,
        face * (moved < 0.5),
        _log(box_moved),
        _log(old.die.apart(came.start)),
        _log(min((old.die.apart(step) for step in came.trail if step.score > NEW_DIE), default=20)),
        face * min(box_moved, 1),
        min(old.covered_s, 1.5),
        old.covered_s > 0,
        np.clip(new.born - old.vouched, 0, 2) * (old is not new),
        old is not new and old.vouched > new.born,  # the two were in view together
        np.clip(came.start_t - old.vouched, -0.5, 2) * (old is not new),
        np.clip(came.start_t - old.bare_since, -0.3, 1),
        min(new.reach - old.reach, 2) * old.ended,
        known.fouled and known.seen.status == "cocked" and die.seen.status != "cocked",
        known.seen.status == "outside",
        die.seen.status == "outside",
    ]


def knocked(keeper: KnownDie, gone: Sequence[KnownDie], loose: Sequence[RestingDie]) -> list[float]:
    """For telling a keeper that thrown dice knocked over from a die that was picked up and thrown with them."""
    old, others = keeper.track, [each.track for each in gone if each is not keeper and each.track]
    assert old
    came, reach = [arrival(die.track) for die in loose], max(die.track.reach for die in loose)
    released = min(each.start_t for each in came)
    left = [track.vouched for track in others] or [old.vouched]
    return [
        old.covered_s > 0,
        old.ended,
        min(old.covered_s, 1.5),
        *np.clip([released - old.vouched, min(die.track.born for die in loose) - old.vouched], -0.5, 2),
        np.clip(released - old.bare_since, -0.5, 1),
        *np.clip([old.vouched - min(left), old.vouched - max(left)], -1, 2),
        min(reach - old.reach, 2),
        any(track.reach < old.reach for track in others),
        len(others) / 4,
        (len(loose) - len(gone)) / 2,
        _log(min(old.die.apart(die.track.die) for die in loose)),
        _log(min(old.die.apart(each.start) for each in came)),
        max(each.features[0] for each in came),
    ]


def distances(known: KnownDie, seen: SeenDie, rig: Rig | None, pose: BoxPose | None) -> tuple[float, float]:
    """How far a die has moved, in the picture or else in the box; and how far the box has moved under it."""
    assert known.track
    in_picture = math.dist((known.seen.x, known.seen.y), (seen.x, seen.y)) / seen.size
    if not (rig and pose and known.pose):
        return in_picture, 0.0
    was, now = rig.to_box((known.seen.x, known.seen.y), known.pose), rig.to_box((seen.x, seen.y), pose)
    in_box = min(math.dist(was, now), math.dist(-was, now) + rig.die_mm / 4) / rig.die_mm  # a half turn looks the same
    return min(in_picture, in_box), math.dist(now, rig.to_box((seen.x, seen.y), known.pose)) / rig.die_mm


def _same_face(one: SeenDie, other: SeenDie) -> float:
    if not 0 < len(one.odds) == len(other.odds):
        return float(one.value == other.value)
    return float(np.dot(one.odds, other.odds) / (sum(one.odds) * sum(other.odds) + 1e-9))


def _changes(rest: Rest) -> list[float]:
    """How many dice have left their spots, how many lie on new ones, and how many of those show new faces."""
    tracks, known = {die.track for die in rest.dice}, {each.track for each in rest.known}
    gone = Counter(each.seen.value for each in rest.known if each.track not in tracks)
    come = Counter(die.seen.value for die in rest.dice if die.track not in known)
    return [gone.total() / 3, come.total() / 3, min((come - gone).total(), 2) / 2, len(rest.known) > 1]


def flight(activity: Activity, box: BoxFollower, tracks: Sequence[Track], landed: int) -> list[float]:
    """For telling, from the motion that led to no die at rest, whether any were thrown and whether one went out."""
    explained = {step for track in tracks if track.arrivals for step in arrival(track).trail}
    moments = [Moment(each, tuple(die for die in loose if die not in explained)) for each, loose in activity.flight]
    steps = [
        (observation.t, die.free, box.inside(die, observation), observation.cover(die, 1.5).hand)
        for observation, loose in moments
        for die in loose
        if die.free > FREE / 3
    ]
    t, free, inside, hand = np.array([*steps, (-math.inf, 0, 0, 0), (-math.inf, 0, 0, 0)]).T
    sure, alone = free > FREE, free * (1 - hand)
    after_inside = t > t[sure & (inside > 0)].min(initial=math.inf)
    last = t == t[sure].max(initial=math.inf if not sure.any() else -math.inf)
    zones = inside > 0, abs(inside) < 1.5, inside < 0, inside < -2, (inside < 0) & after_inside, (inside < 1) & last
    return [
        *(best for zone in zones for best in (*np.sort(free * zone)[-2:], (alone * zone).max())),
        *_strides(moments, box),
        _log(free.sum()),
        min(landed, 2) / 2,
        (hand * sure * last).max(),
        np.clip(activity.hand_at - t.max(), -0.5, 1.5) if steps else 0,
        max(observation.maps[..., 2].mean() for observation, _ in activity.flight) / 100,  # a box or camera that moved
        box.rig is None,
    ]


def _strides(flight: Iterable[Moment], box: BoxFollower) -> list[float]:
    """The surest step of one die from a frame to the next: anywhere, over the floor, and heading out of the box."""
    strides = [(0.0, 0.0, 0.0)]
    for (before, starts), (after, ends) in pairwise(flight):
        for start, end in product(starts, ends):
            sureness = min(start.free, end.free)
            if sureness > FREE / 3 and after.t - before.t < 0.2 and 0.5 < start.apart(end) < 12:
                onward = end._replace(x=2 * end.x - start.x, y=2 * end.y - start.y)
                was_inside, will_be = box.inside(start, before), box.inside(onward, after)
                strides.append((sureness, sureness * (was_inside > 0), sureness * (will_be < min(-1, was_inside - 1))))
    return [max(column) for column in zip(*strides, strict=True)]


def _log(widths: float) -> float:
    return math.log1p(min(widths, 20)) / 3
