"""A game that only this file knows goes through every screen and output, so shared code cannot be guessing."""

import csv
import io
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from pypdf import PdfReader
from support.app import CONFIRM, DOWN, MENU, UNDO, running_app
from support.event import play_on, sync
from support.gallery import LONG_NAMES, flaws, walk_any_game
from support.games import sheet_of

from station.games import GAMES, Card, RuleError
from station.games.card import HouseRule, SheetRow
from station.journal import Journal
from station.storage.settings import load_settings
from station.tournament import disputes

PROJECT = Path(__file__).parents[2]
LABELS = {"odds": "Odd faces", "evens": "Even faces", "all_six": "All six"}
OPTIONS = {"double-six": HouseRule("Sixes count double", "Each 6 is worth 12.")}
RECORD = """\
game: half-dozen
rules: double-six
players: Ann, Bo
Ann: 1 2 3 4 5 6 / 1 3 5 5 5 6 > odds
Bo: 2 2 2 4 4 6 > evens
Ann: 6 6 6 6 6 6 > all six
Bo: 1 1 1 1 1 1 > odds
Ann: 2 2 1 1 1 1 > evens
Bo: 1 2 3 4 5 5 > all six
"""


@dataclass(frozen=True)
class HalfDozenCard(Card):
    TITLE = "Half Dozen"
    ABOUT = "Six dice, two rolls a turn, and three lines to fill."
    DICE, FACES, KEEPERS = 6, 6, True
    TURNS, ROLLS, TURN_ENDS = 3, 2, "choice"
    CHOICES, CHOICE_NAME = LABELS, "line"
    MATCHES = True
    RULE_OPTIONS = OPTIONS

    lines: tuple[tuple[str, int], ...] = ()

    @property
    def turns_played(self):
        return len(self.lines)

    @property
    def total(self):
        return sum(points for _, points in self.lines)

    @property
    def choices(self):
        if not self.rolls:
            return {}
        worths = [12 if value == 6 and self.rules else value for value in self.rolls[-1]]
        odds = sum(worth for worth in worths if worth % 2)
        scores = {"odds": odds, "evens": sum(worths) - odds, "all_six": sum(worths)}
        return {key: points for key, points in scores.items() if key not in dict(self.lines)}

    def fill(self, box):
        if box not in self.choices:
            raise RuleError(f"{box!r} is not open")
        return replace(self, rolls=(), lines=(*self.lines, (box, self.choices[box])))

    def rows(self):
        return [*(SheetRow(label, dict(self.lines).get(key)) for key, label in LABELS.items()), *super().rows()]


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(GAMES, "half-dozen", HalfDozenCard)


def test_at_most_three_shared_files_name_a_game():
    own = re.compile(r"(twelvz_up|yardzee|pig)\.\w+$|insights/(coach/|odds\.py)")
    named = re.compile(r"twelvz|yardzee|\bpig\b|PigCard", re.IGNORECASE)
    sources = [
        path.relative_to(PROJECT).as_posix()
        for package in ("station", "vision", "calibration", "hardware")
        for path in (PROJECT / package).rglob("*")
        if path.suffix in (".py", ".html", ".css", ".js") and named.search(path.read_text("utf-8"))
    ]
    shared = {source for source in sources if not own.search(source)}
    assert shared == {"station/games/catalogue.py", "station/games/__init__.py"}


@pytest.mark.parametrize(("title", "names"), [("Half Dozen", LONG_NAMES), ("Half Dozen match", LONG_NAMES[:2])])
def test_every_screen_draws_it_cleanly(title, names):
    with running_app() as user:
        shown = {}
        for screen in walk_any_game(user, title, names):
            assert (screen, list(flaws(user.loop.canvas))) == (screen, [])
            shown[screen] = user.words
    assert "Odd faces | +17" in shown["turn"] and "Turn 2 of 3" in shown["turn"]
    assert "All six" in shown["full-sheet"] and "Half Dozen" in shown["careers"]


def test_it_is_played_by_camera_and_buttons_under_its_own_house_rule(home):
    with running_app() as user:
        user.choose("Half Dozen", "House rules", "Sixes count double")
        user.press(UNDO, MENU)
        user.roll(6, 1)
        user.throw(1, 2, 3, 4, 5, 6)
        user.throw(6, 6, 6, 4, 5, 6, kept=(3, 4, 5))
        user.throw(1, 1, 1, 4, 5, 6, kept=(3, 4, 5))
        assert "No third roll" in user.words and "The second stands: choose a line" in user.words
        user.press(DOWN, DOWN, DOWN, CONFIRM)  # to All six, and round to Even faces
        user.choose("As counted 4 5 6 6 6 6")
        assert user.match.game.card("Red").lines == (("evens", 52),)
        assert user.session.sheet.would_undo == "Red's Even faces"
    assert load_settings().play.house_rules == ("double-six",)


def test_its_record_is_scored(command, tmp_path):
    (record := tmp_path / "game.txt").write_text(RECORD)
    (game,) = json.loads(command("score", record, "--json").out)["games"]
    assert (game["winner"], [player["total"] for player in game["players"]]) == ("Ann", [19 + 72 + 4, 26 + 6 + 20])
    assert re.search(r"Even faces +4 +26", command("score", record).out)
    assert command("coach", record) == (2, "", f"dice-station: {record}: Half Dozen has no coach and no odds\n")


def test_it_is_stored_listed_and_exported(command, tmp_path):
    moves = [each for key in LABELS for each in ((1, 2, 3, 4, 5, 6), key)]
    with Journal() as journal:
        journal.adopt(sheet_of(*moves, game="half-dozen", players=("Ann",)).links)
    assert "Half Dozen" in command("games").out and re.search(r"Ann +1 +1 +42.0", command("stats").out)
    for ending in ("txt", "json", "csv", "pdf"):
        assert command("export", "last", "--out", tmp_path / f"out.{ending}").status == 0
    stored = json.loads((tmp_path / "out.json").read_text())
    assert json.loads(command("score", tmp_path / "out.txt", "--json").out)["games"] == stored["games"]
    assert ["Even faces", "12"] in csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert "All six 21 Total 42" in " ".join(PdfReader(tmp_path / "out.pdf").pages[0].extract_text().split())


def test_an_event_of_it_is_planned_played_ruled_on_and_shown(hall):
    chief = hall.referee()
    assert "Half Dozen" in (form := chief.get("/referee/format").text) and "Sixes count double" in form
    hall.open(["Ann", "Bo"], game="half-dozen", rules=("double-six",))
    station = play_on(hall.station("North"), moves=12)
    station.write(disputes.call(station.sheet))
    sheet = sync(station).sheet
    roll, choice = (move.item.seq for move in [m for m in sheet.moves if m.place.phase == "play"][:2])
    here = f"/tables/{sheet.id}"
    assert "Change the line" in chief.get(f"/referee{here}/ruling?throw={choice}").text
    chief.submit(f"{here}/ruling", decision="change", throw=roll, dice="666666", reason="Seen", seen=sheet.seq)
    sync(play_on(sync(station)))
    assert hall.state.all_done and hall.state.sheet(sheet.id).match.game.cards[0].lines[0] == ("all_six", 72)
    assert "Even faces" in hall.spectator.get(here).text
    for page in ("/", "/hall", "/overlay", "/standings", "/format", "/players", "/dice", "/api/export/standings.pdf"):
        assert hall.spectator.get(page).status_code == 200, page
    assert "paper" not in re.sub(r'class="paper"', "", chief.get(f"/referee{here}").text)
    assert "cannot be typed in from paper" in chief.post(f"/referee{here}/station").text
