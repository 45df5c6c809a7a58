"""The two promises to users of release 1.0.0. That release itself wrote the fixtures, so they are never made anew."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from support import surface
from support.event import hall_in

from calibration import Rig
from station.journal import Journal, Rolled
from station.link.membership import Membership
from station.storage.settings import load_settings
from station.storage.taught import load_taught
from station.tournament import archive

FIXTURES = Path(__file__).parent / "fixtures"
RELEASED = json.loads((FIXTURES / "surface-1.json").read_text())


def still_takes(old, new):
    """Whether every call that the old parameters allowed still binds as it did."""
    names = {each.strip("*="): each for each in new}
    in_order = [each.rstrip("=") for each in old if not each.startswith("*")]
    required = {name for name, each in names.items() if not each.endswith("=")}
    return (
        [each.rstrip("=") for each in new[: len(in_order)]] == in_order
        and {each.strip("*=") for each in old} <= names.keys()
        and required <= {each.strip("*") for each in old if not each.endswith("=")}
    )


def still_offers(old, new):
    """Whether no option has gone, and none has become required."""
    required = {each for each in new if each.endswith("!")}
    return {each.rstrip("!") for each in old} <= {each.rstrip("!") for each in new} and required <= set(old)


def test_the_comparisons_tell_an_addition_from_a_break():
    old = ["a", "b=", "*c="]
    assert still_takes(old, ["a=", "b=", "d=", "*c="]) and still_offers(["--a!"], ["--a", "--b"])
    for new in (["b=", "a", "*c="], ["a", "b", "*c="], ["a", "*b=", "*c="], ["a", "b="], [*old, "*d"]):
        assert not still_takes(old, new), new
    assert not still_offers(["--a"], ["--b"]) and not still_offers(["--a"], ["--a!"])


def test_the_python_names_that_its_docs_show_take_the_same_calls():
    for name, old in RELEASED["python"].items():
        new = surface.shape(name)
        assert old is None or still_takes(old, new), name


def test_its_commands_take_the_same_options():
    commands = surface.commands()
    assert not [name for name, old in RELEASED["commands"].items() if not still_offers(old, commands[name])]


def test_its_routes_take_the_same_requests(tmp_path):
    with hall_in(tmp_path) as hall:
        routes = surface.routes(hall.spectator.get("/openapi.json").json())
        chief = hall.referee()
        assert chief.options("/no-such-page").status_code == 404
        for page in RELEASED["pages"]:
            assert chief.options(page.replace("{", "").replace("}", "")).status_code == 405, page
    assert not [name for name, old in RELEASED["routes"].items() if not still_offers(old, routes[name])]


@pytest.fixture
def expected(home):
    """Unpacks a data folder as a power cut left it, and gives what that release read in it."""
    with zipfile.ZipFile(FIXTURES / "home-1.zip") as stored:
        stored.extractall(home.parent)
        (home / "dice").mkdir()
        shutil.copy(FIXTURES / "taught-1.npz", home / "dice/amber.npz")
        return json.loads(stored.read("expected.json"))


def holds(new, old):
    """Whether `new` is `old`, but for further keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def corrected(old):
    """Standings or an exported event, less what that release had wrong: who went through, and ranks before any roll."""
    if isinstance(old, dict):
        return old | {"version": archive.VERSION, "standings": corrected(old["standings"])}
    lines = (line | {"rank": line["rank"] if any(line["games"]) else None} for line in old)
    return [{key: value for key, value in line.items() if key != "through"} for line in lines]


@pytest.mark.parametrize("lost", [None, "journal.sqlite", "journal-backup.sqlite"])
def test_its_games_and_pictures_open_whole_and_can_be_played_on(home, expected, lost):
    for path in home.glob(f"{lost}*"):
        path.unlink()
    with Journal() as journal:
        sheets = [journal.sheet(match) for match in journal.lengths()]
        assert holds([sheet.as_json() for sheet in sheets], expected["games"])
        assert (journal.players(), len(journal.listings())) == (expected["players"], 3)
        pictures = [journal.evidence.get(sheet.id, name) for sheet in sheets for name in archive.pictures_of(sheet)]
        assert len(pictures) == 6 and all(pictures)
        assert bool(list(home.glob("damaged-*"))) == (lost == "journal.sqlite")
        played = journal.append(journal.unfinished().id, Rolled(dice=(1, 2, 3, 4, 6)))
    assert Journal(write=False).unfinished() == played


def test_its_rig_taught_die_settings_and_desk_open_whole(home, expected):
    settings = load_settings()
    assert (settings.camera.mains_hz, load_taught(settings.play.taught_d6).die) == (60, "d6")
    assert Rig.load(home / "rig.json").box_mm == (305, 229)
    with hall_in(home) as hall:
        assert holds(hall.spectator.get("/api/export/event.json").json(), corrected(expected["event"]))
        ((table, sheet),) = hall.state.sheets.items()
        assert hall.desk.store.picture_names(table) == set(archive.pictures_of(sheet))
        assert hall.desk.access.station(Membership.load(home).token).name == "North"


def test_its_desk_of_three_events_opens_with_the_same_standings_and_fingerprints(tmp_path, command):
    with zipfile.ZipFile(FIXTURES / "club-1.zip") as stored:
        stored.extractall(tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    with hall_in(tmp_path) as hall:
        for _ in ("brought up to date", "and opened again"):
            get = hall.browser().get
            assert [event["id"] for event in get("/api/events").json()] == list(expected)
            for event, old in expected.items():
                for path in ("standings", "standings?stage=0"):
                    assert holds(get(f"/api/events/{event}/{path}").json(), corrected(old[path]))
                assert get(f"/api/events/{event}/event").json()["fingerprint"] == old["fingerprint"]
                exported = tmp_path / f"{event}.json"
                assert holds(
                    get(f"/api/events/{event}/export/event.json").json(), corrected(json.loads(exported.read_text()))
                )
                assert command("verify", exported, "--fingerprint", old["fingerprint"]).status == 0
            assert {member["label"]: len(member["entries"]) for member in get("/api/members").json()} == {
                "Ann": 3,
                "Bo (North)": 1,
                "Bo (South)": 2,
                "Cy": 1,
                "Late": 1,
                "Sam Taylor (North)": 2,
                "Sam Taylor (South)": 1,
            }
            hall.stop()
            hall.start()
