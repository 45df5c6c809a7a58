from itertools import product

import pytest
from support.games import SAMPLE_ROLLS, sample_sheet, twelvz_up

from station.games import Round, RuleError


def test_all_144_pairs():
    for first, second in product(range(1, 13), repeat=2):
        points = first + second + 12 * [first, second].count(12) + (12 if first + second > 11 else 0)
        assert twelvz_up(first, second).game.card("Denise").cumulative == [points]


@pytest.mark.parametrize(
    ("rolls", "bonuses", "sum_"),
    [
        ((5, 6), (0, 0, 0), "5 + 6 = 11"),
        ((6, 6), (0, 0, 12), "6 + 6 + 12 for making 12 or more = 24"),
        ((12, 1), (12, 0, 12), "12 + 1 + 12 for the twelve + 12 for making 12 or more = 37"),
        ((12, 12), (12, 12, 12), "12 + 12 + 24 for two twelves + 12 for making 12 or more = 60"),
    ],
)
def test_a_round_shows_and_explains_its_bonuses(rolls, bonuses, sum_):
    assert (Round(*rolls).bonuses, Round(*rolls).explain()) == (bonuses, sum_)


def test_the_printed_sample_game():
    game = twelvz_up(*SAMPLE_ROLLS).game
    assert game.card("Denise").cumulative == [27, 52, 63, 107, 113, 124, 149, 209]
    assert game.card("Larry").cumulative == [31, 65, 92, 116, 142, 183, 193, 204]
    assert (game.winner, game.bonus("Denise"), game.bonus("Larry")) == ("Denise", 12, 0)


def test_the_printed_sample_match_turns_on_its_bonuses():
    match = sample_sheet(games=3).match
    assert [game.card("Denise").total for game in match.games] == [209, 138, 174]
    assert [game.card("Larry").total for game in match.games] == [204, 165, 162]
    assert match.bonuses == {"Denise": 24, "Larry": 12}
    assert match.as_json()["match"] == {"finished": True, "winner": "Denise", "totals": {"Denise": 545, "Larry": 543}}


def test_half_a_round_is_written_but_not_yet_added():
    card = twelvz_up(3, 4, 1, 1, 12).game.card("Denise")
    assert (card.total, card.cumulative, card.written) == (7, [7], (Round(3, 4), Round(12)))


@pytest.mark.parametrize("dice", [(0,), (13,), (4, 5), ()])
def test_a_roll_is_one_face_of_a_d12(dice):
    with pytest.raises(RuleError):
        twelvz_up(dice)
