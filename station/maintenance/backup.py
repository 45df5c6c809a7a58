"""Everything that the station stores, in one zip file, and back again."""

import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from hardware.disk import replacing
from hardware.stick import new_file_on_stick, numbered_files, usb_stick
from station.errors import NewerFormatError, StationError
from station.maintenance import keys, swap
from station.storage import logs
from station.storage.databases import connect_to_read, is_damage, size_of
from station.storage.home import DESK, home

VERSION = 2
NAME = "dice-station-backup"
MANIFEST = f"{NAME}.json"
LEFT_OUT = "left-out.json"  # which secrets; from version 2
MAX_FILES = 1_000_000
DATABASES = (".sqlite", ".sqlite3", ".db")
TRANSIENT = ("-wal", "-shm", "-journal", ".lock", ".part")
COMPRESSED = (".jpg", ".png", ".mp4", ".zip")
EFFORT = 1  # zlib's usual level takes over twice as long, to make a journal a tenth smaller


class BackupError(StationError):
    """A backup that cannot be made or restored."""


class Restored(NamedTuple):
    aside: Path | None  # where what it replaced went
    to_enter_again: list[str]


def back_up(target: Path, with_secrets: bool = False) -> int:
    """Writes the backup, and says how many files it holds. A game may be going on meanwhile."""
    folder, left_out = home(), set[str]()
    paths = [path for path in _stored(folder) if path.resolve() != target.resolve()]
    if not paths:
        raise BackupError(f"{folder}: there is nothing to back up yet")
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_drafts(target)
    with replacing(target) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, json.dumps({"version": VERSION}))
        for path in paths:
            with suppress(FileNotFoundError):  # a picture pruned a moment ago, or a log that is not there
                left_out.update(_save(archive, folder, path, with_secrets))
        files = len(archive.infolist()) - 1
        archive.writestr(LEFT_OUT, json.dumps(sorted(left_out - {""})))
    return files


def _remove_drafts(target: Path) -> None:
    """Those of backups that were killed."""
    for draft in target.parent.glob(".*.part"):
        with suppress(OSError):
            with draft.open("rb") as file:
                ours = MANIFEST.encode() in file.read(100)
            if ours or draft.name.startswith(f".{target.name}."):
                draft.unlink()


def to_usb(with_secrets: bool = False) -> Path:
    with new_file_on_stick(NAME, ".zip") as target:
        back_up(target, with_secrets)
    return target


def from_usb() -> tuple[Path, Restored]:
    """Restores the stick's latest backup, and says which file that was."""
    with usb_stick() as folder:
        if not (backups := numbered_files(folder, NAME, ".zip")):
            raise BackupError(f"the USB stick holds no file named like {NAME}-1.zip")
        return (latest := backups[max(backups)]), restore(latest)


def restore(source: Path) -> Restored:
    """Replaces what the station stores. What was there is moved aside."""
    folder = home().resolve()
    with ExitStack() as locks, source.open("rb") as file:  # opened first, since it may lie in the folder
        _keep_others_out(folder, locks)
        swap.settle(folder)
        try:
            left_out = _unpack(file, source, swap.unpacking_place(folder))
            swap.commit(folder)
        finally:
            if os.name == "nt":
                locks.close()  # Windows renames no folder that has a file open, which keeps the others out as well
            aside = swap.settle(folder)
    return Restored(aside, [words for kind, words in keys.TO_ENTER_AGAIN.items() if kind in left_out])


def settle_restore() -> None:
    """At a start: finishes or drops a restore that was cut short. One that is still running is left alone."""
    if (home() / swap.SCRATCH).exists():
        with suppress(BackupError), ExitStack() as locks:
            _keep_others_out(folder := home().resolve(), locks)
            swap.settle(folder)


def _keep_others_out(folder: Path, locks: ExitStack) -> None:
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
    tops = ((path, path.relative_to(folder).parts[0]) for path in files)
    return sorted(path for path, top in tops if top != logs.FOLDER and not swap.STAYING.fullmatch(top))


def _save(archive: zipfile.ZipFile, folder: Path, path: Path, with_secrets: bool) -> Iterator[str]:
    """Gives the kinds of secret that it leaves out. Only one database at a time is held in memory."""
    for source, content in _contents(path):
        name = PurePosixPath(source.relative_to(folder).as_posix())
        if keys.has_keys(name) and not with_secrets:
            content, kind = keys.without_keys(name, content or source.read_bytes())
            yield kind
        _add(archive, source, f"home/{name}", content)


def _contents(path: Path) -> list[tuple[Path, bytes | None]]:
    """The files to save for this one, each with its content unless it is to be read as it lies."""
    # A database is known by its name: merely opening and closing its file would drop this process's locks on it.
    if path.suffix not in DATABASES:
        return [(path, None)]
    if snapshot := _snapshot(path):
        return [(path, snapshot)]
    return [(path, None), (Path(f"{path}-wal"), None)]  # damaged, but part of it may yet be saved, with its log's help


def _add(archive: zipfile.ZipFile, path: Path, name: str, content: bytes | None) -> None:
    compression = zipfile.ZIP_STORED if path.suffix in COMPRESSED else zipfile.ZIP_DEFLATED
    if content is None:
        archive.write(path, name, compression, EFFORT)
    else:
        entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
        archive.writestr(entry, content, compression, EFFORT)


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


def _unpack(file: BinaryIO, source: Path, folder: Path) -> str:
    """Gives the backup's note of what was left out."""
    try:
        with zipfile.ZipFile(file) as archive:
            _check_version(archive)
            files = (entry for entry in archive.infolist() if not entry.is_dir())
            members = [entry for entry in files if entry.filename not in (MANIFEST, LEFT_OUT)]
            if len(members) > MAX_FILES:
                raise BackupError(f"it holds more than the limit of {MAX_FILES:,} files")
            if (size := sum(entry.file_size for entry in members)) > shutil.disk_usage(folder).free:
                raise BackupError(f"it needs {size / 1e6:,.0f} MB, which is more than is free")
            for entry in members:
                _extract(archive, entry, folder / _place(entry.filename))
            if LEFT_OUT not in archive.namelist():
                return ""
            with archive.open(LEFT_OUT) as note:
                return note.read(1000).decode()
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
    if top != "home" or not parts or place.anchor or ".." in place.parts or swap.STAYING.fullmatch(parts[0]):
        raise BackupError(f"{name!r} does not belong in a backup")
    return place
