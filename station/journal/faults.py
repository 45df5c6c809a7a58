"""Telling a damaged file from a disk that refuses, since the one is repaired and the other waited out."""

import errno
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

NO_ROOM_BYTES = 100_000
FAULTS = (sqlite3.Error, OSError, UnicodeDecodeError)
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


class DamagedMatchError(sqlite3.DatabaseError):
    """The file reads, but what it holds of this match is not what was written."""

    def __init__(self, match: str) -> None:
        super().__init__(f"game {match} is damaged")
        self.match = match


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
