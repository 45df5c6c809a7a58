"""The latest close-ups. More are rendered at every step, so that no net can learn them by heart."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.lib.recfunctions import repack_fields
from torch import Tensor
from torch.utils.data import DataLoader

from hardware.simulator.render.arrays import Rng
from vision.reading import Array
from vision.training.examples import CROPS, Studio

_LABELS = [name for name in CROPS.names or () if name != "image"]


class Mix(NamedTuple):
    """How many of each of the studio's subjects make a delivery."""

    portrait: int
    fine_print: int
    decoy: int
    numerals: int = 0
    d6_portrait: int = 0


@dataclass(frozen=True)
class _Deliveries:
    mix: Mix
    seed: int

    def __getitem__(self, number: int) -> Tensor:
        rng = np.random.default_rng([self.seed, number, 0])
        orders = [(getattr(Studio(rng), subject), count) for subject, count in self.mix._asdict().items()]
        return torch.from_numpy(np.stack([render() for render, count in orders for _ in range(count)]).view(np.uint8))


def deliveries(mix: Mix, seed: int, numbers: range) -> Iterator[Array]:
    workers = max(1, (os.cpu_count() or 1) - 1)
    for packed in DataLoader(_Deliveries(mix, seed), None, sampler=numbers, num_workers=workers):
        yield packed.numpy().view(CROPS)


class Pool:
    """The pictures are on the device, and their labels here."""

    def __init__(self, size: int, device: str) -> None:
        self.images = torch.empty((size, *CROPS["image"].shape), dtype=torch.uint8, device=device)
        self.labels = np.zeros(size, repack_fields(CROPS[_LABELS]))
        self._added = 0

    def add(self, examples: Array) -> None:
        places = (self._added + np.arange(len(examples))) % len(self.labels)
        self.images[places], self.labels[places] = self.images.new_tensor(examples["image"].copy()), examples[_LABELS]
        self._added += len(examples)

    def draw(self, rng: Rng, count: int, wanted: Callable[[Array], Array]) -> Array:
        """Places in the pool. `wanted` gives labels their weights."""
        places = rng.integers(min(self._added, len(self.labels)), size=6 * count)
        weights = wanted(self.labels[places])
        return rng.choice(places, count, p=weights / weights.sum(), replace=False)
