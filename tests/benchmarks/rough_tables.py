"""The rig and the reader as they ship, on rendered tables with bowed floors, seams and bent lenses.

python tests/benchmarks/rough_tables.py [TABLES [FIRST_SEED]] [--throws 100] [--jobs 1] [--misses FOLDER]

Each rig is made from four throws, and then learns in play. Questions are answered truthfully and a needless call is
overruled; nothing else is corrected. One table in four has a d12, from its set-up on. A set-up that is refused, or
whose checks say that it is poor, is drawn again, as its owner would have to mend it. One throw in ten is a foul.
"""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from calibration import RigError
from calibration.advice import Grade, judge, worst
from hardware.simulator.render.arrays import pick
from hardware.simulator.setups import rough_setup
from station.maintenance.bench.run import Bench
from station.maintenance.bench.simulated import FOUL_SHARE, FOULS
from station.maintenance.bench.trial import FAIR_OUTCOMES, FOUL_OUTCOMES, LabelledDie, Trial
from vision.table.survey import survey


def set_up(rng, die, count, tally):
    while True:
        setup = rough_setup(rng, die)
        pictures = [setup.picture(rng, setup.on_floor(setup.throw(rng, count))) for _ in range(4)]
        try:
            rig = survey(pictures)
        except RigError:
            tally["set-ups", "refused"] += 1
            continue
        poor = worst(judge(pictures[-1], rig)).grade is Grade.POOR
        tally["set-ups", "poor" if poor else "used"] += 1
        if not poor:
            return setup, rig


def table(seed, throws, misses):
    cv2.setNumThreads(1)
    rng, tally, bench = np.random.default_rng(seed), Counter(), Bench(misses=misses, learn=True)
    die, count = ("d12", 1) if seed % 4 == 3 else ("d6", 5)
    setup, rig = set_up(rng, die, count, tally)
    for number in range(throws):
        foul = pick(rng, FOULS[die]) if rng.random() < FOUL_SHARE else None
        dice = setup.throw(rng, count, foul, rng.uniform(15, 35 if die == "d6" else 30))
        statuses, lying = ["ok"] * (count - 1) + [foul.split()[0] if foul else "ok"], setup.on_floor(dice)
        truth = tuple(
            LabelledDie(one.value, status, *setup.scene.view.project(settled.top_centre), one.tilt_deg)
            for one, settled, status in zip(dice, lying, statuses, strict=True)
        )
        values = None if foul else tuple(one.value for one in dice)
        trial = Trial(f"{seed}-{number}", setup.picture(rng, lying), die, count, values, truth, rig, str(seed))
        tally[statuses[-1] if foul else f"fair {die}", bench.run(trial)] += 1
    return tally


def main(
    tables: Annotated[int, typer.Argument()] = 200,
    first: Annotated[int, typer.Argument()] = 0,
    throws: int = 100,
    jobs: int = 1,
    misses: Path | None = None,
):
    if misses:
        misses.mkdir(parents=True, exist_ok=True)
    seeds = range(first, first + tables)
    with ProcessPoolExecutor(jobs) as pool:
        tallies = list(pool.map(partial(table, throws=throws, misses=misses), seeds))
    total = sum(tallies, Counter())
    for kind in sorted({kind for kind, _ in total}):
        counts = {outcome: count for (each, outcome), count in total.items() if each == kind}
        print(f"{kind:9} {sum(counts.values()):6}", counts)
    for outcome in (*FAIR_OUTCOMES[1:], FOUL_OUTCOMES[-1]):
        counts = Counter(
            {
                seed: sum(n for (_, each), n in tally.items() if each == outcome)
                for seed, tally in zip(seeds, tallies, strict=True)
            }
        )
        print(f"most {outcome}, by seed:", dict((+counts).most_common(8)))


if __name__ == "__main__":
    typer.run(main)
