"""`dice-station`, but `watch --json` takes 15 times as long over its work, and misses frames as it would live.

python tests/benchmarks/following_slowly.py watch VIDEO --die d6 --expect 5 [--rig RIG] --json

Each line's `t` is when the slowed machine would have had it ready. Decoding the video is not counted as work.
"""

import argparse
import json
import sys
import time
from itertools import chain, pairwise
from pathlib import Path

import cv2

from calibration import Rig
from hardware.camera.video import VideoCamera
from station.cli import main
from vision.follow import Notice, Watcher

SLOWER = 15


def watch(video, watcher):
    free_at = 0.0
    for frame, following in pairwise(chain(VideoCamera(video), [None])):
        if following and following.t <= free_at:
            continue  # a newer frame will be waiting
        start = time.thread_time()
        sightings = watcher.see(frame.image, frame.t) + ([] if following else watcher.finish())
        free_at = max(free_at, frame.t) + SLOWER * (time.thread_time() - start)
        for sighting in sightings:
            if not isinstance(sighting, Notice):
                print(json.dumps(sighting.as_json() | {"t": round(free_at, 2)}))


if __name__ == "__main__":
    if sys.argv[1:2] != ["watch"]:
        sys.exit(main())
    parser = argparse.ArgumentParser()
    parser.add_argument("video", type=Path)
    parser.add_argument("--die")
    parser.add_argument("--expect", type=int)
    parser.add_argument("--rig", type=Rig.load)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(sys.argv[2:])
    cv2.setNumThreads(1)
    watch(options.video, Watcher(options.die, options.expect, options.rig))
