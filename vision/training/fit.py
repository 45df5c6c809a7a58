"""Trains one net and writes it as ONNX."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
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

_SAVE_EVERY = 500


@dataclass(frozen=True)
class Options:
    """The options of `python -m vision.training`."""

    work: Path
    seed: int
    effort: float
    tune: bool
    bfloat16: bool


def fit(name: Model, run: Options, out: Path) -> None:
    """To tune is to go on from the shipped weights, with the last round alone, at half its pace."""
    torch.manual_seed(run.seed)
    model, rounds = build(name).to(memory_format=torch.channels_last), RECIPES[name]
    rounds = [replace(rounds[-1], pace=rounds[-1].pace / 2)] if run.tune else rounds
    sample = _batch(np.random.default_rng(run.seed), rounds[0], _pool(rounds[0], run), 4 * rounds[0].batch_size)[0]
    if run.tune:
        shipped.load(model, name, sample)
    for number, round_ in enumerate(rounds):
        _train(model, round_, run, f"{name}-{'tune' if run.tune else number}-{run.seed}-{run.effort:g}")
    export(model, sample[:1], out)


def _pool(round_: TrainingRound, run: Options) -> list[Array]:
    return [
        example
        for subject, count in round_.chunks.items()
        for number in range(max(1, round(count * run.effort)))
        for place, example in enumerate(chunk(run.work, subject, run.seed, number))
        if round_.wants(place, example)
    ]


def _batch(rng: Rng, round_: TrainingRound, pool: list[Array], size: int) -> list[Tensor]:
    batch = round_.make_batch(rng, [pool[index] for index in rng.integers(len(pool), size=size)])
    inputs, *targets = (torch.from_numpy(np.asarray(part, np.float32)) for part in batch)
    return [inputs.contiguous(memory_format=torch.channels_last), *targets]


def _train(model: nn.Module, round_: TrainingRound, run: Options, title: str) -> None:
    """One round, from its last checkpoint if it has one."""
    hidden = [weight for weight in model.parameters() if weight.ndim > 1][1:-1]
    muon = Muon(hidden)
    adam = torch.optim.AdamW([weight for weight in model.parameters() if weight not in set(hidden)], fused=True)
    parts, checkpoint = {"model": model, "muon": muon, "adam": adam}, run.work / f"{title}.pt"
    pool, steps, totals = _pool(round_, run), max(1, round(round_.steps * run.effort)), Counter[str]()
    for step in range(_resume(checkpoint, parts) + 1, steps + 1):
        inputs, *targets = _batch(np.random.default_rng([run.seed, step]), round_, pool, round_.batch_size)
        with torch.autocast("cpu", enabled=run.bfloat16):
            outputs = model(inputs)
        losses = round_.loss(outputs.float(), *targets)
        model.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        pace = round_.pace * min(step / 50, 1, 1.25 * (1 - step / steps) + 0.005)
        adam.param_groups[0]["lr"], muon.param_groups[0]["lr"] = 0.004 * pace, 0.02 * pace
        adam.step()
        with torch.autocast("cpu", enabled=run.bfloat16):
            muon.step()
        totals.update({kind: loss.item() for kind, loss in losses.items()} | {"steps": 1})
        if step % _SAVE_EVERY == 0 or step == steps:
            count = totals.pop("steps")
            print(
                f"{title} {step}/{steps}:",
                *(f"{kind} {total / count:.4f}" for kind, total in totals.items()),
                flush=True,
            )
            totals.clear()
            _save(checkpoint, parts, step)


def _save(checkpoint: Path, parts: dict[str, nn.Module], step: int) -> None:
    partial = checkpoint.with_suffix(".part")
    torch.save({name: part.state_dict() for name, part in parts.items()} | {"step": step}, partial)
    partial.replace(checkpoint)


def _resume(checkpoint: Path, parts: dict[str, nn.Module]) -> int:
    """Returns the number of steps that are done."""
    if not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint)
    for name, part in parts.items():
        part.load_state_dict(saved[name])
    return int(saved["step"])


def export(model: nn.Module, example: Tensor, path: Path) -> None:
    """Opset 13, the newest that OpenCV 4.6 reads correctly."""
    free = {0: "batch", 2: "height", 3: "width"} if path.stem in ("finder", "detector") else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.eval(), (example.contiguous(),), path, input_names=["input"], dynamic_axes={"input": free},
            opset_version=13, dynamo=False,
        )  # fmt: skip
