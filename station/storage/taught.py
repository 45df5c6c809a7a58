"""The dice that the owner has taught, kept by name."""

import re
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

from hardware.disk import write_durably
from station.errors import StationError
from station.storage.home import home

if TYPE_CHECKING:
    from vision.profile import Profile
    from vision.reading import DieKind

_NAME = re.compile(r"\w[\w '-]{0,39}")


def taught_path(name: str) -> Path:
    """Where the die of this name is kept. Letter case does not matter."""
    plain = unicodedata.normalize("NFC", name.strip()).lower()
    if not _NAME.fullmatch(plain):
        raise StationError(f"a taught die's name is up to 40 letters, digits, spaces and hyphens, not {name!r}")
    return home() / "dice" / f"{plain}.npz"


def taught_names() -> list[str]:
    return sorted(path.stem for path in (home() / "dice").glob("*.npz"))


def save_taught(name: str, profile: "Profile") -> None:
    write_durably(taught_path(name), profile.to_bytes())


def load_taught(name: str, die: "DieKind | None" = None) -> "Profile":
    """With `die`, a taught die of the other kind is refused."""
    from vision.profile import Profile

    if not taught_path(name).exists():
        raise StationError(f"no die has been taught as {name!r}; taught so far: {', '.join(taught_names()) or 'none'}")
    profile = Profile.load(taught_path(name))
    if die and profile.die != die:
        raise StationError(f"the taught die {name!r} is a {profile.die}, not a {die}")
    return profile
