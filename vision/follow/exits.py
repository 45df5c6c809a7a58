"""Whether a die that is missing was seen to go out of the box."""

import math
from collections.abc import Sequence

from vision.follow.change import Point
from vision.follow.episode import Episode, Flight

Trail = list[tuple[int, Point]]
LONGEST_JUMP = 5  # die widths from where a die was expected


def exits(episode: Episode, flight: Flight, landed: Sequence[Point]) -> tuple[int, int]:
    """How many dice were seen beyond the walls and going, and how many at least were last seen making for them."""
    stage, went, headed = episode.after, 0, 0
    for trail in _trails(episode, flight):
        frame, last = trail[-1]
        ahead = _expected(episode, trail, frame + 1)
        stride = episode.widths(last, [ahead])
        if not any(stage.on_floor(point) for _, point in trail) or stage.on_floor(ahead) or stride < 0.3:
            continue
        if stage.on_floor(last):
            caught = stage.near(episode.frames[frame + 1].hands, last)
            if caught or episode.widths(last, landed) < stride + 1:  # it may have bounced back
                continue
        elif episode.widths(last, [die for die in landed if not stage.on_floor(die)]) < stride + 1:
            continue
        headed += 1
        went += not stage.near(stage.floor, last, 1.5)
    return went, headed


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
