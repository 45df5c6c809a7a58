"""Every throw counts once, when it has truly stopped."""

from dataclasses import replace
from itertools import cycle

import pytest
from support.sitting import SMALL, Sitting

from hardware.simulator import Scene
from hardware.simulator.render import Light, plain_style
from hardware.simulator.render.arrays import heading
from vision.follow import Question, Throw
from vision.follow.evidence import FATES
from vision.follow.judge import Chances, judge


@pytest.fixture
def d12():
    return Sitting("d12", 1)


def test_the_same_number_on_the_same_spot_counts_again(d12):
    first, second = d12.counted(), d12.counted(twist="same", at_once=True)
    assert first.reading.dice == second.reading.dice


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_die_picked_up_and_thrown_at_once_counts(d12, by_hand):
    d12.counted()
    d12.counted(at_once=True, by_hand=by_hand)


@pytest.mark.parametrize("twist", ["spin", "rock"])
def test_a_die_that_is_slow_to_settle_is_read_once_it_has(d12, twist):
    d12.counted(twist=twist)


def test_a_die_at_rest_whose_lean_is_read_otherwise_each_time_is_still_called(d12):
    steady, tilts = d12.reader.read_at, cycle([30, 0])
    d12.reader.read_at = lambda *given: [replace(die, status="unsure", tilt_deg=next(tilts)) for die in steady(*given)]
    truth, (throw,) = d12.roll()
    assert (throw.values, throw.reading.verdict) == (truth.values, "unsure")


@pytest.mark.parametrize("fps", [8, 25, 60])
def test_any_frame_rate(fps):
    Sitting("d12", 1, fps=fps).counted()


def test_a_slow_machine_drops_frames_and_still_counts_the_throw():
    sitting, sightings = Sitting("d6", 5, fps=30), []
    truth = sitting.player.roll("d6", 5)
    while sitting.camera.busy:
        sightings += sitting.see()
        sitting.camera.skip(0.15)
    sitting.check(truth, sightings)


def test_without_a_rig():
    sitting = Sitting("d6", 2, Scene.overhead(height_mm=330, size=(480, 360)), rig=False)
    sitting.counted()
    sitting.player.slide()
    assert sitting.watch() == []
    sitting.counted(by_hand=True)


def test_a_die_that_differs_from_the_felt_only_in_brightness(d12):
    d12.player.styles["d12"] = plain_style(
        "d12", body=SMALL.box.felt.mean(axis=(0, 1)) / 255 * 0.65, ink=(0.1, 0.2, 0.05)
    )
    d12.counted()


@pytest.mark.parametrize("camera_on_box", [False, True])
def test_a_throw_straight_after_the_box_is_turned(d12, camera_on_box):
    d12.counted()
    d12.player.camera_on_box, d12.player.bearing_deg = camera_on_box, 180
    d12.player.turn_box(90)
    d12.player.wait(-0.5)
    pose = d12.counted(at_once=True).reading.pose
    assert abs(pose.heading_deg) == pytest.approx(0 if camera_on_box else 90, abs=3)


def test_a_doubtful_face_is_read_again(d12):
    truthful, reads = d12.reader.read_at, []

    def misread_at_first(*arguments):
        reads.extend(dice := truthful(*arguments))
        blurred = [replace(die, value=1, confidence=0.6, odds=(0.6, 0.4) + (0,) * 10) for die in dice]
        return blurred if len(reads) == 1 else dice

    d12.reader.read_at = misread_at_first
    _, (throw,) = d12.roll(values=[2])
    assert (throw.values, throw.reading.verdict, len(reads) >= 2) == ((2,), "ok", True)


@pytest.mark.parametrize("foul", ["cocked", "outside"])
def test_a_foul_is_called_and_thrown_again(d12, foul):
    _, (throw,) = d12.roll(foul=foul)
    assert isinstance(throw, Throw) and throw.reading.verdict == "reroll"
    assert ([die.status for die in throw.reading.dice], throw.reading.missing) == ([foul], 0)
    d12.check(d12.player.roll_again(), d12.watch())


@pytest.mark.parametrize(("idle_s", "asked"), [(1.3, []), (4, ["missing"])])
def test_a_die_that_seems_to_fly_as_it_is_picked_up_is_asked_about_only_if_no_throw_follows(monkeypatch, idle_s, asked):
    def fooled(case):
        gone = case.earlier and not case.dice
        return Chances(0.99, dict.fromkeys(FATES, 0.01) | {"unseen": 0.97}, []) if gone else judge(case)

    monkeypatch.setattr("vision.follow.watcher.judge", fooled)
    d12 = Sitting("d12", 1)
    d12.counted()
    d12.player.collect()
    d12.player.wait(idle_s)
    assert [each.kind for each in d12.watch()] == asked
    d12.counted()


def test_a_die_that_flies_out_is_usually_called_and_otherwise_asked_about(d12):
    told = []
    for _ in range(3):
        _, (said,) = d12.roll(foul="lost")
        assert (said.reading.dice, said.reading.missing) == ((), 1)
        told.append(said.reading.verdict if isinstance(said, Throw) else said.kind)
        d12.check(d12.player.roll_again(), d12.watch())
    assert told.count("reroll") >= 2 and set(told) <= {"reroll", "missing"}


def test_a_leaning_die_that_falls_flat_by_itself_counts(d12):
    d12.roll(foul="cocked")
    d12.check(d12.player.topple(), d12.watch())


def test_a_die_snatched_before_it_was_read_is_asked_about(d12):
    _, (question,) = d12.roll(twist="snatch")
    assert question.kind == "snatched" and "verdict" not in question.as_json()
    d12.counted()


def test_an_extra_die_is_asked_about(d12):
    truth, (question,) = d12.roll(values=[7], twist="extra")
    assert isinstance(question, Question) and question.kind == "extra" and truth.values in question.options


def test_a_second_die_that_lands_just_after_the_call_is_one_too_many(d12):
    d12.player.pause_s = 0.3
    d12.counted(values=[7])
    d12.watcher.await_roll("d12", 1)
    d12.player.pause_s = 1
    d12.player.roll("d12", 2, keep=[7], values=[3], at_once=True)
    (question,) = d12.watch()
    assert (question.kind, sorted(question.options)) == ("extra", [(3,), (7,)])


def test_a_throw_keeps_its_picture_and_the_moments_before(d12):
    throw = d12.counted()
    assert throw.picture.shape == (480, 640, 3)
    assert len({moment.tobytes() for moment in throw.moments}) == 4


def test_a_throw_at_the_very_end_of_footage_is_not_lost(d12):
    truth = d12.player.roll("d12", 1, foul="cocked")
    while d12.camera.moment.t < truth.t + 0.5:
        assert d12.see() == []
    assert [throw.reading.verdict for throw in d12.watcher.finish()] == ["reroll"]


def test_banded_still_dice_settle(d12):
    d12.player.flicker(4, meanwhile=True)
    d12.counted()


@pytest.mark.parametrize("azimuth", [0, 90, 180, 270])
def test_hard_side_light_never_changes_a_value(azimuth):
    scene = replace(Scene(), light=Light(heading(azimuth, 60), ambient=0.25, softness=0.03))
    sitting = Sitting("d6", 5, scene, seed=1, fps=8, real_reader=True)
    truth, (throw,) = sitting.roll()
    assert len(throw.reading.dice) == 5
    assert throw.reading.verdict == "unsure" or tuple(sorted(throw.values)) == truth.values
