"""Fails unless two installed `dice-station` commands give the same values and verdicts on rendered throws."""

import json
import subprocess
import sys

import cv2
import numpy as np

from hardware.simulator import Scene
from hardware.simulator.render import land, plain_style

THROWS = 12
DICE = {"d6": 5, "d12": 1}


def render(scene, die, throws):
    rng = np.random.default_rng(0)
    for number in range(throws):
        dice = []
        for _ in range(DICE[die]):
            dice.append(land(rng, plain_style(die), scene.box, dice))
        cv2.imwrite(name := f"{die}-{number}.png", scene.picture(dice, number))
        yield name, sorted(thrown.value for thrown in dice)


def read(command, die, names):
    arguments = ["--die", die, "--expect", str(DICE[die]), "--rig", "rig.json", "--json"]
    lines = subprocess.check_output([command, "read", *names, *arguments]).splitlines()
    return [(line["verdict"], sorted(seen["value"] for seen in line["dice"])) for line in map(json.loads, lines)]


def main(one, other, throws=THROWS):
    scene = Scene.overhead(height_mm=340)
    cv2.imwrite("empty.png", scene.picture())
    subprocess.run(
        [one, "calibrate", "--from", "empty.png", "--fov", str(scene.fov_deg), "--out", "rig.json"], check=True
    )
    for die in DICE:
        names, truths = zip(*render(scene, die, throws), strict=True)
        ours, theirs = read(one, die, names), read(other, die, names)
        right = sum(reading == ("ok", truth) for reading, truth in zip(ours, truths, strict=True))
        print(f"{die}: {right} of {throws} throws read rightly")
        if ours != theirs:
            sys.exit(f"The readings differ:\n{ours}\n{theirs}")
        if right < 0.75 * throws:
            sys.exit("Too few are right for their agreement to mean anything.")


if __name__ == "__main__":
    main(*sys.argv[1:3], *map(int, sys.argv[3:]))
