"""The parts of training that need no PyTorch."""

from functools import cache
from importlib.resources import files

import numpy as np
import pytest

from vision.nets import KIND, KINDS, Net
from vision.training import batches
from vision.training.examples import Studio
from vision.training.fonts import fonts


@cache
def rectified_crops():
    studio = Studio(np.random.default_rng(5))
    return [studio.portrait() for _ in range(50)]


def of_kind(kind):
    return [
        rectified for rectified in rectified_crops() if KINDS[rectified["kind"]] == kind and not rectified["covered"]
    ]


@pytest.mark.parametrize("subject", ["portrait", "decoy", "scene"])
def test_a_seed_fixes_the_examples(subject):
    first, again, other = (getattr(Studio(np.random.default_rng(seed)), subject)().tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_no_font_is_both_trained_on_and_kept_out():
    assert not set(fonts(unseen=True)) & set(fonts(unseen=False))


def test_the_body_net_agrees_with_the_labels_that_training_makes():
    inputs, kinds, _ = batches.body_batch(np.random.default_rng(0), rectified_crops())
    assert (Net("body")(inputs)[:, KIND].argmax(1) == kinds).mean() > 0.85


def test_the_lean_net_agrees_with_the_labels_that_training_makes():
    inputs, targets = batches.lean_batch(np.random.default_rng(0), of_kind("d6"))
    assert np.corrcoef(Net("lean")(inputs)[:, 2:].ravel(), targets[:, 2:].ravel())[0, 1] > 0.7


@pytest.mark.parametrize("kind", ["d6", "d12"])
def test_a_face_net_agrees_with_the_labels_that_training_makes(kind):
    inputs, values = batches.face_batch(np.random.default_rng(0), of_kind(kind), kind)
    assert (Net(kind)(inputs).argmax(1) == values).mean() > 0.7


def test_the_finder_agrees_with_the_labels_that_training_makes():
    studio = Studio(np.random.default_rng(5))
    inputs, heat, *_ = batches.finder_batch(studio.rng, [studio.scene() for _ in range(8)])
    logits = Net("finder")(inputs)[:, 0]
    assert logits[heat > 0.7].mean() > 0 > logits[heat < 0.01].mean() + 2


def test_the_weights_are_under_8_mb():
    assert sum(len(file.read_bytes()) for file in files("vision").joinpath("weights").iterdir()) < 8_000_000
