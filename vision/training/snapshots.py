"""The truth of a camera's latest frame, from either simulator."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from hardware.simulator import Scene, SimulatedCamera
from hardware.simulator.gestures import Piece
from hardware.simulator.physics import PhysicsCamera
from hardware.simulator.props import FlatCup, draw_prop
from hardware.simulator.render import Die, Sensor
from vision.reading import Array, SeenDie, Status

TableCamera = PhysicsCamera | SimulatedCamera
FINGER_MM = 9  # its radius


class Snapshot(NamedTuple):
    scene: Scene
    scene_moving: bool
    cover: Array | None  # 255 where a hand or cup is, at any size
    grip: Array | None  # the point that the player's hand holds
    cups: list[Array]  # points that span the outline of each, or of a tower
    shift: Array  # of the picture, in pixels
    shutter_s: float
    height_mm: float = math.nan  # of a lone hand's lowest point, or its cup's


def snapshot(camera: TableCamera) -> Snapshot:
    if isinstance(camera, PhysicsCamera):
        now, shift = camera.instant, camera.shift * camera.instant.scene.view.size[0]
        grip, cups = camera.player.hand_at(now.t), [cup.rings.reshape(-1, 3) for cup in now.cups + now.standing]
        parts = [hand.capsules - (0, 0, FINGER_MM) for hand in now.hands] + [cup.rings for cup in now.cups]
        height = min(part[..., 2].min() for part in parts) if len(now.hands) == 1 else math.nan
        return Snapshot(now.scene, now.scene_moving, camera.cover, grip, cups, shift, camera.habits.shutter_s, height)
    scene, props = camera.moment.scene, camera.moment.props
    drawing = np.zeros((*scene.view.size[::-1], 3), np.uint8)
    for prop in props:
        draw_prop(drawing, replace(scene, sensor=Sensor()), prop)
    cover = cv2.compare(cv2.cvtColor(drawing, cv2.COLOR_BGR2GRAY), np.array(0.0), cv2.CMP_GT)
    cups = [prop.corners for prop in props if isinstance(prop, FlatCup)]
    return Snapshot(scene, camera.moment.scene_moving, cover, props[-1].at if props else None, cups, np.zeros(2), 0)


def in_view(die: Die, shot: Snapshot) -> float:
    """The share of a die that is in the picture, and not behind a hand or cup."""
    view = shot.scene.view
    if not shot.scene.shows(die.position):
        return 0.0
    if shot.cover is None:
        return 1.0
    zoom = shot.cover.shape[1] / view.size[0]
    side = max(2, round(die.size_mm * view.pixels_per_mm(die.position) * zoom))
    patch = cv2.getRectSubPix(shot.cover, (side, side), (view.project(die.position) * zoom).tolist())
    return 1 - float(patch.mean()) / 255


def true_dice(pieces: Sequence[Piece], t: float, shot: Snapshot) -> dict[int, SeenDie]:
    """What a reader that cannot err would see, by each die's place among the pieces."""
    dice = {index: die for index, piece in enumerate(pieces) if (die := piece.at(t))}
    return {
        index: _as_read(die, list(dice.values()), shot.scene)
        for index, die in dice.items()
        if in_view(die, shot) > 0.6 and not any(_lies_on(other, die, 0.3) for other in dice.values())
    }


def _as_read(die: Die, dice: Sequence[Die], scene: Scene) -> SeenDie:
    status: Status = "stacked" if any(_lies_on(die, other, 1) for other in dice) else "ok"
    status = "cocked" if die.tilt_deg > 10 else status
    status = status if scene.box.holds(die.position) else "outside"
    x, y = scene.view.project(die.top_centre).tolist()
    odds = tuple(0.999 * (face == die.value) for face in range(1, len(die.style.values) + 1))
    return SeenDie(die.value, status, x, y, 0.999, die.size_mm * scene.view.pixels_per_mm(die.position), odds)


def _lies_on(die: Die, other: Die, widths: float) -> bool:
    offset = die.position - other.position
    return bool(offset[2] > 0.8 * die.size_mm and cv2.norm(offset[:2]) < widths * die.size_mm)
