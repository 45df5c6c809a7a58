"""Every screen's layout, and the small parts that they are made of."""

import pytest
from support.app import CONFIRM, DOWN, MENU, UP, sitting
from support.gallery import LONG_NAMES, flaws, walk

from station.ui.toolkit import theme


@pytest.mark.parametrize(
    ("size", "names"),
    [((800, 480), LONG_NAMES), ((720, 1280), LONG_NAMES[:2]), ((1920, 1080), LONG_NAMES[:1])],
    ids=["800x480", "720x1280", "1920x1080"],
)
def test_nothing_is_clipped_or_overlaps_and_the_buttons_are_labelled(size, names):
    with sitting(size=size) as sitter:
        for screen in walk(sitter, names):
            assert (screen, list(flaws(sitter.loop.canvas))) == (screen, [])
            assert all(label in sitter.words for label in sitter.labels.values()), screen


def test_seats_differ_in_symbol_as_well_as_colour():
    seats = theme.seats_for(("Ann", "red", "Bo", "White", "c", "d", "e", "f"))
    assert len({seat.symbol for seat in seats.values()}) == 8
    assert (seats["red"].name, seats["White"].name) == ("Red", "White")


def test_a_name_is_typed_with_five_buttons_and_saved():
    with sitting() as sitter:
        sitter.choose("YARDzee", "New name")
        sitter.press(DOWN, CONFIRM, MENU, CONFIRM, *[MENU] * 4, CONFIRM)
        sitter.choose("Red", "House rules", "Free jokers", "Forced jokers")
        sitter.top.close()
        sitter.press(UP, MENU)
        assert (sitter.match.seating, sitter.match.setup.rules) == (("Blue", "Bo"), {"forced-jokers"})
        assert sitter.station.journal.players() == ["Bo"]


def test_the_screen_is_drawn_only_when_something_changed():
    with sitting() as sitter:
        sitter.start()
        drawn = sitter.loop.drawings
        for _ in range(50):
            sitter.step()
        assert sitter.loop.drawings == drawn
        sitter.roll(3)
        assert sitter.loop.drawings == drawn + 1
