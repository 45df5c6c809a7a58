"""Forgetting a person at a desk that is not running."""

from contextlib import closing
from pathlib import Path

from station.desk.desk import Desk
from station.desk.store import FILE, FOLDER


def forget_name(folder: Path, name: str) -> None:
    """As `Desk.forget_name`, for the desk in a station's data folder, if it has one."""
    if (folder / FOLDER / FILE).exists():
        with closing(Desk(folder / FOLDER)) as desk:
            desk.forget_name(name)
