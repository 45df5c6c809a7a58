"""Rendered throws on random rigs, with dice and typefaces that the nets were never trained on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from calibration import Rig, RigError, calibrate
from hardware.simulator import render
from hardware.simulator.render.arrays import Array, Rng, pick
from hardware.simulator.render.fonts import fonts
from station.maintenance.bench.trial import LabelledDie, Trial
from vision.reading import DieKind

THROWS_A_RIG = 100
THROWS_A_SET = 10  # then the dice and the light are changed, and the box is moved
PRACTICE, THROWS_A_TABLE = 50, 450  # for learning, each rig keeps its dice and its lamp
FOUL_SHARE = 0.1
_CAMERAS = (((1640, 1232), 62.2), ((1920, 1080), 70.0), ((2304, 1296), 66.0))
FOULS: dict[DieKind, list[render.Landing]] = {
    "d6": ["cocked on wall", "cocked on wall", "cocked on die", "stacked", "outside"],
    "d12": ["cocked on wall", "cocked on wall", "cocked on wall", "outside"],
}


def simulated_trials(die: DieKind, seed: int, learn: bool = False) -> Iterator[Trial]:
    """Endless. A rig that `calibrate` refuses is passed over, as its owner would have to mend it."""
    for number in count():
        rng = np.random.default_rng([seed, number, die == "d6"])
        view, fov_deg = _camera(rng)
        tabletop = render.random_tabletop(rng)
        assert tabletop.box
        empty = render.Sensor().expose(render.draw_tabletop(view, tabletop, render.random_light(rng)), rng)
        try:
            rig = calibrate(empty, tabletop.box.size_mm, fov_deg, 16)
        except RigError:
            continue
        sets, throws = (1, THROWS_A_TABLE) if learn else (THROWS_A_RIG // THROWS_A_SET, THROWS_A_SET)
        for place in range(sets):
            turn = pick(rng, [0, 180]) + rng.uniform(-8, 8)
            box = replace(tabletop.box, centre=(rng.uniform(-10, 10), rng.uniform(-5, 5)), angle_deg=turn)
            trials = _set(rng, f"{die}-{number}-{place}", die, view, tabletop, box, rig)
            for at, trial in enumerate(islice(trials, throws)):
                yield replace(trial, table=f"{die}-{number}", practice=learn and at < PRACTICE)


def _camera(rng: Rng) -> tuple[render.View, float]:
    size, fov_deg = pick(rng, _CAMERAS)
    height = rng.uniform(320, 370) / 2 / np.tan(np.radians(fov_deg / 2)) * size[0] / size[1]
    view = render.View.looking_at((0, 0, 0), (*rng.normal(0, 25, 2), height), size, fov_deg, rng.normal(0, 2))
    return replace(view, distortion=pick(rng, [0, rng.uniform(-0.1, 0)])), fov_deg


def _set(
    rng: Rng, name: str, die: DieKind, view: render.View, tabletop: render.Tabletop, box: render.Box, rig: Rig
) -> Iterator[Trial]:
    style = render.random_style(rng, die, fonts=fonts(unseen=True), unseen=True)
    light, sensor, expect = render.random_light(rng), render.random_sensor(rng), 5 if die == "d6" else 1
    empty = render.draw_tabletop(view, replace(tabletop, box=box), light)
    for number in count():
        foul = pick(rng, FOULS[die]) if rng.random() < FOUL_SHARE else None
        dice: list[render.Die] = []
        for landing in [*[None] * (expect - 1), foul]:
            dice.append(
                render.land(rng, style, box, dice, landing, tilt_deg=rng.uniform(15, 35 if die == "d6" else 30))
            )
        image: Array = empty.copy()
        render.draw_dice(image, view, dice, light, box)
        statuses = ["ok"] * (expect - 1) + [foul.split()[0] if foul else "ok"]
        truth = tuple(
            LabelledDie(one.value, status, x, y, one.tilt_deg)
            for one, status, (x, y) in zip(dice, statuses, view.project([one.top_centre for one in dice]), strict=True)
        )
        values = None if foul else tuple(one.value for one in dice)
        yield Trial(f"{name}-{number}", sensor.expose(image, rng), die, expect, values, truth, rig)
