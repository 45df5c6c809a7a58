"""Putting unpacked files in the place of a data folder's own, so that a power cut at any point can be made good.

The folder itself stays where it is, since it may be a mount point. All happens in a hidden folder inside it:
`new` is filled, `old` is made and takes what the folder held, and `new` becomes `ready` and is emptied into the folder.
"""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from hardware.disk import sync_folder
from station.journal.locking import LOCK
from station.storage.home import REPLACED

SCRATCH = ".restoring"
STAYING = re.compile(rf"{re.escape(SCRATCH)}|{REPLACED}-\d+|lost\+found|{re.escape(LOCK)}")


def unpacking_place(folder: Path) -> Path:
    (place := folder / SCRATCH / "new").mkdir(parents=True)
    return place


def commit(folder: Path) -> None:
    """From now on the restore is finished by `settle`, and no longer dropped."""
    (folder / SCRATCH / "old").mkdir()
    sync_folder(folder / SCRATCH)


def settle(folder: Path) -> Path | None:
    """Finishes a restore that was committed, and drops one that was not. Gives where the replaced files went."""
    scratch, aside = folder / SCRATCH, None
    new, ready, old = (scratch / name for name in ("new", "ready", "old"))
    if old.exists() and new.exists():
        for path in [path for path in folder.iterdir() if not STAYING.fullmatch(path.name)]:
            path.rename(_free(old / path.name))
        new.rename(ready)
    if old.exists():
        for path in list(ready.iterdir()):
            if (taken := folder / path.name).exists():  # by a command that ran after the power cut
                taken.rename(_free(old / path.name))
            path.rename(taken)
        sync_folder(folder)
        aside = _keep(old, folder) if any(map(_is_worth_keeping, old.rglob("*"))) else None
    for path in (scratch, *_left_by_earlier_releases(folder)):
        if path.exists():
            shutil.rmtree(path)
    return aside


def _is_worth_keeping(path: Path) -> bool:
    return path.is_file() and path.name != LOCK and ".log" not in path.suffixes


def _keep(old: Path, folder: Path) -> Path:
    """Beside the folder or, where that is another disk or not ours to write, inside it."""
    try:
        aside = old.rename(next(_numbered(folder.with_name(f"{folder.name}-{REPLACED}"))))
    except (OSError, ValueError):
        aside = old.rename(next(_numbered(folder / REPLACED)))
    sync_folder(aside.parent)
    return aside


def _free(path: Path) -> Path:
    return next(_numbered(path)) if path.exists() else path


def _numbered(stem: Path) -> Iterator[Path]:
    return (path for number in count(1) if not (path := stem.with_name(f"{stem.name}-{number}")).exists())


def _left_by_earlier_releases(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        for path in list(folder.parent.iterdir()):
            hidden = re.fullmatch(rf"\.{re.escape(folder.name)}-[a-z0-9_]{{8}}", path.name) and path.is_dir()
            if hidden and {each.name for each in path.iterdir()} <= {"home", "empty"}:
                yield path
