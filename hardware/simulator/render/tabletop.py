"""The table and the box on it: everything behind the dice."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick, ramp, unit
from hardware.simulator.render.box import RECTANGLE, Box
from hardware.simulator.render.light import Light
from hardware.simulator.render.textures import any_colour, any_surface, colour, surface
from hardware.simulator.render.view import View


@dataclass(frozen=True, eq=False)
class Tabletop:
    table: Array  # a picture, repeated
    box: Box | None = None
    grain_mm: float = 1.0  # the size of one pixel of the table's and the felt's pictures


def plain_tabletop() -> Tabletop:
    """Green felt in a wooden box on a dark table."""
    rng = np.random.default_rng(0)
    box = Box(surface(rng, "felt", colour(0.39, 0.68, 0.48), 0.025), colour(0.09, 0.5, 0.72))
    return Tabletop(surface(rng, "wood", colour(0.05, 0.55, 0.4), 0.07), box)


def random_box(rng: Rng) -> Box:
    dyed = colour(pick(rng, [0.38, 0.38, 0.62, 0.98, rng.random()]), rng.uniform(0.5, 0.9), rng.uniform(0.25, 0.65))
    felt = surface(rng, "felt", pick(rng, [dyed, dyed, dyed, any_colour(rng)]), log_uniform(rng, 0.01, 0.06))
    wood = colour(rng.uniform(0.05, 0.12), rng.uniform(0.15, 0.6), rng.uniform(0.4, 0.9))
    walls = pick(rng, [wood, wood, colour(0, 0, rng.uniform(0.08, 0.2)), any_colour(rng)])
    return Box(felt, walls, wall_mm=rng.uniform(22, 45), rim_mm=rng.uniform(3, 10))


def random_tabletop(rng: Rng) -> Tabletop:
    return Tabletop(any_surface(rng), random_box(rng), log_uniform(rng, 0.4, 1.5))


def _lay(texture: Array, corners: Array, grain_mm: float, view: View) -> Array:
    """A texture over the whole plane of a rectangle, starting at its first corner."""
    sides = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1) / grain_mm
    source = ((RECTANGLE + 0.5) * sides).astype(np.float32)
    warp = cv2.getPerspectiveTransform(source, view.project(corners).astype(np.float32))
    tile = cv2.copyMakeBorder(texture, 0, len(texture), 0, len(texture), cv2.BORDER_REFLECT)
    return cv2.warpPerspective(tile, warp, view.size, borderMode=cv2.BORDER_WRAP)


def _fixed_point(view: View, corners: Array) -> Array:
    return np.asarray((np.clip(view.project(corners), -30_000, 30_000) * 16).astype(np.int32))


def darken(image: Array, light_left: Array) -> None:
    """Shade a picture in place by a map, of any size, of the share of light that is left."""
    gain = cv2.convertScaleAbs(cv2.sqrt(light_left.astype(np.float32)), alpha=255)
    gain = cv2.resize(cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), image.shape[1::-1])
    image[:] = cv2.multiply(image, gain, scale=1 / 255)


def box_mask(view: View, box: Box) -> Array:
    """255 where the box hides the table."""
    mask = np.zeros(view.size[::-1], np.uint8)
    corners = np.r_[box.outline(0, box.rim_mm), box.outline(box.wall_mm, box.rim_mm)]
    return cv2.fillConvexPoly(mask, cv2.convexHull(_fixed_point(view, corners)), (255,), cv2.LINE_8, 4)


def _draw_box(image: Array, view: View, box: Box, grain_mm: float, light: Light) -> None:
    coarse = view.scaled(1 / 4 if view.size[0] < 800 else 1 / 8)
    rays = coarse.rays(np.arange(coarse.size[0]), np.arange(coarse.size[1]))
    ground = view.position.astype(np.float32)[:, None] + rays * (float(view.position[2]) / np.maximum(-rays[2], 0.05))
    cast = box.outline(0, box.rim_mm + box.flare_mm) - light.direction * box.wall_mm / light.direction[2] * (1, 1, 0)
    shadow = np.ones(coarse.size[::-1], np.float32)
    hull = cv2.convexHull(_fixed_point(coarse, np.r_[cast, box.outline(0, box.rim_mm)]))
    cv2.fillConvexPoly(shadow, hull, (0,), cv2.LINE_8, 4)
    darken(image, light.on_level(cv2.blur(shadow, (3, 3))))

    floor = _lay(box.felt, replace(box, shape=RECTANGLE).outline(), grain_mm, view)
    open_sky = 0.65 + 0.35 * ramp(box.clearance(ground.T), -box.wall_mm / 2, box.wall_mm)
    darken(floor, (light.on_level(box.unshaded(ground, light)) * open_sky).reshape(shadow.shape))
    inside = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(inside, _fixed_point(view, box.outline(0, 3)), (255,), cv2.LINE_8, 4)
    cv2.copyTo(floor, inside, image)
    _draw_walls(image, view, box, light)


def _draw_walls(image: Array, view: View, box: Box, light: Light) -> None:
    foot, lip = box.outline(), box.outline(box.wall_mm)
    outer_foot, outer_lip = box.outline(0, box.rim_mm), box.outline(box.wall_mm, box.rim_mm)
    lining = box.wall_colour if box.lining is None else box.lining
    bands = (foot, lip, lining), (outer_lip, outer_foot, box.wall_colour), (lip, outer_lip, box.wall_colour)
    for first, second, paint in bands:
        quads = np.stack([np.roll(first, 1, 0), first, second, np.roll(second, 1, 0)], 1)
        normals = unit(np.cross(quads[:, 3] - quads[:, 0], quads[:, 1] - quads[:, 0]))
        direct = (1 - light.ambient) * np.maximum(normals @ light.direction, 0)
        shades = paint * 255 * np.sqrt(light.ambient * (0.7 + 0.3 * normals[:, 2]) + direct + 0.05)[:, None]
        facing = ((view.position - first) * normals).sum(1) > 0
        for corners, shade in zip(_fixed_point(view, quads)[facing], shades[facing].tolist(), strict=True):
            cv2.fillConvexPoly(image, corners, shade, cv2.LINE_AA, 4)


@lru_cache(maxsize=2)
def _bending(size: tuple[int, int], focal: float, distortion: float) -> Array:
    lens = View(size, focal, np.zeros(3), np.eye(3), distortion)
    rays = lens.rays(np.arange(size[0]), np.arange(size[1]))
    pixels: Array = (rays[:2] / rays[2] * focal).T + lens.centre
    return pixels.reshape(*size[::-1], 2).astype(np.float32)


def draw_tabletop(view: View, tabletop: Tabletop, light: Light) -> Array:
    """The empty table and box."""
    pinhole = replace(view, distortion=0)
    image = _lay(tabletop.table, np.c_[RECTANGLE * 120, np.zeros(4)], tabletop.grain_mm, pinhole)
    if tabletop.box and tabletop.box.wall_mm:
        _draw_box(image, pinhole, tabletop.box, tabletop.grain_mm, light)
    if view.distortion:
        bending = _bending(view.size, view.focal, view.distortion)
        return cv2.remap(image, bending[..., 0], bending[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return image
