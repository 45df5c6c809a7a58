"""Twelvz Up at the table: throws, calls and questions."""

import pytest
from support.app import CONFIRM, DOWN, MENU, SILENT, UNDO, UP, running_app

from station.journal import Rejected
from station.play.observations import BoxInView, Remark

DENISE = (4, 11, 6, 7, 9, 2, 8, 12, 2, 4, 8, 3, 4, 9, 12, 12)
LARRY = (10, 9, 11, 11, 7, 8, 6, 6, 5, 9, 12, 5, 7, 3, 1, 10)
SAMPLE = [roll for at in range(0, 16, 2) for roll in (*DENISE[at : at + 2], *LARRY[at : at + 2])]


def rolls(user):
    return [move.item.move.dice[0] for move in user.session.sheet.moves]


def test_the_sample_game_needs_no_press(user):
    user.app.change_settings({"play.odds": True})
    user.start(players=("Larry", "Denise"), roll_off=True)
    user.roll(9, 9)
    assert "A tie!" in user.words
    user.roll(3, 10, *SAMPLE[:-1])
    assert "Larry cannot catch up" not in user.words and "Larry needs 11 or more to win" in user.words
    user.roll(SAMPLE[-1])
    assert [(card.name, card.total) for card in user.match.game.cards] == [("Denise", 209), ("Larry", 204)]
    assert "Denise | wins the game with 209" in user.words


def test_a_round_is_explained_as_a_sum(user):
    user.start()
    user.roll(12, 1)
    assert "12 + 1 + 12 for the twelve + 12 for making 12 or more = 37" in user.words


def test_a_foul_is_called_with_its_reason_and_uses_no_roll(user):
    user.start()
    user.throw(5, status="cocked")
    assert "Roll again" in user.words and "not lying flat" in user.words
    user.roll(7)
    assert rolls(user) == [7] and len(user.session.sheet.rejected) == 1


def test_the_table_can_overrule_a_call(user):
    user.start()
    user.throw(5, status="cocked")
    user.press(CONFIRM, CONFIRM)
    assert rolls(user) == [5]
    assert isinstance(user.session.sheet.entry(user.session.sheet.links[-1].entry.overrules), Rejected)


def test_went_out_is_put_on_record_and_uses_no_roll(user):
    user.start()
    user.press(DOWN)
    assert "does not use up a roll" in user.words
    assert rolls(user) == [] and len(user.session.sheet.rejected) == 1


@pytest.mark.parametrize("truth", range(1, 13))
def test_an_unsure_die_is_settled_in_two_presses(user, truth):
    user.start()
    user.throw(9, status="unsure")
    assert rolls(user) == []
    for _ in range(1 if truth == 9 else 2):
        user.press(next(button for button, label in user.labels.items() if str(truth) in label.split()))
    assert rolls(user) == [truth]
    assert user.session.sheet.moves[0].item.source == ("camera" if truth == 9 else "corrected")


def test_throws_made_during_a_question_wait_their_turn(user):
    user.start()
    user.throw(9, status="unsure")
    user.roll(3, 4)
    user.press(CONFIRM)
    assert rolls(user) == [9, 3, 4]


def test_a_press_meant_for_the_last_screen_does_not_answer_a_question(user):
    user.start()
    user.throw(9, status="unsure")
    user.press(CONFIRM, after=0.1)
    assert user.session.question


def test_a_new_throw_answers_a_missing_die(user):
    user.start()
    user.ask("missing", options=())
    assert user.top.items()[0].label == "It went out"
    user.roll(6)
    assert rolls(user) == [6]


def test_a_throw_does_not_answer_a_missing_die_that_has_not_been_asked_about_yet(user):
    user.start()
    user.ask("handled", 4)
    user.ask("missing", options=(), t=5)
    user.throw(6, t=10)
    user.press(CONFIRM)
    assert (rolls(user), user.session.question.kind) == ([4], "missing")
    user.choose("Enter the dice")
    user.type("11")
    user.press(CONFIRM)
    assert rolls(user) == [4, 11, 6]


def test_a_snatched_die_can_be_entered(user):
    user.start()
    user.ask("snatched", options=())
    user.choose("Enter the dice")
    user.type("11")
    user.press(CONFIRM)
    assert rolls(user) == [11]


def test_a_die_set_down_counts_only_if_the_table_says_so(user):
    user.start()
    user.see(Remark("That was not a throw.", (8,)))
    assert rolls(user) == []
    assert "The dice show 8." in user.session.announcement.detail
    user.press(CONFIRM)
    assert rolls(user) == [8]


def test_pause_ignores_the_dice(user):
    user.start()
    user.press(CONFIRM)
    user.roll(12)
    assert "Paused" in user.words
    user.press(CONFIRM)
    user.roll(3)
    assert rolls(user) == [3]


def test_the_screen_says_when_the_box_is_out_of_view(user, caplog):
    user.start()
    user.see(BoxInView(False, "I cannot see the box."))
    assert "I cannot see the box." in user.words and "I cannot see the box." in caplog.text
    user.see(BoxInView(True, ""))
    assert "cannot see" not in user.words


def test_a_turn_can_wait_for_a_press():
    with running_app(settings=SILENT.changed({"play.advance": "confirm"})) as user:
        user.start()
        user.roll(1, 2, 3)
        assert rolls(user) == [1, 2] and user.labels[CONFIRM] == "Pass the turn"
        user.press(CONFIRM)
        assert rolls(user) == [1, 2, 3]


def test_undo_says_what_it_takes_and_redo_puts_it_back(user):
    user.start()
    user.roll(4, 11)
    assert user.labels[UNDO] == "Undo the 11"
    user.press(UNDO)
    assert rolls(user) == [4] and "Took back Denise's 11" in user.words
    user.press(DOWN)
    assert rolls(user) == [4, 11]


def test_drumming_acts_once(user):
    user.start()
    user.roll(4, 11, 10)
    user.step()
    user.press(*[UNDO] * 12, after=0.15)
    assert rolls(user) == [4, 11]


def test_throws_count_and_are_told_while_the_sheet_is_open(user):
    user.start()
    user.press(UP)
    user.roll(8, 12)
    assert "Round 8" in user.words and "44 for Denise" in user.words


def test_a_hand_entry_that_the_camera_overtakes_is_dropped(user):
    user.start()
    user.press(MENU)
    user.choose("Put something right", "Enter the roll by hand")
    user.roll(8)
    assert not user.app.stack.covered and rolls(user) == [8]


def test_a_match_shows_each_result_then_offers_a_rematch(user):
    user.start(games=3)
    for number in (1, 2):
        user.roll(*SAMPLE)
        assert f"wins game {number} with 209" in user.words
    user.roll(*SAMPLE)
    assert "wins the match with 663" in user.words
    finished = user.session.sheet.id
    user.press(CONFIRM)
    assert user.session.sheet.id != finished
    assert (user.match.seating, user.match.setup.games) == (("Denise", "Larry"), 3)


def test_a_tie_breaker_stays_out_of_the_totals(user):
    user.start()
    user.roll(*[2] * 32, 5, 6)
    assert "Tie-breaker" in user.words and "tie-breaker: 11" in user.words
    user.roll(1, 1)
    assert "wins the game with 32, after a tie-breaker" in user.words


def test_odds_are_off_until_asked_for(user):
    user.start()
    assert "to win" not in user.words
    user.press(MENU)
    user.choose("More", "Settings", "Twelvz Up odds")
    user.press(UNDO, MENU)
    assert "50% to win" in user.words


def test_a_die_too_many_that_shows_late_reopens_the_roll(user):
    user.start()
    user.roll(4, 10)
    user.ask("extra", 7, 10, options=((7,), (10,)), t=1.1)
    assert rolls(user) == [4] and user.session.question.options == ((10,), (7,))
    user.press(DOWN, CONFIRM)
    assert rolls(user) == [4, 7] and user.match.waiting.player == "Larry"


@pytest.mark.parametrize(
    ("lying", "options"), [((7, 10), ((10,), (7,))), ((7, 3), ((10,), (7,), (3,)))], ids=["beside it", "knocking it"]
)
def test_a_late_die_too_many_reopens_the_roll_although_no_flight_was_seen(user, lying, options):
    user.start()
    user.roll(4, 10)
    user.ask("moved", *lying, options=((7,),), t=1.1)
    assert (rolls(user), user.session.question.options) == ([4], options) and "too many dice" in user.words


def test_a_die_that_is_only_moved_just_after_its_roll_leaves_that_standing(user):
    user.start()
    user.roll(4, 10)
    user.ask("moved", 7, t=1.1)
    assert (rolls(user), user.session.question.kind) == ([4, 10], "moved")


def test_a_reopened_roll_stands_if_the_question_is_dismissed(user):
    user.start()
    user.roll(10)
    user.ask("extra", 7, 10, options=((7,), (10,)), t=1.1)
    user.press(UNDO)
    assert rolls(user) == [10] and not user.session.question and "10 counted" in user.words


@pytest.mark.parametrize(("first", "t"), [(10, 3.0), (4, 1.1)], ids=["after a pause", "the first is gone"])
def test_two_dice_may_be_the_next_roll(user, first, t):
    user.start()
    user.roll(first)
    user.ask("extra", 7, 10, options=((7,), (10,)), t=t)
    user.press(CONFIRM)
    assert rolls(user) == [first, 7]


def test_in_an_event_a_late_die_too_many_goes_on_record_and_the_roll_stands(user, monkeypatch):
    monkeypatch.setattr(user.app.tournament, "tick", lambda table: False)  # no desk has seated this match
    user.start(event="Spring Cup")
    user.roll(10)
    user.ask("extra", 7, 10, options=((7,), (10,)), t=1.1)
    assert rolls(user) == [10] and not user.session.question and "A die too many" in user.words
    assert len(user.session.sheet.rejected) == 1
