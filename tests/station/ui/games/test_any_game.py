"""What a game gets with no code of its own."""

import pytest
from support.event import play_on, sync
from support.gallery import LONG_NAMES, flaws, walk_any_game

from station.exports import FORMATS, export
from station.games import GAMES

games = pytest.mark.parametrize("game", ["pig", "yatzy", "farkle"])


@games
def test_nothing_is_clipped_or_overlaps(user, game):
    for screen in walk_any_game(user, GAMES[game].TITLE, LONG_NAMES):
        assert (screen, list(flaws(user.loop.canvas))) == (screen, [])


@games
def test_a_table_of_it_is_followed_on_the_desks_live_page_and_exported(hall, game):
    hall.open(["Ann", "Bo"], game=game)
    sync(play_on(hall.station("North")))
    (sheet,) = hall.state.sheets.values()
    page = hall.spectator.get(f"/tables/{sheet.id}").text
    assert f"{sheet.match.winner} wins the game." in page
    assert all(row.label in page for row in sheet.match.game.card(sheet.match.winner).rows())
    assert hall.spectator.get(f"/api/tables/{sheet.id}").json()["totals"] == sheet.match.totals
    assert all(export(sheet, kind) for kind in FORMATS)
