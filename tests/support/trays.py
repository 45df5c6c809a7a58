"""A small hexagonal tray, and how far a rig is from the truth of any scene."""

import numpy as np

from calibration import polygon
from hardware.simulator import Scene, render
from hardware.simulator.render.box import regular
from vision.training.tables import true_pose, true_rig

HEXAGON = Scene.overhead(270, (640, 480), aside_mm=(20, -50)).with_box(shape=regular(6), size_mm=(180, 180), wall_mm=25)


def thrown(scene, seed=0):
    """A picture of five d6 in the open, and their values in order."""
    rng, dice = np.random.default_rng(seed), []
    for _ in range(5):
        dice.append(render.land(rng, render.plain_style("d6"), scene.box, dice, "open"))
    return scene.picture(dice), sorted(die.value for die in dice)


def tilt_error_deg(scene, pose):
    return np.degrees(np.arccos(min(1, pose.up @ true_pose(scene).up)))


def outline_error_mm(scene, rig, pose):
    """The furthest that either outline lies from the other, on the true floor."""
    truth = true_rig(scene)
    found = truth.to_box(rig.outline(pose), truth.pose)
    return max(abs(truth.inside_mm(found)).max(), abs(polygon.inside(polygon.hull(found), truth.corners)).max())
