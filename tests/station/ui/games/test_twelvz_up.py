"""Twelvz Up at the table: throws, calls and questions."""

import pytest
from support.app import CONFIRM, DOWN, MENU, SILENT, UNDO, UP, sitting

from station.journal import Rejected, Rolled
from station.play.observations import BoxInView, Remark

DENISE = (4, 11, 6, 7, 9, 2, 8, 12, 2, 4, 8, 3, 4, 9, 12, 12)
LARRY = (10, 9, 11, 11, 7, 8, 6, 6, 5, 9, 12, 5, 7, 3, 1, 10)
SAMPLE = [roll for at in range(0, 16, 2) for roll in (*DENISE[at : at + 2], *LARRY[at : at + 2])]


def rolls(sitter):
    return [move.item.move.dice[0] for move in sitter.table.sheet.moves]


def test_the_sample_game_needs_no_press(sitter):
    sitter.start(players=("Larry", "Denise"), roll_off=True)
    sitter.roll(9, 9)
    assert "A tie!" in sitter.words
    sitter.roll(3, 10, *SAMPLE[:-1])
    assert "Larry cannot catch up" not in sitter.words and "Larry needs 11 or more to win" in sitter.words
    sitter.roll(SAMPLE[-1])
    assert [(card.name, card.total) for card in sitter.match.game.cards] == [("Denise", 209), ("Larry", 204)]
    assert "Denise | wins the game with 209" in sitter.words


def test_a_round_is_explained_as_a_sum(sitter):
    sitter.start()
    sitter.roll(12, 1)
    assert "12 + 1 + 12 for the twelve + 12 for making 12 or more = 37" in sitter.words


def test_a_foul_is_called_with_its_reason_and_uses_no_roll(sitter):
    sitter.start()
    sitter.throw(5, status="cocked")
    assert "Roll again" in sitter.words and "not lying flat" in sitter.words
    sitter.roll(7)
    assert rolls(sitter) == [7] and len(sitter.table.sheet.rejected) == 1


def test_the_table_can_overrule_a_call(sitter):
    sitter.start()
    sitter.throw(5, status="cocked")
    sitter.press(CONFIRM, CONFIRM)
    assert rolls(sitter) == [5]
    assert isinstance(sitter.table.sheet.entry(sitter.table.sheet.links[-1].entry.overrules), Rejected)


def test_went_out_is_put_on_record_and_uses_no_roll(sitter):
    sitter.start()
    sitter.press(DOWN)
    assert "does not use up a roll" in sitter.words
    assert rolls(sitter) == [] and len(sitter.table.sheet.rejected) == 1


@pytest.mark.parametrize("truth", range(1, 13))
def test_an_unsure_die_is_settled_in_two_presses(sitter, truth):
    sitter.start()
    sitter.throw(9, status="unsure")
    assert rolls(sitter) == []
    for _ in range(1 if truth == 9 else 2):
        sitter.press(next(button for button, label in sitter.labels.items() if str(truth) in label.split()))
    assert rolls(sitter) == [truth]
    assert sitter.table.sheet.moves[0].item.source == ("camera" if truth == 9 else "corrected")


def test_throws_made_during_a_question_wait_their_turn(sitter):
    sitter.start()
    sitter.throw(9, status="unsure")
    sitter.roll(3, 4)
    sitter.press(CONFIRM)
    assert rolls(sitter) == [9, 3, 4]


def test_a_press_meant_for_the_last_screen_does_not_answer_a_question(sitter):
    sitter.start()
    sitter.throw(9, status="unsure")
    sitter.press(CONFIRM, after=0.1)
    assert sitter.table.query


def test_a_new_throw_answers_a_missing_die(sitter):
    sitter.start()
    sitter.ask("missing", options=())
    assert sitter.top.items()[0].label == "It went out"
    sitter.roll(6)
    assert rolls(sitter) == [6]


def test_a_snatched_die_can_be_entered(sitter):
    sitter.start()
    sitter.ask("snatched", options=())
    sitter.choose("Enter the dice")
    sitter.type("11")
    sitter.press(CONFIRM)
    assert rolls(sitter) == [11]


def test_a_die_set_down_counts_only_if_the_table_says_so(sitter):
    sitter.start()
    sitter.see(Remark("That was not a throw.", (8,)))
    assert rolls(sitter) == []
    assert "The dice show 8." in sitter.table.call.detail
    sitter.press(CONFIRM)
    assert rolls(sitter) == [8]


def test_pause_ignores_the_dice(sitter):
    sitter.start()
    sitter.press(CONFIRM)
    sitter.roll(12)
    assert "Paused" in sitter.words
    sitter.press(CONFIRM)
    sitter.roll(3)
    assert rolls(sitter) == [3]


def test_the_screen_says_when_the_box_is_out_of_view(sitter, caplog):
    sitter.start()
    sitter.see(BoxInView(False, "I cannot see the box."))
    assert "I cannot see the box." in sitter.words and "I cannot see the box." in caplog.text
    sitter.see(BoxInView(True, ""))
    assert "cannot see" not in sitter.words


def test_a_turn_can_wait_for_a_press():
    with sitting(settings=SILENT.changed({"play.advance": "confirm"})) as sitter:
        sitter.start()
        sitter.roll(1, 2, 3)
        assert rolls(sitter) == [1, 2] and sitter.labels[CONFIRM] == "Pass the turn"
        sitter.press(CONFIRM)
        assert "Was this Larry's first roll?" in sitter.words
        sitter.press(CONFIRM)
        assert rolls(sitter) == [1, 2, 3]


def test_undo_says_what_it_takes_and_redo_puts_it_back(sitter):
    sitter.start()
    sitter.roll(4, 11)
    assert sitter.labels[UNDO] == "Undo the 11"
    sitter.press(UNDO)
    assert rolls(sitter) == [4] and "Took back Denise's 11" in sitter.words
    sitter.press(DOWN)
    assert rolls(sitter) == [4, 11]


def test_drumming_acts_once(sitter):
    sitter.start()
    sitter.roll(4, 11, 10)
    sitter.step()
    sitter.press(*[UNDO] * 12, after=0.15)
    assert rolls(sitter) == [4, 11]


def test_throws_count_and_are_told_while_the_sheet_is_open(sitter):
    sitter.start()
    sitter.press(UP)
    sitter.roll(8, 12)
    assert "Round 8" in sitter.words and "44 for Denise" in sitter.words


def test_a_hand_entry_that_the_camera_overtakes_is_dropped(sitter):
    sitter.start()
    sitter.press(MENU)
    sitter.choose("Enter the roll by hand")
    sitter.roll(8)
    assert not sitter.station.stack.covered and rolls(sitter) == [8]


def test_a_match_shows_each_result_then_offers_a_rematch(sitter):
    sitter.start(games=3)
    for number in (1, 2):
        sitter.roll(*SAMPLE)
        assert f"wins game {number} with 209" in sitter.words
    sitter.roll(*SAMPLE)
    assert "wins the match with 663" in sitter.words
    finished = sitter.table.sheet.id
    sitter.press(CONFIRM)
    assert sitter.table.sheet.id != finished
    assert (sitter.match.seating, sitter.match.setup.games) == (("Denise", "Larry"), 3)


def test_a_tie_breaker_stays_out_of_the_totals(sitter):
    sitter.start()
    sitter.roll(*[2] * 32, 5, 6)
    assert "Tie-breaker" in sitter.words and "tie-breaker: 11" in sitter.words
    sitter.roll(1, 1)
    assert "wins the game with 32, after a tie-breaker" in sitter.words


def test_odds_can_be_switched_off(sitter):
    sitter.start()
    assert "50% to win" in sitter.words
    sitter.press(MENU)
    sitter.choose("Settings", "Twelvz Up odds")
    sitter.press(UNDO)
    assert "to win" not in sitter.words


def test_a_throw_made_too_early_is_not_offered_turns_later(sitter):
    sitter.start()
    sitter.station.do("confirm-turns")
    sitter.roll(4, 11, 12)  # the 12 comes before the turn is passed on
    for value in (1, 2):
        sitter.station.write(Rolled(dice=(value,)))
    sitter.station.do("next")
    assert (sitter.match.waiting.player, sitter.table.query) == ("Denise", None)
