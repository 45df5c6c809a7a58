"""A look back over the frames since the last rest: what flew free, and what lay where."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from vision.follow.change import Likeness, Point, Tones, foreignness, likeness, patch
from vision.follow.glimpse import Glimpse
from vision.follow.stage import Stage

FLIGHT_GAP_S = 0.3  # a die may be hidden this long within one flight


class Place(Enum):
    """What a frame shows at a resting die's place."""

    THERE = auto()
    ABSENT = auto()
    HIDDEN = auto()


@dataclass(frozen=True)
class Flight:
    """An unbroken run of frames in which things the size of dice moved with nothing holding them."""

    points: dict[int, list[Point]]  # by frame

    @property
    def first(self) -> int:
        return min(self.points)

    @property
    def last(self) -> int:
        return max(self.points)

    @property
    def all_points(self) -> list[Point]:
        return [point for points in self.points.values() for point in points]


class Episode:
    """Points are in small pixels. `after` is the stage now; the last frame is the one that shows it.

    The frames come measured against the stage before. If that is `stale`, since the box, the camera or the light has
    changed, they are measured again against the stage after.
    """

    def __init__(self, frames: Sequence[Glimpse], after: Stage, stale: bool) -> None:
        self.before, self.after, self.stale = frames[0].stage, after, stale
        self._old = frames
        self.frames = [Glimpse(frame.shot, after).again(frame.t) for frame in frames] if stale else frames
        self.end = len(frames) - 1

    @cached_property
    def flights(self) -> list[Flight]:
        runs: list[dict[int, list[Point]]] = []
        for frame in range(1, self.end):
            if points := [point for point in self.frames[frame].loose if self._moving(frame, point)]:
                if not runs or self.time(frame - 1) - self.time(max(runs[-1])) > FLIGHT_GAP_S:
                    runs.append({})
                runs[-1][frame] = points
        return [flight for flight in map(Flight, runs) if any(map(self.after.on_floor, flight.all_points))]

    def time(self, frame: int) -> float:
        return self.frames[frame].t

    def widths(self, one: Point, others: Iterable[Point]) -> float:
        """The distance from a point to the nearest of some others, in die widths."""
        return min((math.dist(one, other) for other in others), default=math.inf) / self.after.die

    def place(self, frame: int, die: Point) -> Place:
        """Whether a die that lies at this point now lay there in that frame."""
        return self._place(self.frames[frame], self.after.plate, die)

    def old_place(self, frame: int, die: Point) -> Place:
        """Whether a die that lay at this point at the last rest still did in that frame."""
        return self._place(self._old[frame], self.before.plate, die)

    def arrival(self, die: Point) -> int | None:
        """The last frame that shows the die not yet at its place."""
        return next((frame for frame in reversed(range(self.end)) if self.place(frame, die) is Place.ABSENT), None)

    def came_free(self, die: Point) -> bool:
        """Whether the die reached its place in plain sight, with no hand on it."""
        frame = self.arrival(die)
        if frame is None or self.place(frame + 1, die) is not Place.THERE:
            return False
        return not any(self.after.near(each.hands, die, 1) for each in self.frames[frame : frame + 2])

    def was_bare(self, die: Point) -> bool:
        """Whether the last rest showed nothing where this die lies, rather than the die out of focus."""

        def stands_out(plate: Tones) -> float:
            return foreignness(*(patch(plate, die, widths * self.after.die).reshape(3, -1) for widths in (0.5, 3)))

        return stands_out(self.before.plate) < stands_out(self.after.plate) / 4

    def strays(self, frame: int) -> list[Point]:
        """Where a frame shows loose things on the floor that are not there now."""
        glimpse, stage = self.frames[frame], self.after
        loose = filter(stage.on_floor, glimpse.loose)
        return [each for each in loose if self._likeness(glimpse.shot.tones, stage.plate, each) is not Likeness.SAME]

    def hand_on_floor(self, frames: Iterable[int]) -> bool:
        return any((self.frames[frame].hands & self.after.floor).any() for frame in frames)

    def _place(self, frame: Glimpse, plate: Tones, die: Point) -> Place:
        if frame.upheaval:
            return Place.HIDDEN
        look = self._likeness(frame.shot.tones, plate, die)
        if look is Likeness.SAME:
            return Place.THERE
        hidden = self.after.near(frame.shade if look is Likeness.SHADED else frame.hands, die)
        return Place.HIDDEN if hidden else Place.ABSENT

    def _likeness(self, tones: Tones, other: Tones, point: Point) -> Likeness:
        return likeness(tones, other, point, 0.5 * self.after.die)

    def _moving(self, frame: int, point: Point) -> bool:
        """What a hand or a shadow passes over only seems to move."""
        stage, (earlier, now, later) = self.after, self.frames[frame - 1 : frame + 2]
        if earlier.upheaval or later.upheaval or all(stage.near(other.hands, point) for other in (earlier, later)):
            return False
        shaded = any(stage.near(each.shade, point) for each in (earlier, now, later))
        same = (Likeness.SAME, Likeness.SHADED) if shaded else (Likeness.SAME,)
        others = earlier.shot.tones, later.shot.tones, stage.plate, self.before.plate
        return not any(self._likeness(now.shot.tones, other, point) in same for other in others)
