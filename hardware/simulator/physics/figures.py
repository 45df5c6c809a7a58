"""Draws hands and the cup: far parts first, each capsule as ever narrower and brighter strokes."""

from collections.abc import Callable, Sequence
from functools import partial

import cv2
import numpy as np

from hardware.simulator.physics.cup import Cup
from hardware.simulator.physics.hand import Hand
from hardware.simulator.render import Die, Light, View
from hardware.simulator.render.arrays import Array, unit

Drawing = tuple[float, Callable[[Array], object]]  # a distance from the camera, and what to draw there
SHIFT = 3  # bits of sub-pixel position
BAND_WIDTHS, BAND_SHADES = np.array([1, 0.76, 0.42]), np.array([1, 0.4, 0])  # from a capsule's edge to its ridge


def figure_layer(view: View, light: Light, hands: Sequence[Hand], cups: Sequence[Cup], dice: Sequence[Die]) -> Array:
    """The hands and cups as premultiplied BGRA, with holes for those of the dice that are in front of them."""
    strokes = [stroke for hand in hands for stroke in _hand_strokes(view, light, hand)]
    strokes += [stroke for cup in cups for stroke in _cup_strokes(view, light, cup)]
    strokes += [(_distance(view, die.position), partial(_fill, view, die.corners, (0, 0, 0, 0))) for die in dice]
    layer = np.zeros((*view.size[::-1], 4), np.uint8)
    for _, draw in sorted(strokes, key=lambda stroke: -stroke[0]):
        draw(layer)
    return layer


def shadow_mask(view: View, light: Light, hands: Sequence[Hand], cups: Sequence[Cup]) -> Array:
    """255 where they keep the lamp off the floor."""
    mask, scale = np.zeros(view.size[::-1], np.uint8), view.pixels_per_mm(np.zeros(3))

    def cast(points: Array) -> Array:
        on_floor: Array = points - light.direction * points[..., 2:] / light.direction[2]
        return on_floor

    for hand in hands:
        for limb, ends in zip(hand.limbs, _by_limb(hand, _pixels(view, cast(hand.capsules))), strict=True):
            cv2.polylines(mask, ends, False, (255,), max(1, round(2 * limb.radius * scale)), cv2.LINE_8, SHIFT)
    for cup in cups:
        _fill(view, cast(cup.rings.reshape(-1, 3)), (255,), mask)
    height = (hands or cups)[-1].at[2] + 20
    blur = 1 + round(2 * light.softness * height * scale)
    return cv2.blur(mask, (blur, blur))


def _distance(view: View, point: Array) -> float:
    return float((point - view.position) @ view.rotation[2])


def _pixels(view: View, points: Array) -> Array:
    return np.asarray((np.clip(view.project(points), -4000, 4000) * (1 << SHIFT)).astype(np.int32))


def _fill(view: View, points: Array, colour: tuple[float, ...], layer: Array) -> None:
    cv2.fillConvexPoly(layer, cv2.convexHull(_pixels(view, points)), colour, cv2.LINE_8, SHIFT)


def _by_limb(hand: Hand, capsules: Array) -> list[list[Array]]:
    rest = iter(capsules)
    return [[next(rest) for _ in range(len(limb.ends))] for limb in hand.limbs]


def _hand_strokes(view: View, light: Light, hand: Hand) -> list[Drawing]:
    sizes = [len(limb.ends) for limb in hand.limbs]
    firsts, radii = np.cumsum([0, *sizes[:-1]]), np.array([limb.radius for limb in hand.limbs])
    distances = (hand.capsules[firsts] - view.position) @ view.rotation[2]
    radii_px = radii * view.focal / np.maximum(distances.max(1) - radii, 100)
    toward_lamp = (view.rotation @ light.direction)[:2] * (1 << SHIFT)
    offsets = np.outer(1 - BAND_WIDTHS, radii_px.repeat(sizes))[..., None, None] * toward_lamp
    bands = _pixels(view, hand.capsules) + offsets.astype(np.int32)
    widths = np.maximum(np.outer(2 * radii_px, BAND_WIDTHS).round(), 1).astype(int).tolist()
    shades = np.full((len(sizes), len(BAND_WIDTHS), 4), 255.0)
    shades[..., :3] *= np.array([[limb.colour] for limb in hand.limbs]) * (1 - hand.build.relief * BAND_SHADES[:, None])
    limbs = zip((distances.mean(1) - radii / 2).tolist(), firsts, sizes, widths, shades.tolist(), strict=True)
    return [(far, partial(_draw_limb, bands[:, at : at + size], width, shade)) for far, at, size, width, shade in limbs]


def _draw_limb(bands: Array, widths: list[int], shades: list[list[float]], layer: Array) -> None:
    for lines, width, shade in zip(bands, widths, shades, strict=True):
        cv2.polylines(layer, lines, False, shade, width, cv2.LINE_8, SHIFT)


def _cup_strokes(view: View, light: Light, cup: Cup) -> list[Drawing]:
    """What is seen of its inside lies behind any dice in it, and its outside in front."""
    centre, strokes = _distance(view, cup.at), list[Drawing]()
    faces = [cup.rings[0], *(cup.rings[:, [side - 1, side]].reshape(4, 3) for side in range(cup.staves))]
    for corners in faces:
        normal = unit(corners.mean(0) - cup.at)
        outer = normal @ (view.position - corners[0]) > 0
        lit = 0.6 + 0.4 * max(0, float(normal @ light.direction) * (1 if outer else -1))
        colour = (cup.outside if outer else cup.inside * 0.7) * 255 * lit
        distance = centre - cup.radius * 0.8 if outer else centre + cup.length / 2
        strokes.append((distance, partial(_fill, view, corners, (*colour.tolist(), 255))))
    return strokes
