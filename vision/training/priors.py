"""Fits the table of priors that `vision.follow.stories` weighs by."""

from collections.abc import Sequence

import torch
from torch import Tensor

from vision.follow.stories import stories
from vision.training.oracle import GUESSES, Trial


def fit_priors(trials: Sequence[Trial]) -> dict[str, float]:
    """Those that give the true outcomes the greatest chance, so that the chances are calibrated."""
    facts, owners, true = [], [], []
    for number, trial in enumerate(trials):
        told = list(stories(trial.standing, trial.evidence))
        if any(right := list(map(trial.bears_out, told))):
            facts += [story.facts for story in told]
            owners += [number] * len(told)
            true += right
    names = list(dict.fromkeys(name for each in facts for name in each if name != "none missing"))
    amounts = torch.tensor([[each.get(name, 0) for name in names] for each in facts], dtype=torch.float64)
    (numbers, owner), is_true = torch.tensor(owners).unique(return_inverse=True), torch.tensor(true)
    shares = torch.tensor([trials[number].weight for number in numbers.tolist()])
    guesses = torch.tensor([GUESSES[name] for name in names], dtype=torch.float64)
    weights = guesses.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        odds, totals = (amounts @ weights).exp(), torch.zeros(int(owner.max()) + 1, dtype=torch.float64)
        chances = totals.index_add(0, owner, odds * is_true) / totals.index_add(0, owner, odds)
        total = -((chances + 1e-6).log() * shares).sum() + 0.1 * (weights - guesses).square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(weight, 2) for name, weight in zip(names, weights.tolist(), strict=True)}
