"""Turns stored examples into batches, spoiling each a little as the stage before it, or a camera, would."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from hardware.render.arrays import Rng
from vision import crops, orientation
from vision.crops import FINDER_SPAN, FINDER_STRIDE, RECTIFIED, RECTIFIED_CENTRE
from vision.nets import BODY_OUTPUTS, COVERED, FINE, KINDS, LOG_SPAN, OFFSET, ORIENTATION, STACKED
from vision.reading import Array, DieKind

Batch = tuple[Array, ...]
_FINDER_SIDE = 96


@cache
def _noise() -> Array:
    return np.random.default_rng(0).normal(128, 32, (512, 512, 3)).clip(0, 255).astype(np.uint8)


def recoloured(rng: Rng, images: Sequence[Array]) -> Array:
    count, side = len(images), len(images[0])
    saturation = rng.uniform(0.4, 1.35, (count, 1, 1))
    mixing = (np.eye(3) * saturation + (1 - saturation) / 3) * rng.normal(1, 0.1, (count, 3, 1))
    curves = (np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2, (count, 1))) * 255).astype(np.uint8)
    spoiled = []
    for image, mix, curve, (swap, blur, noise), (x, y) in zip(
        images, mixing, curves, rng.random((count, 3)), rng.integers(128, size=(count, 2)), strict=True
    ):
        image = cv2.LUT(cv2.transform(image, rng.permutation(mix) if swap < 0.4 else mix), curve)
        if blur < 0.2:
            image = cv2.GaussianBlur(image, (3, 3), 0.35 + 2 * blur)
        if noise < 0.5:
            image = cv2.addWeighted(image, 1, _noise()[y : y + side, x : x + side], noise / 5, -128 * noise / 5)
        spoiled.append(image)
    return np.array(spoiled)


def finder_batch(rng: Rng, scenes: Sequence[Array]) -> Batch:
    """Inputs; each cell's heat and its weight; each cell's offset and log span, and their weight."""
    images, cells = [], _FINDER_SIDE // FINDER_STRIDE
    dice = np.array([scene["dice"] for scene in scenes])
    for scene, rows in zip(scenes, dice, strict=True):
        zoom = np.exp(rng.uniform(-0.08, 0.12))
        linear = crops.spin(rng.uniform(0, 7)) * (zoom, zoom * rng.choice([-1, 1]))
        shift = (_FINDER_SIDE - 1) / 2 - linear @ rng.uniform(52, 76, 2)
        images.append(cv2.warpAffine(scene["image"], np.column_stack([linear, shift]), (_FINDER_SIDE,) * 2, None, 1, 1))
        rows[:, 3] *= (abs(rows[:, :2] - 63.5) < 62).all(1)
        rows[:, :2], rows[:, 2] = rows[:, :2] @ linear.T + shift, rows[:, 2] * zoom
    x, y, span, wanted = dice.transpose(2, 0, 1)[..., None, None]
    middles = (np.arange(cells, dtype=np.float32) + 0.5) * FINDER_STRIDE - 0.5
    across, down = np.broadcast_arrays(x - middles, y - middles[:, None])
    away = (across**2 + down**2) / np.maximum(span, 1e-3) ** 2 + 99 * (span == 0)
    heat = (np.exp(-np.minimum(away * 9, 30)) * wanted).max(1)
    weight = ((away > 0.5) | (wanted > 0)).all(1) | (heat > 0.1)
    nearest = away.argmin(1)[:, None]
    log_span = np.broadcast_to(np.log(np.maximum(span, 1) / FINDER_SPAN) * 3, away.shape)
    parts = [np.take_along_axis(part, nearest, 1) for part in (across / FINDER_STRIDE, down / FINDER_STRIDE, log_span)]
    inputs = np.array([crops.finder_input(image) for image in recoloured(rng, images)])
    return inputs, heat, weight, np.concatenate(parts, 1), heat * (heat > 0.2)


def body_batch(rng: Rng, examples: Sequence[Array]) -> Batch:
    """Inputs, kinds, and the other outputs' targets."""
    count = len(examples)
    kinds = np.array([example["kind"] for example in examples])
    roughness = rng.choice([0.025, 0.05, 0.11], count)
    offsets = (rng.normal(0, 1, (count, 2)) * roughness[:, None]).clip(-0.28, 0.28)
    spans = np.array([example["span"] for example in examples])
    widest = np.log(spans / (RECTIFIED / 2 + 3))  # a wider crop would run off the rectified crop
    log_spans = np.maximum((rng.normal(0, 1.6, count) * roughness).clip(-0.45, 0.35), widest)
    log_spans = np.where(kinds > 0, log_spans, log_spans.clip(-0.1, 0.1))
    turnings = orientation.rotations(np.outer(rng.uniform(0, 7, count), [0, 0, 1]))
    turnings[:, :, 0] *= rng.choice([-1, 1], (count, 1))
    images = []
    for example, offset, log_span, turning in zip(examples, offsets, log_spans, turnings[:, :2, :2], strict=True):
        span = example["span"] * np.exp(-log_span)
        images.append(crops.body_crop(example["image"], RECTIFIED_CENTRE - turning @ offset * span, span, turning))
    targets = np.zeros((count, BODY_OUTPUTS))
    targets[:, OFFSET], targets[:, LOG_SPAN] = offsets * FINE, log_spans * FINE
    targets[:, [STACKED, COVERED]] = [(example["stacked"], example["covered"]) for example in examples]
    frames = turnings.swapaxes(1, 2) @ np.array([example["frames"][0] for example in examples])
    for kind, columns in ORIENTATION.items():
        targets[:, columns] = orientation.encode(kind, frames)
    return crops.standardised(recoloured(rng, images)), kinds, targets


def _misjudged(rng: Rng, examples: Sequence[Array], roughness: Array) -> tuple[Array, Array]:
    """Centres and spans that are as far out as the body net's may be."""
    spans = np.array([[example["span"]] for example in examples])
    centres = RECTIFIED_CENTRE + rng.normal(0, 0.016, (len(spans), 2)) * spans * roughness
    return centres, (spans * np.exp(rng.normal(0, 0.04, spans.shape) * roughness))[:, 0]


def lean_batch(rng: Rng, examples: Sequence[Array]) -> Batch:
    """Inputs, and targets: cocked, stacked and the top face's slope."""
    count = len(examples)
    roughness = rng.choice([1, 1, 1, 1, 1.5, 3], (count, 1))
    spins = orientation.rotations(rng.normal(0, 0.035, (count, 1)) * roughness * (0, 0, 1))
    ups = np.array([example["up"] for example in examples])
    believed = (orientation.rotations(rng.normal(0, 0.015, (count, 3))) @ ups[..., None])[..., 0]
    frames = np.array([example["frames"][0] for example in examples])
    centres, spans = _misjudged(rng, examples, roughness)
    centres += frames[:, :2, 2] * (np.array([example["span"] for example in examples]) - spans)[:, None] / 2
    shots = zip(examples, centres, spans, frames @ spins, believed, rng.random(count) < 0.5, strict=True)
    images, axes = zip(*(crops.lean_crop(example["image"], *rest) for example, *rest in shots), strict=True)
    slopes = np.einsum("ni,nij->nj", frames[:, :, 2] - ups, np.array(axes))
    targets = np.c_[np.hypot(*slopes.T) > 0.1, [example["stacked"] for example in examples], slopes * FINE]
    return crops.lean_input(recoloured(rng, images), np.array(axes)), targets


def _streaked(rng: Rng, crop: Array) -> Array:
    """With a lamp's reflection: a bent line, often across the middle, that may be as wide as a pip."""
    side, along = len(crop), np.linspace(-1, 1, 7) * rng.uniform(0.15, 0.5)
    across = rng.normal(0, 0.12) + rng.normal(0, 0.8) * along**2
    angle = rng.integers(8) * np.pi / 4 + rng.normal(0, 0.25)
    points = (np.c_[along, across] @ crops.spin(angle) + 0.5) * side * 2
    line = np.zeros((side * 2, side * 2, 3), np.uint8)
    cv2.polylines(line, [points.astype(np.int32)], False, (rng.uniform(50, 255),) * 3, int(rng.integers(1, 8)))
    lit = cv2.add(crop, cv2.GaussianBlur(cv2.resize(line, (side, side), interpolation=cv2.INTER_AREA), (3, 3), 0))
    capped: Array = np.minimum(lit, np.maximum(crop, crop.max())) if rng.random() < 0.5 else lit
    return capped


def face_batch(rng: Rng, examples: Sequence[Array], kind: DieKind, glare: float = 0) -> Batch:
    """Inputs and values. Other dice, logos, covered faces and crops that miss the face are all value 0."""
    count, corners = len(examples), 4 if kind == "d6" else 5
    roughness = rng.choice([1, 1, 1, 2.2], (count, 1))
    errors = orientation.rotations(rng.normal(0, 0.04, (count, 3)) * roughness)
    spins = rng.integers(corners, size=count) / corners + rng.random(count) * (rng.random(count) < 0.06)
    spun = orientation.rotations(np.outer(spins * 2 * np.pi, [0, 0, 1]))
    centres, spans = _misjudged(rng, examples, roughness)
    images, values = [], []
    for example, error, spin, centre, span in zip(examples, errors, spun, centres, spans, strict=True):
        face = rng.integers(example["faces"]) if example["faces"] and rng.random() < 0.35 else 0
        frame = example["frames"][face] if example["faces"] else np.diag([1.0, -1, -1])
        value = example["values"][face] * (KINDS[example["kind"]] == kind)
        if rng.random() < 0.025:
            centre, value = centre + crops.spin(rng.uniform(0, 7))[0] * span * rng.uniform(0.35, 0.6), 0
        stretch = np.exp(rng.normal(0, 0.05, (3, 1)) * (rng.random() < 0.2))  # a picture of the wrong proportions
        images.append(crops.face_crop(example["image"], kind, centre, span, stretch * error @ frame @ spin))
        values.append(value)
        if glare and rng.random() < glare:
            images[-1] = _streaked(rng, images[-1])
    return crops.standardised(recoloured(rng, images)), np.array(values)
