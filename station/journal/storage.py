"""The journal's file and its backup, and what to do when either fails.

Every write is synced to the main file and then repeated, unsynced, in a second one. Each can rebuild the other.
"""

import errno
import itertools
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock, Timeout

from station.journal.chain import ChainError, NewerFormatError
from station.journal.database import NAME_TABLES, Database
from station.journal.sheet import Sheet
from station.journal.wording import describe_item, describe_place

MAIN, BACKUP, LOCK = "journal.sqlite", "journal-backup.sqlite", "journal.lock"
CHECK_AT_START_BYTES = 20_000_000  # a larger file is checked as it is used, and by `Journal.check`
NO_ROOM_BYTES = 100_000
FAULTS = (sqlite3.Error, OSError, ChainError, UnicodeDecodeError)
_DISK_FAULTS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
}
T = TypeVar("T")


class AlreadyRunningError(OSError):
    """Another copy of the program is writing to this folder."""


def lock(folder: Path) -> BaseFileLock:
    """Take the folder for this process alone, until `release()` or the process ends."""
    folder.mkdir(parents=True, exist_ok=True)
    held = FileLock(folder / LOCK, timeout=0, thread_local=False)
    try:
        held.acquire()
    except Timeout:
        raise AlreadyRunningError(f"Dice Station is already running with {folder}; close that copy first") from None
    return held


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: Exception) -> bool:
    """Whether the file's contents are at fault, rather than the disk or the program."""
    return not isinstance(error, OSError | sqlite3.ProgrammingError) and _code(error) not in _DISK_FAULTS


def is_full(error: Exception, folder: Path) -> bool:
    with suppress(OSError):
        if shutil.disk_usage(folder).free < NO_ROOM_BYTES:  # SQLite has several other names for it
            return True
    return _code(error) == sqlite3.SQLITE_FULL or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


class Storage:
    def __init__(self, folder: Path, *, write: bool) -> None:
        self.folder, self.write = folder, write
        self.notices: list[str] = []
        self.main = Database(None, write=True)  # a stand-in until the file is open
        self._backup: Database | None = None
        self._lock: BaseFileLock | None = None

    def connect(self) -> None:
        """Open the files unless they are open, repairing what can be."""
        if self.main.path:
            return
        if not self.write:
            self._connect_to_read()
            return
        self._lock = self._lock or lock(self.folder)
        try:
            if not self._size(MAIN) and self._size(BACKUP):
                raise sqlite3.DatabaseError("the file is missing")
            self._use(self._open(MAIN))
            self._reconcile()
        except FAULTS as error:
            if not is_damage(error):
                raise
            self._restore()

    def close(self) -> None:
        self._disconnect()
        self.main.close()
        if self._lock:
            self._lock.release()

    def run(self, action: Callable[[Database], T]) -> T:
        """Use the main file. If it turns out to be damaged, restore it and try once more."""
        try:
            return action(self.main)
        except FAULTS as error:
            if not is_damage(error) or not self.main.path:
                raise
        if self.write:
            self._restore()
        else:
            self._read_backup()
        return action(self.main)

    def change(self, action: Callable[[Database], None]) -> None:
        """Write to the main file and then to the backup, whose failure is never the caller's problem."""
        self.connect()
        self.run(action)
        try:
            if self._backup:
                action(self._backup)
        except FAULTS as error:
            if is_damage(error):
                self._rebuild_backup()

    def _size(self, name: str) -> int:
        path = self.folder / name
        return path.stat().st_size if path.exists() else 0

    def _open(self, name: str) -> Database:
        database = Database(self.folder / name, write=True, synchronous="FULL" if name == MAIN else "NORMAL")
        try:
            if self._size(name) < CHECK_AT_START_BYTES:
                database.check()
        except FAULTS:
            database.close()
            raise
        return database

    def _use(self, database: Database) -> None:
        self.main.close()
        self.main = database

    def _disconnect(self) -> None:
        self._use(Database(None, write=True))
        self._close_backup()

    def _close_backup(self) -> None:
        if self._backup:
            self._backup.close()
        self._backup = None

    def _connect_to_read(self) -> None:
        try:
            if self._size(MAIN):
                self._use(Database(self.folder / MAIN, write=False))
                if not self.main.value("PRAGMA user_version"):  # its first write is still under way
                    self._disconnect()
            elif self._size(BACKUP):
                self._read_backup()
        except FAULTS as error:
            if not is_damage(error):
                raise
            self._read_backup()

    def _read_backup(self) -> None:
        if not self._size(BACKUP):
            raise sqlite3.DatabaseError("it is damaged and has no backup; `dice-station play` saves what it can")
        self._use(Database(self.folder / BACKUP, write=False))
        self.notices.append(f"{self.folder / MAIN} is damaged, so this is its backup; `dice-station play` repairs it.")

    def _reconcile(self) -> None:
        """Bring each file up to the other. After a power cut the backup is usually a little behind."""
        ours = self.main.lengths()
        try:
            if ours and not self._size(BACKUP):
                raise sqlite3.DatabaseError("the file is missing")
            self._backup = backup = self._open(BACKUP)
            theirs = backup.lengths()
        except FAULTS as error:
            if is_damage(error):
                self._rebuild_backup()
            return
        if sum(length > ours.get(match, 0) for match, length in theirs.items()):
            self._salvage(backup)
            self.notices.append("The journal had lost its latest entries. They have been put back from the backup.")
        for match, length in ours.items():
            if length > theirs.get(match, 0):
                sheet = Sheet.fold(self.main.links(match))
                with suppress(*FAULTS):
                    backup.save(sheet, rewrite=True)

    def _rebuild_backup(self) -> None:
        self._close_backup()
        with suppress(*FAULTS):
            for path in self.folder.glob(f"{BACKUP}*"):
                path.unlink()
            self.main.copy_to(self.folder / BACKUP)
            self._backup = self._open(BACKUP)

    def _restore(self) -> None:
        """Set the damaged file aside, start again from the backup, and add whatever else can still be read."""
        self._disconnect()
        aside = next(path for n in itertools.count(1) if not (path := self.folder / f"damaged-{n}").exists())
        aside.mkdir()
        self._move(MAIN, aside)
        restored = self._copy_backup()
        if not restored:
            self._move(BACKUP, aside)
        self._use(self._open(MAIN))
        wanted: dict[str, int] = {}
        for path in (aside / MAIN, aside / BACKUP):
            with suppress(*FAULTS), closing(Database(path, write=False)) as damaged:
                wanted = self._salvage(damaged) | wanted
        self._rebuild_backup()
        self.notices += [
            "The journal was damaged, and has been restored from its backup."
            if restored
            else "The journal was damaged and had no sound backup. What could still be read has been saved.",
            self._say_what_is_missing(wanted),
            f"The damaged file is kept in {aside}.",
        ]

    def _move(self, name: str, aside: Path) -> None:
        for path in self.folder.glob(f"{name}*"):
            path.rename(aside / path.name)

    def _copy_backup(self) -> bool:
        if not self._size(BACKUP):
            return False
        try:
            with closing(self._open(BACKUP)) as backup:
                backup.check()
                backup.copy_to(self.folder / MAIN)
        except FAULTS as error:
            if not is_damage(error):
                raise
            return False
        return True

    def _salvage(self, source: Database) -> dict[str, int]:
        """Take over the sound entries that the main file lacks. Returns how long the source says each match is."""
        lengths: dict[str, int] = {}
        with suppress(*FAULTS):
            for match, seq in source.connection.execute("SELECT match, seq FROM entries NOT INDEXED"):
                lengths[match] = seq
        with suppress(*FAULTS):
            lengths |= source.lengths()
        for table in NAME_TABLES:
            with suppress(*FAULTS):
                self.main.set_names(table, source.names(table))
        ours = self.main.lengths()
        for match, length in lengths.items():
            if isinstance(length, int) and length > ours.get(match, 0):
                sheet = Sheet.fold(self.main.links(match)) if match in ours else None
                with suppress(*FAULTS, NewerFormatError):
                    for link in source.links(match, after=ours.get(match, 0)):
                        sheet = sheet.extended([link]) if sheet else Sheet.fold([link])
                if sheet:
                    self.main.save(sheet)
        return lengths

    def _say_what_is_missing(self, wanted: dict[str, int]) -> str:
        have = self.main.lengths()
        gaps = [length - have.get(match, 0) for match, length in wanted.items() if isinstance(length, int)]
        short = [gap for gap in gaps if gap > 0]
        missing = f"Missing: {sum(short)} entries from {len(short)} of the games. " if short else ""
        if not have:
            return f"{missing}No game could be saved."
        sheet = Sheet.fold(self.main.links(next(reversed(have))))
        last = "before its first roll"
        for counted in sheet.moves[-1:]:
            last = f"at {describe_item(counted.item)} ({describe_place(counted.place, sheet.opened.games)})"
        return f"{missing}The latest game in it stops {last}; anything played after that is missing."
