"""Everything that the station stores, in one zip file, and back again."""

import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path, PurePosixPath

from hardware.disk import replacing, sync_folder
from hardware.stick import new_file_on_stick, numbered_files, usb_stick
from station.errors import NewerFormatError, StationError
from station.storage import logs
from station.storage.databases import connect_to_read, is_damage, size_of
from station.storage.home import home

VERSION = 1
NAME = "dice-station-backup"
MANIFEST = f"{NAME}.json"
MAX_FILES = 1_000_000
DATABASES = (".sqlite", ".sqlite3", ".db")
TRANSIENT = ("-wal", "-shm", "-journal", ".lock", ".part")
COMPRESSED = (".jpg", ".png", ".mp4", ".zip")


class BackupError(StationError):
    """A backup that cannot be made or restored."""


def back_up(target: Path) -> int:
    """Writes the backup, and says how many files it holds. A game may be going on meanwhile."""
    folder = home()
    paths = [path for path in _stored(folder) if path.resolve() != target.resolve()]
    if not paths:
        raise BackupError(f"{folder}: there is nothing to back up yet")
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, json.dumps({"version": VERSION}))
        for path in paths:
            with suppress(FileNotFoundError):  # a picture pruned a moment ago, or a log that is not there
                _add(archive, path, f"home/{path.relative_to(folder).as_posix()}")
        return len(archive.infolist()) - 1


def to_usb() -> Path:
    with new_file_on_stick(NAME, ".zip") as target:
        back_up(target)
    return target


def from_usb() -> tuple[Path, Path | None]:
    """Restores the stick's latest backup. Returns that file, and where what it replaced went."""
    with usb_stick() as folder:
        if not (backups := numbered_files(folder, NAME, ".zip")):
            raise BackupError(f"the USB stick holds no file named like {NAME}-1.zip")
        return (latest := backups[max(backups)]), restore(latest)


def restore(source: Path) -> Path | None:
    """Replaces what the station stores. What was there is moved aside, to the folder that this returns."""
    folder = home().resolve()
    with ExitStack() as locks:
        _keep_others_out(folder, locks)
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
            fresh = Path(scratch, "home")
            _unpack(source, fresh)
            names = (folder.with_name(f"{folder.name}-before-restore-{number}") for number in count(1))
            aside = next(name for name in names if not name.exists()) if _stored(folder) else None
            if os.name == "nt":
                locks.close()  # Windows renames no folder that has a file open, which keeps the others out as well
            old = folder.rename(aside or Path(scratch, "empty"))
            try:
                fresh.rename(folder)
            except OSError:
                old.rename(folder)
                raise
            sync_folder(folder.parent)
    return aside


def _keep_others_out(folder: Path, locks: ExitStack) -> None:
    from station.desk.store import FOLDER as DESK
    from station.journal import AlreadyRunningError, lock

    for place, refusal in (
        (folder, "the station is running; close it first (on a Pi: sudo systemctl stop dice-station)"),
        (folder / DESK, "a desk is running; stop it first"),
    ):
        try:
            locks.callback(lock(place).release)
        except AlreadyRunningError:
            raise BackupError(refusal) from None


def _stored(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(TRANSIENT))
    return sorted(path for path in files if path.parent != folder / logs.FOLDER)


def _add(archive: zipfile.ZipFile, path: Path, name: str) -> None:
    compression = zipfile.ZIP_STORED if path.suffix in COMPRESSED else zipfile.ZIP_DEFLATED
    # A database is known by its name: merely opening and closing its file would drop this process's locks on it.
    if path.suffix in DATABASES and (snapshot := _snapshot(path)):
        archive.writestr(zipfile.ZipInfo.from_file(path, name, strict_timestamps=False), snapshot, compression)
        return
    archive.write(path, name, compression)
    if path.suffix in DATABASES:  # damaged, but part of it may yet be saved, with the help of its write-ahead log
        archive.write(f"{path}-wal", f"{name}-wal", compression)


def _snapshot(path: Path) -> bytes | None:
    """A database as it is now, or None if it is empty or damaged. It is made in memory, since the disk may be full."""
    try:
        with closing(connect_to_read(path)) as original, closing(sqlite3.connect(":memory:")) as copy:
            original.backup(copy)
            return copy.serialize() if size_of(path) else None
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise BackupError(f"{path}: {error}") from error
        return None


def _unpack(source: Path, folder: Path) -> None:
    folder.mkdir()
    try:
        with zipfile.ZipFile(source) as archive:
            _check_version(archive)
            members = [entry for entry in archive.infolist() if entry.filename != MANIFEST and not entry.is_dir()]
            if len(members) > MAX_FILES:
                raise BackupError(f"it holds more than the limit of {MAX_FILES:,} files")
            if (size := sum(entry.file_size for entry in members)) > shutil.disk_usage(folder).free:
                raise BackupError(f"it needs {size / 1e6:,.0f} MB, which is more than is free")
            for entry in members:
                _extract(archive, entry, folder / _place(entry.filename))
    except BackupError as error:
        raise BackupError(f"{source}: {error}; nothing was changed") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BackupError(f"{source}: not a backup, or a damaged one ({error}); nothing was changed") from error


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as packed, path.open("wb") as file:
        path.chmod(entry.external_attr >> 16 & 0o644 | 0o600)  # what was private stays so
        shutil.copyfileobj(packed, file)
        file.flush()
        os.fsync(file.fileno())


def _check_version(archive: zipfile.ZipFile) -> None:
    if MANIFEST not in archive.namelist():
        raise BackupError("this zip file is not a Dice Station backup")
    with archive.open(MANIFEST) as file:
        manifest = json.loads(file.read(10_000))
    version = manifest.get("version") if isinstance(manifest, dict) else None
    if version not in range(1, VERSION + 1):
        raise BackupError(str(NewerFormatError(MANIFEST, version, VERSION)))


def _place(name: str) -> Path:
    top, *parts = PurePosixPath(name).parts or ("",)
    place = Path(*parts)
    if top != "home" or not parts or place.anchor or ".." in place.parts:
        raise BackupError(f"{name!r} does not belong in a backup")
    return place
