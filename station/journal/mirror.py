"""The journal's automatic backup, which follows the main file and never leads it.

Each write is repeated here. After one that fails, and at each start, the two are compared and this one is made equal.
Both count their erasures, so a copy that has missed one is known, and is made afresh.
"""

import logging
import time
from collections.abc import Callable
from pathlib import Path

from hardware.disk import sync_folder
from station.errors import NewerFormatError
from station.journal.database import NAME_TABLES, Database, remove
from station.journal.faults import FAULTS, DamagedMatchError, PartedError
from station.storage.databases import DamageError, is_damage, size_of

RETRY_S = 60  # making it afresh copies the whole file
log = logging.getLogger(__name__)


class LostEntriesError(DamageError):
    """The main file lacks something that it once held."""


class Mirror:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._database: Database | None = None  # open only while it is level with the main file
        self._retry_at = 0.0

    @property
    def behind(self) -> bool:
        return self._database is None

    @property
    def due(self) -> bool:
        return self.behind and time.monotonic() >= self._retry_at

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def repeat(self, write: Callable[[Database], None]) -> None:
        try:
            if self._database:
                write(self._database)
        except (*FAULTS, PartedError) as error:
            log.warning("the journal's backup missed a write: %s", error)
            self.close()

    def discard(self) -> None:
        self.close()
        remove(self.path)
        sync_folder(self.path.parent)

    def level(self, main: Database, *, deep: bool = False) -> None:
        """Make it equal to the main file. The only fault that this raises is damage to that file."""
        try:
            if not self._catch_up(main, deep=deep):
                self.close()
                main.check()
                main.copy_to(self.path)
                self._open()
        except FAULTS as error:
            self.close()
            if is_damage(error):
                raise
            self._retry_at = time.monotonic() + RETRY_S
            log.warning("the journal's backup cannot be written: %s", error)

    def _open(self) -> Database:
        self._database = self._database or Database(self.path, write=True, synchronous="NORMAL")
        return self._database

    def _catch_up(self, main: Database, *, deep: bool) -> bool:
        """False if it is missing, damaged or from before an erasure."""
        if not size_of(self.path):
            return False
        try:
            backup = self._open()
            if deep:
                backup.check()
            if backup.erasures() > main.erasures():
                raise LostEntriesError("the backup is the later file")
            if backup.erasures() < main.erasures():
                return False
            for match in differences(main, backup, deep=deep):
                _copy_match(main, backup, match)
            _copy_names(main, backup)
        except NewerFormatError:  # which it cannot be, since the main file is not
            return False
        except FAULTS as error:
            if not is_damage(error) or isinstance(error, DamagedMatchError | LostEntriesError):
                raise
            log.warning("the journal's backup is being made afresh: %s", error)
            return False
        return True


def differences(main: Database, backup: Database, *, deep: bool) -> list[str]:
    """The matches whose lengths differ between the files or, if `deep`, whose rows differ at all."""
    ours, theirs = main.lengths(), backup.lengths()
    return [
        match
        for match in ours | theirs
        if ours.get(match) != theirs.get(match) or (deep and main.digest(match) != backup.digest(match))
    ]


def _copy_match(main: Database, backup: Database, match: str) -> None:
    """A sound entry is never overwritten for being absent from the main file."""
    ours, theirs = main.chain(match) if main.holds(match) else [], list(backup.sound_links(match))
    if len(theirs) > len(ours) and theirs[: len(ours)] == ours:
        raise LostEntriesError(f"the backup has more of game {match}")
    with backup.transaction():
        if ours:
            backup.put(ours, main.touched(match))
        else:
            backup.delete(match)
    if ours == theirs and main.digest(match) != backup.digest(match):  # it was the main file's summary that differed
        with main.transaction():
            main.summarise(ours, main.touched(match))


def _copy_names(main: Database, backup: Database) -> None:
    for table in NAME_TABLES:
        ours, theirs = main.names(table), backup.names(table)
        if ours != theirs:
            with backup.transaction():
                backup.set_names(table, ours, remove=theirs)
