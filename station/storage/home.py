"""Where the station keeps what it stores."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`$DICE_STATION_HOME`, else the user's data folder. It may not exist yet."""
    return Path(os.environ.get("DICE_STATION_HOME") or user_data_path("dice-station", appauthor=False))
