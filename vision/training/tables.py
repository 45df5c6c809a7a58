"""Random rigs for simulated play, and the truth about them."""

from dataclasses import replace

import numpy as np

from calibration import BoxPose, Lens, Rig
from hardware.simulator import Scene
from hardware.simulator.render import DieStyle, random_light, random_sensor, random_style, random_tabletop
from hardware.simulator.render.arrays import Rng, pick
from hardware.simulator.render.box import RECTANGLE
from hardware.simulator.render.lookalikes import game_board

# A picture's size, its field of view, and the least height from which the box can turn in it.
CAMERAS = (((1280, 960), 62.2, 450), ((1280, 960), 68.0, 410), ((1600, 900), 70.4, 500))


def random_table(rng: Rng, die: str, unseen: bool = False, board: bool = False) -> tuple[Scene, DieStyle]:
    """Any camera, table, box, lamp and sensor, and dice that stand out from its felt, or from a game `board`."""
    size, fov_deg, height_mm = pick(rng, CAMERAS)
    across, along = rng.uniform(-50, 50, 2)
    scene = Scene.overhead(height_mm * rng.uniform(1, 1.1), size, fov_deg, (across, along))
    light, sensor = random_light(rng), replace(random_sensor(rng), blur_px=0.6)
    scene = replace(
        scene, tabletop=random_tabletop(rng), light=replace(light, ambient=max(light.ambient, 0.3)), sensor=sensor
    )
    scene = scene.with_box(size_mm=(rng.uniform(270, 310), rng.uniform(185, 230)), angle_deg=rng.normal(0, 5))
    scene = scene.with_box(felt=game_board(rng)) if board else scene
    felt = scene.box.felt.mean(axis=(0, 1)) / 255
    while True:
        style = random_style(rng, die, unseen=unseen)
        if abs(style.body - felt).max() >= 0.25:
            return scene, style


def true_pose(scene: Scene) -> BoxPose:
    view, box = scene.view, scene.box
    return BoxPose(view.rotation @ box.axes, view.rotation @ (np.array([*box.centre, 0]) - view.position))


def true_rig(scene: Scene) -> Rig:
    view, box = scene.view, scene.box
    blue, green, red = np.minimum(box.felt.mean(axis=(0, 1)) / 255 * scene.sensor.gain, 1) ** scene.sensor.gamma * 255
    lens = Lens(view.size, view.focal, view.distortion)
    rig = Rig(lens, box.size_mm, 16, true_pose(scene), box.wall_mm, box.rim_mm, (blue, green, red))
    if box.shape is RECTANGLE and not box.flare_mm:
        return rig
    return replace(rig, shape="tray", outline_mm=box.shape * box.size_mm, flare_mm=box.flare_mm)
