"""Putting things right by buttons, and who may."""

from support.app import CONFIRM, MENU, UNDO, UP, sitting

from station.journal import Attested, Changed


def rounds(sitter, player):
    return [(each.first, each.second) for each in sitter.match.game.card(player).written]


def correct(sitter, steps_back, how):
    sitter.press(MENU)
    sitter.choose("Correct an earlier roll")
    sitter.press(*[UP] * steps_back, CONFIRM)
    sitter.choose(how)


def test_a_change_is_previewed_and_the_original_stays(sitter):
    sitter.start()
    sitter.roll(8, 2, 10, 9)
    correct(sitter, 2, "Change the value")
    sitter.type("12")
    sitter.press(CONFIRM)
    assert "Denise: 10 to 44" in sitter.words and rounds(sitter, "Denise") == [(8, 2)]
    sitter.choose("Yes")
    assert rounds(sitter, "Denise") == [(8, 12)] and "first entered as Denise's 2" in sitter.words.replace(" | ", " ")
    assert sitter.table.sheet.entry(3).dice == (2,)


def test_a_missed_throw_is_inserted_and_later_ones_move_on(sitter):
    sitter.start()
    sitter.roll(8, 10, 9)
    correct(sitter, 1, "Insert one before it")
    sitter.type("2")
    sitter.press(CONFIRM)
    sitter.choose("Yes")
    assert (rounds(sitter, "Denise"), rounds(sitter, "Larry")) == ([(8, 2)], [(10, 9)])


def test_a_phantom_is_deleted_and_later_ones_move_back(sitter):
    sitter.start()
    sitter.roll(8, 8, 2, 10, 9)
    correct(sitter, 3, "Delete it")
    sitter.choose("Yes")
    assert (rounds(sitter, "Denise"), rounds(sitter, "Larry")) == ([(8, 2)], [(10, 9)])


def test_wrong_player_rolled_is_one_fix(sitter):
    sitter.start()
    sitter.roll(10, 9)
    sitter.press(MENU)
    sitter.choose("Wrong player rolled", "Larry", "Yes")
    sitter.roll(1, 2)
    assert (rounds(sitter, "Denise"), rounds(sitter, "Larry")) == ([(1, 2)], [(10, 9)])


def test_a_correction_cancels_the_attestation(sitter):
    sitter.start(players=("Zoë",))
    sitter.roll(*[3] * 16)
    sitter.choose("Attest", "Zoë")
    assert "Attested by Zoë" in sitter.words
    sitter.station.write(Changed(target=2, dice=(4,)))
    sitter.choose("Game sheet")
    assert "Attest: cancelled by a change" in sitter.words and "1 correction" in sitter.words


def test_a_child_steps_out_and_catches_up(sitter):
    sitter.start()
    sitter.press(MENU)
    sitter.choose("Players", "Denise", "Step out")
    sitter.roll(1, 1, 2, 2)
    sitter.choose("Denise", "Come back")
    sitter.roll(3, 3, 4, 4)
    assert (rounds(sitter, "Denise"), rounds(sitter, "Larry")) == ([(3, 3), (4, 4)], [(1, 1), (2, 2)])


def test_a_match_is_put_away_and_carried_on(sitter):
    sitter.start()
    sitter.roll(7)
    sitter.press(MENU)
    sitter.choose("Home", "Carry on")
    sitter.press(CONFIRM)
    sitter.roll(5)
    assert rounds(sitter, "Denise") == [(7, 5)]


def test_confirm_alone_never_gives_up_a_game(sitter):
    sitter.start()
    sitter.press(MENU)
    sitter.choose("Give up")
    sitter.press(CONFIRM)
    assert sitter.table and not sitter.table.sheet.closed


def test_a_player_is_deleted_with_their_history(sitter):
    sitter.station.journal.save_player("Zoë")
    sitter.start(players=("Zoë",))
    sitter.roll(*[3] * 16)
    sitter.station.write(Attested(by="Zoë"))
    sitter.choose("Home", "History", "Players")
    sitter.press(MENU)
    sitter.choose("Yes")
    assert (len(sitter.station.journal), sitter.station.journal.players()) == (0, [])


def test_in_an_event_players_dispute_but_cannot_edit(monkeypatch):
    with sitting() as sitter:
        monkeypatch.setattr(sitter.station.steward, "tick", lambda table: False)  # no desk has seated this match
        sitter.start("yardzee", event="Spring Cup")
        sitter.throw(1, 2, 3, 4, 6)
        sitter.throw(1, 2, 3, 4, 6, status="cocked")
        assert "Overrule" not in sitter.words
        sitter.throw(1, 2, 3, 4, 5)
        assert "Hint" not in sitter.words
        sitter.press(MENU)
        offered = " ".join(item.label for item in sitter.top.items())
        assert not any(word in offered for word in ("Correct", "Wrong", "by hand", "Give up", "Redo", "Overrule"))
        sitter.choose("See the throws")
        assert CONFIRM not in sitter.labels
        sitter.press(UNDO, UNDO)
        assert sitter.table.sheet.dispute and "The referee has been called" in sitter.words
        sitter.throw(6, 6, 6, 6, 6)
        assert len(sitter.table.sheet.moves) == 2


def test_back_from_an_old_game_returns_to_the_history_and_changes_nothing(sitter):
    for name in ("Ann", "Bo"):
        sitter.start(players=(name,))
        sitter.roll(*[3] * 16)
    sitter.choose("Home", "History", "Games")
    sitter.press(UP, CONFIRM, UNDO)
    assert "Ann" in sitter.words and not sitter.table
    assert all(listing.finished for listing in sitter.station.journal.listings())
