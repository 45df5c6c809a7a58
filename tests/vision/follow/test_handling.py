"""Nothing but a throw counts."""

import numpy as np
import pytest
from support.sitting import Sitting

from calibration import RigError
from hardware.simulator.paths import tumbling
from hardware.simulator.render import resting
from vision.follow import Question
from vision.training.tables import random_table

ACTS = {
    "a hand hovers": lambda player: player.hover(),
    "a hand covers the die": lambda player: player.cover(),
    "the cup hovers": lambda player: player.hover_cup(),
    "slid under the hand": lambda player: player.slide(pinching=False),
    "slid in the fingertips": lambda player: player.slide(pinching=True),
    "the box is turned": lambda player: player.turn_box(180, rattle=False),
    "the die skids as the box is turned": lambda player: player.turn_box(90, rattle=True),
    "the box is shifted": lambda player: player.shift_box(),
    "the light changes": lambda player: player.change_light(),
    "the light flickers": lambda player: player.flicker(),
    "the lens refocuses": lambda player: player.refocus(),
}


@pytest.fixture
def thrown():
    sitting = Sitting("d12", 1)
    sitting.watcher.await_roll("d12", 1)
    sitting.counted(values=[9])
    return sitting


@pytest.mark.parametrize("act", ACTS)
def test_a_disturbance_counts_nothing_and_the_next_throw_counts(thrown, act):
    ACTS[act](thrown.player)
    assert (thrown.watch(), thrown.notices) == ([], [])
    thrown.counted()


def test_a_bumped_camera_counts_nothing_and_at_most_offers_the_die(thrown):
    thrown.player.bump_camera()
    assert thrown.watch() == [] and all(notice.values == (9,) for notice in thrown.notices)
    thrown.counted()


def test_a_die_that_the_reader_loses_while_out_of_focus_was_not_thrown_when_it_is_found(thrown):
    sharp_sighted = thrown.reader.read_at
    thrown.reader.read_at = lambda *given: [] if thrown.camera.moment.haze.blur_px else sharp_sighted(*given)
    thrown.player.refocus(3)
    assert thrown.watch() == []


def test_an_empty_box_is_turned():
    sitting = Sitting("d12", 1)
    sitting.player.turn_box(-90)
    assert sitting.watch() == [] and not any(notice.values for notice in sitting.notices)


def test_a_die_set_down_by_hand_is_offered_but_not_counted():
    def told(seed):
        sitting = Sitting("d12", 1, seed=seed)
        sitting.player.place("d12", [12])
        asked = [(question.kind, *question.options) for question in sitting.watch()]
        return asked + [(notice.kind, notice.values) for notice in sitting.notices]

    offered, asked = [("placed", (12,))], [("moved", (12,))]
    tables = [told(seed) for seed in range(5)]
    assert offered in tables and all(each in (offered, asked) for each in tables)


def test_a_die_turned_over_after_it_was_read_changes_nothing(thrown):
    thrown.player.turn_over()
    assert thrown.watch() == []
    assert [notice.text for notice in thrown.notices] == ["A die was turned over. It still counts as 9."]
    assert [(notice.kind, notice.counts_as) for notice in thrown.notices] == [("turned", 9)]


def test_a_die_that_tips_over_when_the_table_is_bumped_was_not_thrown(thrown):
    piece, start = thrown.player.pieces[0], thrown.player.t
    tipped = resting(piece.last.style, 4, piece.last.position * 0.7, 0, piece.last.size_mm)
    piece.move(start, start + 0.6, tumbling(np.random.default_rng(0), [piece.last.position], tipped))
    thrown.player.wait(2)
    assert thrown.watch() == []
    assert [notice.text for notice in thrown.notices] == ["A die was turned over. It still counts as 9."]


def test_dice_collected_one_by_one():
    sitting = Sitting("d6", 5)
    sitting.counted()
    sitting.player.collect(pause_s=0.6)
    assert (sitting.watch(), sitting.notices) == ([], [])


def test_a_die_held_still_and_then_nudged(thrown):
    thrown.player.dangle(3)
    thrown.player.nudge()
    assert thrown.watch() == [] and all(notice.values == (9,) for notice in thrown.notices)


def test_a_box_that_is_taken_away_and_put_back_is_no_throw(thrown):
    thrown.player.remove_box()
    thrown.player.wait(1.5)
    assert (thrown.watch(), [notice.kind for notice in thrown.notices]) == ([], ["box-lost"])
    thrown.player.shift_box()
    thrown.player.wait(0.5)
    asked, (first, *offered) = thrown.watch(), thrown.notices
    assert first.kind == "box-found" and [each.kind for each in asked + offered] in ([], ["moved"], ["placed"])
    thrown.counted()


def test_a_throw_during_a_pause_is_ignored_unless_asked_for(thrown):
    thrown.watcher.pause()
    assert thrown.roll(values=[4])[1] == []
    thrown.watcher.resume()
    thrown.player.wait(1)
    assert thrown.watch() == []
    thrown.watcher.glance()
    thrown.player.wait(0.2)
    assert [(question.kind, question.options) for question in thrown.watch()] == [("lying", ((4,),))]


def test_frames_from_another_camera_are_refused(thrown):
    with pytest.raises(RigError, match="another camera"):
        thrown.watcher.see(thrown.camera.read().image[:400], 99)


def test_a_die_that_shows_up_as_a_box_with_its_camera_stops_turning_is_not_thrown():
    scene, style = random_table(np.random.default_rng([105, True]), "d6")
    sitting = Sitting("d6", 1, scene, 105, 12, real_reader=True)
    sitting.player.styles["d6"], sitting.player.camera_on_box = style, True
    sitting.player.roll("d6", 1)
    assert len(sitting.watch()) == 1
    sitting.player.bearing_deg = 90
    sitting.player.turn_box()
    assert all(isinstance(each, Question) and each.kind in ("moved", "handled") for each in sitting.watch())
