import csv
import io
import json
from pathlib import Path

import pytest
from pypdf import PdfReader
from support.games import entries, opened, sample_sheet, sheet_of
from support.programs import need_font

from station.exports import export, result
from station.exports.pdf_page import table_pdf
from station.exports.spreadsheet import csv_bytes
from station.journal import Attested, Changed, Journal
from station.records import read_record


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.fixture
def playing():
    """A station that is still running, with a finished match and a game under way."""
    with Journal() as journal:
        journal.adopt(sample_sheet(games=3).links)
        journal.start(opened("yardzee", ("Zoë",)), "open")
        journal.extend("open", entries((1, 2, 3, 4, 5), "large_straight", (6, 6, 1, 2, 3)))
        yield journal


def test_games_lists_what_is_stored(playing, command):
    listed = [json.loads(line) for line in command("games", "--json").out.splitlines()]
    assert [(each["id"], each["game"], each["finished"], each["players"]) for each in listed] == [
        ("sample", "twelvz-up", True, ["Denise", "Larry"]),
        ("open", "yardzee", False, ["Zoë"]),
    ]
    assert "Twelvz Up match  finished    Denise 545 (won), Larry 543" in command("games").out


def test_with_nothing_stored_nothing_is_made(home, command):
    assert command("games", "--json") == command("stats", "--json") == (0, "", "")
    assert command("games").out == "No games are stored yet.\n"
    assert not home.exists()


@pytest.mark.parametrize("game", ["sample", "open"])
def test_an_exported_record_scores_the_same_as_the_json(playing, command, tmp_path, game):
    assert command("export", game, "--format", "record", "--out", tmp_path / "game.txt").status == 0
    scored = json.loads(command("score", tmp_path / "game.txt", "--json").out)
    assert scored == playing.sheet(game).match.as_json()
    assert scored.items() <= json.loads(command("export", game, "--format", "json").out).items()


def test_export_takes_the_format_from_the_files_name(playing, command, tmp_path):
    command("export", "last", "--out", tmp_path / "sheet.PDF")
    assert "Zoë" in pages((tmp_path / "sheet.PDF").read_bytes())[0]


def test_export_names_what_is_wrong(playing, command, home, tmp_path):
    for arguments, cause in [
        (["nope"], "no game 'nope'"),
        (["open", "--format", "doc"], "choose from record, json, csv, pdf"),
        (["open", "--out", home / "journal.sqlite"], "would overwrite the journal"),
        (["open", "--out", tmp_path], f"{tmp_path}: "),
    ]:
        status, _, err = command("export", *arguments)
        assert (status, cause in err) == (2, True)


def test_the_csv_has_every_roll_and_total_in_a_cell_of_its_own():
    rows = cells(export(sample_sheet(games=3), "csv"))
    assert ["Denise", "First roll", *map(str, (4, 6, 9, 8, 2, 8, 4, 12)), ""] in rows
    assert ["Denise", "Total", *map(str, (27, 52, 63, 107, 113, 124, 149, 209, 12))] in rows
    assert ["Larry", "204", "165", "162", "12", "543", *[""] * 5] in rows
    assert len({len(row) for row in rows}) == 1


@pytest.mark.parametrize("game", ["twelvz-up", "yardzee"])
def test_names_that_look_like_formulas_stay_text(game):
    names = ("=1+1", "+SUM(A1)", "-2", "@x", " =A1", "\N{FULLWIDTH EQUALS SIGN}B2")
    found = {cell for row in cells(export(sheet_of(game=game, players=names), "csv")) for cell in row}
    assert {f"'{name}" for name in names} <= found
    assert not [cell for cell in found if cell.startswith(names)]
    assert cells(csv_bytes([[-2, 'a;"b', "\t=1"]])) == [["-2", 'a;"b', "'\t=1"]]


def test_the_pdf_has_a_page_for_each_game_and_one_for_the_match():
    sheet = sample_sheet(games=3).after(Changed(target=4, dice=(4,))).after(Attested(by="Larry"))
    first, _, _, match = pages(export(sheet, "pdf"))
    assert "Denise 4 11 - - 12 27 6 7 - - 12 52 9 2 - - - 63 8 12 - 12 12 107" in first.replace("\N{EN DASH}", "-")
    assert "12 12 12 12 12 209 12 Larry" in first
    assert "Attest Larry Denise wins the game. Corrected in round 1" in first
    assert "Denise 209 138 174 24 545 Larry 204 165 162 12 543" in match


def test_a_part_filled_pdf_leaves_room_for_the_pencil():
    game, match = pages(export(sheet_of(4, 11, 12, games=3), "pdf"))
    assert ("Larry 12 12 Scorer" in game, "Denise Larry Scorer" in match) == (True, True)
    (card,) = pages(export(sheet_of((2, 3, 4, 5, 5), "chance", game="yardzee"), "pdf"))
    assert "Chance Add all dice 19 YARDzee Bonus 100 for another Bottom Total Grand Total So far: Denise 19" in card


def test_a_pdf_takes_any_name():
    need_font("李")
    (page,) = pages(export(sheet_of(players=("Łukasz Жук", "李\U0010fffd", "{nb}", "**x**", "W" * 60)), "pdf"))
    assert "Łukasz Жук" in page and "李? {nb} **x** WWW" in page


def test_a_long_table_repeats_its_header():
    found = pages(table_pdf("Standings", ["Place", "Player"], [[n, f"Seat {n}"] for n in range(1, 41)]))
    assert [page.startswith("Standings Place Player") for page in found] == [True, True]
    assert found[-1].endswith("40 Seat 40")


def test_a_version_1_record_reads_as_it_did():
    fixtures = Path(__file__).parents[2] / "fixtures"
    exported = [json.loads(line) for line in (fixtures / "export-1.jsonl").read_text().splitlines()]
    for sheet in exported:
        assert result(read_record(fixtures / f"record-1-{sheet['id']}.txt")).items() <= sheet.items()


def test_a_very_wide_table_comes_in_parts_with_nothing_cut_short():
    first, second = pages(
        table_pdf("League", ["Rank", "Name", "Total", *range(1, 41)], [[1, "Ann", 99, *["(10)"] * 40]])
    )
    assert first.count("(10)") == second.count("(10)") == 20 and "Ann" in second
