"""A die that its owner has taught: pictures of its faces, which a new face is matched against.

Pictures are stored, not what a net made of them, so a profile outlives any change of weights.
"""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from vision.crops import PORTRAIT
from vision.faces import CORNERS, Face
from vision.nets import softmax
from vision.reading import FACES, Array, DieKind

FORMAT = "dice-station taught die"
VERSION = 1
MOST_SHOTS = 240
MAX_BYTES = 16_000_000  # unpacked
SAME_FACE = 0.8  # the likeness of two pictures of one face is mostly above 0.9
_SHARPNESS = 45.0  # turns likeness into logits
_SIDE = 24
_WINDOW = np.clip(_SIDE * 0.5 - np.hypot(*(np.indices((_SIDE, _SIDE)) - (_SIDE - 1) / 2)), 0, 2) / 2
_SHIFTS = [np.array([x, y]) for x in (-2.5, 0, 2.5) for y in (-2.5, 0, 2.5)]  # in a portrait's pixels


def _pattern(crop: Array, window: Array) -> Array:
    """A face's markings as a unit vector, with its colour and the slope of the light taken out."""
    small = cv2.resize(crop.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    marks = (cv2.GaussianBlur(small, (0, 0), 0.7) - cv2.GaussianBlur(small, (0, 0), 4)) * window[..., None]
    pattern: Array = (marks / (np.linalg.norm(marks) + 1e-6)).ravel().astype(np.float32)
    return pattern


def patterns(faces: Sequence[Face]) -> Array:
    """Faces as patterns (n, corners, length): each at every turning."""
    window = _WINDOW if faces[0].die == "d12" else np.sqrt(np.outer(_WINDOW.max(0), _WINDOW.max(0)))
    return np.array([[_pattern(face.crop(corner), window) for corner in range(CORNERS[face.die])] for face in faces])


def likeness(face: Face, known: Array) -> Array:
    """How like a face is to each of some patterns, at the best turning and shift: 1 for the very same."""
    shifted = patterns([replace(face, centre=face.centre + shift) for shift in _SHIFTS])
    best: Array = (known[:, 0] @ shifted.reshape(-1, shifted.shape[-1]).T).max(1)
    return best


@dataclass(frozen=True, eq=False)
class Profile:
    die: DieKind
    faces: tuple[Face, ...]
    values: tuple[int, ...]

    @cached_property
    def _patterns(self) -> Array:
        return patterns(self.faces)

    def odds(self, face: Face, untaught: Array) -> Array:
        """The chance of each value, given what the nets alone made of it. Another die is left to the nets."""
        alike, values = likeness(face, self._patterns), np.array(self.values)
        best = np.array([alike[values == value].max() for value in range(1, FACES[self.die] + 1)])
        stranger, *taught = softmax(np.r_[SAME_FACE - 0.1, best] * _SHARPNESS + np.r_[0, np.log(untaught + 0.02) / 2])
        chances: Array = np.array(taught) + stranger * untaught
        return chances

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        parts = {name: np.array([getattr(face, name) for face in self.faces]) for name in _FACE_SHAPES}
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
            raise ValueError(f"{path}: damaged, or not a taught die; teach it again") from None
        raise ValueError(f"{path}: the taught die has version {version}, from a newer Dice Station; upgrade")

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


_FACE_SHAPES = {"portrait": (PORTRAIT, PORTRAIT, 3), "frame": (3, 3), "centre": (2,), "span": ()}


def _unpack(path: Path) -> dict[str, Array]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError("too large")
    with np.load(path) as stored:
        return dict(stored)
