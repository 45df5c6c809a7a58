"""Every screen's layout, and the small parts that they are made of."""

import pytest
from support.app import CONFIRM, DOWN, MENU, UNDO, UP, running_app
from support.gallery import LONG_NAMES, flaws, walk


@pytest.mark.parametrize(
    ("size", "names"),
    [((800, 480), LONG_NAMES), ((720, 1280), LONG_NAMES[:2]), ((1920, 1080), LONG_NAMES[:1])],
    ids=["800x480", "720x1280", "1920x1080"],
)
def test_nothing_is_clipped_or_overlaps_and_the_buttons_are_labelled(size, names):
    with running_app(size=size) as user:
        for screen in walk(user, names):
            assert (screen, list(flaws(user.loop.canvas))) == (screen, [])
            assert all(label in user.words for label in user.labels.values()), screen
            assert any(user.top.speech()), screen


def test_a_name_is_typed_with_five_buttons_and_saved():
    with running_app() as user:
        user.choose("YARDzee", "New name")
        user.press(UP, DOWN, UP, CONFIRM, DOWN, MENU, MENU)
        user.choose("Blue", "House rules", "Free jokers", "Forced jokers")
        user.press(UNDO, MENU)
        assert (user.match.seating, user.match.setup.rules) == (("Bo", "Blue"), {"forced-jokers"})
        assert user.app.journal.players() == ["Bo"]


def test_the_screen_is_drawn_only_when_something_changed():
    with running_app() as user:
        user.start()
        drawn = user.loop.drawings
        for _ in range(50):
            user.step()
        assert user.loop.drawings == drawn
        user.roll(3)
        assert user.loop.drawings == drawn + 1
