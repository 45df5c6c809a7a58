"""One writer to a folder."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

LOCK = "journal.lock"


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
