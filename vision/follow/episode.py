"""A look back over the frames since the last rest: what flew free, and how each die came to lie where it does."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import cv2

from vision.follow.change import Change, Mask, Point, Shot, alike, compare, grown, patch
from vision.follow.events import Image
from vision.follow.stage import Stage

FRAME_GAP_S = 0.05  # closer frames add cost and little knowledge
FLIGHT_GAP_S = 0.3  # a die may be hidden this long within one flight
SMALLEST_DIE = 0.2  # in die widths squared


class Place(Enum):
    """What a frame shows at a resting die's place."""

    THERE = auto()
    ABSENT = auto()
    HIDDEN = auto()


@dataclass(frozen=True)
class Flight:
    """An unbroken run of frames in which something the size of a die moved with nothing holding it."""

    frames: tuple[int, ...]
    points: tuple[tuple[Point, ...], ...]  # where, in each of those frames
    start: float
    end: float

    @property
    def all_points(self) -> list[Point]:
        return [point for points in self.points for point in points]


@dataclass(frozen=True, eq=False)
class Scene:
    """One frame against the views before and after. What is in neither was only passing through."""

    shot: Shot
    before: Stage
    after: Stage

    @cached_property
    def changes(self) -> tuple[Change, Change]:
        return compare(self.shot.tones, self.before.plate), compare(self.shot.tones, self.after.plate)

    @cached_property
    def like_before(self) -> bool:
        return not self.before.shifted(self.changes[0])

    @cached_property
    def like_after(self) -> bool:
        return not self.after.shifted(self.changes[1])

    @property
    def upheaval(self) -> bool:
        """The box or the camera is on the move."""
        return not (self.like_before or self.like_after)

    @cached_property
    def _sorted(self) -> tuple[Mask, Mask]:
        stage = self.after if self.like_after else self.before
        bulky, loose = stage.sort(stage.matter(self.changes[0]) & stage.matter(self.changes[1]))
        return bulky, loose

    @property
    def bulky(self) -> Mask:
        return self._sorted[0]

    @cached_property
    def loose(self) -> list[Point]:
        bulky, loose = self._sorted
        if self.upheaval or not cv2.countNonZero(loose):
            return []
        near_hand = grown(bulky, self.after.die / 3)
        _, _, stats, centres = cv2.connectedComponentsWithStats(loose)
        return [
            (float(x), float(y))
            for (left, top, width, height, area), (x, y) in zip(stats[1:], centres[1:], strict=True)
            if area >= SMALLEST_DIE * self.after.die**2 and not near_hand[top : top + height, left : left + width].any()
        ]

    @cached_property
    def crowded(self) -> bool:
        """Whether anything bulky is over the floor, if only a shadow."""
        return bool((self.after.sort(self.changes[0].any & self.changes[1].any).bulky & self.after.floor).any())

    def matches(self, tones: Image, point: Point) -> bool:
        radius = 0.6 * self.after.die
        return alike(patch(self.shot.tones, point, radius), patch(tones, point, radius))


class Episode:
    """Points are in small pixels. `after` is the view now, and both views are free of hands."""

    def __init__(self, shots: Sequence[Shot], before: Stage, after: Stage) -> None:
        self.before, self.after = before, after
        self.scenes = [Scene(shot, before, after) for shot in _thinned(shots)]

    @cached_property
    def flights(self) -> list[Flight]:
        runs: list[list[tuple[int, tuple[Point, ...]]]] = []
        for frame in range(1, len(self.scenes) - 1):
            if points := tuple(point for point in self.scenes[frame].loose if self._moving(frame, point)):
                if not runs or self._broken(runs[-1][-1][0], frame):
                    runs.append([])
                runs[-1].append((frame, points))
        flights = (
            Flight(tuple(f for f, _ in run), tuple(p for _, p in run), self.time(run[0][0]), self.time(run[-1][0]))
            for run in runs
        )
        return [flight for flight in flights if any(map(self.after.in_area, flight.all_points))]

    def time(self, frame: int) -> float:
        return self.scenes[frame].shot.t

    def place(self, frame: int, die: Point) -> Place:
        """Whether a die that lies at this point now lay there in that frame."""
        scene = self.scenes[frame]
        return self._place(scene, die, self.after.plate) if scene.like_after else Place.HIDDEN

    def old_place(self, frame: int, die: Point) -> Place:
        """Whether a die that lay at this point at the last rest still did in that frame."""
        scene = self.scenes[frame]
        return self._place(scene, die, self.before.plate) if scene.like_before else Place.HIDDEN

    def last_absent(self, die: Point) -> int | None:
        """The last frame that shows the die not yet at its place."""
        frames = reversed(range(len(self.scenes) - 1))
        return next((frame for frame in frames if self.place(frame, die) is Place.ABSENT), None)

    def came_free(self, die: Point) -> bool:
        """Whether the die reached its place in plain sight, with nothing over it."""
        frame = self.last_absent(die)
        return frame is not None and self.place(frame + 1, die) is Place.THERE

    def hand_on_floor(self, frames: range) -> bool:
        return any(cv2.countNonZero(self.scenes[frame].bulky & self.after.floor) for frame in frames)

    def tracks(self, flight: Flight) -> list[list[tuple[int, Point]]]:
        """The flight's points joined into paths, each to the nearest continuation of a path so far."""
        tracks: list[list[tuple[int, Point]]] = []
        live: list[list[tuple[int, Point]]] = []
        for frame, points in zip(flight.frames, flight.points, strict=True):
            pairs = sorted(
                (math.dist(self.heading(track, frame), point), index, point)
                for index, track in enumerate(live)
                for point in points
            )
            joined: dict[Point, int] = {}
            for _, index, point in pairs:
                if point not in joined and index not in joined.values():
                    joined[point] = index
                    live[index].append((frame, point))
            fresh = [[(frame, point)] for point in points if point not in joined]
            tracks += fresh
            live = [live[index] for index in joined.values()] + fresh
        return tracks

    def heading(self, track: list[tuple[int, Point]], frame: int) -> Point:
        """Where a path would be in a later frame, had it gone straight on."""
        last, (x, y) = track[-1]
        if len(track) < 2:
            return x, y
        earlier, (from_x, from_y) = track[-2]
        ahead = (self.time(frame) - self.time(last)) / (self.time(last) - self.time(earlier))
        return x + (x - from_x) * ahead, y + (y - from_y) * ahead

    def _place(self, scene: Scene, die: Point, plate: Image) -> Place:
        if scene.matches(plate, die):
            return Place.THERE
        return Place.HIDDEN if self.after.under(scene.bulky, die) else Place.ABSENT

    def _moving(self, frame: int, point: Point) -> bool:
        """A thing that a hand uncovers and covers again only seems to move."""
        scene, neighbours = self.scenes[frame], (self.scenes[frame - 1], self.scenes[frame + 1])
        if all(self.after.under(other.bulky, point) for other in neighbours):
            return False
        return not any(scene.matches(other.shot.tones, point) for other in neighbours)

    def _broken(self, earlier: int, later: int) -> bool:
        return later > earlier + 1 and self.time(later - 1) - self.time(earlier) > FLIGHT_GAP_S


def _thinned(shots: Sequence[Shot]) -> list[Shot]:
    def backwards() -> Iterator[Shot]:
        kept = math.inf
        for shot in reversed(shots):
            if kept - shot.t >= FRAME_GAP_S or (shot is shots[0] and kept > shot.t):
                kept = shot.t
                yield shot

    return list(backwards())[::-1]
