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


class Muon:
    def __init__(self, weights: Iterable[Tensor]) -> None:
        self._momenta = {weight: torch.zeros_like(weight) for weight in weights}

    def step(self, rate: float) -> None:
        with torch.no_grad():
            for weight, momentum in self._momenta.items():
                gradient = torch.as_tensor(weight.grad)
                momentum.lerp_(gradient, 0.08)
                weight.mul_(1 - 0.02 * rate).sub_(_evened(gradient.lerp(momentum, 0.92)), alpha=rate)
