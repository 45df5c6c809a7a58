"""`python -m vision.training.judge`: record simulated play, and fit the judge's models on it.

After training the detector anew, delete the `observed` files in the work folder and fit the judge again.
"""

import math
import pickle
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, cast

import cv2
import numpy as np
import torch
import typer

from vision.follow import Notice, features
from vision.follow.activity import Activity
from vision.follow.box import BoxFollower
from vision.follow.judge import Flight, Judge, JudgeModel
from vision.follow.ledger import UNREAD, KnownDie
from vision.follow.rest import RestingDie
from vision.follow.tracker import Track
from vision.training.perceptron import fit_perceptron
from vision.training.playback import Playback
from vision.training.recording import Gesture, Life, Recording, TrueDie, observe, record

Examples = dict[JudgeModel, dict[tuple[float, ...], tuple[bool, ...]]]  # the labels of each row of features
# On each model's evidence. The rarer its true examples, the more it needs; these did best on tables that were held out.
NOISES: dict[JudgeModel, float] = {"thrown": 0.05, "same": 0.06, "flight": 0.08, "knocked": 0.15}
MEMBERS = 8  # with fewer, what is asked about changes from fit to fit


class Oracle(Judge):
    """Answers from the truth, and notes each question's features with the answer."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.throws: dict[Life, float] = {}  # when each die was thrown
        self.told: set[Life] = set()  # those that the follower has called
        self._acts: dict[Life, Gesture] = {}

    def begin(self, act: Gesture) -> None:
        self.throws |= act.thrown
        self._acts |= dict.fromkeys(act.thrown, act)

    def thrown(self, die: RestingDie, dice: Sequence[RestingDie]) -> float:
        true = _true(die)
        if true.life not in self.told:
            self.examples["thrown"][tuple(features.thrown(die, dice))] = (true.thrown,)
        return true.thrown and true.life not in self.told

    def same(self, known: KnownDie, die: RestingDie, rest: features.Rest) -> float:
        was, now = _true(known), _true(die)
        beneath = known.value == UNREAD and math.dist((was.x, was.y), (now.x, now.y)) < now.size
        stayed = {_true(each).life for each in rest.known if each.track} & {_true(each).life for each in rest.dice}
        twins = was.value == now.value and {was.life, now.life} <= stayed
        same = was.life == now.life or twins or (beneath and now.life in self.told)
        if (
            same and known.fouled and was.status == "cocked" and now.status == "ok"
        ):  # it has fallen flat, which counts as its throw
            same = False
            self.told.discard(now.life)
        self.examples["same"][tuple(features.same(known, die, rest))] = (same,)
        return same

    def knocked(self, keeper: KnownDie, gone: Sequence[KnownDie], loose: Sequence[RestingDie]) -> float:
        knocked = any(_true(die).life == _true(keeper).life for die in loose)
        self.examples["knocked"][tuple(features.knocked(keeper, gone, loose))] = (knocked,)
        return knocked

    def flight(self, activity: Activity, box: BoxFollower, tracks: Sequence[Track], landed: int) -> Flight:
        since = activity.flight[0].observation.t - 2
        acts = [self._acts[life] for life, t in self.throws.items() if since < t < activity.t and life not in self.told]
        out = any(act.outcome and act.outcome.foul in ("lost", "outside") for act in acts)
        thrown, taken = bool(acts), any("snatch" in act.name for act in acts)
        self.examples["flight"][tuple(features.flight(activity, box, tracks, landed))] = thrown, out, taken
        return Flight(thrown, out, taken)


def _true(die: KnownDie | RestingDie) -> TrueDie:
    return cast(TrueDie, die.seen)


def _stored(path: Path, make: Callable[[], Recording]) -> Recording:
    if not path.exists():
        path.with_suffix(".part").write_bytes(pickle.dumps(make()))
        path.with_suffix(".part").replace(path)
    return cast(Recording, pickle.loads(path.read_bytes()))


def filmed(work: Path, seed: int) -> Recording:
    return _stored(work / f"filmed-{seed:04}.pickle", lambda: record(seed))


def observed(work: Path, seed: int) -> Recording:
    return _stored(work / f"observed-{seed:04}.pickle", lambda: observe(filmed(work, seed)))


def gather(played: Recording, examples: Examples) -> None:
    """Once as it was filmed, and once with dropped frames, doubtful readings, and perhaps no rig or game."""
    rng = np.random.default_rng(played.seed)
    rougher = {"rig": rng.random() < 0.6, "game": rng.random() < 0.5, "doubt": 0.1, "gap_s": rng.uniform(0.03, 0.12)}
    for how in ({}, rougher):
        oracle = Oracle(examples)
        replay = Playback(played, oracle, rng, **how)  # type: ignore[arg-type]
        for act in played.acts:
            oracle.begin(act)
            for sighting in replay.play(act):
                if not isinstance(sighting, Notice):
                    oracle.told |= {life for life, t in oracle.throws.items() if t < sighting.t}
            oracle.told |= {_true(die).life for die in replay.follower.ledger.dice if die.track}


def main(
    work: Annotated[Path, typer.Option(help="Where the recordings are kept: about 45 MB each.")],
    out: Annotated[Path, typer.Option(help="Where the weights go.")] = Path(__file__).parents[1] / "weights",
    tables: Annotated[int, typer.Option(min=1, help="How many tables to record.")] = 670,
) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    work.mkdir(parents=True, exist_ok=True)
    examples: Examples = defaultdict(dict)
    for seed in range(tables):
        gather(observed(work, seed), examples)
    weights: dict[str, Any] = {}
    for model, rows in examples.items():
        labels = np.array(list(rows.values()))
        print(f"{model}: {len(rows)} examples, {labels.sum(0)} of them true")
        weights |= fit_perceptron(model, np.array(list(rows)), labels, NOISES[model], MEMBERS)
    np.savez(out / "judge.npz", **weights)


if __name__ == "__main__":
    typer.run(main)
