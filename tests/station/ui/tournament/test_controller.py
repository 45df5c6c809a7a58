"""The real loop and screens, worked by buttons, with a real desk."""

import json
import socket

import pytest
from support.app import CONFIRM, DOWN, MENU, SILENT, UNDO, UP, sitting
from support.event import Browser, eventually
from support.gallery import flaws
from support.stick import plug_in_stick

from hardware.buttons import Press
from station.desk.alerts import alerts
from station.journal import Filled
from station.link import address, uplink
from station.tournament import disputes, rulings, seating


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(uplink, "REPORT_S", 0.2)
    monkeypatch.setattr(uplink, "EAGER_S", 0.1)
    monkeypatch.setattr(address, "networks", list)
    monkeypatch.setattr("station.desk.host.EVERYWHERE", address.LOOPBACK)


def on_port(port):
    return SILENT.changed({"desk.port": port, "desk.name": "North"})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(sitter, words):
    eventually(lambda: sitter.step() or words in sitter.words)
    assert not list(flaws(sitter.loop.canvas))


def enter_digits(sitter, digits):
    for digit in map(int, digits.replace(" ", "")):
        sitter.step(*[Press(UP if digit < 6 else DOWN)] * min(digit, 10 - digit))
        sitter.press(CONFIRM)


def test_a_station_joins_by_buttons_gets_its_seats_and_obeys_the_referee(hall, tmp_path, monkeypatch):
    with sitting(settings=on_port(hall.port)) as sitter:
        sitter.choose("Tournament and phones", "Join an event")
        enter_digits(sitter, hall.server.site.join_code)
        until(sitter, "Joined")
        hall.open(["Red", "Blue"])
        until(sitter, "Sit clockwise")
        table = sitter.table.sheet.id
        sitter.step()
        sitter.roll(12)  # somebody toys with the die
        sitter.press(CONFIRM)
        sitter.roll(9, 2, 5, 6, 7)
        first = sitter.match.game.order[0]
        assert sitter.match.totals[first] == 11

        sitter.press(UNDO)
        until(sitter, "wait for the referee")
        sitter.roll(12)
        sitter.press(CONFIRM)
        sitter.choose(f"{first}'s 6")
        throw = eventually(lambda: sitter.step() or (disputes.disputed_throw(hall.state.sheet(table)) == 6 and 6))
        hall.desk.decide(
            lambda state: rulings.rule(state, table, rulings.Ruling("change", throw, (9,), reason="A dot"))
        )
        until(sitter, "6 becomes 9")
        assert sitter.match.totals[first] == 26 and len(sitter.table.sheet.moves) == 5
        sitter.press(CONFIRM)

        hall.stop()
        sitter.roll(3)
        until(sitter, "out of reach")
        sitter.press(UNDO, MENU)
        sitter.choose("Play on under protest")
        sitter.roll(4)
        stick = plug_in_stick(tmp_path, monkeypatch)
        sitter.press(MENU)
        sitter.choose("Tournament and phones", "Results to a USB stick")
        until(sitter, "Saved")
        assert len(json.loads(next(stick.iterdir()).read_text())["journals"][table]) == sitter.table.sheet.seq
        hall.start()
        eventually(lambda: hall.state.sheet(table).seq == sitter.table.sheet.seq)
        assert [alert.headline for alert in alerts(hall.desk)] == ["Heats played on under protest"]
        sitter.station.stack.clear()
        sitter.press(UNDO)

    with sitting(settings=on_port(hall.port)) as sitter:  # after a power cut, in the middle of a dispute
        sitter.station.take_up(sitter.station.journal.unfinished(), resumed=True)
        until(sitter, "wait for the referee")
        hall.desk.decide(lambda state: seating.hand_over(state, table, None))
        until(sitter, "no longer played")


def test_one_station_runs_a_small_event_by_buttons_alone():
    def play_table():
        until(sitter, "Sit clockwise")
        sitter.press(CONFIRM)
        while due := sitter.match.waiting:
            sitter.throw({"Red": 1, "Green": 2, "Blue": 3}[due.player])

    def as_referee(*choices):
        sitter.choose("Tournament and phones", "Referee")
        sitter.type(password)
        sitter.choose(*choices)

    with sitting(settings=on_port(free_port())) as sitter:
        for name in ("Red", "Green", "Blue"):
            sitter.station.journal.save_player(name)
        sitter.choose("Tournament and phones", "Run an event here", "Twelvz Up, one game", "Start with 3")
        until(sitter, "Write down")
        password, desk = sitter.top.large, sitter.station.steward.host.desk
        sitter.press(CONFIRM)
        play_table()
        sitter.press(UNDO)
        eventually(lambda: desk.state.sheet(sitter.table.sheet.id).dispute)
        sitter.press(MENU)
        as_referee("Change the roll")
        sitter.press(DOWN, CONFIRM)
        until(sitter, "goes from")
        sitter.choose("Rule so")
        until(sitter, "From the referee")
        sitter.press(CONFIRM)
        sitter.choose("Attest", "Red")
        eventually(lambda: desk.state.all_done)
        sitter.press(MENU)
        as_referee("Draw: Final")
        play_table()
        sitter.choose("Attest", "Blue")
        eventually(lambda: desk.state.all_done)
        sitter.press(MENU)
        sitter.choose("Tournament and phones", "Standings")
        until(sitter, "Blue is the champion")


def test_a_family_game_is_served_to_phones_only_once_it_is_shared(monkeypatch):
    port = free_port()
    with sitting(settings=on_port(port)) as sitter, Browser(f"http://127.0.0.1:{port}") as phone:
        sitter.start()
        sitter.roll(4, 11)
        assert not sitter.station.steward.host
        monkeypatch.setattr("station.desk.web.server.Server.url", "http://desk.invalid:8012/")
        sitter.press(MENU)
        sitter.choose("Tournament and phones", "Share with phones")
        until(sitter, "desk.invalid:8012")
        assert sitter.station.settings.desk.share and phone.get("/api/sheet").json()["totals"] == {
            "Denise": 27,
            "Larry": 0,
        }
        assert "Larry is to play" in phone.get("/", follow_redirects=True).text
        assert phone.post("/referee/login", data={"password": "12345678"}).status_code == 403


def test_the_buttons_change_a_disputed_box():
    with sitting(settings=on_port(free_port())) as sitter:
        for name in ("Red", "Blue"):
            sitter.station.journal.save_player(name)
        sitter.choose("Tournament and phones", "Run an event here", "YARDzee", "Start with 2")
        until(sitter, "Write down")
        password, desk = sitter.top.large, sitter.station.steward.host.desk
        sitter.press(CONFIRM)
        until(sitter, "Sit clockwise")
        sitter.press(CONFIRM)
        sitter.roll(6, 1)
        player = sitter.match.waiting.player
        sitter.throw(2, 3, 4, 5, 6)
        sitter.station.write(Filled(box="chance"))
        sitter.press(UNDO)
        eventually(lambda: desk.state.sheet(sitter.table.sheet.id).dispute)
        sitter.press(MENU)
        sitter.choose("Tournament and phones", "Referee")
        sitter.type(password)
        sitter.choose("Change the box", "Large Straight", "Rule so")
        until(sitter, "From the referee")
        assert sitter.match.totals[player] == 40


@pytest.fixture
def seated(hall):
    with sitting(settings=on_port(hall.port)) as sitter:
        sitter.station.steward.join(hall.server.site.join_code)
        hall.open(["Red", "Blue"])
        until(sitter, "Sit clockwise")
        sitter.press(CONFIRM)
        sitter.roll(9, 2)
        yield sitter


def offered(sitter):
    return [item.label for item in sitter.top.items()]


def test_in_an_event_only_the_referee_sets_aside_a_die_that_the_player_has_seen(seated, hall):
    seated.throw(1, status="unsure")
    question = seated.table.query
    seated.press(UNDO)  # "None of these"
    assert offered(seated) == ["Count 1", "Enter the dice", "Call the referee"]
    seated.press(UNDO)
    seated.station.do("pause")
    seated.station.do("resume")
    seated.roll(12)
    assert (seated.table.query, len(seated.table.sheet.moves)) == (question, 2)
    seated.press(UNDO)
    seated.choose("Call the referee")
    until(seated, "wait for the referee")
    assert seated.table.sheet.entry(disputes.disputed_throw(seated.table.sheet)).reading["dice"][0]["value"] == 1
    seated.press(MENU)
    assert offered(seated) == ["Keep waiting", "Tournament and phones"]


def test_in_an_event_no_question_is_a_way_out_of_a_roll(seated):
    seated.ask("handled", 1)
    assert offered(seated) == ["Count 1", "Enter the dice", "Call the referee"]
    seated.press(MENU)
    assert not {"Home", "Players"} & set(offered(seated))
    seated.press(MENU, CONFIRM)
    seated.ask("missing", options=())
    assert offered(seated) == ["It went out", "Enter the dice", "Call the referee"]
