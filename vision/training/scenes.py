"""Trains a net that looks at a whole scene, from examples that are rendered once and kept on disk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hardware.simulator.render.arrays import Rng
from vision.reading import Array
from vision.training.batches import Batch, finder_batch
from vision.training.clips import detector_batch
from vision.training.dataset import Subject, chunk
from vision.training.learner import Learner, Options
from vision.training.losses import detector_loss, finder_loss, tray_loss
from vision.training.models import Model
from vision.training.trays import tray_batch


@dataclass(frozen=True)
class Recipe:
    subject: Subject
    chunks: int
    steps: int
    make_batch: Callable[[Rng, Sequence[Array]], Batch]
    loss: Callable[..., dict[str, Tensor]]
    batch_size: int
    pace: float  # scales the learning rates


RECIPES: dict[Model, Recipe] = {
    "finder": Recipe("scene", 56, 42_000, finder_batch, finder_loss, batch_size=24, pace=1),
    "detector": Recipe("clip", 26, 42_000, detector_batch, detector_loss, batch_size=20, pace=0.7),
    "tray": Recipe("tray", 10, 8_000, tray_batch, tray_loss, batch_size=12, pace=0.7),
}


def train(name: Model, run: Options) -> None:
    torch.manual_seed(run.seed)
    recipe = RECIPES[name]
    chunks = range(max(1, round(recipe.chunks * run.effort)))
    pool = [example for number in chunks for example in chunk(run.work, recipe.subject, run.seed, number)]

    def batch(step: int, size: int) -> list[Tensor]:
        rng = np.random.default_rng([run.seed, step])
        parts = recipe.make_batch(rng, [pool[index] for index in rng.integers(len(pool), size=size)])
        return [torch.from_numpy(np.asarray(part, np.float32)).to(run.device) for part in parts]

    learner = Learner(name, recipe.loss, recipe.steps, recipe.pace, run, batch(0, 4 * recipe.batch_size)[0])
    while learner.done < learner.steps:
        learner.learn(*batch(learner.done + 1, recipe.batch_size))
    learner.export()
