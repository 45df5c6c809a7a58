"""How each die lies in the box: flat, cocked, stacked or outside."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calibration import BoxPose, Rig
from vision.bodies import Body
from vision.lean import Lean
from vision.reading import FOULS, Array, SeenDie, Status
from vision.weighing import Evidence, logit

CLEARLY_FLAT_DEG = 4.5  # a d12 that seems to lean more than this gets more views
_COCKED_DEG = 8.0
_SURELY_COCKED_DEG = 9.5  # for a d6; the table is asked about a slighter lean
_COCKED_ALONE_DEG = 14.0  # with no wall or die to lean on
PLAIN_FIT = 0.85  # a body that fits worse gets more views, and does not teach the rig
_LEAST_FIT = 0.6
_NEVER_COUNTED_DEG = 12.0  # however doubtful the rig
_ALLOWED_FOR_DEG = 1.5  # of error in the rig, which the angles above and the lean net's training allow for
_SHARED_LEAN_DEG = 3.0  # if most dice lean this far the same way, it is the camera that has moved
_OUTSIDE_MM = -2.0
_WELL_INSIDE = 1.5  # die sizes from a lost box's walls
_WALL_REACH = 1.1  # in die sizes, from the centre
_DIE_REACH = 1.75
_OVERLAP = 0.85
_CLASH = 0.8  # two flat dice cannot be this close, so one of them was misplaced, and its face with it
_SIZE_NOISE = 0.02
_MAYBE_STACKED = -1.0  # the lean net's logit
_CALL, _ASK = 1.0, -1.0  # the logits of a foul at which it is called, and at which the table is asked


@dataclass(frozen=True, eq=False)
class Placement:
    """`top` is the top face's normal, and `sureness` the chance that this face is the one on top."""

    top: Array
    status: Status = "ok"
    sureness: float = 1.0
    tilt_deg: float | None = None
    evidence: Mapping[str, Evidence] = field(default_factory=dict)  # that it is "cocked", and "stacked"


def lies_in_box(
    bodies: Sequence[Body], leans: Mapping[Body, Lean], rig: Rig, pose: BoxPose, short: bool
) -> list[Placement]:
    """`short` says that a die may be missing, and so could be hidden under another."""
    rays, camera = np.array([body.aim.ray for body in bodies]) @ pose.rotation, pose.camera_mm
    distances = (rig.die_mm / 2 - camera[2]) / np.minimum(rays[:, 2], -1e-6)
    places = camera[:2] + rays[:, :2] * distances[:, None]
    sizes, clearances = distances * [body.size for body in bodies], rig.inside_mm(places)
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(np.full(len(bodies), np.inf))
    slack, walled = _slack_deg(bodies, rig, pose), rig.shape != "none"
    clearances = clearances if walled else np.full(len(bodies), np.inf)
    placements = []
    for index, (body, size) in enumerate(zip(bodies, sizes, strict=True)):
        propped = clearances[index] < _WALL_REACH * size or gaps[index].min() < _DIE_REACH * size
        overlaps = gaps[index].min() < _OVERLAP * size
        tilt, lean, evidence = body.tilt_deg(pose.up), leans.get(body), {}
        if lean:
            fellows = sizes[(clearances > 0) & (np.arange(len(bodies)) != index)]
            larger = _looks_raised(size, fellows, size / camera[2])
            evidence = _evidence(body, lean, tilt, larger, propped, short or overlaps)
        status = _by_nets(evidence["cocked"], lean, slack) if lean else _by_tilt(tilt, propped, slack)
        if status == "cocked" and not propped and body.fit < PLAIN_FIT:
            status = "unsure"  # with nothing to lean on, it has to be plain that it does
        if clearances[index] < _OUTSIDE_MM:
            status = "outside"
        elif lean and logit("stacked", evidence["stacked"]) > 0:
            status = "stacked" if lean.stacked > _MAYBE_STACKED or overlaps else "unsure"  # it may only be a larger die
        elif body.fit < _LEAST_FIT or body.covered > 0.5:
            status = "unsure"
        placements.append(Placement(body.face_toward(pose.up), status, 1.0, lean.tilt_deg if lean else tilt, evidence))
    flat = np.array([placement.status == "ok" for placement in placements])
    clashes = flat & (gaps < _CLASH * (sizes[:, None] + sizes) / 2)[:, flat].any(1)
    return [replace(each, status="unsure") if clash else each for each, clash in zip(placements, clashes, strict=True)]


def with_box_lost(die: SeenDie, rig: Rig, last: BoxPose) -> SeenDie:
    """While the box cannot be found, a flat die well inside its last outline counts. Any other is asked about."""
    inside = rig.inside_mm(rig.to_box((die.x, die.y), last, rig.die_mm)) > _WELL_INSIDE * rig.die_mm
    return die if inside and die.status not in FOULS else replace(die, status="unsure")


def _slack_deg(bodies: Sequence[Body], rig: Rig, pose: BoxPose) -> float:
    """How much more a die must lean to be called, because the rig may be wrong."""
    shared_deg = 0.0
    if len(bodies) > 3 and rig.shape != "box":
        shared = np.median([body.face_toward(pose.up) - pose.up for body in bodies], axis=0)
        shared_deg = math.degrees(np.linalg.norm(shared))
    return max(2 * rig.lean_doubt_deg - _ALLOWED_FOR_DEG, shared_deg * (shared_deg > _SHARED_LEAN_DEG), 0)


def _evidence(body: Body, lean: Lean, tilt_deg: float, larger: float, propped: bool, room: bool) -> dict[str, Evidence]:
    """For a d6. `room` says that there may be a die beneath it."""
    tilted = np.clip(tilt_deg / _COCKED_DEG - 1, -1, 1)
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


def _by_tilt(tilt_deg: float, propped: bool, slack_deg: float) -> Status:
    limit = _COCKED_DEG if propped else _COCKED_ALONE_DEG
    return "cocked" if tilt_deg > limit + slack_deg else "unsure" if tilt_deg > limit else "ok"


def _by_nets(evidence: Evidence, lean: Lean, slack_deg: float) -> Status:
    cocked = logit("cocked", evidence)
    if cocked > _CALL and lean.tilt_deg > _SURELY_COCKED_DEG + slack_deg:
        return "cocked"
    return "unsure" if cocked > _ASK and lean.tilt_deg > min(2 * slack_deg, _NEVER_COUNTED_DEG) else "ok"


def _looks_raised(size: float, others: Array, growth: float) -> float:
    """The evidence, as a logit, that a die is one die's height nearer the camera than its fellows."""
    if len(others) < 2:
        return 0.0
    larger = math.log(size / statistics.median(others))
    return float(np.clip(growth * (larger - growth / 2) / _SIZE_NOISE**2, -2, 3))
