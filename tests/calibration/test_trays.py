"""A tray is followed as it moves, and dice are read while it is lost."""

from dataclasses import replace

import cv2
import pytest
from support.trays import HEXAGON, outline_error_mm, thrown

from calibration import RigError, find_box
from hardware.simulator import render
from vision.reader import Reader
from vision.training.tables import true_rig

RIG = true_rig(HEXAGON)
GONE = replace(HEXAGON.tabletop, box=None)


def on_the_bare_table(*places):
    dice = [render.resting(render.plain_style("d6"), 5, place, 20) for place in places]
    image = render.draw_tabletop(HEXAGON.view, GONE, HEXAGON.light)
    render.draw_dice(image, HEXAGON.view, dice, HEXAGON.light)
    return image


@pytest.mark.parametrize(("centre", "turn_deg"), [((0, 0), 0), ((8, -5), 6), ((-45, 15), 30)])
def test_a_slid_and_turned_tray_is_found(centre, turn_deg):
    scene = HEXAGON.with_box(centre=centre, angle_deg=turn_deg)
    assert outline_error_mm(scene, RIG, find_box(thrown(scene)[0], RIG, RIG.pose)) < 6


def test_dice_well_inside_a_lost_tray_count_and_one_by_its_wall_is_asked_about():
    inside, by_the_wall = on_the_bare_table((0, 0), (30, -20)), on_the_bare_table((0, 0), RIG.corners[0] * 0.85)
    assert find_box(inside, RIG, RIG.pose) is None
    reading = Reader("d6", RIG).read(inside, 2)
    assert (reading.verdict, [die.value for die in reading.dice]) == ("ok", [5, 5])
    reading = Reader("d6", RIG).read(by_the_wall, 2)
    assert (reading.verdict, sorted(die.status for die in reading.dice)) == ("unsure", ["ok", "unsure"])


def test_a_picture_of_the_same_shape_is_scaled_and_one_of_another_refused():
    (picture, values), reader = thrown(HEXAGON), Reader("d6", RIG)
    usual, larger = reader.read(picture, 5), reader.read(cv2.resize(picture, (960, 720)), 5)
    assert (larger.verdict, sorted(die.value for die in larger.dice)) == ("ok", values)
    assert [die.x for die in larger.dice] == pytest.approx([1.5 * die.x for die in usual.dice], abs=5)
    with pytest.raises(RigError, match=r"another camera.* this one is 640x360"):
        reader.read(picture[:360], 5)
