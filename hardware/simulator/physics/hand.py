"""A jointed hand and its forearm, as capsules."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hardware.simulator.render.arrays import UP, Array, Rng, heading, pick, turn
from hardware.simulator.render.textures import any_colour, colour

# In millimetres from the wrist, for an adult: x toward the fingertips, y toward the thumb, z out of the back.
KNUCKLES = np.array([(92, 29, 0), (96, 10, 0), (92, -10, 0), (84, -28, 0)])
FINGER_BONES = np.array([(40, 24, 18), (44, 27, 19), (41, 25, 19), (32, 19, 17)])
BONES = np.array([(0, 1), (1, 2), (2, 3)])  # the joints at the ends of each
FULL_BEND = np.radians([75, 90, 55])
THUMB_OPEN = np.array([(18, 22, -6), (45, 52, -10), (70, 70, -12), (92, 80, -12)])
THUMB_CLOSED = np.array([(18, 22, -6), (52, 42, -18), (84, 42, -32), (106, 28, -44)])


class Pose(NamedTuple):
    """Curls run from 0 for straight to 1 for a fist. `reach` and `depth` place the point that the hand holds."""

    curl: float = 0.15
    index_curl: float = 0.15
    thumb_curl: float = 0.3
    spread: float = 0.3
    roll_deg: float = 0.0  # 180 is palm up
    pitch_deg: float = 5.0  # fingers down
    reach: float = 105.0
    depth: float = 30.0


@dataclass(frozen=True, eq=False)
class Build:
    """What one person's hand is like. Colours are blue, green and red from 0 to 1."""

    size: float
    plumpness: float
    left: bool
    skin: Array
    sleeve: Array
    cuff_mm: float  # from the wrist
    elbow_deg: float  # the forearm's slope
    relief: float  # how much darker its edges are
    knuckly: bool  # whether each joint shows


def random_build(rng: Rng) -> Build:
    """From a child's to a large adult's. One in eight is gloved, so that nothing can learn to go by skin colour."""
    skin = colour(rng.uniform(0.01, 0.09), rng.uniform(0.2, 0.62), rng.uniform(0.28, 0.98))
    return Build(
        size=float(np.clip(rng.normal(1, 0.1), 0.72, 1.2)),
        plumpness=rng.uniform(0.85, 1.2),
        left=rng.random() < 0.3,
        skin=any_colour(rng) if rng.random() < 0.125 else skin,
        sleeve=any_colour(rng),
        cuff_mm=pick(rng, [rng.uniform(15, 200), 400]),
        elbow_deg=rng.uniform(8, 28),
        relief=rng.uniform(0.1, 0.65),
        knuckly=rng.random() < 0.5,
    )


class Limb(NamedTuple):
    """Capsules that are shaded as one."""

    ends: Array  # (capsules, 2, 3)
    radius: float
    colour: Array


@dataclass(frozen=True, eq=False)
class Hand:
    """`at` is the point that it holds, and `bearing_deg` the direction of its elbow."""

    at: Array
    bearing_deg: float
    pose: Pose
    build: Build

    @cached_property
    def axes(self) -> Array:
        """Its own x, y and z as columns."""
        roll = self.pose.roll_deg * (-1 if self.build.left else 1)
        axes: Array = turn(UP, self.bearing_deg + 180) @ turn((0, 1, 0), self.pose.pitch_deg) @ turn((1, 0, 0), roll)
        return axes

    @cached_property
    def limbs(self) -> list[Limb]:
        build, stout = self.build, self.build.size * self.build.plumpness
        wrists = KNUCKLES * (0, 0.45, 0) + (14, 0, 0)
        joints = np.concatenate([self._fingers(), [self._thumb(), wrists, KNUCKLES - (8, 0, 0)]])
        joints = (joints - (self.pose.reach, 0, -self.pose.depth)) * (1, -1 if build.left else 1, 1)
        joints = joints @ self.axes.T * build.size + self.at
        joints[..., 2] += max(0, 9 * stout - joints[..., 2].min())  # it rests on the floor, and never sinks in
        limbs = [Limb(joints[5:].transpose(1, 0, 2), 17 * stout, build.skin)]
        for digit, radius in zip(joints[:5], (9, 9, 8.5, 7.5, 10.5), strict=True):
            bones = digit[BONES]
            limbs += [Limb(part, radius * stout, build.skin) for part in (bones[:, None] if build.knuckly else [bones])]
        arm = joints[5].mean(0) + np.outer([8, build.cuff_mm, 500], heading(self.bearing_deg, 90 - build.elbow_deg))
        return [*limbs, Limb(arm[None, :2], 27 * stout, build.skin), Limb(arm[None, 1:], 33 * stout, build.sleeve)]

    @cached_property
    def capsules(self) -> Array:
        """The ends of every limb's capsules, in order."""
        return np.concatenate([limb.ends for limb in self.limbs])

    def _fingers(self) -> Array:
        """The joints (4, 4, 3) of each finger, from its knuckle to its tip."""
        pose = self.pose
        bends = np.outer([pose.index_curl, pose.curl, pose.curl, pose.curl], FULL_BEND).cumsum(1)
        fan = np.radians([[14], [3], [-9], [-22]]) * pose.spread
        directions = np.stack([np.cos(bends) * np.cos(fan), np.cos(bends) * np.sin(fan), -np.sin(bends)], 2)
        tips = (directions * FINGER_BONES[..., None]).cumsum(1)
        joints: Array = KNUCKLES[:, None] + np.concatenate([np.zeros((4, 1, 3)), tips], 1)
        return joints

    def _thumb(self) -> Array:
        joints: Array = THUMB_OPEN + (THUMB_CLOSED - THUMB_OPEN) * self.pose.thumb_curl
        return joints
