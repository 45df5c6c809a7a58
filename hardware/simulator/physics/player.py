"""A player whose throws are real: the hand or cup lets go, and physics says what comes up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from hardware.simulator.gestures import Piece
from hardware.simulator.physics.engine import Launch, Trajectory, simulate
from hardware.simulator.physics.handling import Flights, is_arguable
from hardware.simulator.physics.releases import Release, Releases, Style, aimed
from hardware.simulator.physics.script import PhysicsScript
from hardware.simulator.player import Foul, TrueRoll, Twist
from hardware.simulator.render import Die, collides
from hardware.simulator.render.arrays import UP, Array, Rng, pick

# How dice are got into the hand: one by one; rolled together first, by fingertips or flat hand; or tipped together.
Gathering = Literal["pick", "sweep", "swipe", "tip"]
BY_HAND: tuple[Style, ...] = ("drop",) * 8 + ("toss",) * 6 + ("lob", "dribble")
_DRAWN = ("cocked", "stacked", "outside", "dropped", "corner", "same", "spin", "rock")


class PhysicsPlayer(Releases):
    """Has every act of the drawn player, but cannot choose what a throw shows. Fouls also happen by themselves."""

    def __init__(self, script: PhysicsScript, rng: Rng) -> None:
        super().__init__(script, rng)
        self.style: Style | None = None  # of every throw; at random unless set
        self.gathering: Gathering = "pick"
        self.lingering = 0.25  # the share of throws after which the hand stays where it let go

    def _fetch(self, pieces: Sequence[Piece], at_once: bool) -> None:
        loose = [piece for piece in self._on_floor() if piece in pieces]
        if self.gathering == "tip" and loose and len(loose) == len(self._on_floor()):
            self.tip_box()
        if self.gathering in ("sweep", "swipe"):
            heap = self._spot() * 0.5
            for piece in loose[:2]:
                self._push(
                    piece, heap, self.gathering == "swipe", catching=len(loose) == 1 and self._rng.random() < 0.3
                )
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
        loose = list(pieces)
        drawn = loose.pop() if foul in _DRAWN or twist in _DRAWN else None
        if twist == "extra":
            loose.append(next(piece for piece in self.pieces if piece not in pieces and piece not in self._roll))
        release, keepers = self._release(loose, self._style(by_hand, foul, twist)), self._on_floor(but=loose)
        start, launches = self.t, release.launches
        if foul == "lost":
            launches[-1] = self._over_the_wall(launches[-1])
        elif twist == "knock" and keepers and not release.solids:
            target = pick(self._rng, list(keepers.values())).top_centre
            launches[0] = replace(launches[0], velocity=aimed(launches[0].die.position, target, 0))
        flights = self._fly(release, loose, keepers) if loose else {}
        self.thrown = {piece: start + flights[piece].launch.t for piece in loose}
        rest = self._record(flights, start)
        fouls = {piece: fault for piece in loose if piece in pieces and (fault := self.foul_of(piece.last))}
        if drawn:
            rest = max(rest, self._draw_throw(drawn, release.mouth, foul, twist, same, fouls))
        release.follow_through()
        rest = max(rest, self.t) if release.covered_s else rest
        self._fouled = list(fouls)
        self._roll |= {piece: piece.last.value for piece in pieces if piece.last and piece not in fouls}
        self._finish(pieces[0] if twist == "snatch" else None, rest)
        return TrueRoll(rest, tuple(sorted(self._roll.values())), next(iter(fouls.values()), None))

    def _style(self, by_hand: bool, foul: Foul | None, twist: Twist | None) -> Style:
        """One in which the foul or twist can happen."""
        style = self.style or (pick(self._rng, BY_HAND) if by_hand or self._held else "cup")
        if foul == "lost" and style in ("cup", "slam", "tower"):
            return "toss"
        return "cup" if style == "slam" and (foul or twist) else style

    def _over_the_wall(self, launch: Launch) -> Launch:
        beyond = self._beside_wall(self.bearing_deg + 180 + self._rng.uniform(-60, 60), self._rng.uniform(120, 300))
        return replace(launch, velocity=aimed(launch.die.position, beyond, self._rng.uniform(0.05, 0.15)))

    def _fly(self, release: Release, thrown: Sequence[Piece], keepers: dict[Piece, Die]) -> Flights:
        launches, lying = release.launches, [Launch(die) for die in keepers.values()]
        solids, least_s = release.solids + self._fixed(), release.covered_s + 0.3
        for attempt in range(10):
            flights = simulate(self._scene.box, [*launches, *lying], self.bounce, solids, least_s)
            ours, theirs = flights[: len(launches)], flights[len(launches) :]
            ours = [flight.since(release.covered_s) for flight in ours] if release.covered_s else ours
            heaped = release.covered_s and attempt < 2 and any(self.foul_of(flight.at(1)) for flight in ours)
            if not (heaped or any(map(is_arguable, ours + theirs)) or any(map(self._is_spoiled, theirs))):
                break
            launches = [replace(each, spin=self._rng.normal(0, 11, 3)) for each in launches]
        return dict(zip([*thrown, *keepers], ours + theirs, strict=True))

    def _is_spoiled(self, keeper: Trajectory) -> bool:
        return self.foul_of(keeper.at(1)) != self.foul_of(keeper.launch.die)

    def _draw_throw(
        self, piece: Piece, mouth: Array, foul: Foul | None, twist: Twist | None, same: Sequence[Die],
        fouls: dict[Piece, Foul],
    ) -> float:  # fmt: skip
        others = self._dice()
        if foul:
            end, fouls[piece] = self._foul_landing(others, None, foul)
        elif same and not collides(same[0], others):
            end = same[0]
        else:
            end = self._landing(others, None, "corner" if twist == "corner" else None)
        self.thrown[piece] = self.t
        if fouls.get(piece) == "lost":
            return self._fly_out(piece, mouth, end)
        return self.t if fouls.get(piece) == "dropped" else self._land(piece, mouth, end, twist)

    def _finish(self, snatched: Piece | None, rest: float) -> None:
        """The hand may linger, may stay in view, and may be back 0.2 s after the dice stop."""
        rng = self._rng
        if snatched and snatched.last:
            self._script.solid_cup.set(self.t, None)
            self._move(self._hand().at + UP * 20 + (self._lap() - self._hand().at) * 0.3, seconds=0.12)
            self._t = max(self.t, rest - rng.uniform(0.15, 0.4))
            self._move(snatched.last.position + UP * 20, seconds=0.2)
            self._pick_up([snatched])
        elif rng.random() < self.lingering:
            self._move(self._hand().at + rng.normal(0, 8, 3), seconds=rng.uniform(0.4, 1.3))
        self._withdraw()
        self._t = max(self.t, rest) + self.pause_s
