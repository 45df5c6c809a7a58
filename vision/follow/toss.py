"""Was that a throw? Judged from how the dice moved, never from what they show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.follow.change import Point
from vision.follow.episode import Episode, Flight, Place

# Lengths are in die widths.
LEAST_TRAVEL = 1.5  # less is the wobble of a die that was set down
LEAST_TUMBLE_S = 0.3  # or this long on the spot
CLEAR_TRAVEL = 4.0
NEAR_START = 2.5
PICK_UP_S = 0.3  # nobody lifts a die and throws it in less
UNSEEN_S = 0.35  # nobody sets a die down and withdraws in less
CAUGHT_S = 0.5  # a die that is not at its place by this long after its flight was put there


@dataclass(frozen=True)
class Toss:
    """Dice flew. The sets hold indices: `landed` into the dice that lie there now, `stayed` into those that did."""

    start: float
    end: float
    landed: frozenset[int]
    stayed: frozenset[int] = frozenset()  # still at their places when the others were already in the air
    went_out: int = 0  # seen to cross the wall
    headed_out: int = 0  # last seen making for it, or beyond it
    grabbed: bool = False  # a hand was in the box afterwards
    doubtful: bool = False  # knocked about or handled, rather than plainly thrown
    after_another: bool = False  # an earlier flight ended unread


def find_toss(episode: Episode, now: Sequence[Point], earlier: Sequence[Point]) -> Toss | None:
    """The throw, if there was one, that led from dice at the `earlier` points to dice at the points `now`."""
    long = [flight for flight in episode.flights if _is_long(episode, flight)]
    for flight in [*long[-1:], *(other for other in reversed(episode.flights) if other not in long)]:
        if toss := _judge(episode, flight, now, earlier, after_another=len(long) > 1):
            return toss
    return _unseen_toss(episode, now, earlier)


def _judge(
    episode: Episode, flight: Flight, now: Sequence[Point], earlier: Sequence[Point], after_another: bool
) -> Toss | None:
    landed = [index for index, die in enumerate(now) if not _lay_there(episode, flight, die)]
    places = [now[index] for index in landed]
    travel = _span(flight) / episode.after.die
    if places:
        travel = max(min(math.dist(point, die) for die in places) for point in flight.all_points) / episode.after.die
    if any(_landed_from(episode, flight, die) for die in places):
        if travel < LEAST_TRAVEL and flight.end - flight.start < LEAST_TUMBLE_S:
            return None
    elif not _is_long(episode, flight):
        return None

    stayed = [index for index, die in enumerate(earlier) if _still_lay(episode, flight, die)]
    vacated = [die for die in earlier if not episode.scenes[-1].matches(episode.before.plate, die)]
    pushed = 0 < len(landed) <= len(vacated) and _was_pushed(episode, flight, vacated, travel)
    if pushed and (travel < CLEAR_TRAVEL / 2 or episode.scenes[flight.frames[0] - 1].upheaval):
        return None
    went_out, headed_out = _exits(episode, flight, places)
    return Toss(
        flight.start,
        flight.end,
        frozenset(landed),
        frozenset(stayed),
        went_out,
        headed_out,
        grabbed=episode.hand_on_floor(range(flight.frames[-1] + 1, len(episode.scenes))),
        doubtful=pushed or any(_put_there(episode, flight, die) for die in places),
        after_another=after_another,
    )


def _unseen_toss(episode: Episode, now: Sequence[Point], earlier: Sequence[Point]) -> Toss | None:
    """At a low frame rate a short flight falls between frames. More dice, and no hand that brought them, is a throw."""
    arrivals = {
        index: frame
        for index, die in enumerate(now)
        if (frame := episode.last_absent(die)) is not None and episode.came_free(die)
    }
    if len(now) <= len(earlier) or not any(episode.after.on_floor(now[index]) for index in arrivals):
        return None
    start, end = episode.time(min(arrivals.values())), episode.time(max(arrivals.values()) + 1)
    around = [scene for scene in episode.scenes if start - UNSEEN_S <= scene.shot.t <= end]
    if any(episode.time(frame + 1) - episode.time(frame) > UNSEEN_S for frame in arrivals.values()):
        return None
    if any(scene.crowded or not scene.like_after for scene in around):
        return None
    return Toss(start, end, frozenset(arrivals))


def _span(flight: Flight) -> float:
    return max(math.dist(first, point) for first in flight.points[0][:1] for point in flight.all_points)


def _is_long(episode: Episode, flight: Flight) -> bool:
    """A flight that is plain even if no die is found at the end of it."""
    return (
        len(flight.frames) >= 2
        and _span(flight) >= NEAR_START * episode.after.die
        and any(map(episode.after.on_floor, flight.all_points))
    )


def _lay_there(episode: Episode, flight: Flight, die: Point) -> bool:
    """Whether the die was at its place already, by the first clear sight of it from just before the flight."""
    start = flight.frames[0]
    places = (episode.place(frame, die) for frame in range(start - 1, len(episode.scenes)))
    for frame, place in enumerate(places, start - 1):
        if place is Place.THERE:
            return frame <= start or _unmoved(episode, die)
        if place is Place.ABSENT and (frame >= start or not _unmoved(episode, die)):
            return False
    return False


def _unmoved(episode: Episode, die: Point) -> bool:
    return episode.scenes[-1].matches(episode.before.plate, die)


def _still_lay(episode: Episode, flight: Flight, die: Point) -> bool:
    return episode.old_place(flight.frames[0], die) is Place.THERE


def _landed_from(episode: Episode, flight: Flight, die: Point) -> bool:
    return episode.came_free(die) and episode.time(episode.last_absent(die) or 0) >= flight.start


def _put_there(episode: Episode, flight: Flight, die: Point) -> bool:
    frame = episode.last_absent(die)
    return frame is not None and not episode.came_free(die) and episode.time(frame) > flight.end + CAUGHT_S


def _was_pushed(episode: Episode, flight: Flight, vacated: Sequence[Point], travel: float) -> bool:
    """Whether the flight began with dice that lay in the box and were never lifted."""
    start = flight.frames[0]
    if episode.scenes[start - 1].upheaval:
        return True

    def pushed_from(die: Point) -> bool:
        for frame in reversed(range(start)):
            place = episode.old_place(frame, die)
            if place is Place.THERE:
                return travel < CLEAR_TRAVEL or flight.start - episode.time(frame) < PICK_UP_S
            if place is Place.ABSENT and episode.scenes[frame].matches(episode.after.plate, die):
                return False
        return travel < CLEAR_TRAVEL

    near = NEAR_START * episode.after.die
    sources = [die for die in vacated if episode.old_place(start, die) is not Place.THERE and pushed_from(die)]
    return all(any(math.dist(point, die) < near for die in sources) for point in flight.points[0])


def _exits(episode: Episode, flight: Flight, places: Sequence[Point]) -> tuple[int, int]:
    """How many paths were seen to leave the box, and how many at least ended on their way out."""
    stage, went, headed = episode.after, 0, 0
    for track in episode.tracks(flight):
        frame, last = track[-1]
        ahead = episode.heading(track, frame + 1)
        stride = math.dist(last, ahead)
        if not any(stage.on_floor(point) for _, point in track) or stage.on_floor(ahead):
            continue
        if stride < 0.3 * stage.die or (stage.on_floor(last) and stage.under(episode.scenes[frame + 1].bulky, last)):
            continue
        if any(math.dist(last, die) < stride + stage.die for die in places):
            continue
        headed += 1
        went += not stage.in_area(ahead) and not stage.on_floor(last)
    return went, headed
