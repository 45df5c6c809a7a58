"""One net in training: its optimisers, its checkpoint and its export as ONNX."""

import io
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.training import shipped
from vision.training.models import Model, build
from vision.training.optimiser import Muon

_SAVE_EVERY = 500


@dataclass(frozen=True)
class Options:
    """The options of `python -m vision.training`."""

    work: Path
    out: Path | None
    seed: int
    effort: float
    batch: int
    tune: bool
    bfloat16: bool
    device: str


class Learner:
    """It starts from its checkpoint, if it has one. To tune is to start from the shipped weights, at half the pace."""

    def __init__(
        self, name: Model, loss: Callable[..., dict[str, Tensor]], steps: int, pace: float, run: Options, sample: Tensor
    ) -> None:
        self.name, self.done, self.steps = name, 0, max(1, round(steps * run.effort))
        self._loss, self._pace, self._run, self._sample = loss, pace / 2 if run.tune else pace, run, sample.cpu()
        self._model = build(name)
        if run.tune:
            shipped.load(self._model, name, self._sample)
        elif name == "mirror":  # a net that knows numerals is a far better start than none
            shipped.load(self._model, "d12", self._sample)
        weights = list(self._model.to(run.device, memory_format=torch.channels_last).parameters())
        hidden = [weight for weight in weights if weight.ndim > 1][1:-1]
        others = [weight for weight in weights if weight not in set(hidden)]
        self._muon, self._adam, self._totals = Muon(hidden), torch.optim.AdamW(others, fused=True), Counter[str]()
        self._checkpoint = run.work / f"{name}{'-tune' if run.tune else ''}-{run.seed}-{run.effort:g}.pt"
        if self._checkpoint.exists():
            saved = torch.load(self._checkpoint, run.device)
            for key, part in self._parts.items():
                part.load_state_dict(saved[key])
            self.done = saved["step"]

    @property
    def _parts(self) -> dict[str, nn.Module]:
        return {"model": self._model, "muon": self._muon, "adam": self._adam}

    def learn(self, inputs: Tensor, *targets: Tensor) -> None:
        self.done += 1
        pace = self._pace * min(self.done / 200, 1, 1.25 * (1 - self.done / self.steps) + 0.005)
        self._adam.param_groups[0]["lr"], self._muon.param_groups[0]["lr"] = 0.004 * pace, 0.02 * pace
        with torch.autocast(self._run.device, torch.bfloat16, self._run.bfloat16):
            outputs = self._model(inputs.contiguous(memory_format=torch.channels_last))
        losses = self._loss(outputs.float(), *targets)
        self._model.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        self._adam.step()
        with torch.autocast(self._run.device, torch.bfloat16, self._run.bfloat16):
            self._muon.step()
        self._totals.update({kind: loss.item() for kind, loss in losses.items()} | {"steps": 1})
        if self.done % _SAVE_EVERY == 0 or self.done == self.steps:
            self._report()
            self._save()

    def _report(self) -> None:
        count = self._totals.pop("steps")
        losses = (f"{kind} {total / count:.4f}" for kind, total in self._totals.items())
        print(f"{self.name} {self.done}/{self.steps}:", *losses, flush=True)
        self._totals.clear()

    def _save(self) -> None:
        partial = self._checkpoint.with_suffix(".part")
        torch.save({key: part.state_dict() for key, part in self._parts.items()} | {"step": self.done}, partial)
        partial.replace(self._checkpoint)

    def export(self) -> None:
        """Opset 13, the newest that OpenCV 4.6 reads correctly."""
        free = {0: "batch", 2: "height", 3: "width"} if self.name in ("finder", "detector") else {0: "batch"}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self._model.cpu().eval(), (self._sample[:1].contiguous(),), exported := io.BytesIO(),
                input_names=["input"], dynamic_axes={"input": free}, opset_version=13, dynamo=False,
            )  # fmt: skip
        path = shipped.path(self.name)
        shipped.write(exported.getvalue(), self._run.out / path.name if self._run.out else path)
