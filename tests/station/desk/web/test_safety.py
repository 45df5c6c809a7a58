import hashlib
import re

import pytest
from support.event import PASSWORD, hall_in, play_on, sync

from station.desk.access import SESSION_S
from station.desk.web import guard, hub
from station.journal import Rolled

HOSTILE = "<img src=x onerror=alert(1)>\"'{{7*7}}"


@pytest.fixture(scope="module")
def shared_hall(tmp_path_factory):
    """Two tables in play, for tests that must change nothing."""
    with hall_in(tmp_path_factory.mktemp("hall")) as hall:
        hall.open([HOSTILE, "Red", "Green", "Blue"], table_size=2, name=HOSTILE)
        hall.north, hall.south = hall.station("North"), hall.station(HOSTILE.replace("/", ""))
        for station in (hall.north, hall.south):
            sync(play_on(station, 5))
        hall.chief = hall.referee()
        yield hall


def writing_routes(hall):
    """Every route that takes a write, by the application's own description, aimed at North's table."""
    names = {
        "table": hall.north.sheet.id,
        "station": next(iter(hall.desk.access.stations)),
        "name": "0" * 64,
        "conflict": "1",
        "member": "M1",
        "season": "1",
        "event": hall.state.event.id,
    }
    paths = hall.spectator.get("/openapi.json").json()["paths"]
    routes = [(method, path.format_map(names)) for path in paths for method in paths[path] if method != "get"]
    return [(method, path) for method, path in routes if not path.endswith(("/login", "/logout", "/join"))]


def everything(hall):
    facts = [
        hall.desk.store.facts(kind)
        for kind in ("station", "code", "password", "present", "session", "member", "season")
    ]
    return hall.desk.store.cursor(), hall.desk.conflicts, facts


def as_station(table):
    return {"Authorization": f"Bearer {table.uplink.membership.token}"}


def test_every_route_that_changes_something_refuses_a_spectator_and_another_tables_station(shared_hall):
    hall, before = shared_hall, everything(shared_hall)
    routes = writing_routes(hall)
    delivery = {"links": [hall.north.sheet.after(Rolled(dice=(12,))).links[-1].as_json()]}
    assert len(routes) == 35
    for method, path in routes:
        for body in ({"json": delivery}, {"content": b"{"}):
            assert hall.spectator.request(method, path, **body).status_code == 401, path
        assert hall.spectator.request(method, path, headers={"Authorization": "Bearer guess"}).status_code == 401, path
        if path != "/api/station/report":  # which speaks only for the station that sends it
            assert (
                hall.spectator.request(method, path, json=delivery, headers=as_station(hall.south)).status_code == 403
            ), path
    assert everything(hall) == before


def test_a_route_that_is_not_described_takes_no_write_either(shared_hall):
    for path in ("/", "/hall", "/static/desk.css", "/nothing", "/api/station/tables/x/pictures/join"):
        assert {shared_hall.spectator.request(method, path).status_code for method in ("POST", "PUT", "DELETE")} == {
            401
        }


def test_the_referees_cookie_alone_changes_nothing(shared_hall):
    hall, before = shared_hall, everything(shared_hall)
    for method, path in [*writing_routes(hall), ("post", "/referee/logout")]:
        for headers in ({"X-CSRF-Token": ""}, {"X-CSRF-Token": "guess"}, {"Origin": "http://elsewhere.invalid"}):
            assert hall.chief.request(method, path, headers=headers).status_code == 403, path
    assert everything(hall) == before


def test_the_referees_pages_and_the_pictures_are_not_for_spectators(shared_hall):
    table = shared_hall.north.sheet.id
    files = "/event.zip", f"/events/{shared_hall.state.event.id}/event.zip", f"/tables/{table}/pictures/{'0' * 64}.jpg"
    for path in ("", "/desk", "/calls", f"/tables/{table}/ruling", *files):
        assert shared_hall.spectator.get(f"/referee{path}").status_code == 401
    assert (
        shared_hall.spectator.get("/referee", headers={"Accept": "text/html"}).headers["location"] == "/referee/login"
    )


def test_names_stay_text_and_nothing_is_fetched_from_outside(shared_hall):
    hall, table = shared_hall, next(t.id for t in shared_hall.state.tables if "P1" in t.seats)
    public = [
        "/",
        "/hall",
        "/standings",
        "/standings?stage=1",
        "/seats",
        "/format",
        "/dice",
        "/overlay",
        "/events",
        "/players",
        "/players/M1",
        f"/events/{hall.state.event.id}/standings",
        f"/tables/{table}",
    ]
    private = ["", "/players", "/player?id=P1", "/format", "/desk", f"/tables/{table}", f"/tables/{table}/paper"]
    private += ["/standings", "/club", "/members/M1", "/season"]
    asked = f"/referee/tables/{table}/ruling?throw=3&decision=change&dice={HOSTILE}&reason={HOSTILE}"
    for path in (*public, f"/players?name={HOSTILE}", *(f"/referee{path}" for path in private), asked):
        page = hall.chief.get(path)
        assert page.status_code == 200 and "&lt;img src=x" in page.text and "<img src=x" not in page.text, path
        assert not re.search(r'(src|href|action)="(\w+:|//)', page.text), path
        assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert hall.spectator.get("/docs").status_code == 404


def test_an_unshared_desk_answers_only_as_localhost(shared_hall):
    assert shared_hall.spectator.get("/api/event", headers={"Host": "elsewhere.invalid"}).status_code == 403
    assert shared_hall.spectator.get("/api/event", headers={"Host": "localhost:1"}).status_code == 200


def test_sizes_are_limited_whether_stated_or_not(shared_hall):
    big = b"password=" + b"x" * 200_000
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for content in (big, iter([big])):
        refusal = shared_hall.browser().post("/referee/login", content=content, headers=form)
        assert (refusal.status_code, "100 kB" in refusal.text) == (413, True)


def test_a_picture_must_be_the_one_that_the_journal_sealed(hall):
    hall.open(2)
    north, name = hall.station("North"), hashlib.sha256(b"the throw").hexdigest()
    north.write(Rolled(dice=(3,), picture=name))
    path = f"/api/station/tables/{sync(north).sheet.id}/pictures/"
    tries = ((name, b"retouched"), (hashlib.sha256(b"other").hexdigest(), b"other"), (name, b"the throw"))
    statuses = [
        hall.spectator.put(path + name, content=jpeg, headers=as_station(north)).status_code for name, jpeg in tries
    ]
    assert statuses == [409, 409, 200]


def test_guesses_requests_and_streams_are_limited(hall, monkeypatch):
    def login(password):
        return hall.spectator.post("/referee/login", data={"password": password}).status_code

    def join(code):
        return hall.spectator.post("/api/station/join", json={"code": code, "name": "North"}).status_code

    assert [*map(login, "12345"), login(PASSWORD)] == [403] * 5 + [429]
    assert [*map(join, "12345"), join(hall.desk.access.code)] == [403] * 5 + [429]
    hall.now += 31
    assert (login(PASSWORD), join(hall.desk.access.code)) == (303, 200)
    monkeypatch.setattr(hub, "MAX_STREAMS_PER_ADDRESS", 1)
    with hall.spectator.stream("GET", "/api/stream") as first:
        next(lines := first.iter_lines())
        assert hall.browser().get("/api/stream").status_code == 429
        lines.close()
    hall.server.site.costly.take("127.0.0.1", 59)
    assert [hall.spectator.get("/api/players").status_code for _ in range(2)] == [200, 429]
    hall.stop()
    monkeypatch.setattr(guard, "REQUESTS_AT_ONCE", 1)
    hall.start()
    assert [hall.spectator.get("/").status_code for _ in range(2)] == [200, 429]


def test_a_session_ends_by_signing_out_by_a_new_password_and_with_time(hall, monkeypatch):
    first, second = hall.referee(), hall.referee()
    stolen = dict(first.cookies)
    first.post("/referee/logout")
    first.cookies.update(stolen)
    assert (first.get("/referee").status_code, second.get("/referee").status_code) == (401, 200)
    first.cookies.update(dict(second.cookies))
    second.submit("/password", old=PASSWORD, new="another horse")
    assert (first.get("/referee").status_code, second.get("/referee").status_code) == (401, 200)
    monkeypatch.setattr("station.desk.access.SESSION_S", -SESSION_S)
    assert second.get("/referee").status_code == 401
