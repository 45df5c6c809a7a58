"""This needs PyTorch, so it runs only when named: pytest tests/training"""

import numpy as np
import pytest
import torch

from vision.follow.clues import Clues
from vision.follow.judge import logits
from vision.follow.stories import priors
from vision.training import judge
from vision.training.judge_net import loss_of


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def examples(work):
    return [example for seed in (2, 4) for example in judge.examples_of(work, seed)]


def as_tensors(weights):
    return {name: torch.tensor(weight).float() for name, weight in weights.items()}


def test_the_judge_learns_and_the_station_runs_it_as_it_was_trained(examples):
    alike = [each for each in examples if each.clues.pairs.shape == (1, 1, each.clues.pairs.shape[-1])]
    untrained, trained = (judge.fit_judge(examples, steps, seed=0) for steps in (1, 150))
    before, after = (loss_of(as_tensors(each), alike, spoiled=False).sum() for each in (untrained, trained))
    assert after < before / 2

    clues = Clues(*(part.astype(np.float32) for part in alike[0].clues))
    in_training = logits(as_tensors(trained), Clues(*map(torch.tensor, clues)), torch)
    for theirs, ours in zip(in_training, logits(trained, clues), strict=True):
        assert theirs.numpy() == pytest.approx(ours, abs=1e-3)


def test_the_priors_are_fitted_for_the_facts_that_are_shipped(work):
    fitted = judge.fit_priors([trial for seed in (2, 4) for trial in judge.trials_of(work, seed)])
    assert fitted["threw"] > 0 and fitted.keys() <= priors().keys()
