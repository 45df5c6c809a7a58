"""A player whose throws are real: the hand or cup lets go, and physics says what comes up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from hardware.simulator import paths
from hardware.simulator.gestures import Piece
from hardware.simulator.physics.cup import Cup
from hardware.simulator.physics.engine import LONGEST_S, Launch, Trajectory, simulate
from hardware.simulator.physics.gestures import HandGestures
from hardware.simulator.physics.script import PhysicsScript
from hardware.simulator.player import Foul, TrueRoll, Twist
from hardware.simulator.render import Die, collides, plain_style
from hardware.simulator.render.arrays import UP, Array, Rng, heading, pick, turn

# drop: let go straight above the floor. toss: from the near wall. lob: from well outside the box.
# dribble: lobbed in two handfuls, about a second apart. cup: poured, often low.
Style = Literal["drop", "toss", "lob", "dribble", "cup"]
BY_HAND: tuple[Style, ...] = ("drop",) * 8 + ("toss",) * 6 + ("lob", "dribble")
FLAT_DEG, COCKED_DEG = 3, 15  # a lean between these has no agreed verdict, so such a throw is worked out anew
GRAVITY = 9810
POUR_S = 0.6
# Where dice lie in a hand or cup, in their own widths.
HUDDLE = np.array([(0, 0), (1.3, 0.3), (-1.3, -0.3), (0.3, -1.3), (-0.3, 1.3), (1.1, 1.6), (-1.1, -1.6)])


class PhysicsPlayer(HandGestures):
    """Has every act of the drawn player, but cannot choose what a throw shows. Fouls also happen by themselves."""

    def __init__(self, script: PhysicsScript, rng: Rng) -> None:
        super().__init__(script, rng)
        self.bounce = rng.random()
        self.style: Style | None = None  # of every throw; at random unless set
        self.knocked: list[Piece] = []  # the keepers that the last throw turned over
        self._released = 0.0  # when it began
        self._pouring = 0.0, 0.0  # how far the cup tipped, and in how long

    def fidget(self) -> None:
        idle = self._script.idle_arm.last is None
        acts: list[Callable[[], None]] = [self.point, lambda: self.rest_hand(idle), *[super().fidget] * 8]
        pick(self._rng, acts)()

    def _fetch(self, pieces: Sequence[Piece], at_once: bool) -> None:
        if at_once:
            self._gather(pieces)
        else:
            super()._fetch(pieces, at_once)

    def _throw(
        self, pieces: Sequence[Piece], values: Sequence[int] | None, foul: Foul | None, twist: Twist | None = None,
        by_hand: bool = False, same: Sequence[Die] = (),
    ) -> TrueRoll:  # fmt: skip
        """One die follows a drawn path where physics would take too long to come up with what is wanted."""
        if values:
            raise ValueError("with real physics, a throw's values cannot be chosen")
        rng, loose = self._rng, list(pieces)
        drawn = loose.pop() if foul in ("cocked", "stacked", "outside", "dropped") or twist in _DRAWN else None
        if twist == "extra":
            loose.append(next(piece for piece in self.pieces if piece not in pieces and piece not in self._roll))
        style = self.style or (pick(rng, BY_HAND) if by_hand or self._held else "cup")
        style = "toss" if foul == "lost" and style == "cup" else style
        launches, cup = self._pour(loose) if style == "cup" else self._swing(loose, style)
        start, mouth = self.t, self._hand().at
        keepers = [piece for piece in self._in_view if piece not in loose]
        if foul == "lost":
            launches[-1] = self._over_the_wall(launches[-1])
        elif twist == "knock" and keepers and not cup:
            launches[0] = self._at_a_keeper(launches[0], pick(rng, keepers))
        flights = self._fly(launches, keepers, cup)
        self.thrown = {piece: start + launch.t for piece, launch in zip(loose, launches, strict=True)}
        self.knocked = [piece for piece, flight in zip(keepers, flights[len(loose) :], strict=True) if _turned(flight)]
        rest = self._record(dict(zip([*loose, *keepers], flights, strict=True)), cup is not None)
        fouls = {piece: fault for piece in loose if piece in pieces and (fault := self._foul_of(piece.last))}
        if drawn:
            rest = max(rest, self._draw_throw(drawn, mouth, foul, twist, same, fouls))
        self._fouled = list(fouls)
        self._roll |= {piece: piece.last.value for piece in pieces if piece.last and piece not in fouls}
        self._follow_through(pieces[0] if twist == "snatch" else None, rest)
        return TrueRoll(rest, tuple(sorted(self._roll.values())), next(iter(fouls.values()), None))

    def _load(self, pieces: Sequence[Piece]) -> None:
        """Put just these dice into the hand or cup."""
        for piece in self._held:
            piece.set(self.t, None)
        self._held, cup = {}, self._script.solid_cup.last
        if self._kind not in self.styles:
            self.styles[self._kind] = plain_style(self._kind)
        centre = cup.base + UP * self.die_mm * 0.8 if cup else self._hand().at
        for index, piece in enumerate(pieces):
            place = np.array([*HUDDLE[index], 0]) * self.die_mm
            if cup:  # in a spiral, since a cup is narrow
                place = heading(137 * index) * (cup.radius - self.die_mm) + UP * index * self.die_mm * 0.4
            rotation = turn(self._rng.normal(size=3), self._rng.uniform(0, 360))
            self._hold(piece, Die(self.styles[self._kind], rotation, centre + place, self.die_mm))

    def _let_go(self) -> list[Die]:
        dice = [Die(die.style, die.rotation, die.position, die.size_mm) for piece in self._held if (die := piece.last)]
        self._held = {}
        return dice

    def _swing(self, pieces: Sequence[Piece], style: Style) -> tuple[list[Launch], None]:
        """Bring the hand to where it opens."""
        rng, aim = self._rng, self._spot() * 0.6
        hand, fresh = self._hand(), not self._held
        roll_deg = rng.normal(0, 10) if style == "drop" else pick(rng, [0, 0, -80, -160]) + rng.normal(0, 10)
        fist = self._pose(rng.uniform(0.5, 0.95), roll_deg=roll_deg)
        if fresh:
            self._script.arm.set(self.t, replace(hand, pose=fist))
        self._load(pieces)
        if style == "drop":
            at, velocity = aim + UP * rng.uniform(50, 105), rng.normal(0, 60, 3)
        else:
            gap, height = (
                (rng.uniform(-90, -10), rng.uniform(55, 110)) if style == "toss" else (rng.uniform(60, 160), 130)
            )
            at = self._beside_wall(hand.bearing_deg, gap) + UP * height
            velocity = _aimed(at, aim if style != "toss" else (at + aim) * (0.5, 0.5, 0), rng.uniform(0, 0.1))
        self._move(at - velocity * (0.08, 0.08, 0), fist)
        if rng.random() < 0.5:
            self._shake()
        self._move(at, fist._replace(curl=0.35, index_curl=0.3), rng.uniform(0.07, 0.16))
        gap_s = rng.uniform(0.7, 1.3) * (style == "dribble")
        launches = [
            Launch(
                die, gap_s * (index % 2) + rng.uniform(0, 0.03), velocity + rng.normal(0, 70, 3), rng.normal(0, 11, 3)
            )
            for index, die in enumerate(self._let_go())
        ]
        return launches, None

    def _pour(self, pieces: Sequence[Piece]) -> tuple[list[Launch], Callable[[float], Cup]]:
        """Bring the cup to where it begins to tip."""
        rng = self._rng
        self._fetch_cup()
        self._load(pieces)
        height = self._cup.length / 2 + self._cup.radius * 0.6 + rng.uniform(8, 55)
        self._move(self._spot() * 0.4 + heading(self.bearing_deg) * 45 + UP * height)
        if rng.random() < 0.4:
            self._shake()
        cup, tilt_deg, seconds = self._script.solid_cup.last, rng.uniform(118, 140), rng.uniform(0.22, 0.45)
        assert cup
        self._pouring = tilt_deg, seconds

        def tipping(t: float) -> Cup:
            lifted = cup.at + UP * 600 * max(0, t - POUR_S)
            return replace(cup, at=lifted, tilt_deg=tilt_deg * paths.eased(min(1, t / seconds)))

        return [Launch(die) for die in self._let_go()], tipping

    def _over_the_wall(self, launch: Launch) -> Launch:
        beyond = self._beside_wall(self.bearing_deg + 180 + self._rng.uniform(-60, 60), self._rng.uniform(120, 300))
        return replace(launch, velocity=_aimed(launch.die.position, beyond, self._rng.uniform(0.05, 0.15)))

    def _at_a_keeper(self, launch: Launch, keeper: Piece) -> Launch:
        assert keeper.last
        return replace(launch, velocity=_aimed(launch.die.position, keeper.last.top_centre, 0))

    def _fly(
        self, launches: list[Launch], keepers: Sequence[Piece], cup: Callable[[float], Cup] | None
    ) -> list[Trajectory]:
        lying = [Launch(piece.last) for piece in keepers if piece.last]
        for _ in range(10 if launches else 0):
            flights = simulate(self._scene.box, [*launches, *lying], self.bounce, cup)
            if not any(map(_is_arguable, flights)) and not any(map(self._is_spoiled, flights[len(launches) :])):
                break
            launches = [replace(each, spin=self._rng.normal(0, 11, 3)) for each in launches]
        return flights if launches else [Trajectory(each, np.zeros((0, 7))) for each in lying]

    def _is_spoiled(self, keeper: Trajectory) -> bool:
        return self._foul_of(keeper.at(1)) != self._foul_of(keeper.launch.die)

    def _record(self, flights: dict[Piece, Trajectory], poured: bool) -> float:
        """Write the flights into the script. Returns when the last die stops, or leaves the table."""
        rest = start = self.t
        for piece, flight in flights.items():
            if len(flight.samples) > 1:
                span = start + flight.launch.t, start + flight.launch.t + flight.seconds
                if flight.launch.t > 0.1:
                    piece.set(start, None)  # a second handful is out of sight until it is thrown
                piece.move(*span, flight.at)
                if flight.gone or not self._scene.shows(flight.at(1).position):
                    piece.set(span[1], None)
                rest = max(rest, span[1])
        hand = self._hand()
        if poured:
            self._move(hand.at, None, self._pouring[1], tilt_deg=self._pouring[0])
            self._move(hand.at, None, POUR_S - self._pouring[1])
        else:
            self._move(hand.at, self._pose(self._rng.uniform(0, 0.2), roll_deg=hand.pose.roll_deg), 0.12)
        self._released = start
        return rest

    def _foul_of(self, die: Die | None) -> Foul | None:
        if die is None:
            return "lost"
        if not self._scene.box.holds(die.position):
            return "outside"
        return "cocked" if die.tilt_deg > FLAT_DEG else "stacked" if die.position[2] > die.size_mm else None

    def _draw_throw(
        self, piece: Piece, mouth: Array, foul: Foul | None, twist: Twist | None, same: Sequence[Die],
        fouls: dict[Piece, Foul],
    ) -> float:  # fmt: skip
        now, self._t = self._t, self._released
        others = self._dice()
        if foul:
            end, fouls[piece] = self._foul_landing(others, None, foul)
        elif same and not collides(same[0], others):
            end = same[0]
        else:
            end = self._landing(others, None, "corner" if twist == "corner" else None)
        self.thrown[piece] = rest = self.t
        if fouls.get(piece) == "lost":
            rest = self._fly_out(piece, mouth, end)
        elif fouls.get(piece) != "dropped":
            rest = self._land(piece, mouth, end, twist)
        self._t = now
        return rest

    def _follow_through(self, snatched: Piece | None, rest: float) -> None:
        """The hand may linger, may stay in view, and may be back 0.2 s after the dice stop."""
        rng = self._rng
        if rng.random() < 0.25:
            self._move(self._hand().at + rng.normal(0, 8, 3), seconds=rng.uniform(0.4, 1.1))
        if snatched and snatched.last:
            self._script.solid_cup.set(self.t, None)
            self._move(snatched.last.position + UP * 20, seconds=max(0.15, rest - self.t - 0.1))
            self._t = max(self.t, rest - 0.1)
            self._pick_up([snatched])
        self._withdraw()
        self._t = max(self.t, rest) + self.pause_s


_DRAWN = ("corner", "same", "spin", "rock")


def _aimed(start: Array, target: Array, loft_s: float) -> Array:
    """The velocity that lands on a target, `loft_s` later than a level throw would."""
    seconds = np.sqrt(2 * max(start[2] - target[2], 10) / GRAVITY) + loft_s
    velocity: Array = (target - start) / seconds + UP * GRAVITY * seconds / 2
    return velocity


def _is_arguable(flight: Trajectory) -> bool:
    """Whether it ends at a slight lean or on the rim, or goes on chattering as a simulated contact sometimes does."""
    end = flight.at(1)
    askew = FLAT_DEG < end.tilt_deg < COCKED_DEG or end.position[2] > 1.7 * end.size_mm
    return flight.seconds > LONGEST_S - 0.5 or (askew and not flight.gone)


def _turned(flight: Trajectory) -> bool:
    return len(flight.samples) > 1 and flight.at(1).value != flight.launch.die.value
