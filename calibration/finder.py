"""Finds a calibrated box again, wherever it has been put."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from calibration.align import align, polish
from calibration.edges import floor_colour, unlike_felt
from calibration.fit import Fit
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.search import search
from calibration.tray.follow import find_tray

LEAST_IN_VIEW = 0.4  # of the floor
MOST_PLACES = 4
NUDGED_SCORE = 4  # with this many edges found near the hint, the rest are just out of reach
CLEAN = 0.75  # of an edge; a pose that only crosses it finds less
MOST_BUMP_DEG = 15  # beyond this, or a fifth of its height, the camera has to be calibrated again


def find_box(image: Array, rig: Rig, hint: BoxPose | None = None) -> BoxPose | None:
    """Where the box is in a BGR picture, or None unless three of its sides, or much of a tray's edge, show.

    `hint` is where it was last. That is quicker, and of poses that look the same, it picks the one nearest the hint.
    """
    rig = rig.suited(image)
    if rig.fixed or rig.shape == "none":
        return rig.pose
    return (find_tray if rig.shape == "tray" else _find_rectangle)(image, rig, hint)


def _find_rectangle(image: Array, rig: Rig, hint: BoxPose | None) -> BoxPose | None:
    still = polish(image, rig, hint) if hint else None
    best = still if still and _is_whole(still) and _is_the_box(image, still) else None
    if best is None:
        for found in _attempts(image, rig, hint or rig.pose, nudged=bool(still and still.score > NUDGED_SCORE)):
            if _is_the_box(image, found) and (best is None or found.score > best.score):
                best = found
                if _is_whole(found) and (found.seen >= CLEAN).any(axis=0).all():
                    break
    if best is None:
        return None
    period = 90 if rig.box_mm[0] < 1.01 * rig.box_mm[1] else 180
    _, turn = best.pose.motion_from(hint or rig.pose)
    return best.pose.moved(turn_deg=-period * round(turn / period))


def _attempts(image: Array, rig: Rig, last: BoxPose, nudged: bool) -> Iterator[Fit]:
    """Ever wider looks, each made only if the ones before left doubt."""
    if nudged:
        yield align(image, rig, last)
    for index, pose in enumerate(islice(search(image, rig), MOST_PLACES)):
        found = align(image, rig, pose)
        yield found
        if index == 0:  # the likeliest place by far, and worth more tries
            yield align(image, rig, pose, rigid=True)
            if _is_plausible(found):
                yield align(image, rig, found.pose)
            if not nudged:
                yield align(image, rig, last)


def _is_whole(found: Fit) -> bool:
    return bool(found.sides.all() and found.share > 0.6)


def _is_pinned(found: Fit) -> bool:
    """Whether three sides fix the pose. The one opposite the missing side could be a shadow if it showed one edge."""
    edges, in_sight = (found.seen >= 0.6).sum(axis=0), np.isfinite(found.seen).sum(axis=0)
    opposite = (int(found.sides.argmin()) + 2) % 4
    return bool(found.sides.sum() == 3 and found.share >= 0.5 and edges[opposite] >= min(2, in_sight[opposite]))


def _is_plausible(found: Fit) -> bool:
    pose, calibrated = found.pose, found.rig.pose
    level = pose.up @ calibrated.up > np.cos(np.radians(MOST_BUMP_DEG))
    return bool(level and abs(pose.camera_mm[2] / calibrated.camera_mm[2] - 1) < 0.2 and pose.translation[2] > 0)


def _is_the_box(image: Array, found: Fit) -> bool:
    if not (found.sides.all() or _is_pinned(found)) or not _is_plausible(found):
        return False
    if _is_whole(found) and found.score > 7:
        return True
    felt = floor_colour(image, found.rig, found.pose)
    same_felt = unlike_felt(felt, np.array(found.rig.felt, np.float32), 0.2, 3) < 0.8
    return bool(same_felt and found.rig.in_view(found.pose) >= LEAST_IN_VIEW)
