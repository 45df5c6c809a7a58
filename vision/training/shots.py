"""Where to cut each close-up, as far out as the stage before may be, and what the net should then say.

Each function takes the labels of a batch of close-ups.
"""

from typing import NamedTuple

import numpy as np

from hardware.simulator.render.arrays import Rng
from vision.nets import (
    BODY_OUTPUTS,
    COVERED,
    FINE,
    KINDS,
    LOG_SPAN,
    OFFSET,
    ORIENTATION,
    STACKED,
    STRETCH,
    crops,
    orientation,
)
from vision.nets.crops import RECTIFIED, RECTIFIED_CENTRE, WIDE_REACH
from vision.reading import Array, DieKind
from vision.value.faces import CORNERS

STRETCHED = 0.2  # the share of the body net's crops that are from a picture of the wrong proportions


class Shots(NamedTuple):
    """`hints` are numbers that the net is given as planes beside the picture."""

    placings: Array
    hints: Array
    targets: tuple[Array, ...]


def body_shots(rng: Rng, labels: Array) -> Shots:
    """The targets are the kinds, and the other outputs."""
    count, kinds = len(labels), labels["kind"]
    roughness = rng.choice([0.025, 0.05, 0.11], count)
    offsets = (rng.normal(0, 1, (count, 2)) * roughness[:, None]).clip(-0.28, 0.28)
    widest = np.log(labels["span"] / (RECTIFIED / 2 + 3))  # a wider crop would run off the rectified crop
    log_spans = np.maximum((rng.normal(0, 1.6, count) * roughness).clip(-0.45, 0.35), widest)
    log_spans = np.where(kinds > 0, log_spans, log_spans.clip(-0.1, 0.1))
    turnings = _spins(rng.uniform(0, 7, count))
    turnings[:, :, 0] *= rng.choice([-1, 1], (count, 1))
    stretches, angles = rng.uniform(0.06, 0.45, count) * (rng.random(count) < STRETCHED), rng.uniform(0, 7, count)
    along = _spins(angles)[:, :2, :2]
    undone = along * np.exp(np.outer(stretches, [-0.5, 0.5]))[:, None] @ along.swapaxes(1, 2)
    spans, flat = labels["span"] * np.exp(-log_spans), turnings[:, :2, :2] @ undone
    centres = RECTIFIED_CENTRE - np.einsum("nij,nj,n->ni", flat, offsets, spans)
    targets = np.zeros((count, BODY_OUTPUTS))
    targets[:, OFFSET], targets[:, LOG_SPAN] = offsets * FINE, log_spans * FINE
    targets[:, STACKED], targets[:, COVERED] = labels["stacked"], labels["covered"]
    frames = turnings.swapaxes(1, 2) @ labels["frames"][:, 0]
    for kind, columns in ORIENTATION.items():
        targets[:, columns] = orientation.encode(kind, frames)
    targets[:, STRETCH] = np.column_stack([np.cos(2 * angles), np.sin(2 * angles)]) * stretches[:, None] * FINE
    return Shots(crops.body_placing(centres, spans, flat), np.empty((count, 0)), (kinds, targets))


def lean_shots(rng: Rng, labels: Array) -> Shots:
    """The target is cocked, stacked and the top face's slope."""
    count, ups, frames = len(labels), labels["up"], labels["frames"][:, 0]
    roughness = rng.choice([1, 1, 1, 1, 1.5, 3], count)
    believed = (orientation.rotations(rng.normal(0, 0.015, (count, 3))) @ ups[..., None])[..., 0]
    centres, spans = _misjudged(rng, labels, roughness)
    centres += frames[:, :2, 2] * (labels["span"] - spans)[:, None] / 2
    axes = crops.level_axes(frames @ _spins(rng.normal(0, 0.035, count) * roughness), believed)
    axes = np.where(rng.random((count, 1, 1)) < 0.5, axes, axes[..., ::-1])
    slopes = np.einsum("ni,nij->nj", frames[:, :, 2] - ups, axes)
    targets = np.c_[np.hypot(*slopes.T) > 0.1, labels["stacked"], slopes * FINE]
    return Shots(crops.lean_placing(centres, spans, frames, axes), crops.toward_camera(axes), (targets,))


def easy_shots(rng: Rng, labels: Array) -> Shots:
    """Cut as a rig and the finder would have it, with a floor that is a few degrees out. The targets are the value, as
    for a face, and the other outputs."""
    count, rays, dice = len(labels), np.array([(0, 0, 1.0)]), labels["faces"] > 0
    frames, ups = labels["frames"][:, 0], np.where(dice[:, None], labels["up"], rng.normal((0, 0, -1), 0.3, (count, 3)))
    errors = rng.normal(0, 1, (count, 3)) * rng.choice([0.015, 0.03, 0.055], (count, 1))
    believed = (orientation.rotations(errors) @ (ups / np.linalg.norm(ups, axis=1, keepdims=True))[..., None])[..., 0]
    axes = crops.overhead_axes(rays, believed)
    axes[..., 1] *= rng.choice([-1, 1], (count, 1))
    misses = (rng.normal(0, 1, (count, 3)) * rng.choice([0.03, 0.06, 0.06, 0.12], (count, 1))).clip(-0.32, 0.32)
    spans = labels["span"] * np.exp(-misses[:, 2])
    tops = RECTIFIED_CENTRE + frames[:, :2, 2] * labels["span"][:, None] / 2
    centres = tops - np.einsum("nij,nj,n->ni", axes[:, :2], misses[:, :2], spans)
    slopes = np.einsum("ni,nij->nj", frames[:, :, 2] - believed, axes)
    turns = 4 * np.angle(np.einsum("ni,nij->nj", frames[:, :, 0] + frames[:, :, 1], axes) @ (1, 1j))
    cocked = np.linalg.norm(frames[:, :, 2] - ups, axis=1) > 0.1
    values = labels["values"][:, 0] * (labels["kind"] == KINDS.index("d6"))
    targets = np.c_[np.zeros((count, 7)), cocked, labels["stacked"], slopes * FINE, misses * FINE]
    placings = crops.body_placing(centres, spans * crops.EASY_REACH, axes[:, :2])
    return Shots(placings, crops.slant(rays, axes), (values, np.c_[targets, np.cos(turns), np.sin(turns)]))


def face_shots(rng: Rng, labels: Array, kind: DieKind, reach: float) -> Shots:
    """The target is the value. Other dice, logos, covered faces and crops that miss the face are all 0."""
    count, rows = len(labels), np.arange(len(labels))
    faces = (rng.random(count) * labels["faces"] * (rng.random(count) < 0.25)).astype(int)
    frames = np.where(labels["faces"][:, None, None] > 0, labels["frames"][rows, faces], np.diag([1.0, -1, -1]))
    roughness, missed = rng.choice([0.6, 1, 1, 2.2], count), rng.random(count) < 0.025
    errors = orientation.rotations(rng.normal(0, 0.04, (count, 3)) * roughness[:, None])
    turns = rng.integers(CORNERS[kind], size=count) / CORNERS[kind] + rng.random(count) * (rng.random(count) < 0.06)
    centres, spans = _misjudged(rng, labels, roughness)
    centres += _spins(rng.uniform(0, 7, count))[:, 0, :2] * (spans * rng.uniform(0.35, 0.6, count) * missed)[:, None]
    frames = _stretches(rng, count, 0.05) * errors @ frames @ _spins(turns * 2 * np.pi)
    values = labels["values"][rows, faces] * (labels["kind"] == KINDS.index(kind)) * ~missed
    return Shots(crops.face_placing(kind, centres, spans, frames, reach), np.empty((count, 0)), (values,))


def mirror_shots(rng: Rng, labels: Array) -> Shots:
    """Wide crops of either kind of die. The target is whether each is mirrored."""
    d6s, d12s = (face_shots(rng, labels, kind, reach).placings for kind, reach in WIDE_REACH.items())
    placings, mirrored = (
        np.where(labels["kind"][:, None, None] == KINDS.index("d6"), d6s, d12s),
        rng.random(len(labels)) < 0.5,
    )
    placings[mirrored, :, 1] *= -1
    return Shots(placings, np.empty((len(labels), 0)), (mirrored,))


def _misjudged(rng: Rng, labels: Array, roughness: Array) -> tuple[Array, Array]:
    """Centres and spans that are as far out as the body net's may be."""
    count, spans = len(labels), labels["span"]
    centres = RECTIFIED_CENTRE + rng.normal(0, 0.016, (count, 2)) * (spans * roughness)[:, None]
    return centres, spans * np.exp(rng.normal(0, 0.04, count) * roughness)


def _spins(radians: Array) -> Array:
    return orientation.rotations(np.outer(radians, [0, 0, 1]))


def _stretches(rng: Rng, count: int, spread: float) -> Array:
    """One picture in five has the wrong proportions."""
    return np.exp(rng.normal(0, spread, (count, 3, 1)) * (rng.random((count, 1, 1)) < 0.2))
