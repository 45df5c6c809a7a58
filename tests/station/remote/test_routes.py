"""A real server and the real loop, with phones that send what the page would."""

import json
from functools import partial

import pytest
from support.app import MENU, seen
from support.event import Browser
from support.phones import Phone, meanwhile, scan, sharing_app

from station.journal import Changed, Rolled
from station.remote.remote import Request


@pytest.fixture
def user():
    with sharing_app() as user:
        yield user


@pytest.fixture
def phone(user):
    with Phone(user, scan(user)) as phone:
        yield phone


def rolls(user):
    return [move.item.move.dice for move in user.session.sheet.moves]


@pytest.mark.parametrize("how", ["Shut the phones out", "Stop sharing"])
def test_with_no_code_or_an_old_one_every_writing_route_refuses(user, phone, how):
    user.start()
    undo = {"version": phone.table["version"] + 1, "do": "undo"}
    user.roll(4)
    user.press(MENU)
    user.choose("Tournament and phones", how)
    assert scan(user).partition("#")[2] != phone.headers["X-Table-Code"]
    with Browser(user.url) as stranger:
        paths = stranger.get("/openapi.json").json()["paths"]
        routes = [(method, path) for path in paths for method in paths[path] if method != "get" or "/remote/" in path]
        assert ("post", "/api/remote/table") in routes
        for method, path in routes:
            if not path.endswith(("/login", "/logout", "/join")):
                for caller, body in ((stranger, json.dumps(undo)), (phone, json.dumps(undo)), (phone, "{")):
                    assert caller.request(method, path, content=body).status_code in (401, 403), path
        assert stranger.get("/api/sheet").json()["length"] == 2
    assert rolls(user) == [(4,)]


def test_a_request_that_was_waiting_when_phones_were_shut_out_is_not_carried_out(user, phone):
    user.start()
    remote = user.app.remote
    waiting = remote.submit(Request(version=remote.shown.version, do="roll", dice=(3,)), remote.code)
    remote.shut_out()
    user.step()
    assert "scan the code" in str(waiting.exception()) and not rolls(user)


def test_two_phones_at_once_or_a_tap_sent_twice_act_once(user, phone):
    user.start()
    user.roll(4, 11, 10)
    undo = phone.tap("undo")
    assert sorted(answer.status_code for answer in meanwhile(user, undo, undo, undo)) == [200, 409, 409]
    assert meanwhile(user, undo)[0].status_code == 409 and rolls(user) == [(4,), (11,)]


def test_a_tap_that_a_throw_has_overtaken_is_refused(user, phone):
    user.start()
    late = phone.tap("roll", dice=[7])
    user.roll(7)
    assert meanwhile(user, late)[0].status_code == 409 and rolls(user) == [(7,)]


def test_a_waiting_phone_hears_of_a_throw(user, phone):
    user.start()
    wait = partial(phone.get, "/api/remote/table", params={"after": phone.table["version"]})
    answer, _ = meanwhile(user, wait, lambda: user.app.feed.news.append(seen(user.expected, 12)))
    assert answer.json()["call"]["cheer"] == "Twelve!"


def test_a_question_is_answered_from_its_picture_and_a_cell_corrected(user, phone):
    user.photographs = True
    user.start()
    user.throw(9, status="unsure")
    table = phone.table
    assert phone.get(f"/api/remote/pictures/{table['shot']['picture']}").content[:2] == b"\xff\xd8"
    assert [(each["label"], each["shown"]) for each in table["answers"][:2]] == [("Count", [9]), ("Enter the dice", [])]
    phone.do("answer", number=1, dice=[6])
    user.roll(6)
    first, _ = phone.get("/api/remote/turn", params={"player": "Denise", "turn": 1}).json()
    assert "Denise: 24 to 10" in phone.do("preview", number=first["number"], dice=[4]).json()["said"]
    assert rolls(user) == [(6,), (6,)]
    cell = phone.do("correct", number=first["number"], dice=[4]).json()["table"]["sheets"][0]["rows"][0]["cells"][0]
    assert (cell["text"], cell["turn"], cell["corrected"], cell["total"]) == ("4 · 6", 1, True, 10)
    assert user.session.sheet.links[-1].entry == Changed(target=3, dice=(4,)) and "From a phone" in user.words


def test_an_earlier_game_of_a_match_can_be_read_and_corrected(user, phone):
    user.start(games=3)
    for value in (*[2, 2, 1, 1] * 8, 5, 6):
        user.app.write(Rolled(dice=(value,)))
    user.step()
    totals = [[row["cells"][0].get("total") for row in sheet["rows"][:3]] for sheet in phone.table["sheets"]]
    assert totals == [[4, 8, 12], [11, None, None]]
    roll, _ = phone.get("/api/remote/turn", params={"game": 1, "player": "Denise", "turn": 1}).json()
    phone.do("correct", number=roll["number"], dice=[3])
    assert user.match.games[0].card("Denise").total == 33


def test_bad_requests_name_their_cause_and_change_nothing(user, phone):
    def cause(deed, **more):
        answer = phone.do(deed, **more)
        assert answer.is_client_error
        return answer.json()["detail"]

    assert "1 to 60 characters" in cause("seat", name=" ") and "control character" in cause("seat", name="a\0b")
    assert "no number 9" in cause("start", number=9) and "cannot do that" in cause("undo") and "must be" in cause("win")
    assert (user.app.journal.players(), user.session) == ([], None)
    user.start()
    assert "no 13" in cause("roll", dice=[13]) and "takes 1 die" in cause("roll", dice=[1, 2])
    assert "not a roll" in cause("correct", number=1, dice=[3]) and user.session.sheet.seq == 1


def test_throws_with_no_sheet_are_on_the_live_stream(user, phone):
    phone.do("just-roll")
    with Browser(user.url) as spectator, spectator.stream("GET", "/api/stream") as stream:
        lines = stream.iter_lines()
        next(line for line in lines if line == "event: hello")
        user.throw(5, 3)
        next(line for line in lines if line == "event: roll")
        roll = {"number": 1, "die": "d6", "dice": [3, 5], "kept": [], "total": 8}
        assert json.loads(next(lines).removeprefix("data: ")) == roll == spectator.get("/api/roll").json()
        phone.do("undo")
        assert "event: undo" in lines and spectator.get("/api/roll").status_code == 404
