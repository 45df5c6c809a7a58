"""A die's orientation as a code that a net can learn.

A cube looks alike in 24 orientations and a d12 in 60, so no angle is a fair target for a net. The sum of one degree of
spherical harmonics over the face normals is the same for all of those and changes smoothly between them. The code has
length 1; a net that is in doubt gives a shorter one.
"""

import math
from functools import cache

import numpy as np
from numpy.polynomial import Legendre

from vision.reading import Array, DieKind

DEGREE: dict[DieKind, int] = {"d6": 4, "d12": 6}
_STEP = 1e-3  # radians, for slopes


def _around(count: int, height: float, start: float) -> list[list[float]]:
    angles, radius = start + 2 * np.pi * np.arange(count) / count, np.sqrt(1 - height**2)
    return [[radius * np.cos(angle), radius * np.sin(angle), height] for angle in angles]


# One of each pair of opposite faces, for a die whose top face looks along z and has a corner toward x.
AXES: dict[DieKind, Array] = {
    "d6": np.array([[0, 0, 1], *_around(4, 0, np.pi / 4)[:2]]),
    "d12": np.array([[0, 0, 1], *_around(5, 5**-0.5, np.pi / 5)]),
}
_NORMALS = {kind: np.vstack([axes, -axes]) for kind, axes in AXES.items()}


def rotations(vectors: Array) -> Array:
    """Rotation vectors (..., 3) as matrices (..., 3, 3)."""
    angle = np.sqrt((vectors * vectors).sum(-1))[..., None, None] + 1e-12
    skew = np.zeros((*vectors.shape, 3))
    skew[..., [2, 0, 1], [1, 2, 0]] = vectors
    skew = (skew - skew.swapaxes(-1, -2)) / angle
    matrices: Array = np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew
    return matrices


@cache
def _basis(kind: DieKind) -> tuple[Array, Array, Array]:
    """Directions at which to sample the harmonics, their polynomial, and what makes the samples orthonormal."""
    legendre, count = Legendre.basis(DEGREE[kind]), 2 * DEGREE[kind] + 1
    probes = np.array([_around(1, (index + 0.5) / count, 2.4 * index)[0] for index in range(count)])
    whitening = np.linalg.inv(np.linalg.cholesky(legendre(probes @ probes.T)))
    powers = np.polynomial.legendre.leg2poly(legendre.coef)[::-2]
    return probes.T, powers, whitening.T / np.sqrt(legendre(AXES[kind] @ AXES[kind].T).sum())


def encode(kind: DieKind, frames: Array) -> Array:
    """The codes of orientations (..., 3, 3). A frame's columns are a face's corner direction, its y and its normal."""
    probes, powers, whitening = _basis(kind)
    cosines = (AXES[kind] @ frames.swapaxes(-1, -2)) @ probes
    codes: Array = np.polyval(powers, cosines * cosines).sum(-2) @ whitening
    return codes


@cache
def _table(kind: DieKind) -> tuple[Array, Array]:
    steps = np.linspace(-0.8, 0.8, 11)
    frames = rotations(np.stack(np.meshgrid(steps, steps, steps), -1).reshape(-1, 3))
    return frames, encode(kind, frames)


_NUDGES = rotations(np.r_[np.zeros((1, 3)), np.eye(3) * _STEP])


def decode(kind: DieKind, codes: Array) -> tuple[Array, Array]:
    """The orientations nearest to codes (n, ...), and how well each fits: near 1 when the net was sure."""
    table, table_codes = _table(kind)
    frames = table[(codes @ table_codes.T).argmax(1)]
    for _ in range(2):
        nearby = encode(kind, _NUDGES @ frames[:, None])
        slopes = (nearby[:, 1:] - nearby[:, :1]) / _STEP
        fit = (nearby[:, 0] * codes).sum(1)
        uphill = (slopes @ codes[..., None])[..., 0] / (slopes * slopes).sum(2)
        frames = rotations(uphill / np.maximum(fit, 0.05)[:, None]) @ frames
    return frames, fit


def normals(kind: DieKind, frame: Array) -> Array:
    """Every face's normal."""
    return np.asarray(_NORMALS[kind] @ frame.T)


def face_frame(kind: DieKind, frame: Array, normal: Array) -> Array:
    """The same orientation, told from the face with this normal. A corner lies opposite, or between, neighbours."""
    around = normals(kind, frame)
    neighbour = around[abs(around @ normal - (0.447 if kind == "d12" else 0)).argmin()]
    edgeward = neighbour - normal * (neighbour @ normal)
    edgeward /= np.sqrt(edgeward @ edgeward)
    (x, y, z), (u, v, w) = normal.tolist(), edgeward.tolist()
    frame = np.array([[u, y * w - z * v, x], [v, z * u - x * w, y], [w, x * v - y * u, z]])
    return spun(frame, math.pi / (5 if kind == "d12" else 4))


def spun(frame: Array, radians: float) -> Array:
    """A frame turned about its own normal."""
    cos, sin = math.cos(radians), math.sin(radians)
    return np.asarray(frame @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]))
