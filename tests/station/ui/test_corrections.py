"""Putting things right by buttons, and who may."""

import random

import pygame
import pytest
from support.app import CONFIRM, MENU, UNDO, UP, running_app
from support.gallery import play_until

from station.journal import Attended, Attested, Changed, Filled
from station.ui.toolkit import theme


def rounds(user, player):
    return [(each.first, each.second) for each in user.match.game.card(player).written]


def correct(user, steps_back, how):
    user.press(UP, *[UP] * steps_back, MENU)
    user.choose(how)


def test_a_change_is_previewed_and_the_original_stays(user):
    user.start()
    user.roll(8, 2, 10, 9)
    correct(user, 2, "Change the value")
    user.tap("12")
    assert "Denise: 10 to 44" in user.words and rounds(user, "Denise") == [(8, 2)]
    user.choose("Yes")
    assert "Denise, round 1, roll 2 (corrected)" in user.words
    user.press(MENU)
    user.choose("All throws")
    assert rounds(user, "Denise") == [(8, 12)] and "first entered as Denise's 2" in user.words.replace(" | ", " ")
    assert user.session.sheet.entry(3).dice == (2,)


def test_a_missed_throw_is_inserted_and_later_ones_move_on(user):
    user.start()
    user.roll(8, 10, 9)
    correct(user, 1, "Insert one before it")
    user.type("2")
    user.press(CONFIRM)
    user.choose("Yes")
    assert (rounds(user, "Denise"), rounds(user, "Larry")) == ([(8, 2)], [(10, 9)])


def test_a_phantom_is_deleted_and_later_ones_move_back(user):
    user.start()
    user.roll(8, 8, 2, 10, 9)
    correct(user, 3, "Delete it")
    user.choose("Yes")
    assert (rounds(user, "Denise"), rounds(user, "Larry")) == ([(8, 2)], [(10, 9)])


def test_wrong_player_rolled_is_one_fix(user):
    user.start()
    user.roll(10, 9)
    user.press(MENU)
    user.choose("Put something right", "Wrong player rolled", "Larry", "Yes")
    user.roll(1, 2)
    assert (rounds(user, "Denise"), rounds(user, "Larry")) == ([(1, 2)], [(10, 9)])


def test_a_correction_cancels_the_attestation(user):
    user.start(players=("Zoë",))
    user.roll(*[3] * 16)
    user.choose("Attest", "Zoë")
    assert "Attested by Zoë" in user.words
    user.app.write(Changed(target=2, dice=(4,)))
    user.choose("Game sheet")
    assert "Attest: cancelled by a change" in user.words and "1 correction" in user.words


def test_a_child_steps_out_and_catches_up(user):
    user.start()
    user.press(MENU)
    user.choose("Players", "Denise")
    user.roll(1, 1, 2, 2)
    user.choose("Denise")
    user.roll(3, 3, 4, 4)
    assert (rounds(user, "Denise"), rounds(user, "Larry")) == ([(3, 3), (4, 4)], [(1, 1), (2, 2)])


def test_a_match_is_put_away_and_carried_on(user):
    user.start()
    user.roll(7)
    user.press(MENU)
    user.choose("Home", "Carry on")
    user.press(CONFIRM)
    user.roll(5)
    assert rounds(user, "Denise") == [(7, 5)]


def test_confirm_alone_never_gives_up_a_game(user):
    user.start()
    user.press(MENU)
    user.choose("More", "Give up")
    user.press(CONFIRM)
    assert user.session and not user.session.sheet.closed


def test_a_player_is_deleted_with_their_history(user):
    user.app.journal.save_player("Zoë")
    user.start(players=("Zoë",))
    user.roll(*[3] * 16)
    user.app.write(Attested(by="Zoë"))
    user.choose("Home", "History", "Players")
    user.press(MENU)
    user.choose("Delete", "Yes")
    assert (len(user.app.journal), user.app.journal.players()) == (0, [])


def test_in_an_event_players_dispute_but_cannot_edit(monkeypatch):
    with running_app() as user:
        monkeypatch.setattr(user.app.tournament, "tick", lambda table: False)  # no desk has seated this match
        user.start("yardzee", event="Spring Cup")
        user.throw(1, 2, 3, 4, 6)
        user.throw(1, 2, 3, 4, 6, status="cocked")
        assert "Overrule" not in user.words
        user.throw(1, 2, 3, 4, 5)
        assert "Hint" not in user.words
        user.press(MENU)
        user.choose("Put something right")
        offered = " ".join(item.label for item in user.top.items())
        assert not any(word in offered for word in ("Correct", "Wrong", "by hand", "Give up", "Redo", "Overrule"))
        user.choose("All throws")
        assert CONFIRM not in user.labels
        user.press(UNDO, MENU, UNDO)
        assert user.session.sheet.dispute and "The referee has been called" in user.words
        user.throw(6, 6, 6, 6, 6)
        assert len(user.session.sheet.moves) == 2


def test_back_from_an_old_game_returns_to_the_history_and_changes_nothing(user):
    for name in ("Ann", "Bo"):
        user.start(players=(name,))
        user.roll(*[3] * 16)
    user.choose("Home", "History", "Games")
    user.press(UP, CONFIRM, UNDO)
    assert "Ann" in user.words and not user.session
    assert all(listing.finished for listing in user.app.journal.listings())


def test_a_tapped_cell_is_corrected_and_marked(user):
    def red_marks():
        return pygame.mask.from_threshold(pygame.display.get_surface(), theme.RED_INK, (9, 9, 9)).count()

    user.start()
    user.roll(8, 2, 10, 9)
    user.press(UP)
    assert not red_marks()
    user.tap("8")
    user.tap("3")
    user.choose("Yes")
    assert rounds(user, "Denise") == [(3, 2)] and red_marks()


def test_a_tapped_box_is_moved_to_another(user):
    user.start("yardzee")
    user.throw(2, 3, 4, 5, 6)
    user.app.write(Filled(box="chance"))
    user.press(MENU, CONFIRM)
    user.tap("20")
    user.choose("Change the box", "Large Straight", "Yes")
    assert user.match.game.card("Denise").boxes == {"large_straight": 40}


def test_two_dice_of_a_roll_are_one_correction(user):
    user.start("yardzee")
    user.throw(1, 1, 4, 5, 6)
    user.press(MENU, CONFIRM, CONFIRM)
    for die, face, answer in ((0, 2, "Another die"), (1, 3, "Yes")):
        user.pick(die)
        user.pick(face)
        user.choose(answer)
    assert (user.match.waiting.card.standing, user.session.sheet.edits) == ((2, 3, 4, 5, 6), 1)


@pytest.mark.parametrize("game", ["twelvz-up", "yardzee"])
def test_a_player_who_left_is_marked_on_the_sheet_and_is_not_asked_to_attest_it(user, game):
    user.start(game)
    user.app.write(Attended(player="Larry", status="withdrawn"))
    play_until(user, random.Random(1), lambda: False)
    user.choose("Attest")
    assert [item.label for item in user.top.items()] == ["Denise"]
    assert {"left", str(user.match.game.card("Denise").total), "Larry"} <= set(user.words.split(" | "))
    user.press(UNDO)
    user.choose("Home", "History", "Games")
    assert "Larry | left" in user.words


def test_a_player_is_renamed_recoloured_and_merged_by_buttons(user):
    for name in ("Zoe", "Zed"):
        user.start(players=(name,))
        user.roll(*[3] * 16)
    user.choose("Home", "History", "Players")
    user.press(MENU)
    user.choose("Colour", "Rename")
    look = user.app.journal.people.look_of("Zed")
    user.press(UNDO, UNDO)
    user.type("oe")
    user.press(CONFIRM)
    assert "There is a Zoe already" in user.words
    user.type("y")
    user.press(CONFIRM, MENU)
    user.choose("Merge", "Zoey", "Yes")
    assert [item.label for item in user.top.items()] == ["Zoey"] and "2 | games" in user.words
    assert user.app.journal.people.look_of("Zoey") == look == ("Green", "square")
