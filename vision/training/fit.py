"""Trains one net and writes it as ONNX."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hardware.render.arrays import Rng
from vision.nets import KINDS, NetName
from vision.reading import Array
from vision.training.batches import Batch, body_batch, face_batch, finder_batch, lean_batch
from vision.training.dataset import Subject
from vision.training.losses import body_loss, face_loss, finder_loss, lean_loss
from vision.training.models import build
from vision.training.optimiser import Muon


@dataclass(frozen=True)
class Recipe:
    subjects: tuple[Subject, ...]
    steps: int
    batch_size: int
    make_batch: Callable[[Rng, Sequence[Array]], Batch]
    loss: Callable[..., dict[str, Tensor]]
    wants: Callable[[int, Array], bool] = lambda _number, _example: True


def _mostly(kind: str) -> Callable[[int, Array], bool]:
    """All of one kind of die, and one in twelve of everything else."""
    return lambda number, example: KINDS[example["kind"]] == kind or number % 12 == 0


def _is_open_d6(_number: int, example: Array) -> bool:
    return KINDS[example["kind"]] == "d6" and not example["covered"]


RECIPES: dict[NetName, Recipe] = {
    "finder": Recipe(("scene",), 6_000, 24, finder_batch, finder_loss),
    "body": Recipe(("portrait", "decoy"), 11_000, 96, body_batch, body_loss),
    "lean": Recipe(("portrait",), 5_000, 96, lean_batch, lean_loss, _is_open_d6),
    "d6": Recipe(("portrait", "decoy"), 4_000, 96, partial(face_batch, kind="d6"), face_loss, _mostly("d6")),
    "d12": Recipe(("portrait", "decoy"), 12_000, 96, partial(face_batch, kind="d12"), face_loss, _mostly("d12")),
}
_REPORT_EVERY = 500


def _tensors(batch: Batch) -> list[Tensor]:
    inputs, *targets = (torch.from_numpy(np.asarray(part, np.float32)) for part in batch)
    return [inputs.contiguous(memory_format=torch.channels_last), *targets]


def fit(name: NetName, chunks: Sequence[Array], seed: int, effort: float, work: Path, out: Path) -> None:
    recipe, rng = RECIPES[name], np.random.default_rng(seed)
    pool = [example for chunk in chunks for number, example in enumerate(chunk) if recipe.wants(number, example)]
    torch.manual_seed(seed)
    model = build(name).to(memory_format=torch.channels_last)
    hidden = [weight for weight in model.parameters() if weight.ndim > 1][1:-1]
    muon = Muon(hidden)
    adam = torch.optim.AdamW([weight for weight in model.parameters() if weight not in set(hidden)], fused=True)
    steps, totals = max(1, round(recipe.steps * effort)), Counter[str]()
    for step in range(1, steps + 1):
        chosen = [pool[index] for index in rng.integers(len(pool), size=recipe.batch_size)]
        inputs, *targets = _tensors(recipe.make_batch(rng, chosen))
        parts = recipe.loss(model(inputs), *targets)
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        pace = min(step / 50, 1, 1.25 * (1 - step / steps) + 0.005)
        adam.param_groups[0]["lr"] = 0.004 * pace
        adam.step()
        muon.step(0.02 * pace)
        totals.update({part: loss.item() for part, loss in parts.items()})
        if step % _REPORT_EVERY == 0:
            means = " ".join(f"{part} {total / _REPORT_EVERY:.4f}" for part, total in totals.items())
            print(f"{name} {step}/{steps}: {means}", flush=True)
            totals.clear()
            torch.save(model.state_dict(), work / f"{name}.pt")
    export(model, inputs[:1], out / f"{name}.onnx")


def export(model: nn.Module, example: Tensor, path: Path) -> None:
    """Opset 13, the newest that OpenCV 4.6 reads correctly."""
    free = {0: "batch", 2: "height", 3: "width"} if path.stem == "finder" else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.eval(), (example.contiguous(),), path, input_names=["input"], dynamic_axes={"input": free},
            opset_version=13, dynamo=False,
        )  # fmt: skip
