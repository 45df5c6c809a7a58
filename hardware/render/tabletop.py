"""The table and the box on it: everything behind the dice."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from hardware.render.arrays import UP, Array, Rng, log_uniform, pick, ramp, turn, unit
from hardware.render.light import Light
from hardware.render.textures import any_colour, any_surface, colour, surface
from hardware.render.view import View

_CORNER_SIGNS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True, eq=False)
class Box:
    felt: Array  # a picture
    wall_colour: Array
    size_mm: tuple[float, float] = (305, 229)  # inside
    wall_mm: float = 35
    rim_mm: float = 6
    centre: tuple[float, float] = (0, 0)
    angle_deg: float = 0

    @property
    def axes(self) -> Array:
        """The box's own x, y and z as columns."""
        return turn(UP, self.angle_deg)

    def to_world(self, points: Array) -> Array:
        placed: Array = points @ self.axes.T + (*self.centre, 0)
        return placed

    def to_box(self, points: Array) -> Array:
        local: Array = (points - (*self.centre, 0)) @ self.axes
        return local

    def holds(self, point: Array) -> bool:
        return bool((abs(self.to_box(point)[:2]) < np.array(self.size_mm) / 2).all())

    def outline(self, height: float = 0, margin: float = 0) -> Array:
        """The four inside corners at a height, moved outward by a margin."""
        return self.to_world(np.c_[_CORNER_SIGNS * (np.array(self.size_mm) / 2 + margin), np.full(4, height)])

    def unshaded(self, points: Array, light: Light) -> Array:
        """How much of the lamp is seen over the walls from points (3, n) inside."""
        local = self.axes.T.astype(np.float32) @ (points - np.array([[self.centre[0]], [self.centre[1]], [0]], "f4"))
        slope = (light.direction @ self.axes / light.direction[2]).astype(np.float32)
        climb = np.maximum(self.wall_mm - local[2], 0)
        clear_x = self.size_mm[0] / 2 - abs(local[0] + slope[0] * climb)
        clear_y = self.size_mm[1] / 2 - abs(local[1] + slope[1] * climb)
        blur = climb * light.softness + 0.5
        return ramp(clear_x, -blur, blur) * ramp(clear_y, -blur, blur)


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
    source = ((_CORNER_SIGNS + 1) / 2 * sides).astype(np.float32)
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
    cast = box.outline(0, box.rim_mm) - light.direction * box.wall_mm / light.direction[2] * (1, 1, 0)
    shadow = np.ones(coarse.size[::-1], np.float32)
    hull = cv2.convexHull(_fixed_point(coarse, np.r_[cast, box.outline(0, box.rim_mm)]))
    cv2.fillConvexPoly(shadow, hull, (0,), cv2.LINE_8, 4)
    darken(image, light.on_level(cv2.blur(shadow, (3, 3))))

    floor = _lay(box.felt, box.outline(), grain_mm, view)
    to_wall = (np.array(box.size_mm) / 2 - abs(box.to_box(ground.T)[:, :2])).min(1)
    open_sky = 0.65 + 0.35 * ramp(to_wall, -box.wall_mm / 2, box.wall_mm)
    darken(floor, (light.on_level(box.unshaded(ground, light)) * open_sky).reshape(shadow.shape))
    inside = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(inside, _fixed_point(view, box.outline(0, 3)), (255,), cv2.LINE_8, 4)
    cv2.copyTo(floor, inside, image)

    def paint(corners: Array, normal: Array) -> None:
        if (view.position - corners[0]) @ normal > 0:
            lit = light.ambient * (0.7 + 0.3 * normal[2]) + (1 - light.ambient) * max(
                0, float(normal @ light.direction)
            )
            shade = box.wall_colour * 255 * np.sqrt(lit + 0.05)
            cv2.fillConvexPoly(image, _fixed_point(view, corners), shade.tolist(), cv2.LINE_AA, 4)

    foot, lip = box.outline(), box.outline(box.wall_mm)
    outer_foot, outer_lip = box.outline(0, box.rim_mm), box.outline(box.wall_mm, box.rim_mm)
    for low, high, facing in ((foot, lip, 1), (outer_foot, outer_lip, -1), (lip, outer_lip, 0)):
        for side in range(4):
            inward = unit(np.cross(UP, foot[side] - foot[side - 1]))
            paint(np.array([low[side - 1], low[side], high[side], high[side - 1]]), inward * facing if facing else UP)


@lru_cache(maxsize=2)
def _bending(size: tuple[int, int], focal: float, distortion: float) -> Array:
    lens = View(size, focal, np.zeros(3), np.eye(3), distortion)
    rays = lens.rays(np.arange(size[0]), np.arange(size[1]))
    pixels: Array = (rays[:2] / rays[2] * focal).T + lens.centre
    return pixels.reshape(*size[::-1], 2).astype(np.float32)


def draw_tabletop(view: View, tabletop: Tabletop, light: Light) -> Array:
    """The empty table and box."""
    pinhole = replace(view, distortion=0)
    image = _lay(tabletop.table, np.c_[_CORNER_SIGNS * 60, np.zeros(4)], tabletop.grain_mm, pinhole)
    if tabletop.box:
        _draw_box(image, pinhole, tabletop.box, tabletop.grain_mm, light)
    if view.distortion:
        bending = _bending(view.size, view.focal, view.distortion)
        return cv2.remap(image, bending[..., 0], bending[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return image
