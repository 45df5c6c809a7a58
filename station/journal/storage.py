"""The journal's file and its backup, and what to do when either fails.

Every write is synced to the main file and then repeated, unsynced, in a second one. Each can rebuild the other.
"""

import itertools
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock, Timeout

from station.journal.database import NAME_TABLES, Database
from station.journal.faults import FAULTS, DamagedMatchError, is_damage
from station.journal.sheet import Sheet
from station.journal.wording import describe_item, describe_place

MAIN, BACKUP, LOCK = "journal.sqlite", "journal-backup.sqlite", "journal.lock"
CHECK_AT_START_BYTES = 20_000_000  # a larger file would hold up the start, so it is checked later
REPAIRS_IN_A_ROW = 3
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
            self._restore(error)

    def close(self) -> None:
        self._disconnect()
        self.main.close()
        if self._lock:
            self._lock.release()

    def run(self, action: Callable[[Database], T]) -> T:
        """Use the main file. If it turns out to be damaged, restore it and try again."""
        for _ in range(REPAIRS_IN_A_ROW if self.write else 1):
            try:
                return action(self.main)
            except FAULTS as error:
                if not is_damage(error) or not self.main.path:
                    raise
                if self.write:
                    self._restore(error)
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

    @property
    def unchecked(self) -> bool:
        return self.write and bool(self.main.path) and self._size(MAIN) >= CHECK_AT_START_BYTES

    def looks_damaged(self) -> bool:
        """Reads the whole file through a connection of its own, so any thread may ask while play goes on."""
        try:
            with closing(Database(self.folder / MAIN, write=False)) as database:
                database.check()
        except FAULTS as error:
            return is_damage(error)
        return False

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
        self.notices.append(f"{self.folder / MAIN} is damaged, so this is its backup. The station will repair it.")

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
        if any(length > ours.get(match, 0) for match, length in theirs.items()):
            self._salvage(backup)
            self.notices.append("The journal had lost its latest entries. They have been put back from the backup.")
        for match, length in ours.items():
            if length > theirs.get(match, 0):
                sheet = self.main.sheet(match)
                with suppress(*FAULTS):
                    backup.save(sheet, rewrite=True)

    def _rebuild_backup(self) -> None:
        self._close_backup()
        with suppress(*FAULTS):
            for path in self.folder.glob(f"{BACKUP}*"):
                path.unlink()
            self.main.copy_to(self.folder / BACKUP)
            self._backup = self._open(BACKUP)

    def _restore(self, cause: Exception) -> None:
        """Set the damaged file aside, start again from the backup, and add whatever else can still be read."""
        self._disconnect()
        aside = next(path for n in itertools.count(1) if not (path := self.folder / f"damaged-{n}").exists())
        aside.mkdir()
        self._move(MAIN, aside)
        restored = self._copy_backup()
        if not restored:
            self._move(BACKUP, aside)
        self._use(self._open(MAIN))
        wanted = self.main.lengths()
        for path in (aside / MAIN, aside / BACKUP):
            with suppress(*FAULTS), closing(Database(path, write=False)) as damaged:
                for match, length in self._salvage(damaged).items():
                    wanted[match] = max(length, wanted.get(match, 0))
        if isinstance(cause, DamagedMatchError):
            self._mend(cause.match)
        missing = self._say_what_is_missing(wanted)
        self._rebuild_backup()
        self.notices += [
            "The journal was damaged, and has been restored from its backup."
            if restored
            else "The journal was damaged and had no sound backup. What could still be read has been saved.",
            missing,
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
        """Take over the sound entries that the main file lacks. Returns how long the source says its matches are."""
        lengths: dict[str, int] = {}
        with suppress(*FAULTS):
            lengths = source.lengths()
        with suppress(*FAULTS):
            for match, seq in source.connection.execute("SELECT match, seq FROM entries NOT INDEXED WHERE seq = 1"):
                lengths.setdefault(match, seq)
        for table in NAME_TABLES:
            with suppress(*FAULTS):
                self.main.set_names(table, source.names(table))
        ours = self.main.lengths()
        for match, length in lengths.items():
            if length != ours.get(match) and (sheet := source.sound_part(match)) and sheet.seq > ours.get(match, 0):
                self.main.save(sheet, rewrite=True)
        return lengths

    def _mend(self, match: str) -> Sheet | None:
        """The backup's copy may be damaged too. Keep the most that any file, old or new, has of the match."""
        copies = [self.main.sound_part(match)]
        for path in self.folder.glob("damaged-*/*.sqlite"):
            with suppress(*FAULTS), closing(Database(path, write=False)) as damaged:
                copies.append(damaged.sound_part(match))
        if best := max(filter(None, copies), key=lambda sheet: sheet.seq, default=None):
            self.main.save(best, rewrite=True)
        else:
            self.main.delete(match)
        return best

    def _say_what_is_missing(self, wanted: dict[str, int]) -> str:
        latest = next(filter(None, map(self._mend, reversed(self.main.lengths()))), None)
        have = self.main.lengths()
        short = [gap for match, length in wanted.items() if (gap := length - have.get(match, 0)) > 0]
        missing = f"Missing: {sum(short)} entries from {len(short)} of the games. " if short else ""
        if not latest:
            return f"{missing}No game could be saved."
        last = "before its first roll"
        for counted in latest.moves[-1:]:
            last = f"at {describe_item(counted.item)} ({describe_place(counted.place, latest.opened.games)})"
        return f"{missing}The latest game in it stops {last}; anything played after that is missing."
