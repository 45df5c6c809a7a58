"""A rig that was made from dice, in play."""

from dataclasses import replace

import pytest
from support.sitting import Sitting
from support.trays import HEXAGON, outline_error_mm, thrown, tilt_error_deg

from hardware.simulator import Scene
from vision.follow import Watcher
from vision.table.survey import survey


@pytest.fixture(scope="module")
def rig():
    return survey([thrown(HEXAGON)[0]])


def sitting_at(scene, rig):
    sitting = Sitting("d6", 5, scene, fps=6, real_reader=True)
    sitting.watcher = Watcher("d6", 5, rig)
    sitting.player.wait(0.4)
    sitting.watch()
    return sitting


def test_a_throw_makes_the_rig_surer(rig):
    sitting = sitting_at(HEXAGON, rig)
    sitting.counted(within=1.5)
    now = sitting.watcher.rig
    assert len(now.flat_dice) > len(rig.flat_dice) and now.tilt_doubt_deg < rig.tilt_doubt_deg
    assert tilt_error_deg(HEXAGON, now.pose) < 2 and outline_error_mm(HEXAGON, now, now.pose) < 8
    assert sitting.notices == []


def test_dice_well_inside_a_lost_tray_count(rig):
    sitting = sitting_at(HEXAGON.with_box(wall_mm=0, size_mm=(110, 110)), rig)
    sitting.player.wait(3)
    sitting.watch()
    assert [notice.kind for notice in sitting.notices] == ["box-lost"]
    sitting.counted(within=1.5)


def test_a_moved_camera_is_noticed_and_allowed_for_with_no_foul_called(rig):
    moved = replace(HEXAGON, view=Scene.overhead(270, (640, 480), aside_mm=(20, 5)).view)
    assert tilt_error_deg(moved, rig.pose) > 8
    sitting = sitting_at(moved, rig)
    _, (throw,) = sitting.roll()
    assert throw.reading.verdict != "reroll"
    assert [notice.kind for notice in sitting.notices] == ["camera-moved"]
    assert tilt_error_deg(moved, sitting.watcher.rig.pose) < 3
    sitting.watcher.await_roll("d6", 5)
    sitting.counted(within=1.5)
    assert sitting.notices == []
