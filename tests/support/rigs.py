"""Rendered rigs whose true geometry is known."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration import BoxPose
from hardware import simulator
from hardware.simulator.render.arrays import heading, pick
from hardware.simulator.render.dice import draw_dice
from hardware.simulator.render.light import random_light
from hardware.simulator.render.sensor import Sensor, compress, random_sensor
from hardware.simulator.render.styles import plain_style
from hardware.simulator.render.tabletop import draw_tabletop, random_tabletop
from hardware.simulator.render.textures import surface
from hardware.simulator.render.throws import land
from hardware.simulator.render.view import View

KINDS = ("usual", "lined walls", "table like felt", "glare", "dim", "hidden foot", "other box")
CAMERAS = (((1640, 1232), 62.2), ((2304, 1296), 66), ((1920, 1080), 70.4), ((1296, 972), 53.5), ((2304, 1296), 102))


@dataclass(frozen=True, eq=False)
class Scene(simulator.Scene):
    """The simulator's scene, with the truth that calibration should find."""

    @property
    def pose(self):
        view = self.view
        return BoxPose(view.rotation @ self.box.axes, view.rotation @ (np.array([*self.box.centre, 0]) - view.position))

    def dressed(self, felt, walls=None, table=None):
        """With other colours, as BGR."""

        def cloth(bgr):
            return surface(np.random.default_rng(0), "felt", np.array(bgr) / 255, 0.02)

        scene = self.with_box(felt=cloth(felt), wall_colour=np.array(walls) / 255 if walls else self.box.wall_colour)
        return replace(scene, tabletop=replace(scene.tabletop, table=cloth(table))) if table else scene

    def seen_from(self, position, target=(0, 0, 0), roll_deg=0):
        view = View.looking_at(target, position, self.view.size, self.fov_deg, roll_deg)
        return replace(self, view=replace(view, distortion=self.view.distortion))

    def photo(self, seed=0, dice=0, hand=False):
        rng = np.random.default_rng(seed)
        image = draw_tabletop(self.view, self.tabletop, self.light)
        thrown = []
        for landing in ("corner", "wall", "wall", "open", "open")[:dice]:
            thrown.append(land(rng, plain_style("d6"), self.box, thrown, landing))
        draw_dice(image, self.view, thrown, self.light, self.tabletop.box)
        if hand:
            self._draw_arm(image, rng)
        return compress(self.expose(image, rng), 90)

    def _draw_arm(self, image, rng):
        palm = self.box.to_world(np.array([*rng.uniform(-0.4, 0.4, 2) * self.box.size_mm, 70]))
        ends = self.view.project([palm, palm + heading(rng.uniform(0, 360)) * 900]).astype(int).tolist()
        width = round(0.25 * self.box.size_mm[0] * self.view.pixels_per_mm(palm))
        cv2.line(image, *ends, (np.array([130, 160, 215]) * rng.uniform(0.3, 1)).tolist(), width)

    def error(self, rig, pose):
        """How far a pose is out: its normal in degrees, and its worst floor corner in mm on the true floor."""
        tilt = math.degrees(math.acos(min(1, pose.up @ self.pose.up)))
        true = self.box.outline()
        shown = rig.lens.shows(self.view.project(true))
        apart = np.linalg.norm(self.view.project(true)[:, None] - rig.outline(pose), axis=-1).min(axis=1)
        return tilt, max((apart / [self.view.pixels_per_mm(corner) for corner in true])[shown], default=0)


def random_scene(rng, kind="usual"):
    """A rig of one of the KINDS, with the whole floor in view."""
    tabletop = random_tabletop(rng)
    box, felt = tabletop.box, tabletop.box.felt.mean(axis=(0, 1)) / 255
    size, fov = pick(rng, CAMERAS)
    light, sensor, glare = random_light(rng), random_sensor(rng), None
    if kind == "lined walls":
        box = replace(box, wall_colour=felt * rng.uniform(0.9, 1.1))
    elif kind == "table like felt":
        tabletop = replace(tabletop, table=surface(rng, "felt", felt * rng.uniform(0.9, 1.1, 3), 0.03))
    elif kind == "glare":
        glare = (*rng.uniform(0.25, 0.75, 2), rng.uniform(0.1, 0.3), rng.uniform(50, 170))
    elif kind == "dim":
        sensor = Sensor(tuple(np.array([0.55, 0.8, 1]) * rng.uniform(0.3, 0.5)), 1, 0.9, rng.uniform(3, 5))
    elif kind == "other box":
        long = rng.uniform(180, 450)
        box = replace(box, size_mm=(long, long * pick(rng, [1, rng.uniform(0.5, 1)])), wall_mm=rng.uniform(12, 60))
    box = replace(box, angle_deg=pick(rng, [rng.normal(0, 4), rng.uniform(0, 360)]))
    scene = Scene(tabletop=replace(tabletop, box=box), light=light, sensor=sensor, glare=glare)
    height = box.size_mm[1] * size[0] / size[1] / 2 / math.tan(math.radians(fov / 2)) * rng.uniform(1.2, 2)
    direction, lean = rng.uniform(0, 360), rng.uniform(0, 12)
    distortion = pick(rng, [0, rng.uniform(-0.15, 0.03)]) * (0.5 if fov > 90 else 1)
    while True:
        aside = height * math.tan(math.radians(lean)) if kind != "hidden foot" else 180 + 6 * lean
        position = heading(direction) * aside + (0, 0, height)
        view = View.looking_at((*rng.normal(0, 12, 2), 0), position, size, fov, rng.normal(0, 2))
        view = replace(view, distortion=distortion)
        corners = view.project(box.outline())
        if (corners > 8).all() and (corners < np.array(size) - 8).all():
            return replace(scene, view=view)
        height *= 1.06


def disturbed(rng, scene):
    """The box slid and turned, the camera nudged, and the light changed."""
    view = scene.view
    nudge = cv2.Rodrigues(rng.normal(0, 0.012, 3))[0]
    view = replace(view, position=view.position + rng.normal(0, 2, 3), rotation=nudge @ view.rotation)
    sensor = replace(scene.sensor, gain=tuple(rng.uniform(0.92, 1.08, 3) * rng.uniform(0.65, 1.25) * scene.sensor.gain))
    scene = replace(scene, view=view, sensor=sensor, light=pick(rng, [scene.light, random_light(rng)]))
    return scene.with_box(centre=tuple(rng.normal(0, 18, 2)), angle_deg=rng.uniform(0, 360))
