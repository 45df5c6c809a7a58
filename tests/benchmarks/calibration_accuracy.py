"""How well random rendered rigs are calibrated and their boxes found again.

python tests/benchmarks/calibration_accuracy.py [RIGS [FIRST_SEED]]
"""

import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.rigs import KINDS, disturbed, random_scene

from calibration import RigError, calibrate, find_box
from calibration.advice import SURE_FOV_DEG

GOOD_DEG, GOOD_MM = 1, 2
FOLLOWED_MM = 8  # half a die, as for any tray. A nudged camera's tilt is left for the dice to tell


def grade(error):
    return "good" if error[0] <= GOOD_DEG and error[1] <= GOOD_MM else "WRONG"


def timed(times, function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    times.append(1000 * (time.process_time() - start))
    return result


def trial(seed, times, errors):
    """Yields (what was tried, how it went) for one rig."""
    rng = np.random.default_rng(seed)
    scene = random_scene(rng, KINDS[seed % len(KINDS)])
    empty = scene.photo(seed)
    for task, fov_deg in (("calibrate, no fov", None), ("calibrate", scene.fov_deg)):
        try:
            rig = timed(times[task], calibrate, empty, scene.box.size_mm, fov_deg)
        except RigError:
            outcome = "refused"
        else:
            errors[task].append(error := scene.error(rig, rig.pose))
            outcome = grade(error)
            if fov_deg is None:
                out = abs(rig.lens.fov_deg - scene.fov_deg)
                yield "fov estimate", "refused" if rig.fov_doubt_deg > SURE_FOV_DEG else "WRONG" if out > 3 else "good"
        yield task, outcome
    if outcome != "good":
        return
    for task in ("moved", "moved", "under a hand"):
        moved = disturbed(rng, scene)
        image = moved.photo(seed, dice=5, hand=task == "under a hand")
        pose = timed(times["find_box, box moved"], find_box, image, rig, rig.pose)
        if (rig.lens.shows(rig.outline(moved.pose, steps=8)).reshape(4, 8).sum(axis=1) < 4).any():
            task = "a side out of view"
        if pose:
            errors["find_box"].append(error := moved.error(rig, pose))
            timed(times["find_box, box still"], find_box, image, rig, pose)
        yield task, "refused" if not pose else "good" if error[1] <= FOLLOWED_MM else "WRONG"
    bare = replace(scene, tabletop=replace(scene.tabletop, box=None)).photo(seed)
    yield "box gone", "WRONG" if timed(times["find_box, box gone"], find_box, bare, rig) else "good"


def main(rigs=70, first=0):
    cv2.setNumThreads(1)
    counts, times, errors = defaultdict(Counter), defaultdict(list), defaultdict(list)
    for seed in range(first, first + rigs):
        kind = KINDS[seed % len(KINDS)]
        for task, outcome in trial(seed, times, errors):
            counts[task, kind][outcome] += 1
            counts[task, "ALL"][outcome] += 1
            if outcome == "WRONG" or (outcome == "refused" and task not in ("a side out of view", "fov estimate")):
                print(f"seed {seed} ({kind}): {task}: {outcome}", flush=True)
    for (task, kind), count in sorted(counts.items()):
        if task == "calibrate" or kind == "ALL":
            print(f"{task:20}{kind:17}", *(f"{count[word]:4} {word}" for word in ("good", "refused", "WRONG")))
    for task, values in errors.items():
        (degrees, mm), (high_degrees, high_mm) = np.percentile(values, [50, 95], axis=0)
        print(f"{task:20}median {degrees:.2f} deg, {mm:.2f} mm; 95% within {high_degrees:.2f} deg, {high_mm:.2f} mm")
    for task, values in times.items():
        print(f"{task:20}CPU ms: median {np.median(values):.1f}, 95% within {np.percentile(values, 95):.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
