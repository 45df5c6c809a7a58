"""Fits one of the nets that `vision.follow.judge` runs."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from vision.follow.clues import Clues
from vision.follow.evidence import FATES, NOVEL
from vision.follow.film import LENGTH
from vision.follow.judge import logits
from vision.reading import Array
from vision.training.optimiser import Muon
from vision.training.oracle import Example

SHAPES, BATCH = 4, 24  # a step takes a batch of each of several shapes of case
PACE, DECAY = 0.01, 0.1
# So that no verdict hangs on a fine point of our own simulator, each clue is scaled, blurred and now and then withheld.
SCALING, NOISE, WITHHELD = 0.15, 0.02, 0.03
SKIPPED = 0.4  # of a case's moments, at the most
HANDLESS, CUT = 0.03, 0.08  # the shares of cases that are shown with no hands, and with only their last moments


def _new_weights(clues: Clues) -> dict[str, Tensor]:
    rest, scenes, spots, dice, pairs = (part.shape[-1] for part in clues)
    narrow, wide, row = 32, 48, 64
    shapes = {
        "spot": (spots, narrow), "scene": (scenes, narrow),
        "short": (4 * narrow, narrow), "middling": (4 * narrow, wide), "long": (4 * wide, wide),
        "history": (narrow + 2 * wide + dice, row), "whole": (4 * row + rest, row), "context": (row, row),
        "die": (row + wide, row), "die again": (row, row), "die in pair": (row, narrow),
        "as later": (row, wide), "as earlier": (row, wide), "pair": (pairs, wide),
        "pair again": (wide, narrow), "novel": (row, 2 * len(NOVEL)), "same": (narrow, 2),
        "threw": (row, 2), "fates": (row, len(FATES)),
    }  # fmt: skip
    weights = {name: torch.randn(shape) / math.sqrt(shape[0]) for name, shape in shapes.items()}
    weights |= {f"{name} bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _spoiled(clues: Clues, of_hands: Sequence[Array]) -> Clues:
    cases = len(clues.rest)
    strides = 1 + (torch.rand(cases, LENGTH) < SKIPPED * torch.rand(cases, 1)).long()
    moments = (LENGTH - strides.cumsum(1)).flip(1)  # going back from the last, with some skipped
    first = (LENGTH - torch.randint(12, 50, (cases, 1))) * (torch.rand(cases, 1) < CUT)
    shown, handless = (moments >= first)[..., None], torch.rand(cases, 1, 1) < HANDLESS

    def spoil(steps: Tensor, hands: Array) -> Tensor:
        each, withheld = (cases, 1, len(hands)), handless & torch.from_numpy(hands)
        factors = (SCALING * torch.randn(each)).exp() * (torch.rand(each) > WITHHELD) * ~withheld * shown
        chosen = steps[torch.arange(cases)[:, None], :, moments.clamp(min=0)].transpose(1, 2)
        return chosen * factors[:, None] + NOISE * torch.randn(steps.shape[-2:])

    rest, dice, pairs = (part + NOISE * torch.randn(part.shape) for part in (clues.rest, clues.dice, clues.pairs))
    return Clues(rest, spoil(clues.scenes[:, None], of_hands[0])[:, 0], spoil(clues.spots, of_hands[1]), dice, pairs)


def loss_of(weights: dict[str, Tensor], examples: Sequence[Example], spoiled: bool = True) -> Tensor:
    """Of examples that have the same numbers of dice."""
    clues = Clues(
        *(torch.from_numpy(np.array(part)).float() for part in zip(*(each.clues for each in examples), strict=True))
    )
    threw, fates, origins = (torch.from_numpy(np.array(part)) for part in list(zip(*examples, strict=True))[2:])
    said = logits(weights, _spoiled(clues, examples[0].of_hands) if spoiled else clues, torch)
    each = torch.as_tensor(said.origins)[torch.arange(len(threw)), :, threw].log_softmax(-1)
    wrong_origins = -each.masked_fill(~origins, -math.inf).logsumexp(-1).sum(-1)
    wrong_fates = cross_entropy(said.fates, fates, reduction="none") * threw
    return torch.stack([2 * cross_entropy(said.threw, threw), wrong_fates.mean() * 2, wrong_origins.mean()])


def fit_judge(examples: Sequence[Example], steps: int, seed: int) -> dict[str, Array]:
    torch.manual_seed(seed)
    rng, by_shape = np.random.default_rng(seed), defaultdict[tuple[int, ...], list[Example]](list)
    for example in examples:
        by_shape[example.clues.pairs.shape].append(example)
    weights = _new_weights(examples[0].clues)
    hidden = [weight for weight in weights.values() if weight.ndim == 2 and min(weight.shape) >= 32]
    others = [weight for weight in weights.values() if weight not in set(hidden)]
    muon, adam = Muon(hidden), torch.optim.AdamW(others, weight_decay=DECAY, fused=True)
    for step in range(steps):
        pace = min((step + 1) / 100, 1.2 * (1 - step / steps), 1)
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = PACE * pace, 0.004 * pace
        for weight in weights.values():
            weight.grad = torch.zeros_like(weight)
        for index in rng.integers(len(examples), size=SHAPES):
            alike = by_shape[examples[index].clues.pairs.shape]
            batch = [alike[at] for at in rng.permutation(len(alike))[:BATCH]]
            (loss_of(weights, batch).sum() * len(batch) / BATCH).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 5)
        with torch.no_grad():
            for weight in hidden:
                weight.mul_(1 - DECAY * PACE * pace)
        muon.step()
        adam.step()
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}
