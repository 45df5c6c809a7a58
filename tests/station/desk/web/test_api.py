import json
import shutil
from contextlib import closing
from itertools import islice
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from support.event import PASSWORD, play_on, sync

from station.desk.alerts import alerts
from station.desk.desk import Desk
from station.desk.web.live import patch
from station.journal import Rolled
from station.link.membership import Membership
from station.tournament.verify import Exported

FIXTURES = Path(__file__).parents[3] / "fixtures"


def events(response):
    fields = {}
    for line in response.iter_lines():
        if line:
            fields.update([line.split(": ", 1)])
        elif "event" in fields:
            yield fields["event"], int(fields["id"]), json.loads(fields["data"])
            fields = {}


def test_the_stream_gives_each_entry_once_even_across_a_restart(hall):
    hall.open(2)
    north = hall.station("North")
    with hall.spectator.stream("GET", f"/api/stream?table={north.sheet.id}") as response:
        heard = events(response)
        assert next(heard)[0] == "hello"
        sync(play_on(north, 4))
        live = list(islice(heard, 4))
    sync(play_on(north, 2))
    hall.stop()
    hall.start()
    with hall.browser().stream("GET", "/api/stream", headers={"Last-Event-ID": str(live[-1][1])}) as response:
        _, *missed = islice(heard := events(response), 3)
        sync(play_on(north, 1))
        latest = next(heard)
    assert [entry["data"] for *_, entry in (*live, *missed, latest)] == [link.data for link in north.sheet.links[2:]]
    assert latest[2]["totals"] == north.sheet.match.totals


@given(*[st.lists(st.sampled_from("abcd"))] * 2)
def test_a_patch_turns_the_old_lines_into_the_new(old, new):
    steps = patch(old, new)
    assert [line for step in steps for line in ([step] if isinstance(step, str) else old[step[0] : sum(step)])] == new


def test_the_api_and_the_exports_tell_a_finished_stage(hall):
    hall.open(3, final=2)
    north, get = hall.station("North"), hall.spectator.get
    table = north.sheet.id
    sync(play_on(north, 9))
    assert abs(sum(get(f"/api/tables/{table}").json()["chances"].values()) - 1) < 1e-9
    match = sync(play_on(north)).journal.sheet(table).match
    assert get(f"/api/tables/{table}").json()["games"] == match.as_json()["games"]
    assert [(each["label"], each["winner"], each["station"]) for each in get("/api/tables").json()] == [
        ("Heats", match.winner, None)
    ]
    standings = get("/api/standings?stage=0").json()
    assert {line["name"]: line["total"] for line in standings} == match.totals
    assert [line["through"] for line in standings] == [True, True, False]
    assert get("/api/event").json()["seeds"] == ["seed"]
    assert [(die["die"], die["verdict"]) for die in get("/api/dice").json()] == [("North, die 1", "too few rolls")]
    assert {career["name"]: career["wins"] for career in get("/api/players").json()}[match.winner] == 1
    assert "The biggest swing" in get(f"/tables/{table}").text and "Head to head" in get("/players?name=player 1").text
    assert get(f"/api/export/sheets/{table}.pdf").content.startswith(b"%PDF")
    assert match.winner in get("/api/export/standings.csv").text.splitlines()[1]
    assert [get(path).status_code for path in ("/api/tables/x", "/api/standings?stage=1", "/api/sheet")] == [404] * 3


def test_the_referee_is_warned_of_a_loaded_die_and_of_a_station_that_is_not_ready(hall):
    hall.open(2)
    north, chief = hall.station("North"), hall.referee()
    assert not alerts(hall.desk)
    for value in (5, 6, *[12] * 20):
        north.write(Rolled(dice=(value,), source="camera"))
    north.uplink.checkup = lambda: {"rig": "not calibrated"}
    sync(north)
    page = chief.get("/referee").text
    assert "North, die 1 may not be fair" in page and "rig: not calibrated" in page
    hall.now += 60
    assert "Heats is out of reach" in chief.get("/referee").text


def test_an_event_on_paper_is_run_by_the_referees_forms_and_kept_for_the_history(hall):
    chief = hall.referee()
    stage = {
        "stage_name": ["Final", ""],
        "stage_games": [1, 1],
        "stage_places": ["", ""],
        "stage_table_size": [8, 8],
        "stage_carry": ["", ""],
    }
    refusal = chief.post("/referee/format", data=stage | {"name": "Cup", "game": "twelvz-up", "rules": "free-jokers"})
    assert "Twelvz Up has no house rule" in refusal.json()["detail"]
    chief.submit("/format", name="Cup", game="yardzee", **stage)
    chief.submit("/roster", files={"file": ("cup.csv", b"Name\nRed\nBlue\n")})
    chief.submit("/players/strike", player="P2")
    chief.submit("/draw", stage=0)
    assert chief.post("/referee/draw", data={"stage": 0}).status_code == 409
    table = hall.state.tables[0].id
    boxes = dict.fromkeys(hall.state.sheet(table).match.game.cards[0].as_json()["boxes"], 0) | {
        "chance": 20,
        "yardzee": 50,
    }
    form = {f"{box}-0": points for box, points in boxes.items()} | {"hundreds-0": 1, "seen": 1}
    assert "adds up to 170" in chief.post(f"/referee/tables/{table}/paper", data=form | {"total-0": 180}).text
    chief.submit(f"/tables/{table}/paper", **form, **{"total-0": 170})
    chief.submit(f"/tables/{table}/attest", by="Red")
    chief.submit("/close")
    first = hall.state
    assert first.standings.champion.name == "Red"
    assert chief.post("/referee/players", data={"name": "Late"}).status_code == 409
    chief.submit("/format", name="Next cup", game="yardzee", **stage)
    assert [(career["name"], career["best"]) for career in chief.get("/api/players").json()] == [("Red", 170)]
    chief.submit("/recall", event=first.event.id)
    assert hall.state.fingerprint == first.fingerprint


def test_what_the_first_release_stored_still_opens(tmp_path, command):
    shutil.copy(FIXTURES / "desk-1.sqlite", tmp_path / "desk.sqlite")
    shutil.copy(FIXTURES / "membership-1.json", tmp_path / "membership.json")
    with closing(Desk(tmp_path)) as desk:
        desk.access.check_password(PASSWORD, "here")
        assert desk.access.station(Membership.load(tmp_path).token).name == "North"
        assert [(line.player.name, line.total) for line in desk.state.standings.overall] == [
            ("Blue", 0),
            ("Red", 191),
            ("Green", 0),
        ]
        assert command("verify", FIXTURES / "event-1.json", "--fingerprint", desk.state.fingerprint).status == 0
        desk.carry_in(Exported.read((FIXTURES / "results-1.json").read_bytes(), "stick").journals, "stick")
        assert desk.state.standings.champion.name == "Blue"


def test_a_desk_has_no_default_password_and_runs_once(tmp_path, home, command):
    with closing(Desk(tmp_path)) as other, closing(Desk(home / "desk")) as desk:
        first = desk.access.password_to_tell(None)
        assert (
            len(first) == 9 and first != other.access.password_to_tell(None) and not desk.access.password_to_tell(None)
        )
        assert "already running" in command("desk").err
        desk.access.check_password(command("desk", "--new-password").out.split("now")[1], "here")
    assert first.encode() not in (home / "desk" / "desk.sqlite").read_bytes()
