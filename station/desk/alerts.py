"""What needs the referee, most urgent first."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal
from urllib.parse import quote

from station.desk.access import JoinedStation
from station.desk.desk import Desk
from station.insights.fairness import DieCheck, check_dice
from station.tournament import disputes, late, orders, seating
from station.tournament.acts import Player, Table
from station.tournament.club.summary import tallies_of
from station.tournament.sheet_cache import per_sheet
from station.tournament.shown import expected
from station.tournament.state import Tournament

VERSION = version("dice-station")
LEAST_FREE_MB = 300
_protests, _receipts = per_sheet(disputes.protests), per_sheet(orders.receipts)


@dataclass(frozen=True)
class Alert:
    level: Literal["call", "warning", "note"]
    headline: str
    detail: str
    link: str = ""


def alerts(desk: Desk) -> list[Alert]:
    if not (state := desk.state):
        warning = desk.store.warning
        return [Alert("warning", "The desk's file was empty", warning, "/referee/desk")] if warning else []
    if state.event.closed:
        return []
    found = calls(state) + [alert for table in state.event.tables.values() for alert in _at_table(desk, state, table)]
    if shutil.disk_usage(desk.store.folder).free < LEAST_FREE_MB * 1_000_000:
        detail = "Free some space. The stations keep whatever the desk cannot take."
        found.append(Alert("warning", "The desk's disk is nearly full", detail, "/referee/desk"))
    for conflict in desk.conflicts.values():
        headline = f"Entries from {conflict.source} were refused"
        found.append(Alert("warning", headline, f"Because {conflict.cause}.", f"/referee/conflicts/{conflict.id}"))
    for check in _dice_in_use(desk, state):
        if check.verdict == "suspect":
            found.append(Alert("warning", f"{check.die} may not be fair", check.text, "/dice"))
    for player in seating.unqualified(state):
        detail = "A ruling changed the stage before. Leave the table as it is, or give the seat to who has earned it."
        found.append(Alert("warning", f"{player.name} no longer qualifies", detail, _page(player)))
    for player in [] if state.standings.complete(state.event.stage) else seating.unseated(state):
        found.append(Alert("warning", f"{player.name} qualifies but has no seat", "Choose a seat.", _page(player)))
    for player in late.waiting_list(state):
        waits = "is on the waiting list" if player.status == "waiting" else "has no seat in this stage"
        found.append(Alert("note", f"{player.name} {waits}", "See the ways to let them in.", _page(player)))
    members = desk.club.members
    for member in (members[key] for key in members.of_event(state.event.id).values()):
        if len(member.entries) == 1 and members.doubles_of(member):
            detail = "They have a new record, but a namesake has played here. Say whether that is the same person."
            found.append(Alert("note", f"Is {members.labels[member.id]} new?", detail, f"/referee/members/{member.id}"))
    return sorted(found, key=lambda alert: ("call", "warning", "note").index(alert.level))


def calls(state: Tournament | None) -> list[Alert]:
    """The tables that are waiting for a ruling."""
    if not state or state.event.closed:
        return []
    return [call for table in state.event.tables.values() for call in _calls_from(state, table)]


def _dice_in_use(desk: Desk, state: Tournament) -> list[DieCheck]:
    """Each by all its rolls, in earlier events too."""
    today = tallies_of(state)
    names = {tally.die for tally in today}
    earlier = (event for event in desk.club.events.values() if event.id != state.event.id)
    return check_dice([*today, *(tally for event in earlier for tally in event.tallies if tally.die in names)])


def faults(station: JoinedStation) -> list[str]:
    """What is wrong with a station, by its own last report."""
    report = station.report
    if station.heard is None:
        return []
    found = [f"{check}: {fault}" for check, fault in report.checks.items() if fault]
    if report.version != VERSION:
        found.append(f"version: {report.version}, where the desk has {VERSION}")
    if report.free_mb < LEAST_FREE_MB:
        found.append(f"storage: only {report.free_mb} MB free")
    return found


def _page(player: Player) -> str:
    return f"/referee/player?id={quote(player.id, safe='')}"


def _calls_from(state: Tournament, table: Table) -> Iterator[Alert]:
    sheet, label, page = state.sheets[table.id], state.event.label(table), f"/referee/tables/{table.id}/ruling?throw="
    if sheet.dispute and (named := expected(state, table.id)).dispute:
        throw = disputes.disputed_throw(sheet)
        about = f"About {disputes.describe_throw(named, throw)}." if throw else "Play has stopped."
        yield Alert("call", f"{label} is calling you", about, f"{page}{throw or ''}")
    for throw in _protests(sheet):
        yield Alert("call", f"{label} played on under protest", "You could not be reached.", f"{page}{throw or ''}")


def _at_table(desk: Desk, state: Tournament, table: Table) -> Iterator[Alert]:
    event, sheet = state.event, state.sheets[table.id]
    label, page = event.label(table), f"/referee/tables/{table.id}"
    holder = desk.access.stations.get(event.holders.get(table.id, ""))
    if (
        (given := event.orders.get(table.id))
        and (refusal := _receipts(sheet).get(given[-1].id))
        and not state.done(table.id)
    ):
        yield Alert("warning", f"{label} could not carry out your order", f"{given[-1].summary}: {refusal}.", page)
    if holder and not desk.access.online(holder):
        detail = f"{holder.name} plays on by itself if it is running. If it is dead, move the match to a spare."
        yield Alert("warning", f"{label} is out of reach", detail, page)
    if table.stage < event.stage and not sheet.match.finished and not holder:
        yield Alert("warning", f"{label} is no longer finished", "Give it a station, or type in what is missing.", page)
    elif sheet.match.finished and not holder and not state.done(table.id):
        yield Alert("note", f"{label} is not attested", "Have it checked, and say by whom.", page)
