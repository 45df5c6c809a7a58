"""An easy die leaves early, and no other does."""

from dataclasses import replace

import numpy as np
import pytest
from support.stills import RIG, VIEW, nearest, photo, throw

from vision.find.bodies import BodyNet
from vision.reader import Reader
from vision.value import likeness


@pytest.fixture
def studied(monkeypatch):
    """Where the body net has looked, in pixels."""
    places, look = [], BodyNet.look

    def noting(net, image, lens, bodies, times=1):
        places.extend(lens.project(body.aim.ray) for body in bodies)
        look(net, image, lens, bodies, times)

    monkeypatch.setattr(BodyNet, "look", noting)
    return places


def among(places, die):
    return any(np.hypot(*(place - VIEW.project(die.position))) < 20 for place in places)


def test_many_plain_dice_need_no_more_than_the_easy_net(studied):
    reader, easy = Reader("d6", RIG), 0
    for seed in range(6):
        studied.clear()
        reading = reader.read(photo(dice := throw("d6", "open", "wall", seed=seed)), 2)
        assert (reading.verdict, [nearest(reading, die).value for die in dice]) == ("ok", [die.value for die in dice])
        easy += sum(not among(studied, die) for die in dice)
    assert easy >= 5


def test_an_easy_die_is_placed_and_pictured_as_a_studied_one_is():
    dice = throw("d6", "open", "open", "open", values=[2, 3, 5])
    easy, hard = (Reader("d6", RIG).read(photo(dice), expect) for expect in (3, None))
    for one, other in zip(easy.dice, hard.dice, strict=True):
        assert (one.x, one.y, one.size) == pytest.approx((other.x, other.y, other.size), abs=3)
        assert one.flat.place == pytest.approx(other.flat.place, abs=1)
        assert (likeness.patterns("d6", one.face) @ likeness.pattern("d6", other.face)).max() > 0.9


@pytest.mark.parametrize(("landing", "status"), [("cocked on wall", "cocked"), ("outside", "outside")])
def test_only_the_foul_die_is_studied(studied, landing, status):
    fair, foul = dice = throw("d6", "open", landing, values=[5, 3], tilt_deg=25)
    assert nearest(Reader("d6", RIG).read(photo(dice), 2), foul).status == status
    assert among(studied, foul) and not among(studied, fair)


def test_none_is_easy_while_a_die_is_missing(studied):
    dice = throw("d6", "open", "open")
    assert Reader("d6", RIG).read(photo(dice), 3).missing == 1
    assert all(among(studied, die) for die in dice)


def test_a_value_that_was_once_misread_is_never_easy(studied):
    four, three = dice = throw("d6", "open", "wall", values=[4, 3])
    reader, image = Reader("d6", RIG), photo(dice)
    reader.memory = reader.memory.learned("1", [nearest(reader.read(image, 2), four)], [5])
    assert nearest(reader.read(image, 2), four).status == "unsure"
    assert not among(studied, three)


def test_an_easy_die_does_not_teach_a_rig_that_is_unsure_of_its_floor():
    unsure = replace(RIG, shape="tray", outline_mm=RIG.corners, tilt_doubt_deg=3)
    (die,) = Reader("d6", unsure).read(photo(throw("d6", "open")), 1).dice
    assert (die.status, die.flat) == ("ok", None)
