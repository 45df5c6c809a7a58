"""The ways of letting dice go. Each brings them to the moment at which physics takes over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from hardware.simulator import paths
from hardware.simulator.gestures import Piece
from hardware.simulator.physics.cup import Cup
from hardware.simulator.physics.engine import Launch, Solid, simulate
from hardware.simulator.physics.hand import Pose
from hardware.simulator.physics.handling import Handling
from hardware.simulator.physics.script import Held
from hardware.simulator.render import Die, plain_style, resting
from hardware.simulator.render.arrays import UP, Array, heading, pick, turn
from hardware.simulator.render.textures import any_colour

# drop: let go straight above the floor. toss: from the near wall. lob: from well outside the box.
# dribble: lobbed in two handfuls, about a second apart. palm: shown on the open hand, and tipped off.
# cup: poured, often low. slam: the cup is put down over the dice, and lifted.
Style = Literal["drop", "toss", "lob", "dribble", "palm", "cup", "slam", "tower"]
GRAVITY = 9810
POUR_S = 0.6
# Where dice lie in a hand, in their own widths.
HUDDLE = np.array([(0, 0), (1.3, 0.3), (-1.3, -0.3), (0.3, -1.3), (-0.3, 1.3), (1.1, 1.6), (-1.1, -1.6)])


@dataclass
class Release:
    launches: list[Launch]
    follow_through: Callable[[], object]  # what the hand does meanwhile
    mouth: Array  # where the dice come from
    solids: list[Solid] = field(default_factory=list)
    covered_s: float = 0.0  # for this long, the cup is down over them


class Releases(Handling):
    _tower: Cup | None = None

    def stand_tower(self) -> None:
        """From now on a tower stands astride one wall."""
        rng, box = self._rng, self._scene.box
        outward = box.outward(int(rng.integers(len(box.shape))))
        bearing = float(np.degrees(np.arctan2(outward[1], outward[0])))
        radius, length, paint = rng.uniform(25, 38), rng.uniform(100, 180), any_colour(rng)
        at = self._beside_wall(bearing, radius - rng.uniform(5, 55)) + UP * length / 2
        self._tower = Cup(at, bearing, 0, radius, length, paint, paint * rng.uniform(0.1, 1), 4)
        self._script.standing.set(self.t, (*self._standing, self._tower))

    def _release(self, pieces: Sequence[Piece], style: Style) -> Release:
        special = {"palm": self._tip_palm, "cup": self._pour, "slam": self._slam, "tower": self._feed_tower}
        return special[style](pieces) if style in special else self._swing(pieces, style)

    def _swing(self, pieces: Sequence[Piece], style: Style) -> Release:
        rng, aim = self._rng, self._spot() * 0.6
        roll_deg = rng.normal(0, 10) if style == "drop" else pick(rng, [0, 0, -80, -160]) + rng.normal(0, 10)
        fist = self._fill_fist(pieces, roll_deg)
        if style == "drop":
            at, velocity = aim + UP * rng.uniform(45, 130), rng.normal(0, 60, 3)
        else:
            gap, height = (
                (rng.uniform(-110, -10), rng.uniform(55, 130)) if style == "toss" else (rng.uniform(60, 160), 130)
            )
            at = self._beside_wall(self._hand().bearing_deg, gap) + UP * height
            velocity = aimed(at, aim if style != "toss" else (at + aim) * (0.5, 0.5, 0), rng.uniform(0, 0.1))
        self._move(at - velocity * (0.08, 0.08, 0), fist)
        if rng.random() < 0.5:
            self._shake()
        self._move(at, fist._replace(curl=0.35, index_curl=0.3), rng.uniform(0.07, 0.16))
        gap_s = rng.uniform(0.7, 1.3) * (style == "dribble")
        launches = [
            self._launch(die, gap_s * (index % 2) + rng.uniform(0, 0.03), velocity)
            for index, die in enumerate(self._let_go())
        ]
        return Release(launches, self._open_hand, at)

    def _tip_palm(self, pieces: Sequence[Piece]) -> Release:
        rng = self._rng
        self._withdraw()
        palm = self._pose(rng.uniform(0.05, 0.25), roll_deg=180, pitch_deg=0, reach=60, depth=26)
        self._script.arm.set(self.t, replace(self._hand(), pose=palm))
        self._load(pieces, flat=True)
        self._move(at := self._spot() * 0.5 + UP * rng.uniform(60, 100))
        self.wait(rng.uniform(0.3, 1.8))
        self._move(at, palm._replace(roll_deg=120), 0.2)
        launches = [self._launch(die, 0, self._hand().axes[:, 1] * (150, 150, 0)) for die in self._let_go()]
        return Release(launches, self._open_hand, at)

    def _feed_tower(self, pieces: Sequence[Piece]) -> Release:
        rng, tower = self._rng, self._tower
        assert tower, "no tower stands there"
        self._move(tower.at + UP * (tower.length / 2 + rng.uniform(15, 50)), self._fill_fist(pieces, 0), arc_mm=30)
        self.wait(rng.uniform(0, 0.3))
        inward, speed = -heading(tower.bearing_deg), rng.uniform(130, 520)
        mouth = tower.at * (1, 1, 0) + inward * (tower.radius + self.die_mm + 5) + UP * self.die_mm
        times = rng.uniform(0.25, 0.7) + rng.uniform(0.03, pick(rng, [0.08, 0.2]), len(pieces)).cumsum()
        lanes = [np.cross(UP, inward) * self.die_mm * 1.3 * (index % 3 - 1) * (len(pieces) > 1) for index in range(9)]
        launches = [
            self._launch(replace(die, position=mouth + lane), t, inward * speed)
            for die, t, lane in zip(self._let_go(), times.tolist(), lanes, strict=False)
        ]
        return Release(launches, self._open_hand, mouth)

    def _pour(self, pieces: Sequence[Piece]) -> Release:
        rng = self._rng
        height = self._cup.length / 2 + self._cup.radius * 0.6 + rng.uniform(8, 55)
        cup = self._bring_cup(pieces, self._spot() * 0.4 + heading(self.bearing_deg) * 45 + UP * height)
        tilt_deg, seconds = rng.uniform(118, 140), rng.uniform(0.22, 0.45)

        def tipping(t: float) -> Cup:
            lifted = cup.at + UP * 600 * max(0, t - POUR_S)
            return replace(cup, at=lifted, tilt_deg=tilt_deg * paths.eased(min(1, t / seconds)))

        def tip() -> None:
            self._move(cup.at, None, seconds, tilt_deg=tilt_deg)
            self._move(cup.at, None, POUR_S - seconds)

        return Release([Launch(die) for die in self._let_go()], tip, cup.at, [tipping])

    def _slam(self, pieces: Sequence[Piece]) -> Release:
        rng, lying = self._rng, [die.position for die in self._on_floor(but=pieces).values()]
        spots = [spot for _ in range(12) if self._is_clear(spot := self._spot() * 0.7)] or [np.zeros(3)]
        spot = max(spots, key=lambda spot: min([70, *(np.hypot(*(spot - each)[:2]) for each in lying)]))
        down = spot + UP * (self._cup.length / 2 + 1)
        cup = self._bring_cup(pieces, down + UP * 60 + heading(self.bearing_deg) * 50)
        self._move(down, None, rng.uniform(0.12, 0.3), tilt_deg=180)
        held_s, lift_s = pick(rng, [rng.uniform(0.3, 1.3)] * 6 + [3]), rng.uniform(0.15, 0.45)

        def lifting(t: float) -> Cup:
            return replace(cup, at=down + UP * 60 * paths.eased(np.clip((t - held_s) / lift_s, 0, 1)), tilt_deg=180)

        def lift() -> None:
            self.wait(held_s)
            self._move(down + UP * 60, None, lift_s)

        return Release([self._launch(die, 0, -UP * 500) for die in self._let_go()], lift, down, [lifting], held_s)

    def _bring_cup(self, pieces: Sequence[Piece], to: Array) -> Cup:
        if self._cup_stand and pieces:
            self._fill_cup(pieces, self._cup_stand)
        self._fetch_cup()
        self._load(pieces)
        self._move(to, arc_mm=30 if self._cup_stand else 0)
        if self._rng.random() < 0.55:
            self._shake()
        assert self._script.solid_cup.last
        return self._script.solid_cup.last

    def _fill_cup(self, pieces: Sequence[Piece], cup: Cup) -> None:
        """The dice are dropped into it where it stands, and may lie there for a while."""
        rng = self._rng
        self._move(cup.at + UP * (cup.length / 2 + 25), self._fill_fist(pieces, 0), arc_mm=30)
        drops = [
            Launch(Held(die.style, die.rotation, cup.at + UP * 30 + rng.normal(0, 4, 3), die.size_mm), 0.07 * index)
            for index, die in enumerate(self._let_go())
        ]
        flights = simulate(self._scene.box, drops, 0, self._fixed())
        for piece, flight in zip(pieces, flights, strict=True):
            piece.set(self.t, None)
            piece.move(
                self.t + flight.launch.t, self.t + flight.launch.t + 0.25, flight.until(flight.launch.t + 0.25).at
            )
        fallen = self.t + drops[-1].t + 0.25
        self._open_hand()
        if rng.random() < 0.6:
            self._move(pick(rng, [self._lap(), cup.at + heading(self.bearing_deg) * 130]))
            self.wait(rng.uniform(0.2, 2))
        self._t = max(self.t, fallen)

    def _fill_fist(self, pieces: Sequence[Piece], roll_deg: float) -> Pose:
        fist = self._pose(self._rng.uniform(0.5, 0.95), roll_deg=roll_deg)
        if not self._held:
            self._script.arm.set(self.t, replace(self._hand(), pose=fist))
        self._load(pieces)
        return fist

    def _load(self, pieces: Sequence[Piece], flat: bool = False) -> None:
        """Put just these dice into the hand or cup."""
        for piece in self._held:
            piece.set(self.t, None)
        self._held, cup, rng = {}, self._script.solid_cup.last, self._rng
        style = self.styles.setdefault(self._kind, plain_style(self._kind))
        centre = cup.base + UP * self.die_mm * 0.8 if cup else self._hand().at
        for index, piece in enumerate(pieces):
            place = np.array([*HUDDLE[index], 0]) * self.die_mm
            if cup:  # in a spiral, since a cup is narrow
                place = heading(137 * index) * (cup.radius - self.die_mm) + UP * index * self.die_mm * 0.4
            rotation = turn(rng.normal(size=3), rng.uniform(0, 360))
            if flat:
                rotation = resting(style, pick(rng, style.values), place, rng.uniform(0, 360)).rotation
            self._hold(piece, Die(style, rotation, centre + place, self.die_mm))

    def _let_go(self) -> list[Die]:
        dice = [Die(die.style, die.rotation, die.position, die.size_mm) for piece in self._held if (die := piece.last)]
        self._held = {}
        return dice

    def _launch(self, die: Die, t: float, velocity: Array) -> Launch:
        return Launch(die, t, velocity + self._rng.normal(0, 70, 3), self._rng.normal(0, 11, 3))

    def _open_hand(self) -> None:
        hand = self._hand()
        self._move(hand.at, self._pose(self._rng.uniform(0, 0.2), roll_deg=hand.pose.roll_deg), 0.12)


def aimed(start: Array, target: Array, loft_s: float) -> Array:
    """The velocity that lands on a target, `loft_s` later than a level throw would."""
    seconds = np.sqrt(2 * max(start[2] - target[2], 10) / GRAVITY) + loft_s
    velocity: Array = (target - start) / seconds + UP * GRAVITY * seconds / 2
    return velocity
