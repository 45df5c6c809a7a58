"""How a die looks: its shape, plastic, ink and markings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from hardware.simulator.render import markings
from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick
from hardware.simulator.render.glyphs import emboldened, font_typeface, stroke_typeface
from hardware.simulator.render.solids import Solid, solid
from hardware.simulator.render.textures import any_colour, brightness, colour, pattern

Finish = Literal["plain", "marbled", "speckled", "clear", "metal"]
FINISHES: tuple[Finish, ...] = ("plain",) * 5 + ("marbled", "marbled", "speckled", "clear", "clear", "metal")
UNSEEN_SEEDS = 1_000_000  # stroke typefaces from here up are never trained on


@dataclass(frozen=True, eq=False)
class DieStyle:
    kind: str
    values: tuple[int, ...]  # by face
    engraving: Array  # the faces' tiles side by side: ink, and the engraving's slope in x and y
    body: Array
    inks: Array  # a colour for each face
    rounding: float = 0.03  # of the edges
    ball: float = 9.0  # the corners are cut off by a ball of this radius
    finish: Finish = "plain"
    second: Array | None = None  # the colour of marbling or speckles
    grain: Array | None = None  # where that colour lies
    grain_scale: float = 20.0
    gloss: float = 0.4
    shininess: float = 60.0
    ink_metal: float = 0.0  # how far the ink turns bright or dark with the light
    logo_value: int | None = None  # the value whose face bears a logo

    @property
    def solid(self) -> Solid:
        return solid(self.kind)


def engraved(tiles: Sequence[Array], depth: float, slope: float = 1.6) -> Array:
    ink = np.hstack(tiles).astype(np.float32)
    hollow = cv2.GaussianBlur(ink, (0, 0), slope) * np.float32(depth * slope / 3.2)
    return cv2.merge([ink, cv2.Sobel(hollow, -1, 1, 0), cv2.Sobel(hollow, -1, 0, 1)])


def _number_faces(rng: Rng, faces: int) -> tuple[int, ...]:
    """Opposite faces add up to one more than the highest; which are neighbours varies by maker."""
    half = [int(pick(rng, [low, faces + 1 - low])) for low in rng.permutation(faces // 2) + 1]
    return (*half, *(faces + 1 - value for value in reversed(half)))


def plain_style(kind: str, body: Sequence[float] = (0.92, 0.94, 0.95), ink: Sequence[float] = (0.1,) * 3) -> DieStyle:
    """An everyday die in these colours (blue, green and red from 0 to 1): pips on a d6, else numerals."""
    rng = np.random.default_rng(11)
    values = _number_faces(rng, len(solid(kind).normals))
    engraver = markings.cube_pips(rng, 1.2) if kind == "d6" else markings.numerals(rng, stroke_typeface(4), kind)
    inks = np.tile(np.array(ink, np.float32), (len(values), 1))
    engraving = engraved([engraver(value) for value in values], 0.3)
    return DieStyle(kind, values, engraving, np.array(body, np.float32), inks, 0.06 if kind == "d6" else 0.015)


def _is_unseen(hue: float, finish: Finish) -> bool:
    """Each finish has one twelfth of the colour wheel that training never shows."""
    return int(hue * 12) == {"plain": 10, "marbled": 2, "speckled": 9, "clear": 5, "metal": 3}[finish]


def _plastic(rng: Rng, unseen: bool) -> tuple[Finish, Array]:
    finish, hue = pick(rng, FINISHES), rng.random()
    while _is_unseen(hue, finish) != unseen:
        hue = rng.random()
    white = colour(rng.uniform(0.05, 0.18), rng.uniform(0, 0.3) * rng.random(), rng.uniform(0.8, 1))
    black = colour(hue, rng.uniform(0, 0.6), rng.uniform(0.06, 0.25))
    coloured = colour(hue, rng.uniform(0.35, 1), rng.uniform(0.3, 1))
    return finish, pick(rng, [coloured] * 4 + [black] + [white] * (5 if finish == "plain" else 1))


def _ink(rng: Rng, body: Array, least_contrast: float) -> Array:
    while True:
        white, black = colour(0.13, rng.uniform(0, 0.2), rng.uniform(0.8, 1)), colour(0, 0, rng.uniform(0.03, 0.25))
        gold = colour(rng.uniform(0.05, 0.15), rng.uniform(0.4, 0.85), rng.uniform(0.65, 1))
        vivid = colour(pick(rng, [0, rng.random()]), rng.uniform(0.6, 1), rng.uniform(0.5, 1))
        ink = pick(rng, [white, white, black, black, black, gold, any_colour(rng), vivid])
        if abs(brightness(ink) - brightness(body)) + 0.25 * np.ptp(ink - body) > least_contrast:
            return ink


def random_style(
    rng: Rng, kind: str, *, fonts: Sequence[Path] = (), unseen: bool = False, logo: bool = False, fine: bool = False
) -> DieStyle:
    """Any die that a shop might sell. `unseen` draws only on stroke typefaces and plastics kept out of training.
    Of other d6s a few bear numerals, so that the nets do not take those for pips.

    A `fine` d12 is one of those that are hard to read: pipped, or with small and heavy numerals.
    """
    shape, cube = solid(kind), kind == "d6"
    values = _number_faces(rng, len(shape.normals))
    rounding = log_uniform(rng, 0.015, 0.15) if cube else log_uniform(rng, 0.005, 0.04)
    ball = rng.uniform(1.33, 1.62) if cube and rng.random() < 0.5 else shape.reach * rng.uniform(0.96, 1.1)
    typeface = stroke_typeface(int(rng.integers(1500)) + UNSEEN_SEEDS * unseen)
    if fonts and rng.random() < 0.6:
        typeface = font_typeface(pick(rng, fonts))
    if fine:
        typeface = emboldened(typeface, int(rng.integers(7)), int(rng.integers(4)))
    if cube and (unseen or rng.random() < 0.97):
        engraver = markings.cube_pips(rng, np.sqrt(ball**2 - 1))
    elif kind == "d12" and rng.random() < (0.4 if fine else 0.25):
        engraver = markings.ring_pips(rng)
    else:
        engraver = markings.numerals(rng, typeface, kind, small=fine)
    logo_value = pick(rng, [1, len(values)]) if logo else None
    tiles = [markings.logo(rng) if value == logo_value else engraver(value) for value in values]

    finish, body = _plastic(rng, unseen)
    ink = _ink(rng, body, pick(rng, [0.2, 0.33, 0.33]))
    inks = np.tile(ink, (len(values), 1))
    if cube and brightness(body) > 0.7 and rng.random() < 0.15:
        inks[np.isin(values, pick(rng, [[1], [1, 4]]))] = colour(0, 0.9, 0.75)
    second = np.clip(body * rng.uniform(0.3, 1.6) + rng.normal(0.03, 0.1, 3), 0, 1).astype(np.float32)
    engraving = engraved(tiles, rng.uniform(0, 1.6 if fine else 1), rng.uniform(1.6, 3.2) if cube else 1.6)
    grain = pattern("felt" if finish == "speckled" else "cloud", int(rng.integers(40)))
    return DieStyle(
        kind, values, engraving, body, inks, rounding, ball, finish, second, grain,
        grain_scale=log_uniform(rng, 12, 60), gloss=log_uniform(rng, 0.05, 1), shininess=log_uniform(rng, 15, 300),
        ink_metal=rng.random() * (rng.random() < 0.3 and not cube), logo_value=logo_value,
    )  # fmt: skip
