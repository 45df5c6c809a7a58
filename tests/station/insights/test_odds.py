import json

import numpy as np
import pytest
from support.games import SAMPLE_ROLLS, rolled, sample_record, sample_sheet, twelvz_up
from support.simulations import simulated_chances

from station.games import Attend, Match, Setup
from station.insights.odds import chances, needs, percent, swings


@pytest.mark.parametrize(("players", "rolls"), [(2, 5), (2, 27), (8, 37), (8, 117)])
def test_the_odds_agree_with_simulation(players, rolls):
    rng, games = np.random.default_rng(rolls), 40_000
    match = twelvz_up(*rng.integers(1, 13, rolls).tolist(), players="ABCDEFGH"[:players])
    exact = np.array(list(chances(match).values()))
    assert (abs(simulated_chances(match, games, rng) - exact) <= 4 * np.sqrt(exact * (1 - exact) / games) + 1e-4).all()


def test_everybody_starts_level():
    assert chances(twelvz_up(3, players="ABCDEFGH", roll_off=True)) == pytest.approx(dict.fromkeys("ABCDEFGH", 1 / 8))


def test_a_tie_is_shared_among_those_who_are_level():
    seven_level_and_one_to_roll = twelvz_up(*[1] * 112, *[3, 3] * 7, 1, players="ABCDEFGH")  # 5 ties, 6 and up win
    last = 7 / 12 + 1 / 12 / 8
    assert chances(seven_level_and_one_to_roll) == pytest.approx(dict.fromkeys("ABCDEFG", (1 - last) / 7) | {"H": last})


def test_a_tie_breaker_has_odds_of_its_own():
    match = twelvz_up(*[2, 2, 2, 2, 1, 1] * 8, 3, 3, 1, players="ABC")
    assert chances(match) == pytest.approx({"A": 4.5 / 12, "B": 7.5 / 12, "C": 0})
    assert needs(match) == "B needs 6 or more to win; 5 ties"


def test_a_player_who_withdrew_has_no_chance():
    assert chances(twelvz_up(12, 12).after(Attend("Denise", "withdrawn"))) == {"Denise": 0, "Larry": 1}


@pytest.mark.parametrize(
    ("rolls", "said"),
    [
        (SAMPLE_ROLLS[:29], None),
        (SAMPLE_ROLLS[:30], "Larry needs 17 points from this round to win (89 ways in 144)"),
        (SAMPLE_ROLLS[:31], "Larry needs 11 or more to win"),
        ([*SAMPLE_ROLLS[:30], 12], "Larry wins with any roll"),
        ([*[1] * 28, 12, 12], "Larry needs two 12s to tie"),
        ([*[1] * 28, 12, 12, 12], "Larry needs a 12 to tie"),
        ([*[1] * 28, 12, 12, 11], "Larry cannot catch up"),
        ([*[1] * 28, 11, 11, 1], "Larry needs a 12 to win"),
        (SAMPLE_ROLLS, None),
    ],
)
def test_what_the_last_roller_needs(rolls, said):
    assert needs(twelvz_up(*rolls)) == said


def test_the_odds_before_a_roll_are_the_mean_of_those_after_it():
    match = twelvz_up(*SAMPLE_ROLLS[:22])
    later = [chances(rolled(match, face))["Larry"] for face in range(1, 13)]
    assert chances(match)["Larry"] == pytest.approx(sum(later) / 12, abs=1e-12)


def test_the_swings_run_from_level_to_the_result_with_one_for_each_roll():
    match = sample_sheet(games=3).match
    start, *rolls = swings(match, 1)
    assert (start.player, start.chances) == ("", pytest.approx({"Denise": 0.5, "Larry": 0.5}))
    assert [swing.value for swing in rolls] == SAMPLE_ROLLS
    assert rolls[-2].chances["Larry"] == pytest.approx(2 / 12)
    assert (rolls[-1].chances, swings(match, 2)[-1].chances["Larry"]) == ({"Denise": 1, "Larry": 0}, 1)


def test_an_open_chance_is_never_shown_as_settled():
    assert [percent(chance) for chance in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_yardzee_has_no_odds():
    with pytest.raises(ValueError, match="not YARDzee"):
        chances(Match.start(Setup("yardzee", ("A",))))


def test_coach_gives_the_odds_of_a_twelvz_up_record(command, tmp_path):
    (record := tmp_path / "game.txt").write_text(sample_record().removesuffix(" 10\n"))
    said = json.loads(command("coach", record, "--json").out)
    assert (said["player"], said["chances"]["Larry"]) == ("Larry", pytest.approx(1 / 6))
