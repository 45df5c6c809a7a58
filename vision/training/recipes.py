"""What each net is trained on, and for how long."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from torch import Tensor

from hardware.render.arrays import Rng
from vision.nets import KINDS
from vision.reading import Array
from vision.training.batches import Batch, body_batch, face_batch, finder_batch, lean_batch
from vision.training.clips import detector_batch
from vision.training.dataset import Subject
from vision.training.losses import body_loss, detector_loss, face_loss, finder_loss, lean_loss, tray_loss
from vision.training.models import Model
from vision.training.trays import tray_batch


@dataclass(frozen=True)
class TrainingRound:
    chunks: dict[Subject, int]
    steps: int
    make_batch: Callable[[Rng, Sequence[Array]], Batch]
    loss: Callable[..., dict[str, Tensor]]
    wants: Callable[[int, Array], bool] = lambda _number, _example: True
    batch_size: int = 96
    pace: float = 1.0  # scales the learning rates


def _mostly(kind: str) -> Callable[[int, Array], bool]:
    """All of one kind of die, and one in twelve of everything else."""
    return lambda number, example: KINDS[example["kind"]] == kind or number % 12 == 0


def _is_open_d6(_number: int, example: Array) -> bool:
    return KINDS[example["kind"]] == "d6" and not example["covered"]


_CROPS: dict[Subject, int] = {"portrait": 50, "decoy": 9}
_D6 = TrainingRound(_CROPS, 4_000, partial(face_batch, kind="d6"), face_loss, _mostly("d6"))
_D12 = TrainingRound(_CROPS, 12_000, partial(face_batch, kind="d12", glare=0.08), face_loss, _mostly("d12"))

RECIPES: dict[Model, list[TrainingRound]] = {
    "finder": [TrainingRound({"scene": 8}, 6_000, finder_batch, finder_loss, batch_size=24)],
    "detector": [TrainingRound({"clip": 26}, 42_000, detector_batch, detector_loss, batch_size=20, pace=0.7)],
    "tray": [TrainingRound({"tray": 4}, 8_000, tray_batch, tray_loss, batch_size=12, pace=0.7)],
    "body": [TrainingRound(_CROPS, 11_000, body_batch, body_loss)],
    "lean": [TrainingRound({"portrait": 50}, 5_000, lean_batch, lean_loss, _is_open_d6)],
    "d6": [_D6, replace(_D6, steps=10_000, make_batch=partial(face_batch, kind="d6", glare=0.2), pace=0.6)],
    "d12": [_D12, replace(_D12, chunks={"portrait": 12, "decoy": 2, "fine_print": 50}, steps=20_000, pace=0.7)],
}
