"""Who threw, by the side that the arm came from. Each player's side is learned from their rolls on the sheet.

Sides are in degrees, clockwise from the top of the picture.
"""

import cmath
import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from station.games import Fill, Match, Roll
from station.journal import Counted, Rolled, Sheet, ThrowEntry
from station.play.attempts import Attempt, rolls_of_turn

REMEMBERED, RECENT = 20, 5  # of a player's rolls: a side is the mean of so many, and must fit most of the latest
STEADY = 0.75  # the share of the latest that it must fit
FAR = 45  # from a side. A throw is seen within about 12 degrees of it, as a standard deviation
NEAR_NEXT, NEAR_OTHER = 34, 30  # a die is passed on early far more often than it is taken out of order


class Thrower(NamedTuple):
    """Somebody who seems to have thrown, and is not due."""

    name: str
    starts: tuple[int, ...] = ()  # the entries at which their turn may have begun, the likeliest first


def other_thrower(sheet: Sheet, attempt: Attempt) -> Thrower | None:
    """None unless the throw was far from the due player's side, and at another's which the two do not share."""
    waiting, seen = sheet.match.waiting, _sides_in(sheet, attempt)
    if not (waiting and seen):
        return None
    own = _sides_of(sheet, waiting.player)
    if (due := _usual(own)) is None or any(_apart(side, due) <= FAR for side in seen):
        return None
    following = _next_player(sheet.match)
    for name in sorted(sheet.match.players, key=lambda name: name != following):
        near = NEAR_NEXT if name == following else NEAR_OTHER
        if (theirs := _usual(_sides_of(sheet, name))) is None or any(_apart(side, theirs) > near for side in seen):
            continue
        if any(_apart(side, theirs) <= near for side in own[:RECENT]):  # the due player throws from there too
            return None
        card = waiting.card
        afresh = not attempt.among_keepers and len(attempt.guess(card)) == card.DICE
        starts = _starts(sheet, attempt, theirs, afresh) if name == following and waiting.choices else ()
        return Thrower(name, starts) if afresh or starts else None  # else it carries on from the due player's dice
    return None


def by_due_player(sheet: Sheet, attempt: Attempt) -> bool:
    """Whether the throw came from the due player's side, and far from the next one's."""
    waiting, seen = sheet.match.waiting, _sides_in(sheet, attempt)
    if not (waiting and seen):
        return False
    due, following = (_usual(_sides_of(sheet, name)) for name in (waiting.player, _next_player(sheet.match)))
    if due is None or following is None:
        return False
    return all(_apart(side, due) <= NEAR_NEXT and _apart(side, following) > FAR for side in seen)


def _starts(sheet: Sheet, attempt: Attempt, theirs: float, afresh: bool) -> tuple[int, ...]:
    """The rolls just before may be that player's too, if no arm was seen or it was not near enough to ask."""
    starts = [attempt.throws[0].seq] if afresh else []
    for move in reversed(rolls_of_turn(sheet)):
        side = _side_in(sheet, move.item.seq)
        if side is not None and _apart(side, theirs) > FAR:
            break
        if _may_begin_turn(sheet, move):
            starts.insert(len(starts) if side is None else 0, move.item.seq)
    return tuple(starts)


def _may_begin_turn(sheet: Sheet, move: Counted) -> bool:
    entry = sheet.entry(move.item.seq)
    afresh = isinstance(entry, Rolled) and not (entry.by_hand or entry.kept) and len(entry.dice) == move.place.card.DICE
    return afresh and bool(move.place.choices)


def _next_player(match: Match) -> str:
    """Who would be due if this turn ended now."""
    waiting = match.waiting
    assert waiting
    if waiting.choices:
        after = match.after(Fill(waiting.player, waiting.card.likeliest_choice)).waiting
        return after.player if after else ""
    order = [name for name in match.game.order if name == waiting.player or match.status(name) == "playing"]
    return order[(order.index(waiting.player) + 1) % len(order)]


def _sides_of(sheet: Sheet, player: str) -> list[float]:
    """Of the rolls that are now this player's, the latest first."""
    items = (item for item in reversed(sheet.timeline.items) if item.player == player)
    sides = (_side_in(sheet, item.seq) for item in items if isinstance(item.move, Roll) and not item.is_gap)
    return list(islice((side for side in sides if side is not None), REMEMBERED))


def _sides_in(sheet: Sheet, attempt: Attempt) -> list[float]:
    return [side for throw in attempt.throws if (side := _side_in(sheet, throw.seq)) is not None]


def _side_in(sheet: Sheet, seq: int) -> float | None:
    entry = sheet.entry(sheet.origin(seq))
    return entry.reading.get("side") if isinstance(entry, ThrowEntry) and entry.reading else None


def _usual(sides: Sequence[float]) -> float | None:
    """None for somebody who has not thrown yet, has just changed seats, or throws from all round the table."""
    recent = sides[:RECENT]
    agreeing = max((_around(side, recent) for side in recent), key=len, default=[])
    if not recent or len(agreeing) < STEADY * len(recent):
        return None
    return _mean(_around(_mean(agreeing), sides))


def _around(middle: float, sides: Sequence[float]) -> list[float]:
    return [side for side in sides if _apart(side, middle) <= FAR]


def _mean(sides: Sequence[float]) -> float:
    return math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(side)) for side in sides)))


def _apart(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)
