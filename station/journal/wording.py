"""Corrections, and what they did, in plain words, for the table and the referee."""

from station.games import Card
from station.games.moves import spell
from station.games.wording import describe_move, describe_place, describe_value
from station.journal.corrections import find
from station.journal.entries import Admitted, Changed, Deleted, Edit, Inserted, Reassigned, Stopped, Voided
from station.journal.timeline import Item, Timeline


def describe_edit(timeline: Timeline, edit: Edit) -> str:
    card = timeline.match.setup.card
    if isinstance(edit, Admitted):
        return f"counting {spell(edit.dice)} for {edit.player}"
    target = describe_move(card, find(timeline, edit.target).move)
    match edit:
        case Changed():
            return f"changing {target} to {describe_value(card, edit.dice, edit.box)}"
        case Inserted():
            return f"inserting {spell(edit.dice)} before {target}"
        case Deleted():
            return f"deleting {target}"
        case Reassigned():
            return f"giving {target} to {edit.player}"
        case Voided():
            return f"the re-roll of {target}"
        case Stopped():
            return f"ending the turn before {target}"


def note_on_the_sheet(timeline: Timeline, edit: Edit, seq: int) -> tuple[int, str]:
    """The game that a correction belongs to, and the line that its sheet shows."""
    item = find(timeline, seq if isinstance(edit, Admitted) else edit.target)
    where = "".join(f" in {describe_place(counted.place)}" for counted in timeline.counted if counted.item is item)
    why = ": ".join(filter(None, (edit.by, edit.reason)))
    return item.stage[0], f"Corrected{where}: {describe_edit(timeline, edit)}{f' ({why})' if why else ''}."


def consequences(before: Timeline, after: Timeline) -> list[str]:
    """What a correction did beyond the entry it named."""
    told = []
    setup = after.match.setup
    for number, game in enumerate(after.match.games, 1):
        label = f"Game {number}" if setup.games > 1 else "The game"
        old = before.match.games[number - 1] if number <= len(before.match.games) else None
        if game.finished and game.winner and game.winner != (old and old.winner):
            told.append(f"{label} is now won by {game.winner}.")
        elif not game.finished and game.tie_break.heats and not (old and not old.finished and old.tie_break.heats):
            told.append(f"{label} is now tied, and needs a tie-breaker.")
        elif old and old.finished and not game.finished:
            told.append(f"{label} is no longer finished.")
        if old and game.roll_off.winner != old.roll_off.winner and game.play.last and game.order == old.order:
            told.append(
                f"The roll-off now comes out differently, but {game.order[0]} has started and the order stands."
            )
    if setup.games > 1 and after.match.winner != before.match.winner:
        winner = after.match.winner
        told.append(f"The match is now won by {winner}." if winner else "The match is no longer decided.")
    if surplus := _new_moves(before.surplus, after.surplus):
        told.append(f"No longer counted, but kept: {_some(setup.card, surplus)}.")
    if (held := _new_moves(before.held, after.held)) and (waiting := after.match.waiting):
        told.append(
            f"Held until {waiting.player} has played {describe_place(waiting, setup.games)}: {_some(setup.card, held)}."
        )
    return told


def _new_moves(before: tuple[Item, ...], after: tuple[Item, ...]) -> list[Item]:
    known = {item.seq for item in before}
    return [item for item in after if item.seq not in known and not item.is_gap]


def _some(card: type[Card], items: list[Item], most: int = 3) -> str:
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(describe_move(card, item.move) for item in items[:most]) + more
