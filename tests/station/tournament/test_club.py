"""Who is the same player from event to event, and what a season makes of their places."""

import pytest
from pydantic import ValidationError

from station.tournament.acts import Player
from station.tournament.club.members import Members
from station.tournament.club.season import Season, SeasonTable
from station.tournament.club.summary import Placing, Summary
from station.tournament.event import Refused


def players(roster):
    """Each is "name/club/ID", and the last two may be left out."""
    rows = ([*row.split("/"), "", ""][:3] for row in roster)
    listed = (Player(id=key or f"P{n}", name=name, club=club) for n, (name, club, key) in enumerate(rows, 1))
    return {player.id: player for player in listed}


def enrolled(*rosters, members=None):
    members = members or Members()
    for roster in rosters:
        members = members.enrolled(f"e{len({e for each in members.listed for e in each.entries})}", players(roster), {})
    return members


@pytest.mark.parametrize(
    ("first", "second", "ids"),
    [
        (["Sam (North)/North", "Sam (South)/South"], ["Sam/South"], ["M2"]),
        (["Sam/North"], ["Sam/South"], ["M2"]),
        (["Sam/North", "Ann"], ["ANN/East", "Sam"], ["M2", "M1"]),
        (["Sam/North"], ["Sam (P1)", "Sam (North)/North"], ["M2", "M1"]),
        (["Sam (P1)", "Sam (P2)"], ["Sam"], ["M3"]),
        (["Sam"], ["Sam (P1)", "Sam (P2)"], ["M2", "M3"]),
        (["Sam (7)//7", "Sam (8)//8"], ["Sam//8"], ["M2"]),
        (["Sam/North/7"], ["Sam/North/8"], ["M2"]),
        (["Sam/North/7"], ["Sam/South/7"], ["M1"]),
        (["Ann//1", "Bo//2"], ["Bo//1", "Ann//2"], ["M2", "M1"]),
    ],
    ids=[
        "a namesake in the first event only",
        "one name at two clubs",
        "a club left out",
        "the club decides before the name",
        "either of two",
        "two for one",
        "namesakes by number",
        "two numbers",
        "a change of club",
        "numbered rows",
    ],
)
def test_who_is_recognised(first, second, ids):
    linked = enrolled(first, second).of_event("e1")
    assert [linked[key] for key in players(second)] == ids


def test_a_doubt_is_put_to_the_referee_until_it_is_answered():
    members = enrolled(["Sam (P1)", "Sam (P2)"], ["Sam"])
    assert [each.id for each in members.doubles_of(members["M3"])] == ["M1", "M2"]
    members = members.told_apart("M3", "M1").merged("M2", "M3")
    assert not members.doubles_of(members["M2"]) and members["M3"].entries == {"e0": "P2", "e1": "P1"}
    assert enrolled(["Cy"], members=members).of_event("e2") == {"P1": "M4"}  # an id that was merged away is not reused


def test_an_old_spelling_still_finds_a_corrected_or_merged_record():
    members = enrolled(["Jon"], ["Jonny"]).renamed("M1", "John", "").merged("M1", "M2")
    assert list(enrolled(["Jon"], ["Jonny"], ["John"], members=members).labels.values()) == ["John"]


def test_two_who_met_cannot_be_merged_and_a_split_leaves_two():
    members = enrolled(["Ann", "Bo"], ["Ann"])
    with pytest.raises(Refused, match="were in one event"):
        members.merged("M1", "M2")
    with pytest.raises(Refused, match="leave at least one"):
        members.split("M1", ["e0", "e1"], "Ann", "")
    members = members.split("M1", ["e1"], "Ann", "East")
    assert members.labels == {"M1": "Ann (M1)", "M2": "Bo", "M3": "Ann (East)"} and not members.doubles_of(
        members["M1"]
    )
    assert enrolled(["Ann/East"], members=members).of_event("e2") == {"P1": "M3"}


def test_a_player_who_is_taken_off_their_only_roster_leaves_no_record():
    assert list(enrolled(["Ann", "Typo"]).enrolled("e0", players(["Ann"]), {}).labels.values()) == ["Ann"]


def table(*orders, closed=True, **rules):
    events = []
    for number, order in enumerate(orders):
        placings = {key: Placing(player=each, rank=rank) for rank, (key, each) in enumerate(players(order).items(), 1)}
        blank = {"name": "", "date": "", "game": "pig", "champion": None, "games": (), "tables": (), "tallies": ()}
        events.append(Summary(id=f"e{number}", closed=closed, finished=True, placings=placings, **blank))
    lines = SeasonTable(Season(id="s", name="League", **rules), events, enrolled(*orders)).lines
    return [(line.rank, line.name, line.total) for line in lines]


def test_the_best_results_count_and_ties_go_to_the_higher_places():
    assert table("ABC", "CBA", "D", points=(3, 2), others=1) == [(1, "A", 4), (1, "C", 4), (3, "B", 4), (4, "D", 3)]
    assert table("AB", "BA", "BCA", points=(3, 2), others=0, best=1) == [(1, "B", 3), (2, "A", 3), (3, "C", 2)]
    assert table("AB", closed=False) == []
    with pytest.raises(ValidationError, match="more points than the one above"):
        table(points=(1, 2))
