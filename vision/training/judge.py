"""`python -m vision.training.judge`: record simulated play, fit the judge on it, and then the stories' priors.

After training the detector anew, delete the `observed` and `examples` files in the work folder. After changing the
follower or its clues, delete the `examples`.
"""

import json
import pickle
import random
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import cv2
import numpy as np
import torch
import typer

from vision.follow.judge import judge
from vision.reading import Array
from vision.training.judge_net import fit_judge
from vision.training.oracle import Example, Oracle, Trial
from vision.training.playback import Hardship
from vision.training.priors import fit_priors
from vision.training.recording import FIRST_DRILL, TABLES, Recording, observe, record

Stored = TypeVar("Stored")
WEIGHTS = Path(__file__).parents[1] / "weights"
HELD_OUT = range(0, FIRST_DRILL, 6)  # tables that are kept from the judge, for the priors
MEMBERS, STEPS = 2, 20_000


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


def _store_examples(work: Path, seed: int) -> None:
    """Each member loads them for itself, so they are not sent back."""
    examples_of(work, seed)


def member_of(work: Path, tables: list[int], steps: int, seed: int) -> dict[str, Array]:
    return fit_judge([example for table in tables for example in examples_of(work, table)], steps, seed)


def trials_of(work: Path, seed: int) -> list[Trial]:
    return _studied(work, seed, Oracle(np.random.default_rng(seed), judge)).trials


def main(
    work: Annotated[Path, typer.Option(help="Where the recordings are kept: about 30 MB each.")],
    tables: Annotated[int, typer.Option(min=1, help="The most tables that the judge is fitted on.")] = TABLES,
    steps: Annotated[int, typer.Option(min=1, help="Of training, for each of the judge's nets.")] = STEPS,
) -> None:
    """Replaces the shipped judge and priors."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    work.mkdir(parents=True, exist_ok=True)
    seeds = [seed for seed in range(TABLES) if seed not in HELD_OUT]
    random.Random(0).shuffle(seeds)  # so that a few tables are still of every kind
    seeds = sorted(seeds[:tables])
    with Pool() as pool:
        pool.map(partial(_store_examples, work), seeds, 1)
        members = pool.map(partial(member_of, work, seeds, steps), range(MEMBERS))
    stacked: dict[str, Any] = {name: np.array([each[name] for each in members]) for name in members[0]}
    np.savez(WEIGHTS / "judge.npz", **stacked)
    with Pool() as pool:
        trials = pool.map(partial(trials_of, work), HELD_OUT[:tables], 1)
    priors = fit_priors([trial for table in trials for trial in table])
    (WEIGHTS / "priors.json").write_text(json.dumps(priors, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    typer.run(main)
