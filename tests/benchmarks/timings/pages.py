"""Each page and JSON route of a desk, of a station that shares itself, and of the phone's camera, over loopback."""

import gc
import random
import re
import time
from contextlib import closing
from unittest import mock

import cv2
import httpx
from benchmarks.timings.inputs import SCENE, Timing, pictured, require
from fastapi.routing import iter_route_contexts
from support.app import DOWN, UP
from support.cameras import Sender, on_loopback
from support.event import hall_in, play_on, sync
from support.gallery import LONG_NAMES, play_until
from support.phones import Phone, meanwhile, scan, sharing_app
from support.ports import free_port

from hardware.camera import phone as camera
from station.remote.camera.server import CameraServer
from station.tournament import disputes

OF_A_STATION = "/sheet", "/api/sheet", "/overlay", "/players", "/api/players", "/dice"  # the desk's, over its journal
FORMATS = {"standings": ("csv", "pdf"), "seasons": ("csv", "pdf", "json"), "sheets": ("csv", "pdf", "record", "json")}


def routes_of(app):
    """All but the referee's forms."""
    every = (f"{method} {route.path}" for route in iter_route_contexts(app.routes) for method in route.methods or ())
    return [route for route in every if not route.startswith(("HEAD", "POST /referee"))]


def timed(call):
    """With no collection of garbage, which would charge one route for this whole process."""
    gc.disable()
    began = time.process_time()
    response, seconds = call(), time.process_time() - began
    gc.enable()
    response.raise_for_status()
    return seconds


def pages(inputs):
    desk, station = dict(at_a_desk(inputs)), {}
    with sharing_app(folder=inputs.copy_of(inputs.home)) as user:
        station |= at_a_station(user)
        require(
            "routes", routes_of(user.app.tournament.host.server.app), (row.split(" as ")[0] for row in desk | station)
        )
    station["POST /frame"] = frame()
    groups = {"routes of the desk": desk, "routes of a station": station}
    return [Timing(f"`{row}`", seconds, group=group) for group in groups for row, seconds in groups[group].items()]


def at_a_desk(inputs):
    """Each is fetched once to load its template, and timed after a further roll, so that no cache has the answer."""
    with hall_in(inputs.copy_of(inputs.club)) as hall:
        chief, north = hall.referee(), hall.station("North", pictured)
        hall.play([table for table in hall.state.tables if table.id != north.sheet.id], moves=40)
        sync(play_on(north, 10))
        table, earlier = north.sheet.id, next(iter(hall.desk.club.events.values()))
        hall.desk._conflicts.add(table, "North", "refused", north.sheet.links[-3:])
        throw = disputes.throws(north.sheet)[-1]
        names = {"table": table, "name": north.sheet.entry(throw.seq).picture, "member": "M1", "weight": "bold"}
        names |= {"season": next(iter(hall.desk.club.seasons)), "conflict": next(iter(hall.desk.conflicts))}
        queries = {
            "/referee/player": {"id": next(iter(hall.state.event.players))},
            "/referee/season": {"id": names["season"]},
            "/referee/tables/{table}/ruling": {"throw": throw.seq, "decision": "change", "dice": 7},
        }
        station = hall.browser()
        station.headers["Authorization"] = f"Bearer {north.uplink.membership.token}"
        for route in routes_of(hall.server.app):
            method, path = route.split()
            if method != "GET" or path in ("/api/stream", "/sheet", "/api/sheet"):
                continue
            client = chief if path.startswith("/referee") and "login" not in path else hall.spectator
            client = station if path.startswith("/api/station") else client
            names_here = names | {"event": earlier.id, "table": earlier.tables[0]} if "{event}" in path else names
            for format in next((FORMATS[kind] for kind in FORMATS if f"/export/{kind}" in path), [""]):
                request = client.build_request(
                    method, path.format(**names_here, format=format), params=queries.get(path)
                )
                client.send(request)
                play_on(north, 1).uplink.sync()
                hall.now += 2  # for the limit on exports
                yield route + (format and f" as {format}"), timed(lambda client=client, ask=request: client.send(ask))
        yield "GET /api/stream", timed(lambda: whole_stream(hall))
        yield from station_writes(hall, north)


def whole_stream(hall):
    """A spectator catches up from the start of the event."""
    last = f"id: {hall.desk.store.cursor()}"
    with hall.spectator.stream("GET", "/api/stream?after=0") as response:
        assert last in response.iter_lines()
    return response


def station_writes(hall, north):
    """Whatever a real station posts as it joins, and as it sends a roll."""
    found, send = {}, httpx.Client.send

    def timed_send(client, request, **how):
        began = time.process_time()
        response = send(client, request, **how)
        path = re.sub(r"[0-9a-f]{64}", "{name}", request.url.path.replace(north.sheet.id, "{table}"))
        if request.method != "GET":
            found[f"{request.method} {path}"] = time.process_time() - began
        return response

    with mock.patch.object(httpx.Client, "send", timed_send):
        hall.station("South")
        sync(play_on(north, 1))
    return found.items()


def at_a_station(user):
    phone, chance, user.photographs = Phone(user, scan(user)), random.Random(1), True
    user.app.stack.clear()
    with closing(phone):
        user.choose("Just roll")
        user.press(UP, UP, UP)
        user.throw(3, 1, 4, 1, 5)
        yield "GET /api/roll", timed(lambda: phone.get("/api/roll"))
        user.start("yardzee", LONG_NAMES[:4])
        play_until(user, chance, lambda: user.match.waiting.round == 7)
        user.throw(1, 2, 3, 4, 6)
        picture = user.session.sheet.entry(user.session.sheet.seq).picture
        queries = {"/api/remote/turn": {"player": LONG_NAMES[0], "turn": 1}}
        remote = (f"/api/remote/{path}" for path in ("table", "turn", "uncounted", "pictures/{name}"))
        for path in ("/remote", "/roll", *remote, *OF_A_STATION):
            request = phone.build_request("GET", path.format(name=picture), params=queries.get(path))
            phone.send(request)
            user.press(DOWN)
            yield f"GET {path}", timed(lambda request=request: phone.send(request))
        tap = phone.tap("undo")
        yield "POST /api/remote/table", timed(lambda: meanwhile(user, tap)[0])


def frame():
    jpeg = cv2.imencode(".jpg", SCENE.picture())[1].tobytes()
    with on_loopback(), closing(CameraServer(camera.Phone(), free_port(), 20)) as server, Sender(server.url) as page:
        page.send_picture(jpeg)
        return timed(lambda: page.send_picture(jpeg))
