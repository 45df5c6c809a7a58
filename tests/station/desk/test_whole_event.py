"""A 24-player event on real processes, through everything that can go wrong."""

import json
import os
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from support.event import PASSWORD, Browser, eventually

from station.link import client

ROSTER = "Name\n" + "\n".join(f"Player {number}" for number in range(1, 25))
STAGES = {
    "stage_name": ["Heats", "Final"],
    "stage_games": [1, 1],
    "stage_places": ["", 8],
    "stage_table_size": [8, 8],
    "stage_carry": ["", ""],
}


@pytest.fixture
def start(tmp_path):
    running = []

    def run(name, *arguments):
        own = {"DICE_STATION_HOME": str(tmp_path / name), "DICE_STATION_PASSWORD": PASSWORD}
        environment = os.environ | own | {"PYTHONPATH": os.pathsep.join(map(str, Path(__file__).parents[2:4]))}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        running.append(subprocess.Popen([sys.executable, "-m", *arguments], env=environment, **pipes))
        return running[-1]

    yield run
    for process in running:
        process.kill()
        process.communicate()


def roll(stations, count):
    for station in stations:
        print("roll", count, file=station.stdin)
    return [int(station.stdout.readline()) for station in stations]


def kill(process):
    process.kill()
    process.wait()


def test_an_event_runs_to_a_champion_and_its_standings_are_those_of_the_records(start, tmp_path, command):
    desk = start("desk", "station", "desk", "--port", "0")
    welcome = "".join(desk.stdout.readline() for _ in range(5))
    url, port, code = re.search(r"(http://127.0.0.1:(\d+)).*Join code +([\d ]+)", welcome, re.DOTALL).groups()

    def join(name):
        client.join(tmp_path / name, code, name, url)
        return start(name, "support.event_station", name)

    def get(path):
        with suppress(httpx.TransportError):
            return chief.get(f"/api/{path}").json()

    def at(station):
        return next((table for table in reversed(get("tables") or ()) if table["station"] == station), {})

    def rolls(table):
        return sum(link["data"]["type"] == "rolled" for link in get(f"tables/{table}/journal") or ())

    def orders_have_arrived():
        return not any("on its way" in chief.get(f"/tables/{table['id']}").text for table in get("tables"))

    with Browser(url) as chief:
        chief.sign_in().submit("/format", name="Cup", game="twelvz-up", **STAGES)
        chief.submit("/roster", files={"file": ("roster.csv", ROSTER)})
        chief.submit("/draw", stage=0, seed="spring")
        stations = north, middle, south = [join(name) for name in ("North", "Middle", "South")]
        first, second, third = (eventually(lambda name=name: at(name)) for name in ("North", "Middle", "South"))

        # A late entrant takes the seat of a no-show.
        chief.submit("/players/status", player=second["seats"][0], status="no-show")
        eventually(orders_have_arrived)
        roll(stations, 30)
        chief.submit("/players", name="Latecomer", id="late")
        chief.submit("/players/seat", how="seat", player="late", table=second["id"], replacing=second["seats"][0])

        # A dispute stops one table alone, and the referee changes the roll.
        print("dispute", file=north.stdin)
        seen = eventually(lambda: at("North")["disputed"] and at("North")["length"])
        roll([south], 5)
        chief.submit(
            f"/tables/{first['id']}/ruling", decision="change", throw=seen - 1, dice=12, reason="Glare", seen=seen
        )

        # A withdrawal.
        chief.submit("/players/status", player=third["seats"][0], status="withdrawn")
        eventually(lambda: orders_have_arrived() and rolls(third["id"]) == 35)

        # The desk is killed and play goes on. Then a station is killed, with rolls that the desk never had.
        kill(desk)
        assert roll(stations, 20) == [50, 50, 55]
        kill(south)
        start("desk", "station", "desk", "--port", port)
        eventually(lambda: (rolls(first["id"]), rolls(second["id"])) == (50, 50))
        spare = join("Spare")
        move = r'name="station" value="(\w+)"><button[^>]*>Move to Spare'
        chief.submit(
            f"/tables/{third['id']}/station",
            station=re.search(move, chief.get(f"/referee/tables/{third['id']}").text)[1],
        )
        assert roll([spare], 1) == [36]

        # It comes back, and is refused.
        south = start("South", "support.event_station", "South")
        chief.submit(eventually(lambda: re.search(r"/conflicts/\w+", chief.get("/referee").text))[0])
        for station in (north, middle, south, spare):
            print("roll 1000", file=station.stdin)
        eventually(lambda: chief.post("/referee/draw", data={"stage": 1}).status_code == 303)
        eventually(lambda: "Every table has finished" in chief.get("/referee").text)
        chief.submit("/close")
        event, standings = get("event"), get("standings")
        (tmp_path / "event.zip").write_bytes(chief.get("/referee/event.zip").content)

    verified = json.loads(
        command("verify", tmp_path / "event.zip", "--json", "--fingerprint", event["fingerprint"]).out
    )
    assert (verified["faults"], verified["standings"]) == ([], standings)

    zipfile.ZipFile(tmp_path / "event.zip").extractall(tmp_path)
    *heats, final = (
        json.loads(command("score", path, "--json").out)["games"][0] for path in sorted(tmp_path.glob("sheets/*.txt"))
    )

    def points(*games):
        return {player["name"]: player["total"] + player["bonus"] for game in games for player in game["players"]}

    ranked = [line for line in standings if line["rank"]]
    finalists, others, (leaver,) = ranked[:8], ranked[8:23], ranked[23:]
    assert (leaver["id"], leaver["status"]) == (third["seats"][0], "withdrawn")
    assert {line["name"]: line["total"] for line in finalists} == points(final)
    assert {line["name"]: line["total"] for line in ranked} == points(*heats) | points(final)
    assert all(
        [line["total"] for line in part] == sorted((line["total"] for line in part), reverse=True)
        for part in (finalists, others)
    )
    assert min(points(*heats)[line["name"]] for line in finalists) >= others[0]["total"]
    assert (standings[0]["name"], standings[0]["id"]) == (final["winner"], event["champion"])
    assert "Latecomer" in points(*heats) and [line["status"] for line in standings[24:]] == ["no-show"]
    assert "becomes 12" in (tmp_path / "rulings.csv").read_text(encoding="utf-8")
