"""From dice to a verdict, for one picture or for several of the same throw."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from vision.reading import FOULS, Reading, SeenDie, Status

if TYPE_CHECKING:
    from calibration import BoxPose

LEAST_CONFIDENCE = 0.975
_DOUBTS = {
    None: "a face is hard to read",
    "lean": "a die may not be lying flat",
    "place": "a die may be outside the box",
}


def decide(dice: Sequence[SeenDie], expect: int | None, pose: "BoxPose | None" = None, note: str = "") -> Reading:
    """`note` is the cause of any die's doubt. With no number expected, any will do but none."""
    wanted = max(1, len(dice)) if expect is None else expect
    statuses, missing = {die.status for die in dice}, max(0, wanted - len(dice))
    if len(dice) > wanted:
        return Reading("unsure", tuple(dice), 0, pose, f"there are {len(dice)} dice, not {wanted}")
    if missing or statuses & FOULS:
        return Reading("reroll", tuple(dice), missing, pose)
    if "unsure" in statuses:
        return Reading("unsure", tuple(dice), 0, pose, note or cause_of_doubt(dice))
    return Reading("ok", tuple(dice), 0, pose)


def cause_of_doubt(dice: Sequence[SeenDie]) -> str:
    return "; ".join(dict.fromkeys(_DOUBTS[die.doubt] for die in dice if die.status == "unsure"))


def doubt_surplus(reading: Reading, expect: int | None) -> Reading:
    """With too many dice in sight, the least likely ones are marked unsure."""
    ranked = sorted(reading.dice, key=lambda die: (die.status == "outside", -die.confidence))
    surplus = ranked[expect:] if expect else []
    return replace(
        reading, dice=tuple(replace(die, status="unsure") if die in surplus else die for die in reading.dice)
    )


def joined(seen: Sequence[SeenDie]) -> SeenDie:
    """Frames of one scene err together, so their odds are averaged, never multiplied."""
    faces = max(max(len(die.odds), die.value) for die in seen)
    odds = np.mean([die.odds or np.eye(faces)[die.value - 1] * die.confidence for die in seen], 0)
    statuses = Counter(die.status for die in seen)
    fouls = [status for status, _ in statuses.most_common() if status in FOULS]
    status: Status = "ok" if statuses["ok"] and odds.max() >= LEAST_CONFIDENCE else "unsure"
    if fouls:
        share = sum(statuses[foul] for foul in fouls) / len(seen)
        status = fouls[0] if share > 0.5 else "unsure" if share > 0.3 else status
    doubt = next((die.doubt for die in seen if die.doubt), "lean" if fouls else None) if status == "unsure" else None
    tilts = [die.tilt_deg for die in seen if die.tilt_deg is not None]
    return replace(
        seen[-1], value=int(odds.argmax()) + 1, status=status, confidence=float(odds.max()), odds=tuple(odds.tolist()),
        tilt_deg=statistics.fmean(tilts) if tilts else None, doubt=doubt,
    )  # fmt: skip
