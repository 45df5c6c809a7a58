"""Renders labelled examples: portraits of one die for the body and face nets, and small scenes for the finder."""

from dataclasses import replace

import cv2
import numpy as np

from hardware.render.arrays import Array, Rng, heading, log_uniform, pick
from hardware.render.clutter import draw_clutter, shade_unevenly
from hardware.render.dice import draw_dice
from hardware.render.light import random_light
from hardware.render.poses import Die
from hardware.render.sensor import Sensor, compress
from hardware.render.stage import Box, Stage, draw_stage, random_box
from hardware.render.styles import DieStyle, random_style
from hardware.render.textures import any_surface, surface
from hardware.render.throws import Landing, land
from hardware.render.view import View
from vision.crops import FINDER_SPAN, PORTRAIT, PORTRAIT_SPAN, SPAN_PER_SIZE
from vision.nets import KINDS
from vision.training.fonts import fonts

SCENE = 128
MOST_DICE = 9
# A portrait lists up to six faces that show, the top one first. The value is 0 where none can be read.
PORTRAITS = np.dtype([
    ("image", "u1", (PORTRAIT, PORTRAIT, 3)), ("kind", "i1"), ("faces", "i1"), ("frames", "f4", (6, 3, 3)),
    ("values", "i1", 6), ("stacked", "?"), ("covered", "?"),
])  # fmt: skip
# A scene's dice are rows of x, y, span and whether the finder must find it.
SCENES = np.dtype([("image", "u1", (SCENE, SCENE, 3)), ("dice", "f4", (MOST_DICE, 4))])
_WRONG_DICE = ("d8", "d10", "d10", "d20", "d20", "d20")


class Studio:
    """Sets up random shots. Styles are slow to make, so each is used a few times."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self._styles: dict[str, DieStyle] = {}

    def _style(self, kind: str) -> DieStyle:
        if kind not in self._styles or self.rng.random() < 0.35:
            self._styles[kind] = random_style(self.rng, kind, fonts=fonts(False), logo=self.rng.random() < 0.1)
        return self._styles[kind]

    def _arrange(self, kind: str, landings: list[Landing]) -> tuple[Box, list[Die]]:
        rng = self.rng
        box = replace(random_box(self.rng), size_mm=(rng.uniform(100, 180), 110), angle_deg=rng.uniform(0, 360))
        style, mixed, dice = self._style(kind), rng.random() < 0.3, list[Die]()
        for landing in landings:
            size = 16 * (rng.uniform(0.8, 1.2) if mixed and dice else 1)
            try:
                dice.append(land(rng, style, box, dice, landing, tilt_deg=rng.uniform(6, 40), size_mm=size))
            except ValueError:
                break
            style = self._style(kind) if mixed else style
        return box, dice

    def _aim(self, target: Array, side: int, pixels_per_mm: float, box: Box | None) -> View:
        """A camera that leans toward the middle of the box, if there is one, as one above it would."""
        rng = self.rng
        off_vertical = pick(rng, [rng.uniform(0, 15), rng.uniform(0, 30), rng.uniform(10, 42)])
        inward = np.degrees(np.arctan2(-target[1], -target[0])) + rng.uniform(-35, 35)
        distance = log_uniform(rng, 300, 600) if box else log_uniform(rng, 130, 600)
        fov = np.degrees(2 * np.arctan(side / 2 / pixels_per_mm / distance))
        eye = target + heading(inward, off_vertical) * distance
        return View.looking_at(target, eye, (side, side), fov, rng.uniform(0, 360))

    def _shoot(self, view: View, box: Box | None, dice: list[Die], span: float, clutter: list[Array]) -> Array:
        rng, light = self.rng, random_light(self.rng)
        table = any_surface(rng)
        if dice and rng.random() < 0.08:
            table = surface(rng, "felt", dice[0].style.body * rng.uniform(0.7, 1), 0.02)
        image = draw_stage(view, Stage(table, box, log_uniform(rng, 0.15, 1.2)), light)
        for at in clutter:
            draw_clutter(rng, image, at, span * log_uniform(rng, 0.35, 1.1))
        draw_dice(image, view, dice, light, box)
        if rng.random() < 0.25:
            shade_unevenly(rng, image)
        return image

    def _develop(self, image: Array, shrink: float) -> Array:
        """The picture as a poorer camera, with fewer pixels, would have taken it."""
        rng = self.rng
        small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_LINEAR)
        brightest = np.clip(210 / (max(cv2.mean(small)) + 1), 1.3, 3)
        exposure = pick(rng, [rng.uniform(0.3, 0.8), rng.uniform(1.2, brightest), *rng.uniform(0.8, 1.25, 5)])
        blue, green, red = exposure * rng.normal(1, 0.07, 3)
        blur, noise = rng.uniform(0.2, 0.5 + 0.5 * shrink), log_uniform(rng, 0.5, 6) * min(1, exposure + 0.2)
        small = Sensor((blue, green, red), rng.uniform(0.75, 1.35), blur, noise).expose(small, rng)
        if rng.random() < 0.08:
            small = cv2.blur(small, (int(rng.integers(2, 5)), 1))
        if rng.random() < 0.25:
            small = cv2.addWeighted(small, 1.8, cv2.GaussianBlur(small, (0, 0), 1.3), -0.8, 0)
        if rng.random() < 0.6:
            small = compress(small, int(rng.integers(45, 95)))
        return cv2.resize(small, image.shape[1::-1])

    def portrait(self) -> Array:
        rng, example = self.rng, np.zeros((), PORTRAITS)
        kind = pick(rng, ["d6"] * 7 + ["d12"] * 9 + [pick(rng, _WRONG_DICE)] * 3)
        no_die, boxed = rng.random() < 0.1, rng.random() < 0.35
        first: Landing = pick(rng, ["wall", "corner", "cocked on wall", "open", "outside"]) if boxed else "open"
        crowd = int(rng.integers(1, 4)) * (rng.random() < (0.5 if kind == "d6" else 0.03))
        last: Landing = pick(rng, ["touching", "touching", "touching", "cocked on die", "stacked"])
        landings: list[Landing] = [first, "touching", "touching"]
        box, dice = self._arrange(kind, [*landings[:crowd], last] if crowd and first != "outside" else [first])
        die = pick(rng, [dice[-1], pick(rng, dice)])
        span_mm, target = die.size_mm * SPAN_PER_SIZE[kind], die.position
        clutter = [rng.uniform(0, PORTRAIT, 2)] * (rng.random() < 0.1)
        if no_die:
            span_mm, target, dice, clutter = self._look_away(die, dice, span_mm)
        view = self._aim(target, PORTRAIT, PORTRAIT_SPAN / span_mm, box if boxed else None)
        image = self._shoot(view, box if boxed else None, dice, PORTRAIT_SPAN, clutter)
        coarsest = 0.36 if kind == "d6" else 0.48
        example["image"] = self._develop(image, pick(rng, [1, 0.75, round(rng.uniform(coarsest, 1) * 8) / 8]))
        if not no_die:
            _label(example, die, dice, view)
        return example

    def _look_away(self, die: Die, dice: list[Die], span_mm: float) -> tuple[float, Array, list[Die], list[Array]]:
        """A shot that is not of a die: part of one, the gap beside one, or something else."""
        rng = self.rng
        beside = die.position + heading(rng.uniform(0, 360)) * span_mm * rng.uniform(0.7, 1.2)
        if rng.random() < 0.15:
            return span_mm / rng.uniform(2.5, 5), die.top_centre + (*rng.uniform(-5, 5, 2), 0), [die], []
        if rng.random() < 0.4 and all(cv2.norm((beside - other.position)[:2]) > 0.65 * span_mm for other in dice):
            return span_mm, beside, dice, []
        return span_mm, die.position, [], [rng.normal(PORTRAIT / 2, 4, 2)] * (rng.random() < 0.7)

    def scene(self) -> Array:
        rng, example = self.rng, np.zeros((), SCENES)
        kind = pick(rng, ["d6"] * 5 + ["d12"] * 4 + [pick(rng, _WRONG_DICE)])
        boxed, too_near = rng.random() < 0.45, rng.random() < 0.12
        choices: list[Landing] = ["open", "open", "open", *(["touching"] * pick(rng, [1, 6]) if kind == "d6" else [])]
        walls: list[Landing] = ["wall", "corner", "cocked on wall", "outside"] if boxed else []
        landings = [pick(rng, choices + walls) for _ in range(rng.integers(2 if too_near else 6))]
        extra: list[Landing] = [pick(rng, ["stacked", "cocked on die"])] * (kind == "d6" and rng.random() < 0.2)
        box, dice = self._arrange(kind, ["open", *landings, *extra])
        span = log_uniform(rng, 36, 110) if too_near else FINDER_SPAN * log_uniform(rng, 0.68, 1.6)
        pixels_per_mm = span / 16 / SPAN_PER_SIZE[kind]
        target = pick(rng, dice).position * (1 if too_near else 0.6) + (*rng.uniform(-25, 25, 2) / pixels_per_mm, 0)
        view = self._aim(target, SCENE, pixels_per_mm, box if boxed else None)
        clutter = list(rng.uniform(0, SCENE, (pick(rng, [0, 0, 1, 3]), 2)))
        example["image"] = self._develop(self._shoot(view, box if boxed else None, dice, span, clutter), 1)
        for row, die in zip(example["dice"], [] if too_near else dice, strict=False):
            plain = not _is_covered(die, dice) and (box.holds(die.position) or not _is_behind_wall(die, box, view))
            own_span = die.size_mm * SPAN_PER_SIZE[kind] * view.pixels_per_mm(die.position)
            row[:] = *view.project(die.position), own_span, plain
        return example


def _is_covered(die: Die, dice: list[Die]) -> bool:
    return any(
        other.position[2] > die.position[2] + 10 and cv2.norm((other.position - die.position)[:2]) < 14
        for other in dice
    )


def _is_behind_wall(die: Die, box: Box, view: View) -> bool:
    sight = view.position - die.position
    at_rim = die.position + sight * (box.wall_mm - die.position[2]) / sight[2]
    return bool((abs(box.to_box(at_rim)[:2]) < np.array(box.size_mm) / 2 + box.rim_mm).all())


def _label(example: Array, die: Die, dice: list[Die], view: View) -> None:
    style = die.style
    normals = die.normals @ view.rotation.T
    corners = style.solid.toward_corner @ die.rotation.T @ view.rotation.T
    facing = [face for face in normals[:, 2].argsort()[:6] if normals[face, 2] < -0.6 and face != die.top_face]
    faces = [die.top_face, *(facing if len(dice) == 1 else [])][:6]
    covered = _is_covered(die, dice)
    example["kind"] = KINDS.index(style.kind if style.kind in KINDS else "other die")
    example["faces"], example["stacked"], example["covered"] = len(faces), die.position[2] > 18, covered
    for slot, face in enumerate(faces):
        example["frames"][slot] = np.c_[corners[face], np.cross(normals[face], corners[face]), normals[face]]
        example["values"][slot] = 0 if covered or style.values[face] == style.logo_value else style.values[face]
