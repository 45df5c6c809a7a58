import copy
import csv
import hashlib
import io
import json
import zipfile
from dataclasses import replace

import pytest
from support.event import draw_next, drawn, play_stage

from station.journal import Link, Rejected
from station.tournament import archive


@pytest.fixture(scope="module")
def state():
    return play_stage(draw_next(play_stage(drawn(["=1+1", "Red", "Blue"], final=2))))


@pytest.fixture
def verify(command, tmp_path):
    def run(exported, *options):
        (tmp_path / "event.json").write_text(json.dumps(exported, indent=1))
        status, out, _ = command("verify", tmp_path / "event.json", "--json", *options)
        assert status == (0 if json.loads(out)["ok"] else 1)
        return json.loads(out)

    return run


def exported(state):
    return copy.deepcopy(archive.as_json(state))


def test_a_sound_export_gives_the_desks_standings(state, verify):
    found = verify(exported(state), "--fingerprint", state.fingerprint)
    assert found["ok"] and found["standings"] == [line.as_json() for line in state.standings.overall]


def test_every_altered_entry_is_named(state, verify):
    event = exported(state)
    heats, final = event["journals"].values()
    heats[9]["data"]["dice"], heats[20]["at"] = [13], "never"
    del final[5]
    assert [fault.split(";")[0] for fault in verify(event)["faults"]] == [
        "Heats: entry 10 has been altered",
        "Heats: entry 21 has been altered",
        "Final: entry 6 is missing: entry 7 stands in its place",
    ]


@pytest.mark.parametrize(
    ("alter", "fault"),
    [
        (
            lambda event: event["log"][1]["data"]["players"][1].update(name="Pink"),
            "The event's log: entry 2 has been altered",
        ),
        (lambda event: event["standings"][0].update(total=999), "total as 999, but the rolls make it"),
        (lambda event: event["standings"].pop(), "The standings leave out"),
        (lambda event: event["journals"].popitem(), "Final: entry 1 is missing"),
        (lambda event: next(iter(event["journals"].values())).pop(), "taken off the end"),
    ],
)
def test_other_tampering_is_found(state, verify, alter, fault):
    alter(event := exported(state))
    assert fault in " ".join(verify(event)["faults"])


def test_a_forger_who_seals_everything_anew_is_caught_by_the_published_fingerprint(state, verify):
    sheet = state.sheets[state.tables[0].id]
    last = replace(sheet.links[-1], data={"type": "attested", "by": "Forger"})
    forged = state.with_sheet(
        sheet.fold([*sheet.links[:-1], Link(**vars(last) | {"hash": last.seal(sheet.links[-2])})])
    )
    assert verify(exported(forged))["ok"]
    assert not verify(exported(forged), "--fingerprint", state.fingerprint)["ok"]


def test_the_zip_holds_everything_and_its_pictures_are_checked(state, command, tmp_path):
    sheet = state.sheets[state.tables[0].id].after(Rejected(reason="Late", picture=hashlib.sha256(b"jpeg").hexdigest()))
    for name, jpeg, status in (("sound.zip", b"jpeg", 0), ("retouched.zip", b"other", 1)):
        with (tmp_path / name).open("wb") as file:
            archive.write_zip(state.with_sheet(sheet), file, lambda *_, jpeg=jpeg: jpeg)
        outcome = command("verify", tmp_path / name)
        assert (outcome.status, ".jpg has been altered" in outcome.out) == (status, bool(status))
    with zipfile.ZipFile(tmp_path / "sound.zip") as files:
        rows = list(csv.reader(io.StringIO(files.read("standings.csv").decode("utf-8-sig"))))
        assert files.read("standings.pdf").startswith(b"%PDF") and "sheets/stage-2-table-1.txt" in files.namelist()
    assert sorted(row[2] for row in rows[1:]) == ["'=1+1", "Blue", "Red"]


def test_one_exported_match_can_be_verified(state, verify):
    match = copy.deepcopy(state.sheets[state.tables[0].id].as_json())
    assert verify(match)["ok"]
    match["journal"][3]["data"]["dice"] = [0]
    assert "entry 4 has been altered" in verify(match)["faults"][0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "not an export"), (b"[" * 9999, "not an export"), (b"{}", "not an event"), (b'{"version": 4}', "upgrade")],
    ids=["empty", "deep", "other", "newer"],
)
def test_what_is_no_export_is_bad_input(command, tmp_path, content, cause):
    (tmp_path / "x.json").write_bytes(content)
    status, _, err = command("verify", tmp_path / "x.json")
    assert status == 2 and "x.json" in err and cause in err
