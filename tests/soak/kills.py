"""Kills the station in simulated play, and checks that the journal opens and holds every roll that was shown.

Half of the kills come at any moment, and half within milliseconds of the start of a write.

PYTHONPATH=tests python tests/soak/kills.py [KILLS]
"""

import json
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import cv2
from support.app import CONFIRM, running_app

import station.play.throw_detector  # noqa: F401 (loaded once, before the forks)
from hardware.simulator import SimulatedCamera
from station.journal import Journal
from station.play.simulated_player import SimulatedPlayer
from station.ui.launch import CameraSource, simulator

cv2.setNumThreads(0)
RIG = simulator(0, real_time=False).rig


def play(folder, seed, pipe):
    """Resume or start a game, and report each write as it begins and each sheet as it is shown."""

    def tell(*words):
        os.write(pipe, json.dumps(words).encode() + b"\n")

    camera = SimulatedCamera(seed=seed, fps=8)
    with running_app(
        folder, source=CameraSource(camera, RIG, SimulatedPlayer(camera, seed, automatic=True)), synced=True
    ) as user:
        journal, append, show = user.app.journal, user.app.journal.append, user.window.show

        def told_append(*arguments):
            tell("writing")
            return append(*arguments)

        def told_show(canvas):
            show(canvas)
            if table := user.session:
                tell("shown", table.sheet.id, table.sheet.seq, table.sheet.links[-1].hash)

        journal.append, user.window.show = told_append, told_show
        while True:
            if not user.session and (sheet := journal.unfinished()):
                user.app.take_up(sheet, resumed=True)
                user.press(CONFIRM)
            elif not user.session or user.match.finished:
                user.start(("twelvz-up", "yardzee")[len(journal) % 2], ("Red", "Blue"), roll_off=True)
            user.app.feed.take(camera.read())
            user.step(after=0.125)


def kill_once(folder, seed):
    """Gives what was shown last, and whether the kill fell between the start of a write and its showing."""
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            play(folder, seed, write)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(write)
    chance, told = random.Random(seed), []
    with os.fdopen(read) as lines:
        for line in lines:
            told.append(json.loads(line))
            if told[-1] == ["writing"]:
                break
        time.sleep(chance.uniform(0, 0.006) if seed % 2 else chance.uniform(0, 0.5))
        os.kill(child, signal.SIGKILL)
        told += map(json.loads, lines)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL, "the station crashed"
    return next(words[1:] for words in reversed(told) if words[0] == "shown"), told[-1] == ["writing"]


kills = int(sys.argv[1]) if sys.argv[1:] else 200
lost = repaired = in_a_write = 0
with tempfile.TemporaryDirectory() as name:
    for seed in range(kills):
        (match, seq, digest), writing = kill_once(Path(name), seed)
        with Journal(Path(name), write=False) as journal:  # read only, so the next start meets the files as they lie
            journal.check()
            links, entries = journal.sheet(match).links, sum(journal.lengths().values())
            lost += len(links) < seq or links[seq - 1].hash != digest
            repaired += bool(journal.take_notices())
            in_a_write += writing
print(f"{kills} kills, {in_a_write} between a write's start and its showing; {entries} entries in the end")
print(f"kills that lost something shown: {lost}; that left the journal damaged: {repaired}")
sys.exit(bool(lost or repaired))
