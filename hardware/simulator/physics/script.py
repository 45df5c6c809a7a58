"""The simulator's script, with jointed hands and a solid cup."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hardware.simulator.physics.cup import Cup
from hardware.simulator.physics.hand import Hand
from hardware.simulator.render import Die
from hardware.simulator.render.arrays import Array
from hardware.simulator.scene import Scene
from hardware.simulator.script import Haze, Keyframes, Script


@dataclass(frozen=True, eq=False)
class Held(Die):
    """A die in a hand or cup."""


class Motion(NamedTuple):
    """A die, and how far it goes and turns while the shutter is open."""

    die: Die
    streak: Array
    turn: float  # radians


class Instant(NamedTuple):
    """The truth of one frame."""

    t: float
    scene: Scene
    scene_moving: bool
    lying: tuple[Die, ...]
    moving: tuple[Motion, ...]
    hands: tuple[Hand, ...]  # the player's comes last
    cups: tuple[Cup, ...]  # in a hand
    standing: tuple[Cup, ...]  # a cup or a tower, on the table
    sweep: Array  # how far the player's hand goes while the shutter is open
    haze: Haze

    @property
    def dice(self) -> list[Die]:
        return [*self.lying, *(motion.die for motion in self.moving)]


class PhysicsScript(Script):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.arm = Keyframes[Hand | None](None)
        self.idle_arm = Keyframes[Hand | None](None)  # somebody else's
        self.solid_cup = Keyframes[Cup | None](None)
        self.standing = Keyframes[tuple[Cup, ...]](())

    def instant(self, t: float, shutter_s: float) -> Instant:
        self.now = t
        lying, moving = [], []
        for track in self.dice:
            if (die := track.at(t)) and track.moving(t):
                before = track.at(t - shutter_s) or die
                turn = np.linalg.norm(die.rotation - before.rotation) / np.sqrt(2)
                moving.append(Motion(die, die.position - before.position, float(turn)))
            elif die:
                lying.append(die)
        hand, earlier = self.arm.at(t), self.arm.at(t - shutter_s)
        sweep = hand.at - earlier.at if hand and earlier else np.zeros(3)
        hands = tuple(each for each in (self.idle_arm.at(t), hand) if each)
        scene, cup = self.scene.at(t), self.solid_cup.at(t)
        figures = hands, (cup,) if cup else (), self.standing.at(t)
        return Instant(t, scene, self.scene.moving(t), tuple(lying), tuple(moving), *figures, sweep, self.haze.at(t))
