"""The player: throws, fair and foul, and what becomes of the dice in between."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from hardware.simulator import paths
from hardware.simulator.disturbances import REST_S, Disturbances
from hardware.simulator.gestures import Piece
from hardware.simulator.props import FlatCup
from hardware.simulator.render import Die, DieStyle, Landing, against_wall, collides, land, plain_style, resting
from hardware.simulator.render.arrays import UP, Array, Rng, heading, pick
from hardware.simulator.script import MOST_DICE, Script

FLAT_DEG = 3
# A lost die flies out of the picture in plain view. A dropped one never comes into it.
Foul = Literal["cocked", "stacked", "outside", "lost", "dropped"]
# Keepers may be lined up along the inside of a wall, on its rim, or in a row outside it.
Keeping = Literal["stay", "aside", "beside", "away", "wall", "rim", "row"]
# corner: a die lands in one. same: the values and spots of the last throw. spin, rock: a die is slow to settle.
# knock: a keeper is hit and turns over. snatch: a die is taken as it stops. extra: one die too many is thrown.
Twist = Literal["corner", "same", "spin", "rock", "knock", "snatch", "extra"]


@dataclass(frozen=True)
class TrueRoll:
    """The truth of a throw: when the last die stopped, and the whole roll, in order of value and less any foul die."""

    t: float
    values: tuple[int, ...]
    foul: Foul | None = None


class Roller(Disturbances):
    def __init__(self, script: Script, rng: Rng) -> None:
        super().__init__(script, rng)
        self.styles: dict[str, DieStyle] = {}  # by kind of die; plain ones unless set
        self.die_mm = 16.0
        self.pause_s = 1.2  # the dice are left alone for this long after a throw
        self.thrown: dict[Piece, float] = {}  # the dice of the last throw, and when each was let go
        self._kind = ""
        self._roll: dict[Piece, int] = {}  # the dice that stand, and what each was thrown as
        self._fouled: list[Piece] = []

    @property
    def showing(self) -> list[Die]:
        """The dice that will be in the picture once the acts so far are over."""
        return self._dice()

    @property
    def turned(self) -> bool:
        """Whether a die of the roll shows another face than it was thrown as."""
        return any(piece.last and piece.last.value != value for piece, value in self._roll.items())

    def foul_of(self, die: Die | None) -> Foul | None:
        if die is None:
            return "lost"
        if not self._scene.box.holds(die.position):
            return "outside"
        return "cocked" if die.tilt_deg > FLAT_DEG else "stacked" if die.position[2] > die.size_mm else None

    def roll(
        self, die: str, count: int, keep: Sequence[int] = (), values: Sequence[int] | None = None,
        foul: Foul | None = None, *, keeping: Keeping = "stay", twist: Twist | None = None,
        at_once: bool = False, by_hand: bool = False,
    ) -> TrueRoll:  # fmt: skip
        """Keep the dice of the last roll that show `keep`, and throw the rest, to show `values` if given.

        `at_once` leaves no pause between picking up and throwing. `by_hand` uses no cup.
        """
        if not len(keep) < count < MOST_DICE or (values and len(values) != count - len(keep)):
            raise ValueError(f"{count} dice cannot be rolled with {tuple(keep)} kept and {values} thrown")
        standing, kept = dict(self._roll) if die == self._kind else {}, {}
        for value in keep:
            if not (piece := next((piece for piece in standing if standing[piece] == value), None)):
                raise ValueError(f"there is no {value} to keep")
            kept[piece] = standing.pop(piece)
        same = self._dice(but=list(kept)) if twist == "same" and die == self._kind else []
        same = [die for die in same if die.tilt_deg < 1 and self._scene.box.holds(die.position)]
        self._set_aside(list(kept), keeping)
        self._fetch([piece for piece in self._in_view if piece not in kept], at_once)
        self._kind, self._roll = die, kept
        thrown = [piece for piece in self._script.dice if piece not in kept][: count - len(keep)]
        return self._throw(thrown, values, foul, twist, by_hand, same)

    def roll_again(self, values: Sequence[int] | None = None, foul: Foul | None = None) -> TrueRoll:
        """Throw only the die that fouled."""
        if not self._fouled:
            raise ValueError("no die has fouled")
        self._fetch(self._fouled, at_once=False)
        return self._throw(self._fouled, values, foul)

    def topple(self) -> TrueRoll:
        """The die that was cocked slips, and falls flat by itself."""
        if not (self._fouled and (die := (piece := self._fouled.pop()).last)):
            raise ValueError("no die has fouled")
        flat = self._shifted(piece, 5, 9, resting(die.style, die.value, die.position, 0, die.size_mm))
        self.thrown = {piece: self.t}
        piece.move(*self._span(0.15), paths.tumbling(self._rng, [die.position], flat))
        self._roll[piece], rest = flat.value, self.t
        self.wait(self.pause_s)
        return TrueRoll(rest, tuple(sorted(self._roll.values())))

    def place(self, die: str, values: Sequence[int], beside: Landing = "open") -> None:
        """Clear the box, and set dice down by hand. `beside` is how each lands after the first."""
        self._pick_up(self._in_view)
        self._kind, self._roll = die, dict(zip(self._script.dice, values, strict=False))
        for piece, value in self._roll.items():
            others = self._dice()
            self._carry(piece, self._landing(others, value, beside if others else "open"), pinching=False)
        self._withdraw()
        self.wait(self.pause_s)

    def put_back(self) -> None:
        """Dice of the roll that are out of sight are set down in the box again."""
        for piece, value in self._roll.items():
            if not piece.last:
                self._carry(piece, self._landing(self._dice(), value, "open"), pinching=False)
        self._leave()

    def collect(self, pause_s: float = 0) -> None:
        """Take every die away: in one reach, or one by one with pauses."""
        self._pick_up(self._in_view, pause_s)
        self.wait(REST_S)

    def _fetch(self, pieces: Sequence[Piece], at_once: bool) -> None:
        """Pick up the dice that are to be thrown."""
        self._pick_up(pieces)
        self.wait(0 if at_once else self._rng.uniform(0.3, 0.7))

    def _set_aside(self, keepers: Sequence[Piece], keeping: Keeping) -> None:
        if keeping == "away":
            self._pick_up(keepers)
            self.wait(REST_S)
        if keeping in ("wall", "rim", "row"):
            self._line_up(keepers, keeping)
        for piece in keepers if keeping in ("aside", "beside") else ():
            if piece.last and self._scene.box.holds(piece.last.position):
                beside = self._beside_box(piece.last, self._dice()) if keeping == "beside" else None
                self._carry(piece, beside or self._shifted(piece, 30, 110), bool(self._rng.integers(2)))

    def _line_up(self, keepers: Sequence[Piece], keeping: Keeping) -> None:
        rng, box = self._rng, self._scene.box
        outward = box.outward(wall := int(rng.integers(len(box.shape))))
        gap = {"wall": -self.die_mm, "rim": box.rim_mm / 2, "row": box.rim_mm + self.die_mm + box.wall_mm * 0.7}[
            keeping
        ]
        middle = np.array([*box.centre, 0]) + outward * (box.walls[1][wall] + gap)
        middle += UP * (self.die_mm / 2 + box.wall_mm * (keeping == "rim"))
        step = np.cross(UP, outward) * self.die_mm * rng.uniform(1.3, 2.4)
        for piece in keepers:
            if (die := piece.last) and box.holds(die.position):
                places = (replace(die, position=middle + step * slot) for slot in (-1, 0, 1, -2, 2, 3))
                fitting = (each for each in places if box.holds(each.position) == (keeping == "wall"))
                if place := next((each for each in fitting if self._has_room(each, self._dice())), None):
                    self._carry(piece, place, bool(rng.integers(2)))

    def _beside_box(self, die: Die, others: Sequence[Die]) -> Die | None:
        """The die on the table, where the camera sees it clear of the wall."""
        box = self._scene.box
        for _ in range(100):
            gap = box.rim_mm + die.size_mm + box.wall_mm * self._rng.uniform(0.7, 1.1)
            moved = against_wall(
                die.moved((self._spot() - die.position) * (1, 1, 0)), box, pick(self._rng, range(4)), -gap
            )
            if self._has_room(moved, others):
                return moved
        return None

    def _has_room(self, die: Die, others: Sequence[Die]) -> bool:
        seen = self._scene.shows(die.position, die.size_mm) and self._is_clear(die.position)
        return seen and not collides(die, others)

    def _landing(self, others: Sequence[Die], value: int | None, how: Landing | None = None) -> Die:
        if self._kind not in self.styles:
            self.styles[self._kind] = plain_style(self._kind)
        style, tilt = self.styles[self._kind], self._rng.uniform(17, 28)
        landing = partial(land, self._rng, style, self._scene.box, others, how, value=value, tilt_deg=tilt)
        dice = (landing(size_mm=self.die_mm) for _ in range(30))
        return next((die for die in dice if self._is_clear(die.position)), None) or landing(size_mm=self.die_mm)

    def _foul_landing(self, others: Sequence[Die], value: int | None, foul: Foul) -> tuple[Die, Foul]:
        """A foul that cannot happen here becomes one that can."""
        inside = [die for die in others if self._scene.box.holds(die.position)]
        if foul == "stacked" and inside and self._kind == "d6":
            return self._landing(inside, value, "stacked"), foul
        if foul in ("cocked", "stacked"):
            on_die = inside and self._rng.random() < 0.3
            return self._landing(inside, value, "cocked on die" if on_die else "cocked on wall"), "cocked"
        die = self._landing(others, value, "open")
        if foul == "outside" and (beside := self._beside_box(die, others)):
            return beside, foul
        away = heading(self.bearing_deg + 180 + self._rng.uniform(-50, 50)) * 480
        return die.moved(away - die.position * (1, 1, 0)), "dropped" if foul == "dropped" else "lost"

    def _throw(
        self, pieces: Sequence[Piece], values: Sequence[int] | None, foul: Foul | None, twist: Twist | None = None,
        by_hand: bool = False, same: Sequence[Die] = (),
    ) -> TrueRoll:  # fmt: skip
        keepers = [piece for piece in self._roll if piece.last and self._scene.box.holds(piece.last.position)]
        ends: dict[Piece, Die] = {}
        for index, piece in enumerate(pieces):
            others, value = [*self._dice(), *ends.values()], values[index] if values else None
            if foul and piece is pieces[-1]:
                ends[piece], foul = self._foul_landing(others, value, foul)
            else:
                how: Landing | None = "corner" if twist == "corner" and not index else None
                ends[piece] = (
                    same[index]
                    if index < len(same) and not collides(same[index], others)
                    else self._landing(others, value, how)
                )
                self._roll[piece] = ends[piece].value
        self._fouled = list(pieces[-1:]) if foul else []
        if twist == "extra":
            spare = next(piece for piece in self._script.dice if piece not in ends and piece not in self._roll)
            ends[spare] = self._landing([*self._dice(), *ends.values()], None)

        mouth = self._tip(by_hand)
        start = rest = self.t
        self.thrown = dict.fromkeys(ends, start)
        for piece, end in ends.items():
            if piece in self._fouled and foul in ("lost", "dropped"):
                rest = max(rest, self._fly_out(piece, mouth, end) if foul == "lost" else start)
            elif piece is pieces[0] and twist == "knock" and keepers:
                rest = max(rest, self._knock(piece, mouth, end, pick(self._rng, keepers), list(ends.values())))
            else:
                rest = max(rest, self._land(piece, mouth, end, twist if piece is pieces[0] else None))
        self.wait(0.15)
        if cup := self._script.cup.last:
            self._glide(self._script.cup, cup, self._lap())
            self._script.cup.set(self.t, None)
        self._withdraw()
        if twist == "snatch" and (die := pieces[0].last):
            self._reach(die.position, seconds=max(0.2, rest - self.t))
            self._pick_up(pieces[:1])
        self._t = max(self.t, rest) + self.pause_s
        return TrueRoll(rest, tuple(sorted(self._roll.values())), foul)

    def _tip(self, by_hand: bool) -> Array:
        """Bring the dice to the near wall. Returns the point at which they leave the hand or cup."""
        box, toward = self._scene.box, heading(self.bearing_deg + self._rng.uniform(-20, 20))
        to_wall = box.to_wall(toward)
        mouth: Array = np.array([*box.centre, box.wall_mm + 10]) + toward * to_wall * self._rng.uniform(0.7, 1)
        if by_hand:
            self._reach(mouth + toward * 25)
        else:
            self._glide(self._script.cup, FlatCup(self._lap(), self.bearing_deg, self.skin), mouth - toward * 15)
        return mouth

    def _land(self, piece: Piece, mouth: Array, end: Die, twist: Twist | None) -> float:
        rng, box = self._rng, self._scene.box
        through = [mouth + rng.normal(0, 5, 3)]
        if box.holds(end.position) and (np.linalg.norm(end.position - mouth) < 70 or rng.random() < 0.3):
            wall = int((box.walls[0] @ heading(self.bearing_deg - box.angle_deg)[:2]).argmin())
            through.append(against_wall(end, box, wall).position)
        elif not box.holds(end.position):
            through.append((self._spot() + end.position) / 2 + UP * box.wall_mm)
        rest, seconds = self.t + rng.uniform(0.45, 0.85), rng.uniform(0.6, 1.5)
        ending = {"spin": paths.spinning(end, seconds), "rock": paths.rocking(rng, end, seconds)}.get(twist or "")
        piece.move(self.t, rest, paths.tumbling(rng, through, ending(0) if ending else end))
        if ending:
            piece.move(rest, rest + seconds, ending)
        return rest + seconds * bool(ending)

    def _fly_out(self, piece: Piece, mouth: Array, end: Die) -> float:
        seconds = self._rng.uniform(0.55, 0.8)
        piece.move(self.t, self.t + seconds, paths.tumbling(self._rng, [mouth], end.moved(UP * 40), braking=1))
        piece.set(self.t + seconds, None)
        return self.t + seconds / 2

    def _knock(self, piece: Piece, mouth: Array, end: Die, keeper: Piece, others: Sequence[Die]) -> float:
        """The thrown die goes by way of a keeper, which rolls over."""
        struck, rng = keeper.last, self._rng
        assert struck
        path, rest = paths.tumbling(rng, [mouth, struck.position + UP * 12], end), self.t + 0.8
        hit = min(np.linspace(0, 0.8, 17), key=lambda share: np.linalg.norm(path(share).position - struck.position))
        value = pick(rng, [value for value in struck.style.values if value != struck.value])
        turned = replace(resting(struck.style, value, struck.position, rng.uniform(0, 360)), size_mm=struck.size_mm)
        rolled = next(
            (die for _ in range(50) if not collides(die := self._shifted(keeper, 16, 35, turned), others)), turned
        )
        piece.move(self.t, rest, path)
        keeper.move(self.t + 0.8 * hit, self.t + 0.8 * hit + 0.25, paths.tumbling(rng, [struck.position], rolled))
        return max(rest, self.t + 0.8 * float(hit) + 0.25)
