"""Dice in free motion, worked out by MuJoCo. It uses metres; everything else here is in millimetres."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import mujoco
import numpy as np

from hardware.simulator.physics.cup import Cup
from hardware.simulator.physics.hand import Hand
from hardware.simulator.render import Box, Die
from hardware.simulator.render.arrays import UP, Array, heading

STEP_S = 0.001
SAMPLE_S = 0.005
LONGEST_S = 3.0
GONE_MM = 520  # from the middle of the table
STILL_MM = 0.5  # a die is at rest once no corner has further than this to go
DOWN_MM = 45  # a die that is higher is still in a cup
Solid = Callable[[float], Cup | Hand]  # at each second; a hand keeps its pose


@dataclass(frozen=True, eq=False)
class Launch:
    """A die that is let go at second `t`. With no velocity or spin it may just be lying there."""

    die: Die
    t: float = 0.0
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    spin: Array = field(default_factory=lambda: np.zeros(3))  # radians a second


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A die's poses from its launch until it is at rest, or gone from the table."""

    launch: Launch
    samples: Array  # a row of position and quaternion every SAMPLE_S

    @property
    def seconds(self) -> float:
        return (len(self.samples) - 1) * SAMPLE_S

    @property
    def gone(self) -> bool:
        return bool(np.hypot(*self.samples[-1, :2]) * 1000 > GONE_MM)

    def at(self, share: float) -> Die:
        sample, rotation = self.samples[round(share * (len(self.samples) - 1))], np.empty(9)
        mujoco.mju_quat2Mat(rotation, sample[3:])
        return replace(self.launch.die, position=sample[:3] * 1000, rotation=rotation.reshape(3, 3))

    def since(self, t: float) -> "Trajectory":
        first = min(round((t - self.launch.t) / SAMPLE_S), len(self.samples) - 1)
        return Trajectory(replace(self.launch, t=t), self.samples[first:])

    def until(self, t: float) -> "Trajectory":
        return replace(self, samples=self.samples[: 1 + round((t - self.launch.t) / SAMPLE_S)])


def simulate(
    box: Box, launches: Sequence[Launch], bounce: float, solids: Sequence[Solid] = (), least_s: float = 0.3,
    slope: Array | None = None,
) -> list[Trajectory]:  # fmt: skip
    """`bounce` runs from 0 for thick felt to 1 for bare card. For `least_s`, the floor may have a `slope`."""
    dice = [launch.die for launch in launches]
    model = mujoco.MjModel.from_xml_string(_model(box, dice, bounce, [solid(0) for solid in solids]))
    data = mujoco.MjData(model)
    poses, speeds = data.qpos.reshape(-1, 7), data.qvel.reshape(-1, 6)
    starts = [round(launch.t / SAMPLE_S) for launch in launches]
    earliest = max(starts) + round(least_s / SAMPLE_S)
    samples: list[Array] = []
    for tick in range(earliest + round(LONGEST_S / SAMPLE_S)):
        for index, launch in enumerate(launches):
            if starts[index] == tick:
                poses[index] = *launch.die.position / 1000, *_quaternion(launch.die.rotation)
                speeds[index] = *launch.velocity / 1000, *launch.spin
        for index, solid in enumerate(solids):
            now = solid(tick * SAMPLE_S)
            data.mocap_pos[index] = now.at / 1000
            if isinstance(now, Cup):
                data.mocap_quat[index] = _quaternion(now.axes)
        if slope is not None:
            model.opt.gravity = 9.81 * (slope * (tick < earliest) - UP)
        samples.append(poses.copy())
        if tick % 20 == 0 and tick > earliest and _is_over(samples[-20], poses):
            break
        mujoco.mj_step(model, data, round(SAMPLE_S / STEP_S))
    paths = np.array(samples).transpose(1, 0, 2)
    return [
        Trajectory(launch, _until_rest(path[start:], launch.die))
        for launch, path, start in zip(launches, paths, starts, strict=True)
    ]


def _is_over(before: Array, now: Array) -> bool:
    still = (abs(now - before)[:, :3].max(1) < 1e-4) & (abs(now - before)[:, 3:].max(1) < 0.004)
    return bool((still & (now[:, 2] * 1000 < DOWN_MM) | (np.hypot(*now[:, :2].T) * 1000 > GONE_MM)).all())


def _until_rest(path: Array, die: Die) -> Array:
    if (gone := np.hypot(*path[:, :2].T) * 1000 > GONE_MM).any():
        return path[: gone.argmax() + 1]
    turn_left = 2 * np.arccos(np.minimum(abs(path[:, 3:] @ path[-1, 3:]), 1))
    to_go = np.linalg.norm(path[:, :3] - path[-1, :3], axis=1) * 1000 + turn_left * die.size_mm * 0.7
    return np.concatenate([path[: np.flatnonzero(to_go > STILL_MM).max(initial=-1) + 1], path[-1:]])


def _quaternion(rotation: Array) -> Array:
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, np.ascontiguousarray(rotation, float).ravel())
    return quaternion


def _metres(*millimetres: float) -> str:
    return " ".join(f"{length / 1000:.5f}" for length in millimetres)


def _slab(centre: Array, half_sizes: Sequence[float], angle_deg: float, more: str = "") -> str:
    return f'<geom type="box" pos="{_metres(*centre)}" size="{_metres(*half_sizes)}" euler="0 0 {angle_deg}" {more}/>'


def _walls(box: Box) -> str:
    walls = ""
    corners = box.outline(0, box.rim_mm / 2)
    for start, end in zip(np.roll(corners, -1, 0), np.roll(corners, -2, 0), strict=True):
        across, along, _ = end - start
        half_sizes = box.rim_mm / 2, (np.hypot(across, along) + box.rim_mm) / 2, box.wall_mm
        walls += _slab((start + end) / 2, half_sizes, np.degrees(np.arctan2(-across, along)))
    return walls


def _cup(cup: Cup) -> str:
    """It touches the dice alone, and is slippery so that they all pour out."""
    more = 'contype="0" conaffinity="2" priority="1" friction="0.2" solref="0.006 1"'
    slabs = _slab(-UP * (cup.length / 2 + 4), (cup.radius, cup.radius, 4), 0, more)
    for angle in np.arange(cup.staves) * 360 / cup.staves:
        half_sizes = 3, cup.radius * np.tan(np.pi / cup.staves) + 1, cup.length / 2
        slabs += _slab(heading(angle) * (cup.radius + 2), half_sizes, angle, more)
    return slabs


def _hand(hand: Hand) -> str:
    more = 'type="capsule" contype="0" conaffinity="2" solref="0.006 1"'
    return "".join(
        f'<geom fromto="{_metres(*(ends - hand.at).ravel())}" size="{_metres(limb.radius)}" {more}/>'
        for limb in hand.limbs[:-2]  # all but the arm
        for ends in limb.ends
    )


def _body(solid: Cup | Hand) -> str:
    return f'<body mocap="true">{_cup(solid) if isinstance(solid, Cup) else _hand(solid)}</body>'


def _model(box: Box, dice: Sequence[Die], bounce: float, solids: Sequence[Cup | Hand]) -> str:
    """Each die waits far from the box until it is launched."""
    half = dice[0].size_mm / 2
    shape = f'type="box" size="{_metres(half, half, half)}"' if dice[0].style.kind == "d6" else 'type="mesh" mesh="die"'
    bodies = "".join(
        f'<body pos="{5 + index} 0 {half / 1000}"><joint type="free" damping="2e-7"/><geom {shape} contype="3"/></body>'
        for index in range(len(dice))
    )
    return f"""<mujoco>
      <option timestep="{STEP_S}" cone="elliptic"/>
      <default><geom solref="0.012 {0.5 - 0.26 * bounce}" solimp="0.95 0.99 0.001" friction="0.6"/></default>
      <asset><mesh name="die" vertex="{_metres(*(dice[0].style.solid.corners * half).ravel())}"/></asset>
      <worldbody><geom type="plane" size="0 0 1"/>{_walls(box)}{"".join(map(_body, solids))}{bodies}</worldbody>
    </mujoco>"""
