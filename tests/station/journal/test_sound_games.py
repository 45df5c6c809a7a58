"""Nothing but damage is repaired, and the backup neither undoes a deletion nor rots unseen."""

import errno
import shutil
import sqlite3
from contextlib import closing
from unittest.mock import patch

import pytest
from support import failing_disk
from support.app import running_app
from support.failing_disk import failing
from support.games import SAMPLE_ROLLS, entries, opened

from station.games import GAMES
from station.journal import Journal, Rolled, Sheet, storage

MAIN, BACKUP = "journal.sqlite", "journal-backup.sqlite"
needs_failing_disk = pytest.mark.skipif(not failing_disk.AVAILABLE, reason="this SQLite's disk cannot be made to fail")


@pytest.fixture
def played():
    with Journal() as journal:
        journal.save_player("Larry")
        journal.extend(journal.start(opened(players=("Larry",)), "alone").id, entries(4, 11))
        return journal.extend(journal.start(opened(), "g").id, entries(*SAMPLE_ROLLS[:10]))


def rows(path, statement="SELECT * FROM entries ORDER BY match, seq"):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def raising(error):
    def slip(*_):
        raise error("a slip in a release")

    return slip


def without_the_game():
    return patch.dict(GAMES, {"yardzee": GAMES["yardzee"]}, clear=True)


def on_backup(call, path):
    return errno.EIO if BACKUP in path and call == "write" else 0


@pytest.mark.parametrize("error", [TypeError, ValueError, KeyError])
def test_a_slip_in_the_rules_is_reported_and_costs_no_entry(home, played, monkeypatch, error):
    before = rows(home / MAIN)
    with monkeypatch.context() as release, Journal() as journal:
        release.setattr("station.games.TwelvzUpCard.roll", raising(error))
        assert journal.unfinished() is None
        assert "game g is stored whole" in journal.take_notices()[0]
        with pytest.raises(ValueError, match="cannot score it"):
            journal.sheet("g")
    assert rows(home / MAIN) == rows(home / BACKUP) == before and not list(home.glob("damaged-*"))
    with Journal() as journal:
        assert journal.unfinished() == played


def test_a_game_that_this_release_lacks_outlasts_a_repair(home, played):
    with Journal() as journal:
        journal.extend("g", entries(*SAMPLE_ROLLS[10:]))
    before = rows(home / MAIN)
    (home / BACKUP).unlink()
    rows(home / MAIN, "DROP TABLE players")
    with without_the_game(), running_app() as user:
        assert "cannot score it" in user.words.replace(" | ", " ")
    assert rows(home / MAIN) == before
    with Journal() as journal:
        assert [each.winner for each in journal.listings()] == ["Denise", None]


def test_the_commands_list_a_game_that_this_release_lacks(played, command):
    with Journal() as journal:
        journal.extend("g", entries(*SAMPLE_ROLLS[10:]))
    with without_the_game():
        assert ("Denise 209 (won)" in command("games").out, command("stats").status) == (True, 0)
        status, _, err = command("export", "g")
    assert (status, "there is no game called 'twelvz-up'" in err) == (2, True)


def test_a_slip_in_a_summary_does_not_keep_a_roll_from_the_disk(played, monkeypatch):
    with monkeypatch.context() as release, Journal() as journal:
        release.setattr("station.journal.summary.tallies", raising(TypeError))
        sheet = journal.append("g", Rolled(dice=(7,)))
    with Journal(write=False) as journal:
        assert (journal.sheet("g"), journal.listings()[0].totals) == (sheet, sheet.match.totals)


def assert_larry_is_gone(home):
    for lost in (None, MAIN):
        if lost:
            (home / lost).unlink()
        with Journal() as journal:
            assert (journal.players(), list(journal.lengths())) == ([], ["g"])
            assert journal.sheet("g").match.seating == ("Denise", "Former player 1") and journal.sheet("g").seq == 12
        assert not [name for name in (MAIN, BACKUP) if b"Larry" in (home / name).read_bytes()]


@needs_failing_disk
def test_a_deletion_that_the_backup_missed_is_not_undone(home, played):
    with Journal() as journal:
        with failing(home, on_backup):
            journal.forget_player("Larry")
        journal.append("g", Rolled(dice=(7,)))
    assert_larry_is_gone(home)


def test_a_backup_from_before_a_deletion_is_not_believed(home, played, tmp_path):
    shutil.copy(home / BACKUP, tmp_path)
    with Journal() as journal:
        journal.forget_player("Larry")
        journal.append("g", Rolled(dice=(7,)))
    shutil.copy(tmp_path / BACKUP, home)
    assert_larry_is_gone(home)


@needs_failing_disk
def test_a_player_is_not_deleted_while_a_game_of_theirs_waits_to_be_saved(home):
    with Journal() as journal, failing(home, failing_disk.full):
        journal.start(opened())
        with pytest.raises(OSError, match="nothing new is saved"):
            journal.forget_player("Larry")


def test_a_main_file_that_has_gone_back_in_time_is_brought_forward(home, played, tmp_path):
    shutil.copy(home / MAIN, tmp_path)
    with Journal() as journal:
        sheet = journal.append("g", Rolled(dice=(7,)))
    shutil.copy(tmp_path / MAIN, home)
    with Journal() as journal:
        assert (journal.sheet("g"), "restored from its backup" in journal.take_notices()[0]) == (sheet, True)


@pytest.mark.parametrize("size", ["small", "large"])
@pytest.mark.parametrize("name", [MAIN, BACKUP])
@pytest.mark.parametrize(
    "rot",
    ["UPDATE entries SET at = '' WHERE match = 'alone'", "UPDATE matches SET listing = replace(listing, '27', '72')"],
)
def test_rot_in_a_game_that_nobody_opens_is_found_and_mended(home, played, monkeypatch, size, name, rot):
    monkeypatch.setattr(storage, "CHECK_AT_START_BYTES", 0 if size == "large" else 10**9)
    monkeypatch.setattr("station.journal.matches.LATE_CHECK_SECONDS", 0)

    def contents(name):
        return rows(home / name), rows(home / name, "SELECT id, listing FROM matches ORDER BY touched")

    before = contents(MAIN)
    rows(home / name, rot)
    assert contents(name) != before
    with Journal() as journal:
        if size == "large":
            journal._late_check.join()
    assert contents(MAIN) == contents(BACKUP) == before


@needs_failing_disk
@pytest.mark.parametrize("left", [(), ("-wal",), ("-wal", "-shm")], ids=["closed", "log alone", "power cut"])
@pytest.mark.parametrize("fault", [failing_disk.read_only, failing_disk.full])
def test_a_disk_that_takes_no_writes_hides_no_game(home, command, tmp_path, fault, left):
    home.mkdir()
    with Journal(tmp_path / "live") as journal:
        sheet = journal.extend(journal.start(opened(), "g").id, entries(4, 11, 10))
        if not left:
            journal._storage.main.empty_log()
        for ending in ("", *left):
            shutil.copy(journal.folder / f"{MAIN}{ending}", home)
    with failing(home, fault):
        assert "Denise 27" in command("games").out and "Larry: 10" in command("export", "last").out
        assert (command("stats").status, command("backup", tmp_path / "b.zip").status) == (0, 0)
        journal = Journal()
        assert (len(journal), journal.unfinished()) == (1, sheet)
        longer = journal.append("g", Rolled(dice=(9,)))
        assert "nothing new is saved" in journal.warning
    journal.close()
    assert Journal(write=False).sheet("g") == longer
    assert command("restore", tmp_path / "b.zip").status == 0
    assert Journal(write=False).sheet("g") == sheet


@needs_failing_disk
def test_a_game_played_on_from_an_old_copy_is_not_spliced_onto_the_stored_one(home, played):
    with failing(home, failing_disk.read_only):
        journal = Journal()
        shown = journal.append("g", Rolled(dice=(1,)))
    with Journal() as other:
        other.extend("g", entries(2, 3))
    journal.close()
    assert Journal(write=False).sheet("g") == shown and len(list((home / "superseded").iterdir())) == 1


def test_a_replaced_match_is_synced_before_the_original_goes(home, played, monkeypatch):
    seen = []
    rival = Sheet.fold(played.links[:3]).after(Rolled(dice=(1,)))
    with Journal() as journal:
        monkeypatch.setattr("os.fsync", lambda _: seen.append(len(rows(home / MAIN))))
        journal.adopt(rival.links, replace=True)
    assert seen[:1] == [14] and len(rows(home / MAIN)) == 7


@pytest.mark.parametrize("name", [MAIN, BACKUP])
def test_a_flipped_bit_in_either_files_index_costs_nothing(home, played, tmp_path, name):
    ((page,),) = rows(home / name, "SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_entries_1'")
    for back in range(1, 13):
        folder = shutil.copytree(home, tmp_path / str(back))
        content = bytearray((folder / name).read_bytes())
        content[4096 * page - back] ^= 4
        (folder / name).write_bytes(content)
        for _ in range(2):
            with Journal(folder) as journal:
                assert (journal.sheet("alone").seq, journal.sheet("g")) == (3, played)
            (folder / MAIN).unlink()


def test_a_backup_whose_version_has_rotted_does_not_stop_the_station(home, played):
    rows(home / BACKUP, "PRAGMA user_version = 33")
    with Journal() as journal:
        assert journal.unfinished() == played
    assert rows(home / BACKUP, "PRAGMA user_version") == [(1,)]
