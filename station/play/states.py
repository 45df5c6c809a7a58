"""The one state that a match in play is in. It follows from the sheet, so a pause, an undo or a restart keeps it."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, NamedTuple

from station.games import Card, Dice
from station.journal import Rested, Sheet
from station.play.attempts import Attempt, StoredThrow, attempts, possible_starts, rolls_of_turn, verdict_on
from station.play.sides import Thrower, by_due_player, other_thrower


@dataclass(frozen=True)
class Ready:
    """For a throw. If one is `waiting`, it counts as `dice` as soon as play is not stopped."""

    waiting: Attempt | None = None
    dice: Dice = ()


@dataclass(frozen=True)
class Asking:
    kind: str
    attempt: Attempt
    options: tuple[Dice, ...]
    thrower: Thrower | None = None  # for the question of that kind


@dataclass(frozen=True)
class Foul:
    """Some dice are owed."""

    attempt: Attempt


@dataclass(frozen=True)
class Handover:
    """A turn has had its rolls, and the next waits."""

    for_a: Literal["press", "choice"]


State = Ready | Asking | Foul | Handover


def state_of(sheet: Sheet) -> State:
    if not (waiting := sheet.match.waiting):
        return Ready()
    if sheet.backlog.handover:
        return Handover("press")
    first = next(iter(attempts(sheet)), None)
    if waiting.choices and (not waiting.can_roll or (first and _surely_next_turn(sheet, first, waiting.card))):
        if first and first.among_keepers and possible_starts(sheet) and not sheet.opened.event:
            return Asking("stopped", first, ())
        return Handover("choice")
    if not first:
        return Ready()
    if not first.throw:
        return Foul(first)
    kind, options = verdict_on(sheet, first)
    if kind in ("", "unsure", "handled") and options and (thrower := other_thrower(sheet, first)):
        return Asking("thrower", first, options, thrower)
    return Asking(kind, first, options) if kind else Ready(first, options[0])


def begins_next_turn(attempt: Attempt, card: Card) -> bool:
    """It is known to, or it is of all the dice where this player may not throw them all."""
    all_thrown = len(attempt.guess(card) or attempt.thrown) == card.DICE and not attempt.keepers
    return attempt.opens_turn or (card.SETS_ASIDE and all_thrown and card.DICE not in card.ways_on)


def _surely_next_turn(sheet: Sheet, attempt: Attempt, card: Card) -> bool:
    """A die that was set aside and then knocked can make a player's own throw look like the next one's."""
    if attempt.opens_turn:
        return True
    return begins_next_turn(attempt, card) and not (attempt.number_in_doubt or by_due_player(sheet, attempt))


def roll_too_many(sheet: Sheet) -> Attempt | None:
    """A throw among the dice of a turn that has had all its rolls. Two of them are more likely the next player's."""
    waiting = sheet.match.waiting
    extra = list(takewhile(lambda attempt: attempt.among_keepers, attempts(sheet)))
    return extra[0] if len(extra) == 1 and waiting and not waiting.can_roll else None


def kept_throws(sheet: Sheet) -> int:
    """How many rolls are waiting behind the box, press or answer that is due."""
    state, waiting = state_of(sheet), [attempt for attempt in attempts(sheet) if attempt.throw]
    if isinstance(state, Asking):
        return len([attempt for attempt in waiting if attempt != state.attempt])
    return len(waiting) - bool(roll_too_many(sheet)) if sheet.match.waiting else 0


class LastSeen(NamedTuple):
    throw: StoredThrow
    dice: Dice
    likely: bool  # to be the turn's true roll


def changed_dice(sheet: Sheet) -> LastSeen | None:
    """The dice as they last lay in the turn under way, if that is not as its last roll was counted."""
    waiting, rolls = sheet.match.waiting, rolls_of_turn(sheet)
    if not (waiting and rolls):
        return None
    extra, last = roll_too_many(sheet), None
    if extra and extra.throw and extra.throw.options:
        last = LastSeen(extra.throw, extra.throw.options[0], likely=False)
    since = sheet.origin(last.throw.seq if last else rolls[-1].item.seq)
    until = min((sheet.origin(each.throws[0].seq) for each in attempts(sheet) if each != extra), default=sheet.seq)
    for link in sheet.links[since:until]:
        if isinstance(rest := link.entry, Rested):
            likely = waiting.card.KEEPERS and waiting.can_roll and not rest.turned
            last = LastSeen(StoredThrow(link.seq, rest), rest.dice, likely)
    counted = waiting.card.rolls[-1]
    if last and waiting.card.SETS_ASIDE:
        last = last._replace(dice=tuple(die.value for die in last.throw.reading.dice if not die.kept))
    fits = last and (len(last.dice) == len(counted) or may_be_next_roll(sheet, last.dice))
    return last if last and fits and sorted(last.dice) != sorted(counted) else None


def may_be_next_roll(sheet: Sheet, dice: Dice) -> bool:
    """Whether dice that were not seen to be thrown can count as one more roll. If not, they replace the last."""
    waiting = sheet.match.waiting
    return bool(waiting and waiting.can_roll and len(dice) in waiting.card.ways_on and not sheet.backlog.throws)
