"""What players may do just now. The screens and the phones offer the same, because both ask here."""

from typing import Literal, NamedTuple

from station.games import Dice, Fill, Roll
from station.games.moves import spell
from station.journal import Counted, Sheet
from station.journal.entries import Edit
from station.play.session import MatchSession

MOST_OPTIONS = 6


class Answer(NamedTuple):
    """To a question. `enter` asks for the dice, and `referee` calls one; the other kinds are commands' verbs."""

    label: str
    kind: Literal["count", "again", "dismiss", "enter", "referee"]
    dice: Dice = ()


def answers(session: MatchSession) -> list[Answer]:
    """To the open question, the likeliest first."""
    if not (question := session.question):
        return []
    counts = [Answer(f"Count {spell(tuple(sorted(dice)))}", "count", dice) for dice in question.options[:MOST_OPTIONS]]
    enter, nothing = Answer("Enter the dice", "enter"), Answer("It was not a throw", "dismiss")
    again = Answer("It went out" if question.kind == "missing" else "Roll again", "again")
    if session.in_event and question.kind != "lying":
        return [*[again] * (not session.bound_by_throw), *counts, enter, Answer("Call the referee", "referee")]
    if question.kind == "lying":
        last, old = session.last_roll, nothing._replace(label="No, it is not new")
        counted = last and isinstance(last.item.move, Roll) and sorted(last.item.move.dice)
        return [old, *counts, enter] if counted == sorted(question.seen.values) else [*counts, old, enter]
    if question.kind == "stray":
        return [*counts, nothing._replace(label="No, do not count it")]
    if question.kind == "missing" or not counts:
        return [again, *counts, enter, nothing]
    return [*counts, enter, again, nothing]


def may_correct(session: MatchSession) -> bool:
    """In an event, only the referee changes a score."""
    return not (session.in_event or session.frozen)


def may_enter_dice(session: MatchSession, camera: bool) -> bool:
    return session.ready and not (camera and session.in_event)


def open_choices(session: MatchSession, camera: bool) -> dict[str, int]:
    """While a fouled die has still to be thrown again, there is no roll to score."""
    waiting = session.match.waiting
    held_up = session.stopped or session.question or (session.announcement.again and camera)
    return waiting.choices if waiting and not held_up else {}


def may_attest(session: MatchSession) -> bool:
    return session.match.games[0].finished and not (session.sheet.attested_by or session.frozen)


def turn_of(sheet: Sheet, counted: Counted) -> list[Counted]:
    """The rolls and the choice that make up a move's turn."""

    def turn(move: Counted) -> object:
        return move.place.game, move.place.phase, move.place.round, move.place.player

    return [move for move in sheet.moves if turn(move) == turn(counted)]


def choice_of(sheet: Sheet, counted: Counted) -> Counted | None:
    """The choice that ended a move's turn."""
    return next((move for move in turn_of(sheet, counted) if isinstance(move.item.move, Fill)), None)


def effect_of(sheet: Sheet, edit: Edit) -> str:
    """What a correction would do, in words; or RuleError if it cannot be made."""
    after = sheet.after(edit)
    old, new = sheet.match.totals, after.match.totals
    changes = [f"{name}: {old.get(name, 0)} to {total}" for name, total in new.items() if total != old.get(name, 0)]
    what = after.would_undo or "correcting it"
    return f"{what[0].upper()}{what[1:]}. {'; '.join(changes) or 'No total changes'}. {' '.join(after.notices)}".strip()
