"""A cheap camera on a wobbly stand, over the table with real physics."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import cv2
import numpy as np

from hardware.camera.frame import Frame
from hardware.simulator.painter import hazed
from hardware.simulator.physics.painter import PhysicsPainter
from hardware.simulator.physics.player import PhysicsPlayer
from hardware.simulator.physics.script import Instant, PhysicsScript
from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick
from hardware.simulator.scene import Scene

SMALL_WIDTH = 320


@dataclass(frozen=True)
class Habits:
    """A camera's faults."""

    fps: float = 15
    shutter_s: float = 0.012
    unevenness: float = 0.0  # the share by which the time between frames varies
    sway: float = 0.0  # as a share of the picture's width
    auto_exposure: bool = False  # it follows what is in view, and now and then jumps

    @classmethod
    def random(cls, rng: Rng) -> "Habits":
        fps = pick(rng, [8, 10, 12, 15, 15, 15, 20, 20, 30])
        sway = log_uniform(rng, 0.0003, 0.003) * (rng.random() < 0.6)
        return cls(fps, log_uniform(rng, 0.004, 0.03), pick(rng, [0, 0.1, 0.5]), sway, rng.random() < 0.6)


class LazyImage:
    """A full picture that is painted only if somebody looks at it, as few are. `np.asarray` does that."""

    def __init__(self, shape: tuple[int, int, int], paint: Callable[[], Array]) -> None:
        self.shape, self._paint = shape, paint

    @cached_property
    def _pixels(self) -> Array:
        return self._paint()

    def __array__(self, *_: Any, **__: Any) -> Array:
        return self._pixels


class PhysicsCamera:
    """Films what `player` does. Its frames carry a small picture, as a Pi's do, and a `LazyImage`."""

    def __init__(
        self, scene: Scene | None = None, seed: int = 0, habits: Habits | None = None, *,
        small_width: int = SMALL_WIDTH, walls: bool = True,
    ) -> None:  # fmt: skip
        scene, self.habits = scene or Scene(), habits or Habits()
        self._rng, self._script = np.random.default_rng([seed, 0]), PhysicsScript(scene)
        self._small, self._full = PhysicsPainter(small_width, walls), PhysicsPainter(scene.view.size[0], walls)
        self.player = PhysicsPlayer(self._script, np.random.default_rng([seed, 1]))
        self.instant = self._script.instant(0, 0)  # the truth of the latest frame
        self.cover: Array | None = None  # how much of each pixel of its small picture a hand or cup covers
        self.shift = np.zeros(2)  # of its pictures, as a share of their width
        self._next = 0.0
        self._waves = self._rng.uniform(0.3, 4, (3, 2)), self._rng.uniform(0, 7, (3, 2))  # of the sway, and phases
        self._gains, self._metered = np.ones(3), np.zeros(0)

    @property
    def busy(self) -> bool:
        """Whether an act has yet to end."""
        return self.player.t > self._script.now

    def read(self) -> Frame:
        t, habits = self._next, self.habits
        self._next += self._rng.uniform(1 - habits.unevenness, 1 + habits.unevenness) / habits.fps
        self.instant = instant = self._script.instant(t, habits.shutter_s)
        drawing, self.cover = self._small.paint(instant)
        self.shift = habits.sway * np.sin(2 * np.pi * self._waves[0] * t + self._waves[1]).sum(0) / 2
        if habits.auto_exposure:
            self._meter(drawing)
        take = partial(_take, instant, self._gains, self.shift, int(self._rng.integers(2**31)))
        image = LazyImage((*instant.scene.view.size[::-1], 3), lambda: take(self._full.paint(instant)[0]))
        return Frame(cast(Array, image), t, take(drawing))

    def skip(self, seconds: float) -> None:
        """Drop the frames of this long, as a slow machine would."""
        self._next += int(seconds * self.habits.fps) / self.habits.fps

    def _meter(self, drawing: Array) -> None:
        """Exposure and white balance go part of the way to making the picture's mean what it was at first."""
        mean = np.array(cv2.mean(drawing)[:3]) + 1
        self._metered = self._metered if self._metered.size else mean
        wanted = np.clip(self._metered / mean, 0.7, 1.4) ** 0.7
        self._gains = self._gains + (wanted - self._gains) * min(1, 3 / self.habits.fps)
        if self._rng.random() < 0.1 / self.habits.fps:
            self._gains = self._gains * self._rng.uniform(0.8, 1.25) * self._rng.normal(1, 0.03, 3)


def _take(instant: Instant, gains: Array, shift: Array, seed: int, drawing: Array) -> Array:
    """A drawing as the camera gives it. Shrinking would have averaged away much of the noise and blur."""
    height, width = drawing.shape[:2]
    scale, sensor = width / instant.scene.view.size[0], instant.scene.sensor
    if shift.any():
        moving = np.column_stack([np.eye(2), shift * width])
        drawing = cv2.warpAffine(drawing, moving, (width, height), borderMode=cv2.BORDER_REPLICATE)
    blue, green, red = gains * sensor.gain
    sensor = replace(
        sensor, gain=(blue, green, red), blur_px=sensor.blur_px * (scale == 1), noise=sensor.noise * scale**0.5
    )
    image = sensor.expose(drawing, np.random.default_rng(seed))
    return hazed(image, replace(instant.haze, blur_px=instant.haze.blur_px * scale), 20 * instant.t)
