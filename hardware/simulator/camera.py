"""The camera over the simulated table."""

import time

import numpy as np

from hardware.camera.frame import CameraInfo, Frame
from hardware.simulator.painter import Painter
from hardware.simulator.player import Roller
from hardware.simulator.scene import Scene
from hardware.simulator.script import Script


class SimulatedCamera:
    """Films what `player` does, for ever. Time starts at 0; in real time, frames that nobody waited for are skipped."""

    def __init__(self, scene: Scene | None = None, seed: int = 0, fps: float = 15, real_time: bool = False) -> None:
        self.fps, self._real_time = fps, real_time
        self._script = Script(scene or Scene())
        self._painter = Painter(np.random.default_rng([seed, 0]))
        self.player = Roller(self._script, np.random.default_rng([seed, 1]))
        self.moment = self._script.at(0)  # the truth of the latest frame
        self._frame = -1
        self._started: float | None = None

    @property
    def scene(self) -> Scene:
        """The scene once the acts so far are over."""
        return self._script.scene.last

    @scene.setter
    def scene(self, scene: Scene) -> None:
        self._script.scene.set(self.player.t, scene)

    @property
    def busy(self) -> bool:
        """Whether an act has yet to end."""
        return self.player.t > self._script.now

    @property
    def info(self) -> CameraInfo:
        return CameraInfo("Simulated camera", self.scene.view.size, self.scene.fov_deg)

    def read(self) -> Frame:
        self._frame += 1
        if self._real_time:
            self._keep_time()
        t = self._frame / self.fps
        self.moment = self._script.at(t)
        return Frame(self._painter.paint(self.moment), t)

    def skip(self, seconds: float) -> None:
        """Drop the frames of this long, as a slow machine would."""
        self._frame += int(seconds * self.fps)

    def adjust(self) -> None:
        """Its focus and exposure are the scene's, so there is nothing to find."""

    def close(self) -> None:
        """It holds no device."""

    def _keep_time(self) -> None:
        if self._started is None:
            self._started = time.monotonic()
        elapsed = time.monotonic() - self._started
        self._frame = max(self._frame, int(elapsed * self.fps))
        time.sleep(max(0, self._frame / self.fps - elapsed))
