"""Events for tests: as plain values, and on a desk that is really served."""

import os
import random
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx

from station.desk.demo import SimulatedTable
from station.desk.desk import Desk
from station.desk.web.server import Server
from station.journal import Attested, Filled, Journal, Rolled
from station.link import client
from station.link.uplink import Uplink
from station.tournament import acts, registration, seating, shown
from station.tournament.plan import Plan, Stage
from station.tournament.roster import Entrant
from station.tournament.state import Tournament

PASSWORD = "correct horse"


def plan(final=4, table_size=8, games=1, **more):
    stages = Stage(name="Heats", table_size=table_size, games=games), Stage(name="Final", places=final)
    return Plan(**{"name": "Test Cup", "stages": stages} | more)


def entrants(players):
    """A number of players, or each one's name, or name and club."""
    named = [f"Player {n}" for n in range(1, players + 1)] if type(players) is int else players
    return [Entrant(each) if type(each) is str else Entrant(each[0], club=each[1]) for each in named]


def entered(players=8, **format):
    state = Tournament.open(acts.EventOpened(id="cup", date="2026-01-01", plan=plan(**format)))
    return state.after(*registration.enter(state, entrants(players)))


def draw_next(state):
    return state.after(*seating.draw_stage(state, state.event.stage + 1, "seed"))


def drawn(players=8, **format):
    return draw_next(entered(players, **format))


def play(state, table, moves=10_000, dice=None, seed=0):
    """Plays on at a table, and attests it if it finishes. `dice(due)` chooses a roll, or leaves it to chance."""
    sheet, chance = state.sheets[table.id], random.Random(f"{seed} {table.stage} {table.number}")
    while (due := sheet.match.waiting) and (moves := moves - 1) >= 0:
        roll = (dice and dice(due)) or tuple(chance.randint(1, sheet.match.setup.card.FACES) for _ in range(due.dice))
        sheet = sheet.after(Filled(box=next(iter(due.choices))) if due.choices else Rolled(dice=roll, source="camera"))
    return state.with_sheet(sheet.after(Attested(by="Checker")) if sheet.match.finished else sheet)


def play_stage(state, **how):
    for table in state.tables:
        state = play(state, table, **how)
    return state


def by_number(due):
    """Player N always rolls N, so the higher number wins."""
    return (int(due.player.split()[-1]),)


def key(state, name):
    return next(player.id for player in state.event.players.values() if player.name == name)


def eventually(condition, patience_s=60):
    """Waits for another thread or process. The limit only ends a test that has failed."""
    deadline = time.monotonic() + patience_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


class Browser(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, trust_env=False, verify=False, timeout=60)

    def sign_in(self, name="Chief"):
        assert self.post("/referee/login", data={"name": name, "password": PASSWORD}).status_code == 303
        self.headers["X-CSRF-Token"] = re.search(r'name="csrf" value="([^"]+)"', self.get("/referee/desk").text)[1]
        return self

    def submit(self, path, files=None, **fields):
        """Goes ahead, whatever the desk would ask."""
        response = self.post(f"/referee{path}", data={"asked": "yes"} | fields, files=files)
        assert response.status_code == 303, response.text

    def question(self, path, files=None, **fields):
        """What the desk asks before it does this."""
        response = self.post(f"/referee{path}", data=fields, files=files)
        assert response.status_code == 409 and "question" in response.json(), response.text
        return response.json()["detail"]


class Hall:
    """A desk on a free port of this machine, and whoever a test brings to it."""

    def __init__(self, folder, parts):
        self.folder, self.parts, self.now, self.port, self.server = folder, parts, 0.0, 0, None
        self.start()
        self.desk.access.set_password(PASSWORD)
        self.spectator = self.browser()

    def start(self):
        self.desk = Desk(self.folder / "desk", clock=lambda: self.now)
        self.server = Server(self.desk, "127.0.0.1", self.port)
        self.port, self.url = self.server.port, self.server.site.own_url
        self.server.start()

    def stop(self):
        if self.server:
            self.server.stop()
            self.desk.close()
        self.server = None

    @property
    def state(self):
        return self.desk.state

    def browser(self):
        return self.parts.enter_context(Browser(self.url))

    def referee(self):
        return self.browser().sign_in()

    def open(self, players=4, **format):
        self.desk.open(plan(**format))
        self.desk.decide(lambda state: registration.enter(state, entrants(players)))
        self.desk.decide(lambda state: seating.draw_stage(state, 0, "seed"))

    def play(self, tables=None, **how):
        """Plays on at these tables, or all of the stage's, and brings the results in as a USB stick would."""
        state = self.state
        tables = state.tables if tables is None else tables
        self.desk.carry_in(
            {each.id: list(play(state, each, **how).sheets[each.id].links) for each in tables}, "a stick"
        )

    def draw_next(self):
        self.desk.decide(lambda state: seating.draw_stage(state, state.event.stage + 1, "seed"))

    def mark(self, name, status, reason=""):
        self.desk.decide(lambda state: seating.mark(state, key(state, name), status, reason))

    def member(self, name):
        """The lasting id of a player of the present event."""
        return self.desk.club.members.of_event(self.state.event.id)[key(self.state, name)]

    def paper(self, table, rolls):
        """The fields of the paper form, with each named player's rolls."""
        sheet = shown.expected(self.state, table)
        typed = {f"numbers-{sheet.match.seating.index(name)}": " ".join(map(str, each)) for name, each in rolls.items()}
        return typed | {"seen": sheet.seq, "starter": sheet.match.seating[0]}

    def station(self, name, picture=None):
        """A joined station that talks to the desk only when told to, by `sync`."""
        journal = self.parts.enter_context(Journal(self.folder / name))
        uplink = Uplink(journal, client.join(journal.folder, self.desk.access.code, name, self.url))
        self.parts.callback(uplink.close)
        return sync(SimulatedTable(uplink, sum(map(ord, name)), picture))


def sync(table):
    for _ in range(3):
        table.uplink.sync()
        table.uplink.apply()
    while table.uplink.pictures_waiting and not table.uplink.trouble:
        table.uplink.sync(report=False)
    return table


def play_on(table, moves=10_000):
    while moves and table.play():
        moves -= 1
    return table


@contextmanager
def hall_in(folder):
    with ExitStack() as parts:
        hall = Hall(folder, parts)
        parts.callback(hall.stop)
        yield hall


@contextmanager
def desk_process(folder):
    """`dice-station desk`, with its address and its join code."""
    environment = os.environ | {"DICE_STATION_HOME": str(folder), "DICE_STATION_PASSWORD": PASSWORD}
    command = [sys.executable, "-m", "station", "desk", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as desk:
        try:
            welcome = "".join(desk.stdout.readline() for _ in range(5))
            yield desk, *re.search(r"(http://127.0.0.1:\d+).*Join code +([\d ]+)", welcome, re.DOTALL).groups()
        finally:
            desk.kill()
