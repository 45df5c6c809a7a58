"""Lets an easy d6 leave early. The rig says how a flat die would look there, so one small net can check it all.

A die is easy if it is plainly a d6, flat, unstacked and inside the walls, and its pips bear the net out. The others are
left to the slower stages. This one never calls a foul or asks.
"""

import math
from collections.abc import Collection, Sequence

import cv2
import numpy as np

from calibration import BoxPose, Rig, polygon
from vision.find.bodies import Body
from vision.find.rectify import VirtualCamera
from vision.lie.ground import flat_dice
from vision.nets import EASY_FACE, EASY_FOULS, EASY_PLACE, EASY_SLOPE, EASY_TURN, FINE, Net, crops, softmax
from vision.nets.crops import EASY, EASY_REACH, FACE_REACH
from vision.reading import Array, SeenDie
from vision.value import likeness, pips

SURE = 0.99  # of the value
PLAINLY_NOT = (-3.0, -1.0)  # logits: of cocked; and of stacked, which the count of the dice also rules out
MOST_TILT_DEG = 6.0
MOST_MISS = 0.25  # of the aim, in die sizes, and of the size, as a logarithm
KNOWN_FLOOR = math.radians(2)  # the net sees too little of a slight lean to teach a rig that is in more doubt
_SIDE = 2 * EASY  # of the crop as it is cut, which is then halved


class EasyNet:
    def __init__(self) -> None:
        self._net = Net("easy")

    def sift(
        self, image: Array, rig: Rig, pose: BoxPose, suspects: Collection[int], aims: Sequence[VirtualCamera]
    ) -> list[Body]:
        """A body for each aim. An easy one has been `seen`. `suspects` are values that are never easy."""
        rays = np.array([aim.ray for aim in aims])
        sizes = rig.die_mm * (rays @ pose.up) / (rig.die_mm / 2 - pose.camera_mm[2])
        leans, doubts = rig.flat_at(flat_dice(rig, pose, rays, sizes, pose.up)[0])
        ups = pose.up + leans
        ups /= np.sqrt((ups * ups).sum(1, keepdims=True))
        axes, tops = crops.overhead_axes(rays, ups), rays + ups * sizes[:, None] / 2
        views = _overhead_views(image, rig, tops, axes * sizes[:, None, None])
        halved = cv2.resize(views.reshape(-1, _SIDE, 3), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        said = self._net(crops.hinted_input(halved.reshape(-1, EASY, EASY, 3), crops.slant(rays, axes))).astype(float)

        odds, slopes, misses = (
            softmax(said[:, EASY_FACE])[:, 1:],
            said[:, EASY_SLOPE] / FINE,
            said[:, EASY_PLACE] / FINE,
        )
        tilts = np.degrees(np.hypot(*slopes.T))
        normals = ups + (axes @ slopes[..., None])[..., 0]
        tops += (axes @ misses[:, :2, None])[..., 0] * sizes[:, None]
        sizes = sizes * np.exp(misses[:, 2])
        rays = tops - normals * sizes[:, None] / 2
        rays /= np.sqrt((rays * rays).sum(1, keepdims=True))
        flats, places = flat_dice(rig, pose, rays, sizes, normals)
        easy = (odds.max(1) > SURE) & (said[:, EASY_FOULS] < PLAINLY_NOT).all(1) & (tilts < MOST_TILT_DEG)
        easy &= (abs(misses) < MOST_MISS).all(1) & (polygon.inside(rig.corners, places) > 0)

        bodies, pixels = [Body("d6", aim, aim) for aim in aims], rig.lens.project(tops).tolist()
        faces = [_face(*each) for each in zip(views, misses.tolist(), said[:, EASY_TURN].tolist(), strict=True)]
        for at, (face, layouts) in enumerate(zip(faces, pips.likenesses(faces), strict=True)):
            if easy[at] and (value := int(odds[at].argmax()) + 1) not in suspects and pips.confirm(layouts, value):
                aim, chances = VirtualCamera(rays[at], float(sizes[at])), tuple(odds[at].tolist())
                (x, y), size, tilt = pixels[at], aim.span_px(rig.lens), float(tilts[at])
                flat = flats[at] if doubts[at] < KNOWN_FLOOR else None
                seen = SeenDie(value, "ok", x, y, max(chances), size, chances, tilt, flat=flat, face=face)
                bodies[at] = Body.easy(aim, normals[at], seen)
        return bodies


def _overhead_views(image: Array, rig: Rig, tops: Array, axes: Array) -> Array:
    """In these, a flat die's top face is a square in the middle."""
    ends = rig.lens.project(tops[:, None] + np.concatenate([axes, -axes], 2).swapaxes(1, 2) * EASY_REACH / 2)
    placings = np.concatenate([ends[:, :2] - ends[:, 2:], ends.mean(1, keepdims=True)], 1).swapaxes(1, 2)
    return np.array([crops.cut(image, placing, _SIDE) for placing in placings])


def _face(view: Array, miss: Sequence[float], turn: Sequence[float]) -> Array:
    (across, down, log_size), die_px = miss, _SIDE / 2 / EASY_REACH
    angle, reach = math.atan2(turn[1], turn[0]) / 4, die_px * math.exp(log_size) * FACE_REACH["d6"]
    cos, sin, middle = reach * math.cos(angle), reach * math.sin(angle), (_SIDE - 1) / 2
    placing = np.array([[cos, -sin, middle + across * die_px], [sin, cos, middle + down * die_px]])
    return crops.cut(view, placing, likeness.SIDE)
