"""What `dice-station read` takes for each picture of d6s, timed from outside, less start-up and one decoding.

python tests/benchmarks/reading_speed.py [FOLDER ...] [--beside COMMAND]

A folder is as for `dice-station bench`; with none, one is rendered. Its rig is made from the throws that `setup.json`
lists under "from", or else from its first four plain ones. COMMAND is another reader that takes the same arguments.
The last column is what a full memory of learned faces adds, timed from inside, since `read` learns nothing.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from hardware.simulator import Scene, render
from vision.reader import Reader
from vision.table.survey import survey
from vision.value.memory import MOST_ALIKE

LEAST_PICTURES, RUNS = 150, 3


def rendered(folder):
    rng, scene, style = np.random.default_rng(0), Scene(), render.plain_style("d6")
    bare, labels = render.draw_tabletop(scene.view, scene.tabletop, scene.light), []
    for number in range(8):
        dice = []
        for _ in range(5):
            dice.append(render.land(rng, style, scene.box, dice, None))
        render.draw_dice(image := bare.copy(), scene.view, dice, scene.light, scene.box)
        cv2.imwrite(str(folder / f"{number}.jpg"), scene.expose(image, rng))
        labels.append(json.dumps({"image": f"{number}.jpg", "die": "d6"}))
    (folder / "labels.jsonl").write_text("\n".join(labels))
    (folder / "setup.json").write_text("{}")
    return folder


def seconds(command):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def least_ms(job, count):
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times) / count


def outside_ms(command, rig_file, paths):
    options = ["--die", "d6", "--expect", "5", "--rig", rig_file, "--json"]
    many, one = (min(seconds([*command, "read", *some, *options]) for _ in range(RUNS)) for some in (paths, paths[:1]))
    return 1000 * (many - one) / (len(paths) - 1)


def memory_ms(rig, pictures):
    reader = Reader("d6", rig)
    readings = [reader.read(picture, 5) for picture in pictures]
    without = least_ms(lambda: [reader.read(picture, 5) for picture in pictures], len(pictures))
    for number, reading in enumerate((readings * MOST_ALIKE)[: 6 * MOST_ALIKE]):
        reader.memory = reader.memory.learned(str(number), reading.dice, [die.value for die in reading.dice])
    return least_ms(lambda: [reader.read(picture, 5) for picture in pictures], len(pictures)) - without


def measure(folder, rig_file, beside):
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    labels = [label for label in labels if label["die"] == "d6"]
    plain = [label["image"] for label in labels if label.get("verdict", "ok") == "ok" and not label.get("tags")]
    first = json.loads((folder / "setup.json").read_text()).get("from", plain[:4])
    (rig := survey([cv2.imread(str(folder / name)) for name in first])).save(rig_file)
    paths = [str(folder / label["image"]) for label in labels]
    decoding = least_ms(lambda: [cv2.imread(path).size for path in paths], len(paths))
    repeated = paths * (LEAST_PICTURES // len(paths) + 1)
    ours = outside_ms([sys.executable, "-m", "station"], rig_file, repeated) - decoding
    theirs = outside_ms([sys.executable, beside], rig_file, repeated) - decoding if beside else np.nan
    more = memory_ms(rig, [cv2.imread(path) for path in paths])
    print(f"| {folder.name} | {ours:.1f} ms | {theirs:.1f} ms | {ours / theirs:.2f} | {more:+.1f} ms |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--beside")
    options = parser.parse_args()
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    cv2.setNumThreads(1)
    print("| Folder | Ours | Beside it | Ratio | A full memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.folders or [rendered(Path(scratch))]:
            measure(folder, Path(scratch) / "rig.json", options.beside)
