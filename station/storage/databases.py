"""SQLite files: reading one on a disk that takes no writes, and telling damage from a disk that refuses."""

import sqlite3
from pathlib import Path


class DamageError(sqlite3.DatabaseError):
    """What a file holds is not what was written to it."""


def error_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: BaseException) -> bool:
    """Whether a file's contents are at fault, by a hash or by SQLite's own verdict, and not the disk or the program."""
    return isinstance(error, DamageError) or error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def connect(path: Path, options: str, locking: str = "NORMAL") -> sqlite3.Connection:
    """A connection that has read the file's header. Any thread may use it, and it begins no transaction by itself."""
    address = f"{path.resolve().as_uri()}?{options}"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    try:
        connection.execute(f"PRAGMA locking_mode = {locking}")
        connection.execute("PRAGMA user_version").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


def connect_to_read(path: Path) -> sqlite3.Connection:
    """Even a reader makes a write-ahead log and an index to it, which a full or read-only disk does not allow."""
    try:
        return connect(path, "mode=ro")
    except sqlite3.OperationalError as error:
        if error_code(error) not in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY):
            raise
    if not size_of(Path(f"{path}-wal")):
        return connect(path, "mode=ro&immutable=1")
    # The log holds the latest commits, and `immutable` would ignore it. Both of these index it in memory.
    if Path(f"{path}-shm").exists():
        return connect(path, "mode=ro&readonly_shm=1")
    return connect(path, "mode=ro&vfs=unix-none", locking="EXCLUSIVE")
