from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from support.stills import BOX, LIGHT, RIG, STYLES, TABLETOP, VIEW, nearest, photo, throw

from calibration import RigError, calibrate
from hardware.simulator import render
from hardware.simulator.render.clutter import draw_clutter
from hardware.simulator.render.lookalikes import game_board
from vision.find.finder import Finder
from vision.reader import Reader


@cache
def reader(kind, rig=RIG):
    return Reader(kind, rig)


def values(dice):
    return sorted(die.value for die in dice)


@pytest.mark.parametrize("rig", [RIG, None], ids=["rig", "no rig"])
@pytest.mark.parametrize("value", range(1, 13))
def test_reads_every_face_of_a_d12(value, rig):
    reading = reader("d12", rig).read(photo(throw("d12", "open", seed=value, values=[value])), 1)
    assert (reading.verdict, values(reading.dice)) == ("ok", [value])


@pytest.mark.parametrize("seed", [0, 1, 3])  # about one packed heap in forty is asked about
@pytest.mark.parametrize(
    "landings",
    [
        ["open"] * 5,
        ["corner", "wall", "wall", "corner", "open"],
        ["open"] + ["touching"] * 4,
        ["corner"] + ["packed"] * 4,
    ],
    ids=["open", "walls", "touching", "packed"],
)
def test_reads_five_flat_d6_however_they_lie(landings, seed):
    dice = throw("d6", *landings, seed=seed)
    reading = reader("d6").read(photo(dice), 5)
    assert reading.verdict == "ok"
    for die in dice:
        seen = nearest(reading, die)
        assert seen.value == die.value
        assert np.hypot(*(VIEW.project(die.top_centre) - (seen.x, seen.y))) < 5


@pytest.mark.parametrize("seed", range(4))
def test_a_flat_d12_in_a_corner_is_not_refused(seed):
    dice = throw("d12", "corner", seed=seed)
    reading = reader("d12").read(photo(dice), 1)
    assert (reading.verdict, values(reading.dice)) == ("ok", values(dice))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "landing", "status"),
    [
        ("d6", "cocked on wall", "cocked"),
        ("d6", "cocked on die", "cocked"),
        ("d6", "stacked", "stacked"),
        ("d12", "cocked on wall", "cocked"),
    ],
)
def test_names_the_fouled_die_and_no_other(kind, landing, status, seed):
    dice = throw(kind, *["open"] * (4 if kind == "d6" else 0), landing, seed=seed, tilt_deg=15 + 5 * seed)
    reading = reader(kind).read(photo(dice), len(dice))
    assert reading.verdict == "reroll"
    assert [die for die in reading.dice if die.status != "ok"] == [nearest(reading, dice[-1])]
    assert nearest(reading, dice[-1]).status == status


@pytest.mark.parametrize("kind", ["d6", "d12"])
def test_a_die_beside_the_box_is_outside(kind):
    reading = reader(kind).read(photo([render.resting(STYLES[kind], 4, (97, 10))]), 1)
    assert (reading.verdict, [die.status for die in reading.dice]) == ("reroll", ["outside"])


@pytest.mark.parametrize("size_mm", [12, 19, 22])
def test_a_die_of_another_size_is_no_foul(size_mm):
    dice = [render.resting(STYLES["d6"], 3, (x, y), x) for x in (-40, 40) for y in (-28, 28)]
    reading = reader("d6").read(photo([*dice, render.resting(STYLES["d6"], 5, (0, 0), 20, size_mm=size_mm)]))
    assert reading.verdict != "reroll" and values(reading.dice) == [3, 3, 3, 3, 5]


def test_without_a_rig_no_die_is_cocked():
    reading = reader("d6", None).read(photo(throw("d6", "cocked on wall")), 1)
    assert [die.status in ("ok", "unsure") for die in reading.dice] == [True]


@pytest.mark.parametrize(("expect", "verdict", "missing"), [(5, "reroll", 2), (2, "unsure", 0), (None, "ok", 0)])
def test_counts_the_dice(expect, verdict, missing):
    reading = reader("d6").read(photo(throw("d6", "open", "open", "open")), expect)
    assert (reading.verdict, reading.missing, len(reading.dice)) == (verdict, missing, 3)


@pytest.mark.parametrize("rig", [RIG, None], ids=["rig", "no rig"])
def test_an_empty_box_is_a_missing_die(rig):
    reading = reader("d12", rig).read(photo(), 1)
    assert (reading.verdict, reading.missing, reading.dice) == ("reroll", 1, ())


@pytest.mark.parametrize("other", ["d6", "d8", "d10", "d20"])
@pytest.mark.parametrize("seed", range(2))
def test_another_kind_of_die_is_never_scored(other, seed):
    style = render.plain_style(other, (0.2, 0.15, 0.8), (0.95, 0.95, 0.95))
    reading = reader("d12").read(photo(throw(other, "open", seed=seed, style=style)), 1)
    assert (reading.verdict, reading.note) == ("unsure", "that does not look like a d12")


@pytest.mark.parametrize("kind", ["d6", "d12"])
def test_coins_and_pencils_are_never_scored(kind):
    rng = np.random.default_rng(1)
    pictures = [photo(paint=lambda image: draw_clutter(rng, image, np.array([360, 280]), 28)) for _ in range(12)]
    assert "ok" not in [reader(kind).read(picture, 1).verdict for picture in pictures]


def test_four_dice_in_a_square_are_not_one_great_die():
    dice = [render.resting(STYLES["d6"], 1, (x, y), 10 * x) for x in (-22, 22) for y in (-22, 22)]
    assert values(reader("d6", None).read(photo(dice)).dice) == [1, 1, 1, 1]


def test_a_row_of_dice_is_read_from_above_though_their_sides_agree():
    dice = [render.resting(STYLES["d6"], value, (16.5 * (value - 3), 0), 45) for value in range(1, 6)]
    reading = reader("d6", None).read(photo(dice)[200:360, 170:550], 5)
    assert (reading.verdict, values(reading.dice)) == ("ok", [1, 2, 3, 4, 5])


@pytest.mark.parametrize("zoom", [0.55, 3.5])
def test_without_a_rig_the_scale_does_not_matter(zoom):
    dice = throw("d6", "open", "open", seed=4)
    image = cv2.resize(photo(dice), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    assert values(reader("d6", None).read(image, 2).dice) == values(dice)


def test_follows_a_calibrated_box_and_says_when_it_has_gone():
    calibrated = Reader("d12", calibrate(photo(), BOX.size_mm, 42, 16))
    dice = throw("d12", "wall")
    assert values(calibrated.read(photo(dice), 1).dice) == values(dice)

    table = render.draw_tabletop(VIEW, render.Tabletop(TABLETOP.table), LIGHT)
    render.draw_dice(table, VIEW, dice, LIGHT)
    reading = calibrated.read(table, 1)
    assert (reading.verdict, reading.note) == ("unsure", "the box is not in the picture")


def test_refuses_a_picture_from_another_camera():
    with pytest.raises(RigError, match="another camera"):
        reader("d6").read(photo()[:400], 5)


@pytest.mark.parametrize("shape", [(16, 16), (16, 3000), (2000, 17)])
def test_a_sliver_of_a_picture_holds_no_dice(shape):
    assert reader("d6", None).read(np.full((*shape, 3), 90, np.uint8), 1).missing == 1


def test_a_large_picture_read_in_bands_loses_no_die_at_a_seam():
    image = cv2.resize(photo(throw("d6", "open", values=[5])), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    assert sum(Finder().find(np.tile(image, (6, 7, 1)), 13)[:, 3] > 0.4) == 42


def test_the_corners_of_a_five_are_not_taken_for_a_huddle_of_dice():
    view = render.View.looking_at((0, 0, 0), (10, 0, 200), (160, 160), 12)
    image, die = np.full((160, 160, 3), 90, np.uint8), render.resting(render.plain_style("d6"), 5, (0, 0))
    render.draw_dice(image, view, [die], render.Light())
    assert Reader("d6").read(image, 1).summary == "ok: 5"


def test_a_game_boards_pictures_do_not_end_the_search_for_a_die():
    board = replace(TABLETOP, box=replace(BOX, felt=game_board(np.random.default_rng(0))))
    image, expose = render.draw_tabletop(VIEW, board, LIGHT), render.Sensor().expose
    spots = [
        (each.x, each.y, each.size) for each in reader("d12").read(expose(image, np.random.default_rng(0)), 3).dice
    ]
    render.draw_dice(image, VIEW, throw("d12", "open", values=[7]), LIGHT, BOX)
    seen = reader("d12").read_at(expose(image, np.random.default_rng(0)), spots, 1, RIG.pose, search=True)
    assert spots and [die.value for die in seen if die.confidence > 0.5] == [7]


def test_a_die_that_lies_across_two_others_is_the_one_named():
    left, right, above = throw("d6", "open", "open", "open", values=[6, 1, 1])
    left, right = (replace(die, position=np.array([x_mm, 0, 8])) for die, x_mm in ((left, -16), (right, 8)))
    above = replace(above, position=np.array([0, 0, 24]))
    spots = [(*VIEW.project(die.top_centre), RIG.die_pixels(RIG.pose)) for die in (left, right)]
    seen = Reader("d6", RIG).read_at(photo([left, right, above]), spots, 3, RIG.pose, search=True)
    (named,) = (die for die in seen if die.status == "stacked")
    assert (named.x, named.y) == pytest.approx(VIEW.project(above.top_centre), abs=8)
