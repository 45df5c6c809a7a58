"""Reads a list of players from CSV or xlsx, as spreadsheets save them."""

import csv
import io
import json
import re
import string
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from station.errors import StationError
from station.storage.text import decode
from station.tournament.headings import NAME_COLUMNS, NAME_LIKE, TITLE, columns_of, meaning, squeezed

MAX_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 30_000_000
MAX_PLAYERS = 1000
MAX_ROWS = 20_000  # empty ones included
MAX_COLUMNS = 200
MAX_CELL = 80
TITLE_ROWS = 30
END = "\0"  # put after the last line, where only a quote left open can take it in

# Polish, Russian or Greek that was saved in its own code page, and read as Windows-1252.
GARBLED = re.compile(
    r"[\x80-\x9f\xa3\xa5\xaf\xb3\xb9\xbc\xbe\xbf][^\W\d]|[^\W\d][\x80-\x9f\xb3\xb9\xbe\xbf]|[\xc0-\xff]{4}"
)
# Letters that another program has lost, or has read as Windows-1252 when they were UTF-8.
SPOILT = re.compile(r"[?\ufffd]|[ÂÃÄÅÐÑ][\x80-\xbf\u0152-\u2122]")
WORKBOOK = b"PK\x03\x04"
NOT_A_PLAYER = re.compile(r"(?:(?:grand |sub)?totals?|reserves|wait(?:ing)? ?list)[\W\d]*", re.IGNORECASE)
WORDS = r"[^\d@]+"
LIST_MARK = re.compile(r"^(?:\d+[.)]|[-*•])\s+")

Row = tuple[int, list[str]]  # the line as an editor or spreadsheet numbers it, and its cells


class RosterError(StationError):
    """The roster cannot be read without guessing."""


@dataclass(frozen=True)
class Entrant:
    """A row of the roster. `id` is empty where the roster gives none."""

    name: str
    id: str = ""
    club: str = ""
    line: int = field(default=0, compare=False)


def read_roster(content: bytes, source: str = "roster") -> list[Entrant]:
    """The players in a file: under a heading row that has a name column, or one name a line."""
    try:
        if len(content) > MAX_BYTES:
            raise RosterError(f"a roster may be {MAX_BYTES // 1_000_000} MB at most")
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise RosterError("this is an old .xls or a locked workbook; save it as .xlsx or CSV")
        return _entrants(_workbook_rows(content) if content.startswith(WORKBOOK) else _text_rows(content))
    except (StationError, csv.Error) as error:
        raise RosterError(f"{source}: {error}") from error


def maybe_garbled(content: bytes, entrants: Iterable[Entrant]) -> list[Entrant]:
    """Those whose letters may have been misread: a file that is not Unicode does not say what its code page is."""
    guessed = not content.startswith(WORKBOOK) and "\ufffd" in content.decode(json.detect_encoding(content), "replace")
    texts = ((entrant, f"{entrant.name} {entrant.club}") for entrant in entrants)
    return [entrant for entrant, text in texts if (guessed and not text.isascii()) or SPOILT.search(text)]


def tidy(text: str) -> str:
    """Text without stray spaces and invisible marks, in one spelling of its accents."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\ufeff]", "", text)).split())


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    kept: list[Row] = []
    for line, raw in rows:
        cells = [tidy(cell) for cell in islice(raw, MAX_COLUMNS)]
        if any(cells):
            kept.append((line, cells))
        if len(kept) > MAX_PLAYERS + TITLE_ROWS:
            raise RosterError(f"a roster may hold {MAX_PLAYERS} players at most")
    return kept


def _text_rows(content: bytes) -> list[Row]:
    text = decode(content)
    lines = io.StringIO(text, newline=None).readlines()
    if len(lines) > MAX_ROWS:
        raise RosterError(f"a roster may have {MAX_ROWS} lines at most")

    def split(delimiter: str) -> Iterator[tuple[int, list[str]]]:
        reader, line = csv.reader([*lines, END], delimiter=delimiter, skipinitialspace=True), 1
        for cells in reader:
            if line <= len(lines) and not _is_remark(lines[line - 1], cells):
                yield line, cells
            line = reader.line_num + 1

    def fit(delimiter: str) -> tuple[int, int]:
        heading = _heading(_filled(islice(split(delimiter), TITLE_ROWS * 2)))
        return (len(heading[1]), len(heading[0][1])) if heading else (0, delimiter in text)

    rows = _filled(split(max(",;\t|", key=fit)))
    if rows and rows[-1][1][-1].endswith(END):
        raise RosterError(f"line {rows[-1][0]}: a quote is left open")
    return rows


def _is_remark(line: str, cells: list[str]) -> bool:
    """A `#` starts a comment, unless it heads or fills a column of numbers."""
    numbering = len(cells) > 1 and (re.fullmatch(r"#\s+\d+", cells[0]) or columns_of(cells[1:]))
    return bool(re.fullmatch(r"sep=.\s*", line) or (re.match(r"#\s", line) and not numbering))


def _workbook_rows(content: bytes) -> list[Row]:
    """The one visible sheet that lists players."""
    from openpyxl import load_workbook

    def shown(value: object) -> str:
        return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)

    sheets = {}
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
            raise RosterError(f"a workbook may unpack to {MAX_UNPACKED_BYTES // 1_000_000} MB at most")
        for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some writers state a wrong size
                rows = enumerate(islice(sheet.iter_rows(values_only=True), MAX_ROWS), 1)
                sheets[sheet.title] = _filled((line, map(shown, values)) for line, values in rows)
    except RosterError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise RosterError("this workbook is damaged, or is not .xlsx; save it again as .xlsx or CSV") from error
    titles = [title for title, rows in sheets.items() if _heading(rows)] or [t for t, rows in sheets.items() if rows]
    if len(titles) > 1:
        raise RosterError(f"sheets {' and '.join(map(repr, titles))} could each be the roster; keep only one")
    return sheets[titles[0]] if titles else []


def _heading(rows: list[Row]) -> tuple[Row, dict[str, list[int]]] | None:
    """The row near the top that names most columns, a name among them.

    Of equals, `Name` comes before `Player`, and otherwise the last is taken, since the first is a title.
    """
    named = [(row, columns) for row in rows[:TITLE_ROWS] if (columns := columns_of(row[1])).keys() & NAME_COLUMNS]
    if not named:
        return None
    best = max(reversed(named), key=lambda found: (len(found[1]), not _is_weak(found[1])))
    return next(found for found in named if found[0][1] == best[0][1])  # a heading may be repeated further down


def _is_weak(columns: dict[str, list[int]]) -> bool:
    """Whether a heading rests on a word such as `Player`, which can also be somebody's name."""
    return columns.keys() & NAME_COLUMNS == {"player"}


def _check_nobody_above(heading: Row, rows: list[Row]) -> None:
    """A weak heading is not believed directly under a row of its own shape, unless that is plainly a title."""
    top, titles = heading
    above = [cell for line, cells in rows if line == top - 1 for cell in cells if cell]
    if len(above) == sum(map(bool, titles)) and not (TITLE.search(above[0]) or meaning(above[0]) == "player"):
        raise RosterError(f"line {top} could be a heading or a player; put a heading 'Name' above the names")


def _bare_list(rows: list[Row]) -> list[Row]:
    """One name a line, with no heading."""
    for line, cells in rows:
        if sum(map(bool, cells)) > 1:
            raise RosterError(f"line {line} has several columns; put a heading 'Name' above the players' names")
    rows = [(line, ["".join(cells)]) for line, cells in rows]
    set_apart = len(rows) > 2 and rows[0][0] + 1 < rows[1][0] == rows[2][0] - 1
    if set_apart or (rows and (TITLE.search(rows[0][1][0]) or meaning(rows[0][1][0]) in ("id", "club"))):
        raise RosterError(f"line {rows[0][0]} could be a title or a player; put a heading 'Name' above the names")
    return rows


def _name_parts(heading: Row, columns: dict[str, list[int]], rows: list[Row]) -> list[str]:
    """Which columns make up a name. Where that would be a guess, the column in doubt is named."""
    top, titles = heading

    def mostly(pattern: str, place: int) -> bool:
        cells = [cells[place] for _, cells in rows if place < len(cells) and cells[place]]
        return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > len(cells)

    def holds_only_numbers(key: str) -> bool:
        place = columns[key][0]
        return bool(rows) and not any(
            re.search(r"[^\W\d]", cell) for _, cells in rows for cell in cells[place : place + 1]
        )

    keys = [key for key in NAME_COLUMNS if key in columns and not holds_only_numbers(key)]
    if not keys:
        raise RosterError(f"line {top}: no column that is headed as a name holds names; head the right one 'Name'")
    if "name" in keys and "player" in keys:
        keys.remove("player")
    if {"first", "last"} <= {*keys}:
        return ["name"] if "name" in keys else ["first", "last"]
    chosen = columns[keys[0]][0]
    sure = keys == ["name"] or (keys == ["player"] and len(columns) > 1 and mostly(WORDS, chosen)) or len(keys) > 1
    maybe_a_part = keys == ["player"] or (keys == ["name"] and mostly(r"\S+", chosen))
    for place, title in enumerate(titles):
        might_be_a_name = not sure or (maybe_a_part and NAME_LIKE.search(squeezed(title)))
        if might_be_a_name and not meaning(title) and mostly(WORDS, place):
            fix = "put a heading 'Name' above whole names, or 'First name' and 'Surname'"
            raise RosterError(f"line {top}: the column {title or place + 1!r} could hold part of the names; {fix}")
    return keys


def _joined(parts: list[str]) -> str:
    """A name from its parts, one of which may be the whole name already."""
    longest = max(parts, key=len)
    whole = " " in longest and all(f" {part} " in f" {longest} " for part in parts if part)
    return longest if whole else tidy(" ".join(parts))


def _entrants(rows: list[Row]) -> list[Entrant]:
    if heading := _heading(rows):
        (top, titles), columns = heading
        below = [(line, cells) for line, cells in rows if line > top and cells != titles]
        width, parts = len(titles), _name_parts(heading[0], columns, below)
        if _is_weak(columns):
            _check_nobody_above(heading[0], rows)
        rows = below
    else:
        rows, top, width, columns, parts = _bare_list(rows), 0, 1, {"name": [0]}, ["name"]
    for key in {*parts, "id"} & columns.keys():
        if len(columns[key]) > 1:
            raise RosterError(f"line {top}: more than one column could be the {key}; rename all but one")

    entrants: list[Entrant] = []
    lines_by_id: dict[str, int] = {}
    for line, cells in rows:
        if any(cells[width:]):
            raise RosterError(f"line {line} has more columns than the heading; put quotes round a name with a comma")
        value = {key: "".join(cells[places[0] : places[0] + 1]) for key, places in columns.items()}
        entrant = Entrant(
            LIST_MARK.sub("", _joined([value[part] for part in parts])),
            re.sub(r"^(\d+)\.0+$", r"\1", value.get("id", "")),
            value.get("club", ""),
            line,
        )
        if not entrant.name.strip(string.punctuation):
            raise RosterError(f"line {line} has no name; fill it in or delete the line")
        if NOT_A_PLAYER.fullmatch(entrant.name):
            raise RosterError(f"line {line}: {entrant.name!r} seems not to be a player; delete the line")
        if GARBLED.search(entrant.name):
            raise RosterError(
                f"line {line}: {entrant.name!r} seems to be in another code page; save it as CSV UTF-8 or xlsx"
            )
        if max(map(len, (entrant.name, entrant.id, entrant.club))) > MAX_CELL:
            raise RosterError(f"line {line}: a cell is longer than {MAX_CELL} characters; is a quote left open?")
        if entrant.id and (first := lines_by_id.setdefault(entrant.id.casefold(), line)) != line:
            raise RosterError(f"line {line}: the ID {entrant.id!r} is already used on line {first}")
        entrants.append(entrant)
    if not entrants:
        raise RosterError("it lists no players")
    if len(entrants) > MAX_PLAYERS:
        raise RosterError(f"a roster may hold {MAX_PLAYERS} players at most")
    return entrants
