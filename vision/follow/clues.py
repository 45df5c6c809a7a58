"""What the judge is shown of a rest, as named numbers of about 0 to 1. Changing any of them calls for a new fit."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration import BoxPose, Rig
from vision.follow.film import LENGTH, Film, squashed
from vision.follow.readings import RestingDie
from vision.follow.thresholds import FREE, NEW_DIE
from vision.follow.tracker import Track
from vision.follow.trails import Step, trail_from, trail_to
from vision.reading import Array, SeenDie

REACHES = np.array([0.4, 1.5, 3, 6])  # round a spot, in die widths
SAME_PLACE = 0.6  # die widths
Named = dict[str, float]


class Earlier(NamedTuple):
    """A die of the last rest, as it lay then."""

    track: Track
    seen: SeenDie
    pose: BoxPose | None  # of the box


class Case(NamedTuple):
    """What the judge is asked. The dice that nothing has touched since the last rest are left out."""

    t: float
    film: Film
    dice: Sequence[RestingDie]
    earlier: Sequence[Earlier]
    untouched: int
    settled: float  # when the last rest was,
    called: float  # and the last that was taken for a throw
    hands_away: bool
    rig: Rig | None
    pose: BoxPose | None


class Clues(NamedTuple):
    """The last axis of each runs over its names."""

    rest: Array
    scenes: Array  # for each moment
    spots: Array  # for each die and then each earlier die, and each moment
    dice: Array  # for each of the same
    pairs: Array  # for each die and each earlier die


def clues_of(case: Case) -> Clues:
    rest, scenes, spots, dice, pairs = _named(case)
    return Clues(
        _table([rest], ()),
        _over_time(scenes),
        _over_time(spots),
        _table(dice, (len(dice),), DIE_CLUES),
        _table(pairs, (len(case.dice), len(case.earlier)), PAIR_CLUES),
    )


def names_over_time(case: Case) -> tuple[list[str], list[str]]:
    """Of the clues in `scenes` and in `spots`."""
    _, scenes, spots, _, _ = _named(case)
    return list(scenes), list(spots)


def _over_time(clues: dict[str, Array]) -> Array:
    """A short film is led by blank moments."""
    filmed = np.moveaxis(np.array(list(clues.values()), np.float32), 0, -1)
    whole = np.zeros((*filmed.shape[:-2], LENGTH, len(clues)), np.float32)
    whole[..., LENGTH - filmed.shape[-2] :, :] = filmed
    return whole


def _table(rows: Sequence[Named], shape: tuple[int, ...], width: int = -1) -> Array:
    return np.array([list(row.values()) for row in rows], np.float32).reshape(*shape, width)


def _named(case: Case) -> tuple[Named, dict[str, Array], dict[str, Array], list[Named], list[Named]]:
    every: list[RestingDie | Earlier] = [*case.dice, *case.earlier]
    moments, tracks = list(case.film.moments), [die.track for die in every]
    came = [
        trail_to(moments, each.die, each.born if each.born > case.called else each.arrived) for each, _ in case.dice
    ]
    went = [trail_from(moments, each.die, each.seen) for each, *_ in case.earlier]
    t, seen = np.array([each.t for each in moments]), np.array([each.dice for each in moments]).transpose(2, 0, 1)
    spots = _spots(case.film, t, seen, tracks) | _trails(came + went, tracks, len(moments))
    pairs = [
        _pair(case, die, earlier) | _crossing(to, away, earlier.track)
        for die, to in zip(case.dice, came, strict=True)
        for earlier, away in zip(case.earlier, went, strict=True)
    ]
    return (
        _rest(case),
        _scenes(case, t, seen, [step for trail in came for step in trail]),
        spots,
        [_die(case, die.track, die.seen) for die in every],
        pairs,
    )


def _rest(case: Case) -> Named:
    gone, come = (Counter(die.seen.value for die in dice) for dice in (case.earlier, case.dice))
    return {
        "dice come": come.total() / 4,
        "dice gone": gone.total() / 4,
        "new faces": min((come - gone).total(), 3) / 3,
        "dice untouched": min(case.untouched, 6) / 4,
        "hands away": case.hands_away,
        "no walls": case.rig is None or case.rig.shape == "none",
    }


def _scenes(case: Case, t: Array, dice: Array, landing: Sequence[Step]) -> dict[str, Array]:
    """A stray is a die in flight that leads to none at rest."""
    _, _, score, rolling, held, _, loose, depth = dice
    free = loose * score * rolling * (1 - held)
    free[free < FREE / 4] = free[[step.moment for step in landing], [step.row for step in landing]] = 0
    surest = depth[np.arange(len(t)), free.argmax(1)]
    return dict(zip(case.film.names, np.array([moment.scene for moment in case.film.moments]).T, strict=True)) | {
        "stray": free.max(1),
        "stray well inside": free.max(1) * surest.clip(0, 4) / 4,
        "stray outside": (free * (1 - depth).clip(0, 4) / 4).max(1),
        "age": np.log1p(np.minimum(case.t - t, 8) * 2.5) / 3,
        "since the rest": t > case.settled,
        "since the last throw": t > case.called,
    }


def _spots(film: Film, t: Array, dice: Array, tracks: Sequence[Track]) -> dict[str, Array]:
    """What was on and round each die's spot, at each moment."""
    x, y, size = np.array([each.die[:3] for each in tracks], np.float32).reshape(-1, 3).T[..., None]
    born, seen = np.reshape([(each.born, each.seen) for each in tracks], (-1, 2)).T[..., None]
    (hand, cup, changed, flight, low), (across, down, score, rolling, held, clear, loose, _) = (
        _cover(film, x, y, size),
        dice,
    )
    apart = ((across - x[..., None]) ** 2 + (down - y[..., None]) ** 2) / size[..., None] ** 2
    on, by, near = (1 / (1 + (apart / reach**2) ** 2) for reach in (0.45, 1.6, 4.5))
    free, carried = loose * score * rolling * (1 - held), loose * score * held
    return {
        "hand on it": hand[0],
        "hand by it": hand[1],
        "hand near it": hand[2],
        "hand round it": hand[3],
        "hand low on it": low[0],
        "hand low near it": low[2],
        "flight on it": flight[0],
        "flight by it": flight[1],
        "flight near it": np.sqrt(flight[2]),
        "cup on it": cup[0],
        "cup by it": cup[1],
        "cup near it": cup[2],
        "change on it": changed[0],
        "change by it": changed[1],
        "change round it": changed[3],
        "die on it": (on * score).max(2),
        "rolling on it": (on * score * rolling).max(2),
        "held on it": (on * score * held).max(2),
        "free by it": (by * free).max(2),
        "free near it": (near * free).max(2),
        "free near it, clear of hands": (near * free * clear).max(2),
        "held by it": (by * carried).max(2),
        "held near it": (near * carried).max(2),
        "settling by it": (by * (1 - on) * loose * score * (1 - rolling)).max(2),
        "nearest free die": (np.sqrt(free) / (1 + np.sqrt(apart) / 3)).max(2),
        "its die has come": t >= born,
        "its die has gone": t > seen,
    }


def _trails(trails: Sequence[Sequence[Step]], tracks: Sequence[Track], length: int) -> dict[str, Array]:
    """The die that is on its way to each spot or from it, at each moment."""
    steps = np.zeros((len(trails), length, 5))
    for rows, trail, track in zip(steps, trails, tracks, strict=True):
        for moment, _, _, die, step in trail:
            rows[moment] = die.score, die.free, die.held, squashed(step), squashed(die.apart(track.die))
    score, free, held, stride, distance = steps.transpose(2, 0, 1)
    return {
        "on its trail": score,
        "free on its trail": free,
        "held on its trail": score * held,
        "its stride": 2 * free * stride,
        "its distance": score * distance,
        "its free distance": free * distance,
    }


def _cover(film: Film, x: Array, y: Array, size: Array) -> Array:
    """The share of each of the film's maps: for each reach, each spot and each moment."""
    (rows, columns, maps), (width, height), half = film.moments[-1].sums.shape, film.cell, size * REACHES
    left, right = np.clip([(x - half) // width, (x + half) // width + 1], 0, columns - 1).astype(int)
    top, bottom = np.clip([(y - half) // height, (y + half) // height + 1], 0, rows - 1).astype(int)
    corners = np.array([bottom * columns + right, top * columns + left, top * columns + right, bottom * columns + left])
    sums = np.array([moment.sums.reshape(-1, maps).take(corners, 0) for moment in film.moments]).swapaxes(0, 1)
    cells = np.maximum((right - left) * (bottom - top), 1)[..., None]
    return np.asarray((sums[0] + sums[1] - sums[2] - sums[3]) / (255 * cells)).T


def _die(case: Case, track: Track, seen: SeenDie) -> Named:
    return {
        "confidence": seen.confidence,
        "twelve faces": len(seen.odds) > 6,
        "outside": seen.status == "outside",
        "cocked": seen.status == "cocked",
        "stacked": seen.status == "stacked",
        "hidden": track.state == "hidden",
        "gone": track.state == "gone",
        "came before the last throw was called": track.born < case.called,
        "still since before the rest": track.arrived < case.settled,
        "lay still for": min(track.seen - track.arrived, 1),
    }


def _pair(case: Case, die: RestingDie, earlier: Earlier) -> Named:
    was, now, same_track = earlier.seen, die.seen, die.track is earlier.track
    moved, box_moved = _distances(case, earlier, now)
    same_face = _same_face(was, now)
    return {
        "same track": same_track,
        "same face": same_face,
        "same face and place": same_face * (moved < 0.5),
        "moved": squashed(min(moved, 20)),
        "unmoved": max(0, 1 - 2 * moved),
        "box moved": squashed(min(box_moved, 20)),
        "out of sight for": 0 if same_track else min(max(die.track.born - earlier.track.seen, 0), 3) / 1.5,
        "in view together": not same_track and earlier.track.seen > die.track.born,
        "same side of the wall": (was.status == "outside") == (now.status == "outside"),
    }


def _crossing(to: Sequence[Step], away: Sequence[Step], earlier: Track) -> Named:
    """How the trail that leads to a die bears on an earlier die, and on the trail that leads away from that."""
    sure, others = [step for step in to if step.die.score > NEW_DIE], {step.die for step in away}
    return {
        "trails meet": max((step.die.score for step in to if step.die in others), default=0),
        "trails meet in the open": max((step.die.free for step in to if step.die in others), default=0),
        "trail starts at its spot": 1 / (1 + sure[-1].die.apart(earlier.die)) if sure else 0,
        "trail passes its spot": max((1 / (1 + step.die.apart(earlier.die)) for step in sure), default=0),
        "trail starts as it goes": math.exp(-3 * abs(sure[-1].t - earlier.seen)) if sure else 0,
    }


DIE_CLUES, PAIR_CLUES = 10, 14


def _distances(case: Case, earlier: Earlier, now: SeenDie) -> tuple[float, float]:
    """How far a die has moved, in the picture or else in the box; and how far the box has moved under it."""
    rig, start, end = case.rig, (earlier.seen.x, earlier.seen.y), (now.x, now.y)
    in_picture = math.dist(start, end) / now.size
    if not (rig and case.pose and earlier.pose) or case.pose is earlier.pose:
        return in_picture, 0.0
    was, place = rig.to_box(start, earlier.pose), rig.to_box(end, case.pose)
    straight, half_turned = (math.dist(side * was, place) / rig.die_mm for side in (1, -1))  # the box looks the same
    under = rig.to_box(end, earlier.pose) * (-1 if half_turned < min(straight, SAME_PLACE) else 1)
    return min(in_picture, straight, half_turned + 0.25), math.dist(place, under) / rig.die_mm


def _same_face(one: SeenDie, other: SeenDie) -> float:
    if not 0 < len(one.odds) == len(other.odds):
        return float(one.value == other.value)
    return sum(a * b for a, b in zip(one.odds, other.odds, strict=True)) / (sum(one.odds) * sum(other.odds) + 1e-9)
