import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.rigs import Scene

from calibration import Lens, Rig
from calibration.advice import Grade, judge, judge_light
from calibration.quality import blur_px, thumbnail
from hardware.simulator.render import Light, Sensor
from hardware.simulator.render.arrays import heading

GOOD = Scene.overhead()


def rig_of(scene):
    return Rig(Lens(scene.view.size, scene.view.focal), scene.box.size_mm, 16, scene.pose, 35, 6)


def faults(scene, **photo):
    return {check.name: check for check in judge(scene.photo(**photo), rig_of(scene)) if check.grade < Grade.GOOD}


def centimetres(check):
    return int(re.search(r"about (\d+) cm", check.advice)[1])


def test_a_good_rig_has_no_fault_even_with_dice_in_the_box():
    assert faults(GOOD, dice=5) == {}


def test_doing_as_advised_mends_a_camera_that_is_too_high():
    (check,) = faults(Scene.overhead(800)).values()
    assert (check.name, check.grade) == ("Detail", Grade.POOR)
    assert "Lower the camera" in check.advice
    assert faults(Scene.overhead(800 - 10 * centimetres(check))) == {}


def test_doing_as_advised_makes_room_to_turn_the_box():
    (check,) = faults(Scene.overhead(340)).values()
    assert (check.name, check.grade) == ("View", Grade.FAIR)
    assert "Raise the camera" in check.advice
    assert "View" not in faults(Scene.overhead(340 + 10 * centimetres(check)))


@pytest.mark.parametrize(
    ("scene", "name", "grade", "words"),
    [
        (GOOD.with_box(centre=(0, 110)), "View", Grade.POOR, "cut off. Slide it to the middle"),
        (Scene.overhead(290, (640, 480)), "Detail", Grade.FAIR, "a camera with more pixels"),
        (Scene.overhead(290, (640, 480)), "View", Grade.FAIR, "Do not turn the box"),
        (Scene.overhead(430, aside_mm=(0, -250)), "Angle", Grade.POOR, "A wall hides 12 mm"),
        (Scene.overhead(440, aside_mm=(140, 0)), "Angle", Grade.FAIR, "straight down"),
        (replace(GOOD, sensor=Sensor(blur_px=3.5)), "Focus", Grade.POOR, "out of focus"),
        (replace(GOOD, glare=(0.68, 0.33, 0.12, 150)), "Glare", Grade.POOR, "off the top right"),
        (replace(GOOD, sensor=Sensor((0.2, 0.2, 0.2))), "Light", Grade.POOR, "Add light"),
        (replace(GOOD, sensor=Sensor((3, 3, 3))), "Light", Grade.POOR, "washed out"),
        (replace(GOOD, light=Light(heading(90, 60), 0.05)), "Light", Grade.FAIR, "deep shadow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_gets_its_advice(scene, name, grade, words):
    check = faults(scene)[name]
    assert check.grade is grade
    assert words in check.advice


@pytest.mark.parametrize("level", [25, 215])
def test_black_or_white_felt_is_neither_darkness_nor_glare(level):
    assert faults(GOOD.with_box(felt=np.full((64, 64, 3), level, np.uint8))) == {}


def test_blur_is_measured(empty, rig):
    assert blur_px(empty, rig) < 0.7
    assert blur_px(cv2.GaussianBlur(empty, (0, 0), 2), rig) == pytest.approx(2, abs=0.5)
    assert blur_px(np.full_like(empty, 90), rig) is None


def test_rolling_bands_are_flicker_but_a_waved_hand_is_not(empty):
    rows = np.arange(len(empty))[:, None, None]
    banded = [thumbnail((empty * (0.85 + 0.15 * np.sin(rows / 40 + 2 * frame))).astype(np.uint8)) for frame in range(6)]
    waved = [thumbnail(cv2.circle(empty.copy(), (100 * frame, 300), 110, (150, 170, 220), -1)) for frame in range(6)]
    assert "flickers" in judge_light(empty, banded).advice
    assert judge_light(empty, waved).grade is Grade.GOOD
