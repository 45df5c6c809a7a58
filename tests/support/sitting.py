"""A watcher over a simulated table."""

from dataclasses import replace

import numpy as np

from calibration import BoxPose, Lens, Rig
from hardware.render import Sensor, random_light, random_sensor, random_stage, random_style
from hardware.simulator import Scene, SimulatedCamera
from hardware.simulator.props import draw_prop
from vision.follow import Notice, Throw, Watcher
from vision.reading import FACES, SeenDie
from vision.verdict import decide

SMALL = Scene.overhead(size=(640, 480))  # enough for true eyes, and four times as quick


def true_rig(scene):
    view, box = scene.view, scene.box
    pose = BoxPose(view.rotation @ box.axes, view.rotation @ (np.array([*box.centre, 0]) - view.position))
    felt = np.minimum(box.felt.mean(axis=(0, 1)) / 255 * scene.sensor.gain, 1) ** scene.sensor.gamma * 255
    lens = Lens(view.size, view.focal, view.distortion)
    return Rig(lens, box.size_mm, 16, pose, box.wall_mm, box.rim_mm, tuple(felt.tolist()))


def random_table(rng, die, size):
    """Any table, box, lamp and sensor, and dice from outside training that stand out from its felt."""
    scene = Scene.overhead(rng.uniform(450, 500), size, aside_mm=rng.uniform(-50, 50, 2))
    light, sensor = random_light(rng), replace(random_sensor(rng), blur_px=0.6)
    scene = replace(
        scene, stage=random_stage(rng), light=replace(light, ambient=max(light.ambient, 0.3)), sensor=sensor
    )
    felt = scene.box.felt.mean(axis=(0, 1)) / 255
    while abs((style := random_style(rng, die, unseen=True)).body - felt).max() < 0.25:
        pass
    return scene, style


class TrueEyes:
    """A reader that knows each die which the camera can see, so that following is tested apart from reading."""

    def __init__(self, camera, die):
        self.camera, self.die = camera, die

    def read(self, image, expect, pose=None):
        moment = self.camera.moment
        scene, covered = moment.scene, np.zeros(image.shape, np.uint8)
        for prop in moment.props:
            draw_prop(covered, replace(scene, sensor=Sensor()), prop)
        dice, sharp = [], [*moment.dice, *(die for die, streak in moment.streaks if np.linalg.norm(streak) < 0.6)]
        for die in sharp:
            x, y = scene.view.project(die.top_centre)
            buried = any(
                _lies_on(other, die) and np.hypot(*(other.position - die.position)[:2]) < 5 for other in moment.dice
            )
            if not scene.shows(die.top_centre, 4) or covered[int(y), int(x)].any() or buried:
                continue
            status = "ok" if die.style.kind == self.die else "unsure"
            status = "stacked" if any(_lies_on(die, other) for other in moment.dice) else status
            status = "cocked" if die.tilt_deg > 10 else status
            status = status if scene.box.holds(die.position) else "outside"
            confidence = 0.999 if die.style.kind == self.die else 0.1
            value = min(die.value, FACES[self.die])
            odds = tuple(confidence * (face == value) for face in range(1, FACES[self.die] + 1))
            size = die.size_mm * scene.view.pixels_per_mm(die.position)
            dice.append(SeenDie(value, status, x, y, confidence, size, odds))
        return decide(dice, expect, pose)


def _lies_on(die, other):
    across, along, up = die.position - other.position
    return up > 0.8 * die.size_mm and np.hypot(across, along) < die.size_mm


class Sitting:
    """Queue acts on `player`, then `watch` them."""

    def __init__(self, die, count, scene=SMALL, seed=0, fps=10, rig=True, real_reader=False):
        self.die, self.count = die, count
        self.camera = SimulatedCamera(scene, seed, fps)
        self.player = self.camera.player
        readers = None if real_reader else lambda kind: TrueEyes(self.camera, kind)
        self.watcher = Watcher(die, count, true_rig(scene) if rig is True else rig or None, readers)
        self.notices = []
        self.player.wait(0.2)
        self.watch()

    def see(self):
        frame = self.camera.read()
        return self.watcher.see(frame.image, frame.t)

    def watch(self):
        """The throws and questions until the player is done. Notices are kept apart."""
        sightings = []
        while self.camera.busy:
            sightings += self.see()
        self.notices = [each for each in sightings if isinstance(each, Notice)]
        return [each for each in sightings if not isinstance(each, Notice)]

    def roll(self, keep=(), values=None, foul=None, **how):
        """The truth of one throw, and all that the watcher made of it."""
        return self.player.roll(self.die, self.count, keep, values, foul, **how), self.watch()

    def counted(self, keep=(), values=None, **how):
        """Throw, and check that it counts once and rightly. Returns the throw."""
        return self.check(*self.roll(keep, values, **how))

    def check(self, truth, sightings):
        assert [(type(each), each.reading.verdict) for each in sightings] == [(Throw, "ok")], sightings
        (throw,) = sightings
        assert tuple(sorted(throw.values)) == truth.values
        assert 0 <= throw.t - truth.t <= 0.6
        return throw
