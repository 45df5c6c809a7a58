"""A desk whose file is damaged, whose disk is full, or whose connections say nothing."""

import errno
import socket
from contextlib import closing

import pytest
from support.event import PASSWORD, play_on, sync

from station.desk.alerts import alerts
from station.desk.desk import Desk
from station.desk.web import connections

DAMAGE = {
    "cut short": lambda content: content[:-100],
    "halved": lambda content: content[: len(content) // 2],
    "header": lambda content: b"\xff" * 16 + content[16:],
    "an entry's key": lambda content: content.replace(b'"hash"', b'"hasi"'),
    "an entry's JSON": lambda content: content.replace(b'"seq": 2', b'"seq"; 2'),
    "a name": lambda content: content.replace(b"Player 1", b"Player 9"),
    "not text": lambda content: content.replace(b"Player 1", b"Play\xffr 1"),
    "the password's key": lambda content: content.replace(b'"scrypt"', b'"scrypu"'),
    "a station's key": lambda content: content.replace(b'"token_hash"', b'"token_hasi"'),
    "which event is present": lambda content: content.replace(b'present"', b'presenu"'),
    "a column's name": lambda content: content.replace(b"link TEXT", b"linj TEXT"),
}


def test_a_damaged_file_is_named_with_what_to_do(hall, command, monkeypatch):
    hall.open(2)
    sync(play_on(hall.station("North"), 3))
    hall.stop()
    path = hall.folder / "desk/desk.sqlite"
    sound = path.read_bytes()
    monkeypatch.setenv("DICE_STATION_HOME", str(hall.folder))
    monkeypatch.setenv("DICE_STATION_PASSWORD", PASSWORD)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("station.desk.web.server.Server", lambda *_: pytest.fail(f"it started in spite of {name}"))
    for name, damage in DAMAGE.items():
        path.write_bytes(damage(sound))
        status, _, err = command("desk")
        assert (status, f"{path} is damaged" in err, "restore a backup" in err) == (2, True, True), (name, err)


def test_an_emptied_file_is_not_passed_off_as_a_new_desk(tmp_path, caplog):
    with closing(Desk(tmp_path)) as desk:
        assert (alerts(desk), caplog.text) == ([], "")
    (tmp_path / "desk.sqlite").write_bytes(b"")
    with closing(Desk(tmp_path)) as desk:
        assert "restore a backup" in alerts(desk)[0].detail and "desk.sqlite is empty" in caplog.text


def test_an_archive_that_cannot_be_written_is_refused_with_the_cause(hall, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    hall.open(2)
    monkeypatch.setattr("station.tournament.archive.write_zip", refuse)
    answer = hall.referee().get("/referee/event.zip")
    assert (answer.status_code, "No space left" in answer.json()["detail"]) == (507, True)


def connect(hall, sent=b""):
    connection = hall.parts.enter_context(socket.create_connection(("127.0.0.1", hall.port), timeout=60))
    connection.sendall(sent)
    return connection


def test_connections_that_send_no_whole_request_are_closed_and_streams_are_not(hall, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_S", 0.3)
    hall.open(2)
    stream = connect(hall, b"GET /api/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
    join = b"POST /api/station/join HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{"
    for connection in [connect(hall, sent) for sent in (b"", b"GET / HT", join)]:
        assert connection.recv(100) == b""
    hall.desk.set_closed(True)
    assert any(b"closed" in line for line in stream.makefile("rb"))


def test_a_crowd_of_idle_connections_does_not_shut_out_a_station(hall, monkeypatch):
    hall.stop()
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 20)
    monkeypatch.setattr("station.desk.web.server.MAX_CONNECTIONS", 20)
    hall.start()
    for _ in range(40):
        connect(hall)
    hall.open(2)
    assert not hall.station("North").uplink.trouble


def test_the_referee_sees_a_roster_as_it_was_read_and_can_take_it_back(hall):
    hall.open(["Red", "Blue"])
    chief = hall.referee()
    assert "Take these back" not in chief.get("/referee/players").text  # they have been drawn
    chief.submit("/roster", files={"file": ("cup.csv", "Name\nDvořák\n<b>Ann\n".encode("cp1250"))})
    assert "Dvoøák · &lt;b&gt;Ann" in chief.get("/referee/players").text
    assert chief.post("/referee/roster/take-back", data={"first": "P1"}).status_code == 409
    chief.submit("/roster/take-back", first="P3")
    assert [player.name for player in hall.state.event.players.values()] == ["Red", "Blue"]
