import errno
import sqlite3
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from support.event import hall_in, play_on, sync
from support.programs import stand_in
from support.stick import plug_in_stick

from hardware.camera import CameraFault, open_camera
from station.desk.desk import Desk
from station.journal import AlreadyRunningError, Journal, Opened, Rolled
from station.link import client
from station.link.membership import Membership
from station.link.uplink import RESTORED, Uplink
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
        ({MANIFEST: '{"version": 3}'}, "newer release"),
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
        return unpack(*arguments)

    monkeypatch.setattr(backup, "_unpack", unpack)
    assert (command("restore", VERSION_1).status, latest_rolls(home)) == (0, [4, 11])


def test_a_damaged_journal_is_backed_up_as_it_is(command, home, tmp_path):
    home.mkdir()
    (home / "journal.sqlite").write_bytes(b"junk" * 2000)
    assert command("backup", tmp_path / "b.zip").status == 0
    assert zipfile.ZipFile(tmp_path / "b.zip").read("home/journal.sqlite") == b"junk" * 2000


def everything_in(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_backup_holds_no_secret_and_a_restore_says_what_to_enter_again(command, home, tmp_path):
    with hall_in(home) as hall:
        hall.open(2)
        table, chief = sync(play_on(hall.station("North"), 3)).sheet.id, hall.referee()
        token, store = client.join(home, hall.desk.access.code, "South", hall.url).token, hall.desk.store
        (home / "North/membership.json").unlink()  # that station's folder is only here for the test
        (home / "desk/desk-version-2.sqlite").write_bytes(store._connection.serialize()[:-100])
        for name in ("settings.toml", "settings.toml~"):
            (home / name).write_text("[camera]\nfps = 12\nsource = 'rtsp://me:Sesame@127.0.0.1/live/Sesame'  # ours\n")
        secrets = ["Sesame", token, store.fact("password")["scrypt"], f'"{hall.desk.access.code}"']
        secrets += [chief.headers["X-CSRF-Token"], *(each["token_hash"] for each in store.facts("station").values())]
        fingerprint = hall.state.fingerprint
        command("backup", tmp_path / "b.zip")
        command("backup", tmp_path / "all.zip", "--with-secrets")
    assert [each for each in secrets if each.encode() in everything_in(tmp_path / "all.zip")] == secrets
    assert [each for each in secrets if each.encode() in everything_in(tmp_path / "b.zip")] == []
    assert "entered again" not in command("restore", tmp_path / "all.zip").out

    told = command("restore", tmp_path / "b.zip").out
    assert all(words in told for words in ("camera.source", "desk --new-password", "The desk's join code"))
    camera = load_settings().camera
    assert camera.fps == 12
    with closing(open_camera(camera.source)) as live, pytest.raises(CameraFault, match="left out of the backup"):
        live.read()
    with hall_in(home) as hall, Journal() as journal:
        assert hall.state.fingerprint == fingerprint and hall.station("North").sheet.id == table
        uplink = Uplink(journal, Membership.load(home).model_copy(update={"desk": hall.url}))
        uplink.sync()
        uplink.close()
        assert uplink.trouble == RESTORED


def test_a_mount_point_is_restored_onto_and_keeps_what_is_replaced(command, home, tmp_path, monkeypatch):
    def rename(path, target, rename=Path.rename):
        if path == home or home not in target.parents:
            raise OSError(errno.EBUSY if path == home else errno.EXDEV, "as at a mount point")
        return rename(path, target)

    with Journal() as journal:
        play(journal, 7)
    (home / "lost+found").mkdir()
    monkeypatch.setattr(Path, "rename", rename)
    status, out, _ = command("restore", VERSION_1)
    aside = home / "before-restore-1"
    assert status == 0 and str(aside) in out and (home / "lost+found").exists()
    assert (latest_rolls(home), latest_rolls(aside)) == ([4, 11], [7])
    command("backup", tmp_path / "b.zip")
    assert not [name for name in zipfile.ZipFile(tmp_path / "b.zip").namelist() if "before-restore" in name]


KILLED = """
import os, sys
from pathlib import Path
from station.maintenance import backup

left = int(sys.argv[1])

def dying(call):
    def counted(*arguments):
        global left
        if (left := left - 1) < 0:
            os._exit(9)
        return call(*arguments)
    return counted

os.rename, os.fsync = dying(os.rename), dying(os.fsync)
getattr(backup, sys.argv[2])(Path(sys.argv[3]))
"""


def killed(after_steps, job, path):
    return subprocess.run([sys.executable, "-c", KILLED, str(after_steps), job, path]).returncode == 9


@pytest.mark.parametrize(("steps", "rolls"), [(1, [7]), (5, [4, 11]), (8, [4, 11]), (10, [4, 11])])
def test_a_killed_restore_is_dropped_or_finished_and_leaves_no_hidden_copy(home, tmp_path, steps, rolls):
    with Journal() as journal:
        play(journal, 7)
    (tmp_path / ".home-k3_9zqx1/home").mkdir(parents=True)  # as release 1.0.0 left one
    assert killed(steps, "restore", VERSION_1)
    backup.settle_restore()
    assert latest_rolls(home) == rolls and not [*tmp_path.glob(".*"), *home.glob(".*")]
    assert [latest_rolls(aside) for aside in tmp_path.glob("home-before-*")] == ([] if rolls == [7] else [[7]])


def test_what_a_killed_backup_left_goes_at_the_next(command, tmp_path):
    command("settings")
    (other := tmp_path / ".holiday.zip.1.part").write_text("somebody else's")
    assert killed(0, "back_up", tmp_path / "a.zip") and len(list(tmp_path.glob(".*.part"))) == 2
    command("backup", tmp_path / "b.zip")
    assert list(tmp_path.glob(".*.part")) == [other]


def test_only_one_database_at_a_time_is_held_in_memory(home, tmp_path):
    home.mkdir()
    for name in ("one", "two"):
        with closing(sqlite3.connect(home / f"{name}.sqlite", isolation_level=None)) as database:
            database.execute("CREATE TABLE filler AS SELECT zeroblob(4000000)")
    tracemalloc.start()
    try:
        assert backup.back_up(tmp_path / "both.zip") == 2
        assert 4e6 < tracemalloc.get_traced_memory()[1] < 6e6
    finally:
        tracemalloc.stop()
