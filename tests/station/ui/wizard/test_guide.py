from dataclasses import replace

import numpy as np
import pytest
from support.app import CONFIRM, DOWN, MENU, UNDO
from support.builder import building
from support.pins import mock_pins
from support.trays import tilt_error_deg

from calibration import Rig
from hardware.buttons import Button
from hardware.simulator import Scene, SimulatedCamera
from hardware.simulator.render import Sensor
from hardware.simulator.render.box import regular
from hardware.simulator.setups import random_setup
from vision.training.tables import true_rig

GOOD = Scene.overhead(280, (800, 600), aside_mm=(20, -30)).with_box(shape=regular(6), size_mm=(200, 200), wall_mm=25)
BARE = GOOD.with_box(wall_mm=0)


class Webcam(SimulatedCamera):
    """It does not know its lens."""

    @property
    def info(self):
        return replace(super().info, fov_deg=None)


def play_a_throw(builder):
    """What was thrown, and what was scored."""
    builder.player.collect()
    builder.start("yardzee")
    builder.look(3)
    thrown = builder.player.roll("d6", 5)
    while builder.camera.busy:
        builder.app.feed.take(builder.camera.read())
    builder.step()
    return [thrown.values], [tuple(sorted(move.dice)) for _, move in builder.match.history]


@pytest.mark.parametrize(("kind", "seed", "presses"), [("hexagon", 4, 3), ("lawn", 3, 4)])
def test_from_the_first_start_to_the_first_score_in_a_few_presses(home, kind, seed, presses):
    setup = random_setup(np.random.default_rng(seed), kind)
    with mock_pins(), building(home, setup.scene, camera=Webcam) as builder:
        builder.player.styles["d6"], builder.player.die_mm = setup.style, setup.die_mm
        builder.look()
        builder.press(CONFIRM, *Button)
        assert "All the buttons work" in builder.text
        builder.presses = 0
        builder.press(CONFIRM)
        if kind == "lawn":
            builder.press(DOWN)
            assert "A bare table or a lawn" in builder.text
        builder.look()
        builder.press(CONFIRM)
        builder.throw_until_taken()
        assert "Sureness ± 0." in builder.text
        assert not (home / "rig.json").exists()
        builder.press(CONFIRM)
        assert builder.presses == presses <= 12

        rig = Rig.load(home / "rig.json")
        assert (rig.shape, len(rig.corners)) == (("none", 4) if kind == "lawn" else ("tray", 6))
        assert tilt_error_deg(setup.scene, rig.pose) < 1.5
        thrown, scored = play_a_throw(builder)
        assert scored == thrown
        assert len(Rig.load(home / "rig.json").flat_dice) > len(rig.flat_dice)


@pytest.mark.parametrize(
    ("scene", "advice"),
    [
        (replace(GOOD, view=Scene.overhead(420, (800, 600)).view), "The dice look small. Lower the camera"),
        (replace(GOOD, sensor=Sensor(blur_px=2.5)), "The picture is out of focus"),
        (replace(GOOD, sensor=Sensor((0.15, 0.15, 0.15))), "Add light"),
        (BARE, "or choose No tray"),
    ],
    ids=["too high", "blurred", "dark", "no tray"],
)
def test_a_bad_aim_gets_the_right_advice(home, scene, advice):
    with building(home, scene) as builder:
        builder.reach_the_aim()
        assert advice in builder.text


def test_a_throw_is_taken_once_and_only_at_rest(home):
    with building(home, GOOD) as builder:
        builder.reach_the_aim()
        assert "That is a good view" in builder.text
        builder.press(CONFIRM)
        builder.look(4)
        assert len(builder.top.taken) == 1
        builder.player.collect(pause_s=1.2)
        thrown = builder.player.roll("d12", 1, twist="spin")
        while builder.camera.busy:
            builder.camera.skip(0.35)
            builder.app.feed.take(frame := builder.camera.read())
            builder.step()
            assert len(builder.top.taken) == 1 or frame.t > thrown.t - 1.5
        assert len(builder.top.taken) == 2


def test_mid_game_the_old_rig_stays_until_a_new_one_is_accepted(home):
    old = true_rig(Scene.overhead(315, (800, 600)))
    with building(home, GOOD, old) as builder:
        builder.start()
        builder.roll(7)
        builder.press(MENU)
        builder.choose("More", "Settings", "Set up the camera")
        assert "A 305x229 mm box." in builder.text
        builder.choose("Camera and tray")
        builder.look()
        builder.press(CONFIRM)
        builder.player.roll("d12", 1)
        builder.throw_until_taken("d12", 1)
        assert builder.top.title == "Is this the tray's floor?"
        builder.press(UNDO)
        builder.player.roll("d12", 1)
        builder.look(2)
        assert builder.app.rig is old
        builder.press(CONFIRM)
        assert builder.app.rig.pose.camera_mm[2] == pytest.approx(280, abs=15)
        assert [move.dice for _, move in builder.match.history] == [(7,)]
        builder.choose("Set up the camera")
        assert "from 5 dice" in builder.text


def test_a_tray_that_does_not_show_has_ways_on(home):
    with building(home, BARE) as builder:
        builder.reach_the_aim()
        builder.press(CONFIRM)
        builder.throw_until_taken()
        assert "The tray was not found" in builder.text and "edge" in builder.text
        builder.choose("Use no tray")
        assert builder.top.rig.shape == "none"
        builder.press(UNDO)
        builder.choose("Draw the outline", "Done")
        assert "must not be moved" in builder.text
        builder.press(CONFIRM)
        assert Rig.load(home / "rig.json").fixed


def test_pictures_with_no_dice_are_refused_for_that(home):
    with building(home, GOOD) as builder:
        builder.look()
        builder.press(CONFIRM)
        builder.player.collect()
        builder.look()
        assert "No dice are in view" in builder.text
        builder.press(CONFIRM)
        for _ in range(3):
            builder.look()
            builder.press(MENU)
        builder.press(CONFIRM)
        assert "No die can be made out" in builder.text
        builder.choose("Aim again")
        builder.step(after=5)
        builder.step(after=5)
        assert "Waiting for the camera" in builder.text
        builder.press(UNDO, UNDO)
        assert not builder.app.stack.covered
