"""Small rendered stills with a rig that is known exactly."""

from dataclasses import replace
from functools import cache

import numpy as np

from calibration import BoxPose, Lens, Rig
from hardware.simulator import render

VIEW = render.View.looking_at((0, 0, 0), (25, -15, 300), (720, 560), 42)
TABLETOP = replace(render.plain_tabletop(), box=replace(render.plain_tabletop().box, size_mm=(130, 100), wall_mm=25))
BOX, LIGHT = TABLETOP.box, render.Light()
POSE = BoxPose(VIEW.rotation, VIEW.rotation @ -VIEW.position)
RIG = Rig(Lens(VIEW.size, VIEW.focal), BOX.size_mm, 16, POSE, BOX.wall_mm, BOX.rim_mm, fixed=True)
STYLES = {"d6": render.plain_style("d6"), "d12": render.plain_style("d12", (0.2, 0.15, 0.8), (0.95, 0.95, 0.95))}


@cache
def _empty():
    return render.draw_tabletop(VIEW, TABLETOP, LIGHT)


def throw(kind, *landings, seed=0, style=None, values=(), tilt_deg=20):
    rng, dice = np.random.default_rng(seed), []
    for index, landing in enumerate(landings):
        value = values[index] if values else None
        dice.append(render.land(rng, style or STYLES[kind], BOX, dice, landing, value=value, tilt_deg=tilt_deg))
    return dice


def photo(dice=(), paint=None):
    image = _empty().copy()
    if paint:
        paint(image)
    render.draw_dice(image, VIEW, dice, LIGHT, BOX)
    return render.Sensor().expose(image, np.random.default_rng(0))


def nearest(reading, die):
    """What the reading says of a rendered die."""
    x, y = VIEW.project(die.top_centre)
    return min(reading.dice, key=lambda seen: np.hypot(seen.x - x, seen.y - y))
