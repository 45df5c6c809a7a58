"""YARDzee at the table: keepers, three rolls, boxes and the coach."""

from support.app import CONFIRM, DOWN, UNDO, UP, sitting

from station.journal import Filled
from station.play.observations import Remark


def begin(sitter, **more):
    sitter.start("yardzee", ("Red", "Blue"), **more)


def kept(sitter):
    return sitter.table.sheet.entry(sitter.table.last_roll.item.seq).kept


def test_each_empty_box_shows_its_score_and_the_best_is_selected(sitter):
    begin(sitter)
    sitter.throw(2, 3, 4, 5, 5)
    assert "Fives | +10" in sitter.words and "63 to the bonus" in sitter.words
    sitter.press(CONFIRM)
    assert sitter.match.game.card("Red").boxes == {"small_straight": 30}


def test_dice_that_changed_with_no_throw_seen_are_counted_by_one_press(sitter):
    begin(sitter)
    sitter.throw(2, 3, 4, 5, 5)
    sitter.see(Remark("I did not see a throw.", (2, 3, 4, 5, 6)))
    assert "Nothing counted" in sitter.words and sitter.labels[CONFIRM] == "Count it"
    sitter.press(CONFIRM)
    assert sitter.match.waiting.card.rolls == ((2, 3, 4, 5, 5), (2, 3, 4, 5, 6))


def test_an_offer_is_no_fourth_roll(sitter):
    begin(sitter)
    for _ in range(3):
        sitter.throw(2, 3, 4, 5, 5)
    sitter.see(Remark("I did not see a throw.", (2, 3, 4, 5, 6)))
    assert sitter.labels[CONFIRM] == "Score 30"


def test_a_zero_takes_a_second_press(sitter):
    begin(sitter)
    sitter.throw(2, 3, 4, 5, 5)
    sitter.press(DOWN, CONFIRM)
    assert "0 in Large Straight?" in sitter.words and not sitter.match.game.card("Red").boxes
    sitter.press(UNDO, CONFIRM, CONFIRM)
    assert sitter.match.game.card("Red").boxes == {"large_straight": 0}


def test_a_box_takes_two_taps(sitter):
    begin(sitter)
    sitter.throw(2, 3, 4, 5, 5)
    sitter.tap("Fives")
    assert not sitter.match.game.card("Red").boxes
    sitter.tap("Fives")
    assert sitter.match.game.card("Red").boxes == {"fives": 10}


def test_keepers_are_shown_and_recorded(sitter):
    begin(sitter)
    sitter.throw(6, 6, 1, 2, 3)
    sitter.throw(6, 6, 6, 4, 5, kept=(0, 1))
    assert sitter.words.count("kept") == 2 and kept(sitter) == (0, 1)


def test_dice_that_stood_during_a_foul_are_not_keepers(sitter):
    begin(sitter)
    sitter.throw(6, 6, 1, 2, 3, status="cocked")
    sitter.throw(6, 6, 1, 2, 4, kept=(0, 1, 2, 3))
    assert kept(sitter) == ()
    sitter.throw(6, 6, 5, 5, 3, kept=(0, 1), status="outside")
    assert "Score" not in sitter.labels[CONFIRM]
    sitter.throw(6, 6, 5, 5, 5, kept=(0, 1, 2, 3))
    assert kept(sitter) == (0, 1) and sitter.match.waiting.roll == 3


def test_a_fourth_roll_does_not_count(sitter):
    begin(sitter)
    for last in (1, 2, 3, 6):
        sitter.throw(6, 6, 6, 6, last, kept=(0, 1, 2, 3))
    assert "No fourth roll" in sitter.words and sitter.match.waiting.card.rolls[-1] == (6, 6, 6, 6, 3)


def test_the_next_players_early_roll_is_offered_once_the_box_is_filled(sitter):
    begin(sitter)
    for _ in range(3):
        sitter.throw(1, 2, 3, 4, 5)
    sitter.throw(6, 6, 2, 2, 1)
    sitter.press(CONFIRM)
    assert "Was this Blue's first roll?" in sitter.words
    sitter.press(CONFIRM)
    assert sitter.match.game.card("Blue").rolls == ((6, 6, 2, 2, 1),)


def test_unknown_keepers_are_asked_with_the_best_guess_selected(sitter):
    begin(sitter)
    sitter.throw(6, 6, 1, 2, 3)
    sitter.ask("keepers", 4, 4, 4, options=((6, 6, 4, 4, 4), (6, 3, 4, 4, 4)))
    sitter.press(CONFIRM)
    assert sitter.match.waiting.card.rolls[-1] == (6, 6, 4, 4, 4)


def test_the_coach_speaks_only_when_asked(sitter):
    begin(sitter)
    sitter.throw(6, 6, 6, 1, 2)
    assert "Keep" not in sitter.words
    while sitter.labels[CONFIRM] != "Hint":
        sitter.press(UP)
    sitter.press(CONFIRM)
    assert "Keep 6 6 6" in sitter.words


def test_a_turn_is_entered_without_a_camera():
    with sitting(camera=False) as sitter:
        begin(sitter)
        sitter.type("66612")
        sitter.press(CONFIRM)
        sitter.tap("Roll again")
        sitter.type("55")
        sitter.press(CONFIRM, CONFIRM, CONFIRM)
        assert sitter.match.waiting.card.rolls == ((6, 6, 6, 1, 2), (5, 5, 6, 6, 6))


def test_a_mistaken_call_to_roll_again_can_be_set_aside(sitter):
    begin(sitter)
    sitter.throw(1, 2, 3, 4, 5)
    sitter.throw(1, 2, 3, 4, missing=1)
    sitter.press(DOWN, CONFIRM)
    assert sitter.match.game.card("Red").boxes == {"large_straight": 40}


def test_a_throw_that_waited_behind_a_question_is_not_offered_to_the_next_player(sitter):
    sitter.start("yardzee")
    sitter.ask("missing", 1, 2, 3, 4, options=())
    sitter.ask("handled", 6, 6, 6, 6, 6)
    sitter.throw(1, 2, 3, 4, 6)
    sitter.station.write(Filled(box="chance"))
    sitter.step()
    assert (sitter.match.waiting.player, sitter.table.query, sitter.table.backlog) == ("Larry", None, 0)
    assert [link.entry.player for link in sitter.table.sheet.rejected] == ["Denise", "Denise"]
