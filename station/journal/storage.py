"""The journal's two files as one store: which of them is open, and when either is mended."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock

from station.journal.database import Database
from station.journal.faults import FAULTS
from station.journal.locking import lock
from station.journal.mirror import Mirror, differences
from station.journal.repair import repair
from station.storage.databases import DamageError, is_damage, size_of

MAIN, BACKUP = "journal.sqlite", "journal-backup.sqlite"
CHECK_AT_START_BYTES = 5_000_000  # a larger file would hold up the start, so it is checked later
REPAIRS_IN_A_ROW = 3
T = TypeVar("T")
Write = Callable[[Database], None]
log = logging.getLogger(__name__)


class Storage:
    def __init__(self, folder: Path, *, write: bool) -> None:
        self.folder, self.write = folder, write
        self.notices: list[str] = []
        self.main = Database(None, write=True)  # a stand-in until a file is open
        self._path, self._mirror = folder / MAIN, Mirror(folder / BACKUP)
        self._writing = False
        self._lock: BaseFileLock | None = None

    def connect(self) -> None:
        """Open the files unless they are open, repairing what can be. A writer that the disk refuses can still read."""
        if not self.write:
            self._connect_to_read()
        elif not self._writing:
            try:
                self._lock = self._lock or lock(self.folder)
                self._connect_to_write()
            except FAULTS:
                with suppress(*FAULTS):
                    self._connect_to_read()
                raise

    def close(self) -> None:
        if self._mirror.behind:
            with suppress(*FAULTS):
                self._level(self.main)
        self._disconnect()
        self.main.close()
        if self._lock:
            self._lock.release()

    def run(self, action: Callable[[Database], T]) -> T:
        """Use the main file. If it turns out to be damaged, repair it or else turn to the backup, and try again."""
        for _ in range(REPAIRS_IN_A_ROW):
            try:
                return action(self.main)
            except FAULTS as error:
                if not is_damage(error) or self.main.path != self._path:
                    raise
                if self._writing:
                    with suppress(*FAULTS):  # if the disk refuses, the next write tries again
                        self._repair(error)
                if not self._writing:
                    self._read_backup()
        return action(self.main)

    def change(self, write: Write) -> None:
        """Add something, in one transaction. A failure of the backup is never the caller's problem."""
        self._write(write)
        if self._mirror.due:
            self.run(self._level)

    def erase(self, write: Write) -> None:
        """Delete or rewrite something, in one transaction. Once this returns, neither file holds what was there."""

        def counted(database: Database) -> None:
            write(database)
            database.count_erasure()

        self._write(counted)
        self._mirror.repeat(Database.empty_log)
        if self._mirror.behind:
            self._mirror.discard()
            self.run(self._level)
        self.main.empty_log()

    def check(self, main: Database) -> None:
        """For `run`: read both files whole."""
        main.check()
        self._level(main, deep=True)

    @property
    def unchecked(self) -> bool:
        return self._writing and size_of(self._path) >= CHECK_AT_START_BYTES

    def looks_sound(self) -> bool:
        """What `check` would find, through connections of its own, so that any thread may ask while play goes on."""
        with (
            suppress(*FAULTS),
            closing(Database(self._path, write=False)) as main,
            closing(Database(self._mirror.path, write=False)) as backup,
        ):
            main.check()
            backup.check()
            return not differences(main, backup, deep=True)
        return False

    def _write(self, write: Write) -> None:
        def transact(database: Database) -> None:
            with database.transaction():
                write(database)

        self.connect()
        self.run(transact)
        self._mirror.repeat(transact)

    def _level(self, main: Database, *, deep: bool = False) -> None:
        if self._writing:
            self._mirror.level(main, deep=deep)

    def _disconnect(self) -> None:
        self._mirror.close()
        self.main.close()
        self.main, self._writing = Database(None, write=True), False

    def _open_to_write(self) -> None:
        self._disconnect()
        self.main, self._writing = Database(self._path, write=True), True

    def _connect_to_write(self) -> None:
        try:
            if not size_of(self._path) and size_of(self._mirror.path):
                raise DamageError("the file is missing")
            self._open_to_write()
            if self.unchecked:
                self._level(self.main)
            else:
                self.check(self.main)
        except FAULTS as error:
            if not is_damage(error):
                raise
            self._repair(error)

    def _repair(self, cause: Exception) -> None:
        log.warning("the journal is being repaired: %s", cause)
        self._disconnect()
        self.notices += repair(self._path, self._mirror.path, cause)
        self._open_to_write()
        self._level(self.main)

    def _connect_to_read(self) -> None:
        self._disconnect()
        try:
            if size_of(self._path):
                self.main = Database(self._path, write=False)
                if not self.main.version:  # its first write is still under way
                    self._disconnect()
            elif size_of(self._mirror.path):
                self._read_backup()
        except FAULTS as error:
            if not is_damage(error):
                raise
            self._read_backup()

    def _read_backup(self) -> None:
        if not size_of(self._mirror.path):
            raise DamageError("it is damaged and has no backup; `dice-station play` saves what it can")
        self._disconnect()
        self.main = Database(self._mirror.path, write=False)
        if not self.write:  # a writer is already warning that it cannot write
            self.notices.append(f"{self._path} is damaged, so this is its backup. The station will repair it.")
