"""An event as files that anyone can keep: its logs as JSON, its standings and rulings as tables."""

import json
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import IO, Any

from station.exports import FORMATS, export
from station.exports.spreadsheet import csv_bytes, sheet_csv
from station.journal import Sheet, ThrowEntry
from station.tournament.acts import Table
from station.tournament.event import Event
from station.tournament.names import plain
from station.tournament.orders import receipts
from station.tournament.report import Report
from station.tournament.shown import shown
from station.tournament.state import Tournament

FORMAT, JOURNALS_FORMAT, VERSION = "dice-station-event", "dice-station-journals", 3
EVENT_FILE = "event.json"
Members = Mapping[str, str]  # each player's lasting id, by their ID in the event


def as_json(state: Tournament, members: Members | None = None) -> dict[str, Any]:
    """The logs, and the results that `verify` must arrive at from them."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "fingerprint": state.fingerprint,
        "standings": [line.as_json() for line in Report(state).lines],
        "members": members or {},
        "log": [link.as_json() for link in state.log],
        "journals": {table: [link.as_json() for link in sheet.links] for table, sheet in state.sheets.items()},
    }


def journals_as_json(sheets: list[Sheet]) -> dict[str, Any]:
    """What a station saves on a USB stick for the desk."""
    journals = {sheet.id: [link.as_json() for link in sheet.links] for sheet in sheets}
    return {"format": JOURNALS_FORMAT, "version": 1, "journals": journals}


def standings_csv(report: Report) -> bytes:
    return csv_bytes(report.rows())


def standings_pdf(report: Report) -> bytes:
    from station.exports.pdf_page import table_pdf

    state, event, (heading, *rows) = report.state, report.state.event, report.rows()
    over = state.standings.champion if report.stage is None else state.standings.complete(report.stage)
    about = f"{report.title}{'' if over else ', so far'}. {event.plan.title}, {event.date}"
    notes = [*report.key, *report.absences, f"Fingerprint {state.fingerprint}"]
    cells = [[str(cell) if isinstance(cell, float) else cell for cell in row] for row in rows]
    return table_pdf(event.plan.name, list(map(str, heading)), cells, about, notes, report.cut)


def export_sheet(state: Tournament, table_id: str, format: str) -> bytes:
    """As `export` gives it, with what the event knows. The JSON keeps the journal's own names, so it can be checked."""
    table = shown(state, table_id)
    sheet, occasion = table.sheet, table.occasion
    match format:
        case "pdf":
            from station.exports.pdf import sheet_pdf

            return sheet_pdf((printed := table.printed()).sheet, printed.occasion)
        case "csv":
            return sheet_csv(sheet.match, occasion)
        case "json":
            known = {"statuses": occasion.statuses, "corrected": state.event.corrections(table_id)}
            return f"{json.dumps(state.sheets[table_id].as_json() | known)}\n".encode()
    notes = (*map(occasion.absence, occasion.statuses), *occasion.notes)
    return export(sheet, format) + "".join(f"# {note}\n" for note in notes).encode()


def rulings_csv(state: Tournament) -> bytes:
    return csv_bytes([["Table", "Ruling", "By", "Reason", "Outcome"], *_rulings(state)])


def _rulings(state: Tournament) -> Iterator[list[str]]:
    """Each table's orders, and then the decisions about players that went to no table."""
    event = state.event
    for table in event.tables.values():
        for version in reversed(event.versions(table.id)):
            answers = receipts(state.sheets[version])
            for order in event.orders.get(version, ()):
                outcome = (answers[order.id] or "carried out") if order.id in answers else "on its way"
                outcome += "" if version == table.id else "; the sheet was typed again since"
                yield [event.label(table), order.summary, order.by, order.reason, outcome]
    names: dict[str, str] = {}
    for act, following in pairwise([*(link.data for link in state.log), {}]):
        names |= {player["id"]: player["name"] for player in act.get("players", ())}
        if act["act"] == "renamed":
            yield ["", f"{names[act['player']]}: corrected to {act['name']}", act["by"], "", "carried out"]
            names[act["player"]] = act["name"]
        elif act["act"] == "amended":
            yield ["", f"Amended on {act['date']}: a name or an ID was taken out", "", "", "carried out"]
        elif act["act"] == "marked" and (act["reason"] or act["status"] not in ("playing", "waiting")):
            summary, sent = f"{names[act['player']]}: {act['status']}", following.get("order", {})
            if sent.get("summary") != summary or sent["table"] in event.replaced:
                yield ["", summary, act.get("by", ""), act["reason"], "carried out"]


def slug(title: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", plain(title)))[:40]


def file_name(event: Event, what: str) -> str:
    """A download's name, which no other event's has."""
    return "-".join(filter(None, (event.date, slug(event.plan.name), event.id[:6], what)))


def file_stem(table: Table) -> str:
    return f"stage-{table.stage + 1}-table-{table.number}"


def pictures_of(sheet: Sheet, after: int = 0) -> list[str]:
    """The names of the pictures that the entries after this one refer to, oldest first."""
    throws = (link.entry for link in sheet.links[after:] if isinstance(link.entry, ThrowEntry))
    return list(dict.fromkeys(name for throw in throws for name in (*throw.moments, throw.picture) if name))


def write_zip(
    state: Tournament, file: IO[bytes], picture: Callable[[str, str], bytes | None], members: Members | None = None
) -> None:
    """Everything: logs, standings, rulings, each table's sheet and record, and the pictures."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(EVENT_FILE, json.dumps(as_json(state, members)))
        archive.writestr("standings.csv", standings_csv(Report(state)))
        archive.writestr("standings.pdf", standings_pdf(Report(state)))
        for stage in range(state.event.stage + 1):
            archive.writestr(f"stage-{stage + 1}-standings.csv", standings_csv(Report(state, stage)))
        archive.writestr("rulings.csv", rulings_csv(state))
        for table in state.event.tables.values():
            for kind in ("record", "csv"):
                content = export_sheet(state, table.id, kind)
                archive.writestr(f"sheets/{file_stem(table)}{FORMATS[kind].suffix}", content)
            for version in state.event.versions(table.id):
                for name in pictures_of(state.sheets[version]):
                    if jpeg := picture(version, name):
                        archive.writestr(f"pictures/{version}/{name}.jpg", jpeg, zipfile.ZIP_STORED)
