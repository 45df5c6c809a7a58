"""How soon rolls reach spectators, and whether any is lost or doubled.

    python tests/benchmarks/desk_load.py [--stations 50] [--spectators 200] [--roll-s 3] [--seconds 60]

Three processes share this machine: the desk, the stations (real journals and links, 80 kB of pictures a roll) and the
spectators. Half of those follow the JSON stream of all tables; the rest a table's page, the live page or the hall's.
A roll's delay runs from just before its station writes it until a spectator has received it.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import re
import resource
import statistics
import sys
import tempfile
import time
from bisect import bisect_left
from pathlib import Path
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.event import Browser, desk_process, eventually

from station.desk.demo import SimulatedTable
from station.journal import Journal
from station.link import client
from station.link.uplink import Uplink

ENTRY = re.compile(rb'"table":"(\w+)","seq":(\d+)')
SHOWN = re.compile(rb'data-at=\\"(\w+):(\d+)')
STAGE = {"stage_name": "Heats", "stage_games": 3, "stage_places": " ", "stage_table_size": 8, "stage_carry": "no"}


def with_pictures(journal, sheet, roll):
    picture, *moments = (journal.evidence.add(sheet, random.randbytes(size)) for size in (60_000, 10_000, 10_000))
    return roll.model_copy(update={"picture": picture, "moments": tuple(moments)})


def spectate(port, paths, pipe):
    """Answers with what each spectator received, and when."""

    async def follow(path, chunks):
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 24)
        writer.write(f"GET {path} HTTP/1.0\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n".encode())
        while True:
            message = await reader.readuntil(b"\n\n")
            chunks.append((time.monotonic(), message))

    async def run():
        received = [[] for _ in paths]
        tasks = list(map(asyncio.create_task, map(follow, paths, received)))
        while not all(len(chunks) > 1 for chunks in received):
            await asyncio.sleep(0.1)
        pipe.send("listening")
        await asyncio.to_thread(pipe.recv)
        assert not any(task.done() for task in tasks), "a stream was cut"
        return received

    pipe.send(asyncio.run(run()))


def delays(path, chunks, written):
    """Each roll's delay to one spectator, and how many rolls never came or came twice."""
    streams, heard = path == "/api/stream", {}
    for when, message in chunks:
        for table, seq in (ENTRY if streams else SHOWN).findall(message):
            heard.setdefault(table.decode(), []).append((int(seq), when))
    found, lost = [], 0
    doubled = sum(len(each) - len({seq for seq, _ in each}) for each in heard.values()) if streams else 0
    for (table, seq), began in written.items():
        if not path.startswith("/tables/") or path.endswith(table):
            shown = heard.get(table, [])
            index = bisect_left(shown, (seq,))  # a page may show two rolls at once
            if index < len(shown) and (shown[index][0] == seq or not streams):
                found.append(shown[index][1] - began)
            else:
                lost += 1
    return found, lost, doubled


def main(options, folder, desk, url, code):
    chief = Browser(url).sign_in()
    chief.submit("/format", name="Load", game="twelvz-up", **STAGE)
    chief.submit("/roster", files={"file": ("r.csv", "\n".join(f"Player {n}" for n in range(8 * options.stations)))})
    chief.submit("/draw", stage=0)
    ids = [table["id"] for table in chief.get("/api/tables").json()]
    kinds = ["/api/stream"] * 10 + ["/tables/"] * 6 + ["/"] * 3 + ["/hall"]
    paths = [kinds[n % 20] + (kinds[n % 20] == "/tables/") * random.choice(ids) for n in range(options.spectators)]

    tables = []
    for number in range(options.stations):
        journal = Journal(folder / f"station-{number}")
        uplink = Uplink(journal, client.join(journal.folder, code, f"Station {number}", url))
        uplink.start()
        tables.append(SimulatedTable(uplink, number, with_pictures))
    eventually(
        lambda: sum(bool(table.uplink.apply() or table.uplink.membership.table) for table in tables) == len(ids), 300
    )
    pipe, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(
        target=spectate, args=(urlsplit(url).port, paths, theirs), daemon=True
    ).start()
    pipe.recv()

    written, start, cpu = {}, time.monotonic(), cpu_seconds(desk.pid)
    rolls = round(options.seconds / options.roll_s)
    for at, number in sorted((random.uniform(0, options.seconds), n) for n in range(len(tables)) for _ in range(rolls)):
        time.sleep(max(0, start + at - time.monotonic()))
        began = time.monotonic()
        sheet = tables[number].play()
        written[sheet.id, sheet.seq] = began
    took, cpu = time.monotonic() - start, cpu_seconds(desk.pid) - cpu
    entries = sum(table.sheet.seq for table in tables)
    eventually(lambda: sum(table["length"] for table in chief.get("/api/tables").json()) == entries, 120)
    time.sleep(5)
    pipe.send("stop")
    received = pipe.recv()
    for table in tables:
        table.uplink.close()

    stored = {key: [link["hash"] for link in chief.get(f"/api/tables/{key}/journal").json()] for key in ids}
    equal = sum(stored[table.sheet.id] == [link.hash for link in table.sheet.links] for table in tables)
    pictures = len(list(folder.glob("desk/pictures/*/*.jpg")))
    print(
        f"{len(written)} rolls in {took:.0f} s; the desk used {cpu / took:.0%} of a core; load {os.getloadavg()[0]:.1f}"
    )
    print(f"journals equal to the desk's: {equal} of {len(tables)}; pictures: {pictures} of {3 * len(written)}")
    results = [(path, *delays(path, chunks, written)) for path, chunks in zip(paths, received, strict=True)]
    for kind in (*dict.fromkeys(kinds), "all"):
        theirs = [each for each in results if kind in ("all", re.sub(r"(?<=/tables/).*", "", each[0]))]
        every = [delay for _, found, *_ in theirs for delay in found]
        cuts = statistics.quantiles(every, n=100)
        report = {"spectators": len(theirs), "median_s": round(cuts[49], 3), "p95_s": round(cuts[94], 3)}
        report["within_0.5_s"] = round(statistics.fmean(delay <= 0.5 for delay in every), 4)
        print(
            kind,
            json.dumps(report | {"lost": sum(each[2] for each in theirs), "doubled": sum(each[3] for each in theirs)}),
        )


def cpu_seconds(pid):
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for flag, default in (("--stations", 50), ("--spectators", 200), ("--roll-s", 3.0), ("--seconds", 60)):
        parser.add_argument(flag, type=type(default), default=default)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, desk_process(scratch) as running:
        main(options, Path(scratch), *running)
