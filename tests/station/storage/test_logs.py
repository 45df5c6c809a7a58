"""A bug is never passed off as bad input, and its traceback is kept where a fault report finds it."""

import logging
import threading
import zipfile

import pytest
from support.app import running_app
from support.event import eventually, hall_in

from station.maintenance.doctor import write_report
from station.storage import logs
from station.ui.launch import CameraSource

RECORD = "game: twelvz-up\nplayers: Ann\nAnn: 4 11\n"


def slip(*_, **__):
    return int("a slip of ours")


def test_a_bug_is_not_blamed_on_the_record_and_its_traceback_is_in_the_report(command, tmp_path, monkeypatch):
    (tmp_path / "game.txt").write_text(RECORD)
    monkeypatch.setattr("station.games.TwelvzUpCard.roll", slip)
    status, _, err = command("score", tmp_path / "game.txt")
    assert (status, "internal fault" in err, "line 3" in err, "Traceback" in err) == (1, True, False, False)
    write_report(tmp_path / "report.zip", [])
    assert b"in slip" in zipfile.ZipFile(tmp_path / "report.zip").read("logs/score.log")


def test_bad_input_leaves_no_log(command, home, tmp_path):
    (tmp_path / "game.txt").write_text(RECORD.replace("11", "13"))
    assert (command("score", tmp_path / "game.txt").status, home.exists()) == (2, False)


def test_a_thread_that_dies_is_told_of(home, capsys):
    with logs.logging_to("play"):
        thread = threading.Thread(target=slip, name="helper")
        thread.start()
        thread.join()
    err = capsys.readouterr().err
    assert "the helper thread has stopped: internal fault" in err and "Traceback" not in err
    assert "in slip" in (home / "logs/play.log").read_text()


def test_the_log_is_bounded_and_takes_a_repeated_fault_once(monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 1000)
    with logs.logging_to("play"):
        for number in [*range(100), 99, 99]:
            logging.warning("fault %s", number)
    texts = [path.read_text() for path in logs.log_files()]
    assert (len(texts), max(map(len, texts)) <= 1000, "".join(texts).count("fault 99")) == (2, True, 1)


def test_a_log_that_cannot_be_written_troubles_nobody(home, capsys):
    home.touch()
    with logs.logging_to("play"):
        logging.warning("the lamp is out")
    assert capsys.readouterr().err == "dice-station: the lamp is out\n"


def test_a_bug_on_the_cameras_thread_is_shown_and_logged(caplog):
    class Broken:
        def read(self):
            raise KeyError("frame")

        def close(self):
            pass

    with running_app(source=CameraSource(Broken())) as user:
        user.app.feed.start(lambda: None)
        eventually(lambda: user.step() or "internal fault" in user.words)
    assert "Traceback" in caplog.text


@pytest.mark.parametrize("bug", [slip, lambda *_: {}["slip"]])
def test_a_bug_at_the_desk_is_not_called_a_bad_request(tmp_path, monkeypatch, caplog, bug):
    with hall_in(tmp_path) as hall:
        monkeypatch.setattr(hall.desk, "outcomes", bug)
        answer = hall.spectator.get("/api/players")
    assert (answer.status_code, "internal fault" in answer.json()["detail"]) == (500, True)
    assert "Traceback" in caplog.text
