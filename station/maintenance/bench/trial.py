"""One throw with its truth, and how a reading of it is marked."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Literal

from calibration import Rig
from vision.reading import FOULS, Array, DieKind, Reading, SeenDie

Mark = Literal[
    "right", "asked", "needless re-roll", "silently wrong", "foul caught", "foul asked", "wrong die blamed",
    "foul missed", "not marked",
]  # fmt: skip
FAIR_OUTCOMES: tuple[Mark, ...] = ("right", "asked", "needless re-roll", "silently wrong")
FOUL_OUTCOMES: tuple[Mark, ...] = ("foul caught", "foul asked", "wrong die blamed", "foul missed")
MUST_CALL_DEG = 15


@dataclass(frozen=True)
class LabelledDie:
    value: int
    status: str
    x: float
    y: float
    tilt_deg: float = 0.0


@dataclass(frozen=True, eq=False)
class Trial:
    """`values` is None for a foul. `dice` may be empty, when only the values are known."""

    name: str
    image: Array
    die: DieKind
    expect: int
    values: tuple[int, ...] | None
    dice: tuple[LabelledDie, ...] = ()
    rig: Rig | None = None
    table: str = ""  # what is learned at one table is forgotten at the next
    practice: bool = False  # it is learned from, but not marked


def mark(trial: Trial, reading: Reading) -> Mark:
    if trial.values is not None:
        if reading.verdict == "ok":
            return "right" if sorted(die.value for die in reading.dice) == sorted(trial.values) else "silently wrong"
        return "asked" if reading.verdict == "unsure" else "needless re-roll"
    fouls = [die for die in trial.dice if die.status in FOULS]
    if any(die.status == "cocked" and die.tilt_deg < MUST_CALL_DEG for die in fouls):
        return "not marked"
    if reading.verdict != "reroll":
        return "foul missed" if reading.verdict == "ok" else "foul asked"
    blamed = [die for die in reading.dice if die.status in FOULS]
    named = [foul for foul in fouls if any(_same(foul, die) for die in blamed)]
    unnamed = [foul for foul in fouls if foul not in named and foul.status != "outside"]
    return "wrong die blamed" if trial.dice and (unnamed or len(blamed) > len(named)) else "foul caught"


def answer(trial: Trial, reading: Reading) -> tuple[int, ...]:
    """What a table would count: a sure reading as it stands, right or wrong, and else the truth."""
    if reading.verdict == "ok":
        return tuple(die.value for die in reading.dice)
    placed = tuple(true.value for seen in reading.dice for true in trial.dice if _same(true, seen))
    return placed if sorted(placed) == sorted(trial.values or ()) else trial.values or ()


def pairs(trial: Trial, reading: Reading) -> list[tuple[int, int]]:
    """True and read values of a fair throw's dice; 0 stands for a die that was doubted or not found."""
    if trial.values is None:
        return []
    accepted = [die for die in reading.dice if die.status == "ok"]
    if trial.dice:
        return [(true.value, next((die.value for die in accepted if _same(true, die)), 0)) for true in trial.dice]
    true, read = Counter(trial.values), Counter(die.value for die in accepted)
    mistaken = zip((true - read).elements(), chain((read - true).elements(), repeat(0)), strict=False)
    return [(value, value) for value in (true & read).elements()] + list(mistaken)


def guesses(trial: Trial, reading: Reading) -> list[tuple[float, bool]]:
    """The confidence of each die of a fair throw, and whether its value was right. Needs the dice's places."""
    if trial.values is None or not trial.dice:
        return []
    return [
        (seen.confidence, any(_same(true, seen) and true.value == seen.value for true in trial.dice))
        for seen in reading.dice
    ]


def _same(true: LabelledDie, seen: SeenDie) -> bool:
    return math.hypot(true.x - seen.x, true.y - seen.y) < 0.55 * seen.size
