"""Was that a throw? Judged from how the dice moved, never from what they show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.follow.change import Point
from vision.follow.episode import Episode, Flight, Place
from vision.follow.exits import exits

# Lengths are in die widths.
LEAST_TRAVEL = 1.5  # less is the wobble of a die that was set down
CLEAR_TRAVEL = 3.0
NEAR = 2.5
TOUCHING = 1.2
SAME_PLACE = 0.4
PICK_UP_S = 0.3  # nobody lifts a die and throws it in less
UNSEEN_S = 0.35  # nobody sets a die down and withdraws in less
CAUGHT_S = 0.5  # a die that is not at its place by this long after its flight was put there


@dataclass(frozen=True)
class Toss:
    """Dice flew. The sets hold indices: `landed` into the dice that lie there now, the others into those that did."""

    start: float
    end: float
    landed: frozenset[int]
    stayed: frozenset[int] = frozenset()  # still at their places when the others were already in the air
    struck: frozenset[int] = frozenset()  # those of them that are there no longer
    went_out: int = 0  # seen to cross a wall
    headed_out: int = 0  # the same, and those last seen making for it
    grabbed: bool = False  # a hand came into the box afterwards
    faint: bool = False  # too short to be believed if the dice show the same faces as before
    doubtful: bool = False  # pushed about or handled, perhaps, rather than thrown
    after_another: bool = False  # an earlier throw was taken away unread


def find_toss(episode: Episode, now: Sequence[Point], earlier: Sequence[Point]) -> Toss | None:
    """The throw, if there was one, that led from dice at the `earlier` points to dice at the points `now`."""
    tosses = [toss for flight in episode.flights if (toss := _judge(episode, flight, now, earlier))]
    tosses = [toss for toss in tosses if not (toss.faint or toss.doubtful)] or tosses
    if not tosses:
        return _unseen_toss(episode, now, earlier)
    first, last = tosses[0], tosses[-1]
    if first.landed > last.landed:  # one throw, with stragglers
        return replace(first, end=last.end, grabbed=last.grabbed)
    return replace(last, after_another=first is not last and first.grabbed and not first.headed_out)


def find_fall(episode: Episode, now: Sequence[Point], leaning: Sequence[Point]) -> Toss | None:
    """The end of a throw after all: a die that was leaning has tipped over by itself."""
    if not leaning or episode.stale or episode.hand_on_floor(range(episode.end + 1)):
        return None
    fallen = [i for i, die in enumerate(now) if episode.widths(die, leaning) < TOUCHING and episode.came_free(die)]
    at = episode.time(episode.arrival(now[fallen[0]]) or 0) if fallen else 0
    return Toss(at, at, frozenset(fallen)) if fallen else None


def _judge(episode: Episode, flight: Flight, now: Sequence[Point], earlier: Sequence[Point]) -> Toss | None:
    stayed = {index for index, die in enumerate(earlier) if _still_lay(episode, flight, die)}
    struck = {index for index in stayed if episode.old_place(episode.end, earlier[index]) is Place.ABSENT}
    moved = [die for index, die in enumerate(earlier) if index not in stayed - struck]
    keepers = [earlier[index] for index in stayed - struck]
    landed = {
        index: die
        for index, die in enumerate(now)
        if episode.widths(die, keepers) > SAME_PLACE and not _lay_there(episode, flight, die)
    }
    places = list(landed.values())
    inside = [point for point in flight.all_points if episode.after.on_floor(point)]
    travel = max(episode.widths(point, places or inside[:1]) for point in inside)
    plain = _is_plain(episode, flight)
    seen_to_land = travel >= LEAST_TRAVEL and any(_landed_from(episode, flight, die) for die in places)
    if not (seen_to_land or plain):
        return None

    bare = places if travel >= CLEAR_TRAVEL else []
    sources = [die for die in moved if episode.old_place(flight.first + 1, die) is not Place.THERE]
    same_dice = bool(sources) and len(landed) <= len(moved) and not _taken_out(episode, flight.first, moved, bare)
    pushed = same_dice and _was_pushed(episode, flight, sources, travel)
    if pushed and travel < CLEAR_TRAVEL:
        return None
    released = (frame for frame in range(flight.first, flight.last) if not episode.hand_on_floor([frame]))
    grabbed = episode.hand_on_floor(range(next(released, flight.last) + 1, episode.end + 1))
    went_out, headed_out = exits(episode, flight, places)
    went_out = 0 if grabbed else went_out if landed else headed_out  # a lone die's trail cannot be mistaken
    return Toss(
        episode.time(flight.first),
        episode.time(flight.last),
        frozenset(landed),
        frozenset(stayed),
        frozenset(struck),
        went_out,
        headed_out,
        grabbed,
        faint=same_dice and not (plain and travel >= 2 * CLEAR_TRAVEL),
        doubtful=pushed or any(_put_there(episode, flight, die) for die in places),
    )


def _unseen_toss(episode: Episode, now: Sequence[Point], earlier: Sequence[Point]) -> Toss | None:
    """A short flight may fall between frames. A die that is new, and that no hand brought, was thrown."""
    arrivals = {index: frame for index, die in enumerate(now) if (frame := episode.arrival(die)) is not None}
    free = {index: frame for index, frame in arrivals.items() if _nothing_near(episode, frame, now[index])}
    free = {index: frame for index, frame in free.items() if episode.was_bare(now[index])}
    if not free:
        return None
    first = min(free.values())
    start, end = episode.time(first), episode.time(max(arrivals.values()) + 1)
    same_dice = len(now) <= len(earlier)
    if same_dice:
        far = [now[index] for index in free if episode.widths(now[index], earlier) > LEAST_TRAVEL]
        same_dice = not _taken_out(episode, min([first, *(flight.first for flight in episode.flights)]), earlier)
        if episode.stale or not far or (same_dice and not any(map(episode.after.on_floor, far))):
            return None
    landed = frozenset(index for index, frame in arrivals.items() if episode.time(frame) >= start - UNSEEN_S)
    # A die that shows up as the box comes to rest was more likely carried there.
    carried = any(frame.upheaval and abs(frame.t - start) < CAUGHT_S for frame in episode.frames)
    return Toss(start, end, landed, faint=same_dice or carried)


def _nothing_near(episode: Episode, frame: int, die: Point) -> bool:
    """Whether a die arrived in or beside the box just after this frame, with not even a shadow beside it."""
    stage, around = episode.after, episode.frames[max(0, frame - 1) : frame + 2]
    return (
        stage.in_area(die)
        and episode.time(frame + 1) - episode.time(frame) <= UNSEEN_S
        and not any(each.upheaval or stage.near(each.shade, die, TOUCHING) for each in around)
        and not any(stage.near(each.hands, die, NEAR) for each in around[-2:])
    )


def _is_plain(episode: Episode, flight: Flight) -> bool:
    """A flight beyond doubt, even with no die at the end of it. Fingers that poke over a wall stay close to it."""
    stage = episode.after
    alone = [frame for frame in flight.points if not (episode.frames[frame].shade & stage.area).any()]
    if sum(any(map(stage.on_floor, flight.points[frame])) for frame in alone) >= 2:
        return True
    clear = [
        point
        for frame, points in flight.points.items()
        for point in points
        if stage.on_floor(point, clear_by=TOUCHING) and not stage.near(episode.frames[frame].shade, point)
    ]
    if not clear or len(flight.points) < 2:
        return False
    return max(episode.widths(point, clear[:1]) for point in flight.all_points if stage.in_area(point)) >= NEAR


def _lay_there(episode: Episode, flight: Flight, die: Point) -> bool:
    """Whether the die was at its place before the flight, and stayed there but for others flying over it."""
    for frame in range(flight.first, episode.end):
        if episode.place(frame, die) is Place.ABSENT and not _flown_over(episode, flight, frame, die):
            return False
    if episode.place(flight.first, die) is Place.THERE and not _landed_from(episode, flight, die):
        return True
    places = (episode.place(frame, die) for frame in reversed(range(flight.first)))
    return next((place is Place.THERE for place in places if place is not Place.HIDDEN), False)


def _still_lay(episode: Episode, flight: Flight, die: Point) -> bool:
    """Whether a die of the last rest was at its place as the flight began, by the first clear sight of it."""
    if episode.old_place(flight.first - 1, die) is Place.THERE:
        return True
    for frame in range(flight.first, flight.last + 1):
        place = episode.old_place(frame, die)
        if place is Place.THERE or (place is Place.ABSENT and not _flown_over(episode, flight, frame, die)):
            return place is Place.THERE
    return False


def _flown_over(episode: Episode, flight: Flight, frame: int, die: Point) -> bool:
    return episode.widths(die, flight.points.get(frame, ())) < NEAR


def _landed_from(episode: Episode, flight: Flight, die: Point) -> bool:
    return episode.came_free(die) and (episode.arrival(die) or 0) >= flight.first


def _put_there(episode: Episode, flight: Flight, die: Point) -> bool:
    frame = episode.arrival(die)
    late = frame is not None and episode.time(frame) > episode.time(flight.last) + CAUGHT_S
    return late and not episode.came_free(die)


def _taken_out(episode: Episode, before: int, dice: Sequence[Point], bare: Sequence[Point] = ()) -> bool:
    """Whether an earlier frame shows the box with no hand in it, and one of these dice gone rather than moved.

    `bare` are places that dice have yet to reach, so that a difference there is not a die.
    """
    return any(
        not episode.frames[frame].upheaval
        and (episode.stale or any(episode.old_place(frame, die) is Place.ABSENT for die in dice))
        and not episode.hand_on_floor([frame])
        and all(episode.widths(point, bare) < 1 for point in episode.strays(frame))
        for frame in reversed(range(1, before))
    )


def _was_pushed(episode: Episode, flight: Flight, sources: Sequence[Point], travel: float) -> bool:
    """Whether the flight may have begun with dice that lay in the box and were never lifted."""
    if episode.stale:
        return True
    start = episode.time(flight.first)

    def never_lifted(die: Point) -> bool:
        for frame in reversed(range(flight.first)):
            place, ago = episode.old_place(frame, die), start - episode.time(frame)
            if place is Place.THERE:
                return travel < 2 * CLEAR_TRAVEL or ago < PICK_UP_S
            if place is Place.ABSENT and ago >= PICK_UP_S:
                return False
        return True

    unlifted = [die for die in sources if never_lifted(die)]
    return all(episode.widths(point, unlifted) < NEAR for point in flight.points[flight.first])
