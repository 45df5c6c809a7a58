"""A watcher over a simulated table."""

from collections import deque

import numpy as np

from hardware.simulator import Scene, SimulatedCamera
from hardware.simulator.physics import PhysicsCamera
from vision.follow import Notice, Throw, Watcher
from vision.training.snapshots import snapshot, true_dice
from vision.training.tables import true_rig

SMALL = Scene.overhead(size=(640, 480))  # enough for the true reader, and four times as quick


class TrueReader:
    """Knows each die that the camera could see, so that following is tested apart from reading."""

    def __init__(self):
        self.frames = deque(maxlen=60)

    def read_at(self, image, spots, expect, pose, search):
        dice = next((dice for shown, dice in reversed(self.frames) if np.asarray(shown) is image), self.frames[-1][1])
        near = [die for die in dice if any(np.hypot(die.x - x, die.y - y) < 0.7 * size for x, y, size in spots)]
        return dice if search and len(near) < expect else near


class Sitting:
    """Queue acts on `player`, then `watch` them. With a camera's `habits`, the table has real physics."""

    def __init__(self, die, count, scene=SMALL, seed=0, fps=10, rig=True, real_reader=False, habits=None):
        self.die, self.count = die, count
        self.camera = PhysicsCamera(scene, seed, habits) if habits else SimulatedCamera(scene, seed, fps)
        self.player = self.camera.player
        self.reader = None if real_reader else TrueReader()
        self.watcher = Watcher(die, count, true_rig(scene) if rig else None, self.reader and (lambda _: self.reader))
        self.notices = []
        self.glimpses = 0  # how often a frame has shown a die of the latest throw
        self.player.wait(0.2)
        self.watch()

    def see(self):
        frame = self.camera.read()
        dice, thrown = true_dice(self.player.pieces, frame.t, snapshot(self.camera)), self.player.thrown
        self.glimpses += sum(frame.t > thrown.get(self.player.pieces[index], np.inf) for index in dice)
        if self.reader:
            self.reader.frames.append((frame.image, list(dice.values())))
        return self.watcher.see(frame.image, frame.t, frame.small)

    def watch(self):
        """The throws and questions until the player is done. Notices are kept apart."""
        sightings = []
        while self.camera.busy:
            sightings += self.see()
        self.notices = [each for each in sightings if isinstance(each, Notice)]
        return [each for each in sightings if not isinstance(each, Notice)]

    def roll(self, keep=(), values=None, foul=None, **how):
        """The truth of one throw, and all that the watcher made of it."""
        truth = self.player.roll(self.die, self.count, keep, values, foul, **how)
        sightings = self.watch()
        if not sightings:  # the watcher waits for more dice when some are out of sight
            self.player.wait(max(0, truth.t + 1.6 - self.player.t))
            sightings = self.watch()
        return truth, sightings

    def counted(self, keep=(), values=None, within=0.6, **how):
        """Throw, and check that it counts once and rightly. Returns the throw."""
        return self.check(*self.roll(keep, values, **how), within)

    def check(self, truth, sightings, within=0.6):
        assert [(type(each), each.reading.verdict) for each in sightings] == [(Throw, "ok")], sightings
        (throw,) = sightings
        assert tuple(sorted(throw.values)) == truth.values
        assert 0 <= throw.t - truth.t <= within
        return throw
