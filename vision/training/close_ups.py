"""Trains a net that looks at one die, from a stream of close-ups."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from hardware.simulator.render.arrays import Rng
from vision.nets import KINDS
from vision.nets.crops import BODY, EASY, FACE, FACE_REACH, LEAN, WIDE, WIDE_REACH
from vision.reading import Array, DieKind
from vision.training import augment
from vision.training.learner import Learner, Options
from vision.training.losses import body_loss, easy_loss, face_loss, lean_loss, mirror_loss
from vision.training.models import Model
from vision.training.pool import Mix, Pool, deliveries
from vision.training.shots import Shots, body_shots, easy_shots, face_shots, lean_shots, mirror_shots

PACE = 0.7
_POOL = 100_000  # close-ups: 5 GB
_HEAD_START = 60  # deliveries before the first step


@dataclass(frozen=True)
class Recipe:
    """`bend`, `glare` and `swap` are for `augment`."""

    mix: Mix
    wanted: Callable[[Array], Array]
    shoot: Callable[[Rng, Array], Shots]
    side: int
    as_input: Callable[[Tensor], Tensor]
    loss: Callable[..., dict[str, Tensor]]
    steps: int = 12_000
    bend: float = 0
    glare: float = 0
    swap: float = 0


def _anything(labels: Array) -> Array:
    return np.ones(len(labels))


def _open_d6s(labels: Array) -> Array:
    return np.asarray((labels["kind"] == KINDS.index("d6")) & ~labels["covered"], float)


def _mostly(kind: DieKind, labels: Array) -> Array:
    weights = [1 if each == kind else 0.4 if each == "other die" else 0.08 for each in KINDS]
    return np.asarray(np.take(weights, labels["kind"]))


def _wide_face(kind: DieKind, mix: Mix, glare: float) -> Recipe:
    wanted, shoot = partial(_mostly, kind), partial(face_shots, kind=kind, reach=WIDE_REACH[kind])
    return Recipe(mix, wanted, shoot, WIDE, augment.wide_input, face_loss, bend=0.018, glare=glare, swap=0.12)


_D6, _GLANCE = _wide_face("d6", Mix(14, 5, 1), glare=0.15), partial(face_shots, kind="d6", reach=FACE_REACH["d6"])

RECIPES: dict[Model, Recipe] = {
    "body": Recipe(Mix(16, 0, 4), _anything, body_shots, BODY, augment.body_input, body_loss, 18_000),
    "lean": Recipe(Mix(20, 0, 0), _open_d6s, lean_shots, LEAN, augment.standardised, lean_loss),
    "easy": Recipe(Mix(1, 0, 1, 0, 6), _anything, easy_shots, EASY, augment.standardised, easy_loss, 15_000),
    "glance": replace(_D6, shoot=_GLANCE, side=FACE["d6"], as_input=augment.standardised, swap=0),
    "d6": _D6,
    "d12": replace(_wide_face("d12", Mix(4, 15, 1), glare=0.05), steps=12_600),
    "mirror": Recipe(Mix(0, 0, 0, 12), _anything, mirror_shots, WIDE, augment.wide_input, mirror_loss, bend=0.012),
}


def train(name: Model, run: Options) -> None:
    torch.manual_seed(run.seed)
    recipe, rng, pool = RECIPES[name], np.random.default_rng(run.seed), Pool(_POOL, run.device)
    for examples in deliveries(recipe.mix, run.seed, range(_HEAD_START)):
        pool.add(examples)
    learner = Learner(name, recipe.loss, recipe.steps, PACE, run, _batch(rng, pool, recipe, run.batch)[0])
    for examples in deliveries(recipe.mix, run.seed, range(_HEAD_START + learner.done, _HEAD_START + learner.steps)):
        pool.add(examples)
        learner.learn(*_batch(rng, pool, recipe, run.batch))
    learner.export()


def _batch(rng: Rng, pool: Pool, recipe: Recipe, size: int) -> list[Tensor]:
    """The inputs, and then the targets."""
    places = pool.draw(rng, size, recipe.wanted)
    placings, hints, targets = recipe.shoot(rng, pool.labels[places])
    with pool.images.device:
        placed, hinted, *wanted = (torch.tensor(part).float() for part in (placings, hints, *targets))
        planes = augment.swapped(augment.cut(pool.images[places], placed, recipe.side, recipe.bend), recipe.swap)
        planes = recipe.as_input(augment.recoloured(augment.streaked(planes, recipe.glare)))
    return [torch.cat([planes, hinted[..., None, None].expand(-1, -1, recipe.side, recipe.side)], 1), *wanted]
