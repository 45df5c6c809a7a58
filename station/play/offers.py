"""What players may do just now. The screens and the phones offer the same, because both ask here."""

from collections import Counter
from typing import Literal, NamedTuple

from station.games import Dice, Fill, Roll
from station.journal import Counted, Sheet, Started, Stopped
from station.journal.entries import Edit
from station.play import entries
from station.play.attempts import possible_starts, rolls_of_turn, verdict_on
from station.play.commands import Command
from station.play.fixes import refuse_no_change
from station.play.observations import OpenQuestion
from station.play.session import MatchSession
from station.play.sides import Thrower
from station.play.states import Asking

MOST_OPTIONS = 6


class Answer(NamedTuple):
    """To a question.

    `enter` asks for the dice, `referee` calls one, `stop` ends the turn before a roll, and `start` skips the roll-off.
    """

    label: str
    kind: Literal["count", "again", "dismiss", "stop", "start", "enter", "referee"]
    dice: Dice = ()
    roll: int = 0  # the entry, for `stop`
    player: str = ""  # for `start`
    shown: Dice = ()  # the dice that tell it from the other answers; they follow the `label`

    @property
    def command(self) -> Command:
        """For `enter`, once the dice have been filled in. There is none for `referee`."""
        assert self.kind != "referee"
        if self.kind == "stop":
            return Command("write", entry=Stopped(target=self.roll))
        if self.kind == "start":
            return Command("write", entry=Started(player=self.player))
        return Command("count" if self.kind == "enter" else self.kind, self.dice)


ENTER, REFEREE = Answer("Enter the dice", "enter"), Answer("Call the referee", "referee")


def answers(session: MatchSession) -> list[Answer]:
    """To the open question, the likeliest first."""
    if not (question := session.question):
        return []
    if question.kind == "changed":
        return _which_dice(session, question.options)
    if question.kind == "stopped":
        return _where_it_stopped(session.sheet)
    if isinstance(session.state, Asking) and session.state.thrower:
        return _who_threw(session, session.state, session.state.thrower)
    if question.kind == "started":
        starts = [Answer(f"Yes, {name} starts", "start", player=name) for name in session.match.players]
        return [*starts, Answer("No, roll one die each", "dismiss")]
    counts = [_counting(question, dice) for dice in question.options[:MOST_OPTIONS]]
    nothing = Answer("It was not a throw", "dismiss")
    again = Answer("It went out" if question.kind == "missing" else "Roll again", "again")
    if question.kind == "blind":
        return [Answer("No, none was missed", "dismiss"), ENTER._replace(label="Yes, enter it")]
    if question.kind == "moved":
        return [nothing, *counts, ENTER, REFEREE if session.in_event else again]
    if session.in_event and question.kind != "lying":
        return [*counts, ENTER, REFEREE] if session.bound_by_throw else [again, *counts, ENTER, REFEREE]
    if question.kind in ("lying", "paused"):
        throw = session.state.attempt.throw if isinstance(session.state, Asking) else None
        old = Answer("No, it is not new" if question.kind == "lying" else "No, do not count them", "dismiss")
        stale = question.kind == "paused" or (throw and entries.lay_so_before(session.sheet, throw))
        return [old, *counts, ENTER] if stale else [*counts, old, ENTER]
    if question.kind == "stray":
        return [*counts, nothing._replace(label="No, do not count it"), ENTER]
    found = [again, *counts, ENTER] if question.kind in ("missing", "number") or not counts else [*counts, ENTER, again]
    return [*_with_stop(session, found), nothing]


def _with_stop(session: MatchSession, found: list[Answer]) -> list[Answer]:
    """A throw in question may be of more dice than this player may throw, and so the next one's."""
    waiting, state = session.match.waiting, session.state
    if not (waiting and waiting.choices and isinstance(state, Asking)) or waiting.card.DICE in waiting.card.ways_on:
        return found
    stop = Answer(f"{waiting.player} had stopped", "stop", roll=state.attempt.throws[0].seq)
    all_thrown = len(state.attempt.thrown) >= waiting.card.DICE and not state.attempt.keepers
    return [stop, *found] if all_thrown else [*found, stop]


def _counting(question: OpenQuestion, dice: Dice) -> Answer:
    """Asked which dice were kept, it names only those."""
    thrown = Counter(question.seen.thrown)
    if question.kind == "keepers" and (kept := Counter(dice) - thrown) and thrown <= Counter(dice):
        return Answer("Kept", "count", dice, shown=tuple(sorted(kept.elements())))
    return Answer("Count", "count", dice, shown=tuple(sorted(dice)))


def _which_dice(session: MatchSession, options: tuple[Dice, ...]) -> list[Answer]:
    waiting = session.match.waiting
    assert waiting
    counted = waiting.card.rolls[-1]
    found = [
        Answer("As counted" if dice == counted else "As they lay", "count", dice, shown=tuple(sorted(dice)))
        for dice in options
    ]
    back = Answer(f"Choose another {waiting.card.CHOICE_NAME}" if len(waiting.choices) > 1 else "Go back", "dismiss")
    if session.in_event:
        return [*(answer for answer in found if answer.dice == counted), REFEREE]
    return [*found, back]


def _where_it_stopped(sheet: Sheet) -> list[Answer]:
    """That a whole turn of the next player's went by unnoticed is less likely than a roll too many.

    Least likely is that all the dice were thrown, and one fell so like another that it passed for a keeper.
    """
    stops = [(move.place.roll, move) for move in reversed(possible_starts(sheet))]
    no = Answer("No, it does not count", "dismiss")
    found = [Answer(f"Yes, at roll {roll - 1}", "stop", roll=move.item.seq) for roll, move in stops]
    afresh = Answer("No, it begins the next turn", "stop", roll=sheet.backlog.throws[0].seq)
    return [*found, no, afresh] if stops[0][0] > 2 else [no, *found, afresh]


def _who_threw(session: MatchSession, asked: Asking, thrower: Thrower) -> list[Answer]:
    """In an event, nobody ends a turn or sets a throw aside after seeing it."""
    sheet, waiting = session.sheet, session.match.waiting
    assert waiting
    unsure = verdict_on(sheet, asked.attempt).kind
    no = Answer(f"No, it was {waiting.player}'s", "enter" if unsure else "count", asked.options[0])
    if session.in_event:
        return [no, REFEREE._replace(label="Yes, call the referee")]
    earlier = {move.item.seq: f"Yes, since roll {move.place.roll}" for move in rolls_of_turn(sheet)}
    stops = [Answer(earlier.get(seq, f"Yes, {waiting.player} has stopped"), "stop", roll=seq) for seq in thrower.starts]
    return (
        [*stops, no, Answer("Do not count it", "dismiss")] if stops else [Answer("Yes, do not count it", "dismiss"), no]
    )


def earlier_stops(session: MatchSession) -> list[Counted]:
    """The rolls of the last round before which a turn may have ended: the latest turn's first, the likeliest first."""
    if len(session.match.players) < 2 or session.sheet.timeline.held or not may_correct(session):
        return []
    turns: dict[tuple[object, ...], list[Counted]] = {}
    for move in reversed(session.sheet.moves):
        if _turn(move) not in turns and len(turns) == len(session.match.players):
            break
        rolls = turns.setdefault(_turn(move), [])
        if isinstance(move.item.move, Roll) and move.place.choices:
            rolls.insert(0, move)
    found = [move for rolls in turns.values() for move in rolls]
    return sorted(found, key=lambda move: bool(getattr(session.sheet.entry(move.item.seq), "kept", ())))


def describe_stop(before: Counted) -> str:
    return f"{before.place.player} stopped at roll {before.place.roll - 1}"


def about_question(session: MatchSession) -> str:
    """Which roll is asked about."""
    if not (waiting := session.match.waiting):
        return "Please check"
    if session.question and session.question.kind == "thrower":
        return f"It is {waiting.player}'s turn"
    number = waiting.roll - bool(session.check)
    one_of_several = waiting.card.ROLLS != 1 and (waiting.can_roll or session.check)
    return f"Check {waiting.player}'s roll {number}" if one_of_several else f"Check {waiting.player}'s roll"


def may_choose_starter(session: MatchSession) -> bool:
    waiting = session.match.waiting
    return bool(waiting and waiting.phase == "roll-off") and may_correct(session) and not session.paused


def may_count_offer(session: MatchSession) -> bool:
    """Whether dice that were not seen to be thrown may be counted with a press."""
    waiting = session.match.waiting
    return bool(waiting and len(session.offer) in waiting.card.ways_on) and session.ready and not session.in_event


def may_have_stopped(session: MatchSession) -> bool:
    """Whether the turn under way holds a throw of all the dice, which may have been the next player's."""
    return bool(possible_starts(session.sheet) and earlier_stops(session))


def may_drop(session: MatchSession) -> bool:
    """The latest throw that is kept, or a re-roll call."""
    return bool(session.sheet.backlog.throws) and may_correct(session) and not (session.question or session.stopped)


def may_overrule(session: MatchSession) -> bool:
    return bool(session.foul) and may_correct(session)


def may_call_out(session: MatchSession, camera: bool) -> bool:
    """Whether the table may say that a die went out unseen."""
    return session.ready and camera and not session.owed


def may_correct(session: MatchSession) -> bool:
    """In an event, only the referee changes a score."""
    return not (session.in_event or session.frozen)


def may_enter_dice(session: MatchSession, camera: bool) -> bool:
    return session.ready and not (camera and session.in_event)


def open_choices(session: MatchSession, camera: bool) -> dict[str, int]:
    """While a fouled die has still to be thrown again, there is no roll to score."""
    waiting = session.match.waiting
    held_up = session.stopped or session.question or (session.owed and (camera or session.in_event))
    return waiting.choices if waiting and not held_up else {}


def may_change_players(session: MatchSession) -> bool:
    return not (session.frozen or session.bound_by_throw or session.match.finished)


def may_attest(session: MatchSession) -> bool:
    return session.match.games[0].finished and not (session.sheet.attested_by or session.frozen)


def turn_of(sheet: Sheet, counted: Counted) -> list[Counted]:
    """The rolls and the choice that make up a move's turn."""
    return [move for move in sheet.moves if _turn(move) == _turn(counted)]


def _turn(move: Counted) -> tuple[object, ...]:
    return move.place.game, move.place.phase, move.place.round, move.place.player


def choice_of(sheet: Sheet, counted: Counted) -> Counted | None:
    """The choice that ended a move's turn."""
    return next((move for move in turn_of(sheet, counted) if isinstance(move.item.move, Fill)), None)


def effect_of(sheet: Sheet, edit: Edit) -> str:
    """What a correction would do, in words; or RuleError if it cannot be made."""
    refuse_no_change(sheet, edit)
    after = sheet.after(edit)
    old, new = sheet.match.totals, after.match.totals
    changes = [f"{name}: {old.get(name, 0)} to {total}" for name, total in new.items() if total != old.get(name, 0)]
    what = after.would_undo or "correcting it"
    return f"{what[0].upper()}{what[1:]}. {'; '.join(changes) or 'No total changes'}. {' '.join(after.notices)}".strip()
