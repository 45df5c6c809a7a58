"""Lines on a tray's floor that are not walls: seams, flaps, folds, tape, print and the edges of shadows."""

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick, ramp
from hardware.simulator.render.box import Box
from hardware.simulator.render.textures import any_colour
from hardware.simulator.render.view import View

KINDS = ("seam", "flap", "flap", "fold", "tape", "shadow", "print")


def crease(rng: Rng, image: Array, view: View, box: Box) -> None:
    """Adds one to three of them to a picture of an empty tray. Most run along a wall."""
    rays = view.rays(np.arange(view.size[0]), np.arange(view.size[1]))
    reach = float(view.position[2]) / np.maximum(-rays[2], 0.05)
    ground = box.to_box(view.position + (rays * reach).T)[:, :2].astype(np.float32)
    at_rim = box.to_box(view.position + (rays * reach * (1 - box.wall_mm / view.position[2])).T)[:, :2]
    normals, distances = box.walls
    from_walls = (distances - ground @ normals.T).astype(np.float32)
    floor = (from_walls.min(1) > 0) & ((distances + box.flare_mm - at_rim @ normals.T).min(1) > 0)
    pixels, width = image.reshape(-1, 3), min(box.size_mm)
    painted, grain_mm = pixels[floor].astype(np.float32), 1 / view.pixels_per_mm(np.array([*box.centre, 0]))
    for _ in range(rng.integers(1, 4)):
        kind, wall = pick(rng, KINDS), int(rng.integers(len(normals)))
        along = ground[floor] @ (normals[wall, ::-1] * (1, -1))
        inward = from_walls[floor, wall] + along * pick(rng, [0, 0, 0, rng.normal(0, 0.03), rng.normal(0, 0.3)])
        if kind == "print" and rng.random() < 0.6:
            inward = from_walls[floor].min(1)  # a border
        beyond = width * pick(rng, [rng.uniform(0.05, 0.25), rng.uniform(0.05, 0.25), rng.uniform(0.2, 0.55)]) - inward
        painted = _marked(rng, painted, kind, beyond[:, None], grain_mm)
    pixels[floor] = painted.clip(0, 255)


def _marked(rng: Rng, colours: Array, kind: str, beyond: Array, grain_mm: float) -> Array:
    """`beyond` is how far each pixel lies on the wall's side of the line."""

    def line(width_mm: float, aside_mm: float = 0) -> Array:
        return np.asarray(np.exp(-np.minimum(((beyond - aside_mm) / max(width_mm, 0.7 * grain_mm)) ** 2, 30)))

    def step(blur_mm: float) -> Array:
        return ramp(beyond, -blur_mm - grain_mm, blur_mm + grain_mm)

    if kind in ("tape", "print"):
        half = rng.uniform(8, 25) if kind == "tape" else log_uniform(rng, 0.4, 4)
        paint = pick(rng, [any_colour(rng) * 255, np.array(cv2.mean(colours[None])[:3]) * rng.uniform(0.6, 1.4)])
        band = ramp(half - abs(beyond + half / 2), -grain_mm, grain_mm)
        return np.asarray(colours + (paint - colours) * band * rng.uniform(0.3, 0.9))
    if kind == "shadow":
        return np.asarray(colours * (1 - rng.uniform(0.15, 0.55) * step(log_uniform(rng, 0.3, 6))))
    if kind == "fold":
        bent = rng.normal(0, 0.1) * step(1) * np.exp(-abs(beyond) / rng.uniform(5, 60))
        return np.asarray(colours * (1 + bent + rng.uniform(-0.3, 0.2) * line(rng.uniform(0.5, 2.5))))
    gap = log_uniform(rng, 0.3, 2)
    edge = 1 - rng.uniform(0.1, 0.75) * line(gap) + rng.uniform(0, 0.35) * line(0.7, 1.5 * gap)
    return np.asarray(colours * edge * (1 + rng.normal(0, 0.12, 1) * step(0) if kind == "flap" else 1))
