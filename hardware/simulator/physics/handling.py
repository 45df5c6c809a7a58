"""What moves or hides loose dice and is no throw: pushing, bumping, tipping, a score pad and other people's hands."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from hardware.simulator import paths
from hardware.simulator.gestures import Piece
from hardware.simulator.physics.cup import Cup
from hardware.simulator.physics.engine import LONGEST_S, Launch, Solid, Trajectory, simulate
from hardware.simulator.physics.gestures import HandGestures
from hardware.simulator.physics.hand import Hand, random_build
from hardware.simulator.physics.script import Held, PhysicsScript
from hardware.simulator.player import FLAT_DEG
from hardware.simulator.render import Die
from hardware.simulator.render.arrays import UP, Array, Rng, heading, pick, unit
from hardware.simulator.render.textures import colour

COCKED_DEG = 15  # a lean that is less, and not flat, has no agreed verdict, so such a motion is worked out anew
TRIES = 6
LOWERING_S = 0.12
Flights = dict[Piece, Trajectory]


class Handling(HandGestures):
    def __init__(self, script: PhysicsScript, rng: Rng) -> None:
        super().__init__(script, rng)
        self.bounce = rng.random()
        self._other_busy_until = 0.0

    def fidget(self) -> None:
        idle = self._script.idle_arm.last is None
        acts: list[Callable[[], None]] = [self.point, lambda: self.rest_hand(idle), *[super().fidget] * 8]
        pick(self._rng, acts)()

    def rest_hand(self, in_view: bool = True) -> None:
        """Somebody lays a hand beside the box and leaves it there, or takes it away."""
        self.wait(max(0, self._other_busy_until - self.t))
        hand = self._other_hand()
        to = self._beside_wall(hand.bearing_deg, self._rng.uniform(70, 120)) if in_view else None
        self._move_other(hand, to, *self._span(0.5))

    def reach_in(self) -> None:
        """Somebody else reaches over the box, while the next acts go on."""
        rng, t = self._rng, max(self.t, self._other_busy_until) + self._rng.uniform(0, 2)
        for to in (self._spot() + UP * rng.uniform(40, 110), self._spot() + UP * rng.uniform(30, 80), None):
            start, t = t, t + rng.uniform(0.3, 0.7)
            self._move_other(self._other_hand(), to, start, t)

    def push(self, flat: bool = False) -> None:
        """A hand rolls a die along the floor, and leaves it."""
        if piece := self._any_die():
            self._push(piece, self._spot(), flat)
        self._leave()

    def bump_table(self) -> None:
        """The dice jump and skid, and may tip over."""
        rng = self._rng
        jolt = heading(rng.uniform(0, 360)) * rng.uniform(80, 400) + UP * rng.uniform(80, 400)
        self._jostle(lambda die: Launch(die, 0, jolt + rng.normal(0, 40, 3), rng.normal(0, 6, 3)))
        self._leave()

    def tip_box(self) -> None:
        """One side of the box is lifted, so that the dice tumble together. It is drawn level."""
        side = self.bearing_deg + self._rng.uniform(-60, 60)
        self._reach(self._beside_wall(side, 25) + UP * 30)
        self._jostle(Launch, least_s=self._rng.uniform(0.4, 0.8), slope=-heading(side) * self._rng.uniform(0.65, 0.9))

    def pass_pad(self) -> None:
        """The score pad is handed across the box."""
        rng = self._rng
        paper = colour(rng.random(), rng.uniform(0, 0.2), rng.uniform(0.8, 1))
        self._withdraw()
        self._take(Cup(UP, 0, 180, rng.uniform(55, 85), 6, paper, paper, 4), self._pose(0.3, reach=200, depth=10))
        self._move(self._spot() + UP * rng.uniform(60, 120), seconds=rng.uniform(0.4, 0.8))
        self.wait(rng.uniform(0, 3))
        self._move(self._lap())
        self._script.solid_cup.set(self.t, None)
        self._leave()

    def _other_hand(self) -> Hand:
        rng, bearing = self._rng, self.bearing_deg + self._rng.uniform(60, 300)
        away = Hand(heading(bearing) * 600, bearing, self._pose(rng.random() * 0.6), random_build(rng))
        return self._script.idle_arm.last or away

    def _move_other(self, hand: Hand, to: Array | None, start: float, end: float) -> None:
        """With nowhere to go, it leaves."""
        way = (heading(hand.bearing_deg) * 600 if to is None else to) - hand.at
        self._script.idle_arm.move(start, end, lambda share: replace(hand, at=hand.at + way * paths.eased(share)))
        if to is None:
            self._script.idle_arm.set(end, None)
        self._other_busy_until = end

    def _push(self, piece: Piece, toward: Array, flat: bool, catching: bool = False) -> None:
        """With the fingertips, or the edge of the `flat` hand. One that is `catching` does not wait for the die."""
        if not (die := piece.last):
            return
        rng = self._rng
        way = (toward - die.position) * (1, 1, 0) + rng.normal(0, 3, 3) * (1, 1, 0)
        stroke, seconds = unit(way) * rng.uniform(35, 110), rng.uniform(0.2, 0.6)
        pose = self._pose(rng.uniform(0.25, 0.5), pitch_deg=rng.uniform(0, 30))
        pose = self._pose(rng.uniform(0, 0.2), pitch_deg=0, depth=10) if flat else pose
        low = replace(self._hand(), at=die.position * (1, 1, 0) + UP * 40, pose=pose)
        ends = low.capsules[:-2, 1]
        tips = ends[(ends @ unit(way) - 3 * ends[:, 2]).argmax()] if flat else ends[ends[:, 2].argsort()[:2]].mean(0)
        start = low.at + die.position - unit(way) * (die.size_mm + 8) - tips + UP * rng.uniform(2, 7)

        def hand(t: float) -> Hand:
            lowered, pushed = np.clip([t / LOWERING_S, (t - LOWERING_S) / seconds], 0, 1)
            return replace(low, at=start + UP * 30 * (1 - lowered) + stroke * paths.eased(pushed))

        self._move(hand(0).at, pose)
        began, whole = self.t, LOWERING_S + seconds
        self._follow(whole, lambda share: hand(share * whole))
        flights = self._loose_flights(Launch, [hand], whole)
        if catching and piece in flights:
            flights[piece] = flights[piece].until(whole + 0.1)
        self._t = max(self.t, self._record(flights, began)) + rng.uniform(0, 0.35)

    def _jostle(self, launch: Callable[[Die], Launch], least_s: float = 0.3, slope: Array | None = None) -> None:
        self._t = self._record(self._loose_flights(launch, [], least_s, slope), self.t)

    def _loose_flights(
        self, launch: Callable[[Die], Launch], solids: list[Solid], least_s: float, slope: Array | None = None
    ) -> Flights:
        """Of the dice on the floor; none, if that would leave one foul."""
        loose = self._on_floor()
        for _ in range(TRIES if loose else 0):
            launches = [launch(die) for die in loose.values()]
            flights = simulate(self._scene.box, launches, self.bounce, solids + self._fixed(), least_s, slope)
            if not any(self.foul_of(flight.at(1)) or is_arguable(flight) for flight in flights):
                return dict(zip(loose, flights, strict=True))
            if not any(each.velocity.any() for each in launches):  # the same would happen again
                break
        return {}

    def _on_floor(self, but: Sequence[Piece] = ()) -> dict[Piece, Die]:
        dice = {piece: die for piece in self.pieces if (die := piece.last) and piece not in but}
        return {
            piece: die for piece, die in dice.items() if self._scene.box.holds(die.position) and type(die) is not Held
        }

    def _fixed(self) -> list[Solid]:
        return [partial(_standing_still, thing) for thing in self._standing]

    def _record(self, flights: Flights, start: float) -> float:
        """Write the flights into the script. Returns when the last die stops, or leaves the table."""
        rest = start
        for piece, flight in flights.items():
            span = start + flight.launch.t, start + flight.launch.t + flight.seconds
            if flight.launch.t > 0.1:
                piece.set(start, None)  # it is out of sight until then
            if flight.seconds or flight.launch.t:
                piece.move(*span, flight.at)
                if flight.gone or not self._scene.shows(flight.at(1).position):
                    piece.set(span[1], None)
                rest = max(rest, span[1])
        return rest


def is_arguable(flight: Trajectory) -> bool:
    """Whether it ends at a slight lean or on the rim, or goes on chattering as a simulated contact sometimes does."""
    end = flight.at(1)
    askew = FLAT_DEG < end.tilt_deg < COCKED_DEG or end.position[2] > 1.7 * end.size_mm
    return flight.seconds > LONGEST_S - 0.5 or (askew and not flight.gone)


def _standing_still(thing: Cup, _t: float) -> Cup:
    return thing
