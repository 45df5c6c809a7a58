"""The desk's folder: one SQLite file, and the pictures beside it. Nothing here is pruned unasked."""

import errno
import json
import logging
import shutil
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hardware.disk import replacing, sync_folder, write_durably
from station.desk.soundness import unsound_fact, unsound_link
from station.errors import refuse_newer
from station.journal import Link
from station.storage.databases import is_damage, size_of
from station.storage.home import DESK_FILE

VERSION = 3
COPIES = "desk-version-*"  # of the file, as it was before each migration
SPARE_BYTES = 100_000_000  # pictures leave this much of the disk for scores
PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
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
INSERT = "INSERT INTO links (event, chain, seq, link) VALUES (?, ?, ?, ?)"
ERASING = "erasing"
Fact = tuple[str, str, object]  # its kind, key and value; with no value, it is to be forgotten
log = logging.getLogger(__name__)


class Damaged(OSError):
    """The desk's file cannot be read, and trying again will not help."""


def _row(event: str, link: Link) -> tuple[str, str, int, str]:
    return event, link.match, link.seq, json.dumps(link.as_json())


class Store:
    """Safe to share between threads. A write is on the disk when it returns, or else raises OSError."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._guard = folder, threading.RLock()
        folder.mkdir(parents=True, exist_ok=True)
        path, used = folder / DESK_FILE, (folder / DESK_FILE).exists() or (folder / "pictures").exists()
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

    def damaged(self, cause: object) -> Damaged:
        return Damaged(f"{self.folder / DESK_FILE} is damaged: {cause}; restore a backup")

    def _prepare(self) -> None:
        self._rows("PRAGMA fullfsync = ON")  # a Mac's plain sync stops at the drive's cache
        ((version,),) = self._rows("PRAGMA user_version")
        refuse_newer(self.folder / DESK_FILE, version, VERSION)
        if version:
            self._check()
        if 0 < version < VERSION:
            self._keep_copy(self.folder / f"desk-version-{version}.sqlite")
        with self._plain_errors():
            self._connection.executescript(f"{PRAGMAS} {SCHEMA}")

    def _keep_copy(self, path: Path) -> None:
        with self._plain_errors(), replacing(path) as file:
            Path(file.name).chmod(0o600)
            file.write(self._connection.serialize())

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
        with self._transaction(facts):
            return [(self._rows(f"{INSERT} RETURNING cursor", *_row(event, link))[0][0], link) for link in links]

    def rewrite(self, events: Mapping[str, Iterable[Link]], facts: Iterable[Fact], files: Iterable[Path]) -> None:
        """Puts links in the place of those stored, all or none. `finish_erasing` then removes the files."""
        doomed = [*(self.fact(ERASING) or ()), *(path.relative_to(self.folder).as_posix() for path in files)]
        with self._transaction([*facts, (ERASING, "", doomed)]):
            for event, links in events.items():
                for link in links:
                    self._rows(f"{INSERT} ON CONFLICT DO UPDATE SET link = excluded.link", *_row(event, link))

    def finish_erasing(self) -> None:
        """Leaves no byte of what `rewrite` replaced. Until that is so, a fact says that it is still to be done."""
        if (doomed := self.fact(ERASING)) is None:
            return
        paths = [
            self.folder / name for name in doomed if self.folder.resolve() in (self.folder / name).resolve().parents
        ]
        for path in paths:
            path.unlink(missing_ok=True)
        for folder in {path.parent for path in paths}:
            sync_folder(folder)
        with self._guard:
            self._rows("VACUUM")
            ((busy, *_),) = self._rows("PRAGMA wal_checkpoint(TRUNCATE)")
            if busy:
                raise OSError(f"{self.folder / DESK_FILE} is being read by another program")
            self.forget(ERASING)

    def copies(self) -> list[Path]:
        """Half-written ones too."""
        return [*self.folder.glob(COPIES), *self.folder.glob(f".{COPIES}")]

    def picture_files(self, tables: Iterable[str], names: Collection[str]) -> list[Path]:
        """Half-written ones too."""
        files = (path for table in tables for path in self._pictures(table).glob("*"))
        return [path for path in files if path.name.strip(".").partition(".")[0] in names]

    @contextmanager
    def _transaction(self, facts: Iterable[Fact]) -> Iterator[None]:
        with self._plain_errors(), self._connection:
            self._rows("BEGIN IMMEDIATE")
            for kind, key, value in facts:
                if value is None:
                    self.forget(kind, key)
                else:
                    self.keep(kind, value, key)
            yield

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

    def log(self, event: str) -> list[Link]:
        rows = self._rows("SELECT link FROM links WHERE event = ?1 AND chain = ?1 ORDER BY seq", event)
        return [Link.from_json(json.loads(link)) for (link,) in rows]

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
            raise OSError(f"{self.folder / DESK_FILE}: {error}") from error
