"""Deleting a game or a player, and renaming one. Each touches several files, so it is noted first and then carried out.

Every step can be done twice. Whatever interrupts them, the note is still there at the next start.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from station.journal.anonymous import mention_of
from station.storage import logs
from station.storage.documents import Document

FILE = "unfinished.json"
SHEETS, SUPERSEDED = "sheets", "superseded"


class Erasure(Document):
    """What is still to be done."""

    player: str = ""  # who is deleted or, with `becomes`, renamed
    becomes: str = ""
    games: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # a match -> the player's names in it
    deleted: tuple[str, ...] = ()  # those of the matches that go whole

    @property
    def names(self) -> set[str]:
        """All that a deleted player has been called."""
        return {self.player, *(name for names in self.games.values() for name in names)} - {""}


def remove_copies(folder: Path, erasure: Erasure) -> None:
    """Whatever was made from these matches, or set aside with them or the player in it."""
    for path in folder.glob(f"{SHEETS}/*"):
        if any(path.stem.endswith(f"-{match}") for match in erasure.games):
            _remove(path)
    for path in _set_aside(folder):
        if any(holds(file, erasure) for file in (path.glob("*") if path.is_dir() else [path])):
            _remove(path)
    if erasure.names:
        logs.strike_out(folder, mention_of([*erasure.names, *(repr(name)[1:-1] for name in erasure.names)]))


def _remove(path: Path) -> None:
    (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def holds(file: Path, erasure: Erasure) -> bool:
    """Whether a file's bytes have one of the matches or names. In a database, an id runs on into the next column."""
    content = file.read_bytes()
    if any(match.encode() in content for match in erasure.games):
        return True
    names = [*erasure.names, *(json.dumps(name)[1:-1] for name in erasure.names)]
    return bool(names and mention_of(names).search(content.decode(errors="replace")))


def _set_aside(folder: Path) -> Iterator[Path]:
    for pattern in ("damaged-*", "*.damaged", f"{SUPERSEDED}/*"):
        yield from folder.glob(pattern)


def remove_drafts(folder: Path) -> None:
    """Files that were being written when the station stopped."""
    for pattern in (".*.json.*.part", "*.sqlite.part*", f"{SHEETS}/**/.*.part", f"{SUPERSEDED}/.*.part"):
        for path in folder.glob(pattern):
            with suppress(OSError):
                path.unlink()
