import json
import random
from contextlib import suppress

import pytest
from support.event import draw_next, drawn, play_stage
from support.games import after, entries, random_interruption, random_play, sheet_of

from station.exports import export
from station.games import RuleError
from station.games.pig import PigCard
from station.journal import Attended, Changed, Deleted, Reassigned, Voided, outcomes
from station.records import RecordError, parse_record, write_record

HEADER = "game: pig\nplayers: Ann, Bo\n"


def pig(*moves, players=("Ann", "Bo")):
    return sheet_of(*moves, game="pig", players=players)


def banked(sheet):
    return [list(card.banked) for card in sheet.match.game.cards]


def test_holding_banks_the_turn_and_a_one_loses_it(command, tmp_path):
    (record := tmp_path / "game.txt").write_text(HEADER + "Ann: 4 5 3 > hold\nBo: 6 1\nAnn: 2")
    (game,) = json.loads(command("score", record, "--json").out)["games"]
    assert game["players"] == [{"name": "Ann", "total": 12}, {"name": "Bo", "total": 0}]
    assert (game["finished"], game["winner"]) == (False, None)


def test_the_first_to_bank_100_wins_at_once():
    sheet = pig(*[6] * 16, 3, "hold", 1, 6)
    assert sheet.match.totals["Ann"] == 99 and not sheet.match.finished  # points at stake are not banked
    sheet = after(sheet, *entries("hold"))
    assert (sheet.match.winner, banked(sheet)) == ("Ann", [[99, 6], [0]])
    assert [outcome.totals for outcome in outcomes(sheet)] == [{"Ann": 105, "Bo": 0}]


def test_a_player_who_left_has_no_score_in_the_history():
    sheet = after(pig(5, "hold", 4, "hold"), Attended(player="Bo", status="withdrawn"), *entries(*[6] * 16, "hold"))
    assert [outcome.totals for outcome in outcomes(sheet)] == [{"Ann": 101}]


@pytest.mark.parametrize(
    ("turns", "cause"),
    [
        ("Ann: 4 1 3", "Ann's 1 ends the turn"),
        ("Ann: 4 1 > hold", "Ann's 1 ends the turn"),
        ("Ann: > hold", "must roll before holding"),
        ("Ann: 4 > pass", "ends with a 1 or with 'hold'"),
        ("Ann: 4 hold", "put > before"),
        ("Ann: 7", "a d6 has no 7"),
        ("Ann: 4 5\nBo: 1", "only the last may be unfinished"),
        ("Ann: " + "6 " * 17 + "> hold\nBo: 1", "already over"),
    ],
)
def test_a_record_that_breaks_the_rules_is_refused(turns, cause):
    with pytest.raises(RecordError, match=cause):
        parse_record(HEADER + turns)


def test_its_exports_have_a_row_for_each_turn():
    sheet = pig(4, 5, 3, "hold", 6, 1, 2, "hold")
    assert export(sheet, "record").decode() == HEADER + "Ann: 4 5 3 > hold\nBo: 6 1\nAnn: 2 > hold\n"
    rows = export(sheet, "csv").decode().splitlines()
    assert rows[2:5] == ['"Turn 1",12,0', '"Turn 2",2,""', '"Total",14,0']


def test_a_roll_corrected_to_a_one_ends_that_turn_and_touches_no_other():
    played = pig(4, 5, 3, "hold", 6, "hold", 2, 2, "hold")
    sheet = played.after(Changed(target=3, dice=(1,)))
    assert banked(sheet) == [[0, 4], [6]]
    assert "No longer counted, but kept: Ann's 3, Ann's Hold." in sheet.notices
    assert banked(sheet.after(Changed(target=3, dice=(5,)))) == banked(played)


def test_a_one_corrected_away_reopens_its_turn_and_holds_the_later_ones():
    sheet = pig(4, 1, 6, "hold", 2, 2, "hold").after(Changed(target=3, dice=(5,)))
    assert (sheet.match.waiting.choices, banked(sheet)) == ({"hold": 9}, [[], []])
    assert banked(after(sheet, *entries(3, "hold"))) == [[12, 4], [6]]


def test_a_hold_is_never_carried_into_another_turn():
    for correction in (Voided(target=3), Deleted(target=4)):
        sheet = after(pig(4, 5, "hold", 1).after(correction), *entries(1, 3))
        assert (banked(sheet), sheet.match.waiting.choices) == ([[0], [0]], {"hold": 3})


def test_a_turn_is_given_to_the_player_who_rolled_it():
    sheet = after(pig(4, 5, "hold").after(Reassigned(target=2, player="Bo")), *entries(1))
    assert banked(sheet) == [[0], [9]]


@pytest.mark.parametrize("seed", range(6))
def test_under_any_corrections_no_two_turns_are_mixed_and_the_record_reads_back(seed):
    chance, sheet = random.Random(seed), pig(players=("Ann", "Bo", "Cy"))
    for _ in range(120):
        interrupt = not sheet.match.waiting or sheet.dispute or chance.random() < 0.25
        with suppress(RuleError):
            sheet = sheet.after(random_interruption(sheet, chance) if interrupt else random_play(sheet, chance))
    turns = {}
    for move in sheet.moves:
        turns.setdefault((move.item.player, move.place.round), set()).add(move.item.turn)
    assert len(turns) > 3 and all(len(began) == 1 for began in turns.values())
    assert parse_record(write_record(sheet.match))[0].totals == sheet.match.totals


def test_a_tournament_of_it_has_a_champion_and_averages():
    state = play_stage(draw_next(play_stage(drawn(6, table_size=3, final=3, game="pig"))))
    first, *others = state.standings.overall
    assert first.player == state.standings.champion and first.total >= 100
    assert all(line.average is not None for line in others) and others[0].total < 100


def test_a_turn_shares_the_turns_before_it_so_that_a_long_game_takes_little_room():
    card = PigCard("Ann").roll((1,)).roll((1,))
    assert card.roll((1,)).banked.before is card.banked
