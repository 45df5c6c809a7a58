"""People watch the dice and not the screen: boxes, presses and answers come late, and no throw is lost."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from support.app import CONFIRM, DOWN, MENU, SILENT, UNDO, UP, presses, running_app, seen

from hardware.signals import Cue
from station.games import RuleError
from station.journal import Changed, Filled, Redone, Undone
from station.play.observations import BoxInView, OpenQuestion, Remark
from station.play.offers import answers, may_have_stopped
from station.play.session import MOST_KEPT
from station.ui.launch import CameraSource, simulator

BY_PRESS = SILENT.changed({"play.advance": "confirm"})


def begin(user, game="yardzee", players=("Ann", "Bo"), **more):
    user.start(game, players, **more)


def three_rolls(user):
    user.throw(1, 2, 3, 5, 5)
    user.throw(5, 5, 4, 1, 1, kept=(0, 1))
    user.throw(5, 5, 4, 4, 2, kept=(0, 1, 2))


def box(user, name):
    user.app.write(Filled(box=name))
    user.step()


def rolls(user, player):
    card = user.match.game.card(player)
    return [roll for turn in getattr(card, "turns", ()) for roll in turn.rolls] + list(card.rolls)


def twelvz(user):
    return {card.name: card.as_json()["rolls"] for card in user.match.game.cards}


def offered(user):
    return [sorted(answer.dice) for answer in answers(user.session) if answer.kind == "count"]


def hidden_keepers(user, *thrown, options=()):
    user.see(OpenQuestion("keepers", "Which were kept?", seen(user.expected, *thrown), options))


@contextmanager
def restarted(**how):
    with running_app(**how) as user:
        user.app.take_up(user.app.journal.unfinished(), resumed=True)
        user.step()
        user.press(CONFIRM)
        yield user


@pytest.fixture
def event(user, monkeypatch):
    monkeypatch.setattr(user.app.tournament, "tick", lambda table: False)  # no desk has seated this match
    begin(user, event="Spring Cup")
    return user


def test_a_forgotten_box_loses_nothing_of_the_next_turn(user):
    begin(user)
    three_rolls(user)
    user.throw(6, 6, 6, 2, 3)
    user.throw(6, 6, 6, 6, 6, kept=(0, 1, 2))
    box(user, "chance")
    assert user.match.game.card("Ann").boxes == {"chance": 20}
    assert (rolls(user, "Bo"), user.session.kept) == ([(6, 6, 6, 2, 3), (6, 6, 6, 6, 6)], (6, 6, 6))


def test_the_screen_lights_and_voice_say_what_is_waited_for(user):
    said, lit = [], []
    user.app.devices.say, user.app.devices.show = said.append, lambda cue, sound=True: lit.append(cue)
    begin(user)
    three_rolls(user)
    user.throw(6, 6, 6, 2, 3)
    user.throw(6, 6, 6, 6, 1, kept=(0, 1, 2))
    user.step(after=5)
    assert "Waiting for a box" in user.words and "2 throws are kept." in user.words
    assert (said[-1], lit[-1]) == ("1, 6, 6, 6, 6. Ann to choose a box. 2 throws are kept.", Cue.CHECK)


def test_a_whole_round_of_eight_players_is_caught_up_box_by_box(user):
    names = tuple("ABCDEFGH")
    begin(user, players=names)
    for face in (1, 2, 3, 4, 5, 6, 1, 2):
        user.throw(face, 1, 2, 3, 4)
        user.throw(face, face, 2, 3, 4, kept=(0,))
        user.throw(face, face, face, 6, 6, kept=(0, 1))
    assert user.session.backlog == 21
    for _ in names:
        box(user, "chance")
    assert list(user.match.totals.values()) == [15, 18, 21, 24, 27, 30, 15, 18]


def test_a_foul_is_called_at_once_although_the_sheet_is_behind(user):
    begin(user)
    three_rolls(user)
    user.throw(6, 6, 1, 2, 3, status="cocked")
    assert "Roll that die again" in user.words and "Waiting for a box" in user.words.replace(" | ", " ")
    user.throw(6, 6, 1, 2, 4, kept=(0, 1, 2, 3))
    box(user, "chance")
    assert (rolls(user, "Bo"), user.session.kept) == ([(6, 6, 1, 2, 4)], ())


def test_beyond_the_limit_a_throw_is_refused_aloud_and_stays_on_record():
    with running_app(size=None, settings=BY_PRESS) as user:
        begin(user, "twelvz-up")
        user.roll(*[3] * (2 + MOST_KEPT), 9)
        assert user.session.announcement.headline == "Not counted" and user.session.backlog == MOST_KEPT
        assert user.session.sheet.rejected[0].entry.reading["dice"][0]["value"] == 9


def test_press_mode_keeps_every_early_roll_and_never_says_to_roll():
    with running_app(settings=BY_PRESS) as user:
        said = []
        begin(user, "twelvz-up")
        user.roll(4)
        user.app.devices.say = said.append
        for value in (5, 10, 9):
            user.roll(value)
            assert "to roll" not in user.words + " ".join(said) and user.labels[CONFIRM] == "Pass the turn"
        user.press(CONFIRM)
        assert twelvz(user) == {"Ann": [4, 5], "Bo": [10, 9]} and not user.session.question


def test_in_press_mode_a_press_too_many_does_not_pause():
    with running_app(settings=BY_PRESS) as user:
        begin(user, "twelvz-up")
        user.roll(4, 5)
        user.press(CONFIRM, CONFIRM)
        user.roll(7)
        assert twelvz(user)["Bo"] == [7]


def test_a_restart_keeps_the_throws_and_the_press_that_they_wait_for():
    with running_app(settings=BY_PRESS) as user:
        begin(user, "twelvz-up")
        user.roll(4, 5, 10)
    with restarted(settings=BY_PRESS) as user:
        assert "1 throw is kept" in user.words and twelvz(user)["Bo"] == []
        user.press(CONFIRM)
        assert twelvz(user)["Bo"] == [10]


def test_a_restart_keeps_a_question_with_its_picture_and_the_throws_behind_it():
    with running_app() as user:
        user.photographs = True
        begin(user, "twelvz-up")
        user.throw(9, status="unsure")
        user.roll(3)
    with restarted() as user:
        assert user.session.question.seen.image is not None and "1 throw is kept" in user.words
        user.press(CONFIRM)
        assert twelvz(user)["Ann"] == [9, 3]


def test_undoing_a_late_box_keeps_the_throws_that_it_released(user):
    begin(user)
    three_rolls(user)
    user.throw(6, 6, 6, 2, 3)
    box(user, "chance")
    assert user.labels[UNDO] == "Undo Chance"
    user.press(UNDO)
    assert (rolls(user, "Bo"), user.session.backlog) == ([], 1)
    box(user, "fives")
    assert (user.match.totals["Ann"], rolls(user, "Bo")) == (10, [(6, 6, 6, 2, 3)])


def test_after_an_undo_a_kept_throw_goes_to_nobody_unasked():
    with running_app(settings=BY_PRESS) as user:
        begin(user, "twelvz-up")
        user.roll(4, 5, 10)
        user.press(UNDO)
        assert twelvz(user)["Ann"] == [4] and "Was this Ann's roll?" in user.words
        user.app.write(Redone())
        user.step()
        user.press(CONFIRM)
        assert twelvz(user) == {"Ann": [4, 5], "Bo": [10]}


def test_a_kept_throw_can_be_dropped():
    with running_app(settings=BY_PRESS) as user:
        begin(user, "twelvz-up")
        user.roll(4, 5, 10, 12)
        user.press(DOWN, CONFIRM)
        assert twelvz(user)["Bo"] == [10]


def test_in_an_event_a_throw_made_before_the_box_is_not_kept(event):
    three_rolls(event)
    event.throw(6, 6, 6, 6, 6)
    assert "No fourth roll" in event.words
    box(event, "chance")
    assert (rolls(event, "Bo"), event.session.question, len(event.session.sheet.rejected)) == ([], None, 1)


# Answers that come late.


def test_a_throw_behind_a_question_counts_with_its_keepers(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3, status="unsure")
    user.throw(6, 6, 4, 4, 5, kept=(0, 1))
    user.press(CONFIRM)
    assert (len(rolls(user, "Ann")), user.session.kept, user.session.question) == (2, (6, 6), None)


@pytest.mark.parametrize("status", ["unsure", "ok"])
def test_a_doubted_die_that_was_kept_meanwhile_has_the_value_of_the_answer(user, status):
    begin(user)
    user.throw(6, 6, 1, 2, 3, status="unsure")
    user.throw(4, 4, 6, 6, 3, kept=(2, 3, 4), status=status)
    user.app.do("count", (6, 6, 1, 2, 5))
    assert (rolls(user, "Ann")[-1], user.session.kept) == ((4, 4, 6, 6, 5), (6, 6, 5))


def test_a_second_question_about_keepers_offers_only_what_the_first_answer_allows(user):
    begin(user)
    user.throw(1, 2, 2, 5, 5)
    hidden_keepers(user, 3, 3, 6, options=((3, 3, 6, 5, 5), (3, 3, 6, 2, 2)))
    hidden_keepers(user, 1, 3, 4, options=tuple((1, 3, 4, *kept) for kept in ((2, 2), (3, 3), (1, 2), (2, 5), (5, 5))))
    user.press(CONFIRM)
    assert offered(user) == [[1, 3, 3, 3, 4], [1, 3, 4, 5, 5], [1, 3, 4, 5, 6], [1, 3, 3, 4, 6], [1, 3, 3, 4, 5]]


def test_dice_that_were_offered_behind_a_question_are_still_on_offer_after_it(user):
    begin(user, "twelvz-up")
    user.throw(9, status="unsure")
    user.see(Remark("I did not see a throw.", (4,)))
    user.press(CONFIRM)
    assert "The dice show 4" in user.words
    user.press(CONFIRM)
    assert twelvz(user)["Ann"] == [9, 4]


def test_dice_that_were_offered_before_the_press_are_on_offer_to_the_next_player():
    with running_app(settings=BY_PRESS) as user:
        begin(user, "twelvz-up")
        user.roll(4, 5)
        user.see(Remark("I did not see a throw.", (3,)))
        assert user.labels[CONFIRM] == "Pass the turn"
        user.press(CONFIRM)
        assert "The dice show 3" in user.words
        user.press(CONFIRM)
        assert twelvz(user) == {"Ann": [4, 5], "Bo": [3]}


def test_a_foul_behind_a_throw_that_was_none_is_no_fourth_roll(user):
    begin(user)
    user.throw(1, 2, 3, 5, 5)
    user.throw(5, 5, 4, 1, 1, kept=(0, 1))
    pushed = seen(user.expected, 5, 5, 4, 1, 1, kept=(0, 1))
    user.see(OpenQuestion("handled", "Was that a throw?", pushed, (pushed.values,)))
    user.throw(5, 5, 4, 6, 2, kept=(0, 1, 2), status="cocked")
    user.app.do("dismiss")
    assert user.session.owed and user.session.foul.values == (5, 5, 4, 6, 2)


def test_five_thrown_dice_beside_one_too_many_may_begin_the_next_turn(user):
    begin(user)
    user.throw(1, 2, 2, 5, 6)
    user.see(OpenQuestion("extra", "Which?", seen(user.expected, 2, 6, 3, 6, 5, 2, kept=(5,)), ((2, 6, 3, 6, 5),)))
    user.press(CONFIRM)
    assert (len(rolls(user, "Ann")), user.session.kept) == (2, ()) and may_have_stopped(user.session)


def test_a_gap_in_a_heap_does_not_take_a_keepers_place(user):
    begin(user)
    user.throw(4, 5, 6, 6, 6)
    heap = seen(user.expected, 4, 5, 5, 5, 6, 1, kept=(0,), status="unsure")
    *dice, gap = heap.reading.dice
    heap = replace(heap, reading=replace(heap.reading, dice=(*dice, replace(gap, confidence=0.27))))
    user.see(OpenQuestion("extra", "Which?", heap, ((4, 5, 5, 5, 6), (5, 5, 5, 6, 1))))
    assert offered(user) == [[4, 5, 5, 5, 6], [1, 5, 5, 5, 6]]


def test_a_correction_leaves_the_question_open(user):
    begin(user, "twelvz-up")
    user.roll(4, 5)
    user.throw(9, status="unsure")
    user.app.write(Changed(target=2, dice=(6,)))
    user.step()
    user.press(CONFIRM)
    assert twelvz(user) == {"Ann": [6, 5], "Bo": [9]}


# The roll in progress.


def foul_on_the_second_roll(user):
    user.throw(1, 2, 3, 4, 5)
    user.throw(4, 5, 5, 6, 6, kept=(0, 1), status="cocked")


def test_a_pause_does_not_erase_a_re_roll_call(event):
    foul_on_the_second_roll(event)
    event.app.do("pause")
    event.app.do("resume")
    event.step()
    assert "Roll that die again" in event.words
    with pytest.raises(RuleError, match="owed"):
        box(event, "large_straight")


@pytest.mark.parametrize(
    "entries", [[Undone(), Redone()], [Changed(target=2, dice=(1, 1, 3, 4, 5))]], ids=["undo", "correction"]
)
def test_nor_does_an_undo_or_a_correction(user, entries):
    begin(user)
    foul_on_the_second_roll(user)
    for entry in entries:
        user.app.write(entry)
    assert (user.expected.held, user.expected.owed) == ((4, 5, 5, 6), 1)


def test_rolling_again_after_a_question_about_a_throw_with_a_foul_owes_only_that_die(user):
    begin(user)
    user.see(OpenQuestion("extra", "Which count?", seen(user.expected, 1, 2, 5, 5, 6, 3, status="cocked")))
    user.choose("Roll again")
    assert (len(user.expected.held), user.expected.owed) == (4, 1)


def test_nor_does_a_power_cut():
    with running_app() as user:
        begin(user)
        foul_on_the_second_roll(user)
    with restarted() as user:
        assert "Roll that die again" in user.words and (user.expected.held, user.expected.owed) == ((4, 5, 5, 6), 1)
        user.throw(4, 5, 5, 6, 2, kept=(0, 1, 2, 3))
        assert (rolls(user, "Ann")[-1], user.session.kept) == ((4, 5, 5, 6, 2), (4, 5))


def test_undoing_a_roll_leaves_standing_what_stood_before_its_last_die(user):
    begin(user)
    foul_on_the_second_roll(user)
    user.throw(4, 5, 5, 6, 2, kept=(0, 1, 2, 3))
    user.press(UNDO)
    assert (user.expected.held, user.expected.owed) == ((4, 5, 5, 6), 1)


# Putting a slip right.


@pytest.mark.parametrize("hints", [True, False])
def test_she_stopped_at_roll_1_and_the_rest_are_his_in_five_presses(user, hints):
    user.app.change_settings({"play.hints": hints})
    begin(user)
    user.throw(1, 2, 3, 4, 5)
    user.throw(6, 6, 6, 2, 3)
    user.throw(6, 6, 6, 6, 1, kept=(0, 1, 2))
    assert presses(user, lambda: (user.press(MENU), user.choose("Stopped earlier", "Ann"))) <= 5
    if not hints:
        user.press(DOWN)
    assert user.labels[CONFIRM] == "Score 40"
    user.press(CONFIRM)
    assert (rolls(user, "Bo"), user.session.kept) == ([(6, 6, 6, 2, 3), (6, 6, 6, 6, 1)], (6, 6, 6))
    user.press(UNDO, UNDO)
    assert (len(rolls(user, "Ann")), user.session.backlog) == (3, 0)


def test_a_die_passed_on_without_a_hold_is_put_right_after_it_has_shown_a_1(user):
    begin(user, "pig")
    user.roll(4, 5, 3, 1, 6)
    assert presses(user, lambda: (user.press(MENU), user.choose("Stopped earlier", "Ann stopped at roll 2"))) <= 6
    user.press(CONFIRM)
    assert (user.match.totals, user.match.waiting.card.rolls) == ({"Ann": 9, "Bo": 0}, ((6,),))


def test_a_roll_too_many_asks_whether_the_turn_ended_before_five_fresh_dice(user):
    begin(user)
    user.throw(1, 2, 3, 4, 4)
    user.throw(1, 2, 3, 4, 5, kept=(0, 1, 2, 3))
    user.throw(6, 6, 6, 2, 3)
    user.throw(6, 6, 6, 6, 1, kept=(0, 1, 2))
    assert "Did Ann stop earlier?" in user.words
    user.press(CONFIRM, CONFIRM)
    assert (user.match.totals["Ann"], len(rolls(user, "Bo"))) == (40, 2)


def test_a_first_throw_that_passed_for_a_roll_too_many_can_begin_its_turn(user):
    begin(user)
    user.throw(1, 2, 3, 4, 4)
    user.throw(3, 5, 5, 6, 6)
    user.throw(3, 5, 6, 1, 1, kept=(0, 1, 2))
    user.throw(3, 1, 2, 4, 5, kept=(0,))
    user.choose("No, it begins the next turn")
    user.press(CONFIRM)
    assert (len(rolls(user, "Ann")), rolls(user, "Bo"), user.session.kept) == (3, [(3, 1, 2, 4, 5)], ())


def test_an_undone_throw_is_listed_and_counted_for_another_player_after_a_preview(user):
    begin(user, "twelvz-up")
    user.roll(4, 11)
    user.press(UNDO)
    user.roll(5)
    user.press(MENU)
    user.choose("Put something right", "All throws", "11", "Bo")
    assert "Counting 11 for Bo" in user.words and twelvz(user)["Bo"] == []
    user.choose("Yes")
    assert twelvz(user) == {"Ann": [4, 5], "Bo": [11]}


def test_a_throw_that_was_dismissed_counts_where_it_was_thrown(user):
    begin(user, "twelvz-up")
    user.roll(4)
    user.ask("handled", 11)
    user.press(UNDO)
    user.roll(10, 9)
    user.press(MENU)
    user.choose("Put something right", "All throws", "11", "Ann", "Yes")
    assert twelvz(user) == {"Ann": [4, 11], "Bo": [10, 9]}


def test_a_last_roll_that_was_not_seen_is_counted_before_its_box(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3)
    user.see(Remark("I did not see a throw.", (6, 6, 6, 6, 3)))
    box(user, "sixes")
    user.choose("As counted 1 2 3 6 6")
    user.press(MENU)
    user.choose("Put something right", "All throws", "3 6 6 6 6", "Ann", "Yes")
    assert user.match.game.card("Ann").boxes == {"sixes": 24}


def test_only_a_doubted_die_is_thrown_again(user):
    begin(user)
    user.throw(2, 5, 5, 5, 6, status="unsure")
    user.press(UNDO)
    user.choose("Roll again")
    assert (user.expected.held, user.expected.owed) == ((2, 5, 5, 5), 1) and "Roll that die again" in user.words


# The check at the box.


def test_a_throw_made_during_the_check_waits_for_it_and_goes_to_the_next_player(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3)
    user.see(Remark("I did not see a throw.", (6, 6, 6, 6, 3)))
    box(user, "sixes")
    user.throw(1, 2, 3, 4, 5)
    user.choose("As they lay")
    assert (user.match.totals["Ann"], rolls(user, "Bo")) == (24, [(1, 2, 3, 4, 5)])


def test_the_box_asks_if_the_dice_lie_otherwise_than_they_were_counted(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3)
    user.see(Remark("", (6, 6, 6, 6, 3)))
    box(user, "sixes")
    assert not user.match.game.card("Ann").boxes and offered(user) == [[3, 6, 6, 6, 6], [1, 2, 3, 6, 6]]
    user.press(CONFIRM)
    assert user.match.game.card("Ann").boxes == {"sixes": 24}


def test_a_late_box_is_checked_against_its_own_turns_dice(user):
    begin(user)
    three_rolls(user)
    user.see(Remark("", (5, 5, 5, 4, 4)))
    user.throw(6, 6, 6, 2, 3)
    user.see(Remark("", (6, 6, 6, 2, 1)))
    box(user, "full_house")
    assert offered(user) == [[2, 4, 4, 5, 5], [4, 4, 5, 5, 5]]
    user.press(DOWN, CONFIRM)
    assert (user.match.totals["Ann"], rolls(user, "Bo")) == (25, [(6, 6, 6, 2, 3)])


def test_dice_that_were_turned_back_are_not_asked_about(user):
    begin(user)
    user.throw(6, 6, 1, 2, 3)
    user.see(Remark("A die was turned over.", (6, 6, 1, 2, 4), turned=True))
    user.see(Remark("A die was turned over.", (6, 6, 1, 2, 3), turned=True))
    box(user, "sixes")
    assert user.match.game.card("Ann").boxes == {"sixes": 12}


def test_in_an_event_the_check_offers_only_the_roll_or_the_referee(event):
    event.throw(6, 6, 1, 2, 3)
    event.see(Remark("", (6, 6, 6, 6, 3)))
    box(event, "sixes")
    assert [(answer.label, answer.shown) for answer in answers(event.session)] == [
        ("As counted", (1, 2, 3, 6, 6)),
        ("Call the referee", ()),
    ]


def test_a_box_that_stays_out_of_sight_brings_the_offer_of_a_set_up():
    source = simulator(0, real_time=False)
    with running_app(source=CameraSource(source.camera, source.rig)) as user:
        begin(user)
        user.see(BoxInView(False, "I cannot see the whole box."))
        user.step(after=10)
        assert "Is this another tray?" in user.words
        user.see(BoxInView(True, ""))
        assert "another tray" not in user.words
        user.see(BoxInView(False, "I cannot see the whole box."))
        user.step(after=10)
        user.press(UP, CONFIRM)
        assert user.app.setting_up
