"""The simulated table in front of the real loop, frame by frame."""

from contextlib import contextmanager
from functools import cache

from support.app import running_app

from calibration import calibrate
from hardware.simulator import SimulatedCamera
from station.ui.launch import CameraSource


@cache
def _rig():
    scene = SimulatedCamera().scene
    return calibrate(scene.picture(), scene.box.size_mm, scene.fov_deg)


class Film:
    """Queue acts on `player`, then `watch` them."""

    def __init__(self, user, camera):
        self.user, self.camera, self.player = user, camera, camera.player

    def watch(self, seconds=0.5, alter=lambda frame: frame):
        """Until the hands are done, and for so long after. `alter` may change a frame, or lose it."""
        self.player.wait(seconds)
        while self.camera.busy:
            if frame := alter(self.camera.read()):
                self.user.app.feed.take(frame)
            self.user.step(after=0.1)

    def roll(self, *values, keep=(), seconds=0.5, **how):
        die = self.user.expected.die
        self.player.roll(die, len(values) + len(keep), keep, values, **how)
        self.watch(seconds)

    def miss(self):
        """The acts so far go unseen."""
        self.watch(0, lambda frame: None)


@contextmanager
def filmed(camera=None, **how):
    camera = camera or SimulatedCamera(seed=5, fps=10)
    with running_app(source=CameraSource(None, _rig()), **how) as user:
        yield Film(user, camera)
