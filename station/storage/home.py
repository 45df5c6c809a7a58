"""Where the station keeps what it stores."""

import os
from pathlib import Path

from platformdirs import user_data_path

DESK, DESK_FILE = "desk", "desk.sqlite"  # a desk's folder in a data folder, and its file there
REPLACED = "before-restore"  # and a number: a data folder that a restore has replaced


def home() -> Path:
    """`$DICE_STATION_HOME`, else the user's data folder. It may not exist yet."""
    return Path(os.environ.get("DICE_STATION_HOME") or user_data_path("dice-station", appauthor=False))


def has_desk(folder: Path) -> bool:
    return (folder / DESK / DESK_FILE).exists()


def replaced_folders(folder: Path) -> list[Path]:
    """The data folders that restores have left inside this one, as they do on a mount point."""
    return sorted(path for path in folder.glob(f"{REPLACED}-*") if path.is_dir())


def is_replaced(folder: Path) -> bool:
    return folder.name.startswith(f"{REPLACED}-")
