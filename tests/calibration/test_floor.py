"""The lens and the floor from the faces of dice, which are worked out here and not seen by a net."""

import cv2
import numpy as np
import pytest

from calibration import Lens
from calibration.floor import FOCALS, SeenFace, fit_floor, top_faces

SIZE, HEIGHT_DIES = (1280, 960), 25
CUBE = np.vstack([np.eye(3), -np.eye(3)])


def turn(*degrees):
    return cv2.Rodrigues(np.radians(degrees, dtype=float))[0]


def dice(count, fov_deg=62, tilt_deg=20, cocked=0):
    """The three faces of each die that the camera sees, with a degree of noise; and which way is up."""
    rng, lens, floor = np.random.default_rng(0), Lens.from_fov(SIZE, fov_deg), turn(180 + tilt_deg, 0, 0)
    up, seen = floor[:, 2], []
    for index, ray in enumerate(lens.rays(rng.uniform(0.15, 0.85, (count, 2)) * SIZE)):
        lie = floor @ turn(20 * (index < cocked), 0, 0) @ turn(0, 0, rng.uniform(0, 90)) @ turn(*rng.normal(0, 1, 3))
        size = -(ray @ up) / HEIGHT_DIES * rng.normal(1, 0.01)
        seen.append(SeenFace.each(lens, ray, size, np.array([normal for normal in CUBE @ lie.T if normal @ ray < 0])))
    return seen, up


def fitted(seen):
    return fit_floor(*top_faces(seen, FOCALS))


def apart_deg(one, other):
    return np.degrees(np.arccos(min(1, one @ other)))


@pytest.mark.parametrize(("fov_deg", "tilt_deg"), [(45, 0), (62, 35), (85, 15), (70, 45)])
def test_twenty_dice_give_the_lens_the_floor_and_the_height(fov_deg, tilt_deg):
    seen, up = dice(20, fov_deg, tilt_deg)
    floor = fitted(seen)
    assert floor.lens(SIZE).fov_deg == pytest.approx(fov_deg, abs=3)
    assert apart_deg(floor.up, up) < 1
    assert floor.height == pytest.approx(HEIGHT_DIES, rel=0.06)


def test_cocked_dice_do_not_tilt_the_floor():
    seen, up = dice(20, cocked=4)
    assert apart_deg(fitted(seen).up, up) < 1


def test_the_doubt_covers_the_error_and_shrinks_with_more_dice():
    doubts = []
    for count in (1, 5, 40):
        seen, up = dice(count)
        floor = fitted(seen)
        doubts.append(np.degrees(floor.doubt))
        assert apart_deg(floor.up, up) < 3 * doubts[-1]
    assert doubts[0] > doubts[1] > doubts[2] < 1
