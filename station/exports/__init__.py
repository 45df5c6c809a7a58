"""Sheets to read and to keep: on a terminal, or as a record, JSON, CSV or PDF."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from station.errors import StationError
from station.exports.spreadsheet import sheet_csv
from station.exports.terminal import sheet_text
from station.games import Match
from station.records import write_record

if TYPE_CHECKING:
    from station.journal import Sheet

__all__ = ["FORMATS", "Format", "export", "print_result", "result"]


@dataclass(frozen=True)
class Format:
    suffix: str
    media_type: str


FORMATS = {
    "record": Format(".txt", "text/plain; charset=utf-8"),
    "json": Format(".json", "application/json"),
    "csv": Format(".csv", "text/csv; charset=utf-8"),
    "pdf": Format(".pdf", "application/pdf"),
}


def export(sheet: "Sheet", format: str) -> bytes:
    match format:
        case "record":
            return write_record(sheet.match).encode()
        case "json":
            return f"{json.dumps(sheet.as_json())}\n".encode()
        case "csv":
            return sheet_csv(sheet.match)
        case "pdf":
            from station.exports.pdf import sheet_pdf

            return sheet_pdf(sheet)
    raise StationError(f"there is no format called {format!r}; choose from {', '.join(FORMATS)}")


def result(matches: Sequence[Match]) -> dict[str, Any]:
    """What `score --json` prints. `match` is the standing of the last match of several games."""
    results = [match.as_json() for match in matches]
    standings = [each["match"] for each in results if each["match"]]
    return {
        "games": [game for each in results for game in each["games"]],
        "match": standings[-1] if standings else None,
    }


def print_result(played: Match | Sequence[Match], as_json: bool = False) -> None:
    matches = [played] if isinstance(played, Match) else played
    print(json.dumps(result(matches)) if as_json else "\n\n".join(map(sheet_text, matches)))
