from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from support.app import CONFIRM, DOWN, MENU, UNDO, UP
from support.builder import building
from support.trays import outline_error_mm

from calibration.advice import worst
from hardware.simulator import Scene
from hardware.simulator.render.box import regular
from station.ui.toolkit.inputs import Sideways, Tap
from station.ui.wizard import parts
from station.ui.wizard.outline import Outline
from vision.training.tables import true_rig


def tray(corners):
    scene = Scene.overhead(300, (800, 600), aside_mm=(40, -90))
    return scene.with_box(shape=regular(corners), size_mm=(200, 200), wall_mm=25)


@contextmanager
def correcting(home, scene, traced):
    with building(home, scene) as builder:
        rig = replace(true_rig(scene), outline_mm=traced)
        builder.app.stack.push(Outline(rig, scene.picture(), [], builder.app.use_rig, builder.app.stop))
        builder.press(MENU)
        yield builder


def miss_mm(builder, scene):
    """How far the accepted outline lies from the true one."""
    builder.press(MENU, CONFIRM)
    return outline_error_mm(scene, builder.app.rig, builder.app.rig.pose)


def tap(builder, pixel):
    area = builder.loop.canvas.area
    rect = parts.layout(area._replace(x=14, y=54, w=772, h=366))[0].inset(4).fit(800, 600)
    builder.step(Tap((rect.x + pixel[0] * rect.w / 800) / area.w, (rect.y + pixel[1] * rect.w / 800) / area.h))


def steer(builder, target):
    """In big steps and then small ones."""
    for axis in (1, 0):
        for stride, changes in ((20, 2), (4, 1)):
            builder.press(*[MENU] * changes)
            presses = round((target[axis] - builder.top.handles.chosen[axis]) / stride)
            builder.press(*[DOWN if presses > 0 else UP] * abs(presses))
        builder.press(CONFIRM)


def choose_corner(builder, near):
    handles = builder.top.handles
    builder.press(
        *[DOWN] * ((np.linalg.norm(handles.points - near, axis=1).argmin() - handles.index) % len(handles.points))
    )


def test_a_fair_aim_does_not_hide_what_to_check_and_can_be_made_again(home):
    scene, aims = replace(tray(6), view=Scene.overhead(330, (800, 600)).view), []
    with building(home, scene) as builder:
        builder.app.stack.push(
            Outline(true_rig(scene), scene.picture(), [], builder.app.use_rig, lambda: aims.append(1))
        )
        builder.press(UP)
        assert "Lower the camera" in worst(builder.top.checks).advice
        assert "The gold line should follow" in builder.text and aims == [1]


def test_by_buttons_a_corner_is_added_and_another_removed(home):
    scene = tray(6)
    truth = true_rig(scene)
    pixels, stray = truth.outline(truth.pose), (truth.corners[3] + truth.corners[4]) * 0.6
    with correcting(home, scene, np.insert(truth.corners[1:], 3, stray, axis=0)) as builder:
        builder.choose("Remove a corner")
        choose_corner(builder, truth.to_pixels(stray, truth.pose))
        builder.press(CONFIRM, UNDO)
        builder.choose("Add a corner")
        builder.press(CONFIRM)
        steer(builder, pixels[0])
        builder.press(UNDO)
        assert miss_mm(builder, scene) < 1.5


def test_a_tap_brings_the_nearest_corner(home):
    scene = tray(6)
    truth = true_rig(scene)
    with correcting(home, scene, truth.corners * 1.25) as builder:
        for pixel in truth.outline(truth.pose):
            tap(builder, pixel)
        assert miss_mm(builder, scene) < 1


def test_the_four_arrow_keys_move_a_corner_the_way_they_point(home):
    with correcting(home, tray(6), regular(6) * 200) as builder:
        builder.press(CONFIRM, CONFIRM)
        before = builder.top.handles.chosen.copy()
        builder.step(Sideways(right=True), Sideways(right=True))
        builder.press(UP)
        assert builder.top.handles.chosen - before == pytest.approx((8, -4))


def test_a_round_tray_has_four_points_and_shrinks_as_a_whole(home):
    scene = tray(40)
    with correcting(home, scene, regular(24) * 216) as builder:
        assert len(builder.top.handles.points) == 4
        builder.choose("Larger or smaller")
        builder.press(*[DOWN] * 8, CONFIRM)
        assert miss_mm(builder, scene) < 2


def test_a_round_tray_is_drawn_from_any_four_points_of_it(home):
    scene = tray(40)
    truth = true_rig(scene)
    with correcting(home, scene, regular(4) * 150) as builder:
        builder.top.handles.points = truth.outline(truth.pose)[[0, 7, 21, 29]]
        builder.choose("Sides")
        assert miss_mm(builder, scene) < 1.5


@pytest.mark.parametrize("sides", [0, 1], ids=["straight", "curved"])
def test_an_outline_that_holds_nothing_is_refused_and_can_be_cancelled(home, sides):
    with correcting(home, tray(6), regular(4) * 150) as builder:
        builder.choose(*["Sides"] * sides, "Remove")
        builder.press(CONFIRM, CONFIRM, UNDO)
        assert len(builder.top.handles.points) == 3
        builder.top.handles.points[:] = (400, 300)
        builder.step()
        builder.press(MENU)
        assert "enclose the tray's floor" in builder.text
        builder.press(CONFIRM, UNDO)
        assert len(builder.top.rig.corners) == 4
