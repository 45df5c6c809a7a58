"""What each net is marked down for. Each loss comes in named parts, which the log shows."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad, pixel_shuffle, smooth_l1_loss

from calibration.tray.strip import STRIDE, WRAP
from vision.nets import (
    COVERED,
    EASY_FACE,
    EASY_FOULS,
    EASY_PLACE,
    EASY_SLOPE,
    EASY_TURN,
    KIND,
    KINDS,
    LOG_SPAN,
    OFFSET,
    ORIENTATION,
    STACKED,
    STRETCH,
)


def finder_loss(output: Tensor, heat: Tensor, weight: Tensor, places: Tensor, placed: Tensor) -> dict[str, Tensor]:
    miss = binary_cross_entropy_with_logits(output[:, 0], heat, reduction="none")
    focus = (output[:, 0].sigmoid() - heat).square()
    place = smooth_l1_loss(output[:, 1:], places, reduction="none", beta=0.1).sum(1)
    return {"heat": (miss * focus * weight).mean() * 600, "place": (place * placed).sum() / placed.sum()}


def detector_loss(output: Tensor, targets: Tensor, weights: Tensor) -> dict[str, Tensor]:
    """`targets` and `weights` have a plane for each of the detector's maps."""
    maps = pixel_shuffle(output, 2)
    miss = binary_cross_entropy_with_logits(maps, targets, reduction="none") * weights
    focus = (maps[:, 0].sigmoid() - targets[:, 0]).square()
    place = smooth_l1_loss(maps[:, 1:4], targets[:, 1:4], reduction="none", beta=0.1) * weights[:, 1:4]
    means = miss.sum((0, 2, 3)) / (weights.sum((0, 2, 3)) + 1)
    parts = {"heat": (miss[:, 0] * focus).mean() * 700, "place": place.sum() / (2 * weights[:, 1].sum() + 1)}
    parts |= {"rolling": 1.5 * means[4], "held": means[5], "hand": 4 * means[6], "cup": 3 * means[7]}
    return parts | {"flight": 25 * means[8], "low": means[9]}


def tray_loss(output: Tensor, shares: Tensor) -> dict[str, Tensor]:
    logits = pad(output[:, :, WRAP // STRIDE : -WRAP // STRIDE], (0, 1))
    floor, rim = -(logits.log_softmax(3) * shares).sum(3).mean((0, 2))
    return {"floor": floor, "rim": rim / 2}


def body_loss(output: Tensor, kinds: Tensor, targets: Tensor) -> dict[str, Tensor]:
    misses = smooth_l1_loss(output, targets, reduction="none", beta=0.03)
    flags = binary_cross_entropy_with_logits(output, targets, reduction="none")[:, STACKED : COVERED + 1]
    parts = {
        "kind": cross_entropy(output[:, KIND], kinds.long()),
        "place": _mean_where(misses[:, OFFSET.start : LOG_SPAN + 1].mean(1), kinds > 0) * 2,
        "stretch": _mean_where(misses[:, STRETCH].mean(1), (kinds == 1) | (kinds == 2)),
        "flags": _mean_where(flags.mean(1), kinds > 0) * 4,
    }
    for kind, columns in ORIENTATION.items():
        error = ((output - targets)[:, columns].square().sum(1) + 0.003).sqrt()
        parts[kind] = _mean_where(error, kinds == KINDS.index(kind)) * 1.5
    return parts


def _mean_where(losses: Tensor, chosen: Tensor) -> Tensor:
    return (losses * chosen).sum() / chosen.sum().clamp(min=1)


def lean_loss(output: Tensor, targets: Tensor) -> dict[str, Tensor]:
    cocked, stacked = binary_cross_entropy_with_logits(output[:, :2], targets[:, :2], reduction="none").mean(0)
    return {"cocked": cocked, "stacked": stacked, "slope": smooth_l1_loss(output[:, 2:], targets[:, 2:], beta=0.2)}


def easy_loss(output: Tensor, values: Tensor, targets: Tensor) -> dict[str, Tensor]:
    misses, dice = smooth_l1_loss(output, targets, reduction="none", beta=0.1), values > 0
    fouls = binary_cross_entropy_with_logits(output, targets, reduction="none")[:, EASY_FOULS]
    return {
        "value": cross_entropy(output[:, EASY_FACE], values.long()),
        "cocked": _mean_where(fouls[:, 0], dice) * 2,
        "stacked": _mean_where(fouls[:, 1], dice),
        "slope": _mean_where(misses[:, EASY_SLOPE].mean(1), dice) * 2,
        "place": _mean_where(misses[:, EASY_PLACE].mean(1), dice) * 1.5,
        "turn": _mean_where(misses[:, EASY_TURN].mean(1), dice),
    }


def face_loss(output: Tensor, values: Tensor) -> dict[str, Tensor]:
    return {"value": cross_entropy(output, values.long())}


def mirror_loss(output: Tensor, mirrored: Tensor) -> dict[str, Tensor]:
    return {"mirrored": binary_cross_entropy_with_logits(output[:, 0], mirrored)}
