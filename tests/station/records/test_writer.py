from hypothesis import example, given
from hypothesis import strategies as st
from support.games import rolled, sample_record, sample_sheet, twelvz_up

from station.games import Attend, Join, Match, Setup
from station.records import parse_record, write_record


def test_a_match_is_written_as_a_person_would_type_it():
    assert write_record(sample_sheet(games=3).match).replace("\n\n", "\n") == sample_record(3)


def test_yardzee_is_written_with_its_rules_rolls_and_turn_under_way():
    match = Match.start(Setup("yardzee", ("Red", "Blue"), frozenset({"hundred-once", "free-jokers"})))
    match = rolled(match, 1, 5, (1, 2, 3, 4, 6), (1, 2, 3, 4, 5), "large_straight", (6, 6, 6, 2, 2))
    assert write_record(match) == (
        "game: yardzee\nrules: free-jokers, hundred-once\nplayers: Blue, Red\n"
        "Blue: 1 2 3 4 6 / 1 2 3 4 5 > large straight\nRed: 6 6 6 2 2\n"
    )


def test_comings_and_goings_are_written():
    match = rolled(twelvz_up(4, players="ABC").after(Attend("A", "away")), 1, 2).after(Attend("C", "withdrawn"))
    match = rolled(match.after(Attend("A", "playing")), 5).after(Join("D", "C")).after(Join("E"))
    record = write_record(match)
    assert record.endswith("A: 4\nA: steps out\nB: 1 2\nC: withdraws\nA: returns\nA: 5\nD: replaces C\nE: joins\n")
    assert parse_record(record)[0].as_json() == match.as_json()


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), min_size=1, max_size=12).filter(str.strip))
@example("Smith, J.")
@example('"#1: the "best"')
@example("Game 2")
@example("Player 1")
@example("players")
@example("Round 1")
@example(" 12 ")
@example("Zoe\u0308")
@example("=1+1")
def test_any_name_comes_back_as_it_was(name):
    absent = twelvz_up(1, 2, players=("the other one", name)).after(Attend(name, "withdrawn"))
    for match in (twelvz_up(1, 2, 3, players=(name, "the other one")), absent.after(Join("the third one", name))):
        assert parse_record(write_record(match))[0].as_json() == match.as_json()
