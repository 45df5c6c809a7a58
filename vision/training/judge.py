"""`python -m vision.training.judge`: record simulated play, fit the judge on it, and then the stories' priors.

After training the detector anew, delete the `observed` and `examples` files in the work folder. After changing the
follower or its clues, delete the `examples`.
"""

import json
import math
import pickle
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import cv2
import numpy as np
import torch
import typer
from torch import Tensor
from torch.nn.functional import cross_entropy

from vision.follow.clues import Clues
from vision.follow.evidence import FATES, NOVEL
from vision.follow.explain import outcome_of
from vision.follow.film import LENGTH
from vision.follow.judge import judge, logits
from vision.follow.stories import stories
from vision.reading import Array
from vision.training.optimiser import Muon
from vision.training.oracle import GUESSES, Example, Oracle, Trial
from vision.training.playback import Hardship
from vision.training.recording import FIRST_DRILL, Recording, observe, record

Stored = TypeVar("Stored")
WEIGHTS = Path(__file__).parents[1] / "weights"
HELD_OUT = 6  # one table in so many is kept from the judge, for the priors
MEMBERS, STEPS, SHAPES, BATCH = 3, 5000, 4, 24  # a step takes a batch of each of several shapes of case
PACE, DECAY = 0.01, 0.1
# So that no verdict hangs on a fine point of our own simulator, each clue is scaled, blurred and now and then withheld.
SCALING, NOISE, WITHHELD = 0.15, 0.02, 0.03
SKIPPED = 0.4  # of a case's moments, at the most
HANDLESS, CUT = 0.1, 0.12  # the shares of cases that are shown with no hands, and with only their last moments


def _stored(path: Path, make: Callable[[], Stored]) -> Stored:
    if not path.exists():
        path.with_suffix(".part").write_bytes(pickle.dumps(make()))
        path.with_suffix(".part").replace(path)
    return cast(Stored, pickle.loads(path.read_bytes()))


def observed(work: Path, seed: int) -> Recording:
    filmed = partial(_stored, work / f"filmed-{seed:04}.pickle", partial(record, seed))
    return _stored(work / f"observed-{seed:04}.pickle", lambda: observe(filmed()))


def _studied(work: Path, seed: int, oracle: Oracle) -> Oracle:
    """Once as it was filmed, and once with dropped frames, doubtful readings, and perhaps no rig or game."""
    recording = observed(work, seed)
    for hardship in (Hardship(), Hardship.random(oracle.rng)):
        oracle.study(recording, hardship)
    return oracle


def examples_of(work: Path, seed: int) -> list[Example]:
    oracle = Oracle(np.random.default_rng(seed))
    return _stored(work / f"examples-{seed:04}.pickle", lambda: _studied(work, seed, oracle).examples)


def trials_of(work: Path, seed: int) -> list[Trial]:
    return _studied(work, seed, Oracle(np.random.default_rng(seed), judge)).trials


def _new_weights(clues: Clues) -> dict[str, Tensor]:
    rest, scenes, spots, dice, pairs = (part.shape[-1] for part in clues)
    narrow, wide, row = 32, 48, 64
    shapes = {
        "spot": (spots, narrow), "scene": (scenes, narrow),
        "short": (4 * narrow, narrow), "middling": (4 * narrow, wide), "long": (4 * wide, wide),
        "history": (narrow + 2 * wide + dice, row), "whole": (4 * row + rest, row), "context": (row, row),
        "die": (row, row), "as later": (row, wide), "as earlier": (row, wide), "pair": (pairs, wide),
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
    return torch.stack([2 * cross_entropy(said.threw, threw), wrong_fates.mean() / 2, wrong_origins.mean()])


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


def fit_priors(trials: Sequence[Trial]) -> dict[str, float]:
    """Those that give the true outcomes the greatest chance, so that the chances are calibrated."""
    facts, owners, true = [], [], []
    for number, (standing, evidence, outcome) in enumerate(trials):
        told = list(stories(standing, evidence))
        if any(right := [outcome_of(story, standing) == outcome for story in told]):
            facts += [story.facts for story in told]
            owners += [number] * len(told)
            true += right
    names = list(dict.fromkeys(name for each in facts for name in each if name != "none missing"))
    amounts = torch.tensor([[each.get(name, 0) for name in names] for each in facts], dtype=torch.float64)
    owner, is_true = torch.tensor(owners).unique(return_inverse=True)[1], torch.tensor(true)
    guesses = torch.tensor([GUESSES[name] for name in names], dtype=torch.float64)
    weights = guesses.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        odds, totals = (amounts @ weights).exp(), torch.zeros(int(owner.max()) + 1, dtype=torch.float64)
        chances = totals.index_add(0, owner, odds * is_true) / totals.index_add(0, owner, odds)
        total = -(chances + 1e-6).log().sum() + 0.1 * (weights - guesses).square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(weight, 2) for name, weight in zip(names, weights.tolist(), strict=True)}


def main(
    work: Annotated[Path, typer.Option(help="Where the recordings are kept: about 25 MB each.")],
    tables: Annotated[int, typer.Option(min=HELD_OUT, help="How many tables to record.")] = 1500,
    steps: Annotated[int, typer.Option(min=1, help="Of training, for each of the judge's nets.")] = STEPS,
) -> None:
    """Replaces the shipped judge and priors."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    work.mkdir(parents=True, exist_ok=True)
    with Pool() as pool:
        each = pool.map(
            partial(examples_of, work), [seed for seed in range(tables) if seed % HELD_OUT or seed >= FIRST_DRILL], 1
        )
    examples = [example for table in each for example in table]
    members = [fit_judge(examples, steps, seed) for seed in range(MEMBERS)]
    stacked: dict[str, Any] = {name: np.array([each[name] for each in members]) for name in members[0]}
    np.savez(WEIGHTS / "judge.npz", **stacked)
    with Pool() as pool:
        trials = pool.map(partial(trials_of, work), range(0, min(tables, FIRST_DRILL), HELD_OUT), 1)
    priors = fit_priors([trial for table in trials for trial in table])
    (WEIGHTS / "priors.json").write_text(json.dumps(priors, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    typer.run(main)
