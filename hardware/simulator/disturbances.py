"""Everything that happens at a table and is not a throw."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hardware.simulator import paths
from hardware.simulator.gestures import Gestures, Piece
from hardware.simulator.props import FlatCup
from hardware.simulator.render import Die, random_light, resting
from hardware.simulator.render.arrays import UP, Array, heading, pick, turn
from hardware.simulator.scene import Scene
from hardware.simulator.script import Haze

REST_S = 0.5  # after each act


class Disturbances(Gestures):
    camera_on_box = False  # whether the camera's stand is fixed to the box, so that the table turns instead

    def fidget(self) -> None:
        """One of the acts that change nothing, chosen at random."""
        acts: list[Callable[[], None]] = [
            self.hover, self.cover, self.hover_cup, self.slide, self.nudge, self.turn_box, self.shift_box,
            self.bump_camera, self.change_light, self.flicker, self.refocus,
        ]  # fmt: skip
        pick(self._rng, acts)()

    def hover(self, seconds: float = 0.8) -> None:
        """A hand wanders over the box and holds still."""
        self._reach(self._spot() + UP * 80)
        self._reach(self._spot() + UP * 60, seconds=0.4)
        self.wait(seconds)
        self._leave()

    def cover(self, seconds: float = 1.0) -> None:
        """A hand lies still on a die."""
        self._reach(die.position if (piece := self._any_die()) and (die := piece.last) else self._spot())
        self.wait(seconds)
        self._leave()

    def hover_cup(self, seconds: float = 0.8) -> None:
        """The cup is shaken over the box, held still and taken back."""
        track, spot = self._script.cup, self._spot() + UP * 70
        self._glide(track, FlatCup(self._lap(), self.bearing_deg, self.skin), spot)
        cup = FlatCup(spot, self.bearing_deg, self.skin)
        track.move(
            *self._span(0.6), lambda share: replace(cup, at=spot + heading(0) * 20 * math.sin(6 * math.pi * share))
        )
        self.wait(seconds)
        self._glide(track, cup, self._lap())
        track.set(self.t, None)
        self.wait(REST_S)

    def dangle(self, seconds: float = 3.0) -> None:
        """A die is lifted in the fingertips, held still in plain view, and put back elsewhere."""
        if (piece := self._any_die()) and (die := piece.last):
            self._carry(piece, die.moved(self._spot() + UP * 60 - die.position), pinching=True)
            self.wait(seconds)
            self._carry(piece, self._shifted(piece, 20, 80, die), pinching=True)
            self._leave()

    def slide(self, pinching: bool | None = None) -> None:
        """A die is pushed across the felt, under the hand or in the fingertips."""
        if piece := self._any_die():
            pinching = bool(self._rng.integers(2)) if pinching is None else pinching
            self._carry(piece, self._shifted(piece, 30, 120), pinching, self._rng.uniform(0.3, 0.7))
            self._leave()

    def nudge(self) -> None:
        """A fingertip flicks a die, which skids on a little by itself."""
        if (piece := self._any_die()) and (die := piece.last):
            self._reach(die.position + heading(self.bearing_deg) * 85)
            piece.move(self.t, self.t + 0.25, paths.sliding(die, self._shifted(piece, 6, 26)))
            self._leave()

    def turn_over(self) -> None:
        """A die is turned by hand to show another face."""
        if (piece := self._any_die()) and (die := piece.last):
            value = pick(self._rng, [value for value in die.style.values if value != die.value])
            turned = resting(die.style, value, die.position, self._rng.uniform(0, 360), die.size_mm)
            self._reach(die.position)
            self.wait(0.2)
            piece.set(self.t, self._shifted(piece, 0, 6, turned))
            self.wait(0.2)
            self._leave()

    def set_down(self) -> None:
        """A die is picked up and set down elsewhere, with any face up."""
        if (piece := self._any_die()) and (die := piece.last):
            turned = resting(die.style, pick(self._rng, die.style.values), die.position, 0, die.size_mm)
            self._carry(piece, self._shifted(piece, 30, 200, turned), pinching=False)
            self._leave()

    def turn_box(self, degrees: float | None = None, rattle: bool | None = None) -> None:
        """To face another player. The dice in it go round with it; with `rattle`, one skids on when it stops."""
        degrees = pick(self._rng, [-180, -90, 90, 180]) + self._rng.normal(0, 4) if degrees is None else degrees
        rattle = self._rng.random() < 0.3 if rattle is None else rattle
        self._move_box(self._rng.normal(0, 5, 2), degrees, 0.7 + abs(degrees) / 360, rattle)

    def shift_box(self) -> None:
        self._move_box(self._rng.uniform(-12, 12, 2), self._rng.uniform(-10, 10), 0.4)

    def remove_box(self) -> None:
        """Out of the picture, until the next `shift_box` or `turn_box`."""
        self._move_box(heading(self.bearing_deg)[:2] * 500, 0, 0.8)

    def bump_camera(self) -> None:
        """It shakes, and comes to rest a little askew."""
        scene, axis, degrees = self._scene, self._rng.normal(0, 1, 3), self._rng.uniform(0.3, 1.2)
        looks = scene.view.rotation @ -scene.view.position
        if (turn(axis, degrees) @ looks)[2] < looks[2]:  # back toward the middle, so that bumps do not add up
            degrees = -degrees

        def shaken(share: float) -> Scene:
            swing = turn(axis, degrees * (1 - (1 - share) * math.cos(14 * share)))
            return replace(scene, view=replace(scene.view, rotation=swing @ scene.view.rotation))

        self._script.scene.move(*self._span(0.4), shaken)
        self.wait(REST_S)

    def change_light(self) -> None:
        """Another lamp is switched on, from another side and in another tint, and the exposure catches up."""
        scene, warmth, level = self._scene, self._rng.normal(0.03, 0.05), self._rng.uniform(0.65, 1.1)
        sensor = replace(scene.sensor, gain=(level * (1 - warmth), level, level * (1 + warmth)))
        light, jump = random_light(self._rng), pick(self._rng, [-0.35, 0.25])
        light = replace(light, ambient=max(light.ambient, 0.3))
        self._script.scene.set(self.t, replace(scene, sensor=sensor, light=light))
        self._script.haze.move(*self._span(0.5), lambda share: Haze(gain=1 + jump * (1 - share)))
        self.wait(REST_S)

    def flicker(self, seconds: float = 1.0, meanwhile: bool = False) -> None:
        """Bands roll through the picture; `meanwhile` lets the next acts go on under them."""
        self._script.haze.move(self.t, self.t + seconds, lambda share: Haze(bands=0.15 * (share < 1)))
        self.wait(0 if meanwhile else seconds + REST_S)

    def refocus(self, seconds: float = 0.8) -> None:
        most = self._scene.view.size[0] / 200
        self._script.haze.move(*self._span(seconds), lambda share: Haze(blur_px=most * (1 - abs(1 - 2 * share))))
        self.wait(REST_S)

    def _any_die(self) -> Piece | None:
        inside = [piece for piece in self._in_view if piece.last and self._scene.box.holds(piece.last.position)]
        return pick(self._rng, inside) if inside else None

    def _leave(self) -> None:
        self._withdraw()
        self.wait(REST_S)

    def _move_box(self, to: Array, degrees: float, seconds: float, rattle: bool = False) -> None:
        scene, box = self._scene, self._scene.box
        centre = np.array([*box.centre, 0])
        beside = [die.position for die in self._dice() if not box.holds(die.position)]
        if beside or self._standing:  # they are in its way
            to, degrees = centre[:2] + self._rng.uniform(-2, 2, 2), self._rng.uniform(-1, 1)

        def spin(share: float) -> Array:
            return turn(UP, degrees * paths.eased(share))

        def carried(point: Array, share: float) -> Array:
            moved: Array = centre + spin(share) @ (point - centre) + (np.array([*to, 0]) - centre) * paths.eased(share)
            return moved

        def moving(share: float) -> Scene:
            middle, view = carried(centre, share), scene.view
            if self.camera_on_box:
                view = replace(view, position=carried(view.position, share), rotation=view.rotation @ spin(share).T)
            moved = scene.with_box(
                centre=(middle[0], middle[1]), angle_deg=box.angle_deg + degrees * paths.eased(share)
            )
            return replace(moved, view=view)

        def riding(die: Die) -> paths.DrawnPath:
            return lambda share: replace(
                die, position=carried(die.position, share), rotation=spin(share) @ die.rotation
            )

        grip = centre + heading(self.bearing_deg) * 150 + UP * box.wall_mm
        self._reach(grip)
        span = self._reach(grip + np.array([*to, 0]) - centre + self._rng.normal(0, 20, 3) * (1, 1, 0), seconds=seconds)
        self._script.scene.move(*span, moving)
        for piece in self._in_view:
            if piece.last and box.holds(piece.last.position):
                piece.move(*span, riding(piece.last))
        if rattle and (loose := self._any_die()) and loose.last:
            loose.move(self.t, self.t + 0.3, paths.sliding(loose.last, self._shifted(loose, 10, 60)))
        self._leave()
