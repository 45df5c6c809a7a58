from itertools import product

import pytest
from support.games import after, entries, sheet_of

from station.exports import export
from station.games import RuleError
from station.games.farkle import FarkleCard, best_of, score
from station.records import parse_record

BUST, SIX_ALIKE = (2, 2, 3, 3, 4, 6), (2,) * 6
TO_12_000 = (*[SIX_ALIKE] * 4, "bank")


def farkle(*moves, players=("Ann", "Bo", "Cy")):
    return sheet_of(*moves, game="farkle", players=players)


@pytest.mark.parametrize(
    ("dice", "points"),
    [
        ((1, 1, 5), 250),
        ((1, 1, 1), 300),
        ((6, 6, 6, 1), 700),
        ((1, 1, 1, 1), 1000),
        ((2, 2, 2, 2, 2, 5), 2050),
        ((1, 2, 3, 4, 5, 6), 1500),
        ((2, 2, 3, 3, 6, 6), 1500),
        ((3, 3, 3, 3, 1, 1), 1500),
        ((2, 2, 2, 3, 3, 3), 2500),
        (SIX_ALIKE, 3000),
        ((1, 2), 0),
    ],
)
def test_scores(dice, points):
    assert score(dice) == points


def test_1080_first_rolls_score_nothing():
    assert sum(not best_of(tuple(sorted(dice))) for dice in product(range(1, 7), repeat=6)) == 1080


def test_the_number_thrown_next_says_what_was_set_aside():
    card = FarkleCard("Ann").roll((1, 5, 4, 4, 4, 2))
    assert card.ways_on == {1: (1, 4, 4, 4, 5), 2: (1, 4, 4, 4), 3: (4, 4, 4), 4: (1, 5), 5: (1,)}
    assert card.roll((5, 2, 3, 3, 6)).at_stake == 150
    with pytest.raises(RuleError, match="not 6"):
        card.roll(BUST)


def test_a_first_bank_takes_500_and_a_later_one_does_not():
    small = (1, 2, 2, 3, 3, 4)
    with pytest.raises(RuleError, match="first bank must be 500"):
        farkle(small, "bank")
    assert farkle(SIX_ALIKE, "bank", BUST, BUST, small, "bank").match.totals["Ann"] == 3100


def test_after_10_000_each_other_player_has_one_turn():
    sheet = farkle(BUST, *TO_12_000, BUST)
    assert sheet.match.waiting.player == "Ann"
    assert after(sheet, *entries(BUST)).match.winner == "Bo"
    assert after(sheet, *entries(SIX_ALIKE, *TO_12_000)).match.winner == "Ann"


def test_a_tie_is_one_turn_each_with_no_minimum_that_is_not_added():
    sheet = farkle(*TO_12_000, *TO_12_000, BUST, (5, 2, 2, 3, 3, 4), "bank", BUST)
    assert (sheet.match.winner, sheet.match.totals) == ("Ann", {"Ann": 12_000, "Bo": 12_000, "Cy": 0})


def test_its_record_reads_back():
    sheet = farkle((1, 5, 4, 4, 4, 2), (1, 3), "bank", (1, 2, 2, 3, 3, 4), (2, 2, 3, 3, 4))
    assert parse_record(export(sheet, "record").decode())[0].as_json() == sheet.match.as_json()
    assert sheet.match.totals == {"Ann": 600, "Bo": 0, "Cy": 0}
