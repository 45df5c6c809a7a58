"""The shapes of dice, each scaled so that its faces are 1 from its centre."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from hardware.simulator.render.arrays import UP, Array, heading, unit


@dataclass(frozen=True, eq=False)
class Solid:
    normals: Array  # a row for each face
    corners: Array
    centres: Array  # of the faces
    toward_corner: Array  # in each face's plane
    face_radius: float  # of the largest circle in a face

    @property
    def reach(self) -> float:
        """From the centre to the farthest corner."""
        return float(np.sqrt((self.corners**2).sum(1).max()))


def _ring(count: int, off_vertical_deg: float, start_deg: float = 0) -> list[Array]:
    return [heading(start_deg + 360 * step / count, off_vertical_deg) for step in range(count)]


# One of each pair of opposite faces, so face i is opposite face n - 1 - i.
_HALVES = {
    "d6": list(np.eye(3)),
    "d8": _ring(4, 54.7356),
    "d10": _ring(5, 52),
    "d12": [UP, *_ring(5, 63.4349)],
    "d20": [*_ring(5, 37.3774), *_ring(5, 79.1877)],
}


@cache
def solid(kind: str) -> Solid:
    normals = np.array([*_HALVES[kind], *(-normal for normal in reversed(_HALVES[kind]))])
    triples = np.array(list(combinations(normals, 3)))
    meetings = np.linalg.inv(triples[abs(np.linalg.det(triples)) > 1e-3]).sum(2)
    meetings = meetings[(meetings @ normals.T).max(1) < 1.001]
    first_alike = (np.linalg.norm(meetings[:, None] - meetings, axis=2) < 0.01).argmax(1)
    corners = meetings[np.unique(first_alike)]
    faces = [corners[corners @ normal > 0.999] for normal in normals]
    centres = np.array([face.mean(0) for face in faces])
    spokes = [face - centre for face, centre in zip(faces, centres, strict=True)]
    toward_corner = unit([spoke[(spoke**2).sum(1).argmax()] for spoke in spokes])
    slopes = np.linalg.norm(np.cross(normals[1:], normals[0]), axis=1)
    to_edges = (1 - normals[1:] @ centres[0]) / np.maximum(slopes, 1e-6)
    return Solid(normals, corners, centres, toward_corner, float(to_edges.min()))
