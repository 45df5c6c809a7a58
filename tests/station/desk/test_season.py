"""A club's season, run by the referee's forms."""

import csv
import io
import json
import random
import zipfile
from collections import defaultdict
from contextlib import closing

from pypdf import PdfReader
from support.event import key, play_on, sync

from station.desk.alerts import alerts
from station.desk.desk import Desk

POINTS, OTHERS, BEST = [10, 7, 5, 3], 1, 3
ROSTER = "Name,Club\nSam Taylor,North\nSam Taylor,South\nJon Smiht,North\nÉmile Roy,South\nAnn Lee,North\n"


def play_week(hall, chief, station, chance, leaver=""):
    """One heat is played on paper, and the other and the final on a station."""
    chief.submit("/draw", stage=0, seed=str(chance.random()))
    table = hall.state.event.seat_of(key(hall.state, leaver), 0).id if leaver else hall.state.tables[0].id
    chief.submit(f"/tables/{table}/station")
    sync(play_on(sync(station)))
    names = list(chief.get(f"/api/tables/{table}").json()["totals"])
    rolls = {name: [chance.randint(1, 12) for _ in range(6 if name == leaver else 16)] for name in names}
    left = {f"left-{names.index(leaver)}": "true"} if leaver else {}
    chief.submit(f"/tables/{table}/paper", **hall.paper(table, rolls), **left)
    chief.submit(f"/tables/{table}/attest", by="Checker")
    chief.submit("/draw", stage=1, seed="final")
    sync(play_on(sync(station)))


def test_a_four_week_seasons_table_is_that_of_its_exported_events(hall, tmp_path, command):
    chief, north, chance = hall.referee(), hall.station("North"), random.Random(1)
    stages = {"stage_name": ["Heats", "Final"], "stage_games": [1, 1], "stage_places": ["", 2]}
    stages |= {"stage_table_size": [3, 3], "stage_carry": ["", ""]}
    chief.submit("/seasons", name="Winter", points=", ".join(map(str, POINTS)), others=OTHERS, best=BEST)
    (season,) = hall.desk.club.seasons
    chief.submit("/format", name="Week 1", game="twelvz-up", seasons=season, **stages)
    chief.submit("/roster", files={"file": ("club.csv", ROSTER)})
    for week in (1, 2, 3, 4):
        if week > 1:
            chief.submit("/next", after=hall.state.event.id)
        if week == 2:  # one namesake stays at home, and a guest comes
            away = hall.member("Sam Taylor (South)")
            chief.submit("/players/strike", player=key(hall.state, "Sam Taylor (South)"))
            chief.submit("/players", name="Guest")
        if week == 3:
            chief.submit("/players/known", member=away)
        play_week(hall, chief, north, chance, leaver="Ann Lee" if week == 4 else "")
        if week == 2:
            chief.submit(f"/members/{hall.member('Jon Smiht')}/name", name="Jon Smith", club="North")
        if week == 3:
            cheat = hall.state.standings.champion
            chief.submit("/players/status", player=cheat.id, status="disqualified", reason="Turned the die")
        assert len(chief.get(f"/api/seasons/{season}").json()["table"]) == (0, 5, 6, 6)[week - 1]  # only once closed
        chief.submit("/close")
    hall.stop()
    hall.start()

    # From the files alone, knowing people by name and club and not by the desk's ids.
    get, results, ids = hall.referee().get, defaultdict(list), defaultdict(set)
    events = get("/api/events").json()
    for event in events:
        (path := tmp_path / "event.zip").write_bytes(get(f"/referee/events/{event['id']}/event.zip").content)
        verified = json.loads(command("verify", path, "--json").out)
        members = json.loads(zipfile.ZipFile(path).read("event.json"))["members"]
        assert verified["ok"]
        for line in verified["standings"]:
            person = line["name"].split(" (")[0].replace("Smiht", "Smith"), line["club"]
            results[person].append(line["rank"])
            ids[person].add(members[line["id"]])

    def total(ranks):
        return sum(sorted(([*POINTS, OTHERS][min(rank, 5) - 1] for rank in ranks if rank), reverse=True)[:BEST])

    merit = {who: (total(ranks), [ranks.count(place) for place in range(1, 7)]) for who, ranks in results.items()}
    expected = {who: (1 + sum(other > own for other in merit.values()), own[0]) for who, own in merit.items()}
    table = get(f"/api/seasons/{season}").json()["table"]
    assert {(line["name"].split(" (")[0], line["club"]): (line["rank"], line["total"]) for line in table} == expected
    assert sorted(line["id"] for line in table) == sorted(each for theirs in ids.values() for each in theirs)
    assert [event["name"] for event in events] == ["Week 1", "Week 2", "Week 3", "Week 4"]
    assert (
        sorted(map(len, results.values())) == [3, 3, 4, 4, 4, 4] and sum(None in each for each in results.values()) == 1
    )

    listed = [(str(line["rank"]), line["name"], str(line["total"])) for line in table]
    rows = list(csv.DictReader(io.StringIO(get(f"/api/export/seasons/{season}.csv").content.decode("utf-8-sig"))))
    assert [(row["Rank"], row["Name"], row["Total"]) for row in rows] == listed
    printed = PdfReader(io.BytesIO(get(f"/api/export/seasons/{season}.pdf").content)).pages[0].extract_text()
    for text in (printed, get(f"/seasons/{season}").text):
        assert sorted(listed, key=lambda line: text.index(line[1])) == listed and "DQ: disqualified." in text


def test_a_merge_and_a_split_move_games_and_change_no_closed_event(hall):
    chief = hall.referee()
    for names in (["Jon", "Ann"], ["John", "Ann"]):
        hall.open(names, final=1)
        hall.play()
        chief.submit("/close")
    fingerprint, second = hall.state.fingerprint, hall.state.event.id

    def games():
        return {career["name"]: career["games"] for career in chief.get("/api/players").json()}

    chief.submit("/members/M1/merge", other="M3")
    assert games() == {"Jon": 2, "Ann": 2} and chief.get("/api/members/M3").json()["id"] == "M1"
    chief.submit("/members/M2/split", name="Ann", club="South", events=second)
    assert games() == {"Jon": 2, "Ann (M2)": 1, "Ann (South)": 1} and hall.state.fingerprint == fingerprint
    assert chief.post("/referee/members/M1/merge", data={"other": "M2"}).status_code == 409


def test_the_referee_is_asked_about_a_namesake_from_another_club(hall):
    hall.open([("Sam", "North")])
    hall.desk.set_closed(True)
    hall.open([("Sam", "South")])
    assert [alert.headline for alert in alerts(hall.desk)] == ["Is Sam (South) new?"]
    hall.referee().submit("/members/M2/unlike", other="M1")
    assert not alerts(hall.desk)


def test_a_next_event_that_cannot_be_stored_leaves_nothing_behind(hall, monkeypatch):
    def full(*_):
        raise OSError("the disk is full")

    hall.open(2)
    hall.desk.set_closed(True)
    before, chief, keep = hall.state.event.id, hall.referee(), hall.desk.store.keep
    monkeypatch.setattr(hall.desk.store, "keep", lambda kind, *rest: (full if kind == "present" else keep)(kind, *rest))
    assert chief.post("/referee/next", data={"after": before}).status_code == 507
    hall.stop()
    again = hall.parts.enter_context(closing(Desk(hall.folder / "desk")))
    for desk in (hall.desk, again):
        assert [*desk.club.events] == [*desk.club.members["M1"].entries] == [desk.state.event.id] == [before]


def test_the_next_event_is_started_once_from_two_tabs(hall):
    hall.open(2)
    hall.desk.set_closed(True)
    chief, before = hall.referee(), hall.state.event.id
    assert [chief.post("/referee/next", data={"after": before}).status_code for _ in range(2)] == [303, 409]
    assert len(hall.desk.club.events) == 2
