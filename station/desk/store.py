"""The desk's folder: one SQLite file, and the pictures beside it. Nothing here is ever pruned."""

import errno
import json
import logging
import shutil
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hardware.disk import write_durably
from station.desk.soundness import unsound_fact, unsound_link
from station.errors import refuse_newer
from station.journal import Link
from station.storage.databases import is_damage, size_of

VERSION = 2
FOLDER, FILE = "desk", "desk.sqlite"
SPARE_BYTES = 100_000_000  # pictures leave this much of the disk for scores
SCHEMA = f"""
BEGIN IMMEDIATE;
-- Events' logs and tables' journals. `cursor` is the order of arrival, from which a live stream resumes.
CREATE TABLE IF NOT EXISTS links (
    cursor INTEGER PRIMARY KEY, event TEXT NOT NULL, chain TEXT NOT NULL, seq INTEGER NOT NULL, link TEXT NOT NULL,
    UNIQUE (event, chain, seq)
);
-- Everything else, as JSON: the password's hash, sessions, stations, conflicts, players, seasons and summaries.
CREATE TABLE IF NOT EXISTS facts (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (kind, key));
PRAGMA user_version = {VERSION};
COMMIT;
"""
COLUMNS = {"links": {"cursor", "event", "chain", "seq", "link"}, "facts": {"kind", "key", "value"}}
Fact = tuple[str, str, object]  # its kind, key and value; with no value, it is to be forgotten
log = logging.getLogger(__name__)


class Store:
    """Safe to share between threads. A write is on the disk when it returns, or else raises OSError."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._guard = folder, threading.RLock()
        folder.mkdir(parents=True, exist_ok=True)
        path, used = folder / FILE, (folder / FILE).exists() or (folder / "pictures").exists()
        self.warning = ""
        if used and not size_of(path):
            self.warning = f"{path} is empty or missing, so this is a new desk. If it held an event, restore a backup."
            log.warning(self.warning)
        if not path.exists():
            path.touch(0o600)
        with self._plain_errors():
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._connection.text_factory = lambda raw: raw.decode(errors="replace")  # damage is for the checks to find
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def damaged(self, cause: object) -> OSError:
        return OSError(f"{self.folder / FILE} is damaged: {cause}; restore a backup")

    def _prepare(self) -> None:
        ((version,),) = self._rows("PRAGMA user_version")
        refuse_newer(self.folder / FILE, version, VERSION)
        if version:
            self._check()
        with self._plain_errors():
            self._connection.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; {SCHEMA}")

    def _check(self) -> None:
        ((verdict,),) = self._rows("PRAGMA integrity_check(1)")
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])
        for table, columns in COLUMNS.items():
            if {name for _, name, *_ in self._rows(f"PRAGMA table_info({table})")} != columns:
                raise self.damaged(f"its table of {table} cannot be read")
        if kind := unsound_fact(self._rows("SELECT kind, value FROM facts")):
            raise self.damaged(f"a stored {kind} cannot be read")

    def close(self) -> None:
        with self._guard:
            self._connection.close()

    def append(self, event: str, links: Sequence[Link], facts: Iterable[Fact] = ()) -> list[tuple[int, Link]]:
        """Stores all of the links and facts or none, and gives each link's cursor."""
        insert = "INSERT INTO links (event, chain, seq, link) VALUES (?, ?, ?, ?) RETURNING cursor"
        with self._plain_errors(), self._connection:
            self._rows("BEGIN IMMEDIATE")
            for kind, key, value in facts:
                if value is None:
                    self.forget(kind, key)
                else:
                    self.keep(kind, value, key)
            return [
                (self._rows(insert, event, link.match, link.seq, json.dumps(link.as_json()))[0][0], link)
                for link in links
            ]

    def events(self) -> list[str]:
        """In the order in which they were opened."""
        return [
            event for (event,) in self._rows("SELECT event FROM links WHERE chain = event AND seq = 1 ORDER BY cursor")
        ]

    def chains(self, event: str) -> dict[str, list[Link]]:
        """The event's log, under the event's own id, and each table's journal."""
        found: dict[str, list[Link]] = {}
        for chain, link in self._rows("SELECT chain, link FROM links WHERE event = ? ORDER BY cursor", event):
            try:
                found.setdefault(chain, []).append(Link.from_json(json.loads(link)))
            except (ValueError, TypeError):
                raise self.damaged(f"an entry of {chain} cannot be read") from None
        if fault := unsound_link(found):
            raise self.damaged(fault)
        if event not in found:
            raise self.damaged(f"the log of event {event} is missing")
        return found

    def since(self, event: str, cursor: int, most: int) -> list[tuple[int, Link]]:
        query = "SELECT cursor, link FROM links NOT INDEXED WHERE cursor > ? AND event = ? ORDER BY cursor LIMIT ?"
        return [(at, Link.from_json(json.loads(link))) for at, link in self._rows(query, cursor, event, most)]

    def cursor(self) -> int:
        return int(self._rows("SELECT coalesce(max(cursor), 0) FROM links")[0][0])

    def facts(self, kind: str) -> dict[str, Any]:
        """In the order in which they were first stored."""
        rows = self._rows("SELECT key, value FROM facts WHERE kind = ? ORDER BY rowid", kind)
        return {key: json.loads(value) for key, value in rows}

    def fact(self, kind: str, key: str = "") -> Any:
        rows = self._rows("SELECT value FROM facts WHERE kind = ? AND key = ?", kind, key)
        return json.loads(rows[0][0]) if rows else None

    def keep(self, kind: str, value: object, key: str = "") -> None:
        upsert = "INSERT INTO facts VALUES (?, ?, ?) ON CONFLICT (kind, key) DO UPDATE SET value = excluded.value"
        self._rows(upsert, kind, key, json.dumps(value))

    def forget(self, kind: str, key: str | None = None) -> None:
        """One fact, or with no key all of that kind."""
        self._rows("DELETE FROM facts WHERE kind = ? AND key = coalesce(?, key)", kind, key)

    def keep_picture(self, table: str, name: str, jpeg: bytes) -> None:
        if shutil.disk_usage(self.folder).free < SPARE_BYTES + len(jpeg):
            raise OSError(errno.ENOSPC, "the desk's disk is nearly full")
        write_durably(self._pictures(table) / f"{name}.jpg", jpeg)

    def picture(self, table: str, name: str) -> bytes | None:
        with suppress(OSError):
            return (self._pictures(table) / f"{name}.jpg").read_bytes() if name.isalnum() else None
        return None

    def picture_names(self, table: str) -> set[str]:
        return {path.stem for path in self._pictures(table).glob("*.jpg")}

    def _pictures(self, table: str) -> Path:
        return self.folder / "pictures" / table

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._plain_errors():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            with self._guard:
                yield
        except UnicodeDecodeError:  # SQLite's message quotes a damaged schema
            raise self.damaged("its tables cannot be read") from None
        except sqlite3.Error as error:
            if is_damage(error):
                raise self.damaged(error) from error
            raise OSError(f"{self.folder / FILE}: {error}") from error
