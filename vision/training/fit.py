"""Trains one net and writes it as ONNX."""

import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from vision.nets import NetName
from vision.reading import Array
from vision.training.batches import Batch
from vision.training.dataset import chunk
from vision.training.models import build
from vision.training.optimiser import Muon
from vision.training.recipes import RECIPES, TrainingRound

_REPORT_EVERY = 500


def fit(name: NetName, seed: int, effort: float, work: Path, out: Path) -> None:
    torch.manual_seed(seed)
    model = build(name).to(memory_format=torch.channels_last)
    for round_ in RECIPES[name]:
        inputs = train_round(model, name, round_, seed, effort, work)
    export(model, inputs[:1], out / f"{name}.onnx")


def _pool(round_: TrainingRound, seed: int, effort: float, work: Path) -> list[Array]:
    return [
        example
        for subject, count in round_.chunks.items()
        for number in range(max(1, round(count * effort)))
        for place, example in enumerate(chunk(work, subject, seed, number))
        if round_.wants(place, example)
    ]


def _tensors(batch: Batch) -> list[Tensor]:
    inputs, *targets = (torch.from_numpy(np.asarray(part, np.float32)) for part in batch)
    return [inputs.contiguous(memory_format=torch.channels_last), *targets]


def train_round(model: nn.Module, name: str, round_: TrainingRound, seed: int, effort: float, work: Path) -> Tensor:
    """Returns the last batch's inputs."""
    rng, pool = np.random.default_rng(seed), _pool(round_, seed, effort, work)
    hidden = [weight for weight in model.parameters() if weight.ndim > 1][1:-1]
    muon = Muon(hidden)
    adam = torch.optim.AdamW([weight for weight in model.parameters() if weight not in set(hidden)], fused=True)
    steps, totals = max(1, round(round_.steps * effort)), Counter[str]()
    for step in range(1, steps + 1):
        chosen = [pool[index] for index in rng.integers(len(pool), size=round_.batch_size)]
        inputs, *targets = _tensors(round_.make_batch(rng, chosen))
        parts = round_.loss(model(inputs), *targets)
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        pace = round_.pace * min(step / 50, 1, 1.25 * (1 - step / steps) + 0.005)
        adam.param_groups[0]["lr"] = 0.004 * pace
        adam.step()
        muon.step(0.02 * pace)
        totals.update({part: loss.item() for part, loss in parts.items()})
        if step % _REPORT_EVERY == 0:
            means = " ".join(f"{part} {total / _REPORT_EVERY:.4f}" for part, total in totals.items())
            print(f"{name} {step}/{steps}: {means}", flush=True)
            totals.clear()
            torch.save(model.state_dict(), work / f"{name}.pt")
    return inputs


def export(model: nn.Module, example: Tensor, path: Path) -> None:
    """Opset 13, the newest that OpenCV 4.6 reads correctly."""
    free = {0: "batch", 2: "height", 3: "width"} if path.stem in ("finder", "detector") else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.eval(), (example.contiguous(),), path, input_names=["input"], dynamic_axes={"input": free},
            opset_version=13, dynamo=False,
        )  # fmt: skip
