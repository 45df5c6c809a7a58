import json
import os
import re
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.games import sample_record

from station.exports import result
from station.records import RecordError, parse_record, read_record

TWELVZ = "game: twelvz-up\nplayers: Zoë, Seat 6, O'Neil\nZoë: 4 11\nSeat 6: 10 9\nO'Neil: 12 12\nZoë: 6\n"
YARDZEE = (
    "game: yardzee\nplayers: Zoë, Seat 6\nrules: free-jokers\n"
    "Zoë: 1 2 3 4 6 / 1 2 3 4 5 > large straight\nSeat 6: 6 6 6 2 3 > three_of_a_kind\nZoë: 2 2 3 4 4\n"
)
BETWEEN_DICE = r"(?<=\d) (?=\d)"


def turns(change):
    """Applies a change to all but the players' line, whose spelling is the one that counts."""
    return lambda text: "\n".join(line if "players" in line else change(line) for line in text.split("\n"))


TYPED = {
    "upper case": turns(str.upper),
    "lower case": turns(str.lower),
    "title case": lambda text: text.title(),
    "commas": lambda text: re.sub(BETWEEN_DICE, ",", text),
    "commas and spaces": lambda text: re.sub(BETWEEN_DICE, ", ", text),
    "tabs": lambda text: re.sub(BETWEEN_DICE, "\t", text),
    "hyphens": lambda text: re.sub(BETWEEN_DICE, "-", text),
    "semicolons": lambda text: text.replace(",", ";"),
    "no spaces": lambda text: re.sub(r" ?([:/>,]) ?", r"\1", text),
    "more spaces": lambda text: text.replace(" ", "  ").replace(":", " :").replace("\n", " \n\t"),
    "hard spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "no colons": lambda text: text.replace(":", ""),
    "spreadsheet cells": lambda text: re.sub(rf"{BETWEEN_DICE}|: |, ", ",", text).replace("\n", ",,\n,,,\n"),
    "spreadsheet column": lambda text: re.sub("(?m)^(.+)$", r'"\1"', text),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "comments": lambda text: "# game: chess\n" + text.replace("\n", " # note: 7\n"),
    "titles": lambda text: "Game night at Zoë's\nDate: 12/3/2025\nPlayers' cup, round 2\n=====\n" + text,
    "headings": lambda text: text.replace("Zoë:", "-- Round 1 --\nZoë:"),
    "players first": lambda text: re.sub("(game.*\n)(players.*\n)", r"\2\1", text),
    "as printed": lambda text: (
        text.replace("twelvz-up", "Twelvz Up").replace("three_of_a_kind", "3 of a Kind").replace("-jok", " Jok")
    ),
    "arrows": lambda text: text.replace(">", "->"),
    "dice run together": lambda text: text.replace("1 2 3 4 6", "12346"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "curly apostrophe": lambda text: text.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}"),
    "format line": lambda text: "format: 1\n" + text,
}


@pytest.mark.parametrize("clean", [TWELVZ, YARDZEE], ids=["twelvz-up", "yardzee"])
@pytest.mark.parametrize("way", TYPED)
def test_a_record_as_people_type_it_gives_the_clean_ones_result(clean, way):
    assert parse_record(TYPED[way](clean)) == parse_record(clean)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_record_as_editors_save_it(encoding, tmp_path):
    (path := tmp_path / "game.txt").write_bytes(TWELVZ.replace("\n", "\r\n").encode(encoding))
    (match,) = read_record(path)
    assert match.totals == {"Zoë": 27, "Seat 6": 31, "O'Neil": 60}


T, Y, GAME = "game: twelvz-up\nplayers: A, B\n", "game: yardzee\nplayers: A\n", sample_record()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (T + "A: 4 13", 3, "a d12 has no 13"),
        (T + "A: 4 -1", 3, "'-1' is not the number on a die"),
        (T + "A: 4.5", 3, "'4.5' is not the number on a die"),
        (T + "\n# B first?\nB: 4 1", 5, "B is out of turn: it is A's turn in round 1"),
        (T + "C: 4 1", 3, "'C' is not playing; the players are 'A', 'B'"),
        (T + "4 11", 3, "needs a player's name"),
        (T + "A: 4 1 2", 3, "2 rolls, not 3"),
        (T + "A: 4\nB: 1 2", 3, "A's turn lacks a roll"),
        (T + "A: 4 1 > chance", 3, "no boxes"),
        (T + "A: 4 1\n" + T, 4, "not finished: it is B's turn"),
        (T + "A: 4 1\nplayers: B, A", 4, "one `players:` line"),
        (T + "rules: free-jokers", 3, "no house rule"),
        (Y + "rules: free-jokers, wild ones", 3, "no house rule"),
        (Y + "A: 1 1 1 1 2 > ones\nA: 1 1 1 1 2 > Ones", 4, "already filled Ones"),
        (Y + "A: 1 1 1 1 2\nA: 1 1 1 1 2 > ones", 3, "lacks `> box`"),
        (Y + "A: 1 1 1 1 > ones", 3, "5 dice, not 4"),
        (Y + "A: 11111 / 11111 / 11111 / 11111 > ones", 3, "at most 3 rolls, not 4"),
        (Y + "A: 1 1 1 1 2 > straight", 3, "no box called 'straight'"),
        (Y + "A: 1 1 1 1 2 ones", 3, "put > before the box"),
        (GAME + "Denise: 1 1", 19, "already over"),
        (GAME + "Denise: 1 1\n" + GAME, 19, "already over"),
        (GAME + "game: twelvz-up\nplayers: Denise, Lary", 20, "'Lary' is not playing"),
        (GAME + "game: twelvz-up\nplayers: Denise", 20, "Larry is in this match"),
        (GAME * 4, 55, "a match has 3 games"),
        ("A: 4 1\n" + T, 1, "comes before"),
        ("game: chess\nplayers: A", 1, "no game called 'chess'"),
        ("game: yardzee\nA: 1 1 1 1 1", 1, "`players: Denise, Larry` must follow"),
        ("game: yardzee\nplayers: A, a", 2, "two players"),
        ("format: 2\n" + T, 1, "upgrade"),
        ("players: A\nA: 1 2", 2, "begins with `game: twelvz-up`"),
        ("", None, "begins with"),
        (T + "A: " + "1" * 5000, 3, "at most 2,000 characters"),
        (T + "\n" * 20_000, None, "at most 20,000 lines"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else None,
)
def test_a_fault_gives_its_line_and_cause(text, line, cause):
    with pytest.raises(RecordError, match=re.escape(cause)) as caught:
        parse_record(text)
    assert caught.value.line == line


@given(st.sampled_from([TWELVZ, YARDZEE]), st.integers(0, 140), st.text(' \n":,#/>0179aß²٣', max_size=6))
def test_any_slip_is_read_or_refused_in_words(text, at, slip):
    try:
        assert parse_record(text[:at] + slip + text[at + 1 :])
    except RecordError as error:
        assert error.cause


def test_a_match_has_a_standing_from_its_second_game_and_a_winner_after_its_third():
    standings = [result(parse_record(sample_record(games)))["match"] for games in (1, 2, 3)]
    assert standings == [
        None,
        {"finished": False, "winner": None, "totals": {"Denise": 359, "Larry": 381}},
        {"finished": True, "winner": "Denise", "totals": {"Denise": 545, "Larry": 543}},
    ]


def test_other_games_in_a_record_stand_alone():
    found = result(parse_record(GAME + YARDZEE))
    assert ([game["game"] for game in found["games"]], found["match"]) == (["twelvz-up", "yardzee"], None)


def test_names_with_a_number_sign_or_in_quotes():
    (match,) = parse_record('game: twelvz-up\nplayers: No #1, "Game" # two\nNo #1: 1 2 #3\n"game": 3 4')
    assert match.totals == {"No #1": 3, "Game": 7}


def test_score_prints_the_sheet_for_people_and_for_programs(command, tmp_path):
    (path := tmp_path / "match.txt").write_text(sample_record(3))
    assert re.search(r"Denise +209 +138 +174 +24 +545\n.*543\n-+\nDenise wins the match", command("score", path).out)
    first = json.loads(command("score", path, "--json").out)["games"][0]
    assert (first["finished"], first["winner"], first["players"][0]["bonus"]) == (True, "Denise", 12)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"{T}A: 13 1".encode(), ", line 3: a d12 has no 13"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", ": it is not a text file"),
        (T.encode("utf-16")[:-1], ": it is not a text file, or a damaged one"),
        (b"#" * 1_000_001, ": a record is at most 1,000,000 bytes"),
        (None, ": No such file"),
    ],
    ids=["13", "picture", "cut off", "huge", "absent"],
)
def test_score_names_the_file_and_the_cause(command, tmp_path, content, said):
    path = tmp_path / "bad.txt"
    if content:
        path.write_bytes(content)
    status, out, err = command("score", path, "--json")
    assert (status, out) == (2, "")
    assert f"{path}{said}" in err


def test_score_loads_nothing_heavy():
    script = "import sys, station.cli.score; print({'cv2', 'numpy', 'pygame', 'pydantic', 'fpdf'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


JOKERS = "game: yardzee\nplayers: Ann\n" + "".join(
    f"Ann: 66666 > {box}\n" for box in ("yardzee", "sixes", "large straight")
)


@pytest.mark.parametrize("line", ["Rules used: free jokers", "Our house rules tonight: Free Jokers # as ever"])
def test_house_rules_in_other_words_are_played(line):
    assert parse_record(f"{line}\n{JOKERS}")[0].totals == {"Ann": 320}


@pytest.mark.parametrize(
    ("title", "warned"),
    [("Friday, with free jokers", True), ("Rules as played: Gran's", True), ("Jokers on", True), ("Friday", False)],
)
def test_a_title_that_seems_to_choose_rules_is_not_dropped_in_silence(command, tmp_path, title, warned):
    (tmp_path / "game.txt").write_text(f"{title}\n{JOKERS}")
    status, _, err = command("score", tmp_path / "game.txt")
    assert (status, f"line 1: {title!r} is taken as a title" in err) == (0, warned)


@pytest.mark.parametrize("quotes", ["“”", "„“", "«»"])
def test_a_word_processors_quotes_serve_as_straight_ones(quotes):
    name = "Smith, J.".join(quotes)
    (match,) = parse_record(f"game: twelvz-up\nplayers: {name}, Ann “Al” Lee\n{name}: 4 11\nAnn “Al” Lee: 1 2")
    assert match.totals == {"Smith, J.": 27, "Ann “Al” Lee": 3}


def test_a_name_that_the_terminal_cannot_show_does_not_cost_the_sheet(tmp_path):
    (tmp_path / "game.txt").write_text("game: twelvz-up\nplayers: Łukasz\nŁukasz: 4 11", "utf-8")
    command = [sys.executable, "-m", "station", "score", tmp_path / "game.txt"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, b"?ukasz" in done.stdout) == (0, True)
