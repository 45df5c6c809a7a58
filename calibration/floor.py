"""The lens and the floor, from dice that lie flat.

All their top faces look the same way, but each is seen along its own ray. They agree only at the true focal length,
and then their mean is the floor's normal. Their sizes give the camera's height.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from calibration.lens import Array, Lens

USUAL_FOCAL, FOCAL_SPREAD = 0.85, 0.3  # in picture widths, and as a logarithm: lenses from about 40 to 85 degrees
FOCALS = np.geomspace(0.35, 3, 16)
MOST_TILT_DEG = 55
NORMAL_ERROR, SIZE_ERROR = math.radians(1.5), 0.02  # of one die, until enough have been seen to tell
SHARED_ERROR = math.radians(0.6)  # what all dice of one kind under one lamp err by alike
AGREE = math.radians(6)
OUTLIER = 2.5  # deviations at which a die counts half; a cocked one is far beyond it


class SeenFace(NamedTuple):
    """A face of a die. The place and the width are in picture widths, from its middle, and so suit any lens.

    `across` and `down` are the parts of the face's normal that are square to the die's ray.
    """

    x: float
    y: float
    width: float
    across: float
    down: float

    @classmethod
    def each(cls, lens: Lens, rays: Array, sizes: Array | float, normals: Array) -> list["SeenFace"]:
        """A size is a die's width as a share of its distance. One ray, size or normal may serve for all."""
        rays, zoom = np.atleast_2d(rays), lens.focal / lens.size[0] / np.atleast_2d(rays)[:, 2]
        across, down, _ = _turned(normals, rays * (-1, -1, 1)).T
        rows = np.empty((len(across), 5))
        rows[:, :2], rows[:, 2], rows[:, 3], rows[:, 4] = rays[:, :2] * zoom[:, None], sizes * zoom, across, down
        return list(map(cls._make, rows.tolist()))


class FlatDie(NamedTuple):
    """A die that lay flat: its top face, and where it lay in the tray, in mm."""

    top: SeenFace
    place: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Floor:
    """`focal` is in picture widths, and `height` is the camera's over the dice's centres, in die widths.

    `doubt` is the standard error of a flat die's lean, in radians, and `focal_doubt` that of the focal length's log.
    """

    focal: float
    up: Array
    height: float = 1.0
    doubt: float = math.inf
    focal_doubt: float = FOCAL_SPREAD

    def lens(self, size: tuple[int, int], aspect: float = 1.0) -> Lens:
        return Lens(size, self.focal * size[0], aspect=aspect)

    def leans(self, faces: Sequence[SeenFace]) -> Array:
        """Each face's normal less the floor's."""
        return np.asarray(_normals(np.reshape(faces, (-1, 5)), self.focal) - self.up)


def top_faces(dice: Sequence[Sequence[SeenFace]], focals: Sequence[float] | Array) -> tuple[list[SeenFace], Floor]:
    """Of each die's faces, the one on top; and a rough floor. Side faces point anywhere, so only the tops agree."""
    faces, best = np.array(dice), -math.inf
    for focal in focals:
        normals = _normals(faces, focal)
        ups = normals[normals[..., 2] < -math.cos(math.radians(MOST_TILT_DEG))]
        cosines = normals @ ups.T
        agreement = np.log(np.exp((cosines.max(1) - 1) / AGREE**2) + 0.02).sum(0)
        merits = agreement - 4 * ups[:, 2] - (math.log(focal / USUAL_FOCAL) / FOCAL_SPREAD) ** 2 / 2
        if merits.max(initial=-math.inf) > best:
            best, floor, tops = (
                merits.max(),
                Floor(focal, ups[merits.argmax()]),
                cosines[..., merits.argmax()].argmax(1),
            )
    return [die[top] for die, top in zip(dice, tops.tolist(), strict=True)], floor


def fit_floor(
    tops: Sequence[SeenFace], start: Floor, focal: float = USUAL_FOCAL, spread: float = FOCAL_SPREAD
) -> Floor:
    """Robust least squares. `focal` and `spread` are what is known of the lens beforehand."""
    faces = np.array(tops)

    def unpacked(values: Array) -> Floor:
        up = np.array([*values[1:3], -1])
        return Floor(math.exp(values[0]), up / np.linalg.norm(up), math.exp(values[3]))

    def misses(values: Array) -> Array:
        floor = unpacked(values)
        return np.column_stack([_normals(faces, floor.focal) - floor.up, np.log(_heights(faces, floor) / floor.height)])

    height = np.median(_heights(faces, start))
    values = np.array([math.log(start.focal), *start.up[:2] / -start.up[2], math.log(height)])
    for _ in range(8):
        missed = misses(values)
        slopes = np.stack([(misses(values + nudge) - missed) / 1e-4 for nudge in 1e-4 * np.eye(4)], -1)
        weights = _weights(missed)
        sureness = np.einsum("nk,nki,nkj->ij", weights, slopes, slopes) + np.diag([spread**-2, 1, 1, 1])
        pull = np.einsum("nk,nki,nk->i", weights, slopes, missed)
        pull[0] += (values[0] - math.log(focal)) / spread**2
        values = values - (step := np.clip(np.linalg.solve(sureness, pull), -0.3, 0.3))
        if abs(step).max() < 1e-3:
            break
    covariance = np.linalg.inv(sureness)
    leans = np.einsum("nki,ij,nkj->n", slopes[:, :3], covariance, slopes[:, :3])
    at_the_edge = covariance[0, 0] * 0.2**2  # for a die that lies further out than these may
    doubt = math.sqrt(leans.mean() + at_the_edge + SHARED_ERROR**2)
    return replace(unpacked(values), doubt=doubt, focal_doubt=math.sqrt(covariance[0, 0]))


def _weights(missed: Array) -> Array:
    """For each die's three parts of its normal, and its size. Errors are as large as these dice show them to be."""
    lean, size = np.linalg.norm(missed[:, :3], axis=1), abs(missed[:, 3])
    columns = []
    for miss, typical, usual in (
        (lean, np.median(lean) / 1.18, NORMAL_ERROR),
        (size, np.median(size) / 0.67, SIZE_ERROR),
    ):
        variance = (len(miss) * typical**2 + 4 * usual**2) / (len(miss) + 2)
        columns.append(1 / variance / (1 + (miss**2 / variance / OUTLIER**2) ** 2))
    return np.column_stack([columns[0]] * 3 + [columns[1]])


def _heights(faces: Array, floor: Floor) -> Array:
    return np.asarray(np.maximum(-faces[:, :2] @ floor.up[:2] - floor.focal * floor.up[2], 1e-3) / faces[:, 2])


def _normals(faces: Array, focal: float) -> Array:
    """In the camera's axes."""
    rays = np.concatenate([faces[..., :2], np.full_like(faces[..., :1], focal)], -1)
    toward = -np.sqrt(np.maximum(1 - (faces[..., 3:] ** 2).sum(-1, keepdims=True), 0))
    return _turned(np.concatenate([faces[..., 3:], toward], -1), rays / np.linalg.norm(rays, axis=-1, keepdims=True))


def _turned(vectors: Array, rays: Array) -> Array:
    """By the shortest turn that takes the camera's axis to each ray."""
    halfway = rays + np.array([0, 0, 1])
    along = (vectors * halfway).sum(-1, keepdims=True) / halfway[..., 2:]
    return np.asarray(vectors - along * halfway + 2 * vectors[..., 2:] * rays)
