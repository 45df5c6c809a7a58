"""How each die came to lie there. `python -m vision.training.judge` fits this net on simulated play.

It reads what happened at each die's spot, moment by moment, and then weighs the dice together.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import NamedTuple

import numpy as np

from vision.follow.clues import Case, Clues, clues_of
from vision.follow.evidence import FATES, NOVEL, Fate, Origin, Origins
from vision.nets import softmax
from vision.reading import Array

Weights = Mapping[str, Array]
UNFAMILIAR = 3e-6  # the least chance of anything, since people do things that the simulator does not


class Chances(NamedTuple):
    threw: float
    fates: Mapping[Fate, float]
    origins: list[Origins]  # of each die in the case


class Logits(NamedTuple):
    threw: Array  # no, yes
    fates: Array
    origins: Array  # for each die, without and with a throw: NOVEL, then each earlier die


def judge(case: Case) -> Chances:
    """Several nets are fitted alike. Where one of them doubts, the mean of their chances does."""
    clues = clues_of(case)
    each = zip(*(logits(weights, clues) for weights in _members()), strict=True)
    threw, fates, origins = (softmax(np.array(part)).mean(0) + UNFAMILIAR for part in each)
    names: list[Origin] = [*NOVEL, *(die.track.id for die in case.earlier)]
    return Chances(
        float(threw[1] / threw.sum()),
        dict(zip(FATES, fates.tolist(), strict=True)),
        [Origins(*(dict(zip(names, row, strict=True)) for row in die)) for die in origins.tolist()],
    )


def logits(weights: Weights, clues: Clues, xp: ModuleType = np) -> Logits:
    """Training runs the same lines, on batches and with PyTorch as `xp`."""

    def linear(name: str, *inputs: Array) -> Array:
        return xp.concatenate(inputs, -1) @ weights[name] + weights[f"{name} bias"]  # type: ignore[no-any-return]

    def layer(name: str, *inputs: Array) -> Array:
        return linear(name, *inputs).clip(min=0)

    def led_by_blank(rows: Array, axis: int) -> Array:
        return xp.concatenate([rows.sum(axis, keepdims=True) * 0, rows], axis)  # type: ignore[no-any-return]

    def most(rows: Array) -> Array:
        return xp.amax(led_by_blank(rows, -2), -2)  # type: ignore[no-any-return]

    # The first row is the scene's own, with no spot.
    steps = (led_by_blank(linear("spot", clues.spots), -3) + linear("scene", clues.scenes)[..., None, :, :]).clip(min=0)
    peaks = []
    for name in ("short", "middling", "long"):  # each looks at four steps, and gives half as many
        twos = steps.reshape(*steps.shape[:-2], steps.shape[-2] // 2, 2 * steps.shape[-1])
        steps = layer(name, twos[..., :-1, :], twos[..., 1:, :])
        peaks.append(xp.amax(steps, -2))
    rows, count = layer("history", *peaks, led_by_blank(clues.dice, -2)), clues.pairs.shape[-3]
    scene, dice, earlier = rows[..., 0, :], rows[..., 1 : 1 + count, :], rows[..., 1 + count :, :]
    pairs = linear("as later", dice)[..., None, :] + linear("as earlier", earlier)[..., None, :, :]
    pairs = (pairs + linear("pair", clues.pairs)).clip(min=0)
    dice = layer("die", dice, most(pairs))
    whole = layer("whole", scene, most(dice), most(earlier), dice.sum(-2) / max(count, 1), clues.rest)

    dice = (linear("die again", dice) + linear("context", whole)[..., None, :]).clip(min=0)
    pairs = (linear("pair again", pairs) + linear("die in pair", dice)[..., None, :]).clip(min=0)
    novel = linear("novel", dice).reshape(*dice.shape[:-1], 2, len(NOVEL))
    origins = xp.concatenate([novel, linear("same", pairs).swapaxes(-1, -2)], -1)
    return Logits(linear("threw", whole), linear("fates", whole), origins)


@cache
def _members() -> list[Weights]:
    with files("vision").joinpath("weights", "judge.npz").open("rb") as file:
        stored = {name: stack.astype(np.float32) for name, stack in np.load(file).items()}
    return [dict(zip(stored, member, strict=True)) for member in zip(*stored.values(), strict=True)]
