"""Dice in quick motion. They are a blur, so one drawing of each face will do, which is ten times cheaper."""

from dataclasses import replace

import cv2
import numpy as np

from hardware.simulator.render import Die, DieStyle, Light, Sensor, View, draw_dice
from hardware.simulator.render.arrays import UP, Array
from hardware.simulator.scene import Scene

SIDE = 48
SPAN = 2.4  # of a sprite, in die widths


class Streaks:
    def __init__(self) -> None:
        self._lit_by: tuple[Light, Sensor] | None = None
        self._sprites: dict[tuple[DieStyle, int], tuple[Array, Array]] = {}

    def draw(self, image: Array, scene: Scene, die: Die, streak: Array) -> None:
        """`streak` is how far the die goes while the shutter is open."""
        view, light = scene.view, scene.light
        if self._lit_by != (light, scene.sensor):
            self._lit_by, self._sprites = (light, scene.sensor), {}
        if (key := (die.style, die.top_face)) not in self._sprites:
            self._sprites[key] = _sprite(die, light, scene.sensor)
        shadow = die.position - light.direction * die.position[2] / light.direction[2]
        here, there, beneath = view.project([die.position, die.position + streak, shadow])
        side = max(4, round(SPAN * die.size_mm * view.pixels_per_mm(die.position)))
        smear = (1 + np.minimum(abs(there - here), side / 4)).astype(int).tolist()
        colours, cover = (cv2.blur(cv2.resize(layer, (side, side)), smear) for layer in self._sprites[key])
        _blend(image, beneath, np.zeros_like(colours), cv2.blur(cover, (side // 6 + 1,) * 2) * (1 - light.ambient**0.5))
        _blend(image, here, colours, cover)


def _sprite(die: Die, light: Light, sensor: Sensor) -> tuple[Array, Array]:
    """A die's colours and the share of each pixel that it covers."""
    die = replace(die, position=UP * 1000)  # so high that its shadow falls elsewhere
    view = View.looking_at(die.position, die.position + UP * 450, (SIDE, SIDE), 1)
    view = replace(view, focal=450 * SIDE / SPAN / die.size_mm)
    colours, cover = np.full((SIDE, SIDE, 3), die.style.body * 160, np.uint8), np.zeros((SIDE, SIDE), np.float32)
    draw_dice(colours, view, [die], light)
    cv2.fillConvexPoly(cover, cv2.convexHull(view.project(die.corners).round().astype(np.int32)), (1,))
    return (np.minimum(colours / 255 * sensor.gain, 1) ** sensor.gamma * 255).astype(np.uint8), cover


def _blend(image: Array, centre: Array, colours: Array, cover: Array) -> None:
    left, top = (centre - len(cover) / 2).round().astype(int).tolist()
    patch = image[max(0, top) : max(0, top + len(cover)), max(0, left) : max(0, left + len(cover))]
    if patch.size:
        shown = np.s_[max(0, -top) : max(0, -top) + patch.shape[0], max(0, -left) : max(0, -left) + patch.shape[1]]
        patch[:] = cv2.blendLinear(colours[shown], patch, cover[shown], 1 - cover[shown])
