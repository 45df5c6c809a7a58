"""The desk keeps to the rules that it prints, and asks before a drastic step."""

import csv
import io
import json
import re

import pytest
from support.event import by_number, key, sync

from station.desk.alerts import alerts
from station.tournament.plan import Stage


def table_of(hall, path):
    return list(csv.DictReader(io.StringIO(hall.spectator.get(f"/api/export/{path}").content.decode("utf-8-sig"))))


def standings(hall, query=""):
    return {line["name"]: line for line in hall.spectator.get(f"/api/standings{query}").json()}


def into_the_final(hall):
    """Players 6, 5, 4 and 3 are in it, and it is at its roll-off."""
    hall.open(6)
    hall.play(dice=by_number)
    hall.draw_next()
    hall.play(moves=1, dice=by_number)


def went_through(hall):
    return [row["Name"][-1] for row in table_of(hall, "standings.csv?stage=0") if row["Goes through"]]


def a_season(hall, chief):
    chief.submit("/seasons", name="Winter", points="10 8 6 5 4 3", events=hall.state.event.id)
    return next(iter(hall.desk.club.seasons))


def test_a_no_show_in_the_final_has_no_rank_and_no_season_points(hall, command, tmp_path):
    into_the_final(hall)
    season = a_season(hall, chief := hall.referee())
    hall.mark("Player 6", "no-show")
    hall.play(dice=by_number)
    chief.submit("/close")
    assert [line["rank"] for line in standings(hall).values()] == [1, 2, 3, 4, 5, None]
    assert went_through(hall) == ["5", "4", "3"]
    points = [(line["name"], line["total"]) for line in chief.get(f"/api/seasons/{season}").json()["table"]]
    assert points[-2:] == [("Player 1", 4), ("Player 6", 0)]

    summary = hall.desk.history().events[event := hall.state.event.id].model_dump(mode="json")
    summary["placings"]["P6"]["rank"] = 4  # as the release before stored it
    hall.open(["Ann"])
    hall.desk.store.keep("summary", summary, event)
    hall.stop()
    hall.start()
    assert [(line.name, line.total) for line in hall.desk.club.table(season).lines] == points
    (tmp_path / "event.json").write_bytes(hall.browser().get(f"/api/events/{event}/export/event.json").content)
    assert command("verify", tmp_path / "event.json").status == 0


def test_somebody_who_withdrew_before_any_roll_has_no_rank(hall):
    hall.open(3, final=2)
    hall.mark("Player 3", "withdrawn")
    hall.play(dice=by_number)
    assert standings(hall)["Player 3"]["rank"] is None


def test_nobody_went_through_who_had_no_seat_in_the_final(hall):
    into_the_final(hall)
    hall.play(dice=by_number)
    hall.mark("Player 6", "disqualified", "Turned the die")
    assert went_through(hall) == ["5", "4", "3"] and not standings(hall, "?stage=0")["Player 2"]["through"]
    page = hall.spectator.get("/standings?stage=1").text
    assert page.index("Player 3") < page.index("Above this line") < page.index("Player 2")
    assert not [alert for alert in alerts(hall.desk) if "qualifies" in alert.headline]


def test_the_overall_win_bonus_is_that_of_every_stage(hall):
    into_the_final(hall)
    hall.play(dice=by_number)
    assert [row["Win bonus"] for row in table_of(hall, "standings.csv")[:2]] == ["24", "0"]


def test_nobody_is_ranked_before_a_roll(hall):
    hall.open(3)
    assert {(line["rank"], line["through"]) for line in standings(hall).values()} == {(None, False)}


def test_a_seasons_form_keeps_an_event_that_began_after_it_was_opened(hall):
    hall.open(2)
    season, first = a_season(hall, chief := hall.referee()), hall.state.event.id
    hidden = dict(
        re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', chief.get(f"/referee/season?id={season}").text)
    )
    chief.submit("/close")
    chief.submit("/next", after=first)
    form = {"name": "Spring", "points": "10 8 6 5 4 3", "events": first}
    assert "No longer part of it: Test Cup" in chief.question("/seasons", id=season, **form)
    assert chief.post("/referee/seasons", data=hidden | form).status_code == 303
    assert hall.desk.club.seasons[season].events == (first, hall.state.event.id)


def test_a_page_of_last_weeks_event_changes_nothing_in_this_weeks(hall):
    hall.open(2)
    chief, first = hall.referee(), hall.state.event.id
    chief.submit("/close")
    chief.submit("/next", after=first)
    answer = chief.post("/referee/players/strike", data={"player": "P1"}, headers={"X-Event": first})
    assert (answer.status_code, len(hall.state.event.players)) == (409, 2)


@pytest.mark.parametrize("how", ["seat", "table"])
def test_a_seat_in_the_final_for_one_who_has_not_qualified_is_asked_about_and_signed(hall, how):
    into_the_final(hall)
    chief = hall.referee()
    chief.submit("/players", name="Late 9")
    seat = {"how": how, "player": key(hall.state, "Late 9"), "table": hall.state.tables[0].id}
    assert "Late 9 has not qualified for Final" in chief.question("/players/seat", **seat)
    chief.submit("/players/seat", **seat)
    rulings = [(row["Ruling"], row["By"]) for row in table_of(hall, "rulings.csv")]
    assert rulings == ([("Late 9 takes a seat", "Chief")] if how == "seat" else [])


def test_half_a_round_is_not_typed_in_for_a_player_who_left(hall):
    hall.open(["Ann", "Bo"])
    table = hall.state.tables[0].id
    typed = hall.paper(table, {"Ann": [5] * 16, "Bo": [3, 4, 11]})
    left = {f"left-{hall.state.sheet(table).match.seating.index('Bo')}": "true"}
    answer = hall.referee().post(f"/referee/tables/{table}/paper", data=typed | left)
    assert answer.status_code == 409 and "Bo has no second roll in round 2" in answer.text


def test_half_a_round_that_a_station_saw_is_not_shown_once_the_player_has_left(hall):
    hall.open(["Player 1", "Player 11"])
    hall.play(moves=3, dice=by_number)
    page = f"/tables/{hall.state.tables[0].id}"
    assert 'data-round="1"><b>11</b>' in hall.spectator.get(page).text
    hall.mark("Player 11", "withdrawn")
    assert 'data-round="1"><b>11</b>' not in hall.spectator.get(page).text


def typed_in(hall, chief, rolls):
    table = hall.state.tables[0].id
    chief.submit(f"/tables/{table}/paper", **hall.paper(table, rolls))
    return table


@pytest.mark.parametrize("games", [1, 3])
def test_a_late_player_is_added_to_a_sheet_that_has_been_typed_in(hall, games, command, tmp_path):
    hall.open(["Ann", "Bo"], games=games)
    chief = hall.referee()
    for _ in range(games):
        table = typed_in(hall, chief, {"Ann": [3] * 16, "Bo": [2] * 16})
    chief.submit("/players", name="Cy")
    assert f"/tables/{table}/paper?game=1&amp;joining=P3" in chief.get("/referee/player?id=P3").text
    assert 'name="numbers-2"' in chief.get(f"/referee/tables/{table}/paper?game=1&joining=P3").text
    for game in range(1, games + 1):
        table = hall.state.tables[0].id
        typed = hall.paper(table, {"Ann": [3] * 16, "Bo": [2] * 16}) | {"numbers-2": "4 " * 16}
        chief.submit(f"/tables/{table}/retype", **typed, game=game, joining="P3" if game == 1 else "", reason="Late")
    lines = standings(hall)
    assert {name: line["total"] for name, line in lines.items()} == {
        "Cy": 76 * games,
        "Ann": 48 * games,
        "Bo": 32 * games,
    }
    assert (lines["Cy"]["rank"], lines["Cy"]["status"]) == (1, "playing")
    (tmp_path / "event.json").write_bytes(chief.get("/api/export/event.json").content)
    assert command("verify", tmp_path / "event.json").status == 0


def test_a_late_player_takes_a_no_shows_row_on_a_full_typed_sheet(hall):
    hall.open(8)
    hall.mark("Player 8", "no-show")
    chief, rolls = hall.referee(), {f"Player {n}": [1] * 15 + [n] for n in range(1, 8)}
    table = typed_in(hall, chief, rolls)
    chief.submit("/players", name="Late")
    typed = hall.paper(table, rolls | {"Player 8": [4] * 16}) | {"starter": "Player 1"}
    chief.submit(f"/tables/{table}/retype", **typed, joining="P9", reason="Came late")
    assert [(line["rank"], line["total"]) for line in map(standings(hall).get, ("Late", "Player 8"))] == [
        (1, 76),
        (None, 0),
    ]


def test_pig_is_typed_in_as_each_turns_banked_points(hall):
    hall.open(["Ann", "Bo"], game="pig", final=2)
    chief, table = hall.referee(), hall.state.tables[0].id
    first, second = hall.state.sheet(table).match.seating
    refused = chief.post(f"/referee/tables/{table}/paper", data=hall.paper(table, {first: [1]}))
    assert "a turn cannot bank 1" in refused.text
    typed_in(hall, chief, {first: [23, 0, 7, 71], second: [0, 2, 13]})
    assert hall.spectator.get(f"/api/tables/{table}").json()["totals"] == {first: 101, second: 15}
    assert hall.state.sheet(table).match.winner == first and hall.spectator.get("/api/dice").json() == []
    assert 'value="23 0 7 71"' in chief.get(f"/referee/tables/{table}/paper?game=1").text
    assert hall.spectator.get(f"/api/export/sheets/{table}.pdf").content.startswith(b"%PDF")


def test_farkle_is_typed_in_likewise(hall):
    hall.open(["Ann", "Bo"], game="farkle", final=2)
    chief, table = hall.referee(), hall.state.tables[0].id
    first, second = hall.state.sheet(table).match.seating
    assert (
        "cannot bank 450" in chief.post(f"/referee/tables/{table}/paper", data=hall.paper(table, {first: [450]})).text
    )
    typed_in(hall, chief, {first: [550, 0, 9650], second: [0, 1750, 50]})
    assert hall.spectator.get(f"/api/tables/{table}").json()["totals"] == {first: 10_200, second: 1800}
    assert hall.state.sheet(table).match.winner == first and hall.spectator.get("/api/dice").json() == []


def test_only_a_game_that_has_matches_is_given_one(hall):
    stage = {"stage_name": "All", "stage_games": 3, "stage_places": " ", "stage_table_size": 8, "stage_carry": "false"}
    answer = hall.referee().post("/referee/format", data={"name": "Cup", "game": "pig"} | stage)
    assert "Pig is not played as a match" in answer.text and not hall.state


def test_a_closed_event_offers_no_change_and_a_stages_page_outlasts_it(hall):
    into_the_final(hall)
    (chief := hall.referee()).submit("/close")
    table = hall.state.tables[0].id
    for page in ("players", "player?id=P1", f"tables/{table}", f"tables/{table}/ruling?throw=2"):
        forms = re.findall(r'<form [^>]*action="([^"]+)"', chief.get(f"/referee/{page}").text)
        assert [action for action in forms if "/members/" not in action] == [], page
    chief.submit("/next", after=hall.state.event.id)
    assert hall.spectator.get("/standings?stage=2").status_code == 200


def test_a_station_is_told_why_a_player_is_out(hall):
    hall.open(3)
    north = hall.station("North")
    hall.mark("Player 1", "no-show")
    hall.mark("Player 2", "withdrawn")
    hall.desk.show(sync(north).sheet)
    assert hall.spectator.get("/api/sheet").json()["statuses"] == {"Player 1": "no-show", "Player 2": "withdrawn"}
    assert "Player 1 was a no-show" in hall.spectator.get("/sheet").text


def test_a_program_is_asked_before_every_drastic_step_as_a_page_is(hall):
    hall.open(6, stages=(Stage(name="Heats", table_size=2), Stage(name="Final", places=2)))
    hall.station("North")
    season, (station,) = a_season(hall, chief := hall.referee()), hall.desk.access.stations
    held, on_paper, _ = (table.id for table in hall.state.tables)
    chief.submit(f"/tables/{on_paper}/station")
    chief.submit("/players", name="Late")
    before = hall.state.fingerprint
    for path, fields in {
        "/draw": {"stage": 0, "again": True, "discard": True},
        "/paper": {},
        f"/tables/{held}/station": {},
        f"/tables/{on_paper}/off-paper": {},
        f"/stations/{station}/remove": {},
        f"/seasons/{season}/delete": {},
        "/players/strike": {"player": "P7"},
        "/players/seat": {"how": "table"},
    }.items():
        chief.question(path, **fields)
    assert hall.state.fingerprint == before and hall.desk.club.seasons and hall.desk.access.stations
    asked = json.loads(chief.post(f"/referee/seasons/{season}/delete").text)["question"]["id"]
    chief.submit(f"/seasons/{season}/delete", asked=asked)
    assert not hall.desk.club.seasons
