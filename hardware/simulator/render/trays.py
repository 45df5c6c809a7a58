"""Trays as people really have them: of any convex shape, lined, stitched, printed and worn."""

from dataclasses import replace

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick, ramp
from hardware.simulator.render.box import RECTANGLE, Box, regular
from hardware.simulator.render.clutter import draw_clutter
from hardware.simulator.render.tabletop import darken, random_box
from hardware.simulator.render.textures import any_colour, any_surface, colour, pattern, surface
from hardware.simulator.render.view import View

SHAPES = ("rectangle", "hexagon", "octagon", "round", "other")


def random_tray(rng: Rng, shape: str, length_mm: float) -> Box:
    box, corners = random_box(rng), _corners(rng, shape)
    oblong = shape == "rectangle" or (shape == "other" and rng.random() < 0.7)
    card = colour(rng.uniform(0.05, 0.15), rng.uniform(0, 0.45), rng.uniform(0.45, 0.95))
    dark = colour(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.08, 0.3))
    plain = surface(rng, pick(rng, ["felt", "cloud", "wood"]), pick(rng, [card, dark]), log_uniform(rng, 0.005, 0.06))
    felt = any_surface(rng) if rng.random() < 0.1 else pick(rng, [box.felt, box.felt, plain])
    like_felt = np.array(cv2.mean(felt)[:3]) / 255 * rng.uniform(0.8, 1.1)
    walls, lining = pick(rng, [(box.wall_colour, None)] * 2 + [(any_colour(rng), like_felt), (like_felt, None)])
    wall_mm = min(rng.uniform(15, 48), length_mm / 4)
    flare_mm = wall_mm * pick(rng, [0, 0, rng.uniform(0, 0.25), rng.uniform(0.1, 0.7)])
    return replace(
        box, felt=felt, wall_colour=walls, lining=lining, shape=corners, wall_mm=wall_mm,
        size_mm=(length_mm, length_mm * (rng.uniform(0.55, 1) if oblong else 1)), rim_mm=log_uniform(rng, 1.5, 16),
        flare_mm=flare_mm, angle_deg=rng.uniform(0, 360),
    )  # fmt: skip


def cardboard_box(rng: Rng, length_mm: float) -> Box:
    """With tall, thin walls of the floor's own card."""
    card = colour(rng.uniform(0.04, 0.11), rng.uniform(0.15, 0.55), rng.uniform(0.3, 0.85))
    floor = surface(rng, pick(rng, ["felt", "cloud", "wood"]), card, log_uniform(rng, 0.005, 0.04))
    size_mm, wall_mm = (length_mm, length_mm * rng.uniform(0.55, 0.9)), length_mm * rng.uniform(0.1, 0.35)
    return Box(floor, card * rng.uniform(0.75, 1.1), size_mm, wall_mm, rng.uniform(1.5, 4), angle_deg=rng.normal(0, 8))


def _corners(rng: Rng, shape: str) -> Array:
    if shape != "other":
        return RECTANGLE if shape == "rectangle" else regular({"hexagon": 6, "octagon": 8, "round": 40}[shape])
    count, round_ = int(rng.integers(5, 10)), regular(40)
    angles = 2 * np.pi * (np.arange(count) + rng.uniform(-0.3, 0.3, count)) / count
    uneven = np.column_stack([np.cos(angles), np.sin(angles)]) / 2
    rounded = np.sign(round_) * np.abs(2 * round_).round(9) ** rng.uniform(0.2, 0.7) / 2
    return np.asarray(pick(rng, [uneven, uneven, rounded, round_]))


def wear(rng: Rng, image: Array, view: View, box: Box) -> None:
    """Adds what flat paint lacks to a picture of an empty tray: creases, stitches, print, stains and a sheen."""
    scale = view.pixels_per_mm(np.array([*box.centre, 0]))
    foot, lip = _pixels(view, box.outline()), _pixels(view, box.outline(box.wall_mm))
    opening = cv2.fillConvexPoly(np.zeros(image.shape[:2], np.uint8), lip, (255,), cv2.LINE_AA, 4)
    floor = cv2.fillConvexPoly(np.zeros_like(opening), foot, (255,), cv2.LINE_AA, 4)
    worn = image.copy()
    if rng.random() < 0.15:
        printed = worn.copy()
        for _ in range(rng.integers(1, 5)):
            at = view.project(box.to_world(np.array([*rng.uniform(-0.3, 0.3, 2) * box.size_mm, 0])))
            draw_clutter(rng, printed, at, scale * log_uniform(rng, 4, 30))
        cv2.copyTo(cv2.addWeighted(printed, 0.7, worn, 0.3, 0), floor, worn)
    walls = (255 - floor).astype(np.float32) / 255
    grain = cv2.resize(pattern(pick(rng, ["felt", "cloud", "wood"]), int(rng.integers(40))), image.shape[1::-1])
    light_left = 1 - walls * log_uniform(rng, 0.005, 0.08) * (grain + 1.5).clip(0, 4)
    for width_mm, depth in ((1, rng.uniform(-0.3, 0.8)), (log_uniform(rng, 3, 14), rng.uniform(-0.2, 0.5))):
        line = cv2.polylines(np.zeros_like(floor), [foot], True, (255,), 1 + int(width_mm * scale), cv2.LINE_AA, 4)
        light_left *= 1 - max(depth, 0) / 255 * cv2.blur(line, (1 + 2 * int(width_mm * scale / 2),) * 2)
    darken(worn, light_left)
    if rng.random() < 0.25:
        seam = _pixels(view, box.outline(box.wall_mm * rng.uniform(0.5, 0.9)))
        thread = cv2.polylines(worn.copy(), [seam], True, (any_colour(rng) * 255).tolist(), 1, cv2.LINE_AA, 4)
        worn = cv2.addWeighted(worn, 0.7, thread, 0.3, 0)
    cv2.copyTo(worn, opening, image)
    if rng.random() < 0.2:
        outer = _pixels(view, box.outline(box.wall_mm, box.rim_mm))
        rim = cv2.subtract(cv2.fillConvexPoly(np.zeros_like(opening), outer, (255,), cv2.LINE_8, 4), opening)
        cv2.copyTo(cv2.resize(any_surface(rng), image.shape[1::-1]), rim, image)
    if rng.random() < 0.3:
        sheen = ramp(pattern("cloud", int(rng.integers(40)))[:64, :64], 0, 3) * log_uniform(rng, 8, 70)
        glow = cv2.bitwise_and(cv2.resize(cv2.blur(sheen, (7, 7)).astype(np.uint8), image.shape[1::-1]), opening)
        image[:] = cv2.add(image, cv2.cvtColor(glow, cv2.COLOR_GRAY2BGR))


def _pixels(view: View, corners: Array) -> Array:
    """In sixteenths of a pixel, with points along each side to follow the lens's bend."""
    points = np.linspace(corners, np.roll(corners, -1, 0), max(1, 40 // len(corners)), endpoint=False, axis=1)
    return np.asarray((np.clip(view.project(points.reshape(-1, 3)), -30_000, 30_000) * 16).astype(np.int32))
