"""An event as files that anyone can keep: its logs as JSON, its standings and rulings as tables."""

import json
import zipfile
from collections.abc import Callable
from typing import IO, Any

from station.exports import FORMATS, export
from station.exports.spreadsheet import csv_bytes
from station.journal import Rejected, Rolled, Sheet
from station.tournament.acts import Table
from station.tournament.orders import receipts
from station.tournament.state import Tournament

FORMAT, JOURNALS_FORMAT, VERSION = "dice-station-event", "dice-station-journals", 1
EVENT_FILE = "event.json"


def as_json(state: Tournament) -> dict[str, Any]:
    """The logs, and the results that `verify` must arrive at from them."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "fingerprint": state.fingerprint,
        "standings": [line.as_json() for line in state.standings.overall],
        "log": [link.as_json() for link in state.log],
        "journals": {table: [link.as_json() for link in sheet.links] for table, sheet in state.sheets.items()},
    }


def journals_as_json(sheets: list[Sheet]) -> dict[str, Any]:
    """What a station saves on a USB stick for the desk."""
    journals = {sheet.id: [link.as_json() for link in sheet.links] for sheet in sheets}
    return {"format": JOURNALS_FORMAT, "version": VERSION, "journals": journals}


def standings_rows(state: Tournament) -> list[list[Any]]:
    """A heading, then a row for each player with their points in each stage."""
    event, stages = state.event, state.standings.stages
    points = [{line.player.id: line.total for line in lines if line.counts} for lines in stages]
    names = [stage.name for stage in event.plan.stages[: len(stages)]]
    rows: list[list[Any]] = [["Rank", "ID", "Name", "Club", *names, "Average game", "Note"]]
    for line in state.standings.overall:
        player = line.player
        notes = {
            player.status: player.status != "playing",
            f"on {line.decided_by}": bool(line.decided_by),
            "revised": bool(line.table and state.sheets[line.table.id].revised),
        }
        note = "; ".join(words for words, applies in notes.items() if applies)
        scores = (stage.get(player.id) for stage in points)
        rows.append([line.rank, player.id, player.name, player.club, *scores, line.average, note])
    return rows


def standings_csv(state: Tournament) -> bytes:
    return csv_bytes(standings_rows(state))


def standings_pdf(state: Tournament) -> bytes:
    from station.exports.pdf_page import table_pdf

    event, (heading, *rows) = state.event, standings_rows(state)
    status = "Final standings" if state.standings.champion else "Standings so far"
    about = f"{event.plan.title}, {event.date}. {status}. Fingerprint {state.fingerprint}"
    return table_pdf(event.plan.name, heading, rows, about)


def rulings_csv(state: Tournament) -> bytes:
    rows: list[list[Any]] = [["Table", "Ruling", "By", "Reason", "Outcome"]]
    for table in state.event.tables.values():
        answers = receipts(state.sheets[table.id])
        for order in state.event.orders.get(table.id, ()):
            outcome = (answers[order.id] or "carried out") if order.id in answers else "on its way"
            rows.append([state.event.label(table), order.summary, order.by, order.reason, outcome])
    return csv_bytes(rows)


def file_stem(table: Table) -> str:
    return f"stage-{table.stage + 1}-table-{table.number}"


def pictures_of(sheet: Sheet, after: int = 0) -> list[str]:
    """The names of the pictures that the entries after this one refer to, oldest first."""
    throws = (link.entry for link in sheet.links[after:] if isinstance(link.entry, Rolled | Rejected))
    return list(dict.fromkeys(name for throw in throws for name in (*throw.moments, throw.picture) if name))


def write_zip(state: Tournament, file: IO[bytes], picture: Callable[[str, str], bytes | None]) -> None:
    """Everything: logs, standings, rulings, each table's sheet and record, and the pictures."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(EVENT_FILE, json.dumps(as_json(state)))
        archive.writestr("standings.csv", standings_csv(state))
        archive.writestr("standings.pdf", standings_pdf(state))
        archive.writestr("rulings.csv", rulings_csv(state))
        for table in state.event.tables.values():
            sheet = state.sheets[table.id]
            for kind in ("record", "csv"):
                archive.writestr(f"sheets/{file_stem(table)}{FORMATS[kind].suffix}", export(sheet, kind))
            for name in pictures_of(sheet):
                if jpeg := picture(table.id, name):
                    archive.writestr(f"pictures/{table.id}/{name}.jpg", jpeg, zipfile.ZIP_STORED)
