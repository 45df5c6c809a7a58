"""Throws with no sheet."""

from support.app import CONFIRM, DOWN, MENU, UNDO, UP, running_app

from station.journal import Journal, Tally


def test_each_throw_is_called_with_its_total_and_goes_to_the_fair_die_check():
    with running_app() as user:
        user.app.devices.say = (said := []).append
        user.choose("Just roll")
        user.throw(5, 3)
        assert said[-1] == "3, 5. That makes 8." and "3 + 5" in user.words
        user.throw(6, 6, status="cocked")
        assert "Roll that die again" in user.words
        user.throw(6, 1)
        user.press(UNDO, DOWN, DOWN)
        user.throw(11)
        assert said[-2:] == ["One d12.", "11."]
        user.press(MENU, CONFIRM)
        user.choose("History", "Are the dice fair?")
        assert [item.label for item in user.top.items()] == ["d12", "d6"]
    with Journal(write=False) as journal:
        assert Tally("d6", False, (0, 0, 1, 0, 1, 0)) in journal.tallies() and not len(journal)


def test_a_doubted_throw_counts_only_once_somebody_has_said_what_it_is(user):
    user.choose("Just roll")
    user.throw(2, 6, status="unsure")
    assert not user.app.journal.tallies() and user.labels[CONFIRM] == "Count 2 6"
    user.press(DOWN, CONFIRM, DOWN, CONFIRM)
    user.throw(4, 4, 4)  # a die too many
    user.press(UNDO)
    assert [roll.dice for roll in user.app.just_roll.rolls] == [(2, 5)]


def test_another_number_of_dice_is_one_press_away(user):
    user.choose("Just roll")
    user.ask("extra", 4, 2, 1, options=((4, 2),))
    assert user.labels[UP] == "It is 7"
    user.press(UP)
    user.throw(6, 6, 5)
    assert [sum(roll.dice) for roll in user.app.just_roll.rolls] == [7, 17]


def test_it_takes_one_to_six_d6_or_a_d12(user):
    user.choose("Just roll")
    handfuls = {(user.press(UP), user.expected)[1] for _ in range(9)}
    assert {(each.die, each.count) for each in handfuls} == {("d12", 1), *(("d6", count) for count in range(1, 7))}
