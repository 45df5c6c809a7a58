"""How long a press takes to show, and how much memory the station needs in play.

PYTHONPATH=tests python tests/benchmarks/responsiveness.py [presses] [memory]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import numpy as np
import support.app
from support.app import CONFIRM, UNDO, UP, running_app
from support.gallery import LONG_NAMES, walk

from hardware.buttons import Press
from station.ui.loop import POLL_S, _warm_up
from station.ui.toolkit.menu import Dialog

# Runs `play` for so many seconds, and prints its peak memory.
PROBE = """
import os, resource, sys, time
from station.cli import main
from station.ui.toolkit.window import Window
from station.play.simulated_player import SimulatedPlayer
show, make, ends = Window.show, SimulatedPlayer.__init__, time.monotonic() + float(sys.argv[1])
def shown(*arguments):
    show(*arguments)
    if time.monotonic() > ends:
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, flush=True)
        os._exit(0)
Window.show, SimulatedPlayer.__init__ = shown, lambda self, camera, seed, _: make(self, camera, seed, True)
Window.__init__.__defaults__ = ((1920, 1080), False)
main(["play", *sys.argv[2:]])
"""


def presses(folder):
    """Every press of the walk through all screens, then 380 rolls entered in an eight-player match, and undoing.

    Every screen is read aloud, the phones are kept up to date, and pictures are as large as a camera's.
    """
    _warm_up()
    grain = np.random.default_rng(1).normal(90, 6, (1000, 1300, 3)).astype(np.uint8)
    support.app.felt = lambda: grain
    for size in ((800, 480), (1920, 1080), (720, 1280)):
        with running_app(folder / str(size), size, synced=True) as user:
            costs = time_presses(user)
            user.app.devices.say, user.app.invite_phones = (
                lambda text: None,
                lambda: user.top.open(Dialog("Phones", "")),
            )
            user.app.change_settings({"sound.by_ear": True, "play.odds": True})
            user.app.tournament.share = True
            user.app.journal._storage.main.connection.execute("PRAGMA synchronous = OFF")
            list(walk(user, LONG_NAMES))
            user.app.journal._storage.main.connection.execute("PRAGMA synchronous = FULL")
            user.app.feed.frame = None
            user.start(players=LONG_NAMES, games=3)
            for roll in range(380):
                user.press(*[UP] * (roll % 7 == 0), CONFIRM)
            user.press(UNDO, UNDO)
        cpu, wall = (sorted(1000 * cost[kind] for cost in costs) for kind in (0, 1))
        print(
            f"{size}: {len(costs)} presses, CPU median {statistics.median(cpu):.1f} ms,"
            f" 99% {cpu[len(cpu) * 99 // 100]:.1f},"
            f" worst {cpu[-1]:.1f} (on {max(costs)[2]}); wall median {statistics.median(wall):.1f},"
            f" 99% {wall[len(wall) * 99 // 100]:.1f};"
            f" a key waits up to {1000 * POLL_S:.0f} more"
        )


def time_presses(user):
    """From each press to its picture. The phones are told after that."""
    costs, step, show, shown = [], user.loop.step, user.window.show, []

    def clocks():
        return time.thread_time(), time.perf_counter()

    def timed(now, *inputs):
        (cpu, wall), screen = clocks(), type(user.top).__name__
        shown.clear()
        step(now, *inputs)
        if len(inputs) == 1 and isinstance(inputs[0], Press):
            costs.append((shown[0][0] - cpu, shown[0][1] - wall, screen))

    user.loop.step, user.window.show = timed, lambda canvas: (show(canvas), shown.append(clocks()))
    return costs


def memory(folder):
    options = "--camera", "sim", "--game", "yardzee", "--players", "A,B"
    environment = os.environ | {"DICE_STATION_HOME": str(folder)}
    peak = float(subprocess.check_output([sys.executable, "-c", PROBE, "90", *options], env=environment))
    print(f"90 s of simulated YARDzee at 1920x1080, simulator included: {peak:.0f} MB at most")


for part in (presses, memory):
    if part.__name__ in sys.argv or not sys.argv[1:]:
        with tempfile.TemporaryDirectory() as name:
            part(Path(name))
