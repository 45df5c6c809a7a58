"""Rigs from pictures of throws, with nothing measured."""

from dataclasses import replace

import numpy as np
import pytest
from support.trays import HEXAGON, outline_error_mm, tilt_error_deg

from calibration import RigError
from calibration.advice import doubts
from hardware.simulator import Scene, render
from hardware.simulator.setups import random_setup
from vision.reader import Reader
from vision.table.survey import survey
from vision.training.tables import random_table, true_rig


@pytest.mark.parametrize(("kind", "seed", "shape"), [("octagon", 0, "tray"), ("lawn", 1, "none")])
def test_three_throws_make_a_rig_that_reads_a_fourth(kind, seed, shape):
    setup = random_setup(rng := np.random.default_rng(seed), kind)
    throws = [setup.throw(rng) for _ in range(4)]
    *pictures, fourth = (setup.picture(rng, dice) for dice in throws)
    rig = survey(pictures, tray=shape == "tray")  # the lawn's dice are not 16 mm, which must not matter
    assert rig.shape == shape
    assert tilt_error_deg(setup.scene, rig.pose) < 2.5
    assert rig.lens.fov_deg == pytest.approx(setup.scene.fov_deg, abs=8)
    assert shape == "none" or outline_error_mm(setup.scene, rig, rig.pose) < 8
    reading = Reader("d6", rig).read(fourth, 5)
    assert reading.verdict != "reroll"
    assert sorted(die.value for die in reading.dice) == sorted(die.value for die in throws[-1])


def test_one_die_is_not_taken_to_lie_on_the_mirror_image_of_the_floor():
    scene = replace(HEXAGON, view=Scene.overhead(250, (640, 480), aside_mm=(20, -90)).view)
    die = render.land(np.random.default_rng(4), render.plain_style("d6"), scene.box, [], "open")
    assert tilt_error_deg(scene, survey([scene.picture([die])], tray=False).pose) < 8


def test_the_squares_of_a_tiled_table_are_not_taken_for_dice():
    setup = random_setup(rng := np.random.default_rng(183), "hexagon", unseen=True)
    rig = survey([setup.picture(rng, setup.throw(rng)) for _ in range(2)], tray=False)
    assert len(rig.flat_dice) == 10
    assert tilt_error_deg(setup.scene, rig.pose) < 2


def test_one_die_on_a_game_board_gives_the_scale_and_the_board_does_not():
    scene, style = random_table(rng := np.random.default_rng([777, 10]), "d12", unseen=True, board=True)
    pictures = [scene.picture([render.land(rng, style, scene.box, [], "open")]) for _ in range(3)]
    rig, true = survey(pictures, tray=False), true_rig(scene)
    assert rig.die_pixels(rig.pose) == pytest.approx(true.die_pixels(true.pose), rel=0.15)


@pytest.mark.parametrize(("aside_mm", "doubted"), [(50, False), (150, True)])
def test_an_outline_behind_a_wall_is_said_to_be_an_estimate(aside_mm, doubted):
    rig = true_rig(replace(HEXAGON, view=Scene.overhead(270, (640, 480), aside_mm=(0, aside_mm)).view))
    assert any("hides its own foot" in doubt for doubt in doubts(replace(rig, shape="tray"))) == doubted


@pytest.mark.parametrize(
    ("shapes", "cause"),
    [
        ([], "the number of pictures must be from 1"),
        ([(240, 320), (320, 240)], "from one camera"),
        ([(60, 80)], "too small"),
        ([(240, 320)], "no die can be made out"),
    ],
)
def test_pictures_that_will_not_do_are_refused_with_the_cause(shapes, cause):
    with pytest.raises(RigError, match=cause):
        survey([np.full((*shape, 3), 90, np.uint8) for shape in shapes])
