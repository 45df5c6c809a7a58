"""The last few seconds in which anything moved, boiled down to numbers. Lengths are in die widths."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from vision.follow.arms import Arm, find_arm
from vision.follow.observation import Detection, Observation
from vision.follow.thresholds import FREE
from vision.follow.tracker import Track
from vision.reading import Array

LENGTH = 94  # moments, which the judge's three layers take exactly
LEAST_GAP_S = 0.06  # between moments in which no die rolls
MOST_DICE = 12
# A die is `clear` of hands, and `depth` inside the walls.
DIE_COLUMNS = ("x", "y", "score", "rolling", "held", "clear", "loose", "depth")


class Moment(NamedTuple):
    t: float
    sums: Array  # the integral image of where hands are, cups, changes, flight and low hands
    dice: Array  # a row of DIE_COLUMNS for each of MOST_DICE
    loose: Sequence[Detection]  # the first of those rows
    scene: Array  # a number for each of the film's `names`
    arm: Arm | None


class Film:
    def __init__(self) -> None:
        self.moments: deque[Moment] = deque(maxlen=LENGTH)
        self.names: list[str] = []
        self.cell = 1.0, 1.0
        self.began, self.flight_at = math.inf, -math.inf  # the second is when a die last seemed to fly, however faintly
        self._hands: Array = np.empty(0)
        self._pictures: deque[tuple[bool, Array]] = deque(maxlen=24)

    def add(
        self, observation: Observation, loose: Sequence[Detection], tracks: Sequence[Track], hands: Array,
        inside: Array, die_px: float,
    ) -> None:  # fmt: skip
        """`hands` is how much of each cell they cover, and `inside` how many pixels it lies within the walls."""
        if hands.shape != self._hands.shape:
            self.moments.clear()
            self.cell, self._hands, self.began = observation.cell, hands, min(self.began, observation.t)
        last, flying = self.moments[-1] if self.moments else None, _flying(loose)
        gap_s = observation.t - last.t if last else LEAST_GAP_S
        if last and not (observation.fresh and (flying or gap_s >= LEAST_GAP_S)):
            return
        loose, depth = sorted(loose, key=lambda die: -die.score)[:MOST_DICE], _Depth(inside, self.cell, die_px)
        dice = _dice(observation, loose, depth)
        scene = {"gap": min(gap_s, 0.5) * 4, **_hands(observation, hands, self._hands, inside, gap_s, die_px)}
        scene |= _signs(observation, hands, inside, die_px) | _tracks(tracks) | _flight(dice[: len(loose)])
        scene |= _strides(_flying(last.loose) if last else [], flying[:MOST_DICE], depth)
        sums = cv2.integral(np.dstack([hands, observation.maps[..., 1:], observation.signs]))
        self.moments.append(Moment(observation.t, sums, dice, loose, np.array(list(scene.values())), find_arm(hands)))
        self._hands, self.names, self.flight_at = hands, list(scene), observation.t if flying else self.flight_at
        self._pictures.append((any(die.free > FREE for die in flying), observation.small))

    def pictures(self, count: int) -> tuple[Array, ...]:
        """Small frames of the last flight, or of the time before the rest if it was hidden."""
        flight = [picture for flying, picture in self._pictures if flying]
        shown = flight if len(flight) >= count else [picture for _, picture in self._pictures]
        return tuple(shown[int(at)] for at in np.linspace(0, len(shown) - 1, count))


class _Depth(NamedTuple):
    """How far a point is inside the walls; below 0 when outside."""

    pixels: Array  # for each cell
    cell: tuple[float, float]
    die_px: float

    def at(self, x: float, y: float) -> float:
        row, column = int(y // self.cell[1]), int(x // self.cell[0])
        shown = 0 <= row < self.pixels.shape[0] and 0 <= column < self.pixels.shape[1]
        return float(self.pixels[row, column]) / self.die_px if shown else -4.0


def squashed(amount: float) -> float:
    """From 0, to 1 at 20."""
    return math.log1p(amount) / 3


def _flying(loose: Sequence[Detection]) -> list[Detection]:
    return [die for die in loose if die.free > FREE / 4]


def _dice(observation: Observation, loose: Sequence[Detection], depth: _Depth) -> Array:
    rows = [(*die[:2], *die[3:], 1 - observation.cover(die, 1.5).hand, 1, depth.at(die.x, die.y)) for die in loose]
    rows += [(*die[:2], *die[3:], 1, 0, 0) for die in observation.dice if die not in loose]
    return np.array([*rows, *[(0,) * len(DIE_COLUMNS)] * MOST_DICE][:MOST_DICE], np.float32)


def _hands(
    observation: Observation, hands: Array, before: Array, inside: Array, gap_s: float, die_px: float
) -> dict[str, float]:
    """A hand that is raised looks larger, and one that is open has more outline."""
    cell = math.sqrt(math.prod(observation.cell)) / die_px
    depth = cv2.distanceTransform((hands > 127).view(np.uint8), cv2.DIST_L2, 3)
    area, outline = np.count_nonzero(depth), np.count_nonzero((depth > 0) & (depth < 1.2))
    swept = cv2.sumElems(cv2.absdiff(hands, before))[0] / 255
    return {
        "hand's area": math.sqrt(area) * cell / 12,
        "hand over the floor": math.sqrt(np.count_nonzero(depth * (inside > 0))) * cell / 12,
        "hand's thickness": min(float(depth.max()) * cell, 10) / 4,
        "hand's outline": outline * cell / 50,
        "hand's speed": squashed(swept / (outline + 10) * cell / gap_s),
        "cup's area": math.sqrt(cv2.sumElems(observation.maps)[1] / 255) * cell / 6,
        "scene's motion": 2 * math.sqrt(observation.scene_motion),
        "camera's motion": min(math.hypot(*observation.shift) / die_px, 1),
    }


def _signs(observation: Observation, hands: Array, inside: Array, die_px: float) -> dict[str, float]:
    (flight, low), cell = cv2.split(observation.signs), math.sqrt(math.prod(observation.cell)) / die_px
    flown, lowered, _, _ = cv2.sumElems(observation.signs)
    return {
        "flight": float(flight.max()) / 255,
        "flight inside": float(flight.max(where=inside > 0, initial=0)) / 255,
        "flight's area": math.sqrt(flown / 255) * cell / 5,
        "hand is low": cv2.mean(low, (hands > 127).view(np.uint8))[0] / 255,
        "hand's low area": math.sqrt(lowered / 255) * cell / 12,
    }


def _tracks(tracks: Sequence[Track]) -> dict[str, float]:
    states = Counter(track.state for track in tracks if track.has_rested and track.die.score > 0.4)
    return {f"dice {state}": math.sqrt(min(states[state], 8)) / 2 for state in ("resting", "hidden", "gone")}


def _flight(rows: Array) -> dict[str, float]:
    loose = rows[:, 2:].tolist()
    free = [(score * rolling * (1 - held), inside, clear) for score, rolling, held, clear, _, inside in loose]
    return {
        "free dice": math.sqrt(sum(chance for chance, _, _ in free)) / 2,
        "free, clear of hands": max((chance * clear for chance, _, clear in free), default=0),
        "free inside": max((chance for chance, inside, _ in free if inside > 0), default=0),
        "free at a wall": max((chance for chance, inside, _ in free if abs(inside) < 1.5), default=0),
        "free outside": max((chance for chance, inside, _ in free if inside < -1), default=0),
        "held dice": math.sqrt(sum(score * held for score, _, held, *_ in loose)) / 2,
        "settling": max((score * (1 - rolling) * (1 - held) for score, rolling, held, *_ in loose), default=0),
    }


def _strides(starts: Sequence[Detection], ends: Sequence[Detection], depth: _Depth) -> dict[str, float]:
    """The surest step of one die from a moment to the next."""
    stride = long = leaving = 0.0
    for start, end in product(starts, ends):
        if 0.3 < (length := start.apart(end)) < 12:
            sureness, onward = min(start.free, end.free), depth.at(2 * end.x - start.x, 2 * end.y - start.y)
            stride, long = max(stride, sureness), max(long, sureness * squashed(length))
            leaving = max(leaving, sureness * (onward < min(-1, depth.at(start.x, start.y) - 1)))
    return {"stride": stride, "long stride": long, "stride outward": leaving}
