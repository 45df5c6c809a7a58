"""What real hands and cheap cameras do, on the table with real physics."""

import numpy as np
import pytest
from support.sitting import SMALL, Sitting

from hardware.simulator import Scene
from hardware.simulator.physics import Habits, PhysicsCamera
from hardware.simulator.physics.painter import PhysicsPainter
from hardware.simulator.physics.script import Motion
from vision.follow import Throw

STEADY = Habits(fps=12)
SHAKY = Habits(fps=12, unevenness=0.5, sway=0.004, auto_exposure=True)


def fair(sitting, keep=(), **how):
    """Throw, and again after any foul that physics brings. Checks that the fair throw counts."""
    truth, sightings = sitting.roll(keep, **how)
    while truth.foul:
        sitting.player.wait(1.5)
        sitting.watch()
        truth, sightings = sitting.player.roll_again(), sitting.watch()
    sitting.player.wait(0.6)
    return sitting.check(truth, sightings + sitting.watch(), within=1.5)


@pytest.mark.parametrize("style", ["drop", "toss", "lob", "dribble", "cup"])
def test_every_way_of_throwing_counts_under_a_shaky_camera(style):
    sitting = Sitting("d6", 5, habits=SHAKY)
    sitting.player.style = style
    fair(sitting)


@pytest.mark.parametrize(("style", "prop"), [("tower", "stand_tower"), ("cup", "stand_cup"), ("slam", "stand_cup")])
@pytest.mark.parametrize(("die", "count"), [("d6", 5), ("d12", 1)])
def test_a_tower_or_a_cup_that_stands_by_gives_one_throw_each_time(die, count, style, prop):
    sitting = Sitting(die, count, habits=STEADY)
    getattr(sitting.player, prop)()
    sitting.player.style, sitting.player.lingering = style, 0
    for at_once in (False, True):
        sitting.watcher.await_roll(die, count)
        truth, sightings = sitting.roll(at_once=at_once)
        sitting.player.wait(1)
        (sighting,) = sightings + sitting.watch()
        assert truth.foul or tuple(sorted(die.value for die in sighting.reading.dice)) == truth.values


@pytest.mark.parametrize("gathering", ["sweep", "swipe"])
@pytest.mark.parametrize("seed", range(3))
def test_a_die_that_is_rolled_along_the_floor_to_be_picked_up_is_not_scored(gathering, seed):
    sitting = Sitting("d12", 1, seed=seed, habits=STEADY)
    sitting.player.style = "lob"
    fair(sitting)
    sitting.player.gathering = gathering
    truth, sightings = sitting.roll()
    assert [each.values for each in sightings if each.reading.verdict == "ok"] == ([] if truth.foul else [truth.values])


@pytest.mark.parametrize("seed", range(3))
def test_a_bumped_table_throws_nothing(seed):
    sitting = Sitting("d6", 5, seed=seed, habits=STEADY)
    sitting.watcher.await_roll("d6", 5, fair(sitting).values)
    before = [die.position for die in sitting.player.showing]
    sitting.player.bump_table()
    assert any((die.position != was).any() for die, was in zip(sitting.player.showing, before, strict=True))
    assert not any(isinstance(each, Throw) for each in sitting.watch())


@pytest.mark.parametrize(("seat_deg", "side"), [(90, 0), (0, 90), (270, 180), (180, 270)])
def test_a_throw_says_which_side_its_arm_came_from(seat_deg, side):
    sitting = Sitting("d12", 1, habits=STEADY)
    sitting.player.bearing_deg, sitting.player.style = seat_deg, "toss"
    assert abs((fair(sitting).reading.as_json()["side"] - side + 180) % 360 - 180) < 40


@pytest.mark.parametrize("rig", [True, False])
def test_a_swaying_camera_throws_nothing(rig):
    sitting = Sitting("d6", 5, rig=rig, habits=SHAKY)
    fair(sitting)
    sitting.player.wait(4)
    assert (sitting.watch(), sitting.notices) == ([], [])


def test_one_die_is_thrown_among_four_keepers():
    sitting = Sitting("d6", 5, habits=STEADY)
    first = fair(sitting).values
    sitting.watcher.await_roll("d6", 5, first)
    sitting.player.style = "lob"
    assert sum(die.kept for die in fair(sitting, first[:4], at_once=True).reading.dice) == 4


def test_a_hand_that_is_back_in_a_fifth_of_a_second_loses_nothing():
    sitting = Sitting("d6", 5, habits=STEADY)
    sitting.player.style, sitting.player.pause_s = "toss", 0
    truth = sitting.player.roll("d6", 5)
    sitting.player.collect()
    sitting.check(truth, sitting.watch(), within=1)


def test_a_hand_in_the_first_frame_leaves_no_ghost():
    sitting = Sitting("d12", 1, habits=STEADY)
    sitting.watcher.pause()
    sitting.player.hover()
    sitting.camera.skip(0.6)
    sitting.see()
    assert sitting.camera.cover.any()
    sitting.watcher.resume()
    fair(sitting)


def test_a_hand_that_rests_in_view_holds_nothing_up():
    sitting = Sitting("d12", 1, rig=False, habits=STEADY)
    sitting.player.rest_hand()
    fair(sitting)


def test_a_die_at_the_edge_of_the_picture_counts():
    sitting = Sitting("d6", 2, Scene.overhead(height_mm=290, size=(640, 480)), rig=False)
    throw = sitting.counted(twist="corner")
    assert min(min(die.x, 640 - die.x, die.y, 480 - die.y) / die.size for die in throw.reading.dice) < 2.5


@pytest.mark.parametrize("seed", range(4))
def test_a_die_that_is_set_down_is_offered_or_asked_about_but_never_counted(seed):
    sitting = Sitting("d12", 1, seed=seed, habits=STEADY)
    sitting.player.place("d12", [12])
    sitting.player.wait(1)
    questions = sitting.watch()
    assert not any(isinstance(each, Throw) for each in questions)
    assert [each.options[0] for each in questions] + [each.values for each in sitting.notices] == [(12,)]


def test_a_flight_that_the_cup_hides_counts():
    sitting = Sitting("d6", 5, habits=Habits(fps=2))
    sitting.player.style = "cup"
    fair(sitting)


def test_a_die_that_flies_out_is_called_for_a_re_roll_unless_it_was_only_a_blur():
    verdicts = []
    for seed in range(5):
        sitting = Sitting("d12", 1, seed=seed, habits=Habits(fps=20))
        sitting.player.roll("d12", 1, foul="lost")
        sitting.player.wait(1)
        (sighting,) = sitting.watch()
        verdicts.append(sighting.reading.verdict)
    assert "ok" not in verdicts and verdicts.count("reroll") >= 3


def test_a_seed_fixes_a_throw_and_the_dice_show_what_it_says():
    cameras = [PhysicsCamera(SMALL, seed) for seed in (1, 1, 2)]
    first, again, other = (camera.player.roll("d6", 5) for camera in cameras)
    assert first == again != other
    assert tuple(sorted(die.value for die in cameras[0].player.showing)) == first.values


def test_a_die_that_has_flown_behind_the_camera_is_not_drawn():
    camera, painter = PhysicsCamera(SMALL), PhysicsPainter(320, True)
    camera.player.roll("d6", 1)
    die = camera.player.showing[0]
    behind = Motion(die.moved(2 * SMALL.view.position - die.position), np.array([150.0, 150, 0]), 0.5)
    empty = camera.instant._replace(lying=(), moving=(), hands=(), cups=())
    assert (painter.paint(empty._replace(moving=(behind,)))[0] == painter.paint(empty)[0]).all()
