"""A die that its owner has taught: pictures of its faces, which the memory holds as pinned examples.

Pictures are stored, not what a net made of them, so a profile outlives any change of weights.
"""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from vision.nets.crops import RECTIFIED
from vision.reading import FACES, Array, DieKind
from vision.value.faces import Face
from vision.value.likeness import SIDE
from vision.value.memory import Example, resemblance

FORMAT = "dice-station taught die"
VERSION = 1
MOST_SHOTS = 240
MAX_BYTES = 16_000_000  # unpacked


class ProfileError(ValueError):
    """A taught die that cannot be used."""


def pinned(face: Face, value: int, earlier: Sequence[Example]) -> Example:
    """One more picture of a lesson, as an example for the memory."""
    picture, same = face.crop(side=SIDE), [example for example in earlier if example.value == value]
    return Example(face.die, "", value, picture, resemblance(picture, same).max() if same else np.nan, 0)


@dataclass(frozen=True, eq=False)
class Profile:
    die: DieKind
    faces: tuple[Face, ...]
    values: tuple[int, ...]

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        examples: list[Example] = []
        for face, value in zip(self.faces, self.values, strict=True):
            examples.append(pinned(face, value, examples))
        return tuple(examples)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        columns = zip(*((face.rectified, face.frame, face.centre, face.span) for face in self.faces), strict=True)
        parts = {name: np.array(column) for name, column in zip(_FACE_SHAPES, columns, strict=True)}
        np.savez_compressed(file, format=FORMAT, version=VERSION, die=self.die, value=self.values, **parts)  # type: ignore[arg-type]
        return file.getvalue()

    @classmethod
    def load(cls, path: Path | str) -> "Profile":
        try:
            stored = _unpack(Path(path))
            if stored["format"] != FORMAT:
                raise KeyError("format")
            if (version := int(stored["version"])) <= VERSION:
                return cls._from(stored)
        except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
            raise ProfileError(f"{path}: damaged, or not a taught die; teach it again") from None
        raise ProfileError(f"{path}: the taught die has version {version}, from a newer Dice Station; upgrade")

    @classmethod
    def _from(cls, stored: dict[str, Array]) -> "Profile":
        die: DieKind = stored["die"].item()
        values = tuple(stored["value"].tolist())
        whole = all(stored[name].shape == (len(values), *shape) for name, shape in _FACE_SHAPES.items())
        if not whole or set(values) != set(range(1, FACES[die] + 1)):
            raise ValueError("faces are missing")
        return cls(
            die,
            tuple(Face(die, *parts) for parts in zip(*(stored[name] for name in _FACE_SHAPES), strict=True)),
            values,
        )


_FACE_SHAPES = {"portrait": (RECTIFIED, RECTIFIED, 3), "frame": (3, 3), "centre": (2,), "span": ()}


def _unpack(path: Path) -> dict[str, Array]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError("too large")
    with np.load(path) as stored:
        return dict(stored)
