"""Renders labelled examples: rectified crops of one die for the body and face nets, and small scenes for the finder."""

from dataclasses import replace

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, Rng, heading, log_uniform, pick
from hardware.simulator.render.box import Box
from hardware.simulator.render.clutter import draw_clutter, shade_unevenly
from hardware.simulator.render.dice import draw_dice
from hardware.simulator.render.fonts import fonts
from hardware.simulator.render.light import random_light
from hardware.simulator.render.lookalikes import draw_lookalike
from hardware.simulator.render.odd_styles import ODDITIES, odd_style, rearranged, worn
from hardware.simulator.render.poses import Die, resting
from hardware.simulator.render.sensor import Sensor, compress
from hardware.simulator.render.styles import DieStyle, Finish, random_style
from hardware.simulator.render.tabletop import Tabletop, draw_tabletop, random_box
from hardware.simulator.render.textures import any_surface, pattern, surface
from hardware.simulator.render.throws import Landing, land
from hardware.simulator.render.trays import SHAPES, random_tray
from hardware.simulator.render.view import View
from vision.nets import KINDS
from vision.nets.crops import FINDER_SPAN, RECTIFIED, RECTIFIED_SPAN, SPAN_PER_SIZE

SCENE = 128
MOST_DICE = 9
# A rectified crop lists up to six faces that show, the top one first. The value is 0 where none can be read.
CROPS = np.dtype([
    ("image", "u1", (RECTIFIED, RECTIFIED, 3)), ("kind", "i1"), ("faces", "i1"), ("frames", "f4", (6, 3, 3)),
    ("values", "i1", 6), ("stacked", "?"), ("covered", "?"), ("span", "f4"), ("up", "f4", 3),
])  # fmt: skip
# A scene's dice are rows of x, y, span and whether the finder must find it.
SCENES = np.dtype([("image", "u1", (SCENE, SCENE, 3)), ("dice", "f4", (MOST_DICE, 4))])
_WRONG_DICE = ("d8", "d10", "d10", "d20", "d20", "d20")
_HARD_FINISHES: list[tuple[Finish, str]] = [("speckled", "felt"), ("clear", "cloud")]  # each with its grain


class Studio:
    """Sets up random shots. Styles are slow to make, so each is used a few times."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self._styles: dict[str, DieStyle] = {}

    def _style(self, kind: str, hard: bool = False) -> DieStyle:
        if kind not in self._styles or self.rng.random() < 0.35:
            self._styles[kind] = self._new_style(kind, hard)
        return self._styles[kind]

    def _new_style(self, kind: str, hard: bool) -> DieStyle:
        """A `hard` one is more often in fine print, speckled or clear."""
        rng, logo = self.rng, self.rng.random() < 0.1
        if kind not in ODDITIES:
            return random_style(rng, kind, fonts=fonts(False), logo=logo)
        if rng.random() < (0.35 if kind == "d6" else 0.22):
            style = odd_style(rng, kind, fonts(False))
        else:
            fine = hard and kind == "d12" and rng.random() < 0.45
            style = random_style(rng, kind, fonts=fonts(False), logo=logo, fine=fine)
            if hard and rng.random() < 0.25:
                finish, grain = pick(rng, _HARD_FINISHES)
                style = replace(style, finish=finish, grain=pattern(grain, int(rng.integers(40))))
        return rearranged(rng, worn(rng, style) if rng.random() < 0.08 else style)

    def _arrange(self, kind: str, landings: list[Landing]) -> tuple[Box, list[Die]]:
        rng = self.rng
        box = replace(random_box(self.rng), size_mm=(rng.uniform(100, 180), 110), angle_deg=rng.uniform(0, 360))
        box = random_tray(rng, pick(rng, SHAPES), rng.uniform(130, 240)) if rng.random() < 0.6 else box
        style, mixed, dice = self._style(kind), rng.random() < 0.2, list[Die]()
        for landing in landings:
            size = 16 * (rng.uniform(0.7, 1.3) if mixed and dice else 1)
            try:
                dice.append(land(rng, style, box, dice, landing, tilt_deg=rng.uniform(9, 40), size_mm=size))
            except ValueError:
                break
            style = self._style(kind) if mixed else style
        return box, dice

    def _aim(self, target: Array, side: int, pixels_per_mm: float, box: Box | None) -> View:
        """A camera that leans toward the middle of the box, if there is one, as one above it would."""
        rng = self.rng
        off_vertical = pick(rng, [rng.uniform(0, 15), rng.uniform(0, 30), rng.uniform(10, 42 if box else 55)])
        inward = np.degrees(np.arctan2(-target[1], -target[0])) + rng.uniform(-35, 35)
        distance = max(log_uniform(rng, 300 if box else 130, 600), side / pixels_per_mm * 1.3)
        fov = np.degrees(2 * np.arctan(side / 2 / pixels_per_mm / distance))
        eye = target + heading(inward, off_vertical) * distance
        return View.looking_at(target, eye, (side, side), fov, rng.uniform(0, 360))

    def _shoot(self, view: View, box: Box | None, dice: list[Die], span: float, clutter: list[Array]) -> Array:
        rng, light = self.rng, random_light(self.rng)
        table = any_surface(rng)
        if dice and rng.random() < 0.08:
            table = surface(rng, "felt", dice[0].style.body * rng.uniform(0.7, 1), 0.02)
        grain_mm = log_uniform(rng, 0.5, 4 if dice else 12) * float(view.position[2]) / view.focal
        image = draw_tabletop(view, Tabletop(table, box, grain_mm), light)
        for at in clutter:
            if rng.random() < 0.35:
                draw_clutter(rng, image, at, span * log_uniform(rng, 0.35, 1.2))
            else:
                draw_lookalike(rng, image, at, span * log_uniform(rng, 0.45, 2.5 if dice else 0.95))
        draw_dice(image, view, dice, light, box)
        if rng.random() < 0.25:
            shade_unevenly(rng, image)
        return image

    def _develop(self, image: Array, shrink: float) -> Array:
        """The picture as a poorer camera, with fewer pixels, would have taken it."""
        rng = self.rng
        small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_LINEAR)
        brightest = np.clip(210 / (max(cv2.mean(small)) + 1), 1.3, 3)
        exposure = pick(rng, [rng.uniform(0.25, 0.8), rng.uniform(1.2, brightest), *rng.uniform(0.8, 1.25, 5)])
        blue, green, red = exposure * rng.normal(1, 0.07, 3)
        blur, noise = rng.uniform(0.2, 0.5 + 0.5 * shrink), log_uniform(rng, 0.5, 6) * min(1, exposure + 0.2)
        small = Sensor((blue, green, red), rng.uniform(0.75, 1.35), blur, noise).expose(small, rng)
        if rng.random() < 0.08:
            small = cv2.blur(small, (int(rng.integers(2, 5)), 1))
        if rng.random() < 0.1:  # a video's smeared colours
            luma, *chroma = cv2.split(cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb))
            small = cv2.cvtColor(cv2.merge([luma, *(cv2.blur(plane, (3, 3)) for plane in chroma)]), cv2.COLOR_YCrCb2BGR)
        if rng.random() < 0.25:
            small = cv2.addWeighted(small, 1.8, cv2.GaussianBlur(small, (0, 0), 1.3), -0.8, 0)
        if rng.random() < 0.6:
            small = compress(small, int(rng.integers(45, 95)))
        return cv2.resize(small, image.shape[1::-1])

    def _landings(self, kind: str, boxed: bool) -> list[Landing]:
        """A die, and for most d6s a crowd about it."""
        rng = self.rng
        by_wall: list[Landing] = ["wall", "wall", "corner", "corner", "cocked on wall", "cocked on wall", "outside"]
        first: Landing = pick(rng, by_wall) if boxed else "open"
        if first in ("cocked on wall", "outside") or rng.random() > (0.8 if kind == "d6" else 0.03):
            return [first]
        beside: list[Landing] = pick(rng, [["touching"], ["packed"], ["touching", "packed"]])
        last: Landing = pick(rng, [*beside, *beside, "cocked on die", "cocked on die", "stacked"])
        return [first, *(pick(rng, beside) for _ in range(pick(rng, [0, 0, 1, 2, 3]))), last]

    def d6_portrait(self) -> Array:
        return self.portrait("d6")

    def portrait(self, kind: str = "") -> Array:
        rng, example = self.rng, np.zeros((), CROPS)
        kind = kind or pick(rng, ["d6"] * 10 + ["d12"] * 9 + [pick(rng, _WRONG_DICE)] * 2)
        boxed = rng.random() < 0.35
        landings = self._landings(kind, boxed)
        box, dice = self._arrange(kind, landings)
        die = dice[-1] if landings[-1] in ("cocked on die", "stacked") and rng.random() < 0.6 else pick(rng, dice)
        span = example["span"] = pick(rng, [RECTIFIED_SPAN, *rng.uniform(36, 50, 2)])
        view = self._aim(die.position, RECTIFIED, span / die.size_mm / SPAN_PER_SIZE[kind], box if boxed else None)
        clutter = [rng.uniform(0, RECTIFIED, 2)] if rng.random() < 0.14 else []
        image = self._shoot(view, box if boxed else None, dice, span, clutter)
        coarsest = (17 if kind == "d6" else 27) / span
        example["image"] = self._develop(image, pick(rng, [1, round(log_uniform(rng, coarsest, 1) * 16) / 16]))
        _label(example, die, dice, view)
        return example

    def fine_print(self) -> Array:
        """A rectified crop of a lone die, often one that is hard to read."""
        style = self._style(pick(self.rng, ["d6", "d12", "d12"]), hard=True)
        return self._lone(style, pick(self.rng, style.values))

    def numerals(self) -> Array:
        """The same of a die that mostly has numerals, and often shows one that a mirror turns into another."""
        rng = self.rng
        if rng.random() < 0.55:
            style = self._style("d12")
        else:
            style = rearranged(rng, odd_style(rng, "d6", fonts(False), "numerals" if rng.random() < 0.93 else ""))
        return self._lone(style, pick(rng, [2, 5] if rng.random() < 0.3 else style.values))

    def _lone(self, style: DieStyle, value: int) -> Array:
        rng, example, kind = self.rng, np.zeros((), CROPS), style.kind
        die = resting(style, value, (0, 0), rng.uniform(0, 360))
        span = example["span"] = rng.uniform(30, RECTIFIED_SPAN)
        view = self._aim(die.position, RECTIFIED, span / die.size_mm / SPAN_PER_SIZE[kind], None)
        example["image"] = self._develop(self._shoot(view, None, [die], span, []), 1)
        _label(example, die, [die], view)
        return example

    def decoy(self) -> Array:
        """What is not one die: several from afar, part of one, the gap beside one, or something else."""
        rng, example = self.rng, np.zeros((), CROPS)
        shot = pick(rng, ["afar"] * 4 + ["part", "beside"] + ["no die"] * 9)
        kind, boxed = pick(rng, ["d6", "d6", "d6", "d12"]), rng.random() < 0.25
        beside: list[Landing] = [pick(rng, ["touching", "packed"]) for _ in range(rng.integers(4) * (kind == "d6"))]
        box, dice = self._arrange(kind, [pick(rng, ["wall", "corner"]) if boxed else "open", *beside])
        span, target = RECTIFIED_SPAN, np.mean([die.position for die in dice], 0)
        clutter = [rng.normal(RECTIFIED / 2, 5, 2)] if rng.random() < (0.8 if shot == "no die" else 0.4) else []
        if shot == "afar":
            span = pick(rng, [log_uniform(rng, 4, 12), rng.uniform(12, 27)])
            if rng.random() < 0.6 and span < 16:
                dice = self._scatter(kind, target, 0.45 * RECTIFIED_SPAN / span * 16)
        elif shot == "part":
            dice, span, clutter = dice[:1], span * rng.uniform(2.3, 5), []
            target = dice[0].top_centre + np.array([*rng.uniform(-6, 6, 2), 0])
        elif shot == "beside":
            target, clutter = dice[0].position + heading(rng.uniform(0, 360)) * 16 * rng.uniform(0.6, 1.1), []
            dice = [die for die in dice if cv2.norm((die.position - target)[:2]) > 8]
        else:
            dice = []
        view = self._aim(target, RECTIFIED, span / 16 / SPAN_PER_SIZE[kind], box if boxed else None)
        image = self._shoot(view, box if boxed else None, dice, RECTIFIED_SPAN, clutter)
        example["image"], example["span"] = self._develop(image, pick(rng, [1, 1, 0.5, 0.25])), RECTIFIED_SPAN
        return example

    def _scatter(self, kind: str, centre: Array, reach_mm: float) -> list[Die]:
        """Dice about a point, half the time laid out like the pips of one great die."""
        rng, style = self.rng, self._style(kind)
        places = reach_mm * rng.uniform(-1.3, 1.3, (rng.integers(2, 7), 2))
        if rng.random() < 0.5:
            places = reach_mm * rng.uniform(0.4, 0.9) * rng.normal([(1, 1), (-1, -1), (1, -1), (-1, 1), (0, 0)], 0.1)
        return [
            resting(style, pick(rng, style.values), centre[:2] + place, rng.uniform(0, 360))
            for place in places[: rng.integers(2, 7)]
        ]

    def scene(self) -> Array:
        """One scene in four has dice too large or too small to be found at this scale."""
        rng, example = self.rng, np.zeros((), SCENES)
        kind = pick(rng, ["d6"] * 6 + ["d12"] * 3 + [pick(rng, _WRONG_DICE)])
        boxed, scale = rng.random() < 0.45, pick(rng, ["near", "far", *["right"] * 7])
        crowding: list[Landing] = pick(rng, [["touching"], ["touching"] * 6, ["packed"] * 8]) if kind == "d6" else []
        walls: list[Landing] = ["wall", "corner", "cocked on wall", "outside"] if boxed else []
        choices: list[Landing] = ["open", "open", "open", *crowding, *walls]
        landings = [pick(rng, choices) for _ in range(rng.integers(2 if scale == "near" else 7))]
        piled: Landing = pick(rng, ["stacked", "cocked on die"])
        extra = [piled] if kind == "d6" and rng.random() < 0.2 else []
        box, dice = self._arrange(kind, [pick(rng, ["open", *walls[:2]]), *landings, *extra])
        span = FINDER_SPAN * log_uniform(rng, *{"near": (2.8, 8), "far": (0.17, 0.38), "right": (0.68, 1.6)}[scale])
        pixels_per_mm = span / 16 / SPAN_PER_SIZE[kind]
        target = pick(rng, dice).position * (1 if scale == "near" else 0.7)
        target = target + np.array([*rng.uniform(-25, 25, 2) / pixels_per_mm, 0])
        view = self._aim(target, SCENE, pixels_per_mm, box if boxed else None)
        clutter = list(rng.uniform(0, SCENE, (pick(rng, [0, 0, 1, 3]), 2)))
        image = self._shoot(view, box if boxed else None, dice, max(span, FINDER_SPAN), clutter)
        example["image"] = self._develop(image, 1)
        for row, die in zip(example["dice"], dice if scale == "right" else [], strict=False):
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
    return bool(box.clearance(at_rim) > -box.rim_mm - box.flare_mm)


def _label(example: Array, die: Die, dice: list[Die], view: View) -> None:
    style = die.style
    normals = die.normals @ view.rotation.T
    corners = style.solid.toward_corner @ die.rotation.T @ view.rotation.T
    facing = [face for face in normals[:, 2].argsort()[:6] if normals[face, 2] < -0.6 and face != die.top_face]
    faces = [die.top_face, *(facing if len(dice) == 1 else [])][:6]
    covered = _is_covered(die, dice)
    example["kind"] = KINDS.index(style.kind if style.kind in KINDS else "other die")
    example["faces"], example["stacked"], example["covered"] = len(faces), die.position[2] > 18, covered
    example["up"] = view.rotation[:, 2]
    for slot, face in enumerate(faces):
        example["frames"][slot] = np.c_[corners[face], np.cross(normals[face], corners[face]), normals[face]]
        example["values"][slot] = 0 if covered or style.values[face] == style.logo_value else style.values[face]
