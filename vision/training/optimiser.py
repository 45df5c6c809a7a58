"""Muon (Jordan and others, 2024) for convolutions, which PyTorch's own does not take.

It evens out the singular values of each update, which trains small nets in far fewer steps than Adam.
"""

from collections.abc import Iterable

import torch
from torch import Tensor


def _evened(update: Tensor) -> Tensor:
    """Five Newton-Schulz steps toward the nearest matrix whose rows are orthonormal."""
    rows = update.reshape(len(update), -1)
    rows = rows / (rows.norm() + 1e-7)
    for _ in range(5):
        gram = rows @ rows.T
        rows = 3.4445 * rows + (2.0315 * gram @ gram - 4.775 * gram) @ rows
    return rows.reshape(update.shape)


class Muon(torch.optim.Optimizer):  # type: ignore[misc]  # PyTorch is not installed for type checks
    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    def step(self) -> None:
        (group,) = self.param_groups
        with torch.no_grad():
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.08)
                weight.mul_(1 - 0.02 * group["lr"]).sub_(_evened(weight.grad.lerp(momentum, 0.92)), alpha=group["lr"])
