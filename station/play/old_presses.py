"""Presses of version 1, in today's terms. The stations that recorded them forgot throws which the sheet now keeps."""

from collections.abc import Callable

from station.journal import Filled, Rolled, Seen
from station.journal.entries import Correction, Redone, Undone
from station.play.attempts import attempts
from station.play.commands import Command
from station.play.session import MatchSession

ANSWERS = ("count", "again", "dismiss")


def ends_turn(command: Command) -> bool:
    return command.verb == "next" or isinstance(command.entry, Filled)


def carry_out(
    session: MatchSession, command: Command, following: Command | None, do: Callable[[Command], None]
) -> bool:
    """Gives True if the `following` press has been dealt with too."""
    if ends_turn(command) and session.backlog and following and not ends_turn(following):
        return _end_turn(session, command, following, do)
    if command.verb == "pause" or isinstance(command.entry, Undone | Redone | Correction):
        if not session.bound_by_throw:
            _forget(session)
        do(command)
        if not session.bound_by_throw:
            _forget(session)
            if session.handover:
                do(Command("next"))
    else:
        do(command)
    return False


def _end_turn(session: MatchSession, command: Command, following: Command, do: Callable[[Command], None]) -> bool:
    """Of the throws made too early, only the last was offered, and the next press was the answer."""
    last = attempts(session.sheet)[-1]
    offered = last.throw and isinstance(last.throw.entry, Seen) and not (last.throw.kind or last.among_keepers)
    answered = bool(offered) and following.verb in ANSWERS
    _forget(session)
    do(command)
    if answered and following.verb == "count":
        do(Command("write", entry=Rolled(dice=following.dice)))
    return answered


def _forget(session: MatchSession) -> None:
    while session.sheet.backlog.throws and not session.frozen and not session.match.finished:
        session.drop_latest()
