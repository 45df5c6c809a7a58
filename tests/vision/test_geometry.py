import numpy as np
import pytest

from calibration import Lens
from hardware.simulator import render
from vision.find.rectify import VirtualCamera, rectify
from vision.lie.upright import likeliest_tops
from vision.nets import orientation


def frames(count, seed=0):
    return orientation.rotations(np.random.default_rng(seed).normal(0, 2, (count, 3)))


@pytest.mark.parametrize("kind", ["d6", "d12"])
def test_an_orientation_comes_back_from_its_code(kind):
    decoded, fit = orientation.decode(kind, orientation.encode(kind, true := frames(50)))
    for one, other in zip(true, decoded, strict=True):
        assert (orientation.normals(kind, one) @ orientation.normals(kind, other).T).max(1).min() > 0.9999
    assert fit.min() > 0.98


@pytest.mark.parametrize("kind", ["d6", "d12"])
def test_every_face_tells_the_same_orientation(kind):
    (frame,) = frames(1)
    told = np.array([orientation.face_frame(kind, frame, normal) for normal in orientation.normals(kind, frame)])
    assert np.allclose(orientation.encode(kind, told), orientation.encode(kind, frame), atol=1e-6)


@pytest.mark.parametrize(("span_px", "distortion"), [(20, -0.1), (200, 0)])
def test_a_rectified_crop_is_centred_on_its_die(span_px, distortion):
    lens, image = Lens.from_fov((1600, 1200), 70, distortion), np.zeros((1200, 1600, 3), np.uint8)
    reach = span_px // 8
    image[300 - reach : 301 + reach, 1300 - reach : 1301 + reach] = 255
    rectified = rectify(image, lens, *VirtualCamera.each(lens, np.array([(1300, 300)]), span_px))[..., 0]
    assert np.allclose([np.average(axis, weights=rectified) for axis in np.indices(rectified.shape)], 63.5, atol=0.6)


def test_in_a_steep_photo_the_top_faces_are_those_that_agree():
    view = render.View.looking_at((0, 0, 0), (0, -260, 200), (640, 480), 50)
    dice = [render.resting(render.plain_style("d6"), 1, (0, 0), spin) for spin in (0, 20, 45, 70)]
    for top, chance in likeliest_tops([die.normals @ view.rotation.T for die in dice], np.zeros((4, 6))):
        assert top @ view.rotation[:, 2] > 0.999
        assert chance > 0.8


def test_a_lone_d12_seen_edge_on_leaves_its_top_in_doubt():
    die = render.leaning(render.resting(render.plain_style("d12"), 1, (0, 0), 36), np.array([1.0, 0, 0]), -31.7)
    ((_, chance),) = likeliest_tops([die.normals * (1, -1, -1)], np.zeros((1, 12)))
    assert chance < 0.7


def test_the_light_on_a_face_settles_which_is_on_top():
    die = render.leaning(render.resting(render.plain_style("d12"), 1, (0, 0), 36), np.array([1.0, 0, 0]), -31.7)
    normals = die.normals * (1, -1, -1)
    for face in np.argsort(normals[:, 2])[:2]:
        ((top, _),) = likeliest_tops([normals], [4 * np.eye(12)[face]])
        assert top @ normals[face] > 0.999
