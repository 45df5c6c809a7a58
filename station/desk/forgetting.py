"""Forgetting a person at a desk that is not running."""

import shutil
from contextlib import closing
from pathlib import Path

from station.desk.desk import Desk
from station.desk.store import Damaged
from station.journal.erasure import Erasure, holds
from station.storage.home import DESK, DESK_FILE, has_desk, is_replaced


def forget_name(folder: Path, name: str) -> None:
    """As `Desk.forget_name`, for the desk in a data folder, if it has one.

    Nobody can close an event or restore a backup in a folder that has been replaced, so neither is waited for there.
    """
    if not has_desk(folder):
        return
    try:
        with closing(Desk(folder / DESK)) as desk:
            desk.forget_name(name, in_open_events=is_replaced(folder))
    except Damaged:
        if not is_replaced(folder):
            raise
        _remove_if_named(folder / DESK, name)


def _remove_if_named(desk: Path, name: str) -> None:
    """The file by which a desk is known goes last, so that the next start finishes what is interrupted."""
    files = sorted(filter(Path.is_file, desk.iterdir()), key=lambda file: file.name == DESK_FILE)
    if any(holds(file, Erasure(player=name)) for file in files):
        for pictures in filter(Path.is_dir, desk.iterdir()):
            shutil.rmtree(pictures)
        for file in files:
            file.unlink()
