"""Rendered examples, kept on disk in seeded chunks so that a stopped run carries on where it was."""

from pathlib import Path
from typing import Literal

import numpy as np

from vision.reading import Array
from vision.training.clips import clips
from vision.training.examples import Studio
from vision.training.trays import trays

CHUNK = 2000
Subject = Literal["scene", "clip", "tray"]
_SEEDS: dict[Subject, int] = {"scene": 2, "clip": 4, "tray": 5}
_STREAMS = {"clip": clips, "tray": trays}


def chunk(folder: Path, subject: Subject, seed: int, number: int) -> Array:
    path = folder / f"{subject}-{seed}-{number:03}.npy"
    if not path.exists():
        rng = np.random.default_rng([seed, number, _SEEDS[subject]])
        render = _STREAMS[subject](rng).__next__ if subject in _STREAMS else Studio(rng).scene
        partial = path.with_suffix(".part.npy")
        np.save(partial, np.stack([render() for _ in range(CHUNK)]))
        partial.replace(path)
    examples: Array = np.asarray(np.load(path, mmap_mode="r"))
    return examples
