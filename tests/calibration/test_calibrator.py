from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration import BoxShapeError, NoBoxError, RigError, calibrate, find_box
from hardware.simulator.render import Light, Sensor
from hardware.simulator.render.arrays import heading


def assert_true_to(scene, rig):
    degrees, mm = scene.error(rig, rig.pose)
    assert degrees < 0.5
    assert mm < 2


def test_the_whole_rig_comes_from_one_picture(scene, rig):
    assert_true_to(scene, rig)
    assert rig.box_mm == pytest.approx((305, 229), abs=1.5)
    assert (rig.wall_mm, rig.rim_mm) == pytest.approx((35, 6), abs=2)
    assert rig.pose.camera_mm == pytest.approx((20, -30, 470), abs=4)
    assert rig.felt[1] > 1.5 * max(rig.felt[0], rig.felt[2])


OTHERS = {
    "black felt, black walls": lambda s: s.dressed(felt=(28, 28, 28), walls=(45, 42, 50), table=(170, 190, 200)),
    "white felt on a white table": lambda s: s.dressed(felt=(220, 225, 225), table=(220, 225, 225)),
    "lined walls": lambda s: s.dressed(felt=(50, 40, 150), walls=(50, 40, 150)),
    "glare": lambda s: replace(s, glare=(0.35, 0.35, 0.2, 150)),
    "dim warm light": lambda s: replace(s, sensor=Sensor((0.2, 0.3, 0.4), noise=4)),
    "a hard wall shadow": lambda s: replace(s, light=Light(heading(60, 55), 0.15, 0.03)),
    "a wall that hides its foot": lambda s: s.seen_from((0, -220, 420)),
    "turned and off centre": lambda s: s.with_box(centre=(45, -10), angle_deg=63),
    "a small square tray": lambda s: s.with_box(size_mm=(190, 190), wall_mm=15).seen_from((10, 10, 300)),
}


@pytest.mark.parametrize("change", OTHERS.values(), ids=OTHERS)
def test_other_boxes_felts_and_lights(scene, change):
    other = change(scene)
    assert_true_to(other, calibrate(other.photo(), other.box.size_mm, other.fov_deg))


def test_a_logo_a_score_sheet_and_the_cameras_post_do_not_mislead(scene):
    aside = scene.with_box(centre=(-115, 0))
    picture = aside.photo()
    cv2.rectangle(picture, (480, 130), (770, 510), (235, 240, 240), -1)
    cv2.putText(picture, "DICE", (110, 330), cv2.FONT_HERSHEY_DUPLEX, 3, (60, 200, 230), 7)
    cv2.line(picture, (250, 0), (250, 150), (30, 30, 30), 30)
    assert_true_to(aside, calibrate(picture, fov_deg=scene.fov_deg))


def test_lens_distortion_is_measured(scene):
    bent = replace(scene, view=replace(scene.view, distortion=-0.15))
    rig = calibrate(bent.photo(), fov_deg=bent.fov_deg)
    assert rig.lens.distortion == pytest.approx(-0.15, abs=0.02)
    assert_true_to(bent, rig)


@pytest.mark.parametrize(("fov_deg", "height_mm"), [(54, 500), (105, 190)])
def test_perspective_gives_the_field_of_view(scene, fov_deg, height_mm):
    slanted = scene.overhead(height_mm, (800, 600), fov_deg, aside_mm=(height_mm / 10, -height_mm / 4))
    rig = calibrate(slanted.photo())
    assert rig.lens.fov_deg == pytest.approx(fov_deg, abs=1)
    assert rig.fov_doubt_deg < 1.5


def test_a_square_on_camera_admits_doubt_and_its_height_settles_it(scene):
    square_on = scene.overhead(400, (800, 600), fov_deg=78, aside_mm=(0, 0))
    picture = square_on.photo()
    assert calibrate(picture).fov_doubt_deg > 5
    assert calibrate(picture, height_mm=400).lens.fov_deg == pytest.approx(78, abs=0.7)


def test_the_sides_may_be_given_in_either_order(scene, empty):
    assert calibrate(empty, (229, 305), scene.fov_deg).box_mm == pytest.approx((305, 229), abs=1.5)


def test_rough_corners_in_any_order_snap_to_the_edges(scene, empty):
    corners = scene.view.project(scene.box.outline())[[2, 0, 1, 3]] + [(3, -2), (-2, 3), (2, 2), (-3, 0)]
    rig = calibrate(empty, fov_deg=scene.fov_deg, corners=corners)
    assert_true_to(scene, rig)
    assert not rig.fixed


def test_corners_on_a_box_with_no_edges_make_a_fixed_rig(scene):
    blank = np.full((600, 800, 3), 90, np.uint8)
    rig = calibrate(blank, fov_deg=scene.fov_deg, corners=scene.view.project(scene.box.outline()))
    assert_true_to(scene, rig)
    assert rig.fixed
    assert find_box(blank, rig) is rig.pose


@pytest.mark.parametrize("corners", [[(0, 0)] * 4, [(0, 0), (700, 0), (350, 500), (350, 100)], [(np.nan, 0)] * 4])
def test_corners_that_enclose_nothing_are_refused(empty, corners):
    with pytest.raises(RigError, match="four points"):
        calibrate(empty, corners=corners)


def test_a_box_of_another_shape_is_named(scene, empty):
    with pytest.raises(BoxShapeError, match=r"shaped like 305x2[23]\d, not 305x180"):
        calibrate(empty, (305, 180), scene.fov_deg)


def test_a_box_that_runs_out_of_the_picture_is_refused(scene):
    with pytest.raises(NoBoxError) as refusal:
        calibrate(scene.with_box(centre=(0, 150)).photo(), fov_deg=scene.fov_deg)
    assert refusal.value.cut_off


def test_pictures_with_no_box_are_refused(scene):
    bare = replace(scene, tabletop=replace(scene.tabletop, box=None)).photo()
    noise = np.random.default_rng(0).integers(0, 256, bare.shape, np.uint8)
    for picture in (bare, noise, np.zeros_like(bare)):
        with pytest.raises(NoBoxError, match="no box found"):
            calibrate(picture, fov_deg=62)
