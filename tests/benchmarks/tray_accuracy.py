"""How well rigs are made from four throws of five d6, on random rendered trays, tables and lawns.

python tests/benchmarks/tray_accuracy.py [RIGS [FIRST_SEED]]

The outline's error is the furthest that it lies from the true one, on the true floor, wherever the picture shows it.
A rig that misses is "flagged" if it was refused, its own doubt covers its tilt, or its outline is said to be unsure.
"""

import sys
from collections import Counter, defaultdict
from typing import NamedTuple

import cv2
import numpy as np

from calibration import RigError, find_box, polygon
from calibration.advice import doubts
from hardware.simulator.setups import KINDS, random_setup
from vision.table.survey import survey
from vision.training.tables import true_pose, true_rig

GOOD_DEG, GOOD_MM = 1.5, 4


class Error(NamedTuple):
    normal_deg: float
    outline_mm: float

    @property
    def good(self):
        return self.normal_deg <= GOOD_DEG and self.outline_mm <= GOOD_MM


def error(scene, rig, pose):
    truth, there = true_rig(scene), true_pose(scene)
    normal_deg = np.degrees(np.arccos(min(1, pose.up @ there.up)))
    if rig.shape == "none":
        return Error(normal_deg, 0)
    pixels = rig.outline(pose, steps=8)
    found = truth.to_box(pixels, there)
    missed = truth.corners[rig.lens.shows(truth.outline(there))]
    either_way = truth.inside_mm(found[rig.lens.shows(pixels)]), polygon.inside(polygon.hull(found), missed)
    return Error(normal_deg, abs(np.concatenate(either_way)).max())


def outcome(rig, missed):
    covered = missed.normal_deg <= max(GOOD_DEG, 3 * rig.tilt_doubt_deg)
    if missed.good:
        return "good"
    return "flagged" if doubts(rig) or (covered and missed.outline_mm <= GOOD_MM) else "SILENT"


def trial(seed, errors):
    """Yields (what was tried, how it went) for one rig."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    setup = random_setup(rng, kind, unseen=True)
    pictures = [setup.picture(rng, setup.throw(rng)) for _ in range(4)]
    try:
        rig = survey(pictures, setup.die_mm, tray=bool(setup.scene.box.wall_mm))
    except RigError:
        yield kind, "flagged"
        return
    errors.append(missed := error(setup.scene, rig, rig.pose))
    yield kind, outcome(rig, missed)
    if missed.good and rig.shape == "tray":
        moved = setup.moved(rng)
        pose = find_box(moved.picture(rng, moved.throw(rng)), rig, rig.pose)
        near = pose and error(moved.scene, rig, pose).outline_mm <= 2 * GOOD_MM
        yield "slid and turned", "good" if near else "SILENT" if pose else "flagged"


def main(rigs=200, first=0):
    cv2.setNumThreads(1)
    tallies, errors = defaultdict(Counter), []
    for seed in range(first, first + rigs):
        for task, result in trial(seed, errors):
            tallies[task][result] += 1
    tallies["all rigs"] = sum((tallies[kind] for kind in KINDS), Counter())
    for task, tally in tallies.items():
        print(f"{task:16}", dict(tally))
    for name, limit, values in zip(Error._fields, (GOOD_DEG, GOOD_MM), np.array(errors).T, strict=True):
        values = values[values > 0]
        spread = np.quantile(values, (0.5, 0.97, 1)).round(1).tolist() if len(values) else []
        print(f"{name:16} {(values <= limit).sum()} of {len(values)} within {limit}; median, 97% and most: {spread}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
