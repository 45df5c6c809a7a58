"""The CPU time that the watcher takes over a frame in which nothing moves, on the simulator and one thread."""

import sys
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.sitting import Sitting

from hardware.simulator import Scene
from hardware.simulator.physics import Habits
from hardware.simulator.render import Sensor


def timed_frame(sitting):
    """The watcher is given the full picture alone, as by a webcam."""
    frame = sitting.camera.read()
    image, start = np.asarray(frame.image), time.thread_time()
    sitting.watcher.see(image, frame.t)
    return time.thread_time() - start


def still():
    for size, height_mm in (((1640, 1232), 470), ((2304, 1296), 620)):
        for noise, sway in ((2, 0), (8, 0), (2, 0.0006)):
            scene = replace(Scene.overhead(height_mm, size), sensor=Sensor(noise=noise))
            sitting = Sitting("d6", 5, scene, real_reader=True, habits=Habits(20, sway=sway))
            sitting.roll()
            ms = 1000 * np.mean([timed_frame(sitting) for _ in range(100)])
            print(f"{size[0]}x{size[1]}, noise of {noise} levels, sway of {sway * size[0]:.0f} pixels: {ms:.2f} ms")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    still()
