import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from support import sqlite_spy
from support.games import SAMPLE_ROLLS, entries, opened, twelvz_up
from support.power_cut import CutLog

from station.errors import NewerFormatError
from station.journal import AlreadyRunningError, Journal, storage
from station.journal.clock import Clock

MAIN, BACKUP = "journal.sqlite", "journal-backup.sqlite"


def play(*rolls):
    with Journal() as journal:
        if "g" not in journal:
            journal.start(opened(), "g")
        return journal.extend("g", entries(*rolls))


def reopened(write=True):
    with Journal(write=write) as journal:
        return journal.sheet("g"), " ".join(journal.take_notices())


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@contextmanager
def no_room():
    """The system refuses to let any file of this process grow, as a full disk does."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.skipif(sqlite_spy.file_layer() is None, reason="this Python's SQLite cannot be watched")
def test_a_roll_is_written_and_then_synced_before_append_returns():
    with sqlite_spy.watching(f"{MAIN}-wal") as calls, Journal() as journal:
        journal.start(opened(), "g")
        for entry in entries(*SAMPLE_ROLLS[:6]):
            calls.clear()
            journal.append("g", entry)
            assert calls[-2:] == ["write", "sync"]


def test_a_log_cut_off_anywhere_opens_to_the_last_whole_commit(tmp_path):
    """Around each commit, in the header, and at a stride. benchmarks/journal.py tries every byte."""
    cut = CutLog(tmp_path, SAMPLE_ROLLS[:3])
    assert len(cut.commits) == 4
    around = {end + step for end in cut.commits for step in (-1, 0, 1, 23, 24, 25, 31, 32, 33)}
    for length in sorted({*around, *range(0, len(cut.log), 2477)} & {*range(len(cut.log) + 1)}):
        assert cut.opened_sheet(length) == cut.true_sheet(length), length
    for length in range(100, len(cut.log), 9001):
        assert cut.opened_sheet(length, junk=b"\xa5" * 9000) == cut.true_sheet(length), length


def test_a_killed_writer_loses_nothing_that_it_had_shown_and_leaves_no_lock():
    script = (
        "from station.journal import *\n"
        "journal = Journal(); journal.start(Opened(game='twelvz-up', players=tuple('ABCDEFGH'), games=3), 'g')\n"
        "while True: print(journal.append('g', Rolled(dice=(7,))).seq, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as writer:
        shown = [writer.stdout.readline() for _ in range(10)]
        writer.kill()
        shown += writer.stdout.readlines()
    assert reopened()[0].seq - int(shown[-1]) in (0, 1)


def test_a_second_copy_is_refused_but_readers_see_each_roll():
    with Journal() as journal, Journal(write=False) as early:
        journal.start(opened(), "g")
        with pytest.raises(AlreadyRunningError, match="already running"):
            Journal()
        assert early.sheet("g").seq == 1
        assert journal.extend("g", entries(4)) == early.sheet("g")
        with pytest.raises(ValueError, match="reading only"):
            early.extend("g", entries(4))


DAMAGE = {
    "gone": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "header overwritten": lambda path: path.write_bytes(b"\xff" * 100 + path.read_bytes()[100:]),
    "pages overwritten": lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\x5a")),
    "one roll altered": lambda path: path.write_bytes(path.read_bytes().replace(b'"dice":[8]', b'"dice":[9]')),
    "bytes that are not text": lambda path: path.write_bytes(path.read_bytes().replace(b"Larry", b"L\xff\xfery")),
    "last entries lost": lambda path: run_sql(path, "DELETE FROM entries WHERE seq > 9"),
}


@pytest.mark.parametrize("check_at_start", [10**9, 0], ids=["small", "large"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_restored_from_its_backup(home, damage, check_at_start, monkeypatch):
    monkeypatch.setattr(storage, "CHECK_AT_START_BYTES", check_at_start)
    sheet = play(*SAMPLE_ROLLS[:20])
    DAMAGE[damage](home / MAIN)
    found, said = reopened(write=False)
    assert (found, "this is its backup" in said) == (sheet, True)
    found, said = reopened()
    assert (found, "restored from its backup" in said, "Larry's 9 (round 5)" in said) == (sheet, True, True)
    assert (home / "damaged-1").is_dir()
    assert (play(*SAMPLE_ROLLS[20:]).match.winner, reopened()[1]) == ("Denise", "")


@pytest.mark.parametrize("damage", list(DAMAGE)[:5])
def test_a_damaged_backup_is_made_afresh(home, damage):
    sheet = play(*SAMPLE_ROLLS[:20])
    DAMAGE[damage](home / BACKUP)
    assert reopened() == (sheet, "")
    (home / MAIN).unlink()
    assert reopened()[0] == sheet


def test_a_large_journal_is_checked_soon_after_the_start(home, monkeypatch):
    play(4)
    monkeypatch.setattr(storage, "CHECK_AT_START_BYTES", 0)
    with (home / MAIN).open("r+b") as file:  # the last page is of a table that starting does not read
        file.seek(-4096, 2)
        file.write(b"\x5a" * 4096)
    with Journal() as journal:
        assert journal._late_check.is_alive() and not journal.take_notices()
        journal._late_check.function()
        assert "restored from its backup" in journal.take_notices()[0]


def test_a_stale_backup_is_topped_up_from_what_is_sound_and_the_rest_is_named(home, tmp_path):
    play(*SAMPLE_ROLLS[:4])
    shutil.copy(home / BACKUP, tmp_path)
    play(*SAMPLE_ROLLS[4:20])
    shutil.copy(tmp_path / BACKUP, home)
    run_sql(home / MAIN, "UPDATE entries SET data = '{' WHERE seq = 15")
    found, said = reopened()
    assert found.match == twelvz_up(*SAMPLE_ROLLS[:13])
    assert "Missing: 7 entries from 1 of the games. The latest game in it stops at Denise's 8 (round 4)" in said


def test_a_game_that_is_damaged_in_both_files_is_kept_up_to_the_damage(home):
    play(*SAMPLE_ROLLS[:20])
    for name, seq in ((MAIN, 15), (BACKUP, 6)):
        run_sql(home / name, f"UPDATE entries SET at = '' WHERE seq = {seq}")
    found, said = reopened()
    assert (found.match, "Missing: 7 entries" in said) == (twelvz_up(*SAMPLE_ROLLS[:13]), True)
    assert reopened() == (found, "")


def test_an_unreadable_summary_is_worked_out_again(home):
    play(*SAMPLE_ROLLS)
    for name in (MAIN, BACKUP):
        run_sql(home / name, "UPDATE matches SET listing = replace(listing, 'winner', 'wxnner')")
    with Journal() as journal:
        assert journal.listings()[0].winner == "Denise"


def test_with_both_files_ruined_the_station_says_so_and_starts_afresh(home):
    play(4)
    for name in (MAIN, BACKUP):
        DAMAGE["header overwritten"](home / name)
    with pytest.raises(OSError, match="journal"):
        reopened(write=False)
    with Journal() as journal:
        assert "No game could be saved." in journal.take_notices()
    assert {MAIN, BACKUP} <= {path.name for path in (home / "damaged-1").iterdir()}
    assert play(4).seq == 2


def test_a_journal_from_a_newer_release_is_left_alone(home):
    play(4)
    run_sql(home / MAIN, "PRAGMA user_version = 2")
    before = (home / MAIN).read_bytes()
    with pytest.raises(NewerFormatError, match="upgrade"):
        Journal()
    assert (home / MAIN).read_bytes() == before


def test_play_goes_on_while_the_disk_refuses_and_is_saved_afterwards():
    with Journal() as journal:
        journal.start(opened(), "g")
        with no_room():
            sheet = journal.extend("g", entries(*SAMPLE_ROLLS[:5]))
            warning, flushed = journal.warning, journal.flush()
        assert ("nothing new is saved" in warning, flushed, journal.sheet("g")) == (True, False, sheet)
        sheet = journal.extend("g", entries(7))
        assert (journal.warning, reopened(write=False)[0]) == ("", sheet)


def test_a_game_resumes_and_exports_on_a_disk_that_is_already_full():
    sheet = play(4, 11)
    with no_room():
        read, resumed = reopened(write=False), reopened()
    assert read == resumed == (sheet, "")


def test_a_full_disk_costs_pictures_before_scores():
    with Journal() as journal:
        sheet = journal.start(opened(), "g")
        picture = journal.evidence.add(sheet, b"a picture")
        database = journal._storage.main
        database.rows(f"PRAGMA max_page_count = {database.value('PRAGMA page_count')}")
        journal.extend("g", entries(*SAMPLE_ROLLS))
        assert journal.warning.startswith("The storage is full.")
        assert journal.evidence.get("g", picture) is None


def test_a_folder_that_cannot_be_made_gives_a_warning_and_a_game(tmp_path):
    (tmp_path / "file").touch()
    with Journal(tmp_path / "file" / "home") as journal:
        sheet = journal.extend(journal.start(opened()).id, entries(4, 11))
        assert (sheet.match.totals["Denise"], "cannot be written" in journal.warning) == (27, True)


def test_a_clock_that_jumps_is_mentioned_and_changes_no_order():
    wall = [4e9]
    with Journal() as journal:
        journal.clock = Clock(lambda: wall[0], lambda: 0.0)
        journal.start(opened(), "first")
        wall[0] -= 3 * 86400
        journal.start(opened(), "g")
        sheet = journal.extend("g", entries(4, 11))
        assert [notice.split(".")[0] for notice in journal.take_notices()] == ["The clock jumped 3 days back"]
        assert (journal.unfinished(), journal.find("last")) == (sheet, sheet)
    assert "days earlier than at the last roll" in reopened()[1]


def test_a_pi_that_boots_with_a_stale_clock_and_then_learns_the_time_says_nothing():
    wall = [time.time() + 3000]
    with Journal() as journal:  # it was last played on, and the plug pulled, after the time that it now starts from
        journal.clock = Clock(lambda: wall[0], lambda: 0.0)
        journal.start(opened(), "g")
    with Journal() as journal:
        journal.clock = Clock(lambda: wall[0], lambda: 0.0)
        wall[0] += 20 * 3600
        journal.extend("g", entries(4))
        assert journal.take_notices() == []
        wall[0] += 20 * 3600
        journal.extend("g", entries(4))
        assert "jumped 20 hours forward" in journal.take_notices()[0]
