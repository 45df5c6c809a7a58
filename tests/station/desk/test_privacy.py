"""What a roster holds stays private, and whoever is taken back or forgotten is gone from every byte."""

import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from support.event import hall_in, key, plan, play_on, sync

from station.desk.forgetting import forget_name
from station.errors import StationError
from station.journal import Rejected
from station.tournament import disputes, rulings

FIXTURES = Path(__file__).parents[2] / "fixtures"
ROSTER = "Name,ID,Club\nZoë Quarrie,zq@example.org,Ravenhill\nBo Li,bo@example.org,North\nCy,cy@example.org,North\n"
HERS = ("Quarrie", "Quarry", "Zoë", "zq@example", "Ravenhill")


def upload(chief, roster=ROSTER, **fields):
    chief.submit("/roster", files={"file": ("club.csv", roster)}, **fields)


def found_in(content, words):
    """As it is, and as JSON spells it."""
    return [word for word in words if any(each.encode() in content for each in (word, json.dumps(word)[1:-1]))]


def on_disk(folder, words):
    return found_in(b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()), words)


def in_public(hall, words):
    """Every page, route and file that needs no login, for every event."""
    spectator, club = hall.browser(), hall.desk.history()
    paths = ["/overlay", "/players", "/events", "/api/players", "/api/members", "/api/events"]
    paths += [f"{api}/{member}" for member in club.members.records for api in ("/players", "/api/members")]
    paths += [f"/api/seasons/{season}" for season in club.seasons]
    for event in club.events.values():
        pages = ["", "standings", "seats", "hall", *(f"tables/{table}" for table in event.tables)]
        routes = ["event", "standings", "tables", "export/standings.csv", "export/rulings.csv", "export/event.json"]
        routes += [f"tables/{table}{part}" for table in event.tables for part in ("", "/journal")]
        routes += [f"export/sheets/{table}.{kind}" for table in event.tables for kind in ("csv", "record", "json")]
        paths += [f"/events/{event.id}/{page}" for page in pages] + [f"/api/events/{event.id}/{r}" for r in routes]
    content = b""
    for path in paths:
        hall.now += 1  # which keeps within the limit on requests
        answer = spectator.get(path)
        assert answer.status_code in (200, 403), path
        content += answer.content
    with spectator.stream("GET", "/api/stream?after=0") as stream:
        last, lines = f"id: {hall.desk.store.cursor()}", stream.iter_lines()
        next(line for line in lines if line.startswith("data"))  # the hello
        content += "".join([*iter(lines.__next__, last), next(lines), next(lines)]).encode()
    return found_in(content, words)


def verified(hall, event, command, *options):
    (path := hall.folder / "event.zip").write_bytes(hall.referee().get(f"/referee/events/{event}/event.zip").content)
    return json.loads(command("verify", path, "--json", *options).out)


def test_a_rosters_ids_are_for_the_referee_alone(hall):
    hall.desk.open(plan(final=2))
    upload(chief := hall.referee(), ROSTER + "Cy,cy2@example.org,North\n")
    hall.draw_next()
    assert in_public(hall, ("Quarrie", "@example")) == ["Quarrie"]
    assert "zq@example.org" in chief.get("/referee/players").text
    assert '"P4","cy2@example.org","Cy","North"' in chief.get("/referee/roster.csv").text
    again = chief.post("/referee/roster", files={"file": ("club.csv", ROSTER)})
    taken = chief.post("/referee/players", data={"name": "Di", "id": "BO@example.org"})
    assert "on the roster already" in again.text and "Di's ID is Bo Li's already" in taken.text


@pytest.mark.parametrize(
    "step", [{"path": "/roster/take-back", "first": "P2"}, {"path": "/players/strike", "player": "P2"}]
)
def test_whoever_is_taken_off_the_roster_leaves_no_trace(hall, command, step):
    hall.desk.open(plan(final=2))
    (chief := hall.referee()).submit("/players", name="Ann")
    upload(chief)
    chief.submit("/members/M2/name", name="Zoë Quarry", club="Ravenhill")
    chief.submit("/players/status", player="P2", status="withdrawn", reason="Zoë is ill")
    assert on_disk(hall.folder, HERS) == list(HERS)
    chief.submit(**step)
    assert in_public(hall, HERS) == on_disk(hall.folder, HERS) == []
    chief.submit("/players", name="Di")  # who gets the ID that came free
    hall.draw_next()
    hall.stop()
    hall.start()
    assert hall.state.event.players["P2"].name == "Di" and verified(hall, hall.state.event.id, command)["ok"]
    assert hall.browser().get("/api/export/event.json").status_code == 200


@pytest.mark.parametrize("roster", ["Name\nJon Smiht\nAnn\n", "Name,Club,ID\nJon Smiht,Nroth,7\nAnn,,8\n"])
@pytest.mark.parametrize("next_week", [True, False])
def test_last_weeks_roster_does_not_undo_a_correction(hall, roster, next_week):
    hall.desk.open(plan())
    upload(chief := hall.referee(), roster)
    chief.submit("/members/M1/name", name="Jon Smith", club="North")
    chief.submit("/close")
    chief.submit("/next", after=hall.state.event.id) if next_week else hall.desk.open(plan())
    upload(chief, roster + ("Cy,,9" if "," in roster else "Cy"))
    players = [(player.name, player.club) for player in hall.state.event.players.values()]
    assert players == [("Jon Smith", "North"), ("Ann", ""), ("Cy", "")] and hall.member("Jon Smith") == "M1"


@pytest.mark.parametrize(("same", "names"), [(True, ["José Muñoz"]), (False, ["Jose Munoz", "José Muñoz"])])
def test_a_name_that_is_nearly_a_known_one_is_asked_about_once(hall, same, names):
    hall.open([("José Muñoz", "North")])
    (chief := hall.referee()).submit("/close")
    hall.desk.open(plan())
    typed = {"name": "Jose Munoz", "club": "North"}
    assert "Is Jose Munoz the same player as José Muñoz" in chief.question("/players", **typed)
    chief.submit("/players", **typed, same=same)
    chief.submit("/close")
    hall.desk.open(plan())
    assert chief.post("/referee/players", data=typed).status_code == 303
    assert [member.name for member in hall.desk.club.members.listed] == names
    assert [player.name for player in hall.state.event.players.values()] == names[:1]


@pytest.mark.parametrize(
    ("content", "read"),
    [("Dvořák".encode("cp1250"), "Dvoøák"), ("JosÃ©".encode(), "JosÃ©"), (b"Dvo?ak", "Dvo?ak")],
)
def test_a_name_that_may_be_garbled_is_asked_about_by_its_line(hall, content, read):
    hall.desk.open(plan())
    chief = hall.referee()
    assert f"line 3, {read}." in chief.question("/roster", files={"file": ("a.csv", b"Name\nAnn\n" + content)})
    assert not hall.state.event.players
    for name, encoding in (("Dvořák", "utf-8"), ("Åsa Müller", "utf-16")):
        assert (
            chief.post("/referee/roster", files={"file": ("a.csv", f"Name\n{name}".encode(encoding))}).status_code
            == 303
        )


def photographed(journal, sheet, roll):
    picture, moment = (
        journal.evidence.add(sheet, f"{kind} of {sheet.match.waiting.player} {sheet.seq}".encode())
        for kind in ("picture", "moment")
    )
    return roll.model_copy(update={"picture": picture, "moments": (moment,)})


@pytest.fixture
def club(hall):
    """Two closed events of a season. Zoë was renamed in the first, with a ruling and refused entries at her table."""
    chief, north = hall.referee(), hall.station("North", photographed)
    chief.submit("/seasons", name="The Zoë Quarry Shield", points="5 3 2")
    hall.desk.open(plan(final=2), seasons=list(hall.desk.club.seasons))
    upload(chief)
    hall.draw_next()
    sync(play_on(sync(north), 8))
    table = north.sheet.id
    ruling = rulings.Ruling("change", disputes.throws(north.sheet)[-1].seq, (12,), reason="Zoë saw it; so did Bo Li")
    hall.desk.decide(lambda state: rulings.rule(state, table, ruling))
    forked = north.sheet.after(Rejected(player="Zoë Quarrie", reason="Late"))
    chief.submit("/members/M1/name", name="Zoë Quarry", club="Ravenhill")
    sync(play_on(sync(north)))
    hall.desk.carry_in({table: list(forked.links)}, "a stick")
    hall.draw_next()
    sync(play_on(sync(north)))
    chief.submit("/close")
    chief.submit("/next", after=hall.state.event.id)
    hall.draw_next()
    table = hall.state.tables[0].id
    chief.submit(
        f"/tables/{table}/paper", **hall.paper(table, {"Zoë Quarry": [9] * 16, "Bo Li": [2] * 16, "Cy": [1] * 16})
    )
    chief.submit(f"/tables/{table}/attest", by="zoë quarry")
    chief.submit("/close")
    return chief, north


def results(hall):
    club = hall.desk.history()
    events = [
        [line.as_json() | {"name": "", "club": ""} for line in hall.desk.event(key).standings.overall]
        for key in club.events
    ]
    return events, [(line.rank, line.member.id, line.total) for key in club.seasons for line in club.table(key).lines]


def test_a_person_is_forgotten_and_the_results_stand(hall, club, command):
    (chief, north), folder, before = club, hall.folder / "desk", results(hall)
    first, second = hall.desk.club.events
    published = hall.desk.event(first).fingerprint
    assert on_disk(folder, ("picture of Zoë", "moment of Zoë")) == ["picture of Zoë", "moment of Zoë"]
    assert "Forget Zoë Quarry?" in chief.question("/members/M1/forget") and on_disk(folder, HERS) == list(HERS)

    chief.submit("/members/M1/forget")
    assert on_disk(folder, HERS) == in_public(hall, HERS) == [] and on_disk(folder, ["picture of Bo Li"])
    chief.submit("/recall", event=first)
    sync(north)  # which still has the old sheets and pictures, and offers them
    hall.stop()
    hall.start()
    assert on_disk(folder, HERS) == [] and results(hall) == before
    for event in (first, second):
        found = verified(hall, event, command)
        assert found["ok"] and found["amended"] and "Former player 1" in [line["name"] for line in found["standings"]]
        assert "This event was amended on" in hall.browser().get(f"/events/{event}/standings").text
    assert "it was amended on" in verified(hall, first, command, "--fingerprint", published)["faults"][0]
    hall.referee().submit("/next", after=second)
    assert [player.name for player in hall.state.event.players.values()] == ["Bo Li", "Cy"]


def test_nobody_in_an_open_event_is_forgotten_even_in_part(hall, club):
    club[0].submit("/next", after=hall.state.event.id)
    before = [hall.desk.event(event).fingerprint for event in hall.desk.club.events]
    with pytest.raises(StationError, match="Zoë Quarry is in Test Cup, which is open"):
        hall.desk.forget_name("Zoë Quarrie")
    hall.desk.forget_name("Nobody")
    assert [hall.desk.event(event).fingerprint for event in hall.desk.club.events] == before
    club[0].submit("/players/strike", player=key(hall.state, "Zoë Quarry"))
    hall.desk.forget_name("zoë quarrie")
    assert on_disk(hall.folder / "desk", HERS) == []


def test_a_namesake_and_a_longer_name_are_left_as_they_were(hall, command):
    hall.open([("Sam", "North"), ("Sam", "South"), "Sam Hill", "Player 1"])
    hall.play()
    hall.mark("Sam Hill", "disqualified", "Sam Hill pushed Sam (North)")
    hall.desk.set_closed(True)
    for name in ("Sam", "Sam (North)", "Player 1", "Player 1"):
        hall.desk.forget_name(name)
    names = [player.name for player in hall.state.event.players.values()]
    assert names == ["Former player 1", "Sam (South)", "Sam Hill", "Former player 2"]
    assert hall.state.event.reasons["P3"] == "Sam Hill pushed Former player 1" and len(hall.state.event.amendments) == 2
    assert verified(hall, hall.state.event.id, command)["ok"]


KILLED = """
import os, pathlib, sys
from station.desk import store
from station.desk.forgetting import forget_name

def rows(self, query, *values, rows=store.Store._rows):
    if sys.argv[2] in query + str(values[:1]):
        os._exit(9)
    return rows(self, query, *values)

store.Store._rows = rows
forget_name(pathlib.Path(sys.argv[1]), "Zo\\xeb Quarry")
"""


@pytest.mark.parametrize(("moment", "forgotten"), [("SET link", False), ("VACUUM", True), ("checkpoint", True)])
def test_forgetting_that_is_killed_is_undone_or_finished_at_the_next_start(hall, club, moment, forgotten):
    before = results(hall)
    hall.stop()
    assert subprocess.run([sys.executable, "-c", KILLED, hall.folder, moment], env=os.environ).returncode == 9
    hall.start()
    assert on_disk(hall.folder / "desk", HERS) == ([] if forgotten else list(HERS)) and results(hall) == before
    assert bool(on_disk(hall.folder / "desk", ["picture of Zoë"])) != forgotten


def test_a_folder_with_no_desk_gets_none(tmp_path):
    forget_name(tmp_path, "Ann")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def old(tmp_path):
    """A desk's file of version 2. Its log has e-mail addresses, a roster that was taken back and a tie by lot."""
    with zipfile.ZipFile(FIXTURES / "desk-2.zip") as stored:
        stored.extractall(tmp_path)
    exported = json.loads((tmp_path / "event.json").read_text())
    with hall_in(tmp_path) as hall:
        yield hall, exported


def order(lines):
    return [(line["rank"], line["total"], line["decided_by"]) for line in lines], [line["club"] for line in lines]


def test_an_old_desk_is_copied_first_and_its_event_keeps_its_fingerprint_but_not_in_public(old, command):
    hall, exported = old
    with closing(sqlite3.connect(f"file:{hall.folder}/desk/desk-version-2.sqlite?immutable=1", uri=True)) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (2,)
        assert copy.execute("SELECT count(*) FROM links").fetchone() == (hall.desk.store.cursor(),)
    event, fingerprint = hall.state.event.id, exported["fingerprint"]
    assert command("verify", hall.folder / "event.json", "--fingerprint", fingerprint).status == 0
    assert verified(hall, event, command, "--fingerprint", fingerprint)["ok"]
    assert in_public(hall, ("@example", "Mistake", "Quarrie")) == ["Quarrie"]

    chief = hall.referee()
    assert "Clear its log" in chief.get("/referee/club").text
    chief.submit(f"/events/{event}/clear")
    assert on_disk(hall.folder / "desk", ["Mistake"]) == [] and "Clear its log" not in chief.get("/referee/club").text
    public = hall.spectator.get("/api/export/event.json")
    assert "@example" not in public.text and order(public.json()["standings"]) == order(exported["standings"])
    assert "zq@example.org" in chief.get("/referee/roster.csv").text


def test_forgetting_in_an_old_event_takes_the_id_out_and_leaves_a_tie_as_the_lot_had_it(old, command):
    hall, exported = old
    hall.stop()
    for name in ("Zoë Quarrie", "Una Mistake", "Zoë Quarrie"):
        forget_name(hall.folder, name)
    assert on_disk(hall.folder / "desk", (*HERS, "Una", "una@")) == []
    hall.start()
    found = verified(hall, hall.state.event.id, command)
    names = [line["name"].replace("Zoë Quarrie", "Former player 1") for line in exported["standings"]]
    assert found["ok"] and [line["name"] for line in found["standings"]] == names
    assert "lot" in [line["decided_by"] for line in found["standings"]]


def test_an_old_events_namesakes_are_not_shown_with_their_roster_ids(tmp_path, command):
    """Release ca2561f wrote two events of three players called Cy. The second is open, and one is renamed in it."""
    with zipfile.ZipFile(FIXTURES / "desk-2-namesakes.zip") as stored:
        stored.extractall(tmp_path)
    with hall_in(tmp_path) as hall:
        assert in_public(hall, ("@example", "Cy (no. 1)")) == ["Cy (no. 1)"]
        for event, fingerprint in json.loads((tmp_path / "fingerprints.json").read_text()).items():
            assert hall.spectator.get(f"/api/events/{event}/event").json()["fingerprint"] == fingerprint
            assert verified(hall, event, command, "--fingerprint", fingerprint)["ok"]
        hall.play()
        assert hall.state.all_done and in_public(hall, ["@example"]) == []
