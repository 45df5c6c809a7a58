"""`dice-station`, but `watch --json` takes 15 times as long over its work, and misses frames as it would live.

python tests/benchmarks/following_slowly.py watch VIDEO --die d6 --expect 5 [--rig RIG] --json

Each line's `t` is when the slowed machine would have had it ready. The work is all that the station's camera
thread does: following, the live picture, and cutting and encoding each throw's pictures. Decoding and drawing, which
have other cores on a Pi, are left out.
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
from station.play.pictures import Crop, Preview, cropped, encode
from vision.follow import Notice, Watcher

SLOWER = 15


def watch(video, watcher):
    free_at, preview, area = 0.0, Preview(), Crop.of_play(watcher.rig)
    for frame, following in pairwise(chain(VideoCamera(video), [None])):
        if following and following.t <= free_at:
            continue  # a newer frame will be waiting
        start = time.thread_time()
        sightings = watcher.see(frame.image, frame.t) + ([] if following else watcher.finish())
        throws = [sighting for sighting in sightings if not isinstance(sighting, Notice)]
        for throw in throws:
            for picture in (cropped(throw.picture, throw.reading, area)[0], *throw.moments):
                encode(picture)
        told_at = max(free_at, frame.t) + SLOWER * (time.thread_time() - start)
        preview.of(frame.image, frame.t, area)
        free_at = max(free_at, frame.t) + SLOWER * (time.thread_time() - start)
        for throw in throws:
            print(json.dumps(throw.as_json() | {"t": round(told_at, 2)}))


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
