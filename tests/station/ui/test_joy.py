"""Celebrations, and the page of rules."""

import pygame
import pytest
from support.app import CONFIRM, MENU

from station.games import GAMES
from station.ui.parts.celebration import LASTS_S


def celebrates(user):
    """Whether the picture moves by itself, and then comes to rest."""
    pictures = []
    for wait in (0.1, 0.1, LASTS_S, 0.1):
        user.step(after=wait)
        pictures.append(pygame.image.tostring(pygame.display.get_surface(), "RGB"))
    assert pictures[2] == pictures[3]
    return pictures[0] != pictures[1]


def test_a_twelve_a_yardzee_and_a_win_are_celebrated_unless_that_is_off(user):
    fanfares = []
    user.app.devices.fanfare = lambda: fanfares.append(user.session.announcement.cheer)
    user.start(players=("Zoë",))
    assert [user.roll(value) or celebrates(user) for value in (11, 2, 12, 12)] == [False, False, True, True]
    user.roll(*[3] * 12)
    assert celebrates(user)
    user.start("yardzee")
    assert user.throw(4, 4, 4, 4, 4) or celebrates(user)
    user.app.change_settings({"play.celebrate": False})
    assert not (user.throw(5, 5, 5, 5, 5) or celebrates(user))
    assert fanfares == ["Twelve!", "Double twelve!", "Zoë wins!", "YARDzee!"]


def test_a_celebration_holds_up_neither_a_throw_nor_a_press(user):
    user.start()
    user.roll(12, 3)
    assert user.match.totals["Denise"] == 39 and not celebrates(user)
    user.roll(12)
    user.press(CONFIRM, after=0.3)
    assert user.session.paused and not celebrates(user)


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_a_page_of_its_rules(user, game):
    user.start(game, rules=GAMES[game].HOUSE_RULES[:1])
    user.press(MENU)
    user.choose("More", "How to play")
    read = []
    for _ in user.top.pages:
        read.append(user.words.replace(" | ", " "))
        user.press(CONFIRM)
    house_rules = [rule.about for rule in GAMES[game].RULE_OPTIONS.values()][:1]
    assert len(read) >= 3 and all(text in " ".join(read) for text in (*GAMES[game].HOW_TO_PLAY.values(), *house_rules))
