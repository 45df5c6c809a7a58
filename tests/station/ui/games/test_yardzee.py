"""YARDzee at the table: keepers, three rolls, boxes and the coach."""

from support.app import CONFIRM, DOWN, UNDO, UP, running_app, seen

from station.insights.coach import review
from station.play.observations import ExpectedRoll, OpenQuestion, Remark


def begin(user, **more):
    user.start("yardzee", ("Red", "Blue"), **more)


def kept(user):
    return user.session.sheet.entry(user.session.last_roll.item.seq).kept


def test_each_empty_box_shows_its_score_and_the_best_is_selected(user):
    begin(user)
    user.throw(2, 3, 4, 5, 5)
    assert "Fives | +10" in user.words and "63 to the bonus" in user.words
    user.press(CONFIRM)
    assert user.match.game.card("Red").boxes == {"small_straight": 30}


def test_dice_that_changed_with_no_throw_seen_are_counted_by_one_press(user):
    begin(user)
    user.throw(2, 3, 4, 5, 5)
    user.see(Remark("I did not see a throw.", (2, 3, 4, 5, 6)))
    assert "Nothing counted" in user.words and user.labels[UP] == "Count it"
    user.press(UP)
    assert user.match.waiting.card.rolls == ((2, 3, 4, 5, 5), (2, 3, 4, 5, 6))


def test_an_offer_is_no_fourth_roll(user):
    begin(user)
    for _ in range(3):
        user.throw(2, 3, 4, 5, 5)
    user.see(Remark("I did not see a throw.", (2, 3, 4, 5, 6)))
    assert user.labels[CONFIRM] == "Score 30"


def test_a_zero_takes_a_second_press(user):
    begin(user)
    user.throw(2, 3, 4, 5, 5)
    user.press(DOWN, CONFIRM)
    assert "0 in Large Straight?" in user.words and not user.match.game.card("Red").boxes
    user.press(UNDO, CONFIRM, CONFIRM)
    assert user.match.game.card("Red").boxes == {"large_straight": 0}


def test_a_box_takes_two_taps(user):
    begin(user)
    user.throw(2, 3, 4, 5, 5)
    user.tap("Fives")
    assert not user.match.game.card("Red").boxes
    user.tap("Fives")
    assert user.match.game.card("Red").boxes == {"fives": 10}


def test_keepers_are_shown_and_recorded(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3)
    user.throw(6, 6, 6, 4, 5, kept=(0, 1))
    assert "KEPT" in user.words and kept(user) == (0, 1)


def test_dice_that_stood_during_a_foul_are_not_keepers(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3, status="cocked")
    user.throw(6, 6, 1, 2, 4, kept=(0, 1, 2, 3))
    assert kept(user) == ()
    user.throw(6, 6, 5, 5, 3, kept=(0, 1), status="outside")
    assert "Score" not in user.labels[CONFIRM]
    user.throw(6, 6, 5, 5, 5, kept=(0, 1, 2, 3))
    assert kept(user) == (0, 1) and user.match.waiting.roll == 3


def test_a_fourth_roll_does_not_count(user):
    begin(user)
    user.throw(6, 6, 6, 6, 1)
    for last in (2, 3, 6):
        user.throw(6, 6, 6, 6, last, kept=(0, 1, 2, 3))
    assert "No fourth roll" in user.words and user.match.waiting.card.rolls[-1] == (6, 6, 6, 6, 3)


def test_unknown_keepers_are_asked_with_the_best_guess_selected(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3)
    user.ask("keepers", 4, 4, 4, options=((6, 6, 4, 4, 4), (6, 3, 4, 4, 4)))
    user.press(CONFIRM)
    assert user.match.waiting.card.rolls[-1] == (6, 6, 4, 4, 4)


def test_keepers_that_were_asked_about_are_recorded_and_reviewed(user):
    begin(user)
    user.throw(4, 5, 5, 5, 2)
    partly = seen(ExpectedRoll.by(user.match), 1, 3, 5, kept=(2,))
    user.see(OpenQuestion("keepers", "Which were kept?", partly, ((1, 3, 5, 5, 5),)))
    user.press(CONFIRM)
    assert kept(user) == (2, 3, 4)
    user.press(CONFIRM)
    assert review(user.match.game.card("Red"), user.session.sheet).choices[0].made == "Keep 5 5 5"


def test_quick_confirms_enter_a_die_each_but_do_not_count_the_roll():
    with running_app(camera=False) as user:
        begin(user)
        user.press(*[CONFIRM] * 8, after=0.17)
        assert user.labels[CONFIRM] == "Count them" and not user.session.sheet.moves


def test_the_coach_speaks_only_when_asked(user):
    begin(user)
    user.throw(6, 6, 6, 1, 2)
    assert "Keep" not in user.words
    while user.labels[CONFIRM] != "Hint":
        user.press(UP)
    user.press(CONFIRM)
    assert "Keep 6 6 6" in user.words


def test_a_turn_is_entered_without_a_camera():
    with running_app(camera=False) as user:
        begin(user)
        user.type("66612")
        user.press(CONFIRM)
        user.tap("Roll again")
        user.type("55")
        user.press(CONFIRM, CONFIRM, CONFIRM)
        assert user.match.waiting.card.rolls == ((6, 6, 6, 1, 2), (5, 5, 6, 6, 6))


def test_a_mistaken_call_to_roll_again_can_be_set_aside(user):
    begin(user)
    user.throw(1, 2, 3, 4, 5)
    user.throw(1, 2, 3, 4, missing=1)
    user.press(DOWN, CONFIRM)
    assert user.match.game.card("Red").boxes == {"large_straight": 40}


def test_a_late_sixth_die_reopens_the_third_roll_with_its_keepers(user):
    user.start("yardzee")
    user.throw(6, 6, 1, 2, 3)
    user.throw(6, 6, 1, 2, 4, kept=(0, 1))
    user.throw(6, 6, 1, 2, 5, kept=(0, 1))
    late = seen(ExpectedRoll.by(user.match), 6, 6, 1, 2, 5, 3, kept=(0, 1, 2, 3, 4))
    user.see(OpenQuestion("extra", "Which count?", late, ((6, 6, 1, 2, 3), (1, 2, 5, 6, 6))))
    user.press(DOWN, CONFIRM)
    assert user.match.waiting.card.rolls[1:] == ((6, 6, 1, 2, 4), (6, 6, 1, 2, 3))
    assert user.session.kept == (6, 6)
