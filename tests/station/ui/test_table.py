"""The table reads at a glance, and no press does what was not meant."""

import pygame
import pytest
from support.app import CONFIRM, DOWN, MENU, UNDO, UP, running_app

from station.play.observations import Remark
from station.ui.screens.game_menu import GameMenu
from station.ui.toolkit import theme
from station.ui.toolkit.inputs import Tap


def patches(colour, least=12):
    """Where the screen has that colour, from the left."""
    mask = pygame.mask.from_threshold(pygame.display.get_surface(), colour, (2, 2, 2))
    return sorted((rect for rect in mask.get_bounding_rects() if min(rect.size) >= least), key=lambda rect: rect.x)


def dice():
    return [rect for rect in patches(theme.PAPER, 60) if abs(rect.w - rect.h) < 3]


def tap_on(user, rect):
    user.step(Tap(rect.centerx / 800, rect.centery / 480))


def standing(user):
    return sorted(user.match.waiting.card.standing)


@pytest.fixture
def rolled(user):
    user.start("yardzee")
    user.throw(1, 1, 2, 2, 6)
    return user


def test_back_goes_up_one_level_and_never_runs_on_into_undo(rolled):
    rolled.press(MENU)
    rolled.choose("More", "Settings")
    rolled.press(UNDO)
    assert rolled.top.title == "More"
    rolled.press(UNDO)
    assert isinstance(rolled.top, GameMenu)
    rolled.press(*[UNDO] * 6, after=0.6)
    assert not rolled.app.stack.covered and standing(rolled)
    rolled.press(UNDO, after=1.5)
    assert not standing(rolled)


def test_the_menu_button_closes_the_menus(rolled):
    rolled.press(MENU)
    rolled.choose("More")
    rolled.press(MENU)
    assert not rolled.app.stack.covered


def test_a_die_that_is_turned_over_does_not_move_the_selection(rolled):
    before = rolled.labels[CONFIRM]
    rolled.see(Remark("A die was turned over.", (1, 1, 2, 2, 2), turned=True))
    assert (rolled.labels[CONFIRM], rolled.labels[UP]) == (before, "Count it")


def test_a_hint_leaves_a_warning_in_sight(rolled):
    for last in (3, 4):
        rolled.throw(1, 1, 2, 2, last, kept=range(4))
    rolled.type("h")
    rolled.throw(1, 1, 2, 2, 2, kept=range(4))
    assert "No fourth roll" in rolled.words
    rolled.type("h")
    assert "No fourth roll" in rolled.words and "Hint: Score" in rolled.words


def test_the_box_selected_first_is_the_coachs(rolled):
    assert rolled.top.selected == "ones"


@pytest.mark.parametrize(("game", "hints"), [("yardzee", False), ("yatzy", True)])
def test_with_no_coach_no_box_is_selected(user, game, hints):
    user.app.change_settings({"play.hints": hints})
    user.start(game)
    user.throw(1, 1, 2, 2, 6)
    assert not user.top.selected
    user.press(CONFIRM)
    assert user.top.selected and standing(user)


def test_kept_dice_lie_on_a_tray_and_a_lamp_is_lit_for_each_roll(rolled):
    def lit():
        return [rect for rect in patches(theme.TEXT, 24) if rect.bottom < 80]

    assert len(lit()) == 1 and not patches(theme.WOOD)
    rolled.throw(2, 2, 3, 4, 5, kept=(0, 1))
    (tray,) = patches(theme.WOOD)
    assert [tray.contains(die) for die in dice()] == [True, True, False, False, False]
    assert len(lit()) == 2 and min(die.w for die in dice()) >= 80


def test_two_taps_fix_a_die_and_undo_takes_that_back(rolled):
    tap_on(rolled, dice()[-1])
    tap_on(rolled, dice()[1])
    assert standing(rolled) == [1, 1, 2, 2, 2] and not rolled.app.stack.covered
    rolled.press(UNDO)
    assert standing(rolled) == [1, 1, 2, 2, 6]


def test_two_keys_fix_a_die(rolled):
    rolled.type("62")
    assert standing(rolled) == [1, 1, 2, 2, 2]
    rolled.type("51")  # no die shows a 5, so that is what one of them should
    assert standing(rolled) == [1, 2, 2, 2, 5]


def test_a_d12_is_typed_and_entered(user):
    user.start()
    user.roll(7)
    user.type("11")
    user.press(CONFIRM)
    assert user.match.waiting.card.rolls == ((11,),)


@pytest.mark.parametrize("game", ["twelvz-up", "yardzee"])
def test_a_match_shows_its_totals_and_what_wins_it(user, game):
    user.start(game, games=3)
    while not user.session.result_of:
        due = user.match.waiting
        if due.choices:
            user.press(CONFIRM)
        else:
            user.throw(*[5 if due.player == "Denise" else 2] * due.dice)
    for _ in range(2):
        words = user.words.replace(" | ", " ")
        assert "The highest total of 3 games wins" in words
        assert all(f"match {total}" in words or f"({total})" in words for total in user.match.totals.values())
        user.press(CONFIRM)


def test_a_question_names_its_roll_and_shows_the_kept_dice(rolled):
    rolled.ask("keepers", 3, 4, 5, options=((3, 4, 5, 2, 2),))
    rolled.throw(6, 6, 6, 6, 6)
    assert "Check Denise's roll 2" in rolled.words and "1 throw is kept" in rolled.words
    assert (rolled.top.items()[0].label, rolled.top.items()[0].dice) == ("Kept", (2, 2))


def test_who_starts_is_chosen_at_the_seats(user):
    user.choose("Yatzy", "Who starts", "Who starts", "Start")
    assert (user.match.waiting.phase, user.match.waiting.player) == ("play", "Blue")


def test_who_starts_is_chosen_in_the_roll_off(user):
    user.start(roll_off=True)
    user.press(DOWN)
    user.choose("Larry")
    assert (user.match.waiting.phase, user.match.waiting.player) == ("play", "Larry")


def test_five_dice_thrown_in_the_roll_off_may_be_the_first_roll(user):
    user.start("yardzee", roll_off=True)
    user.ask("extra", 1, 2, 3, 4, 6, options=((1,), (2,)))
    user.choose("Yes, Larry starts")
    assert (user.match.waiting.player, standing(user)) == ("Larry", [1, 2, 3, 4, 6])


def test_typing_at_the_seats_begins_a_name(user):
    user.choose("Farkle")
    user.type("Zoë")
    user.press(CONFIRM)
    assert user.app.lineup.seated == ("Zoë",)


def test_home_offers_to_carry_on_only_a_game_that_has_had_a_throw(rolled):
    rolled.start("pig")
    rolled.app.put_away()
    rolled.step()
    assert rolled.top.items()[0].about.startswith("YARDzee: Denise and Larry")


def test_a_bust_gets_no_green_tick_and_the_turns_sum_is_large(user):
    user.start("pig")
    user.roll(6, 5)
    assert patches(theme.GOOD) and max(words.ink.h for words in user.loop.canvas.words if words.text == "11") > 60
    user.roll(1)
    assert patches(theme.BAD) and not patches(theme.GOOD)


def test_rule_sets_are_offered_by_name_above_the_names(user):
    user.choose("YARDzee")
    assert "House rules | As printed" in user.words or "As printed | House rules" in user.words
    user.choose("House rules", "Commercial game")
    user.press(UNDO, MENU)
    assert user.match.setup.rules == {"forced-jokers"}


def test_just_roll_lets_dice_be_set_aside_and_charts_the_whole_throws():
    with running_app() as user:
        user.choose("Just roll")
        user.throw(3, 4)
        assert user.expected.held == (3, 4)  # so a die that is put beside the tray is no foul
        user.throw(4, 6, kept=(0,))
        table = user.app.just_roll
        assert "KEPT" in user.words and sum(table.last.dice) == 10
        assert [(bar.total, round(bar.fair * 6)) for bar in table.chart if bar.thrown] == [(7, 1)]
        assert [tally.counts for tally in user.app.journal.tallies()] == [(0, 0, 1, 1, 0, 1)]
