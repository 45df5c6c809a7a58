import copy
import tracemalloc

import pytest
from support.games import PAIR, rolled, twelvz_up

from station.games import BOXES, Attend, Join, Match, Roll, RuleError, Setup, Start

FOUR = ("Ann", "Bob", "Cy", "Di")


def due(match):
    return match.waiting.phase, match.waiting.player, match.waiting.round


def test_only_those_tied_for_highest_roll_off_again_and_play_goes_clockwise():
    match = twelvz_up(9, 3, 9, 8, players=FOUR, roll_off=True)
    assert due(match) == ("roll-off", "Ann", 2)
    match = rolled(match, 1)
    assert due(match) == ("roll-off", "Cy", 2)
    match = rolled(match, 2)
    assert (match.game.order, match.totals) == (("Cy", "Di", "Ann", "Bob"), dict.fromkeys(FOUR, 0))


def test_a_roll_off_that_nobody_saw_can_be_named():
    assert twelvz_up(players=FOUR, roll_off=True).after(Start("Di")).game.order == ("Di", "Ann", "Bob", "Cy")
    with pytest.raises(RuleError, match="under way"):
        twelvz_up(4).after(Start("Larry"))


def test_a_lone_player_has_no_roll_off_and_takes_the_bonus_box():
    match = twelvz_up(*[1] * 16, players=["Ann"], roll_off=True)
    assert (match.winner, match.game.bonus("Ann")) == ("Ann", 12)


def test_every_game_of_a_match_has_its_own_roll_off():
    match = twelvz_up(2, 1, 2, *[1] * 31, games=3, roll_off=True)
    assert (match.waiting.game, match.waiting.phase, match.finished) == (2, "roll-off", False)


def test_tie_breakers_count_bonuses_repeat_among_the_tied_and_add_nothing():
    match = twelvz_up(*[2, 2, 2, 2, 1, 1, 2, 2] * 8, players=FOUR)
    assert due(match) == ("tie-break", "Ann", 1)
    match = rolled(match, 12, 1, 11, 11, 1, 12)  # 37, 34 and 37
    assert [card.name for card in match.game.tie_break.heats[-1].cards] == ["Ann", "Di"]
    match = rolled(match, 5, 6, 6, 6)
    assert (match.winner, [card.total for card in match.game.cards]) == ("Di", [32, 32, 16, 32])
    assert match.bonuses == {"Ann": 0, "Bob": 0, "Cy": 0, "Di": 12}


def test_a_tied_match_has_tie_breakers_of_its_own():
    narrowly, by_14 = [2, *[1] * 31], [1, 1, 8, 2, 1, 1, 7, 1, *[1] * 24]
    match = twelvz_up(*narrowly, *narrowly, *by_14, games=3)
    assert (match.totals, due(match)) == ({"Denise": 74, "Larry": 74}, ("match-tie-break", "Denise", 1))
    match = rolled(match, 3, 3, 3, 4)
    assert (match.winner, match.totals) == ("Larry", {"Denise": 74, "Larry": 74})


def test_yardzee_rolls_off_with_one_die_and_breaks_a_tie_on_a_blank_card():
    match = rolled(Match.start(Setup("yardzee", PAIR)), 2, 6)
    for box in BOXES:
        match = rolled(match, *[(1, 2, 3, 4, 5), box] * 2)
    assert due(match) == ("tie-break", "Larry", 1)
    match = rolled(match, (6, 6, 6, 6, 5), "chance", (1, 2, 3, 4, 4), "small_straight")
    assert (match.winner, match.totals) == ("Denise", {"Denise": 100, "Larry": 100})


def test_a_move_leaves_the_earlier_state_alone():
    before = twelvz_up(4)
    rolled(before, 11)
    assert before == twelvz_up(4)


def test_moves_out_of_turn_or_after_the_end_are_refused():
    with pytest.raises(RuleError, match="Denise's turn, not Larry's"):
        twelvz_up().after(Roll("Larry", (4,)))
    with pytest.raises(RuleError, match="already over"):
        twelvz_up(2, *[1] * 31).after(Roll("Denise", (4,)))


def test_a_player_who_steps_out_catches_up_and_is_waited_for_at_the_end():
    match = rolled(twelvz_up().after(Attend("Denise", "away")), 1, 1, 1, 1)
    assert due(match) == ("play", "Larry", 3)
    assert due(rolled(match.after(Attend("Denise", "playing")), 1, 1)) == ("play", "Denise", 2)
    assert due(rolled(match, *[1] * 12)) == ("play", "Denise", 1)


def test_a_player_who_withdraws_keeps_their_rolls_and_cannot_win():
    match = rolled(twelvz_up(12, 12).after(Attend("Denise", "withdrawn")), *[1] * 16)
    assert (match.winner, match.game.card("Denise").total) == ("Larry", 60)


def test_a_late_player_takes_the_last_seat_or_a_no_shows():
    assert due(twelvz_up(1, 1, 1, 1).after(Join("Mia"))) == ("play", "Mia", 1)
    full = twelvz_up(1, 1, players="ABCDEFGH").after(Attend("A", "withdrawn")).after(Attend("C", "withdrawn"))
    assert "".join(full.after(Join("M", replacing="C")).game.order) == "ABMDEFGH"
    for join, cause in [(Join("M"), "1 to 8"), (Join("M", "A"), "not free"), (Join("M", "D"), "not free")]:
        with pytest.raises(RuleError, match=cause):
            full.after(join)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("chess", PAIR), "no game called"),
        (("yardzee", ()), "1 to 8 players"),
        (("yardzee", tuple("ABCDEFGHI")), "1 to 8 players"),
        (("yardzee", ("Zo\u00eb", "ZOE\u0308")), "two players"),
        (("yardzee", ("A\nB",)), "control character"),
        (("twelvz-up", PAIR, frozenset({"free-jokers"})), "it has none"),
        (("yardzee", PAIR, frozenset({"free-jokers", "forced-jokers"})), "not both"),
    ],
)
def test_a_bad_setup_names_its_fault(arguments, cause):
    with pytest.raises(RuleError, match=cause):
        Setup(*arguments)


def test_a_move_late_in_a_long_tie_copies_no_more_than_an_early_one():
    def bytes_for_a_heat(match):
        tracemalloc.start()
        rolled(match, 1, 1, 1, 1)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    early = twelvz_up(*[1] * 40)
    late = rolled(early, *[1] * 4000)
    assert bytes_for_a_heat(late) < 1.5 * bytes_for_a_heat(early)
    assert (len(late.history), late.history[:40], late.waiting.round) == (4040, early.history, 1003)
    assert copy.deepcopy(late) == late
