"""What following play costs, on the simulator with the real reader and one thread.

python tests/benchmarks/following_cost.py still|slow|hour

still   the CPU time of a frame in which nothing moves
slow    the delay from rest to verdict when all the watcher's work takes ten times as long, and frames are dropped
hour    memory over an hour of play
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.sitting import Sitting

from hardware.render import Sensor
from hardware.simulator import Scene

SLOWER = 10


def timed_frame(sitting):
    frame = sitting.camera.read()
    start = time.thread_time()
    sightings = sitting.watcher.see(frame.image, frame.t)
    return frame.t, time.thread_time() - start, sightings


def still():
    for size, height_mm in (((1640, 1232), 470), ((2304, 1296), 620)):
        for noise in (2, 8):
            scene = replace(Scene.overhead(height_mm, size), sensor=Sensor(noise=noise))
            sitting = Sitting("d6", 5, scene, fps=20, real_reader=True)
            sitting.roll()
            ms = 1000 * np.mean([timed_frame(sitting)[1] for _ in range(500)])
            print(f"{size[0]}x{size[1]}, noise of {noise} levels: {ms:.2f} ms")


def slow(throws=20):
    for die, count in (("d12", 1), ("d6", 5)):
        sitting, delays, right = Sitting(die, count, Scene.overhead(size=(1640, 1232)), fps=20, real_reader=True), [], 0
        for throw in range(throws):
            truth, seen = sitting.player.roll(die, count, at_once=throw % 4 == 0, by_hand=throw % 3 == 0), []
            while sitting.camera.busy or (not seen and sitting.camera.moment.t < truth.t + 3):
                t, seconds, sightings = timed_frame(sitting)
                sitting.camera.skip(SLOWER * seconds)
                seen += [(t + SLOWER * seconds - truth.t, each) for each in sightings if hasattr(each, "reading")]
            delays += [delay for delay, _ in seen]
            right += [tuple(sorted(getattr(each, "values", ()))) for _, each in seen] == [truth.values]
        print(f"{count} {die}: median {np.median(delays):.2f} s, worst {max(delays):.2f} s; {right}/{throws} right")


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def hour():
    """At a match's pace, a roll every nine seconds."""
    sitting = Sitting("d12", 1, Scene(), fps=8, real_reader=True)
    for minute in range(10, 61, 10):
        while (start := sitting.player.t) < 60 * minute:
            sitting.player.roll("d12", 1)
            if int(start / 9) % 3 == 0:
                sitting.player.fidget()
            sitting.player.wait(max(0, start + 9 - sitting.player.t))
            sitting.watch()
        print(f"after {minute} minutes: {resident_mb():.0f} MB", flush=True)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    {"still": still, "slow": slow, "hour": hour}.get(sys.argv[-1], lambda: sys.exit(__doc__))()
