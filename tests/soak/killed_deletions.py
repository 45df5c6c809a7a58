"""Kills the deletion of a player at random, restarts, and searches every byte of the data folder for them.

PYTHONPATH=tests python tests/soak/killed_deletions.py [KILLS [GAMES]]
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from station.journal import Journal, Opened, Rolled

NAME = "Zebedee"
kills, games = map(int, (*sys.argv[1:], *("100", "40")[len(sys.argv) - 1 :]))
chance, outcomes = random.Random(0), Counter()


def fill(folder):
    with Journal(folder) as journal:
        journal.save_player(NAME)
        journal.keep_people(journal.people.with_looks_for([NAME, "Bob"]))
        for number in range(games):
            sheet = journal.start(
                Opened(game="twelvz-up", players=(NAME, "Bob")[: 1 + bool(number % 4)], roll_off=False)
            )
            pictures = [journal.evidence.add(sheet, f"{NAME}'s throw {at}".encode()) for at in range(2)]
            journal.extend(sheet.id, [Rolled(dice=(3,), source="camera", picture=picture) for picture in pictures])


def delete(folder, seconds):
    """Gives how long it ran."""
    if not (child := os.fork()):
        Journal(folder).forget_player(NAME)
        os._exit(0)
    began = time.monotonic()
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return time.monotonic() - began


with tempfile.TemporaryDirectory() as scratch:
    fill(full := Path(scratch, "full"))
    whole_s = delete(shutil.copytree(full, Path(scratch, "timed")), None)
    for number in range(kills):
        delete(folder := shutil.copytree(full, Path(scratch, str(number))), chance.uniform(0, whole_s))
        interrupted = (folder / "unfinished.json").exists()
        if interrupted and chance.random() < 0.5:  # the restart is killed too
            delete(folder, chance.uniform(0, whole_s / 2))
        with Journal(folder) as journal:
            begun = NAME not in journal.players()
            assert len(journal) == (games - len(range(0, games, 4)) if begun else games)
        files = (path for path in folder.rglob("*") if path.is_file())
        assert not begun or not [path for path in files if NAME.lower().encode() in path.read_bytes().lower()], number
        outcomes["finished by the restart" if interrupted else "finished" if begun else "not begun"] += 1
        shutil.rmtree(folder)
print(dict(outcomes))
