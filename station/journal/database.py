"""The journal's tables in one SQLite file."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from hardware.disk import sync_folder
from station.errors import NewerFormatError, explain, refuse_newer
from station.journal.chain import Link, breaks, canonical
from station.journal.entries import SIMULATED
from station.journal.faults import DamagedMatchError, PartedError, UnscorableError
from station.journal.sheet import Sheet
from station.journal.summary import stored_summary
from station.storage.databases import DamageError, connect, connect_to_read, error_code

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
ENTRY, SUMMARY = "seq, at, data, hash, version", "resumable, listing, outcomes, tallies"
UNMARKED = "json_valid(listing) AND json_type(listing, '$.simulated') IS NULL"
NO_SUMMARY = (True, "", "", "")
log = logging.getLogger(__name__)


class Database:
    def __init__(self, path: Path | None, *, write: bool, synchronous: str = "FULL", damaged: bool = False) -> None:
        """With no path, an empty journal in memory. One that is known to be `damaged` need not have all its tables."""
        self.path = path
        if path:
            self.connection = connect(path, "mode=rwc") if write else connect_to_read(path)
        else:
            self.connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.connection.text_factory = lambda raw: raw.decode(errors="replace")  # damage is for the hashes to find
        try:
            self.version = self.value("PRAGMA user_version")
            refuse_newer(path, self.version, VERSION)
            if self.version and not damaged:
                self._check_tables()
            if write:
                self.connection.executescript(
                    f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {synchronous}; PRAGMA secure_delete = ON;"
                    "PRAGMA fullfsync = ON;"  # a Mac's plain sync stops at the drive's cache
                )
                if not self.version:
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
        """Every write below belongs inside one."""
        self.connection.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    # Writing.

    def save(self, sheet: Sheet) -> None:
        """Store those of the sheet's entries that are not here yet."""
        last = self.rows("SELECT seq, hash FROM entries WHERE match = ? ORDER BY seq DESC LIMIT 1", sheet.id)
        if last and last[0] not in ((link.seq, link.hash) for link in reversed(sheet.links)):
            raise PartedError(f"game {sheet.id} is stored with other entries")
        self._insert(sheet.links[last[0][0] if last else 0 :])
        self.summarise(sheet.links, sheet=sheet)

    def put(self, links: Sequence[Link], touched: int | None = None, sheet: Sheet | None = None) -> None:
        """Store a chain in place of what is here of its match, which keeps its place in the order unless given one."""
        match = links[0].match
        touched = touched or self.touched(match)
        self.delete(match)
        self._insert(links)
        self.summarise(links, touched, sheet)

    def summarise(self, links: Sequence[Link], touched: int | None = None, sheet: Sheet | None = None) -> None:
        """Entries are stored even if the rules fail on them. The summary is then left for a reader to work out."""
        try:
            summary = stored_summary(sheet or Sheet.fold(links))
        except Exception:
            log.exception("game %s cannot be summarised", links[0].match)
            summary = NO_SUMMARY
        self.rows(
            f"REPLACE INTO matches (id, length, event, touched, {SUMMARY})"
            " VALUES (?, ?, ?, coalesce(?, (SELECT max(touched) + 1 FROM matches), 1), ?, ?, ?, ?)",
            *(links[0].match, len(links), links[0].data.get("event", ""), touched, *summary),
        )

    def mark_simulated(self) -> None:
        """The first release's listings do not say which games were simulated, but their tallies name the dice."""
        self.rows(
            "UPDATE matches SET listing = json_set(listing, '$.simulated', json(iif(EXISTS"
            " (SELECT 1 FROM json_each(tallies) WHERE json_extract(value, '$.die') LIKE ?), 'true', 'false')))"
            f" WHERE {UNMARKED} AND json_valid(tallies)",
            f"{SIMULATED}%",
        )

    def has_unmarked(self) -> bool:
        return bool(self.value(f"SELECT 1 FROM matches WHERE {UNMARKED}"))

    def delete(self, match: str) -> None:
        self.rows("DELETE FROM entries WHERE match = ?", match)
        self.rows("DELETE FROM matches WHERE id = ?", match)

    def set_names(self, table: str, add: Iterable[str] = (), remove: Sequence[str] = ()) -> None:
        self.connection.executemany(f"DELETE FROM {table} WHERE name = ?", [(name,) for name in remove])
        self.connection.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?)", [(name,) for name in add])

    def count_erasure(self) -> None:
        self.rows("CREATE TABLE IF NOT EXISTS erasures (number INTEGER PRIMARY KEY)")
        self.rows("INSERT INTO erasures DEFAULT VALUES")

    def _insert(self, links: Sequence[Link]) -> None:
        rows = [(link.match, link.seq, link.at, canonical(link.data), link.hash, link.version) for link in links]
        self.connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)

    # Reading.

    def sheet(self, match: str) -> Sheet:
        links = self.chain(match)
        try:
            return Sheet.fold(links)
        except NewerFormatError:
            raise
        except Exception as error:
            raise UnscorableError(match, explain(error)) from error

    def chain(self, match: str) -> list[Link]:
        links = list(self.sound_links(match))
        if not links or len(links) != self.value("SELECT length FROM matches WHERE id = ?", match):
            raise DamagedMatchError(match)
        return links

    def sound_links(self, match: str) -> Iterator[Link]:
        """A match's entries, up to the first that is missing or altered. The rules have no say in this."""
        previous = None
        with closing(
            self.connection.execute(f"SELECT {ENTRY} FROM entries WHERE match = ? ORDER BY seq", (match,))
        ) as rows:
            for seq, at, data, digest, version in rows:
                try:
                    link = Link(match, seq, at, json.loads(data), digest, version)
                    if any(breaks([link], previous)):
                        return
                except (ValueError, TypeError):  # no longer JSON
                    return
                yield link
                previous = link

    def digest(self, match: str) -> int:
        """Differs between two files if anything that they hold of the match does."""
        entries = "SELECT group_concat(seq || at || data || hash || version) FROM entries WHERE match = ?"
        summary = self.rows(f"SELECT length, event, {SUMMARY} FROM matches WHERE id = ?", match)
        return hash((self.value(entries, match), *summary))

    def lengths(self) -> dict[str, int]:
        """How many entries each match has, the least recently played first."""
        rows = self.rows("SELECT id, length FROM matches ORDER BY touched")
        if not all(isinstance(match, str) and isinstance(length, int) for match, length in rows):
            raise DamageError("the list of games is unreadable")
        return dict(rows)

    def holds(self, match: str) -> bool:
        return bool(self.value("SELECT 1 FROM matches WHERE id = ?", match))

    def touched(self, match: str) -> int | None:
        touched = self.value("SELECT touched FROM matches WHERE id = ?", match)
        return touched if isinstance(touched, int) else None

    def erasures(self) -> int:
        """How often something has been deleted or rewritten."""
        counted = self.value("SELECT 1 FROM sqlite_master WHERE name = 'erasures'")
        return int(self.value("SELECT count(*) FROM erasures")) if counted else 0

    def last_written(self) -> str | None:
        """What the clock said at the latest entry."""
        at = self.value("SELECT at FROM entries ORDER BY rowid DESC LIMIT 1")
        return at if isinstance(at, str) else None

    def names(self, table: str) -> list[str]:
        return self.column(f"SELECT name FROM {table} ORDER BY rowid")

    # The file as a whole.

    def check(self) -> None:
        """Read the whole file, and raise DamageError if SQLite finds fault with it."""
        if (verdict := self.value("PRAGMA integrity_check(1)")) != "ok":  # the quick check misses a damaged index
            raise DamageError(verdict)

    def empty_log(self) -> None:
        """Sync the file, and leave no trace of deleted rows in the write-ahead log."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def copy_to(self, path: Path) -> None:
        """A consistent copy that appears whole or not at all."""
        partial = path.with_name(f"{path.name}.part")
        try:
            remove(partial)
            with closing(sqlite3.connect(partial)) as copy:
                self.connection.backup(copy)
            remove(path)
            partial.replace(path)
            sync_folder(path.parent)
        finally:
            with suppress(OSError):
                remove(partial)

    def _check_tables(self) -> None:
        """A damaged schema may still parse, and SQLite then only finds that a table or a column is missing."""
        try:
            self.rows(f"SELECT match, {ENTRY} FROM entries LIMIT 0")
            self.rows(f"SELECT id, touched, length, event, {SUMMARY} FROM matches LIMIT 0")
            self.rows("SELECT players.name, released_events.name FROM players, released_events LIMIT 0")
        except (sqlite3.OperationalError, UnicodeDecodeError) as error:
            if isinstance(error, UnicodeDecodeError) or error_code(error) == sqlite3.SQLITE_ERROR:
                raise DamageError(str(error)) from error
            raise


def remove(path: Path) -> None:
    """A database, and then its write-ahead log, which must not be applied to another file of that name."""
    for ending in ("", "-wal", "-shm", "-journal"):
        Path(f"{path}{ending}").unlink(missing_ok=True)
