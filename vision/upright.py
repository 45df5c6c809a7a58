"""Which way is up in a photo that came with no rig.

Dice on a table all have a face toward the ceiling, while their sides point anywhere. Most photos look straight down,
and the rest lean forward, as a person at the table would.
"""

from collections.abc import Sequence

import numpy as np

from vision.reading import Array

_AGREEMENT_DEG = 10  # between two dice's top faces, given errors in the frames and in the guessed lens
_STRAY = 0.1  # the chance that a die is not flat, or was misjudged
# How photos are taken: share, lean forward and spread, in degrees.
_HABITS = ((0.75, 0, 9), (0.2, 25, 14), (0.05, 0, 22))


def _near(cosines: Array, spread_deg: float) -> Array:
    closeness: Array = np.exp((cosines - 1) / np.radians(spread_deg) ** 2)
    return closeness


def top_faces(normals: Sequence[Array]) -> list[tuple[Array, float]]:
    """For each die's face normals, the one that is likeliest on top, and the chance that it is."""
    ups = np.vstack(normals)
    ups = ups[ups[:, 2] < -0.3]
    belief = sum(
        share / spread**2 * _near(ups @ (0, -np.sin(np.radians(lean)), -np.cos(np.radians(lean))), spread)
        for share, lean, spread in _HABITS
    )
    cosines = [ups @ faces.T for faces in normals]
    for cosine in cosines:
        belief = belief * (_near(cosine.max(1), _AGREEMENT_DEG) + _STRAY)
        belief /= belief.sum()
    chances = [np.bincount(cosine.argmax(1), belief) for cosine in cosines]
    return [(faces[chance.argmax()], float(chance.max())) for faces, chance in zip(normals, chances, strict=True)]
