import numpy as np
import pytest
from support.stills import BOX, VIEW, photo, throw

from hardware.simulator import render


@pytest.mark.parametrize("kind", ["d6", "d12"])
@pytest.mark.parametrize("seed", range(5))
def test_fair_dice_lie_flat_inside_the_box_and_apart(kind, seed):
    dice = throw(kind, *[None] * 5, seed=seed)
    for index, die in enumerate(dice):
        assert die.tilt_deg < 0.01
        assert (abs(die.corners[:, :2]) < np.array(BOX.size_mm) / 2 + 0.2).all()
        assert not render.collides(die, dice[:index])


def test_a_cocked_die_leans_as_asked_and_touches_its_wall():
    (die,) = throw("d6", "cocked on wall", tilt_deg=17, values=[4])
    assert (die.value, die.tilt_deg) == (4, pytest.approx(17))
    assert (np.array(BOX.size_mm) / 2 - abs(die.corners[:, :2])).min() == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("kind", ["d6", "d8", "d10", "d12", "d20"])
def test_opposite_faces_add_up(kind):
    style = render.random_style(np.random.default_rng(0), kind)
    opposite = (style.solid.normals @ style.solid.normals.T).argmin(1)
    assert set(np.array(style.values) + np.array(style.values)[opposite]) == {len(style.values) + 1}


def test_a_die_is_drawn_where_the_view_puts_it():
    (die,) = throw("d6", "open", values=[1])
    x, y = VIEW.project(die.top_centre).round().astype(int)
    image = photo([die])
    assert image[y, x].max() < 100 < 170 < image[y, x + 18].min()
