"""The movements of a jointed hand, and of what it holds. Each is done a little differently every time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from hardware.simulator import paths
from hardware.simulator.gestures import Piece
from hardware.simulator.physics.cup import Cup
from hardware.simulator.physics.hand import Build, Hand, Pose, random_build
from hardware.simulator.physics.script import Held, PhysicsScript
from hardware.simulator.player import Roller
from hardware.simulator.render import Die
from hardware.simulator.render.arrays import UP, Array, Rng, heading, turn
from hardware.simulator.render.textures import any_colour, colour

Carrier = Hand | Cup


class HandGestures(Roller):
    """Does the drawn player's acts with the jointed hand."""

    _script: PhysicsScript

    def __init__(self, script: PhysicsScript, rng: Rng) -> None:
        super().__init__(script, rng)
        self.pace = rng.uniform(0.55, 1.3)  # scales how long a movement takes
        self._builds: dict[float, Build] = {}  # by seat
        self._held: dict[Piece, Held] = {}  # in the axes of the hand, or of the cup if there is one
        leather = colour(rng.uniform(0, 0.1), rng.uniform(0.3, 0.9), rng.uniform(0.1, 0.55))
        outside = leather if rng.random() < 0.5 else any_colour(rng)
        inside = outside if rng.random() < 0.6 else any_colour(rng)
        self._cup = Cup(UP, 0, 0, rng.uniform(29, 40), rng.uniform(70, 100), outside, inside)
        self._cup_stand: Cup | None = None  # where the cup stands between throws, if that is in view

    def hand_at(self, t: float) -> Array | None:
        hand = self._script.arm.at(t)
        return hand.at if hand else None

    @property
    def _standing(self) -> tuple[Cup, ...]:
        return self._script.standing.last

    def stand_cup(self) -> None:
        """From now on the cup stands beside the box, and is filled there."""
        at = self._beside_wall(self._rng.uniform(0, 360), self._cup.radius + self._rng.uniform(25, 55))
        self._cup_stand = replace(self._cup, at=at + UP * (self._cup.length / 2 + 2))
        self._script.standing.set(self.t, (*self._standing, self._cup_stand))

    def point(self) -> None:
        """A finger counts the dice."""
        pose = self._pose(self._rng.uniform(0.1, 0.9))._replace(index_curl=0.05, reach=170, depth=10, pitch_deg=20)
        for die in self._dice()[: self._rng.integers(1, 6)]:
            self._move(die.position + UP * self._rng.uniform(15, 50), pose)
        self._leave()

    def hover_cup(self, seconds: float = 0.8) -> None:
        self._fetch_cup()
        self._move(self._spot() + UP * self._rng.uniform(90, 140))
        self._shake()
        self.wait(seconds)
        self._leave()

    def _pose(self, curl: float, **changes: float) -> Pose:
        rng = self._rng
        spread, thumb = rng.uniform(0.2, 1.2) * (1 - curl) ** 2, float(np.clip(curl * 1.3 + rng.normal(0.1, 0.2), 0, 1))
        reach, depth = rng.uniform(90, 135) - 30 * curl, rng.uniform(24, 38)
        pose = Pose(
            curl, curl * rng.uniform(0.8, 1), thumb, spread, rng.normal(0, 8), rng.uniform(-8, 15), reach, depth
        )
        return pose._replace(**changes)

    def _grasp(self, pinching: bool) -> Pose:
        """Pinching leaves the die in view, between the fingertips."""
        if not pinching:
            return self._pose(self._rng.uniform(0.2, 0.55))
        tips = {"index_curl": 0.45, "thumb_curl": 0.85, "reach": self._rng.uniform(122, 142), "depth": 55}
        return self._pose(self._rng.uniform(0.3, 0.9), roll_deg=-self._rng.uniform(0, 55), **tips)

    def _beside_wall(self, bearing_deg: float, gap_mm: float) -> Array:
        box, toward = self._scene.box, heading(bearing_deg)
        to_wall = box.to_wall(toward)
        point: Array = np.array([*box.centre, 0]) + toward * (to_wall + gap_mm)
        return point

    def _lap(self) -> Array:
        return np.asarray(super()._lap() + UP * self._rng.uniform(20, 100))

    def _hand(self) -> Hand:
        """The player's hand where it is, or else about to come in."""
        if not self._script.arm.last:
            if self.bearing_deg not in self._builds:
                self._builds[self.bearing_deg] = random_build(self._rng)
            bearing = self.bearing_deg + self._rng.uniform(-30, 30)
            hand = Hand(self._lap(), bearing, self._pose(self._rng.random()), self._builds[self.bearing_deg])
            self._script.arm.set(self.t, hand)
        assert self._script.arm.last
        return self._script.arm.last

    def _follow(self, seconds: float, hand: Callable[[float], Hand], tilt_deg: float | None = None) -> None:
        """The hand goes along a path, and with it the cup and the dice that it holds."""
        span, cup = self._span(seconds), self._script.solid_cup.last
        self._script.arm.move(*span, hand)
        carrier: Callable[[float], Carrier] = hand
        if cup:
            carrier = partial(_tilting, cup, hand, cup.tilt_deg if tilt_deg is None else tilt_deg)
            self._script.solid_cup.move(*span, carrier)
        for piece, die in self._held.items():
            piece.move(*span, partial(_carried, die, carrier))

    def _move(
        self, to: Array, pose: Pose | None = None, seconds: float = 0, arc_mm: float = 0, tilt_deg: float | None = None
    ) -> tuple[float, float]:
        start, hand = self.t, self._hand()
        seconds = seconds or self.pace * (0.14 + float(np.linalg.norm(to - hand.at)) / 1800)
        self._follow(seconds, partial(_between, hand, replace(hand, at=to, pose=pose or hand.pose), arc_mm), tilt_deg)
        return start, self.t

    def _shake(self) -> None:
        """Dice in a cup rattle."""
        hand, swing = self._hand(), self._rng.normal(0, 9, 3)
        for _ in range(self._rng.integers(1, 6)):
            self._follow(0.17, lambda share: replace(hand, at=hand.at + swing * np.sin(2 * np.pi * share)))
            if self._script.solid_cup.last:
                swirl = turn(UP, self._rng.uniform(-90, 90))
                self._held = {piece: _swirled(die, swirl) for piece, die in self._held.items()}

    def _reach(self, to: Array, pinching: bool = False, seconds: float = 0) -> tuple[float, float]:
        pose = self._grasp(pinching) if pinching or self._rng.random() < 0.5 else self._pose(self._rng.random() * 0.3)
        return self._move(to, pose, seconds)

    def _withdraw(self) -> None:
        if self._cup_stand and self._cup_stand not in self._standing:
            self._move(self._cup_stand.at, arc_mm=40, tilt_deg=0)
            self._script.solid_cup.set(self.t, None)
            self._script.standing.set(self.t, (*self._standing, self._cup_stand))
        if self._script.arm.last:
            self._move(self._lap(), arc_mm=self._rng.uniform(0, 40))
            self._script.arm.set(self.t, None)
            self._script.solid_cup.set(self.t, None)
            for piece in self._held:
                piece.set(self.t, None)
            self._held = {}

    def _fetch_cup(self) -> None:
        side = {"roll_deg": -self._rng.uniform(0, 85), "reach": self._rng.uniform(100, 175), "depth": 45}
        grip, cup = self._pose(self._rng.uniform(0.2, 0.45), **side), self._cup_stand or self._cup
        if cup is self._cup_stand:
            self._move(cup.at, grip)
            self._script.standing.set(self.t, tuple(each for each in self._standing if each is not cup))
        else:
            self._withdraw()
        self._take(cup, grip)

    def _take(self, cup: Cup, grip: Pose) -> None:
        hand = replace(self._hand(), pose=grip)
        self._script.arm.set(self.t, hand)
        self._script.solid_cup.set(self.t, replace(cup, at=hand.at, bearing_deg=hand.bearing_deg))

    def _hold(self, piece: Piece, die: Die) -> None:
        carrier = self._script.solid_cup.last or self._hand()
        offset = (die.position - carrier.at) @ carrier.axes
        self._held[piece] = Held(die.style, carrier.axes.T @ die.rotation, offset, die.size_mm)
        piece.set(self.t, Held(die.style, die.rotation, die.position, die.size_mm))

    def _carry(self, piece: Piece, to: Die, pinching: bool, seconds: float = 0) -> None:
        """Slide a die, or lift it across. One from out of sight is set down."""
        if (die := piece.last) is None:
            die = to.moved(self._hand().at - to.position)
            self._script.arm.set(self.t, replace(self._hand(), pose=self._grasp(pinching or self._rng.random() < 0.4)))
        elif not isinstance(die, Held):
            self._move(die.position, self._grasp(pinching), arc_mm=20)
            self.wait(0.1 * self.pace)
        self._hold(piece, die)
        lifted = not self._scene.box.holds(to.position) or self._rng.random() < 0.4
        self._move(to.position, None, seconds, self._rng.uniform(25, 55) * lifted)
        del self._held[piece]
        if to.position[2] > to.size_mm and self._scene.box.holds(to.position):  # it stays in the air
            piece.set(self.t, Held(to.style, to.rotation, to.position, to.size_mm))
            return
        piece.set(self.t, Die(to.style, to.rotation, to.position, to.size_mm))
        self.wait(self._rng.uniform(0.03, 0.3))
        loosened = self._pose(self._rng.uniform(0.05, 0.3), reach=self._hand().pose.reach)
        self._move(to.position + UP * self._rng.uniform(0, 15), loosened, self._rng.uniform(0.08, 0.25))

    def _gather(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            if die := piece.last:
                self._move(die.position, self._grasp(self._rng.random() < 0.2), arc_mm=self._rng.uniform(5, 30))
                self._hold(piece, die)
                self._move(die.position + UP * 6, self._pose(self._rng.uniform(0.5, 0.9)), 0.1 * self.pace)

    def _pick_up(self, pieces: Sequence[Piece], pause_s: float = 0) -> None:
        for handful in [[piece] for piece in pieces] if pause_s else [list(pieces)]:
            self._gather(handful)
            self._withdraw()
            self.wait(pause_s)


def _between(start: Hand, end: Hand, arc_mm: float, share: float) -> Hand:
    eased = paths.eased(share)
    pose = Pose(*(first + (last - first) * eased for first, last in zip(start.pose, end.pose, strict=True)))
    return replace(start, at=start.at + (end.at - start.at) * eased + UP * arc_mm * np.sin(np.pi * eased), pose=pose)


def _tilting(cup: Cup, hand: Callable[[float], Hand], tilt_deg: float, share: float) -> Cup:
    return replace(cup, at=hand(share).at, tilt_deg=cup.tilt_deg + (tilt_deg - cup.tilt_deg) * paths.eased(share))


def _swirled(die: Held, swirl: Array) -> Held:
    return replace(die, position=swirl @ die.position, rotation=swirl @ die.rotation @ swirl)


def _carried(die: Held, carrier: Callable[[float], Carrier], share: float) -> Held:
    now = carrier(share)
    return replace(die, position=now.at + now.axes @ die.position, rotation=now.axes @ die.rotation)
