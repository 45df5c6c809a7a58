"""What a rig learns of each place, from dice that are worked out here and not seen by a net."""

from dataclasses import replace

import numpy as np
import pytest
from support.stills import RIG, photo

from calibration.floor import FlatDie, SeenFace
from calibration.limits import MOST_FLAT_DICE
from calibration.tray.bounds import whereabouts
from calibration.tray.learning import camera_moved, learned

TRAY = replace(RIG, shape="tray", outline_mm=RIG.corners, tilt_doubt_deg=0.7)
TOO_SHORT = replace(TRAY, outline_mm=np.minimum(RIG.corners, (20, 99)), wall_mm=0)  # as if a seam at 20 were a wall
ON_THE_FLAP, ON_THE_TABLE = np.array([45.0, 0]), np.array([95.0, 0])


def lying(x, y, lean_deg=0.0):
    centre = RIG.pose.to_camera((x, y, 8))
    normal = RIG.pose.rotation @ (np.sin(np.radians(lean_deg)), 0, np.cos(np.radians(lean_deg)))
    distance = np.linalg.norm(centre)
    return FlatDie(*SeenFace.each(RIG.lens, centre / distance, 16 / distance, normal), (x, y))


def curled(x):
    """The floor rises toward one wall."""
    return 12 * max(0, -x / 55) ** 2


def after(rig, count, lean_deg=curled, reach=(55, 40)):
    rng = np.random.default_rng(0)
    places = rng.uniform(-1, 1, (count, 2)) * reach
    return learned(rig, rig.pose, [lying(x, y, lean_deg(x) + rng.normal(0, 1.5)) for x, y in places])


def miss_and_doubt_deg(rig, die):
    (flat,), (doubt,) = rig.flat_at([die])
    return np.degrees([np.linalg.norm(rig.floor.leans([die.top]) - flat), doubt])


@pytest.mark.parametrize("rig", [TRAY, RIG], ids=["tray", "measured box"])
def test_flat_is_learned_for_each_place(rig):
    rig = after(rig, 80)
    for x in (-52, 0, 50):
        assert miss_and_doubt_deg(rig, lying(x, 10, curled(x)))[0] < 3
        assert miss_and_doubt_deg(rig, lying(x, 10, curled(x) + 16))[0] > 13


def test_the_doubt_is_greatest_where_no_die_has_lain():
    rig = after(TRAY, 40, lambda _: 0, reach=(15, 15))
    assert miss_and_doubt_deg(rig, lying(55, 40))[1] > 1.5 * miss_and_doubt_deg(rig, lying(0, 0))[1]


def test_a_plainly_cocked_die_is_not_learned_although_it_counts():
    assert learned(RIG, RIG.pose, [lying(50, 0, 28), lying(0, 0, 2)]).flat_dice == (lying(0, 0, 2),)


def test_a_full_rig_keeps_the_one_die_that_lay_in_a_corner():
    rig = after(learned(RIG, RIG.pose, [corner := lying(56, 41, 9)]), MOST_FLAT_DICE + 20, reach=(30, 25))
    assert len(rig.flat_dice) == MOST_FLAT_DICE and corner in rig.flat_dice


def test_dice_on_a_known_slope_are_no_sign_that_the_camera_has_moved():
    by_the_wall = [lying(-52, y, curled(-52)) for y in range(-36, 40, 18)]
    assert camera_moved(RIG, by_the_wall) and not camera_moved(after(RIG, 80), by_the_wall)


def where(rig, place):
    return whereabouts(photo(), rig, rig.pose, place)


def test_outside_needs_a_wall_that_was_seen():
    assert where(TRAY, ON_THE_TABLE) == "outside"
    assert where(replace(TRAY, sides_seen=(1, 0.2, 1, 1)), ON_THE_TABLE) == "unsure"


def test_a_die_on_the_floor_short_of_the_rim_is_inside_wherever_the_foot_was_traced():
    assert where(replace(TOO_SHORT, wall_mm=25, flare_mm=40), ON_THE_FLAP) == "inside"


def test_one_die_that_counted_beyond_a_side_moves_it():
    assert where(TOO_SHORT, ON_THE_FLAP) != "inside"
    told = learned(TOO_SHORT, RIG.pose, [lying(42, 30)])
    assert where(told, ON_THE_FLAP) == "inside" and told.inside_mm(ON_THE_FLAP) > 0


def test_one_die_that_was_let_off_beside_the_box_does_not_make_the_table_its_floor():
    assert where(learned(TRAY, RIG.pose, [lying(*ON_THE_TABLE)]), ON_THE_TABLE) == "unsure"
