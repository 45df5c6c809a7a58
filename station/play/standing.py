"""What the watcher is to look for. The table may be ahead of the sheet, so the backlog is played out on a guess."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from station.games import Fill, Match, Roll, RuleError, Start
from station.journal import Sheet
from station.play.attempts import Attempt, attempts, possible_starts, rolls_of_turn
from station.play.observations import ExpectedRoll
from station.play.states import begins_next_turn


def next_throw(sheet: Sheet) -> ExpectedRoll:
    """This depends on what was thrown, and hardly on how late a box or a press comes."""
    match, card = sheet.match, sheet.match.setup.card
    expected = ExpectedRoll.by(match)
    turn, starts = rolls_of_turn(sheet), possible_starts(sheet)
    run = len(turn) - (turn.index(starts[-1]) if starts else 0)  # rolls since the dice were last all thrown
    for attempt in map(_as_likeliest, attempts(sheet)):
        if not attempt.throws:
            continue
        throw, guess = attempt.throws[-1], attempt.guess(card)
        if guess:
            match, run = _after(match, attempt, guess), run + 1 if attempt.among_keepers else 1
        due = ExpectedRoll.by(match)
        may_stand = card.SETS_ASIDE or (card.KEEPERS and len(guess) in (0, due.count))
        if attempt.call or (throw.kind and may_stand and due.count > 1):
            expected = replace(_standing_after(attempt, expected), count=due.count)
        else:
            expected = replace(due, held=guess) if card.KEEPERS and len(guess) == due.count > 1 else due
    spent = bool(expected.held and card.ROLLS and run >= card.ROLLS and not expected.owed)
    return replace(expected, spent=spent)


def _as_likeliest(attempt: Attempt) -> Attempt:
    """Less a throw that was probably none."""
    return attempt._replace(throw=None) if attempt.throw and attempt.throw.kind == "moved" else attempt


def _after(match: Match, attempt: Attempt, dice: tuple[int, ...]) -> Match:
    with suppress(RuleError):
        waiting = match.waiting
        if (
            waiting
            and waiting.choices
            and not attempt.among_keepers
            and (begins_next_turn(attempt, waiting.card) or not waiting.can_roll)
        ):
            match = match.after(Fill(waiting.player, waiting.card.likeliest_choice))
        elif waiting and waiting.phase == "roll-off" and len(dice) > 1:
            match = match.after(Start(waiting.player))
        if waiting := match.waiting:
            match = match.after(Roll(waiting.player, dice))
    return match


def _standing_after(attempt: Attempt, before: ExpectedRoll) -> ExpectedRoll:
    """After a foul, or a throw that is still in question."""
    call, last = attempt.call, attempt.throws[-1]
    if not last.entry.reading or last.kind == "blind":  # nothing was seen of it
        earlier = attempt._replace(fouls=attempt.throws[:-1], throw=None)
        return _standing_after(earlier, before) if earlier.fouls else before
    seen = last.reading.dice
    dice = [die for at, die in enumerate(seen) if not call or at in call.standing]
    held = tuple(die.value for die in dice if die.status == "ok")
    doubted = Counter(die.value for die in dice if die.status == "unsure")
    if len(seen) < before.count and last.reading.absences != ("lost",):
        doubted += Counter(before.held + before.doubted) - last.kept
    return replace(before, held=held, doubted=tuple(doubted.elements()), owed=call.owed if call else 0)
