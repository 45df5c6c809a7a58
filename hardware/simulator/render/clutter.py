"""Things that are not dice, and uneven light."""

import string

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick, ramp
from hardware.simulator.render.tabletop import darken
from hardware.simulator.render.textures import any_colour, any_surface, colour, surface

THINGS = ("coin", "coin", "pencil", "finger", "scrap", "tile", "tile", "ring", "writing", "stain")


def _outline(rng: Rng, thing: str, shape: tuple[int, ...], at: Array, radius: float) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    centre, along = (int(at[0]), int(at[1])), np.exp(1j * rng.uniform(0, 6.3))

    def point(offset: complex) -> tuple[int, int]:
        return int(at[0] + radius * (along * offset).real), int(at[1] + radius * (along * offset).imag)

    if thing in ("coin", "ring", "stain"):
        rim = -1 if thing != "ring" else 1 + int(radius * rng.uniform(0, 0.5))
        axes = int(radius), int(radius * rng.uniform(0.8, 1))
        cv2.ellipse(mask, centre, axes, rng.uniform(0, 180), 0, 360, (255,), rim, cv2.LINE_AA)
    elif thing in ("pencil", "finger"):
        width = rng.uniform(0.3, 0.8) if thing == "pencil" else rng.uniform(1, 1.8)
        for finger in range(1 if thing == "pencil" else rng.integers(1, 5)):
            ends = point(1.05j * width * finger - rng.random()), point(8 + 0.9j * width * finger)
            cv2.line(mask, *ends, (255,), 1 + int(radius * width), cv2.LINE_AA)
    elif thing == "writing":
        text = "".join(rng.choice(list(string.ascii_letters + string.digits * 3), rng.integers(1, 5)))
        cv2.putText(mask, text, point(0.5), int(rng.integers(5)), radius / 22, (255,), 1 + int(radius / 14))
    else:
        sides = 4 if thing == "tile" else int(rng.integers(3, 9))
        radii = rng.uniform(0.9 if thing == "tile" else 0.4, 1.3, sides)
        corners = [point(offset) for offset in radii * np.exp(2j * np.pi * np.arange(sides) / sides)]
        cv2.fillPoly(mask, [np.array(corners, np.int32)], (255,), cv2.LINE_AA)
    return mask.astype(np.float32) / 255


def draw_clutter(rng: Rng, image: Array, at: Array, radius: float) -> None:
    """Paint a coin, a pencil, some fingers or the like around a pixel."""
    thing = pick(rng, THINGS)
    mask = _outline(rng, thing, image.shape, at, radius)
    skin = colour(rng.uniform(0.02, 0.09), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95))
    metal = colour(rng.uniform(0.05, 0.14), rng.uniform(0, 0.6), rng.uniform(0.45, 0.9))
    base = {"finger": skin, "coin": pick(rng, [metal, any_colour(rng)])}.get(thing, any_colour(rng))
    paint = any_surface(rng) if thing == "scrap" else surface(rng, "cloud", base, log_uniform(rng, 0.01, 0.2))
    paint = cv2.resize(paint, image.shape[1::-1])
    if thing == "stain":
        mask = cv2.blur(mask, (1 + int(radius * rng.uniform(0, 0.6)),) * 2) * np.float32(rng.uniform(0.3, 1))
    if thing == "coin" and rng.random() < 0.6:
        darken(paint, 1 - rng.uniform(0.2, 0.9) * _outline(rng, "writing", image.shape, at - radius / 3, radius))
    if thing not in ("writing", "stain"):
        soft = cv2.blur(mask, (2 + int(radius * rng.uniform(0, 0.7)),) * 2)
        darken(image, 1 - rng.uniform(0, 0.8) * np.roll(soft, (rng.normal(0, 0.2, 2) * radius).astype(int), (0, 1)))
        darken(paint, 1 - rng.uniform(0, 1) * np.clip(1 - soft, 0, 1))
    image[:] = cv2.blendLinear(paint, image, mask, 1 - mask)


def shade_unevenly(rng: Rng, image: Array) -> None:
    """Let a shadow's edge, hard or soft, fall across the picture."""
    across, angle = np.linspace(-1, 1, 48), rng.uniform(0, 6.3)
    distance = across * np.cos(angle) + across[:, None] * np.sin(angle) + rng.uniform(-0.6, 0.6)
    blur = log_uniform(rng, 0.05, 2)
    darken(image, 1 - rng.uniform(0.2, 0.85) * ramp(distance, -blur, blur))
