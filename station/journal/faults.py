"""What can go wrong with the journal's files. Damage is repaired, a disk that refuses is waited out."""

import errno
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from station.errors import StationError
from station.storage.databases import DamageError, error_code

NO_ROOM_BYTES = 100_000
FAULTS = (sqlite3.Error, OSError)


class DamagedMatchError(DamageError):
    """The file reads, but some of this match's entries are missing or do not fit their hashes."""

    def __init__(self, match: str) -> None:
        super().__init__(f"game {match} is damaged")
        self.match = match


class UnscorableError(StationError):
    """A match whose entries are sound, but which this release cannot fold. That is never damage."""

    def __init__(self, match: str, cause: str) -> None:
        super().__init__(
            f"game {match} is stored whole and is left as it is, but this release cannot score it: {cause}"
        )


class PartedError(StationError):
    """The stored entries of a match are not the start of those that were to be saved."""


def is_full(error: BaseException, folder: Path) -> bool:
    with suppress(OSError):
        if shutil.disk_usage(folder).free < NO_ROOM_BYTES:  # SQLite has several other names for it
            return True
    return error_code(error) == sqlite3.SQLITE_FULL or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
