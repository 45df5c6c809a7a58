"""Paints an instant at one size, with motion blur."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from hardware.simulator.physics.figures import figure_layer, shadow_mask
from hardware.simulator.physics.script import Held, Instant, Motion
from hardware.simulator.render import Die, Light, View, draw_dice, draw_tabletop
from hardware.simulator.render.arrays import Array
from hardware.simulator.scene import Scene

FIGURE_WIDTH = 320  # hands are drawn no wider than this, and enlarged
OUT_OF_SIGHT_MM = 470  # from the middle of the table, for a hand and its shadow


class Overlay(NamedTuple):
    """Figures and their shadows, to lay over a picture."""

    shown: Array  # how much of the picture is left
    figures: Array
    cover: Array  # at the size at which they were drawn

    @classmethod
    def of(cls, layer: Array, shadow: Array, light: Light, size: tuple[int, int]) -> "Overlay":
        lit = cv2.convertScaleAbs(shadow, alpha=np.sqrt(light.ambient) - 1, beta=255)
        cover = cv2.extractChannel(layer, 3)
        shown = cv2.cvtColor(cv2.multiply(lit, 255 - cover, scale=1 / 255), cv2.COLOR_GRAY2BGR)
        return cls(cv2.resize(shown, size), cv2.resize(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), size), cover)


class PhysicsPainter:
    """Without `walls` the box is not drawn, though it still stops the dice."""

    def __init__(self, width: int, walls: bool = True) -> None:
        self._width, self._walls = width, walls
        self._scene: Scene | None = None
        self._showing: object = None
        self._dice: tuple[Die, ...] = ()
        self._stood: object = None

    def view(self, scene: Scene) -> View:
        return scene.view.scaled(self._width / scene.view.size[0])

    def paint(self, instant: Instant) -> tuple[Array, Array | None]:
        """The picture before the sensor has its say, and how much of each pixel a hand or cup covers, if any does."""
        showing = instant.scene, instant.lying, instant.hands, instant.cups, instant.standing
        if instant.moving or showing != self._showing:
            self._showing, self._painting = None if instant.moving else showing, self._paint(instant)
        return self._painting

    def _paint(self, instant: Instant) -> tuple[Array, Array | None]:
        view, image = self.view(instant.scene), self._background(instant).copy()
        coarse = view.scaled(min(1, FIGURE_WIDTH / self._width))
        hands = _hands(instant, coarse, view.size)
        for motion in sorted(instant.moving, key=lambda motion: motion.die.position[2]):
            if not _is_hidden(motion, coarse, hands):
                self._draw_moving(image, view, instant.scene, motion)
        overlays = [overlay for overlay in (self._standing(instant, coarse, view.size), hands) if overlay]
        for overlay in overlays:
            image = cv2.add(cv2.multiply(image, overlay.shown, scale=1 / 255), overlay.figures)
        return image, np.maximum.reduce([overlay.cover for overlay in overlays]) if overlays else None

    def _standing(self, instant: Instant, view: View, size: tuple[int, int]) -> Overlay | None:
        if not (cups := instant.standing):
            return None
        light = instant.scene.light
        dice = [die for die in instant.dice if any(cup.is_near(die.position, die.size_mm) for cup in cups)]
        if (stood := (instant.scene, cups, dice)) != self._stood:
            layer = cv2.blur(figure_layer(view, light, (), cups, dice), (2, 2))
            self._stood, self._overlay = stood, Overlay.of(layer, shadow_mask(view, light, (), cups), light, size)
        return self._overlay

    def _background(self, instant: Instant) -> Array:
        """The table with the dice that lie still."""
        scene, view = instant.scene, self.view(instant.scene)
        if scene is not self._scene:
            tabletop = scene.tabletop if self._walls else replace(scene.tabletop, box=None)
            self._scene, self._tabletop = scene, draw_tabletop(view, tabletop, scene.light)
            self._dice, self._drawing = (), self._tabletop.copy()
        if not set(self._dice) <= set(instant.lying):
            self._dice, self._drawing = (), self._tabletop.copy()
        new = [die for die in instant.lying if die not in self._dice]
        draw_dice(self._drawing, view, new, scene.light, scene.box if self._walls else None)
        self._dice = instant.lying
        return self._drawing

    def _draw_moving(self, image: Array, view: View, scene: Scene, motion: Motion) -> None:
        """What the die adds to the picture is smeared along its path, and a little every way as it spins."""
        die, light = motion.die.moved(-motion.streak / 2), scene.light
        size = die.size_mm * view.pixels_per_mm(die.position)
        ends = view.project([die.position - motion.streak / 2, die.position + motion.streak / 2])
        shadow = view.project(die.position - light.direction * die.position[2] / light.direction[2])
        points = np.vstack([ends, shadow])
        left, top = np.clip(points.min(0) - 1.5 * size, 0, view.size).astype(int)
        right, bottom = np.clip(points.max(0) + 1.5 * size, 0, view.size).astype(int)
        before = image[top:bottom, left:right].astype(np.float32)
        if size <= 0 or not before.size:  # it has flown behind the camera, or out of the picture
            return
        draw_dice(image, view, [die], light, scene.box if self._walls else None)
        added = cv2.filter2D(image[top:bottom, left:right] - before, -1, _line(ends[1] - ends[0]))
        added = cv2.GaussianBlur(added, (0, 0), 0.01 + size * min(motion.turn, 0.8) / 7)
        image[top:bottom, left:right] = np.clip(before + added, 0, 255)


def _hands(instant: Instant, view: View, size: tuple[int, int]) -> Overlay | None:
    """With any cup that they hold, smeared as the player's hand moves."""
    if all(np.hypot(*hand.at[:2]) > OUT_OF_SIGHT_MM for hand in instant.hands):
        return None
    light, at = instant.scene.light, instant.hands[-1].at
    smear = (2 + np.minimum(abs(view.project(at + instant.sweep) - view.project(at)), 40)).astype(int).tolist()
    aloft = [die for die in instant.dice if die.position[2] > die.size_mm]
    layer = cv2.blur(figure_layer(view, light, instant.hands, instant.cups, aloft), smear)
    return Overlay.of(layer, cv2.blur(shadow_mask(view, light, instant.hands, instant.cups), smear), light, size)


def _is_hidden(motion: Motion, view: View, hands: Overlay | None) -> bool:
    """Whether a held die is out of the picture, or all but wholly behind the hand."""
    if not (isinstance(motion.die, Held) and hands):
        return False
    pixels = view.project(motion.die.corners).round().astype(int)
    columns, rows = pixels[((pixels >= 0) & (pixels < view.size)).all(1)].T
    return bool((hands.cover[rows, columns] > 200).all())


def _line(along: Array) -> Array:
    """A blur kernel."""
    reach = int(min(abs(along).max(), 120) / 2 + 0.5)
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    points = np.clip(np.outer(np.linspace(-0.5, 0.5, 4 * reach + 1), along).round(), -reach, reach).astype(int) + reach
    np.add.at(kernel, (points[:, 1], points[:, 0]), 1 / len(points))
    return kernel
