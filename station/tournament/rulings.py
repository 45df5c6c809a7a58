"""The referee's decisions about a table's score, and what each would do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from station.games import Dice
from station.games.wording import describe_value
from station.journal import Attested, Deleted, Entry, Filled, Inserted, Link, Rejected, Rolled, Ruled
from station.tournament import acts, shown
from station.tournament.disputes import describe_throw, open_dispute
from station.tournament.event import Refused
from station.tournament.orders import with_entries
from station.tournament.state import Tournament

Decision = Literal["uphold", "change", "reroll", "strike", "insert"]


def order(
    state: Tournament, table_id: str, summary: str, entries: Sequence[Entry], by: str = "", reason: str = ""
) -> acts.Ordered:
    """An order for a table, tried first against the desk's copy of its sheet."""
    sheet = state.expected(table_id)
    written = with_entries(sheet, entries).links[sheet.seq :]
    rules, plays = (any(isinstance(entry, kind) for entry in entries) for kind in (Ruled, Rolled | Filled))
    given = acts.RefereeOrder(
        id=acts.new_id(),
        table=table_id,
        summary=summary,
        by=by,
        reason=reason,
        entries=tuple(link.data for link in written),
        settles=open_dispute(sheet) if rules else None,
        follows=len(sheet.timeline.items) if plays else None,
    )
    return acts.Ordered(order=given)


@dataclass(frozen=True)
class Ruling:
    """`strike` says that there was no such throw, and `insert` that the station missed one just before it."""

    decision: Decision
    throw: int | None = None
    dice: Dice = ()
    box: str = ""
    by: str = "Referee"
    reason: str = ""


def rule(state: Tournament, table_id: str, ruling: Ruling) -> acts.Ordered:
    """The order that ends the table's dispute, if it has one. The original entry stays in the journal."""
    sheet, target, decision = shown.expected(state, table_id), ruling.throw, ruling.decision
    ended = Ruled(decision="uphold", target=target, by=ruling.by, reason=ruling.reason)
    if target is None:
        if decision != "uphold":
            raise Refused("choose the throw that this ruling is about")
        return order(state, table_id, "Play goes on", [ended], ruling.by, ruling.reason)
    if not isinstance(throw := sheet.entry(target), Rolled | Rejected | Filled):
        raise Refused(f"entry {target} is not a throw")
    if decision in ("change", "insert") and not (ruling.dice or ruling.box):
        raise Refused("say what the dice showed")
    what = describe_throw(sheet, target)
    value = describe_value(sheet.match.setup.card, ruling.dice, ruling.box)
    shift = not (isinstance(throw, Rolled) and throw.source == "paper")  # on paper, each roll is in its player's row
    entries: list[Entry]
    match decision:
        case "uphold":
            summary, entries = f"Upheld: {what}", [ended]
        case "change":
            changed = ended.model_copy(update={"decision": decision, "dice": ruling.dice, "box": ruling.box})
            summary, entries = f"Changed: {what} becomes {value}", [changed]
        case "reroll":
            summary, entries = f"To be played again: {what}", [ended.model_copy(update={"decision": decision})]
        case "strike":
            summary, entries = f"Struck out: {what}", [Deleted(target=target, shift=shift, by=ruling.by), ended]
        case "insert":
            missed = Inserted(target=target, dice=ruling.dice, shift=shift, by=ruling.by)
            summary, entries = f"A missed {value} goes in before {what}", [missed, ended]
    return order(state, table_id, summary, entries, ruling.by, ruling.reason)


def attest(state: Tournament, table_id: str, by: str) -> acts.Ordered:
    return order(state, table_id, f"Attested by {by}", [Attested(by=by)], by)


def admit(state: Tournament, table_id: str, links: Sequence[Link], by: str) -> acts.Ordered:
    """Counts the rolls in a refused copy of a table's journal, provided that the table has not played on since."""
    sheet = state.expected(table_id)
    ours = sheet.links
    shared = {link.hash for link in ours} & {link.hash for link in links}
    parted = max((link.seq for link in links if link.hash in shared), default=links[0].seq - 1)
    if any(isinstance(link.entry, Rolled | Filled) for link in ours[parted:]):
        raise Refused("the table has played on since, so change its rolls one by one if they are wrong")
    moves = [link.entry for link in links if link.seq > parted and isinstance(link.entry, Rolled | Filled)]
    if not moves:
        raise Refused("that copy has no rolls that the desk lacks")
    moves = [
        move.model_copy(update={"throw": None, "overrules": None}) if isinstance(move, Rolled) else move
        for move in moves
    ]  # which named entries of that copy
    thaw = [Ruled(decision="uphold", by=by)] if sheet.dispute else []
    return order(state, table_id, f"{len(moves)} moves taken from another copy of the journal", [*thaw, *moves], by)


@dataclass(frozen=True)
class Effect:
    totals: dict[str, tuple[int, int]]  # before and after, for those whose total changes
    consequences: list[str]


def preview(state: Tournament, ordered: acts.Ordered) -> Effect:
    """What an order would do to its table, to who goes through, and to the title."""
    before, after, table = state.ahead(), state.after(ordered).ahead(), ordered.order.table
    sheet, notices = shown.expected(before, table), list[str]()
    for link in shown.expected(after, table).links[sheet.seq :]:
        sheet = sheet.extended([link])
        notices += sheet.notices
    effect = compare(before, after, table, table)
    return Effect(effect.totals, notices + effect.consequences)


def compare(before: Tournament, after: Tournament, old_table: str, new_table: str) -> Effect:
    """What differs between two states of an event, after a change at one table."""
    event, stage = after.event, after.event.table(new_table).stage
    was, now = shown.expected(before, old_table).match, shown.expected(after, new_table).match
    told = [
        f"{name}'s win bonuses go from {was.bonuses.get(name, 0)} to {bonus}."
        for name, bonus in now.bonuses.items()
        if bonus != was.bonuses.get(name, 0)
    ]
    through = [{line.player.id for line in side.standings.stages[stage] if line.through} for side in (before, after)]
    for key in sorted(through[1] - through[0]):
        told.append(f"{event.players[key].name} would now go through.")
    for key in sorted(through[0] - through[1]):
        seated = ", but has a seat in the next stage: you will be asked" if event.seat_of(key, stage + 1) else ""
        told.append(f"{event.players[key].name} would no longer go through{seated}.")
    if (champion := after.standings.champion) != before.standings.champion:
        told.append(f"{champion.name} would be the champion." if champion else "The title would be open again.")
    totals = {name: (was.totals.get(name, 0), total) for name, total in now.totals.items()}
    return Effect({name: pair for name, pair in totals.items() if pair[0] != pair[1]}, told)
