"""Random set-ups as people have them: any tray or none, under a camera on whatever was to hand."""

from dataclasses import dataclass, replace

import numpy as np

from hardware.simulator import render
from hardware.simulator.render.arrays import Array, Rng, heading, log_uniform, pick
from hardware.simulator.render.bow import Bow, random_bow
from hardware.simulator.render.creases import crease
from hardware.simulator.render.sensor import compress
from hardware.simulator.render.textures import any_surface, lawn
from hardware.simulator.render.trays import SHAPES, cardboard_box, random_tray, wear
from hardware.simulator.scene import Scene

KINDS = (*SHAPES, "table", "lawn")
CAMERAS = (1280, 720), (1280, 960), (1640, 1232), (1920, 1080)
LEAST_DIE_PX = 24


@dataclass(frozen=True, eq=False)
class SimulatedRig:
    """With no tray, the scene's box has no walls and is only where the dice land. `bare` is its drawing."""

    scene: Scene
    style: render.DieStyle
    die_mm: float
    bare: Array
    bow: Bow | None = None

    def throw(
        self, rng: Rng, count: int = 5, foul: render.Landing | None = None, tilt_deg: float = 22
    ) -> list[render.Die]:
        """Dice that land on a plane, fairly and in sight, unless the last is a foul."""
        box, dice = self.scene.box, list[render.Die]()
        while len(dice) < count:
            ways: list[render.Landing] = ["open"] * 9
            in_the_open = pick(rng, [*ways, "touching"] if dice else ways)
            landing = None if box.wall_mm else in_the_open
            landing = foul if foul and len(dice) == count - 1 else landing
            die = render.land(rng, self.style, box, dice, landing, tilt_deg=tilt_deg, size_mm=self.die_mm)
            if landing == "outside" or self.scene.shows(die.position, self.die_mm):
                dice.append(die)
        return dice

    def on_floor(self, dice: list[render.Die]) -> list[render.Die]:
        """The same dice on this floor, if it is bowed."""
        box = self.scene.box
        return [self.bow.settled(die, box) if self.bow and box.holds(die.position) else die for die in dice]

    def moved(self, rng: Rng) -> "SimulatedRig":
        """With the tray turned any way, and slid by about a tenth of its length."""
        x, y = rng.normal(0, 0.08 * self.scene.box.size_mm[0], 2).tolist()
        scene = self.scene.with_box(centre=(x, y), angle_deg=rng.uniform(0, 360))
        return replace(self, scene=scene, bare=_bare(rng, scene))

    def picture(self, rng: Rng, dice: list[render.Die]) -> Array:
        image, scene = self.bare.copy(), self.scene
        render.draw_dice(image, scene.view, dice, scene.light, scene.box if scene.box.wall_mm else None)
        return compress(scene.expose(image, rng), 90)


def random_setup(rng: Rng, kind: str, die: str = "d6", unseen: bool = False) -> SimulatedRig:
    """One of KINDS. The camera leans by up to 35 degrees over a tray and 45 without; a rim may run off the picture."""
    walled, die_mm = kind in SHAPES, rng.uniform(60, 100) if kind == "lawn" else 16.0
    box = random_tray(rng, kind if walled else "rectangle", die_mm * rng.uniform(10, 20))
    table = lawn(rng) if kind == "lawn" else any_surface(rng)
    tabletop = render.Tabletop(table, box if walled else replace(box, wall_mm=0), log_uniform(rng, 0.5, 1.5))
    if kind == "lawn":
        tabletop = replace(tabletop, grain_mm=rng.uniform(1.5, 3))
    scene = _scene(rng, tabletop, die_mm, 35 if walled else 45)
    bare = _bare(rng, scene)
    return SimulatedRig(scene, _style(rng, die, box.felt if walled else table, unseen), die_mm, bare)


def rough_setup(rng: Rng, die: str = "d6") -> SimulatedRig:
    """A tray or a cardboard box with a creased floor that slopes by up to 10 degrees, under a lens that bends."""
    length_mm = rng.uniform(160, 320)
    box = cardboard_box(rng, length_mm) if rng.random() < 0.35 else random_tray(rng, pick(rng, SHAPES), length_mm)
    scene = _scene(rng, render.Tabletop(any_surface(rng), box, log_uniform(rng, 0.5, 1.5)), 16, 20)
    scene = replace(scene, view=replace(scene.view, distortion=rng.uniform(-0.15, 0.03)))
    crease(rng, bare := _bare(rng, scene), scene.view, box)
    return SimulatedRig(scene, _style(rng, die, box.felt, True), 16, bare, random_bow(rng, box, rng.uniform(2, 10)))


def _scene(rng: Rng, tabletop: render.Tabletop, die_mm: float, most_tilt_deg: float) -> Scene:
    assert tabletop.box
    light, sensor = render.random_light(rng), replace(render.random_sensor(rng), blur_px=rng.uniform(0.5, 0.9))
    view = _view(rng, tabletop.box.size_mm[0], die_mm, most_tilt_deg)
    return Scene(view, tabletop, replace(light, ambient=max(light.ambient, 0.3)), sensor)


def _style(rng: Rng, die: str, ground: Array, unseen: bool) -> render.DieStyle:
    """Of dice that stand out from the ground."""
    while abs((style := render.random_style(rng, die, unseen=unseen)).body - ground.mean((0, 1)) / 255).max() < 0.25:
        pass
    return style


def _bare(rng: Rng, scene: Scene) -> Array:
    image = render.draw_tabletop(scene.view, scene.tabletop, scene.light)
    if scene.box.wall_mm and rng.random() < 0.8:
        wear(rng, image, scene.view, scene.box)
    return image


def _view(rng: Rng, length_mm: float, die_mm: float, most_tilt_deg: float) -> render.View:
    size, fov_deg = pick(rng, CAMERAS), rng.uniform(48, 80)
    px_per_mm = max(size[1] * rng.uniform(0.55, 1) / length_mm, LEAST_DIE_PX / die_mm)
    distance = size[0] / 2 / np.tan(np.radians(fov_deg / 2)) / px_per_mm
    eye = heading(rng.uniform(0, 360), most_tilt_deg * rng.random()) * distance
    target = np.array([*rng.normal(0, 0.04 * length_mm, 2), 0])
    view = render.View.looking_at(target, target + eye, size, fov_deg, rng.normal(0, 5))
    return replace(view, distortion=pick(rng, [0, -0.05 * rng.random()]))
