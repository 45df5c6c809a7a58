from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from support.app import CONFIRM, DOWN, MENU, UNDO, UP
from support.builder import building

from calibration import Rig
from hardware.render import Sensor
from hardware.simulator import Scene, SimulatedCamera
from station.ui.toolkit.inputs import Tap
from vision.training.snapshots import snapshot, true_dice
from vision.training.tables import true_rig
from vision.verdict import decide

GOOD = Scene.overhead()
SMALL = Scene.overhead(300, (640, 480), aside_mm=(0, 0))  # quick, and good enough to pass


class Nameless(SimulatedCamera):
    """A USB camera, which does not know its lens."""

    @property
    def info(self):
        return replace(super().info, fov_deg=None)


class Fogged(SimulatedCamera):
    def read(self):
        frame = super().read()
        return replace(frame, image=np.full_like(frame.image, 120))


@pytest.fixture
def true_eyes(monkeypatch):
    def reader_for(host, rig, die):
        def read(image, expect):
            camera = host.camera
            dice = true_dice(camera.player.pieces, camera.moment.t, snapshot(camera))
            return decide(list(dice.values()), expect, rig.pose)

        return SimpleNamespace(read=read)

    monkeypatch.setattr("station.ui.wizard.rolls.reader_for", reader_for)


def answer(builder, *buttons):
    for button in buttons:
        builder.roll_as_asked()
        builder.press(button)


def redo(builder):
    """From a game to the test rolls."""
    builder.press(MENU)
    builder.choose("Settings", "Set up the camera", "Camera and box", "Dice", "These are right")
    builder.look()
    builder.press(CONFIRM, CONFIRM)


def test_a_good_rig_from_the_first_start_to_the_first_roll(home):
    with building(home, GOOD) as builder:
        builder.reach_the_aim()
        assert "That is a good view" in builder.text
        builder.press(CONFIRM)
        assert "Camera 47 cm over the felt" in builder.text
        builder.press(CONFIRM)
        while builder.top.title == "Test rolls":
            builder.roll_as_asked()
            if builder.labels.get(CONFIRM) == "Right" and not builder.top.trial.propped:
                truth = sorted(die.value for die in builder.camera.moment.dice)
                assert f"It reads {' '.join(map(str, truth))}." in builder.text
            builder.press(CONFIRM if CONFIRM in builder.labels else MENU)
        assert "The set-up has passed" in builder.text
        assert not (home / "rig.json").exists()
        builder.choose("Use this set-up")
        assert Rig.load(home / "rig.json").pose.camera_mm == pytest.approx((12, -20, 470), abs=3)

        builder.player.collect()
        builder.start()
        builder.look(3)
        thrown = builder.player.roll("d12", 1)
        while builder.camera.busy:
            builder.app.feed.take(builder.camera.read())
        builder.step()
        assert [move.dice for _, move in builder.match.history] == [thrown.values]


@pytest.mark.parametrize(
    ("scene", "advice"),
    [
        (Scene.overhead(850), "The dice look small. Lower the camera by about"),
        (replace(GOOD, sensor=Sensor(blur_px=4)), "The picture is out of focus"),
        (replace(GOOD, glare=(0.33, 0.5, 0.12, 150)), "Light glares off the left of the box"),
        (Scene.overhead(230), "The box is cut off. Raise the camera"),
        (GOOD.with_box(centre=(0, 150)), "The box is cut off"),
        (replace(GOOD, sensor=Sensor((0.15, 0.15, 0.15))), "Add light"),
        (GOOD.with_box(size_mm=(305, 170)), "shaped like 305 by 170 mm"),
    ],
    ids=["too high", "blurred", "glaring", "too low", "cut off", "dark", "another box"],
)
def test_a_bad_rig_gets_the_right_advice_until_it_is_mended(home, scene, advice):
    with building(home, scene) as builder:
        builder.reach_the_aim()
        assert advice in builder.text
        assert builder.labels.get(CONFIRM) != "Next"
        builder.camera.scene = GOOD
        builder.look()
        assert "That is a good view" in builder.text


def test_good_rolls_do_not_pass_a_poor_picture(home, true_eyes):
    with building(home, replace(SMALL, glare=(0.5, 0.5, 0.2, 150))) as builder:
        builder.reach_the_aim("one d12")
        builder.press(CONFIRM, CONFIRM)
        answer(builder, CONFIRM, CONFIRM, CONFIRM)
        assert "has not passed" in builder.text
        assert "Light glares" in builder.text
        assert builder.top.score.points < 50
        builder.choose("Use it anyway")
        assert builder.app.rig


def test_mid_game_the_old_rig_stays_until_a_new_one_passes(home, true_eyes):
    old = true_rig(SMALL)
    with building(home, SMALL, old) as builder:
        builder.start()
        builder.roll(7)
        builder.camera.scene = Scene.overhead(315, (640, 480))
        redo(builder)
        answer(builder, CONFIRM, DOWN, CONFIRM)
        assert "It got these wrong: d12 in a corner." in builder.text
        assert "anyway" not in builder.text
        builder.choose("Test again")
        builder.press(MENU, MENU, MENU)
        assert "At least 2 test rolls" in builder.text
        builder.choose("Keep the old set-up")
        assert builder.app.rig is old
        assert not (home / "rig.json").exists()

        builder.app.stack.clear()
        redo(builder)
        answer(builder, CONFIRM, CONFIRM, CONFIRM)
        builder.choose("Use this set-up")
        assert builder.app.rig.pose.camera_mm[2] == pytest.approx(315, abs=3)
        assert [move.dice for _, move in builder.match.history] == [(7,)]


def test_a_roll_is_judged_once_and_only_as_what_was_asked_for(home, true_eyes):
    with building(home, SMALL) as builder:
        builder.reach_the_aim("one d12")
        builder.press(CONFIRM, CONFIRM)
        answer(builder, CONFIRM)
        builder.look(2)
        assert "Move the dice" in builder.text
        assert CONFIRM not in builder.labels
        builder.press(MENU)
        builder.player.place("d12", [4])
        builder.look(2)
        assert "It takes the die to be flat" in builder.text
        assert CONFIRM not in builder.labels


def test_another_size_of_box_is_entered_by_buttons(home):
    with building(home, SMALL.with_box(size_mm=(283, 200))) as builder:
        builder.reach_the_aim()
        builder.press(UNDO)
        builder.choose("Box length")
        builder.press(DOWN, DOWN, MENU, DOWN, DOWN, CONFIRM)
        builder.choose("Box width")
        builder.type("9999")
        builder.press(CONFIRM)
        assert "2000 mm" in builder.text
        builder.type("200")
        builder.press(CONFIRM)
        builder.choose("These are right")
        builder.look()
        builder.press(CONFIRM)
        assert builder.top.rig.box_mm == pytest.approx((283, 200), abs=1.5)


def test_corners_are_set_by_hand_on_a_box_that_cannot_be_seen(home):
    true_corners = SMALL.view.project(SMALL.box.outline())[::-1]
    with building(home, SMALL, camera=Fogged) as builder:
        builder.reach_the_aim()
        assert "No box is in sight" in builder.text
        builder.press(MENU)
        for index, wanted in enumerate(np.ravel(true_corners)):
            for stride in (16, 3.2):
                presses = round((wanted - builder.top.corners.flat[index]) / stride)
                builder.press(*[DOWN if presses > 0 else UP] * abs(presses), MENU)
            builder.press(CONFIRM)
        assert "must not be moved" in builder.text
        assert builder.top.rig.pose.camera_mm[2] == pytest.approx(300, abs=4)

        builder.press(UNDO)
        builder.step(Tap(0.3, 0.4))
        assert builder.top.corners[3] == pytest.approx((300, 235), abs=40)


def by_height(builder):
    builder.choose("Measure the height")
    builder.type("290")
    builder.press(CONFIRM)


def by_angle(builder):
    builder.choose("Enter the angle")
    builder.type("80")
    builder.press(CONFIRM)


def by_tilting(builder):
    builder.choose("Tilt the box")
    builder.camera.scene = Scene.overhead(290, (640, 480), 80, aside_mm=(70, 0))
    builder.look(2)
    builder.press(CONFIRM)


@pytest.mark.parametrize("settle", [by_height, by_angle, by_tilting])
def test_an_unknown_lens_is_measured(home, settle):
    scene = Scene.overhead(290, (640, 480), 80, aside_mm=(0, 0))
    with building(home, replace(scene, view=replace(scene.view, distortion=-0.08)), camera=Nameless) as builder:
        builder.reach_the_aim()
        builder.press(CONFIRM, CONFIRM)
        settle(builder)
        lens = builder.top.rig.lens
        assert lens.fov_deg == pytest.approx(80, abs=1)
        assert lens.distortion == pytest.approx(-0.08, abs=0.02)
        builder.press(CONFIRM)
        assert builder.top.title == "Test rolls"


def test_a_silent_camera_is_shown_and_back_leads_out(home):
    with building(home, SMALL) as builder:
        builder.reach_the_aim()
        builder.step(after=5)
        assert "Waiting for the camera" in builder.text
        builder.press(UNDO, UNDO, UNDO, UNDO)
        assert not builder.app.stack.covered
