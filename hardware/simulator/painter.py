"""Paints each moment, redrawing only what differs from the one before."""

from dataclasses import replace

import cv2
import numpy as np

from hardware.simulator.props import draw_prop
from hardware.simulator.render import Die, Sensor, draw_dice, draw_tabletop
from hardware.simulator.render.arrays import Array, Rng
from hardware.simulator.scene import Scene, Slices
from hardware.simulator.script import DrawnInstant, Haze
from hardware.simulator.streaks import Streaks

ROUGH_WIDTH = 320  # a moving box or camera is drawn this wide and enlarged, which passes for motion blur
REACH = 1.1  # from a die's centre to the edge of what it changes, in its widths


class Painter:
    """Its pictures are read-only, since still frames share them."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._scene: Scene | None = None
        self._streaks = Streaks()
        self._frames = 0

    def paint(self, moment: DrawnInstant) -> Array:
        self._frames += 1
        image = self._rough(moment) if moment.scene_moving else self._fine(moment)
        if moment.props or moment.streaks:
            image = image.copy()
            for die, streak in moment.streaks:
                self._streaks.draw(image, moment.scene, die, streak)
            for prop in moment.props:
                draw_prop(image, moment.scene, prop)
        image = hazed(image, moment.haze, 1.3 * self._frames)
        image.flags.writeable = False
        return image

    def _rough(self, moment: DrawnInstant) -> Array:
        view = moment.scene.view
        small = replace(moment.scene, view=view.scaled(min(1, ROUGH_WIDTH / view.size[0])))
        return cv2.resize(small.picture(seed=self._frames), view.size)

    def _fine(self, moment: DrawnInstant) -> Array:
        scene = moment.scene
        if scene is not self._scene:
            self._scene, self._dice = scene, set[Die]()
            self._tabletop = draw_tabletop(scene.view, scene.tabletop, scene.light)
            self._drawing = self._tabletop.copy()
            self._empty = scene.expose(self._tabletop, self._rng)
            self._takes = [self._empty]
        if self._dice != set(moment.dice):
            self._takes = [self._redrawn(moment)]
            self._dice = set(moment.dice)
        elif len(self._takes) == 1 and not (moment.props or moment.streaks):  # to alternate with, under other noise
            self._takes.append(Sensor(blur_px=0, noise=scene.sensor.noise).expose(self._takes[0], self._rng))
        return self._takes[self._frames % len(self._takes)]

    def _redrawn(self, moment: DrawnInstant) -> Array:
        scene, image = moment.scene, self._takes[0].copy()
        windows = {die: _window(scene, die) for die in (*self._dice, *moment.dice)}
        stale = [windows[die] for die in self._dice.symmetric_difference(moment.dice)]
        for window in stale:
            image[window] = self._empty[window]
        touched = [die for die in moment.dice if any(_overlap(windows[die], window) for window in stale)]
        near = [die for die in moment.dice if any(_overlap(windows[die], windows[other]) for other in touched)]
        for die in touched:
            self._drawing[windows[die]] = self._tabletop[windows[die]]
        draw_dice(self._drawing, scene.view, near, scene.light, scene.box)
        for die in touched:
            image[windows[die]] = scene.expose(self._drawing, self._rng, windows[die])
        return image


def hazed(image: Array, haze: Haze, phase: float) -> Array:
    if (side := 1 + 2 * round(haze.blur_px)) > 1:
        image = cv2.blur(image, (side, side))
    if haze.bands:
        rows = haze.gain * (1 + haze.bands * np.sin(np.linspace(0, 25, len(image)) + phase))
        gains = np.repeat((rows * 128).astype(np.uint8), image[0].size).reshape(image.shape)
        return cv2.multiply(image, gains, scale=1 / 128)
    return image if haze.gain == 1 else cv2.convertScaleAbs(image, alpha=haze.gain)


def _window(scene: Scene, die: Die) -> Slices:
    """A square around a die and its shadow. Few sizes are used, since the sensor keeps its noise for each."""
    view, lamp = scene.view, scene.light.direction
    shadow = die.position - lamp * (die.position[2] + die.size_mm / 2) / lamp[2]
    ends = view.project([die.position, shadow])
    width = die.size_mm * view.pixels_per_mm(die.position)
    side = min(64 * int((np.ptp(ends, axis=0).max() + 2 * REACH * width) / 64 + 1), *view.size)
    left, top = np.clip(ends.mean(axis=0) - side / 2, 0, np.array(view.size) - side).astype(int).tolist()
    return slice(top, top + side), slice(left, left + side)


def _overlap(one: Slices, other: Slices) -> bool:
    return all(a.start < b.stop and b.start < a.stop for a, b in zip(one, other, strict=True))
