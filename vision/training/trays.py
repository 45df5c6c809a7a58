"""Examples for the tray net: small pictures of trays, from which strips are cut about ever different guesses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration import polygon
from calibration.tray.strip import COLUMNS, DIRECTIONS, RADIUS_PX, STEPS, STRIDE, strip
from hardware.simulator.render.arrays import Array, Rng, heading, log_uniform, pick
from hardware.simulator.render.box import Box
from hardware.simulator.render.clutter import draw_clutter, shade_unevenly
from hardware.simulator.render.creases import crease
from hardware.simulator.render.dice import draw_dice
from hardware.simulator.render.light import random_light
from hardware.simulator.render.poses import Die
from hardware.simulator.render.sensor import compress, random_sensor
from hardware.simulator.render.styles import DieStyle, random_style
from hardware.simulator.render.tabletop import Tabletop, draw_tabletop
from hardware.simulator.render.textures import any_colour, any_surface, colour, surface
from hardware.simulator.render.throws import land
from hardware.simulator.render.trays import SHAPES, cardboard_box, random_tray, wear
from hardware.simulator.render.view import View
from vision.training.batches import Batch, recoloured

SIDE = 352
MOST_CORNERS = 40
# `edges` are the wall's foot and the rim's inner edge, as they seem to lie on the floor.
TRAYS = np.dtype([
    ("image", "u1", (SIDE, SIDE, 3)), ("homography", "f4", (3, 3)), ("camera", "f4", 3),
    ("edges", "f4", (2, MOST_CORNERS, 2)), ("corners", "i1"), ("walled", "?"),
])  # fmt: skip


def trays(rng: Rng) -> Iterator[Array]:
    styles = [random_style(rng, pick(rng, ["d6", "d6", "d6", "d12"])) for _ in range(60)]
    while True:
        yield _example(rng, styles)


def _example(rng: Rng, styles: Sequence[DieStyle]) -> Array:
    length = log_uniform(rng, 110, 450)
    box, walled = random_tray(rng, pick(rng, [*SHAPES, "rectangle"]), length), rng.random() < 0.95
    box = cardboard_box(rng, length) if rng.random() < 0.15 else box
    eye = heading(rng.uniform(0, 360), pick(rng, [8, 20, 40]) * rng.random()) * length * log_uniform(rng, 0.85, 3.5)
    px_per_mm = 2 * RADIUS_PX / np.mean(box.size_mm) * rng.uniform(0.8, 1.1)
    fov_deg = np.degrees(2 * np.arctan(SIDE / 2 / px_per_mm / np.linalg.norm(eye)))
    roll_deg = pick(rng, [rng.uniform(0, 360), box.angle_deg + rng.normal(0, 4)])
    view = View.looking_at((0, 0, 0), eye, (SIDE, SIDE), fov_deg, roll_deg)
    example, lip = np.zeros((), TRAYS), box.outline(box.wall_mm)
    example["image"] = _picture(rng, view, box if walled else replace(box, wall_mm=0), pick(rng, styles))
    optics = np.array([[view.focal, 0, view.centre[0]], [0, view.focal, view.centre[1]], [0, 0, 1]])
    example["homography"] = optics @ view.rotation @ np.column_stack([np.eye(3)[:, :2], -eye])
    example["edges"][:, : len(lip)] = box.outline()[:, :2], (eye + (lip - eye) * eye[2] / (eye[2] - box.wall_mm))[:, :2]
    example["camera"], example["corners"], example["walled"] = eye, len(lip), walled
    return example


def _picture(rng: Rng, view: View, box: Box, style: DieStyle) -> Array:
    light = random_light(rng)
    alike = surface(rng, "felt", pick(rng, [box.wall_colour, np.array(cv2.mean(box.felt)[:3]) / 255]), 0.02)
    tabletop = Tabletop(alike if rng.random() < 0.1 else any_surface(rng), box, log_uniform(rng, 0.5, 3))
    for _ in range(pick(rng, [0, 0, 2, 5])):
        draw_clutter(rng, tabletop.table, rng.uniform(0, 256, 2), log_uniform(rng, 8, 90) / tabletop.grain_mm)
    image, dice, size_mm = draw_tabletop(view, tabletop, light), list[Die](), rng.uniform(13, 20)
    if box.wall_mm and rng.random() < 0.8:
        wear(rng, image, view, box)
    if box.wall_mm and rng.random() < 0.5:
        crease(rng, image, view, box)
    for _ in range(rng.integers(min(7, int(min(box.size_mm) / 25)))):
        dice.append(land(rng, style, box, dice, pick(rng, ["open", "open", "wall"]), size_mm=size_mm))
    draw_dice(image, view, dice, light, box if box.wall_mm else None)
    for _ in range(pick(rng, [0, 0, 0, 0, 1, 2])):  # an arm, or the camera's stand
        palm, skin = rng.uniform(0.2, 0.8, 2) * SIDE, colour(0.05, rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.95))
        ends = np.array([palm, palm + heading(rng.uniform(0, 360))[:2] * SIDE]).astype(int).tolist()
        paint = (pick(rng, [skin, any_colour(rng)]) * 255).tolist()
        cv2.line(image, ends[0], ends[1], paint, int(rng.integers(6, 70)), cv2.LINE_AA)
    if rng.random() < 0.4:
        shade_unevenly(rng, image)
    sensor = replace(random_sensor(rng), blur_px=rng.uniform(0.3, 0.8), noise=log_uniform(rng, 0.3, 2.5))
    return compress(sensor.expose(image, rng), int(rng.integers(75, 100)))


def tray_batch(rng: Rng, examples: Sequence[Array]) -> Batch:
    """Inputs; and for each edge and direction, a share for each column and a last one for "not in the strip"."""
    return tuple(map(np.array, zip(*(_sample(rng, example) for example in examples), strict=True)))


def _sample(rng: Rng, example: Array) -> tuple[Array, Array]:
    foot, rim = example["edges"][:, : example["corners"]].astype(float)
    centre, radii = _guess(rng, foot)
    cuts = (rng.uniform(0, 0.3 * SIDE, 4) * (rng.random(4) < pick(rng, [0, 0, 0.4, 0.4, 0.9]))).astype(int)
    image = recoloured(rng, [example["image"]])[0, cuts[1] : SIDE - cuts[3], cuts[0] : SIDE - cuts[2]]
    homography = np.array([[1, 0, -cuts[0]], [0, 1, -cuts[1]], [0, 0, 1]]) @ example["homography"]

    def to_pixels(points: Array) -> Array:
        return np.asarray(cv2.perspectiveTransform(points, homography))

    directions = DIRECTIONS[::STRIDE]
    to_foot, to_rim = (polygon.radii(edge, centre, directions) for edge in (foot, rim))
    edges = np.array([np.minimum(to_foot, to_rim), to_rim])
    pixels = to_pixels(centre + edges[..., None] * directions)
    columns = (np.log(edges / radii[::STRIDE]) - STEPS[0]) / (STEPS[STRIDE] - STEPS[0])
    shown = ((pixels > 1) & (pixels < np.array(image.shape[1::-1]) - 2)).all(-1) & example["walled"]
    shares = np.maximum(1 - abs(columns[..., None] - np.arange(COLUMNS // STRIDE)), 0) * shown[..., None]
    targets = np.concatenate([shares, 1 - shares.sum(-1, keepdims=True)], -1)
    return strip(image, to_pixels, example["camera"], centre, radii), targets


def _guess(rng: Rng, foot: Array) -> tuple[Array, Array]:
    """A centre and radii, as at a first look, or as when the outline has been traced before or the tray has moved."""
    size = np.sqrt(cv2.contourArea(foot.astype(np.float32)) / np.pi)
    if rng.random() < 0.3:
        centre = foot.T @ rng.dirichlet(np.full(len(foot), 8 / len(foot)))
        return 0.8 * centre, np.full(len(DIRECTIONS), size * np.exp(rng.normal(-0.05, 0.25)))
    roughness, turn = pick(rng, [0.02, 0.05, 0.13]), np.exp(1j * pick(rng, [0, 0, 0.1, 1]) * rng.normal())
    corners = (foot @ (1, 1j) * turn).view(float).reshape(-1, 2) + rng.normal(0, roughness * size / 3, foot.shape)
    guess = polygon.hull(corners * np.exp(rng.normal(0, 1.3 * roughness)) + rng.normal(0, roughness * size, 2))
    centre = polygon.middle(guess)
    return centre, polygon.radii(guess, centre, DIRECTIONS)
