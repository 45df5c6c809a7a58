"""What the station tells the table, on the screen and aloud."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hardware.signals import Cue
from station.games import Dice, Fill, Match, Roll, Waiting
from station.games.moves import spell
from station.journal import Entry, Rejected, Seen, Sheet
from station.journal.statuses import statuses
from station.play import wording
from station.play.attempts import attempts
from station.play.observations import OpenQuestion, stored_reading
from station.play.states import Foul, Handover, State, kept_throws, roll_too_many
from vision.reading import FOULS, Reading

PASS = "Pass the turn"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


@dataclass(frozen=True, eq=False)
class Announcement:
    cue: Cue
    headline: str
    detail: str = ""
    speech: str = ""
    cheer: str = ""  # what there is to celebrate
    setback: bool = False

    @property
    def in_a_line(self) -> str:
        return f"{self.headline}: {self.detail}" if self.detail else self.headline

    @property
    def urgent(self) -> bool:
        return self.cue in (Cue.ROLL_AGAIN, Cue.CHECK)

    @property
    def again(self) -> bool:
        return self.cue is Cue.ROLL_AGAIN


DIE_TOO_MANY = Announcement(
    Cue.CHECK,
    "A die too many",
    "The roll stands: call the referee if it is wrong",
    "There is a die too many. The roll stands.",
)


def of_table(
    sheet: Sheet,
    state: State,
    question: OpenQuestion | None,
    calls: Sequence[Announcement],
    news: str = "",
    arrived: Entry | None = None,
) -> Announcement:
    """Where the table stands. `calls` are of the moves that have just counted; `arrived` is a throw that has not."""
    kept, moves = kept_throws(sheet), _together(calls)
    extra = roll_too_many(sheet)
    if question:
        now = Announcement(Cue.CHECK, "Please check", f"{question.text} {_kept(kept)}".strip())
        now = replace(now, speech=f"Please check. {now.detail}")
    elif isinstance(state, Foul):
        now = _re_roll(state.attempt.call, news)
    elif isinstance(arrived, Seen | Rejected) and _one_too_many(sheet, arrived, bool(extra)):
        return out_of_turn(sheet)
    elif kept or (isinstance(state, Handover) and attempts(sheet)):
        now = _behind(sheet, kept, news)
    else:
        return moves or (_to_pass(sheet.match, news) if sheet.backlog.handover else ready(sheet.match, news))
    if isinstance(arrived, Rejected) and arrived.owed and not isinstance(state, Foul):  # a foul cannot wait
        call = _re_roll(arrived)
        return replace(call, detail=f"{call.detail}. {now.headline}", speech=f"{call.speech} {now.speech}")
    said = moves.speech if moves else ""
    if isinstance(arrived, Seen) and kept and not arrived.kind:
        said = f"{', '.join(map(str, sorted(arrived.options[0])))}."
    return replace(now, speech=f"{said} {now.speech}".strip(), cheer=moves.cheer if moves else "")


def _together(calls: Sequence[Announcement]) -> Announcement | None:
    """Of several moves, the first and the last are told."""
    if len(calls) < 2:
        return calls[0] if calls else None
    first, last = calls[0], calls[-1]
    cheer = next((call.cheer for call in reversed(calls) if call.cheer), "")
    return replace(
        last, detail=f"Caught up. {last.detail}", speech=f"{first.speech} Caught up. {last.speech}", cheer=cheer
    )


def _kept(count: int) -> str:
    return f"{count} throw{'s are' if count > 1 else ' is'} kept." if count else ""


def _behind(sheet: Sheet, kept: int, news: str) -> Announcement:
    waiting = sheet.match.waiting
    assert waiting
    choices = list(waiting.card.CHOICES.values())
    if sheet.backlog.handover:
        headline, task = PASS, f"{PASS} to {waiting.player}"
    elif len(choices) == 1:
        headline, task = f"Waiting for {choices[0]}", f"{waiting.player} to press {choices[0]}"
    else:
        headline, task = (
            f"Waiting for a {waiting.card.CHOICE_NAME}",
            f"{waiting.player} to choose a {waiting.card.CHOICE_NAME}",
        )
    detail = _kept(kept) if attempts(sheet)[-1].throw else f"{_kept(kept)} A re-roll is called.".strip()
    return Announcement(Cue.CHECK, headline, f"{detail} {news}".strip(), f"{task}. {detail}")


def _to_pass(match: Match, news: str) -> Announcement:
    assert match.waiting
    return Announcement(Cue.COUNTED, PASS, news, f"{PASS} to {match.waiting.player}.")


def _re_roll(call: Rejected | None, news: str = "") -> Announcement:
    reading = stored_reading(call.reading if call else None)
    if reading.verdict == "reroll":
        told = roll_again(reading)
    else:
        headline = _so_many_again(call.owed) if call and call.standing else "Roll again"
        told = Announcement(Cue.ROLL_AGAIN, headline, "That does not use up a roll", f"{headline}.")
    return replace(told, detail=news or told.detail)


def _one_too_many(sheet: Sheet, arrived: Seen | Rejected, waits: bool) -> bool:
    return not arrived.owed if isinstance(arrived, Rejected) else waits and len(attempts(sheet)) == 1


def too_many_kept(sheet: Sheet) -> Announcement:
    detail = f"{_kept(kept_throws(sheet))} No more can be until the sheet has caught up."
    return Announcement(Cue.CHECK, "Not counted", detail, f"Not counted. {detail}")


def nothing_counted(why: str, offer: Dice = ()) -> Announcement:
    return Announcement(Cue.READY, "Nothing counted", f"{why} The dice show {spell(offer)}." if offer else why)


def ready(match: Match, news: str = "") -> Announcement:
    """Whose move it is."""
    if not (waiting := match.waiting):
        return Announcement(Cue.COUNTED, _result(match), news, _result(match))
    task = "to roll" if waiting.can_roll else f"to choose a {waiting.card.CHOICE_NAME}"
    detail = news or _purpose(waiting)
    return Announcement(Cue.READY, f"{waiting.player} {task}", detail, f"{waiting.player} {task}.")


def counted(before: Match, after: Match, move: Roll | Fill, note: str = "", handover: bool = False) -> Announcement:
    """A move that has just gone on the sheet, then who is next, or with `handover` that a press is."""
    place = before.waiting
    assert place
    headline, detail, speech, cheer, setback = place.card.commentary(move)
    turn_goes_on = after.waiting and after.waiting.player == move.player and after.waiting.roll > 1
    onward = "" if turn_goes_on else _onward(before, after, handover)
    winner = after.winner if after.finished else after.games[place.game - 1].winner
    if winner and (after.finished or not before.game.finished):
        cheer, setback = f"{winner} wins!", False
    speech = " ".join(f"{speech} {onward}".split())
    return Announcement(Cue.COUNTED, headline, note or detail or onward, speech, cheer, setback)


def standings(sheet: Sheet, number: int | None = None) -> str:
    """Everybody's total in that game or the latest, the leader first, and in a match the sums so far."""
    match, why = sheet.match, statuses(sheet)
    scored = {name: f"is out ({why[name]}) with" if name in why else "left with" for name in match.withdrawn}

    def ranked(totals: dict[str, int]) -> str:
        order = sorted(totals, key=lambda name: (name in match.withdrawn, -totals[name]))
        return " ".join(f"{name} {scored.get(name, 'has')} {totals[name]}." for name in order)

    number = number or len(match.games_begun)
    game = ranked(match.games[number - 1].play.totals(match.seating))
    return f"In game {number}: {game} In the match: {ranked(match.totals)}" if len(match.games_begun) > 1 else game


def roll_again(reading: Reading) -> Announcement:
    reason = wording.foul(reading)
    fouled = reading.missing + sum(die.status in FOULS for die in reading.dice)
    headline = "Roll again" if len(reading.dice) + reading.missing <= 1 else _so_many_again(fouled)
    return Announcement(Cue.ROLL_AGAIN, headline, reason, f"{reason}. {headline}.")


def _so_many_again(dice: int) -> str:
    return "Roll that die again" if dice == 1 else f"Roll {dice} dice again"


def out_of_turn(sheet: Sheet) -> Announcement:
    """For a throw after a turn's last that does not count."""
    if sheet.backlog.handover:
        return Announcement(Cue.CHECK, "Not counted", "Pass the turn on first", "Pass the turn on first.")
    last, extra = _ordinals(sheet)
    detail = f"The {last} stands: choose a {sheet.match.setup.card.CHOICE_NAME}"
    speech = f"A {extra} roll does not count. The {last} stands."
    return Announcement(Cue.CHECK, f"No {extra} roll", detail, speech)


def reason_out_of_turn(sheet: Sheet) -> str:
    """The same, for the record."""
    return "Thrown before the turn was passed on" if sheet.backlog.handover else f"A {_ordinals(sheet)[1]} roll"


def _ordinals(sheet: Sheet) -> tuple[str, str]:
    """Of a turn's last roll, and of one more."""
    rolls = sheet.match.setup.card.ROLLS or len(ORDINALS)
    return (ORDINALS[rolls - 1], ORDINALS[rolls]) if rolls < len(ORDINALS) else ("last", "further")


def _purpose(waiting: Waiting) -> str:
    if waiting.phase == "roll-off":
        return "Roll one die: the highest starts" if waiting.round == 1 else "Only those tied for highest roll again"
    return "" if waiting.phase == "play" else "A tie-breaker: these points are not added"


def _result(match: Match) -> str:
    return f"{match.winner} wins{' the match' if match.setup.games > 1 else ''}!" if match.winner else "Nobody is left"


def _onward(before: Match, after: Match, handover: bool) -> str:
    was, now = before.waiting, after.waiting
    if not now or not was:
        return _result(after)
    game = after.games[was.game - 1]
    news = ""
    if game.finished and not before.game.finished:
        news = f"{game.winner} wins game {was.game}. "
    elif was.phase == "roll-off" and now.phase == "play":
        return f"{now.player} starts.{' Pass the turn.' if handover else ''}"
    elif now.phase != "play" and (now.phase, now.round) != (was.phase, was.round):
        news = "A tie! "
    return f"{news}{PASS} to {now.player}." if handover else f"{news}{now.player} to roll."
