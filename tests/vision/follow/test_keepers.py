"""YARDzee: which dice were kept, and which thrown."""

from collections import Counter

import pytest
from support.sitting import Sitting

FIRST = (2, 2, 3, 5, 6)


@pytest.fixture
def turn():
    """After a turn's first roll."""
    sitting = Sitting("d6", 5)
    sitting.watcher.await_roll("d6", 5)
    sitting.counted(values=FIRST)
    sitting.watcher.await_roll("d6", 5, FIRST)
    return sitting


def kept(throw):
    return sorted(die.value for die in throw.reading.dice if die.kept)


@pytest.mark.parametrize("keeping", ["stay", "aside", "beside", "wall", "rim", "row"])
def test_keepers_are_known_wherever_they_are_put(turn, keeping):
    assert kept(turn.counted((2, 2), (2, 4, 6), keeping=keeping)) == [2, 2]


def test_keepers_that_were_taken_out_of_sight_first_are_the_first_answer(turn):
    truth, (question,) = turn.roll((3, 5), (2, 4, 6), keeping="away")
    assert (question.kind, tuple(sorted(question.options[0]))) == ("keepers", truth.values)


def test_a_keeper_may_be_thrown_on_the_third_roll(turn):
    second = turn.counted((2, 2), keeping="beside")
    turn.watcher.await_roll("d6", 5, second.values)
    assert kept(turn.counted((2,), at_once=True)) == [2]


def test_keepers_that_cannot_be_known_are_asked_about_with_the_best_guess_first(turn):
    turn.player.collect()
    truth, (question,) = turn.roll((2, 2), (1, 1, 4))
    assert question.kind in ("keepers", "missing") and tuple(sorted(question.options[0])) == truth.values
    assert question.as_json()["verdict"] == "unsure"


def test_a_keeper_turned_over_by_hand_is_asked_about_with_its_value_first(turn):
    turn.player.turn_over()
    turn.watch()
    showing = [die.value for die in turn.camera.moment.dice]
    (cheated,) = Counter(FIRST) - Counter(showing)
    truth, (question,) = turn.roll([value for value in FIRST if value == cheated])
    assert (question.kind, tuple(sorted(question.options[0]))) == ("knocked", truth.values)


def test_a_keeper_that_is_knocked_over_keeps_its_value(turn):
    truth, (seen,) = turn.roll((2, 2, 3), twist="knock")
    assert "knocked over" in seen.reading.note
    likeliest = [tuple(sorted(roll)) for roll in seen.options[:2]]
    assert truth.values in likeliest


@pytest.mark.parametrize("foul", ["cocked", "stacked", "outside", "lost"])
def test_after_a_foul_only_that_die_is_thrown_again(turn, foul):
    _, (call,) = turn.roll((5, 6), foul=foul)
    assert call.reading.verdict == "reroll"
    assert kept(call) == [5, 6] or (foul == "stacked" and kept(call) in ([5], [6]))  # it may hide a keeper
    assert sum(die.status != "ok" for die in call.reading.dice) + call.reading.missing == 1
    assert len(kept(turn.check(turn.player.roll_again(), turn.watch()))) == 4


def test_a_die_that_was_not_seen_to_go_is_asked_about():
    sitting = Sitting("d6", 5)
    _, (question,) = sitting.roll(foul="dropped")
    assert (question.kind, question.reading.missing) == ("missing", 1)
    sitting.watcher.throw_again()
    sitting.check(sitting.player.roll_again(), sitting.watch())


def test_throwing_more_than_the_fouled_die_is_asked_about(turn):
    turn.roll((5, 6), foul="cocked")
    assert [question.kind for question in turn.roll((5, 6))[1]] == ["rethrown"]


def test_a_turn_must_begin_with_all_five(turn):
    turn.watcher.await_roll("d6", 5)
    _, (call,) = turn.roll((2, 2))
    assert (call.reading.verdict, call.reading.missing, call.reading.note) == (
        "reroll",
        2,
        "Not all the dice were thrown.",
    )


def test_a_sixth_die_is_asked_about_even_with_keepers_beside_the_box(turn):
    assert [question.kind for question in turn.roll((2, 2, 3, 5), keeping="beside", twist="extra")[1]] == ["extra"]


def test_the_die_beneath_a_stacked_one_is_read_once_it_shows():
    sitting = Sitting("d6", 2)
    sitting.watcher.await_roll("d6", 2)
    assert [call.reading.verdict for call in sitting.roll(foul="stacked")[1]] == ["reroll"]
    assert len(kept(sitting.check(sitting.player.roll_again(), sitting.watch()))) == 1


def test_the_next_throw_counts_after_a_single_die_has_dropped_unseen(turn):
    turn.roll((2, 2, 3, 5), foul="dropped")
    turn.watcher.throw_again()
    assert kept(turn.check(turn.player.roll_again(), turn.watch())) == [2, 2, 3, 5]


@pytest.mark.parametrize("keep", [(2,), (2, 2, 3), (2, 2, 3, 5)])
def test_an_extra_die_among_keepers_is_asked_about(turn, keep):
    truth, (question,) = turn.roll(keep, twist="extra")
    assert question.kind == "extra" and truth.values in [tuple(sorted(roll)) for roll in question.options]
