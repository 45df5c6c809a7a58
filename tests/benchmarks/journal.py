"""The journal's speed with 10,000 stored games, and a write-ahead log cut at every byte.

    PYTHONPATH=tests python tests/benchmarks/journal.py [speed] [cuts]

`cuts` opens tens of thousands of journals, so point TMPDIR at a folder in memory.
"""

import random
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from support.games import opened, random_play, sheet_of
from support.power_cut import CutLog

from station.insights.fairness import check_dice
from station.insights.history import careers
from station.journal import Changed, Journal, Sheet
from station.journal.database import Database


@contextmanager
def timed(what, times=1):
    began = time.process_time()
    yield
    print(f"{what}: {1000 * (time.process_time() - began) / times:.1f} ms of CPU")


def stock(folder, games):
    """Two-player games, of which the last is played and the others are its rows under other ids."""
    rng, sheet = random.Random(1), sheet_of()
    while sheet.match.waiting:
        sheet = sheet.after(random_play(sheet, rng))
    folder.mkdir()
    with closing(Database(folder / "journal.sqlite", write=True)) as database, database.transaction():
        database.save(sheet)
        for number in range(1, games):
            name = f"{rng.getrandbits(48):012x}"
            copy = "SELECT ?, seq, at, data, hash, version FROM entries WHERE match = 'test'"
            database.rows(f"INSERT INTO entries {copy}", name)
            copy = "SELECT ?, ?, length, resumable, event, listing, outcomes, tallies FROM matches WHERE id = 'test'"
            database.rows(f"INSERT INTO matches {copy}", name, -number)
    Journal(folder).close()  # makes the backup


def speed(folder, games=10_000):
    stock(folder := folder / "home", games)
    print(f"{games} games: {(folder / 'journal.sqlite').stat().st_size / 1e6:.0f} MB, and as much for the backup")
    rng = random.Random(2)
    with Journal(folder) as journal:
        sheet = journal.start(opened(players=tuple("ABCDEFGH"), games=3))
        with timed("a roll of an eight-player match", times=380):
            for _ in range(380):
                sheet = journal.append(sheet.id, random_play(sheet, rng))
    with timed("opening and resuming that match at its 380th roll"):
        journal = Journal(folder)
        resumed = journal.unfinished()
    with journal:
        assert resumed == Sheet.fold(sheet.links)
        with timed("changing its first roll"):
            journal.append(sheet.id, Changed(target=2, dice=sheet.entry(2).dice))
        with timed("a page of history"):
            journal.listings(20)
        with timed("every player's history and every die's check"):
            careers(journal.outcomes()), check_dice(journal.tallies())
        with timed("checking and comparing both files"):
            journal.check()


def cuts(folder):
    log = CutLog(folder, (4, 11))
    wrong = sum(log.opened_sheet(length, write=False) != log.true_sheet(length) for length in range(len(log.log) + 1))
    print(f"a log of two rolls cut at each of its {len(log.log)} bytes: {wrong} not the last whole commit")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["speed", "cuts"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"speed": speed, "cuts": cuts}[name](Path(scratch))
