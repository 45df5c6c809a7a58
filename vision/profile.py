"""A die that its owner has taught: pictures of its faces, which a new face is matched against.

Pictures are stored, not what a net made of them, so a profile outlives any change of weights.
"""

import io
import zipfile
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.crops import RECTIFIED
from vision.faces import CORNERS, Face
from vision.nets import softmax
from vision.reading import FACES, Array, DieKind

FORMAT = "dice-station taught die"
VERSION = 1
MOST_SHOTS = 240
MAX_BYTES = 16_000_000  # unpacked
_STRANGER = 0.14  # a face this much less alike than is usual for the die belongs to another die
_SHARPNESS = 60.0  # turns likeness into logits
_SIDE = 24
_OUTWARD = abs(np.indices((_SIDE, _SIDE)) - (_SIDE - 1) / 2) / (_SIDE / 2)
_WINDOWS = {  # a face without its edges, which are the same on all
    "d6": np.clip((0.85 - _OUTWARD.max(0)) * 6, 0, 1).astype(np.float32),
    "d12": np.clip((0.76 - np.hypot(*_OUTWARD)) * 6, 0, 1).astype(np.float32),
}
_SHIFTS = [np.array([x, y]) for x in (-1.6, 0, 1.6) for y in (-1.6, 0, 1.6)]  # in a rectified crop's pixels


class ProfileError(ValueError):
    """A taught die that cannot be used."""


def pattern(face: Face, corner: int = 0) -> Array:
    """A face's markings as a unit vector, with its colour and the slope of the light taken out."""
    small = cv2.resize(face.crop(corner).astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    window = _WINDOWS[face.die][..., None]
    ground = cv2.GaussianBlur(small * window, (0, 0), 4) / (cv2.GaussianBlur(window, (0, 0), 4)[..., None] + 1e-6)
    marks = (cv2.GaussianBlur(small, (0, 0), 0.6) - ground) * window
    unit: Array = (marks / (np.linalg.norm(marks) + 1e-6)).ravel().astype(np.float32)
    return unit


def _peak(patterns: Array) -> Array:
    """How strong each pattern is in its strongest patch."""
    energy = np.square(patterns).reshape(-1, _SIDE, _SIDE, 3).sum(3)
    peaks: Array = sliding_window_view(sliding_window_view(energy, 3, 1).sum(3), 3, 2).sum(3).max((1, 2))
    return peaks


def likeness(face: Face, known: Array) -> Array:
    """How like a face is to each of some patterns, at the best turning and shift: 1 for the very same.

    A 4 correlates well with a 5, so a difference that is all in one place, as a pip's is, counts against it.
    """
    shifted = [replace(face, centre=face.centre + shift) for shift in _SHIFTS]
    tried = np.array([pattern(one, corner) for one in shifted for corner in range(CORNERS[face.die])])
    correlations = known @ tried.T
    best = tried[correlations.argmax(1)]
    alike: Array = correlations.max(1) - 0.3 * _peak(known - best) / np.maximum(_peak(known), _peak(best))
    return alike


@dataclass(frozen=True, eq=False)
class Profile:
    die: DieKind
    faces: tuple[Face, ...]
    values: tuple[int, ...]

    @cached_property
    def _patterns(self) -> Array:
        return np.array([pattern(face) for face in self.faces])

    @cached_property
    def _usual_likeness(self) -> float:
        """How alike two pictures of one face of this die are."""
        values, alike = np.array(self.values), []
        for first in np.unique(values, return_index=True)[1]:
            if len(others := self._patterns[values == values[first]][1:]):
                alike.append(likeness(self.faces[first], others).max())
        return max(float(np.median(alike)), 0.65) if alike else 0.92

    def odds(self, face: Face, untaught: Array) -> Array:
        """The chance of each value, given what the nets alone made of it. Another die is left to the nets."""
        alike, values = likeness(face, self._patterns), np.array(self.values)
        best = np.array([alike[values == value].max() for value in range(1, FACES[self.die] + 1)])
        hearsay = np.log((untaught + 0.01) / (untaught.max() + 0.01))
        shares = softmax(np.r_[self._usual_likeness - _STRANGER, best] * _SHARPNESS + np.r_[0, hearsay])
        chances: Array = shares[1:] + shares[0] * untaught
        return chances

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
