"""Training's examples and labels."""

from functools import cache
from importlib.resources import files

import numpy as np
import pytest

from hardware.simulator.render import Light, View, draw_dice, plain_style, resting
from hardware.simulator.render.fonts import fonts
from hardware.simulator.render.odd_styles import rearranged
from vision.nets import KIND, KINDS, Net, crops
from vision.reader import Reader
from vision.training import batches, shots
from vision.training.examples import Studio


@cache
def close_ups():
    studio = Studio(np.random.default_rng(5))
    return np.stack([studio.portrait() for _ in range(50)])


def of_kind(kind):
    return close_ups()[(close_ups()["kind"] == KINDS.index(kind)) & ~close_ups()["covered"]]


def cut(examples, placings, side):
    return np.array([crops.cut(*shot, side) for shot in zip(examples["image"], placings, strict=True)])


@pytest.mark.parametrize("subject", ["portrait", "fine_print", "decoy", "scene"])
def test_a_seed_fixes_the_examples(subject):
    first, again, other = (getattr(Studio(np.random.default_rng(seed)), subject)().tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_no_font_is_both_trained_on_and_kept_out():
    assert not set(fonts(unseen=True)) & set(fonts(unseen=False))


def test_the_body_net_agrees_with_the_labels_that_training_makes():
    placings, _, (kinds, _) = shots.body_shots(np.random.default_rng(0), close_ups())
    outputs = Net("body")(crops.body_input(cut(close_ups(), placings, crops.BODY)))
    assert (outputs[:, KIND].argmax(1) == kinds).mean() > 0.85


def test_the_lean_net_agrees_with_the_labels_that_training_makes():
    placings, hints, (targets,) = shots.lean_shots(np.random.default_rng(0), of_kind("d6"))
    outputs = Net("lean")(crops.hinted_input(cut(of_kind("d6"), placings, crops.LEAN), hints))
    assert np.corrcoef(outputs[:, 2:].ravel(), targets[:, 2:].ravel())[0, 1] > 0.7


@pytest.mark.parametrize(
    ("net", "kind", "reach", "side", "as_input"),
    [
        ("glance", "d6", crops.FACE_REACH["d6"], crops.FACE["d6"], crops.standardised),
        ("d6", "d6", crops.WIDE_REACH["d6"], crops.WIDE, crops.wide_input),
        ("d12", "d12", crops.WIDE_REACH["d12"], crops.WIDE, crops.wide_input),
    ],
)
def test_a_face_net_agrees_with_the_labels_that_training_makes(net, kind, reach, side, as_input):
    placings, _, (values,) = shots.face_shots(np.random.default_rng(0), of_kind(kind), kind, reach)
    assert (Net(net)(as_input(cut(of_kind(kind), placings, side))).argmax(1) == values).mean() > 0.8


@pytest.mark.parametrize("kind", ["d6", "d12"])
def test_a_rearranged_die_still_shows_the_value_that_it_is_labelled_with(kind):
    rng, reader, plain = np.random.default_rng(0), Reader(kind), plain_style(kind)
    styles = [rearranged(rng, plain) for _ in range(40)]
    style = next(style for style in styles if style.values != plain.values)
    view = View.looking_at((0, 0, 0), (10, 0, 200), (160, 160), 12)
    for value in style.values:
        draw_dice(image := np.full((160, 160, 3), 90, np.uint8), view, [resting(style, value, (0, 0))], Light())
        assert [die.value for die in reader.read(image, 1).dice] == [value]


def test_the_finder_agrees_with_the_labels_that_training_makes():
    studio = Studio(np.random.default_rng(5))
    inputs, heat, *_ = batches.finder_batch(studio.rng, [studio.scene() for _ in range(24)])
    logits = Net("finder")(inputs)[:, 0]
    assert logits[heat > 0.7].mean() > 0 > logits[heat < 0.01].mean() + 2


def test_the_weights_are_under_8_mb():
    weights = [*files("vision").joinpath("weights").iterdir(), files("calibration.tray").joinpath("tray.onnx.gz")]
    assert sum(len(file.read_bytes()) for file in weights) < 8_000_000
