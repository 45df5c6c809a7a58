"""The real loop and screens, worked by buttons, with a real desk."""

import json

import pytest
from support.app import CONFIRM, DOWN, MENU, SILENT, UNDO, presses, running_app
from support.event import Browser, eventually
from support.gallery import LONG_NAMES, flaws, host_event, walk_an_event
from support.phones import Phone, free_port, scan
from support.stick import plug_in_stick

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


def until(user, words):
    eventually(lambda: user.step() or words in user.words)
    assert not list(flaws(user.loop.canvas))


def enter_digits(user, digits):
    for digit in digits.replace(" ", ""):
        user.pick(digit)


def test_a_station_joins_by_buttons_gets_its_seats_and_obeys_the_referee(hall, tmp_path, monkeypatch):
    with running_app(settings=on_port(hall.port)) as user:
        user.choose("Tournament and phones", "Join an event")
        enter_digits(user, hall.server.site.join_code)
        until(user, "Joined")
        user.press(CONFIRM)
        until(user, "Next: the seats appear here")
        hall.open(["Red", "Blue"])
        until(user, "Sit clockwise")
        table = user.session.sheet.id
        user.step()
        user.roll(12)  # somebody toys with the die
        user.press(CONFIRM)
        user.roll(9, 2, 5, 6, 7)
        first = user.match.game.order[0]
        assert user.match.totals[first] == 11

        user.press(UNDO)
        until(user, "wait for the referee")
        user.roll(12)
        user.press(UNDO)
        user.choose(f"{first}'s 6")
        throw = eventually(lambda: user.step() or (disputes.disputed_throw(hall.state.sheet(table)) == 6 and 6))
        hall.desk.decide(
            lambda state: rulings.rule(state, table, rulings.Ruling("change", throw, (9,), reason="A dot"))
        )
        until(user, "6 becomes 9")
        assert user.match.totals[first] == 26 and len(user.session.sheet.moves) == 5
        user.press(CONFIRM)

        hall.stop()
        user.roll(3)
        until(user, "out of reach")
        user.press(UNDO, MENU)
        user.choose("Play on under protest")
        user.roll(4)
        stick = plug_in_stick(tmp_path, monkeypatch)
        user.press(MENU)
        user.choose("Tournament and phones", "Results to a USB stick")
        until(user, "Saved")
        assert len(json.loads(next(stick.iterdir()).read_text())["journals"][table]) == user.session.sheet.seq
        hall.start()
        eventually(lambda: hall.state.sheet(table).seq == user.session.sheet.seq)
        assert [alert.headline for alert in alerts(hall.desk)] == ["Heats played on under protest"]
        user.app.stack.clear()
        user.press(UNDO)

    with running_app(settings=on_port(hall.port)) as user:  # after a power cut, in the middle of a dispute
        user.app.take_up(user.app.journal.unfinished(), resumed=True)
        until(user, "wait for the referee")
        hall.desk.decide(lambda state: seating.hand_over(state, table, None))
        until(user, "no longer played")


def test_one_station_runs_a_small_event_by_buttons_alone():
    def play_table():
        until(user, "Sit clockwise")
        user.press(CONFIRM)
        while due := user.match.waiting:
            user.throw({"Red": 1, "Green": 2, "Blue": 3}[due.player])

    with running_app(settings=on_port(free_port())) as user:
        for name in ("Red", "Green", "Blue"):
            user.app.journal.save_player(name)
        user.choose("Tournament and phones", "Run an event here", "Twelvz Up, one game", "Start with 3")
        until(user, "Write down")
        password, desk = user.top.large, user.app.tournament.host.desk
        user.press(CONFIRM)
        play_table()
        user.press(UNDO)
        eventually(lambda: desk.state.sheet(user.session.sheet.id).dispute)
        user.press(CONFIRM)
        enter_digits(user, password)
        user.choose("Change the roll")
        user.pick(12)
        until(user, "goes from")
        user.choose("The players agree")
        until(user, "From the referee")
        user.press(CONFIRM)
        user.choose("Attest", "Red")
        eventually(lambda: desk.state.all_done)
        until(user, "Next: the referee draws the Final")
        user.choose("The event")
        assert "Heats | 2 | Final: the best 2 | 3 | Close the event" in user.words and "1 | Heats" not in user.words
        user.choose("Sign out", "Draw the Final", "Yes")
        assert desk.state.event.stage == 0
        user.type(password)
        play_table()
        user.choose("Attest", "Blue")
        eventually(lambda: desk.state.all_done)
        user.press(MENU)
        user.choose("Tournament and phones", "Standings")
        until(user, "Blue is the champion")
        assert "Next: the referee closes the event." in user.words


def test_a_family_game_is_served_to_phones_only_once_it_is_shared(monkeypatch):
    port = free_port()
    with running_app(settings=on_port(port)) as user, Browser(f"http://127.0.0.1:{port}") as phone:
        user.start()
        user.roll(4, 11)
        assert not user.app.tournament.host
        monkeypatch.setattr("station.desk.web.server.Server.url", "http://desk.invalid:8012/")
        user.press(MENU)
        user.choose("Tournament and phones", "Use a phone")
        user.press(CONFIRM)  # the question's first answer is No
        assert not (user.app.tournament.host or user.app.settings.desk.share)
        user.choose("Use a phone", "Yes")
        until(user, "desk.invalid:8012")
        assert user.app.settings.desk.share and phone.get("/api/sheet").json()["totals"] == {
            "Denise": 27,
            "Larry": 0,
        }
        assert "Larry is to play" in phone.get("/", follow_redirects=True).text
        assert phone.post("/referee/login", data={"password": "12345678"}).status_code == 403


def test_the_buttons_change_a_disputed_box():
    with running_app(settings=on_port(free_port())) as user:
        password, desk = host_event(user, "YARDzee")
        player = user.match.waiting.player
        user.throw(2, 3, 4, 5, 6)
        user.app.write(Filled(box="chance"))
        user.press(UNDO)
        eventually(lambda: desk.state.sheet(user.session.sheet.id).dispute)
        user.press(CONFIRM)
        user.type(password)
        user.choose("It stands")
        user.press(UNDO)
        user.choose("Change the box", "Large Straight", "Another reason")
        user.type("A slip of the finger")
        user.press(CONFIRM)
        until(user, "From the referee")
        assert user.match.totals[player] == 40 and "Reason: A slip of the finger" in user.words


def test_a_new_password_between_events_takes_the_old_one():
    with running_app(settings=on_port(free_port())) as user:
        password, desk = host_event(user, "YARDzee")
        desk.decide(lambda state: seating.hand_over(state, state.tables[0].id, None))
        desk.set_closed(True)
        user.app.tournament.leave()
    with running_app(settings=on_port(free_port())) as user:
        user.choose("Tournament and phones", "Run an event here", "YARDzee", "Start with 2")
        until(user, "desk --new-password")
        user.type("0000 0000" if password != "0000 0000" else "1111 1111")
        until(user, "not the referee's password")
        desk = user.app.tournament.host.desk
        desk.access.check_password(password, "test")
        assert len(desk.club.events) == 1
        user.press(CONFIRM)
        user.choose("Start with 2")
        until(user, "last event's password")
        user.type(password)
        until(user, "Write down")
        desk.access.check_password(user.top.large, "test")


def test_a_station_that_runs_an_event_carries_on_after_a_restore_and_asks_for_a_password(command, tmp_path):
    settings = on_port(free_port())
    with running_app(settings=settings) as user:
        host_event(user, "YARDzee")
        table = user.session.sheet.id
        command("backup", tmp_path / "b.zip")
    assert "desk --new-password" in command("restore", tmp_path / "b.zip").out
    with running_app(settings=settings) as user:
        until(user, "no referee's password")
        eventually(lambda: user.step() or user.app.tournament.uplink.assignment)
        assert user.app.tournament.uplink.assignment.table == table
        command("desk", "--new-password")
        assert not user.app.tournament.banner


@pytest.fixture
def seated(hall):
    with running_app(settings=on_port(hall.port)) as user:
        user.app.tournament.join(hall.server.site.join_code)
        hall.open(["Red", "Blue"])
        until(user, "Sit clockwise")
        user.press(CONFIRM)
        user.roll(9, 2)
        yield user


def offered(user):
    return [item.words for item in user.top.items()]


def test_in_an_event_only_the_referee_sets_aside_a_die_that_the_player_has_seen(seated, hall):
    seated.throw(1, status="unsure")
    question = seated.session.question
    seated.press(UNDO)  # "Other answers"
    assert offered(seated) == ["Count 1", "Enter the dice", "Call the referee"]
    seated.press(UNDO)
    seated.app.do("pause")
    seated.app.do("resume")
    seated.roll(12)
    assert (seated.session.question, len(seated.session.sheet.moves)) == (question, 2)
    seated.press(UNDO)
    seated.choose("Call the referee")
    until(seated, "wait for the referee")
    assert seated.session.sheet.entry(disputes.disputed_throw(seated.session.sheet)).reading["dice"][0]["value"] == 1
    seated.press(MENU)
    assert offered(seated) == ["Keep waiting", "Tournament and phones"]


def test_in_an_event_no_question_is_a_way_out_of_a_roll(seated):
    seated.ask("handled", 1)
    assert offered(seated) == ["Count 1", "Enter the dice", "Call the referee"]
    seated.press(MENU)
    assert {"Home", "Players"} <= {item.words for item in seated.top.items() if item.why_not}
    seated.press(UNDO, CONFIRM)
    seated.ask("missing", options=())
    assert offered(seated) == ["It went out", "Enter the dice", "Call the referee"]


def test_in_an_event_a_phone_can_do_only_what_a_player_can(seated, monkeypatch):
    seated.app.tournament.port = port = free_port()
    monkeypatch.setattr("station.desk.web.server.Server.url", f"http://localhost:{port}/")
    seated.url = f"http://127.0.0.1:{port}"
    with Phone(seated, scan(seated)) as phone:
        seated.roll(3)
        before = seated.session.sheet
        for deed in ("undo", "redo", "correct", "preview", "roll", "overrule", "hint", "home", "rematch", "start"):
            assert phone.do(deed, dice=[12], number=before.seq).status_code == 403, deed
        assert seated.session.sheet is before
        seated.throw(1, status="unsure")
        assert [answer["kind"] for answer in phone.table["answers"]] == ["count", "enter", "referee"]
        assert phone.do("answer", number=2).is_success and seated.session.sheet.dispute
        assert phone.table["can"] == []


def test_a_phone_from_before_the_table_was_seated_is_shut_out(hall):
    with running_app(settings=on_port(hall.port)) as user:
        code = user.app.remote.code
        user.app.tournament.join(hall.server.site.join_code)
        hall.open(["Red", "Blue"])
        until(user, "Sit clockwise")
        assert user.app.remote.code != code


def test_a_signed_in_referee_changes_a_die_from_its_picture_in_ten_presses(monkeypatch):
    with running_app(settings=on_port(free_port())) as user:
        password, desk = host_event(user, "YARDzee")
        user.photographs = True
        user.throw(1, 2, 3, 4, 6)
        user.press(UNDO, CONFIRM)
        assert presses(user, lambda: enter_digits(user, password)) <= 16
        user.press(UNDO)
        eventually(lambda: desk.state.sheet(user.session.sheet.id).dispute)

        def rule():
            user.press(CONFIRM)
            assert "1 2 3 4 6, turn 1" in user.words and "No picture" not in user.words
            user.choose("Change the roll")
            user.pick(4)  # the fifth die, and its fifth other face, are the furthest
            user.pick(5)
            user.choose("The picture shows it")
            until(user, "From the referee")
            user.press(CONFIRM)

        assert presses(user, rule) <= 10
        assert user.match.waiting.card.rolls == ((1, 2, 3, 4, 5),)
        assert [link.entry.reason for link in user.session.sheet.links if link.data["type"] == "ruled"] == [
            "The picture shows it"
        ]
        monkeypatch.setattr("station.ui.tournament.controller.SIGNED_IN_S", 0)
        user.press(UNDO, CONFIRM)
        assert "Enter the referee's password" in user.words


def test_no_screen_of_an_event_is_clipped_and_each_can_be_read_aloud():
    with running_app(settings=on_port(free_port())) as user:
        for screen in walk_an_event(user, LONG_NAMES):
            assert (screen, list(flaws(user.loop.canvas))) == (screen, []) and any(user.top.speech()), screen
            for _ in user.top.items() if screen in ("games", "between") else ():
                user.press(DOWN)
                assert not list(flaws(user.loop.canvas))
