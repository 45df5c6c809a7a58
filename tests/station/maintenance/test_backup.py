import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from support.programs import stand_in
from support.stick import plug_in_stick

from station.desk.desk import Desk
from station.journal import AlreadyRunningError, Journal, Opened, Rolled
from station.maintenance import backup
from station.maintenance.backup import MANIFEST
from station.storage.settings import load_settings

VERSION_1 = Path(__file__).parents[2] / "fixtures/backup-1.zip"


def play(journal, *values):
    sheet = journal.start(Opened(game="twelvz-up", players=("Red", "Blue"), roll_off=False))
    for value in values:
        sheet = journal.append(sheet.id, Rolled(dice=(value,)))
    return sheet


def latest_rolls(folder):
    with Journal(folder, write=False) as journal:
        return [counted.item.move.dice[0] for counted in journal.find("last").moves]


def test_a_backup_made_during_a_game_restores_and_keeps_what_it_replaces(command, home, tmp_path):
    with Journal() as journal:
        sheet = play(journal, 4, 11)
        picture = journal.evidence.add(sheet, b"a picture")
        assert command("backup", tmp_path / "b.zip").status == 0
        journal.append(sheet.id, Rolled(dice=(7,)))
        status, _, err = command("restore", tmp_path / "b.zip")
        assert status == 2 and "the station is running" in err

    status, out, _ = command("restore", tmp_path / "b.zip")
    aside = tmp_path / "home-before-restore-1"
    assert status == 0 and str(aside) in out
    assert (latest_rolls(home), latest_rolls(aside)) == ([4, 11], [4, 11, 7])
    with Journal() as journal:
        assert journal.evidence.get(sheet.id, picture) == b"a picture"
        assert journal.take_notices() == []


def test_a_version_1_backup_restores_onto_a_new_station(command, home):
    assert command("restore", VERSION_1) == (0, f"Restored {VERSION_1}.\n", "")
    assert (latest_rolls(home), load_settings().camera.mains_hz) == ([4, 11], 60)


def test_a_usb_stick_takes_numbered_backups_and_gives_back_the_latest(command, home, tmp_path, monkeypatch):
    stick = plug_in_stick(tmp_path, monkeypatch)
    assert "holds no file named like" in command("restore").err
    (stick / "dice-station-backup-9.zip").write_text("another station's")
    for value in (3, 5):
        with Journal() as journal:
            play(journal, value)
        assert command("backup").status == 0
    with Journal() as journal:
        play(journal, 8)
    assert "dice-station-backup-11.zip" in command("restore").out
    assert latest_rolls(home) == [5]
    assert not (tmp_path / "mounted").exists()


def test_no_stick_is_named(command, tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, "lsblk", """echo '{"blockdevices": []}'""")
    status, _, err = command("backup")
    assert status == 2 and "No USB stick was found" in err


def test_a_backup_never_overwrites_nor_saves_nothing(command, tmp_path):
    assert "nothing to back up" in command("backup", tmp_path / "b.zip").err
    command("settings")
    (tmp_path / "b.zip").write_text("precious")
    assert "already exists" in command("backup", tmp_path / "b.zip").err
    assert (tmp_path / "b.zip").read_text() == "precious"


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        (None, "not a backup, or a damaged one"),
        ({"holiday.jpg": ""}, "not a Dice Station backup"),
        ({MANIFEST: '{"version": 2}'}, "newer release"),
        ({MANIFEST: '{"version": 1}', "home/../../stray": ""}, "does not belong"),
    ],
)
def test_a_bad_backup_changes_nothing(command, home, tmp_path, members, cause):
    command("settings")
    source = tmp_path / "bad.zip"
    if members:
        with zipfile.ZipFile(source, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    else:
        source.write_bytes(VERSION_1.read_bytes()[:-100])
    status, _, err = command("restore", source)
    assert status == 2 and cause in err and "bad.zip" in err
    assert (home / "settings.toml").exists() and sorted(tmp_path.iterdir()) == [source, home]


def test_nothing_is_restored_under_a_desk_and_none_can_start_meanwhile(command, home, monkeypatch):
    with closing(Desk(home / "desk")):
        status, _, err = command("restore", VERSION_1)
    assert (status, "a desk is running" in err, (home / "journal.sqlite").exists()) == (2, True, False)

    def unpack(*arguments, unpack=backup._unpack):
        for start in (Journal, lambda: Desk(home / "desk")):
            with pytest.raises(AlreadyRunningError):
                start()
        unpack(*arguments)

    monkeypatch.setattr(backup, "_unpack", unpack)
    assert (command("restore", VERSION_1).status, latest_rolls(home)) == (0, [4, 11])


def test_a_damaged_journal_is_backed_up_as_it_is(command, home, tmp_path):
    home.mkdir()
    (home / "journal.sqlite").write_bytes(b"junk" * 2000)
    assert command("backup", tmp_path / "b.zip").status == 0
    assert zipfile.ZipFile(tmp_path / "b.zip").read("home/journal.sqlite") == b"junk" * 2000
