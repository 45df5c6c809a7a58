"""A station says why a player is out, on its screens and to phones."""

import pytest
from support.app import CONFIRM
from support.gallery import flaws

from station.journal import Attended
from station.journal.statuses import status_note
from station.remote import views
from station.ui.screens.history import Games
from station.ui.screens.sheet import GameSheet, MatchSheet


def go_out(user, name, status):
    user.app.write(status_note(name, status))
    user.app.write(Attended(player=name, status="withdrawn"))
    user.step()


def says(user, status):
    user.step()
    assert not list(flaws(user.loop.canvas))
    words = user.words.split(" | ")
    return any(status in each for each in words) and "left" not in words


@pytest.mark.parametrize(
    ("game", "games", "players", "status"),
    [
        ("twelvz-up", 3, "ABCDEFGH", "disqualified"),
        ("twelvz-up", 1, "AB", "no-show"),
        ("pig", 1, "ABCD", "disqualified"),
    ],
)
def test_a_player_who_is_out_is_shown_with_their_status(user, game, games, players, status):
    user.start(game, tuple(players), games=games)
    go_out(user, "A", status)
    assert says(user, status) or game == "pig"  # whose screen has room only to dim the total
    app = user.app
    assert views.match(app.journal, app.lineup, user.session, True, True, "")["players"][0]["absence"] == status
    for screen in (GameSheet, MatchSheet, Games):
        app.stack.push(screen(app))
        assert says(user, status), screen
        user.top.close()


def test_so_they_are_beside_the_winner(user):
    user.start("pig", ("A", "B"))
    go_out(user, "A", "no-show")
    user.roll(*[6] * 17)
    user.press(CONFIRM)
    assert user.match.finished and says(user, "no-show")
