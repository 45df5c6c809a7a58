"""Turns stored scenes into batches, spoiling each a little as a camera would."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from hardware.simulator.render.arrays import Rng
from vision.nets import crops
from vision.nets.crops import FINDER_SPAN, FINDER_STRIDE
from vision.reading import Array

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
