"""A rig as the simulator sets it up: camera, table, box and light."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from hardware.simulator.render import Box, Die, Light, Sensor, Tabletop, View, draw_dice, draw_tabletop, plain_tabletop
from hardware.simulator.render.arrays import Array, Rng

SIZE = (1280, 960)
FOV_DEG = 62.2
HEIGHT_MM = 470  # just enough for the box to turn in the picture
ASIDE_MM = (12, -20)

Slices = tuple[slice, slice]
WHOLE: Slices = (slice(None), slice(None))


@dataclass(frozen=True, eq=False)
class Scene:
    view: View = field(default_factory=lambda: View.looking_at((0, 0, 0), (*ASIDE_MM, HEIGHT_MM), SIZE, FOV_DEG))
    tabletop: Tabletop = field(default_factory=plain_tabletop)
    light: Light = field(default_factory=Light)
    sensor: Sensor = field(default_factory=Sensor)
    glare: tuple[float, float, float, float] | None = None  # x, y and radius as shares of the picture; grey levels

    @classmethod
    def overhead(
        cls,
        height_mm: float = HEIGHT_MM,
        size: tuple[int, int] = SIZE,
        fov_deg: float = FOV_DEG,
        aside_mm: tuple[float, float] = ASIDE_MM,
    ) -> "Scene":
        """The plain box under a camera that is aimed at its middle."""
        return cls(View.looking_at((0, 0, 0), (*aside_mm, height_mm), size, fov_deg))

    @property
    def box(self) -> Box:
        assert self.tabletop.box, "a simulated table needs a box"
        return self.tabletop.box

    @property
    def fov_deg(self) -> float:
        return math.degrees(2 * math.atan(self.view.size[0] / 2 / self.view.focal))

    def with_box(self, **changes: Any) -> "Scene":
        return replace(self, tabletop=replace(self.tabletop, box=replace(self.box, **changes)))

    def shows(self, point: Array, margin_mm: float = 0) -> bool:
        pixel, margin = self.view.project(point), margin_mm * self.view.pixels_per_mm(point)
        return bool((pixel >= margin).all() and (pixel < np.array(self.view.size) - margin).all())

    def picture(self, dice: Sequence[Die] = (), seed: int = 0) -> Array:
        image = draw_tabletop(self.view, self.tabletop, self.light)
        draw_dice(image, self.view, dice, self.light, self.box)
        return self.expose(image, np.random.default_rng(seed))

    def expose(self, image: Array, rng: Rng, window: Slices = WHOLE) -> Array:
        """Part of a drawing as the camera takes it."""
        return self.sensor.expose(cv2.add(image[window], self._sheen[window]) if self.glare else image[window], rng)

    @cached_property
    def _sheen(self) -> Array:
        assert self.glare
        x, y, radius, levels = self.glare
        across, down = np.meshgrid(np.linspace(0, 1, 32) - x, np.linspace(0, 1, 32) - y)
        sheen = cv2.resize(levels * np.exp(-(across**2 + down**2) / radius**2), self.view.size)
        return cv2.cvtColor(cv2.convertScaleAbs(sheen), cv2.COLOR_GRAY2BGR)
