"""A hand and a dice cup, drawn flat over the picture with their shadows."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from hardware.simulator.render.arrays import UP, Array, heading
from hardware.simulator.scene import Scene

Colour = tuple[float, float, float]  # blue, green and red from 0 to 1
SKINS: tuple[Colour, ...] = ((0.58, 0.68, 0.9), (0.42, 0.55, 0.78), (0.27, 0.38, 0.58), (0.16, 0.22, 0.34))


class Bone(NamedTuple):
    """A round-ended line, in millimetres toward the owner's elbow and to one side."""

    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    shade: float


_PALM = (
    Bone((90, 0), (900, 0), 58, 0.92),
    Bone((8, 0), (45, 0), 84, 1),
    Bone((40, 30), (-8, 58), 20, 0.95),
)
_FINGERS = tuple(Bone((0, side), (-78 + abs(side) * 0.6, side * 1.2), 19, 1.05) for side in (-29, -10, 10, 29))
# Pinching, the tips of finger and thumb lie on either side of a die that stays in view.
_PINCH = (
    Bone((150, 0), (900, 0), 58, 0.92), Bone((78, 0), (115, 0), 80, 1),
    Bone((60, -24), (0, -16), 17, 1.05), Bone((70, 32), (0, 17), 19, 0.95),
)  # fmt: skip
_CUP = (
    Bone((90, 0), (900, 0), 58, 0),
    Bone((36, 0), (85, 0), 72, 1),
    Bone((30, 0), (30, 0), 60, 0.3),
)


@dataclass(frozen=True, eq=False)
class FlatHand:
    """`at` is the point that it holds or covers, and `bearing_deg` the direction of its arm."""

    at: Array
    bearing_deg: float
    skin: Colour
    pinching: bool = False

    @property
    def strokes(self) -> list[tuple[Bone, Array]]:
        shape = _PINCH if self.pinching else _PALM + _FINGERS
        return [(stroke, np.multiply(self.skin, stroke.shade)) for stroke in shape]


@dataclass(frozen=True, eq=False)
class FlatCup:
    """Tipped to pour, with its lip at `at`."""

    at: Array
    bearing_deg: float
    skin: Colour
    leather: Colour = (0.13, 0.2, 0.36)

    @property
    def strokes(self) -> list[tuple[Bone, Array]]:
        return [(part, np.multiply(self.leather, part.shade) if part.shade else np.array(self.skin)) for part in _CUP]

    @property
    def corners(self) -> Array:
        axes = np.array([heading(self.bearing_deg), heading(self.bearing_deg + 90)])
        return np.asarray(self.at + np.array([(0, -36), (0, 36), (121, 36), (121, -36)]) @ axes)


def draw_prop(image: Array, scene: Scene, prop: FlatHand | FlatCup) -> None:
    view, light, strokes = scene.view, scene.light, prop.strokes
    axes = np.array([heading(prop.bearing_deg), heading(prop.bearing_deg + 90)])
    ends = prop.at + np.array([(stroke.start, stroke.end) for stroke, _ in strokes]) @ axes
    widths = [max(1, round(stroke.width * view.pixels_per_mm(prop.at))) for stroke, _ in strokes]

    cast = view.project(ends - (light.direction / light.direction[2] - UP) * (prop.at[2] + 25)).astype(int)
    corner = np.clip(cast.min(axis=(0, 1)) - max(widths) // 2, 0, view.size)
    right, bottom = np.clip(cast.max(axis=(0, 1)) + max(widths) // 2, 0, view.size)
    if (patch := image[corner[1] : bottom, corner[0] : right]).size:
        shadow = np.zeros(patch.shape[:2], np.uint8)
        for (start, end), width in zip((cast - corner).tolist(), widths, strict=True):
            cv2.line(shadow, start, end, (255,), width)
        cv2.copyTo(cv2.convertScaleAbs(patch, alpha=max(0.65, light.ambient**0.5)), shadow, patch)

    for (start, end), width, (_, colour) in zip(view.project(ends).astype(int).tolist(), widths, strokes, strict=True):
        exposed = np.minimum(colour * scene.sensor.gain, 1) ** scene.sensor.gamma * 255
        cv2.line(image, start, end, exposed.tolist(), width)
