"""The journal's tables in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from station.journal.chain import Link, NewerFormatError, canonical
from station.journal.faults import DamagedMatchError, is_damage
from station.journal.sheet import Sheet
from station.journal.summary import Listing, Outcome, Tally, listing, outcomes, tallies

VERSION = 1
NAME_TABLES = ("players", "released_events")
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS entries (
    match TEXT NOT NULL, seq INTEGER NOT NULL, at TEXT NOT NULL, data TEXT NOT NULL, hash TEXT NOT NULL,
    version INTEGER NOT NULL, PRIMARY KEY (match, seq)
);
-- Worked out from the entries. `touched` counts up at every write, and orders matches without a clock.
CREATE TABLE IF NOT EXISTS matches (
    id TEXT PRIMARY KEY, touched INTEGER NOT NULL, length INTEGER NOT NULL, resumable INTEGER NOT NULL,
    event TEXT NOT NULL, listing TEXT NOT NULL, outcomes TEXT NOT NULL, tallies TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS matches_by_age ON matches (touched, id, length, resumable, event);
CREATE TABLE IF NOT EXISTS players (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS released_events (name TEXT PRIMARY KEY);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_LISTING, _OUTCOMES, _TALLIES = TypeAdapter(Listing), TypeAdapter(list[Outcome]), TypeAdapter(list[Tally])
T = TypeVar("T")


class Database:
    def __init__(self, path: Path | None, *, write: bool, synchronous: str = "FULL") -> None:
        """With no path, an empty journal in memory."""
        self.path = path
        try:
            self._connect("rwc" if write else "ro", "NORMAL", synchronous if write else None)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE):
                raise
            # A full disk has no room for the index that connections share. One that shares nothing needs none.
            self._connect("rw", "EXCLUSIVE", synchronous if write else None)

    def _connect(self, mode: str, locking: str, synchronous: str | None) -> None:
        address = f"{self.path.resolve().as_uri()}?mode={mode}" if self.path else ":memory:"
        self.connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        self.connection.text_factory = lambda raw: raw.decode(errors="replace")  # damage is for the hashes to find
        try:
            self.rows(f"PRAGMA locking_mode = {locking}")
            version = self.value("PRAGMA user_version")
            if version > VERSION:
                raise NewerFormatError(self.path, version)
            if synchronous:
                self.connection.executescript(
                    f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {synchronous}; PRAGMA secure_delete = ON;"
                )
                if version == 0:
                    self.connection.executescript(SCHEMA)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def save(self, sheet: Sheet, *, rewrite: bool = False) -> None:
        """Store those of the sheet's entries that are not here yet, in one transaction."""
        row = (
            sheet.id,
            sheet.seq,
            not (sheet.match.finished or sheet.closed),
            sheet.opened.event,
            json.dumps(vars(listing(sheet))),
            json.dumps([vars(outcome) for outcome in outcomes(sheet)]),
            json.dumps([vars(tally) for tally in tallies(sheet)]),
        )
        with self.transaction():
            if rewrite:
                self.rows("DELETE FROM entries WHERE match = ?", sheet.id)
            stored = self.value("SELECT max(seq) FROM entries WHERE match = ?", sheet.id) or 0
            self.connection.executemany(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (new.match, new.seq, new.at, canonical(new.data), new.hash, new.version)
                    for new in sheet.links[stored:]
                ],
            )
            touched = self.value("SELECT touched FROM matches WHERE id = ?", sheet.id) if rewrite else None
            self.rows(
                "REPLACE INTO matches (touched, id, length, resumable, event, listing, outcomes, tallies)"
                " VALUES (coalesce(?, (SELECT max(touched) + 1 FROM matches), 1), ?, ?, ?, ?, ?, ?, ?)",
                touched,
                *row,
            )

    def delete(self, match: str) -> None:
        with self.transaction():
            self.rows("DELETE FROM entries WHERE match = ?", match)
            self.rows("DELETE FROM matches WHERE id = ?", match)

    def sheet(self, match: str) -> Sheet:
        sheet = self.sound_part(match)
        if not sheet or sheet.seq != self.value("SELECT length FROM matches WHERE id = ?", match):
            raise DamagedMatchError(match)
        return sheet

    def sound_part(self, match: str) -> Sheet | None:
        """The match up to its first entry that is missing, unreadable or altered."""
        sheet = None
        query = "SELECT seq, at, data, hash, version FROM entries WHERE match = ? ORDER BY seq"
        try:
            for seq, at, data, digest, version in self.connection.execute(query, (match,)):
                link = Link(match, seq, at, json.loads(data), digest, version)
                sheet = sheet.extended([link]) if sheet else Sheet.fold([link])
        except NewerFormatError:
            raise
        except (ValueError, TypeError, sqlite3.DatabaseError) as error:
            if not is_damage(error):
                raise
        return sheet

    def lengths(self) -> dict[str, int]:
        """How many entries each match has, the least recently played first."""
        rows = self.rows("SELECT id, length FROM matches ORDER BY touched")
        if not all(isinstance(match, str) and isinstance(length, int) for match, length in rows):
            raise sqlite3.DatabaseError("the list of games is unreadable")
        return dict(rows)

    def last_written(self) -> str | None:
        """What the clock said at the latest entry."""
        at = self.value("SELECT at FROM entries ORDER BY rowid DESC LIMIT 1")
        return at if isinstance(at, str) else None

    def listings(self, limit: int = -1, offset: int = 0) -> list[Listing]:
        query = "SELECT id, listing FROM matches ORDER BY touched DESC LIMIT ? OFFSET ?"
        return list(self._summaries(_LISTING, query, limit, offset))

    def outcomes(self) -> list[Outcome]:
        return list(chain(*self._summaries(_OUTCOMES, "SELECT id, outcomes FROM matches ORDER BY touched")))

    def tallies(self) -> list[Tally]:
        return list(chain(*self._summaries(_TALLIES, "SELECT id, tallies FROM matches ORDER BY touched")))

    def names(self, table: str) -> list[str]:
        return self.column(f"SELECT name FROM {table} ORDER BY rowid")

    def set_names(self, table: str, add: Iterable[str] = (), remove: Sequence[str] = ()) -> None:
        with self.transaction():
            self.connection.executemany(f"DELETE FROM {table} WHERE name = ?", [(name,) for name in remove])
            self.connection.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?)", [(name,) for name in add])

    def check(self) -> None:
        """Read the whole file, and raise DatabaseError if it is damaged."""
        if (verdict := self.value("PRAGMA quick_check(1)")) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def empty_log(self) -> None:
        """Leave no trace of deleted rows in the write-ahead log."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def copy_to(self, path: Path) -> None:
        """A consistent copy that appears whole or not at all."""
        partial = path.with_name(f"{path.name}.partial")
        try:
            partial.unlink(missing_ok=True)
            copy = sqlite3.connect(partial)
            try:
                self.connection.backup(copy)
            finally:
                copy.close()
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _summaries(self, kind: TypeAdapter[T], query: str, *values: object) -> Iterator[T]:
        for match, text in self.rows(query, *values):
            try:
                yield kind.validate_json(text)
            except ValidationError:
                raise DamagedMatchError(match) from None
