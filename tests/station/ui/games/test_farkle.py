"""Farkle at the table: the camera sees which dice were set aside, and the only press is Bank."""

from dataclasses import replace

import pytest
from support.app import CONFIRM, UP, running_app, seen

from station.journal import Filled
from station.play import offers
from station.play.observations import OpenQuestion, Remark
from vision.reading import SeenDie


@pytest.fixture
def user(user):
    user.start("farkle", ("Ann", "Bo"))
    user.throw(1, 5, 4, 4, 4, 2)
    return user


def rolls(user):
    return user.match.waiting.card.rolls[1:]


def test_dice_that_lie_aside_are_no_part_of_the_roll(user):
    user.throw(4, 4, 4, 1, 5, 3, kept=range(4))
    assert rolls(user) == ((5, 3),) and "SET ASIDE" in user.words and user.labels[CONFIRM] == "Bank 550"
    user.press(CONFIRM)
    assert user.match.totals == {"Ann": 550, "Bo": 0}


def test_nobody_is_asked_which_are_out_of_sight(user):
    user.ask("keepers", 1, 3, 6, options=())
    assert rolls(user) == ((1, 3, 6),) and user.match.waiting.card.at_stake == 500


def test_a_keeper_out_of_sight_is_not_confused_with_a_die_that_stood_through_a_foul(user):
    def with_a_five_hidden(throw):
        dice = (*throw.reading.dice, SeenDie(5, "ok", 0, 0, 1.0, kept=True))
        return replace(throw, reading=replace(throw.reading, dice=dice))

    user.see(with_a_five_hidden(seen(user.expected, 5, 2, 3, 6, 4, status="cocked")))
    user.see(with_a_five_hidden(seen(user.expected, 1, 5, 2, 3, 6, kept=range(1, 5))))
    assert [sorted(roll) for roll in rolls(user)] == [[1, 2, 3, 5, 6]]


def test_the_next_players_throw_waits_for_the_bank(user):
    user.throw(1, 1, 2, 3, 4, 6)
    assert "Waiting for Bank" in user.words
    user.press(CONFIRM)
    assert (user.match.totals["Ann"], user.match.waiting.card.rolls) == (550, ((1, 1, 2, 3, 4, 6),))


@pytest.mark.parametrize(("kind", "options"), [("missing", ((1, 4, 5, 6),)), ("snatched", ())])
def test_a_few_dice_in_question_are_never_taken_for_the_next_players_six(user, kind, options):
    user.ask(kind, 1, 4, 5, 6, options=((1, 4, 5, 6, 1, 5),))
    assert (user.session.question.kind, user.session.question.options) == (kind, options)


def test_a_throw_in_question_can_be_given_to_the_next_player(user):
    user.ask("snatched", 1, 4, 5, 6, 2, options=((1, 4, 5, 6, 2, 5),))
    user.choose("Ann had stopped")
    user.press(CONFIRM)
    assert (user.match.totals["Ann"], user.match.waiting.player, user.session.question.kind) == (550, "Bo", "snatched")


def test_even_if_one_of_its_dice_was_taken_to_lie_aside(user):
    user.see(OpenQuestion("knocked", "Which?", seen(user.expected, 6, 6, 4, 5, 1, 3, kept=(3, 4)), ()))
    user.choose("Ann had stopped")
    user.press(CONFIRM)
    user.app.answer(offers.Answer("", "count", (6, 6, 4, 5, 1, 3)))
    assert (user.match.totals["Ann"], user.match.waiting.card.rolls) == (550, ((6, 6, 4, 5, 1, 3),))


def test_the_dice_of_a_throw_in_question_stand_if_the_missing_one_is_thrown_before_the_answer(user):
    user.press(CONFIRM)
    user.ask("missing", 2, 3, 4, 6, 6, options=())
    assert sorted(user.expected.held) == [2, 3, 4, 6, 6]


def test_a_die_that_shows_another_face_after_a_foul_may_count_as_it_lies(user):
    user.press(CONFIRM)
    user.throw(5, 5, 5, 1, 2, missing=1)
    completed = seen(user.expected, 2, 5, 5, 5, 1, 2, kept=range(1, 6))
    user.see(OpenQuestion("knocked", "Which?", completed, (completed.values, (2, 5, 5, 5, 2, 2))))
    assert user.session.question.options == ((2, 5, 5, 5, 1, 2), (2, 5, 5, 5, 2, 2))


def test_six_dice_thrown_beside_one_that_lies_aside_are_asked_about(user):
    user.see(OpenQuestion("extra", "Which count?", seen(user.expected, 6, 6, 6, 3, 6, 4, 1, kept=(6,)), ()))
    assert user.session.question.kind == "extra" and {len(dice) for dice in user.session.question.options} == {5}
    assert "Ann had stopped" in [answer.label for answer in offers.answers(user.session)]


def test_six_dice_of_which_one_may_have_lain_aside_are_asked_about_before_any_bank(user):
    user.ask("knocked", 5, 4, 1, 1, 1, 2)
    assert offers.answers(user.session)[0].label == "Ann had stopped"
    user.app.answer(offers.Answer("", "count", (5, 4, 1, 1, 2)))
    assert rolls(user) == ((5, 4, 1, 1, 2),)


def test_six_dice_from_the_due_players_own_side_are_asked_about(user):
    user.press(CONFIRM)
    user.throw(2, 2, 3, 3, 4, 6, side=90)
    user.throw(1, 2, 3, 3, 4, 6, side=270)
    user.throw(1, 1, 1, 2, 3, 4, side=270, kept=(0,))
    user.throw(1, 1, 1, 1, 5, 4, side=270, kept=(0, 1, 2))
    user.throw(1, 1, 5, 2, 3, 4, side=265)
    assert user.session.question.kind == "number"


def test_the_next_players_six_do_not_say_that_a_missing_die_went_out(user):
    user.ask("missing", 1, 4, 6, options=())
    user.throw(1, 2, 5, 5, 6, 6)
    assert (user.session.question.kind, user.session.backlog) == ("missing", 1)


def test_a_die_too_many_that_shows_late_leaves_the_roll_as_the_first_answer(user):
    user.press(CONFIRM)
    user.throw(1, 2, 4, 4, 5, 6)
    late = seen(user.expected, 3, 1, 2, 4, 4, 5, 6, kept=range(1, 7))
    user.see(OpenQuestion("extra", "Which count?", late, ((1, 2, 4, 4, 5, 6),)))
    first, *others = map(sorted, user.session.question.options)
    assert (user.session.question.kind, first) == ("late-extra", [1, 2, 4, 4, 5, 6]) and [1, 2, 3, 4, 4, 5] in others


def test_a_die_that_shows_after_a_foul_may_have_been_set_aside(user):
    user.see(seen(user.expected, 2, 6, 4, 4, 1, kept=range(2, 5), status="stacked"))
    user.throw(5, 6, 4, 4, 1, 3, kept=range(1, 6))
    assert user.session.question.kind == "aside" and [5, 6] in map(sorted, user.session.question.options)


def test_a_number_of_dice_that_the_rules_forbid_is_asked_about(user):
    user.throw(1, 5, 2, 2, 3, 6, kept=(0,))
    user.throw(1, 5, 2, 3, 3, 6, kept=range(3))
    assert user.session.question.kind == "number" and len(rolls(user)) == 1


def test_confirm_does_nothing_while_the_turn_is_too_small_to_bank(user):
    user.throw(1, 5, 2, 2, 3, 6, kept=(0,))
    assert "500 needed to bank" in user.words and CONFIRM not in user.labels


def come_to_lie(user, *values, kept):
    user.see(Remark("", values, seen(user.expected, *values, kept=kept)))


def test_the_bank_asks_if_the_last_rolls_dice_lie_otherwise(user):
    user.throw(4, 4, 4, 1, 5, 3, kept=range(4))
    come_to_lie(user, 4, 4, 4, 1, 1, 2, kept=range(4))
    user.app.write(Filled(box="bank"))
    user.step()
    user.choose("As they lay")
    assert user.match.totals["Ann"] == 600


def test_or_if_a_further_roll_lies_there_unseen(user):
    come_to_lie(user, 4, 4, 4, 1, 1, 3, kept=range(4))
    user.app.write(Filled(box="bank"))
    user.step()
    user.choose("As they lay")
    assert user.match.totals["Ann"] == 600


def test_but_not_about_dice_that_can_be_neither(user):
    come_to_lie(user, 4, 4, 4, 1, 1, 3, kept=range(4))
    user.throw(1, 1, 2, 3, 4, 6)
    user.press(CONFIRM)
    assert user.match.totals["Ann"] == 550


def test_a_turn_is_entered_without_a_camera():
    with running_app(camera=False) as user:
        user.start("farkle")
        user.type("154442")
        user.press(CONFIRM, UP)
        user.choose("Throw 3, and leave 4 4 4")
        user.type("136")
        user.press(CONFIRM)
        assert user.labels[CONFIRM] == "Bank 500" and not user.app.stack.covered
