"""What the reader has learned in play, as a file for each kind of die."""

import io
import zipfile
from pathlib import Path

import numpy as np

from hardware.disk import write_durably
from station.errors import StationError, refuse_newer
from vision.reading import FACES, DieKind
from vision.value.likeness import SIDE
from vision.value.memory import Example, Memory

VERSION = 1
MAX_BYTES = 4_000_000
_COLUMNS = ("throw", "value", "picture", "agreement", "taken_for")


def save_memory(path: Path, memory: Memory) -> None:
    file, columns = io.BytesIO(), {name: [getattr(each, name) for each in memory.examples] for name in _COLUMNS}
    np.savez(file, version=VERSION, **columns)  # type: ignore[arg-type]
    write_durably(path, file.getvalue())


def load_memory(path: Path, die: DieKind) -> Memory:
    """With no file, nothing has been learned."""
    if not path.exists():
        return Memory(die)
    try:
        return Memory(die, _examples(path, die))
    except StationError:
        raise
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        raise StationError(f"{path}: what was learned of the {die} is damaged") from None


def _examples(path: Path, die: DieKind) -> tuple[Example, ...]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError("too large")
    with np.load(path) as stored:
        refuse_newer(path, int(stored["version"]), VERSION)
        columns = {"taken_for": np.zeros_like(stored["value"]), **stored}
        rows = list(zip(*(columns[name] for name in _COLUMNS), strict=True))
    examples = tuple(
        Example(die, str(throw), int(value), picture, float(alike), int(taken_for))
        for throw, value, picture, alike, taken_for in rows
    )
    if not all(each.picture.shape == (SIDE, SIDE, 3) and 1 <= each.value <= FACES[die] for each in examples):
        raise ValueError("not faces")
    return examples
