"""The cheap check that a tray is still about where it was: its walls look as they did when it was last found."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration import polygon
from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.tray.edges import RAYS

STEP_MM = 1.5  # along a profile, which crosses a wall's foot or its rim
HALF, SLACK = 5, 5  # steps on either side of the edge; and how many it may have moved
FAINTEST = 0.15  # an edge's contrast, as a logarithm
ALIKE = 0.75  # the correlation of two sights of one edge
LEAST_SHARE = 0.55  # of the edges that would show a move, whichever way it went
_RAYS = RAYS[::2]
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 12)


class Keyframe:
    def __init__(self, image: Array, rig: Rig, pose: BoxPose) -> None:
        edges = _profiles(image, rig, pose)[:, SLACK]
        contrast = np.linalg.norm(edges, axis=1)
        self._plain = contrast > FAINTEST * np.sqrt(edges.shape[1]) / 2
        self._edges = edges[self._plain] / contrast[self._plain, None]

    def followed(self, image: Array, rig: Rig, last: BoxPose) -> BoxPose | None:
        """None unless enough of the edges are there on every side, within a few millimetres of `last`."""
        profiles, slopes = _profiles(image, rig, last)[self._plain], _crossings(rig)[1][self._plain]
        if len(slopes) < len(_RAYS) / 2:
            return None
        alike = np.einsum("nsk,nk->ns", profiles, self._edges) / np.sqrt(np.square(profiles).sum(2) + 1e-6)
        shifts, trust = alike.argmax(1) - SLACK, alike.max(1) > ALIKE
        for leeway in (3, 1.2):
            known = slopes.T * trust @ slopes + np.eye(3) / 2  # a round tray may have turned unseen
            move = np.linalg.solve(known, slopes.T @ (trust * shifts))
            trust &= abs(slopes @ move - shifts) < leeway
        shares = np.linalg.solve(slopes.T @ slopes + np.eye(3) / 2, slopes.T * trust @ slopes + np.eye(3) / 2)
        if np.linalg.eigvals(shares).real.min() < LEAST_SHARE or trust.mean() < LEAST_SHARE:
            return None
        if abs(slopes @ move).max() < 1:
            return last
        across, along, round_mm = (move * STEP_MM).tolist()
        return last.moved(across, along, np.degrees(round_mm / (rig.box_mm[0] / 2)))


def _profiles(image: Array, rig: Rig, pose: BoxPose) -> Array:
    """The colours across each edge, less their mean, for each shift."""
    colours = cv2.remap(image, *_pixels(rig, pose), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    windows = sliding_window_view(cv2.LUT(colours, _LOGARITHM), 2 * HALF + 1, axis=1)
    means = np.einsum("nsck->nsc", windows) / (2 * HALF + 1)
    return np.asarray((windows - means[..., None]).reshape(*windows.shape[:2], -1))


@lru_cache(maxsize=2)
def _pixels(rig: Rig, pose: BoxPose) -> tuple[Array, Array]:
    x, y = cv2.split(rig.to_pixels(_crossings(rig)[0], pose).astype(np.float32))
    return x, y


@lru_cache(maxsize=2)
def _crossings(rig: Rig) -> tuple[Array, Array]:
    """The points of each profile, in box axes; and how far its edge moves as the tray slides and turns."""
    normals, distances = polygon.sides(rig.corners)
    reach = _RAYS @ normals.T / distances
    feet, outward = _RAYS / reach.max(1, keepdims=True), normals[reach.argmax(1)]
    lines = feet[:, None] + outward[:, None] * np.arange(-HALF - SLACK, HALF + SLACK + 1)[:, None] * STEP_MM
    rims = lines + outward[:, None] * rig.flare_mm
    points = [np.insert(lines, 2, 0, axis=2), np.insert(rims, 2, rig.wall_mm, axis=2)]
    turning = (feet[:, 0] * outward[:, 1] - feet[:, 1] * outward[:, 0]) / (rig.box_mm[0] / 2)
    return np.vstack(points), np.tile(np.column_stack([outward, turning]), (2, 1))
