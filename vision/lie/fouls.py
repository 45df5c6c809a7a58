"""How each die lies in the box: flat, cocked, stacked or outside."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calibration import BoxPose, Rig
from calibration.floor import FlatDie
from vision.find.bodies import PLAIN_FIT, Body
from vision.lie.ground import Ground
from vision.lie.lean import Lean
from vision.nets.weighing import Evidence, logit
from vision.reading import FOULS, Array, Doubt, SeenDie, Status

CLEARLY_FLAT_DEG = 4.5  # a d12 that seems to lean more than this gets more views
_TEACHING_FIT = 0.7
_LEAST_FIT = 0.6
_FLAT_DEG, _COCKED_DEG = 9.5, 10.0  # on a sure floor, a lean between these is asked about
_TILTED_DEG = 8.0  # where the body's own tilt begins to speak for a cocked d6
_BODY_ADDS_DEG = 5.0  # at most, to what the lean net says, which is the better judge of packed dice
_NEVER_COUNTED_DEG = 12.0  # however doubtful the floor
_ALONE_DEG = 3.0  # more, for a die with no wall or die to lean on
_WELL_INSIDE = 1.5  # die sizes from a lost box's walls
_WALL_REACH = 1.1  # in die sizes, from the centre
_DIE_REACH = 1.75
_OVERLAP = 0.85
_CLASH, _CROWDED = 0.72, 0.8  # between two flat dice's centres
_SIZE_NOISE = 0.02
_MAYBE_STACKED = -1.0  # the lean net's logit
_NO_LARGER = -1.5  # the logit from its size
_CALL, _ASK = 1.0, -2.5  # the logits of a foul at which it is called, and at which the table is asked


@dataclass(frozen=True, eq=False)
class Placement:
    """`top` is the top face's normal, and `sureness` the chance that this face is the one on top."""

    top: Array
    status: Status = "ok"
    sureness: float = 1.0
    tilt_deg: float | None = None
    evidence: Mapping[str, Evidence] = field(default_factory=dict)  # that it is "cocked", and "stacked"
    doubt: Doubt | None = None
    flat: FlatDie | None = None  # what it tells the rig, if it counts
    crowded: bool = False  # it is so near another that its face needs a second opinion


def lies_in_box(grounds: Mapping[Body, Ground], leans: Mapping[Body, Lean], expect: int | None) -> list[Placement]:
    """An easy die is taken as flat. With fewer dice than are expected, one may be hidden under another."""
    dice = sum(body.fit > (PLAIN_FIT if ground.where == "outside" else _LEAST_FIT) for body, ground in grounds.items())
    short = dice < (expect or 0)
    places = np.array([ground.flat.place for ground in grounds.values()])
    sizes = np.array([ground.size_mm for ground in grounds.values()])
    raised = np.array([ground.raised for ground in grounds.values()])
    apart = np.diag(np.full(len(places), np.inf))
    gaps, under = (np.linalg.norm(each[:, None] - places, axis=2) + apart for each in (places, raised))
    placements = []
    for at, (body, ground) in enumerate(grounds.items()):
        if body.seen:
            placements.append(Placement(ground.up))
            continue
        fellows = [other.size_mm for other in grounds.values() if other is not ground and other.where == "inside"]
        propped = ground.clearance < _WALL_REACH or gaps[at].min() < _DIE_REACH * sizes[at]
        overlaps = gaps[at].min() < _OVERLAP * sizes[at]
        room = overlaps or short or not expect or under[at].min() < _OVERLAP * sizes[at]
        placement = _placement(body, ground, leans.get(body), fellows, propped, overlaps, room)
        if placement.status == "stacked" and not (overlaps or short):  # a die may be beneath it, but none need be
            placement = replace(placement, status="unsure", doubt="lean")
        placements.append(placement)
    flat = np.array([placement.status == "ok" for placement in placements])
    nearest = (2 * gaps / (sizes[:, None] + sizes))[:, flat].min(1, initial=np.inf)
    return [_beside(placement, gap) for placement, gap in zip(placements, nearest, strict=True)]


def _beside(placement: Placement, gap: float) -> Placement:
    """Two flat dice cannot overlap, so one of them was misplaced, and perhaps its face with it."""
    if placement.status != "ok" or gap > _CROWDED:
        return placement
    return replace(placement, status="unsure") if gap < _CLASH else replace(placement, crowded=True)


def with_box_lost(die: SeenDie, rig: Rig, last: BoxPose) -> SeenDie:
    """While the box cannot be found, a flat die well inside its last outline counts. Any other is asked about."""
    inside = rig.inside_mm(rig.to_box((die.x, die.y), last, rig.die_mm)) > _WELL_INSIDE * rig.die_mm
    if inside and die.status not in FOULS:
        return die
    return replace(die, status="unsure", doubt="lean" if inside else "place", flat=die.flat if inside else None)


def _placement(
    body: Body, ground: Ground, lean: Lean | None, fellows: Sequence[float], propped: bool, overlaps: bool, room: bool
) -> Placement:
    """`fellows` are the sizes of the other dice in the box. `room` says that there may be a die beneath it."""
    tilt, evidence = body.tilt_deg(ground.up), {}
    if lean:
        evidence = _evidence(body, lean, tilt, _looks_raised(ground, fellows), propped, room)
    status = _by_lean(tilt, lean, evidence.get("cocked"), ground, propped)
    if status == "cocked" and body.fit < PLAIN_FIT:
        status = "unsure"  # an unclear body may only seem to lean
    doubt: Doubt | None = "lean" if status == "unsure" else None
    if ground.where == "outside":
        status, doubt = "outside", None
    elif lean and room and logit("stacked", evidence["stacked"]) > 0:  # a clear die can seem to have one beneath it
        raised = evidence["stacked"]["larger"] > _NO_LARGER
        plain = overlaps or (lean.stacked > _MAYBE_STACKED and raised)  # or it may only be larger, or lie on a picture
        status, doubt = ("stacked", None) if plain else ("unsure", "lean")
    elif body.fit < _LEAST_FIT or body.covered > 0.5:
        status, doubt = "unsure", None
    elif ground.where == "unsure" and status != "cocked":
        status, doubt = "unsure", "place"
    flat = ground.flat if body.fit > _TEACHING_FIT and status != "stacked" else None
    return Placement(body.face_toward(ground.up), status, 1.0, lean.tilt_deg if lean else tilt, evidence, doubt, flat)


def _evidence(body: Body, lean: Lean, tilt_deg: float, larger: float, propped: bool, room: bool) -> dict[str, Evidence]:
    """For a d6."""
    tilted = np.clip(tilt_deg / _TILTED_DEG - 1, -1, 1)
    return {
        "cocked": {"bias": 1, "lean net": lean.cocked, "body's tilt": tilted, "propped": propped},
        "stacked": {
            "bias": 1,
            "lean net": lean.stacked,
            "body net": body.stacked_logit,
            "larger": larger,
            "room": room,
        },
    }


def _by_lean(tilt_deg: float, lean: Lean | None, evidence: Evidence | None, ground: Ground, propped: bool) -> Status:
    """The less is known of the floor there, the further a die must lean to be called, or to be asked about.

    A d6's lean is measured twice. Its body's measure may bring a question, but a call needs the lean net's too.
    """
    cocked, netted = math.inf if evidence is None else logit("cocked", evidence), lean.tilt_deg if lean else tilt_deg
    likely, spare = netted + min((tilt_deg - netted) / 2, _BODY_ADDS_DEG), 0 if propped else _ALONE_DEG
    if cocked > _CALL and min(netted, likely) - spare > max(_COCKED_DEG + 2 * ground.doubt_deg, ground.worst_deg):
        return "cocked"
    doubted = likely - spare > min(_FLAT_DEG + ground.doubt_deg, _NEVER_COUNTED_DEG)
    return "unsure" if doubted and cocked > _ASK else "ok"


def _looks_raised(ground: Ground, others: Sequence[float]) -> float:
    """The evidence, as a logit, that a die is one die's height nearer the camera than its fellows."""
    if len(others) < 2:
        return 0.0
    larger = math.log(ground.size_mm / statistics.median(others))
    return float(np.clip(ground.growth * (larger - ground.growth / 2) / _SIZE_NOISE**2, -2, 3))
