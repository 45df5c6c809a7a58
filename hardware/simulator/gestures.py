"""The small movements that every act is made of."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from hardware.simulator import paths
from hardware.simulator.props import SKINS, FlatCup, FlatHand
from hardware.simulator.render import Die, collides
from hardware.simulator.render.arrays import UP, Array, Rng, heading, pick
from hardware.simulator.scene import Scene
from hardware.simulator.script import Keyframes, Script

Piece = Keyframes[Die | None]  # one die; None while it is out of sight
Prop = TypeVar("Prop", FlatHand, FlatCup)
OUT_OF_SIGHT_MM = 520
HAND_MM_PER_S = 1100


class Obstacle(Protocol):
    def is_near(self, point: Array, margin_mm: float) -> bool: ...


class Gestures:
    """Each movement starts when the one before has ended."""

    def __init__(self, script: Script, rng: Rng) -> None:
        self._script, self._rng = script, rng
        self._t = 0.0
        self.skin = pick(rng, SKINS)
        self.bearing_deg = 270.0  # where the player sits

    @property
    def t(self) -> float:
        """When the acts so far will be over."""
        return max(self._t, self._script.now)

    @property
    def pieces(self) -> list[Piece]:
        return self._script.dice

    def wait(self, seconds: float) -> None:
        self._t = self.t + seconds

    @property
    def _scene(self) -> Scene:
        return self._script.scene.last

    @property
    def _in_view(self) -> list[Piece]:
        return [piece for piece in self._script.dice if piece.last]

    @property
    def _standing(self) -> Sequence[Obstacle]:
        return ()

    def _dice(self, but: Sequence[Piece] = ()) -> list[Die]:
        return [piece.last for piece in self._script.dice if piece.last and piece not in but]

    def _span(self, seconds: float) -> tuple[float, float]:
        start = self.t
        self._t = start + seconds
        return start, self._t

    def _lap(self) -> Array:
        return np.asarray(heading(self.bearing_deg) * OUT_OF_SIGHT_MM + UP * 40)

    def _spot(self) -> Array:
        """Somewhere on the floor, clear of the walls."""
        box = self._scene.box
        return box.to_world(np.array([*self._rng.uniform(-0.4, 0.4, 2) * box.size_mm, 0]))

    def _glide(self, track: Keyframes[Prop | None], prop: Prop, to: Array, seconds: float = 0) -> tuple[float, float]:
        span = self._span(seconds or 0.12 + float(np.linalg.norm(to - prop.at)) / HAND_MM_PER_S * 0.6)
        track.move(*span, lambda share: replace(prop, at=prop.at + (to - prop.at) * paths.eased(share)))
        return span

    def _reach(self, to: Array, pinching: bool = False, seconds: float = 0) -> tuple[float, float]:
        bearing = self.bearing_deg + self._rng.uniform(-20, 20)
        hand = self._script.hand.last or FlatHand(self._lap(), bearing, self.skin, pinching)
        return self._glide(self._script.hand, hand, to, seconds)

    def _withdraw(self) -> None:
        if self._script.hand.last:
            self._reach(self._lap())
            self._script.hand.set(self.t, None)

    def _carry(self, piece: Piece, to: Die, pinching: bool, seconds: float = 0) -> None:
        """Move a die by hand. From out of sight it arrives hidden in the fist."""
        if die := piece.last:
            self._reach(die.position, pinching)
            self.wait(0.1)
            piece.move(*self._reach(to.position, seconds=seconds), paths.sliding(die, to))
        else:
            self._reach(to.position)
            piece.set(self.t, to)
        self.wait(0.1)

    def _pick_up(self, pieces: Sequence[Piece], pause_s: float = 0) -> None:
        """Gather dice in one reach, or with a pause, in a reach for each."""
        for piece in pieces:
            if piece.last:
                self._reach(piece.last.position)
                piece.set(self.t, None)
                if pause_s:
                    self._withdraw()
                    self.wait(pause_s)
        self._withdraw()

    def _shifted(self, piece: Piece, least_mm: float, most_mm: float, die: Die | None = None) -> Die:
        """The die at a free place on the floor, some way from where it is; or where it is, if there is none."""
        die, box = die or piece.last, self._scene.box
        assert die
        for _ in range(100):
            moved = die.moved(heading(self._rng.uniform(0, 360)) * self._rng.uniform(least_mm, most_mm))
            inside = box.clearance(moved.corners).min() > 0
            if inside and self._is_clear(moved.position) and not collides(moved, self._dice(but=[piece])):
                return moved
        return die

    def _is_clear(self, point: Array) -> bool:
        """Of anything that stands on the table."""
        return not any(thing.is_near(point, 20) for thing in self._standing)
