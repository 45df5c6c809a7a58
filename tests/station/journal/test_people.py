"""Players are renamed and merged, and keep their colours, while every stored chain stays as it is."""

import pytest

from station.errors import NewerFormatError, StationError
from station.insights.history import careers
from station.journal import Journal, Opened, Rolled
from station.journal.people import Look, People


def play(journal, *players):
    for name in players:
        journal.save_player(name)
    sheet = journal.start(Opened(game="twelvz-up", players=players, roll_off=False))
    return journal.extend(
        sheet.id, [Rolled(dice=(5 - seat,)) for _ in range(8) for seat in range(len(players)) for _ in "12"]
    )


def games(journal):
    return {career.name: (career.games, career.wins) for career in careers(journal.outcomes())}


def test_a_renamed_player_keeps_their_history_and_the_old_name_is_free_again():
    with Journal() as journal:
        sheet = play(journal, "Ann", "Bo")
        journal.rename_player("ann", "Anna")
        play(journal, "Bo", "Ann")
    with Journal(write=False) as journal:
        assert games(journal) == {"Anna": (1, 1), "Ann": (1, 0), "Bo": (2, 1)}
        assert journal.sheet(sheet.id).links == sheet.links and journal.listings()[1].winner == "Anna"
        assert sorted(journal.players()) == ["Ann", "Anna", "Bo"]


def test_two_names_are_merged_unless_they_have_met():
    with Journal() as journal:
        play(journal, "Sam", "Bo")
        play(journal, "Bo", "Sammy")
        with pytest.raises(StationError, match="have played each other"):
            journal.rename_player("Sam", "Bo")
        journal.rename_player("Sammy", "Sam")
        journal.rename_player("Sam", "Samuel")
        assert games(journal) == {"Samuel": (2, 1), "Bo": (2, 1)} and sorted(journal.players()) == ["Bo", "Samuel"]


def test_deleting_a_player_reaches_their_earlier_names_and_spares_a_namesake(home):
    with Journal() as journal:
        old = play(journal, "Annie", "Bo")
        journal.rename_player("Annie", "Anna")
        new = play(journal, "Annie")
        journal.forget_player("Anna")
        assert journal.sheet(old.id).match.seating == ("Former player 1", "Bo") and new.id in journal
        assert "Ann" not in (home / "people.json").read_text()


def test_a_look_follows_the_player_from_seat_to_seat_and_through_a_rename():
    with Journal() as journal:
        journal.keep_people(journal.people.with_looks_for(["Ann", "Bo", "Cy"]))
        looks = journal.people.looks_at(["Ann", "Bo", "Cy"])
        sheet = play(journal, "Cy", "Ann")
        journal.rename_player("Cy", "Cyrus")
        assert journal.people.looks_at(["Cyrus", "Ann"]) == {"Cyrus": looks["Cy"], "Ann": looks["Ann"]}
        assert journal.people.looks_at(["Cy", "Ann"], sheet.id)["Cy"] == looks["Cy"]


def test_nobody_at_a_table_shares_a_colour_or_a_symbol():
    people = People().with_look("Ann", Look("Red", "star")).with_look("Bo", Look("Green", "star"))
    looks = people.looks_at(("Ann", "red", "Bo", "White", "c", "d", "e", "f"))
    assert len({part for look in looks.values() for part in look}) == 16
    assert (looks["red"].colour, looks["White"].colour, looks["Bo"]) == ("Red", "White", ("Green", "star"))


def test_a_damaged_file_is_set_aside_and_a_later_releases_is_refused(home):
    home.mkdir()
    (home / "people.json").write_text('{"looks": {"ann": ["Tartan"')
    with Journal() as journal:
        assert "people.json cannot be read" in journal.take_notices()[0] and (home / "people.damaged").exists()
    (home / "people.json").write_text('{"version": 2, "looks": []}')
    with pytest.raises(NewerFormatError):
        Journal()
