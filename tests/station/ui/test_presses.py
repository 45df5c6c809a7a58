"""How many presses the ordinary jobs take, counted where they take most."""

import pytest
from support.app import CONFIRM, DOWN, MENU, UNDO, UP, presses, running_app
from support.gallery import LONG_NAMES

from station.journal import Filled

SAVED = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


@pytest.fixture
def user():
    with running_app(size=None) as user:
        yield user


@pytest.mark.parametrize("game", ["Twelvz Up", "YARDzee"])
@pytest.mark.parametrize("last_table", [(), ("Ann", "Cy", "Ed", "Gus")])
def test_four_of_eight_saved_players_start_in_twelve(user, game, last_table):
    for name in SAVED:
        user.app.journal.save_player(name)
    for name in last_table:
        user.app.lineup.seat(name)
    changes = sorted(("Bo", "Di", "Flo", "Hal", *last_table))
    assert presses(user, lambda: (user.choose(game, *changes), user.press(MENU))) <= 12
    assert user.match.seating == ("Bo", "Di", "Flo", "Hal")


def test_four_new_names_are_typed_in_sixty_and_unseat_red_and_blue(user):
    def type_names():
        for name in ("mia", "noah", "liam", "emma"):
            user.choose("New name")
            for key in (*name, "Done"):
                user.pick(key)

    user.choose("Twelvz Up")
    assert presses(user, type_names) <= 60
    assert user.app.lineup.seated == ("Mia", "Noah", "Liam", "Emma")


def test_the_buttons_type_other_alphabets(user):
    user.choose("Pig", "New name")
    for key in ("àčş", "č", "ş", "αβγ", "λ", "абв", "ж", "Done"):
        user.pick(key)
    assert user.app.lineup.seated == ("Čşλж",)


@pytest.mark.parametrize("face", [1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12])
def test_a_roll_three_throws_back_is_corrected_in_ten(user, face):
    user.start()
    user.roll(7, 1, 2, 3)
    assert (
        presses(user, lambda: (user.press(UP, UP, UP, UP, CONFIRM), user.pick(face), user.press(CONFIRM, UNDO))) <= 10
    )
    assert user.match.game.card("Denise").rounds[0].first == face and not user.app.stack.covered


def test_one_die_of_five_three_throws_back_is_corrected_in_ten(user):
    def correct():
        user.press(MENU, CONFIRM, UP, UP, CONFIRM)
        user.pick(4)  # the fifth die, and its fifth other face, are the furthest
        user.pick(5)
        user.press(CONFIRM)

    user.start("yardzee")
    user.throw(1, 2, 3, 4, 6)
    user.app.write(Filled(box="large_straight"))
    user.throw(1, 1, 2, 2, 3)
    user.throw(1, 1, 2, 2, 2)
    assert presses(user, correct) <= 10 and user.match.totals["Denise"] == 40


def test_a_hint_takes_three(user):
    user.start("yardzee")
    user.throw(6, 6, 6, 1, 2)
    user.press(MENU, UP, CONFIRM)
    assert user.top.advice.text == "Keep 6 6 6"


@pytest.mark.parametrize("name", LONG_NAMES)
def test_any_of_eight_players_leaves_in_eight(user, name):
    user.start("yardzee", LONG_NAMES)
    leave = lambda: (user.press(MENU), user.choose("Players"), user.press(MENU), user.pick(name), user.choose("Yes"))  # noqa: E731
    assert presses(user, leave) <= 8 and user.match.withdrawn == {name} and not user.app.stack.covered


def test_five_dice_are_entered_in_ten_and_one_press_rolls_again():
    with running_app(size=None, camera=False) as user:
        user.start("yardzee")
        user.press(CONFIRM, UP, UP, CONFIRM, CONFIRM, UP, UP, CONFIRM, UP, CONFIRM)
        assert user.match.waiting.card.rolls == ((1, 3, 3, 5, 6),)
        user.press(UP, DOWN, *[CONFIRM] * 5)
        assert user.match.waiting.card.standing == (6, 3, 3, 5, 6)


def test_the_rows_of_the_games_menus_never_move(user):
    def rows():
        user.press(MENU)
        first = [item.label for item in user.top.items()]
        user.choose("Put something right")
        second = [item.label for item in user.top.items()]
        user.press(UNDO, UNDO)
        return first, second

    user.start("yardzee")
    before = rows()
    user.throw(1, 2, 3, 4, 5)
    user.throw(1, 2, 3, 4, 5, status="cocked")
    assert rows() == before and max(map(len, before)) <= 9
