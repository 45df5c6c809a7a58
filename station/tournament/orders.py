"""How the referee's orders enter a table's journal, and how the desk knows that nothing else changed the score.

A journal has one writer at a time, so the desk never writes into one that a station holds. It hands over an order,
and the holder appends a receipt followed by the order's entries.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from station.games import RuleError
from station.journal.chain import ChainError, Link
from station.journal.entries import (
    Attended,
    Attested,
    Closed,
    Disputed,
    Entry,
    Filled,
    Noted,
    Passed,
    Ruled,
    ThrowEntry,
    entry_from_json,
)
from station.journal.sheet import Sheet
from station.tournament.acts import RefereeOrder
from station.tournament.disputes import open_dispute

RECEIPT = "order"


def receipts(sheet: Sheet) -> dict[str, str]:
    """The orders that have reached this journal, each with why it was refused, or "" if it was carried out."""
    notes = (link.data.get("data", {}) for link in sheet.links if link.data.get("kind") == RECEIPT)
    return {str(note.get("id")): str(note.get("refused", "")) for note in notes}


def outstanding(sheet: Sheet, orders: Sequence[RefereeOrder]) -> list[RefereeOrder]:
    done = receipts(sheet) if orders else {}
    return [order for order in orders if order.id not in done]


def with_entries(sheet: Sheet, entries: Iterable[Entry]) -> Sheet:
    for entry in entries:
        sheet = sheet.after(entry)
    return sheet


def carry_out(sheet: Sheet, order: RefereeOrder) -> list[Entry]:
    """What to append for an order. If play has moved on so that it no longer fits, only a receipt that says so."""
    entries = [entry_from_json(data) for data in order.entries]
    try:
        if any(isinstance(entry, Ruled) for entry in entries) and order.settles != open_dispute(sheet):
            raise RuleError("the table's dispute is not the one that the referee saw")
        if order.follows not in (None, len(sheet.timeline.items)):
            raise RuleError("the table has played on since the referee saw it")
        with_entries(sheet, entries)
    except RuleError as error:
        return [Noted(kind=RECEIPT, data={"id": order.id, "refused": str(error)})]
    return [Noted(kind=RECEIPT, data={"id": order.id}), *entries]


def audited(sheet: Sheet, links: Iterable[Link], orders: Sequence[RefereeOrder]) -> Sheet:
    """The sheet with further links, or ChainError for one that is altered, illegal or the referee's alone to make."""
    by_id = {order.id: order for order in orders}
    for link in links:
        before, sheet = sheet, sheet.extended([link])
        entry = link.entry
        if isinstance(entry, Noted) and entry.kind == RECEIPT:
            if (order := str(entry.data.get("id"))) not in by_id or order in receipts(before):
                raise ChainError(link.seq, "answers an order that the referee did not give")
        elif not (_open_to_players(entry, before) or _ordered(link, before, by_id)):
            raise ChainError(link.seq, f"({entry.type}) is a change that only the referee may make")
    return replace(sheet, undo_steps=(), redo_steps=())  # nothing is undone in an event, and these hold every state


def _open_to_players(entry: Entry, sheet: Sheet) -> bool:
    if isinstance(entry, Attended):
        return "withdrawn" not in (entry.status, sheet.match.status(entry.player))
    if isinstance(entry, Ruled):  # a table may drop its own call, but decides nothing
        return entry.decision == "uphold" and not entry.by and sheet.dispute is not None
    return isinstance(entry, ThrowEntry | Filled | Passed | Attested | Disputed | Closed | Noted)


def _ordered(link: Link, sheet: Sheet, orders: dict[str, RefereeOrder]) -> bool:
    """Whether the link is the next entry of the order whose receipt came last."""
    for distance, earlier in enumerate(reversed(sheet.links)):
        if isinstance(note := earlier.entry, Noted) and note.kind == RECEIPT:
            wanted = orders[note.data["id"]].entries[distance : distance + 1]
            return "refused" not in note.data and wanted == (link.data,)
    return False
