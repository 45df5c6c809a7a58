"""What the judge is shown of a rest, as named numbers of about 0 to 1. Changing any of them calls for a new fit."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration import BoxPose, Rig
from vision.follow.film import LENGTH, Film, squashed
from vision.follow.readings import RestingDie
from vision.follow.thresholds import REST_S
from vision.follow.tracker import Track
from vision.reading import Array, SeenDie

REACHES = np.array([0.4, 1.5, 3, 6])  # round a spot, in die widths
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
    started: float  # when the first frame came,
    settled: float  # and the last rest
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
    every: list[RestingDie | Earlier] = [*case.dice, *case.earlier]
    dice = [list(_die(case, die.track, die.seen).values()) for die in every]
    pairs = [list(_pair(case, die, earlier).values()) for die in case.dice for earlier in case.earlier]
    scenes = np.array([list(scene.values()) for scene in _scenes(case)])
    spots = np.stack(list(_spots(case.film, [die.track for die in every]).values()), -1)
    blank = LENGTH - len(scenes)
    return Clues(
        np.array(list(_rest(case).values()), np.float32),
        np.pad(scenes, [(blank, 0), (0, 0)]).astype(np.float32),
        np.pad(spots, [(0, 0), (blank, 0), (0, 0)]).astype(np.float32),
        np.array(dice, np.float32).reshape(len(every), DIE_CLUES),
        np.array(pairs, np.float32).reshape(len(case.dice), len(case.earlier), PAIR_CLUES),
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


def _scenes(case: Case) -> list[Named]:
    return [
        moment.scene | {"age": squashed(min(case.t - moment.t, 8) * 2.5), "since the rest": moment.t > case.settled}
        for moment in case.film.moments
    ]


def _spots(film: Film, tracks: Sequence[Track]) -> dict[str, Array]:
    """What was on and round each die's spot, at each moment."""
    x, y, size, born, seen = np.reshape([(*each.die[:3], each.born, each.seen) for each in tracks], (-1, 5)).T[
        ..., None
    ]
    t, (hand, cup, changed) = np.array([moment.t for moment in film.moments]), _cover(film, x, y, size)
    across, down, score, rolling, held, clear, loose = np.array([each.dice for each in film.moments]).transpose(2, 0, 1)
    apart = ((across - x[..., None]) ** 2 + (down - y[..., None]) ** 2) / size[..., None] ** 2
    on, by, near = (1 / (1 + (apart / reach**2) ** 2) for reach in (0.45, 1.6, 4.5))
    free, carried = loose * score * rolling * (1 - held), loose * score * held
    return {
        "hand on it": hand[0],
        "hand by it": hand[1],
        "hand near it": hand[2],
        "hand round it": hand[3],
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


def _cover(film: Film, x: Array, y: Array, size: Array) -> Array:
    """The share that hands cover, that cups do, and that changed: for each reach, each spot and each moment."""
    (rows, columns, _), (width, height), half = film.moments[-1].sums.shape, film.cell, size * REACHES
    left, right = np.clip([(x - half) // width, (x + half) // width + 1], 0, columns - 1).astype(int)
    top, bottom = np.clip([(y - half) // height, (y + half) // height + 1], 0, rows - 1).astype(int)
    corners = np.array([bottom * columns + right, top * columns + left, top * columns + right, bottom * columns + left])
    sums = np.array([moment.sums.reshape(-1, 3).take(corners, 0) for moment in film.moments]).swapaxes(0, 1)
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
        "in the first frame": track.arrived < case.started + REST_S,
        "came before the rest": track.born < case.settled,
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


DIE_CLUES, PAIR_CLUES = 11, 9


def _distances(case: Case, earlier: Earlier, now: SeenDie) -> tuple[float, float]:
    """How far a die has moved, in the picture or else in the box; and how far the box has moved under it."""
    rig, start, end = case.rig, (earlier.seen.x, earlier.seen.y), (now.x, now.y)
    in_picture = math.dist(start, end) / now.size
    if not (rig and case.pose and earlier.pose) or case.pose is earlier.pose:
        return in_picture, 0.0
    was, place = rig.to_box(start, earlier.pose), rig.to_box(end, case.pose)
    in_box = min(math.dist(was, place), math.dist(-was, place) + rig.die_mm / 4)  # a half turn looks the same
    return min(in_picture, in_box / rig.die_mm), math.dist(place, rig.to_box(end, earlier.pose)) / rig.die_mm


def _same_face(one: SeenDie, other: SeenDie) -> float:
    if not 0 < len(one.odds) == len(other.odds):
        return float(one.value == other.value)
    return sum(a * b for a, b in zip(one.odds, other.odds, strict=True)) / (sum(one.odds) * sum(other.odds) + 1e-9)
