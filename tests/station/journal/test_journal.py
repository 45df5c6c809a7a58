import io
import json
import shutil
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from pypdf import PdfReader
from support.games import SAMPLE_ROLLS, entries, opened, sample_sheet, sheet_of

from station.errors import NewerFormatError, StationError
from station.exports import export
from station.games import Match, RuleError
from station.journal import (
    ChainError,
    Changed,
    Closed,
    Journal,
    Link,
    Noted,
    Opened,
    Rolled,
    Sheet,
    Tally,
    Undone,
    next_link,
    tallies,
)

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def journal():
    with Journal() as journal:
        yield journal


def test_the_latest_game_that_is_neither_finished_nor_given_up_is_resumed(journal):
    for name in ("open", "finished", "closed"):
        journal.start(opened(), name)
    journal.extend("finished", entries(*SAMPLE_ROLLS))
    journal.append("closed", Closed())
    assert journal.unfinished().id == "open"
    assert [(each.id, each.totals["Denise"]) for each in journal.listings(2)] == [("closed", 0), ("finished", 209)]


def test_refused_entries_leave_no_trace(journal):
    journal.start(opened(), "g")
    with pytest.raises(RuleError):
        journal.extend("g", entries(4, 13))
    with pytest.raises(ChainError, match="larger than"):
        journal.append("g", Noted(kind="essay", data={"text": "x" * 20_000}))
    assert journal.lengths() == {"g": 1}


def test_a_game_is_found_by_the_start_of_its_id(journal):
    for name in ("ab1", "ab2", "ab"):
        journal.start(opened(), name)
    assert [journal.find(wanted).id for wanted in ("ab", "ab2", "last")] == ["ab", "ab2", "ab"]
    for wanted, cause in (("a", "3 games have"), ("z", "no game 'z'")):
        with pytest.raises(ValueError, match=cause):
            journal.find(wanted)


@pytest.mark.parametrize(
    ("tamper", "said"),
    [
        (
            lambda links: [replace(links[3], data=links[3].data | {"dice": [12]}), *links[4:]],
            "entry 4 has been altered",
        ),
        (lambda links: [replace(links[3], at="1999"), *links[4:]], "entry 4 has been altered"),
        (lambda links: links[4:], "entry 4 is missing"),
        (lambda links: [next_link("sample", links[2], Rolled(player="Denise", dice=(12,))), *links[4:]], "entry 5 has"),
        (lambda links: [next_link("sample", links[2], Rolled(player="Larry", dice=(12,)))], "entry 4 breaks the rules"),
    ],
)
def test_the_chain_names_the_entry_that_was_tampered_with(tamper, said):
    links = list(sample_sheet().links)
    with pytest.raises(ChainError, match=said):
        Sheet.fold(links[:3] + tamper(links))


def test_an_entry_from_a_newer_release_is_not_called_damage():
    first = replace(sheet_of().links[0], version=3)
    with pytest.raises(NewerFormatError):
        Sheet.fold([replace(first, hash=first.seal(None))])


def test_a_chain_from_elsewhere_counts_once_and_a_rival_one_only_on_purpose(journal):
    sheet = sheet_of(4, 11, 10)
    for links in (sheet.links[:2], sheet.links, sheet.links, sheet.links[:3]):
        journal.adopt(links)
    assert journal.sheet("test") == sheet
    rival = Sheet.fold(sheet.links[:3]).after(Rolled(dice=(1,)))
    with pytest.raises(ChainError, match="entry 4 differs"):
        journal.adopt(rival.links)
    assert journal.adopt(rival.links, replace=True) == Journal(write=False).sheet("test") == rival
    assert json.loads(next((journal.folder / "superseded").iterdir()).read_text()) == sheet.as_json()


def test_a_forgotten_player_leaves_no_trace_and_the_others_keep_their_games(journal):
    journal.save_player("Larry")
    journal.start(opened(players=("Larry",)), "alone")
    journal.start(opened(), "shared")
    journal.extend("shared", [*entries(*SAMPLE_ROLLS), Changed(target=4, dice=(10,), by="Larry", reason="Larry saw")])
    journal.forget_player("LARRY")
    assert (journal.players(), list(journal.lengths())) == ([], ["shared"])
    assert journal.outcomes()[0].totals == {"Denise": 209, "Former player 1": 204}
    assert not [path.name for path in journal.folder.iterdir() if b"Larry" in path.read_bytes()]


def test_tallies_count_corrected_values_and_kept_dice_once_and_keep_typed_rolls_apart():
    sheet = sheet_of(1, 2, 3).after(Undone()).after(Changed(target=2, dice=(12,))).after(Rolled(dice=(5,)))
    assert tallies(sheet) == [
        Tally("d12", False, (0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1)),
        Tally("d12", True, (0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0)),
    ]
    again = Rolled(dice=(6, 6, 6, 3, 3), kept=(0, 1, 2), source="camera", die="red set")
    assert tallies(sheet_of((6, 6, 6, 1, 2), game="yardzee").after(again)) == [
        Tally("d6", False, (1, 1, 0, 0, 0, 3)),
        Tally("red set", False, (0, 0, 2, 0, 0, 0)),
    ]


def test_pictures_are_pruned_oldest_first_but_never_scores_or_an_open_events():
    with Journal(picture_bytes=3500) as journal:

        def picture(name, event=""):
            sheet = journal.start(opened(event=event), name)
            kept = journal.evidence.add(sheet, name.encode().ljust(1000))
            journal.append(name, Rolled(dice=(4,), picture=kept))

        def pictured():
            return [
                name for name in journal.lengths() if journal.evidence.get(name, journal.sheet(name).entry(2).picture)
            ]

        picture("cup", event="Cup")
        for name in "abcd":
            picture(name)
        assert (pictured(), journal.evidence.used_bytes) == (["cup", "c", "d"], 3000)
        journal.release_event("Cup")
        picture("e")
        assert (pictured(), set(journal.lengths().values())) == (["c", "d", "e"], {2})


def test_a_picture_that_was_altered_or_has_no_room_is_not_given(journal):
    sheet = journal.start(opened(), "g")
    name = journal.evidence.add(sheet, b"true")
    (journal.folder / "evidence" / "g" / f"{name}.jpg").write_bytes(b"false")
    assert journal.evidence.get("g", name) is journal.evidence.get("..", name) is None
    journal.evidence.cap_bytes = 0
    assert (journal.evidence.add(sheet, b"more"), "not being kept" in journal.evidence.warning) == ("", True)


def test_a_version_1_journal_opens_whole(home):
    """It holds every kind of entry, so this also pins what each of them does to a sheet."""
    home.mkdir()
    shutil.copy(FIXTURES / "journal-1.sqlite", home / "journal.sqlite")
    exported = [json.loads(line) for line in (FIXTURES / "export-1.jsonl").read_text().splitlines()]
    with Journal() as journal:
        assert [journal.sheet(name).as_json() for name in journal.lengths()] == exported
        assert journal.players() == ["Zoë"]
        assert [len(found) for found in (journal.listings(), journal.outcomes(), journal.tallies())] == [2, 1, 3]
    for sheet in exported:
        assert Sheet.fold(map(Link.from_json, sheet["journal"])).as_json() == sheet


def test_an_entry_from_elsewhere_that_holds_no_real_number_is_bad_input_and_not_a_bug():
    first = sheet_of().links[0]
    with pytest.raises(StationError, match="not finite"):
        Sheet.fold([replace(first, data=first.data | {"games": float("nan")})])


def test_a_simulated_game_is_marked_and_stays_out_of_the_players_history():
    with Journal() as journal:
        for die in ("simulated d12", ""):
            sheet = journal.start(Opened(game="twelvz-up", players=("Ann",)))
            journal.extend(sheet.id, [Rolled(dice=(3,), die=die, source="camera")] * 16)
        real, simulated = journal.listings()
        assert [outcome.match for outcome in journal.outcomes()] == [real.id]
        assert (real.simulated, simulated.simulated) == (False, True)
        pages = [PdfReader(io.BytesIO(export(journal.sheet(each.id), "pdf"))).pages[0] for each in (real, simulated)]
    assert ["Simulated dice" in page.extract_text() for page in pages] == [False, True]


def test_a_fold_plays_each_move_once():
    sheet = sheet_of(*SAMPLE_ROLLS)
    with mock.patch.object(Match, "after", autospec=True, side_effect=Match.after) as after:
        assert Sheet.fold(sheet.links) == sheet
    assert after.call_count == len(SAMPLE_ROLLS)
