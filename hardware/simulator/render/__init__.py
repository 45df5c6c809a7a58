"""A small renderer of dice in a box, for the simulator and for training.

view = View.looking_at((0, 0, 0), (0, 0, 340), (1640, 1232), fov_deg=62.2)
tabletop, light = plain_tabletop(), Light()
image = draw_tabletop(view, tabletop, light)
draw_dice(image, view, [land(rng, plain_style("d12"), tabletop.box)], light, tabletop.box)
photo = Sensor().expose(image, rng)
"""

from hardware.simulator.render.box import Box
from hardware.simulator.render.dice import draw_dice
from hardware.simulator.render.light import Light, random_light
from hardware.simulator.render.poses import Die, against_die, against_wall, collides, leaning, on_top, resting
from hardware.simulator.render.sensor import Sensor, random_sensor
from hardware.simulator.render.styles import DieStyle, plain_style, random_style
from hardware.simulator.render.tabletop import Tabletop, draw_tabletop, plain_tabletop, random_tabletop
from hardware.simulator.render.throws import Landing, land
from hardware.simulator.render.view import View

__all__ = [
    "Box",
    "Die",
    "DieStyle",
    "Landing",
    "Light",
    "Sensor",
    "Tabletop",
    "View",
    "against_die",
    "against_wall",
    "collides",
    "draw_dice",
    "draw_tabletop",
    "land",
    "leaning",
    "on_top",
    "plain_style",
    "plain_tabletop",
    "random_light",
    "random_sensor",
    "random_style",
    "random_tabletop",
    "resting",
]
