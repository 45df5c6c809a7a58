"""Dice that are less usual and harder to read: glitter, two-tone, ornate, numeral d6s and casino dice."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from hardware.simulator.render import markings
from hardware.simulator.render.arrays import Array, Rng, log_uniform, pick
from hardware.simulator.render.glyphs import emboldened, font_typeface, stroke_typeface
from hardware.simulator.render.markings import TILE, Engraver
from hardware.simulator.render.styles import DieStyle, engraved, random_style
from hardware.simulator.render.textures import any_colour, colour, pattern

ODDITIES = {"d6": ("numerals", "numerals", "casino", "two-tone", "two-tone"), "d12": ("glitter", "two-tone", "ornate")}


def odd_style(rng: Rng, kind: str, fonts: Sequence[Path] = (), oddity: str = "") -> DieStyle:
    """A d6 or d12. A numeral d6 is often odd in its plastic too."""
    style, oddity = random_style(rng, kind, fonts=fonts), oddity or pick(rng, ODDITIES[kind])
    if oddity == "numerals":
        style, oddity = _numeral_cube(rng, style, fonts), pick(rng, ["", "two-tone", "two-tone", "glitter", "ornate"])
    changes = {"casino": _casino, "glitter": _glitter, "two-tone": _two_tone, "ornate": _ornate}
    return changes[oddity](rng, style) if oddity else style


def rearranged(rng: Rng, style: DieStyle) -> DieStyle:
    """The die from another mould: each mark points to any corner, and now and then any faces are opposite."""
    faces, corners = len(style.values), 4 if style.kind == "d6" else 5
    order = rng.permutation(faces) if rng.random() < 0.12 else np.arange(faces)
    tiles = [_spun(tile, 360 * rng.integers(corners) / corners) for tile in np.hsplit(style.engraving, faces)]
    return replace(
        style, values=tuple(style.values[face] for face in order), inks=style.inks[order],
        engraving=np.hstack([tiles[face] for face in order]),
        grain=None if style.grain is None else np.roll(style.grain, rng.integers(-40, 40, 2), (0, 1)),
    )  # fmt: skip


def _spun(tile: Array, degrees: float) -> Array:
    warp = cv2.getRotationMatrix2D(((TILE - 1) / 2,) * 2, degrees, 1)
    spun = cv2.warpAffine(tile, warp, (TILE, TILE), flags=cv2.INTER_CUBIC)
    return np.dstack([spun[..., 0].clip(0, 1), cv2.transform(spun[..., 1:], warp[:, :2])])


def worn(rng: Rng, style: DieStyle) -> DieStyle:
    """With its ink rubbed thin in patches."""
    ink, *slopes = cv2.split(style.engraving)
    patches = cv2.resize(rng.random((8, 8 * len(style.values)), np.float32), ink.shape[::-1])
    return replace(style, engraving=cv2.merge([ink * (1 - rng.uniform(0.2, 0.8) * patches), *slopes]))


def _marked(rng: Rng, style: DieStyle, engraver: Engraver, depth: float) -> Array:
    return engraved([engraver(value) for value in style.values], rng.uniform(0, depth))


def _numeral_cube(rng: Rng, style: DieStyle, fonts: Sequence[Path]) -> DieStyle:
    typeface = font_typeface(pick(rng, fonts)) if fonts and rng.random() < 0.6 else stroke_typeface(rng.integers(1500))
    engraver = markings.numerals(rng, emboldened(typeface, *rng.integers(4, size=2).tolist()), "d6")
    engraving, ball = _marked(rng, style, engraver, 1), pick(rng, [style.ball, 1.7, 1.7])
    return replace(style, engraving=engraving, ball=ball, inks=style.inks[[style.values.index(2)] * 6])


def _casino(rng: Rng, style: DieStyle) -> DieStyle:
    """Clear and sharp-edged, with large flush pips, and print on the faces that have room for it."""
    pips, faint = markings.cube_pips(rng, 2, (0.56, 0.72), (0.21, 0.3)), rng.uniform(0.35, 0.9) * (rng.random() < 0.8)

    def engraver(value: int) -> Array:
        return np.asarray(np.maximum(pips(value), faint * markings.small_print(rng, value)))

    body = colour(pick(rng, [0, 0, 0.6, rng.random()]), rng.uniform(0.8, 1), rng.uniform(0.2, 0.9))
    mirrored = rng.random() < 0.3  # its inner walls show as dark and bright patches
    return replace(
        style, engraving=_marked(rng, style, engraver, 0.1), body=body, inks=np.full((6, 3), 0.95, np.float32),
        rounding=log_uniform(rng, 0.008, 0.03), ball=1.8, gloss=1, finish="marbled" if mirrored else "clear",
        second=body * 0.15, grain=pattern("patches", int(rng.integers(40))), grain_scale=rng.uniform(25, 60),
    )  # fmt: skip


def _glitter(rng: Rng, style: DieStyle) -> DieStyle:
    flakes = pattern("felt", int(rng.integers(40))) * rng.uniform(0.3, 0.55)
    sparkle = pick(rng, [style.inks[0], colour(rng.uniform(0.08, 0.16), rng.uniform(0, 0.9), 1)])
    return replace(style, finish="speckled", second=sparkle, grain=flakes, grain_scale=rng.uniform(35, 90))


def _two_tone(rng: Rng, style: DieStyle) -> DieStyle:
    """Swirls of a second plastic, or of pearl, which the ink must still stand out from."""
    second = style.inks[0]
    while abs(second - style.inks[0]).max() < 0.35:
        second = pick(rng, [any_colour(rng), style.body * 0.2, np.minimum(style.body * 1.6 + 0.15, 1)])
    grain = pattern(pick(rng, ["cloud", "wood"]), int(rng.integers(40))) * rng.uniform(0.8, 2)
    return replace(style, finish="marbled", second=second, grain=grain, grain_scale=log_uniform(rng, 8, 45))


def _ornate(rng: Rng, style: DieStyle) -> DieStyle:
    border = markings.border(rng, 4 if style.kind == "d6" else 5) * rng.uniform(0.4, 1)
    tiles = np.hsplit(cv2.split(style.engraving)[0], len(style.values))
    return replace(style, engraving=engraved([np.maximum(tile, border) for tile in tiles], rng.random()))
