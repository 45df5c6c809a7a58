"""Trains one net and writes it as ONNX."""

import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hardware.render.arrays import Rng
from vision.reading import Array
from vision.training import shipped
from vision.training.dataset import chunk
from vision.training.models import Model, build
from vision.training.optimiser import Muon
from vision.training.recipes import RECIPES, TrainingRound

_REPORT_EVERY = 500


def fit(name: Model, seed: int, effort: float, work: Path, out: Path | None, tune: bool = False) -> None:
    """To `tune` is to go on from the shipped weights, with the last round alone, at half its pace."""
    torch.manual_seed(seed)
    model, rounds = build(name).to(memory_format=torch.channels_last), RECIPES[name]
    if tune:
        rounds, rng = [replace(rounds[-1], pace=rounds[-1].pace / 2)], np.random.default_rng(seed)
        sample = _batch(rng, rounds[0], _pool(rounds[0], seed, effort, work), 4 * rounds[0].batch_size)[0]
        shipped.load(model, name, sample)
    for round_ in rounds:
        inputs = train_round(model, name, round_, seed, effort, work)
    export(model, inputs[:1], out / f"{name}.onnx" if out else shipped.path(name))


def _pool(round_: TrainingRound, seed: int, effort: float, work: Path) -> list[Array]:
    return [
        example
        for subject, count in round_.chunks.items()
        for number in range(max(1, round(count * effort)))
        for place, example in enumerate(chunk(work, subject, seed, number))
        if round_.wants(place, example)
    ]


def _batch(rng: Rng, round_: TrainingRound, pool: list[Array], size: int) -> list[Tensor]:
    batch = round_.make_batch(rng, [pool[index] for index in rng.integers(len(pool), size=size)])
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
        inputs, *targets = _batch(rng, round_, pool, round_.batch_size)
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
