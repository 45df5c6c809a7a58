"""Moves and corrections in plain words, for the table and the referee."""

from station.games import BOX_NAMES, Attend, Fill, Join, Roll, Start, Waiting
from station.journal.corrections import find
from station.journal.entries import Changed, Deleted, Edit, Inserted, Reassigned, Voided
from station.journal.timeline import Item, Timeline

ATTENDING = {"playing": "return", "away": "stepping out", "withdrawn": "withdrawal"}


def describe_place(place: Waiting, games: int = 1) -> str:
    stage = f"round {place.round}" if place.phase == "play" else place.phase.replace("match-", "match ")
    return f"game {place.game}, {stage}" if games > 1 and place.phase != "match-tie-break" else stage


def describe_item(item: Item) -> str:
    match item.move:
        case Roll(player, dice):
            return f"{player}'s {_value(dice) or 'roll'}"
        case Fill(player, box):
            return f"{player}'s {BOX_NAMES.get(box, 'choice of box')}"
        case Attend(player, status):
            return f"{player}'s {ATTENDING[status]}"
        case Join(player):
            return f"{player}'s joining"
        case Start(player):
            return f"{player}'s going first"


def describe_edit(timeline: Timeline, edit: Edit) -> str:
    target = describe_item(find(timeline, edit.target))
    match edit:
        case Changed():
            return f"changing {target} to {_value(edit.dice) or BOX_NAMES.get(edit.box)}"
        case Inserted():
            return f"inserting {_value(edit.dice)} before {target}"
        case Deleted():
            return f"deleting {target}"
        case Reassigned():
            return f"giving {target} to {edit.player}"
        case Voided():
            return f"the re-roll of {target}"


def note_on_the_sheet(timeline: Timeline, edit: Edit) -> tuple[int, str]:
    """The game that a correction belongs to, and the line that its sheet shows."""
    item = find(timeline, edit.target)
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
        told.append(f"No longer counted, but kept: {_some(surplus)}.")
    if (held := _new_moves(before.held, after.held)) and (waiting := after.match.waiting):
        told.append(f"Held until {waiting.player} has played {describe_place(waiting, setup.games)}: {_some(held)}.")
    return told


def _value(dice: tuple[int, ...]) -> str:
    return " ".join(map(str, dice))


def _new_moves(before: tuple[Item, ...], after: tuple[Item, ...]) -> list[Item]:
    known = {item.seq for item in before}
    return [item for item in after if item.seq not in known and not item.is_gap]


def _some(items: list[Item], most: int = 3) -> str:
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(describe_item, items[:most])) + more
