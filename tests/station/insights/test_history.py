import json

from support.games import after, entries, sample_sheet, sheet_of

from station.insights.history import Career, Rivalry, careers
from station.journal import Attended, Journal, Outcome, outcomes


def test_the_sample_match_as_history():
    assert careers(outcomes(sample_sheet(games=3))) == [
        Career("Denise", "twelvz-up", 3, 2, 521 / 3, 209, 545, {"Larry": Rivalry(2, 1, 0)}),
        Career("Larry", "twelvz-up", 3, 1, 177, 204, 543, {"Denise": Rivalry(1, 2, 0)}),
    ]


def test_spellings_are_one_player_games_are_apart_and_a_tie_breaker_counts_head_to_head():
    found = careers(
        [
            Outcome("1", "twelvz-up", {"ann": 100, "Bob": 100, "Cy": 100, "Former player 1": 5}, "Bob"),
            Outcome("2", "yardzee", {"Ann": 300}, "Ann"),
            Outcome("3", "twelvz-up", {"Ann": 150, "Cy": 90}, "Ann"),
        ]
    )
    assert found[0] == Career(
        "Ann", "twelvz-up", 2, 1, 125, 150, None, {"Cy": Rivalry(1, 0, 1), "Bob": Rivalry(0, 1, 0)}
    )
    assert [(each.name, each.game) for each in found[1:]] == [
        ("Cy", "twelvz-up"),
        ("Ann", "yardzee"),
        ("Bob", "twelvz-up"),
    ]


def test_an_unfinished_game_or_a_withdrawal_is_no_score_at_all():
    left = sheet_of(12, 12).after(Attended(player="Denise", status="withdrawn"))
    assert careers(outcomes(left)) == []
    assert [each.name for each in careers(outcomes(after(left, *entries(*[1] * 16))))] == ["Larry"]


def test_stats_shows_players_and_dice(command):
    with Journal() as journal:
        journal.adopt(sample_sheet(games=3).links)
    denise, _, die = map(json.loads, command("stats", "--json").out.splitlines())
    assert (denise["name"], denise["wins"], die["rolls"], die["verdict"]) == ("Denise", 2, 102, "too few rolls")
    assert "Too few rolls to tell: 102 of" in command("stats").out
    assert "Denise 1 2 0" in " ".join(command("stats", "larry").out.split())
    assert "nobody called 'Lary'" in command("stats", "Lary").err
