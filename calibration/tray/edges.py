"""Runs the tray net: where the floor ends and where the rim is, in each direction from a point."""

import threading
from dataclasses import dataclass

import cv2
import numpy as np

from calibration import polygon
from calibration.lens import Array
from calibration.nets import OnnxNet
from calibration.pose import BoxPose
from calibration.rig import Rig
from calibration.shrink import shrunken
from calibration.tray.strip import DIRECTIONS, RADIUS_PX, STEPS, STRIDE, WRAP, strip

RAYS = DIRECTIONS[::STRIDE]
FLOOR, RIM = 0, 1
_STEPS = STEPS[::STRIDE]
_THREAD = threading.local()  # a net is not safe to share


@dataclass(frozen=True, eq=False)
class Edges:
    """Each array has a row for FLOOR and for RIM, and a column for each of RAYS. Both are as they seem on the floor.

    The floor ends at the wall's foot, or at the rim where that hides it.
    """

    centre: Array
    radii: Array
    chances: Array  # that the edge is there
    shown: Array  # whether that place is in the picture

    @property
    def points(self) -> Array:
        return np.asarray(self.centre + self.radii[..., None] * RAYS)

    @property
    def clarity(self) -> float:
        """From 0 to 1: how much of both edges was made out."""
        return float(self.chances.mean())


def at_net_scale(image: Array, rig: Rig, pose: BoxPose, guess: Array) -> tuple[Array, Rig]:
    """The picture and its rig, shrunk to suit an outline of about this size."""
    radius_px = np.sqrt(cv2.contourArea(rig.to_pixels(guess, pose).astype(np.float32)) / np.pi)
    if radius_px < 1.15 * RADIUS_PX:
        return image, rig
    width, height = np.ceil(np.multiply(rig.lens.size, RADIUS_PX / (radius_px + 1))).astype(int).tolist()
    return shrunken(image, (width, height)), rig.resized((width, height))


def find_edges(image: Array, rig: Rig, pose: BoxPose, guess: Array) -> Edges:
    """`guess` is a polygon on the floor. The edges may be from about half to twice as far from its middle."""
    (image, small), centre = at_net_scale(image, rig, pose, guess), polygon.middle(guess)
    radii = polygon.radii(guess, centre, DIRECTIONS)
    planes = strip(image, lambda at: small.to_pixels(at, pose), pose.camera_mm, centre, radii)
    steps, chances = _peaks(_run(planes)[:, WRAP // STRIDE : -WRAP // STRIDE])
    found = radii[::STRIDE] * np.exp(steps)
    shown = small.lens.shows(small.to_pixels(centre + found[..., None] * RAYS, pose), margin=1)
    return Edges(centre, found, chances * shown, shown)


def _run(planes: Array) -> Array:
    if not hasattr(_THREAD, "net"):
        _THREAD.net = OnnxNet("calibration.tray", "tray.onnx.gz")
    return np.array(_THREAD.net(planes[None])[0], float)


def _peaks(logits: Array) -> tuple[Array, Array]:
    """Each row's likeliest step, to a fraction of a column, and its chance. "Nowhere" has a logit of 0."""
    odds = np.exp(np.minimum(logits, 50))
    shares = odds / (1 + odds.sum(-1, keepdims=True))
    near = shares * (abs(np.arange(len(_STEPS)) - logits.argmax(-1)[..., None]) <= 1) + 1e-12
    return near @ _STEPS / near.sum(-1), near.sum(-1)
