"""Colours and made-up surfaces: felt, wood, cloth, paper and patterns."""

import colorsys
from functools import cache

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick

SIDE = 256
PATTERNS = ("felt", "wood", "cloud", "weave", "grid", "patches", "dots", "scribble")


def colour(hue: float, saturation: float, value: float) -> Array:
    """Blue, green and red from 0 to 1."""
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Rng) -> Array:
    return colour(rng.random(), pick(rng, [rng.uniform(0, 0.2), rng.random(), rng.random()]), rng.uniform(0.06, 1))


def brightness(bgr: Array) -> float:
    return float(bgr @ (0.114, 0.587, 0.299))


def noise(rng: Rng, across: int, down: int | None = None) -> Array:
    """Smooth noise with about this many bumps each way."""
    bumps = rng.standard_normal((down or across, across), np.float32)
    return cv2.resize(bumps, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _clouds(rng: Rng, roughness: float) -> Array:
    return np.asarray(np.sum([noise(rng, 4 << octave) * np.float32(roughness**octave) for octave in range(6)], axis=0))


def _drawn(rng: Rng, name: str) -> Array:
    page = np.full((SIDE, SIDE), 128, np.uint8)
    size = int(log_uniform(rng, 4, 50))
    for _ in range(int(log_uniform(rng, 30, 400))):
        x, y, shade = (int(number) for number in rng.integers(0, SIDE, 3))
        points = (rng.integers(-size, size, (4, 2)) + np.array([x, y])).astype(np.int32)
        if name == "dots":
            cv2.circle(page, (x, y), 1 + size // 6, (shade,), -1, cv2.LINE_AA)
        elif name == "patches":
            cv2.fillPoly(page, [points], (shade,), cv2.LINE_AA)
        else:
            cv2.polylines(page, [points], False, (shade,), 1 + size // 25, cv2.LINE_AA)
    return page.astype(np.float32)


@cache
def pattern(name: str, seed: int) -> Array:
    """A grey pattern with mean 0 and deviation 1."""
    rng = np.random.default_rng([PATTERNS.index(name), seed])
    along = np.arange(SIDE, dtype=np.float32)
    period = SIDE / int(rng.integers(8, 50))
    if name == "felt":
        grey = noise(rng, SIDE) + noise(rng, int(rng.integers(40, 140))) + 0.3 * _clouds(rng, 0.6)
    elif name == "wood":
        rings = np.sin(along[:, None] / period + rng.uniform(0, 4) * noise(rng, 3, 5))
        grey = noise(rng, 5, 200) + noise(rng, 3, 40) + 0.5 * noise(rng, 30, SIDE) + rng.random() * rings
    elif name == "cloud":
        grey = _clouds(rng, rng.uniform(0.4, 0.9))
    elif name == "weave":
        wave = np.cos(2 * np.pi * along / period)
        grey = pick(rng, [wave * wave[:, None], wave + wave[:, None]]) + rng.random() * noise(rng, 100)
    elif name == "grid":
        lines = (along % (period * 4) < rng.uniform(1, 3)).astype(np.float32)
        grey = np.maximum(lines, lines[:, None]) * pick(rng, [-1, -1, 1]) + 0.05 * noise(rng, 100)
    else:
        grey = _drawn(rng, name)
    normalised: Array = ((grey - grey.mean()) / grey.std()).astype(np.float32)
    return normalised


def surface(rng: Rng, name: str, base: Array, contrast: float) -> Array:
    """A pattern in a colour, as a picture."""
    grey = pattern(name, int(rng.integers(40)))
    swing = (base * 0.8 + 0.1) * contrast * rng.normal(1, 0.15, 3)
    shades = np.clip(base + np.linspace(-4, 4, 256)[:, None] * swing, 0, 1) * 255
    levels = cv2.convertScaleAbs(cv2.max(grey, np.array(-4.0)), alpha=32, beta=128)
    return cv2.applyColorMap(levels, shades.astype(np.uint8)[:, None])


def lawn(rng: Rng) -> Array:
    """Blades of grass, as a picture."""
    green = colour(rng.uniform(0.18, 0.33), rng.uniform(0.5, 0.8), rng.uniform(0.35, 0.6))
    grass = surface(rng, "cloud", green * 0.6, 0.2)
    for root, blade, shade in zip(*rng.uniform(0, np.reshape([SIDE, 16, 1.5], (3, 1, 1)), (3, 3000, 2)), strict=True):
        paint = 255 * green * (0.3 + shade[0]) * (1, 1, 0.8 + shade[1] / 3)
        cv2.line(grass, root.astype(int).tolist(), (root + blade - 8).astype(int).tolist(), paint.tolist())
    return grass


def any_surface(rng: Rng) -> Array:
    """Whatever dice might be photographed on."""
    name = pick(rng, [*PATTERNS, "felt", "felt", "felt", "wood", "wood", "cloud"])
    wooden = colour(rng.uniform(0.02, 0.12), rng.uniform(0.2, 0.8), rng.uniform(0.25, 0.9))
    paper = colour(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.6, 1))
    base = wooden if name == "wood" and rng.random() < 0.7 else paper if rng.random() < 0.2 else any_colour(rng)
    return surface(rng, name, base, log_uniform(rng, 0.01, 0.35))
