"""Whether a die that is missing was seen to go out of the box."""

import math
from collections.abc import Sequence

from vision.follow.change import Point
from vision.follow.episode import Episode, Flight

Trail = list[tuple[int, Point]]
LONGEST_JUMP = 5  # die widths from where a die was expected
LONGEST_SHADOW = 7


def exits(episode: Episode, flight: Flight, landed: Sequence[Point]) -> tuple[int, int]:
    """How many dice were seen to leave the box, and how many at least were last seen making for a wall."""
    stage, trails = episode.after, _trails(episode, flight)
    arrived = [min(trails, key=lambda trail: math.dist(trail[-1][1], die)) for die in landed]
    leaving: list[tuple[Trail, bool]] = []
    for trail in (trail for trail in trails if trail not in arrived):
        frame, last = trail[-1]
        ahead = _expected(episode, trail, frame + 1)
        stride, from_inside = episode.widths(last, [ahead]), any(stage.on_floor(point) for _, point in trail)
        if not stage.near(stage.floor, last, 1.5):
            alone = frame > flight.first and not stage.near(episode.frames[frame].shade, last, LONGEST_SHADOW)
            leaving += [(trail, True)] * (from_inside or alone)
        elif from_inside and stride > 0.3 and not stage.on_floor(ahead):
            sequels = [other[0][1] for other in trails if 0 < other[0][0] - frame <= 2]
            bounced = episode.widths(last, filter(stage.on_floor, sequels)) < stride + 1.5
            if not (bounced or stage.near(episode.frames[frame + 1].hands, last, 1)):
                leaving.append((trail, not (stage.on_floor(last) or stage.shows(ahead, clear_by=1.5))))
    leaving.sort(key=lambda each: not each[1])
    dice = [
        beyond
        for index, (trail, beyond) in enumerate(leaving)
        if not any(_side_by_side(episode, trail, other) for other, _ in leaving[:index])
    ]
    return sum(dice), len(dice)


def _side_by_side(episode: Episode, one: Trail, other: Trail) -> bool:
    """As a die in the air and its shadow are."""
    shared = [episode.widths(point, [its]) for frame, point in one for same, its in other if same == frame]
    return bool(shared) and shared[-1] < LONGEST_SHADOW


def _trails(episode: Episode, flight: Flight) -> list[Trail]:
    """The flight's points joined up, each to the trail that expected it nearest."""
    trails: list[Trail] = []
    for frame, points in flight.points.items():
        live = [trail for trail in trails if trail[-1][0] >= frame - 2]
        pairs = sorted(
            (episode.widths(_expected(episode, trail, frame), [point]), index, point)
            for index, trail in enumerate(live)
            for point in points
        )
        unjoined = set(points)
        for jump, index, point in pairs:
            trail = live[index]
            if point in unjoined and trail[-1][0] < frame and jump < (LONGEST_JUMP if len(trail) > 1 else math.inf):
                unjoined.remove(point)
                trail.append((frame, point))
        trails += [[(frame, point)] for point in sorted(unjoined)]
    return trails


def _expected(episode: Episode, trail: Trail, frame: int) -> Point:
    """Where a die would be in a later frame, had it gone straight on."""
    last, (x, y) = trail[-1]
    if len(trail) < 2:
        return x, y
    earlier, (from_x, from_y) = trail[-2]
    ahead = (episode.time(frame) - episode.time(last)) / (episode.time(last) - episode.time(earlier))
    return x + (x - from_x) * ahead, y + (y - from_y) * ahead
