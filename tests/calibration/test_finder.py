from dataclasses import replace

import numpy as np
import pytest

from calibration import BoxFinder, RigError, calibrate, find_box
from calibration.tray.follow import find_tray
from hardware.simulator.render import Sensor
from vision.training.tables import true_rig


def assert_found(scene, rig, pose):
    assert pose
    degrees, mm = scene.error(rig, pose)
    assert degrees < 1
    assert mm < 2


@pytest.mark.parametrize(
    ("centre", "angle"), [((0, 0), 0), ((2, -2), 0.5), ((60, 10), 20), ((-25, 5), 88), ((0, 0), 135)]
)
def test_the_box_is_found_wherever_it_is_put(scene, rig, centre, angle):
    moved = scene.with_box(centre=centre, angle_deg=angle)
    picture = moved.photo(dice=5)
    assert_found(moved, rig, find_box(picture, rig))
    assert_found(moved, rig, find_box(picture, rig, rig.pose))


@pytest.mark.parametrize(
    ("centre", "angle", "searched"),
    [((0, 0), 0, False), ((4, -3), 0.5, False), ((14, 0), 0, True), ((0, 25), 0, True), ((0, 0), 12, True)],
)
def test_only_a_box_that_has_gone_far_is_searched_for_again(scene, rig, empty, monkeypatch, centre, angle, searched):
    finder, searches, moved = BoxFinder(), [], scene.with_box(centre=centre, angle_deg=angle)
    last = finder.find(empty, rig, None)
    monkeypatch.setattr("calibration.finder.find_tray", lambda *given: searches.append(given) or find_tray(*given))
    assert_found(moved, rig, finder.find(moved.photo(seed=2, dice=5), rig, last))
    assert bool(searches) == searched


def test_a_box_that_is_taken_away_is_missed_at_once(scene, rig, empty):
    finder = BoxFinder()
    assert not finder.find(scene.with_box(centre=(900, 0)).photo(), rig, finder.find(empty, rig, None))


def test_a_bumped_camera_in_dimmer_light(scene, rig):
    bumped = replace(scene.seen_from((45, -20, 462), (15, 10, 0), roll_deg=4), sensor=Sensor((0.4, 0.5, 0.6)))
    assert bumped.error(rig, find_box(bumped.photo(), rig, rig.pose))[1] < 3  # its tilt is left for the dice to tell


def test_an_arm_over_the_box_does_not_move_it(scene, rig):
    assert_found(scene, rig, find_box(scene.photo(seed=1, dice=5, hand=True), rig, rig.pose))


def test_the_hint_says_which_way_round_the_box_is(scene, rig, empty):
    turned = rig.pose.moved(turn_deg=170)
    assert abs(find_box(empty, rig, turned).motion_from(rig.pose)[1]) == pytest.approx(180, abs=0.5)


def test_a_box_whose_floor_hardly_differs_from_its_walls_is_found_by_its_rim(scene):
    dark = scene.dressed(felt=(35, 45, 25), walls=(28, 28, 28), table=(50, 50, 230)).with_box(wall_mm=55)
    rig, moved = calibrate(dark.photo(), fov_deg=dark.fov_deg), dark.with_box(centre=(50, 5), angle_deg=33)
    assert_found(moved, rig, find_box(moved.photo(dice=5), rig))


def test_strong_edges_in_a_small_picture_are_not_crossed_at_a_slant(scene):
    stark = scene.overhead(size=(640, 480)).dressed(felt=(80, 180, 60), walls=(15, 25, 12), table=(225, 215, 250))
    stark = stark.with_box(wall_mm=30, rim_mm=3)
    rig, bumped = true_rig(stark), stark.seen_from((14, -20, 470), (8, 3, 0))
    assert_found(bumped, rig, find_box(bumped.photo(), rig, rig.pose))


def test_no_box_is_made_up(scene, rig, empty):
    bare = replace(scene, tabletop=replace(scene.tabletop, box=None)).photo()
    mostly_out = scene.with_box(centre=(330, 0)).photo()
    for picture in (bare, mostly_out, np.zeros_like(empty)):
        assert find_box(picture, rig, rig.pose) is None


def test_a_picture_from_another_camera_is_refused(rig):
    with pytest.raises(RigError, match="800x600 pictures and this one is 640x360"):
        find_box(np.zeros((360, 640, 3), np.uint8), rig)
