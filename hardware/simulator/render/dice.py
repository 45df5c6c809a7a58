"""Draws dice and their shadows by casting a ray through each pixel."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from hardware.simulator.render.arrays import Array, ramp, sample, unit
from hardware.simulator.render.box import Box
from hardware.simulator.render.light import Light
from hardware.simulator.render.markings import FACE_RADIUS, TILE
from hardware.simulator.render.poses import Die
from hardware.simulator.render.styles import DieStyle
from hardware.simulator.render.tabletop import box_mask, darken
from hardware.simulator.render.view import View

Slices = tuple[slice, slice]


@dataclass(frozen=True)
class _Hits:
    """Where rays meet a die, in the die's own axes; each array has a column for each hit."""

    index: Array
    rays: Array
    points: Array
    normals: Array


def _trace(style: DieStyle, eye: Array, rays: Array) -> _Hits:
    """Meet the sharp polyhedron, then walk on to the rounded surface: a soft maximum of its planes and a ball."""
    planes, soft = style.solid.normals.astype(np.float32), np.float32(style.rounding)
    start = eye[:, None] - rays * (eye @ rays)
    toward, clearance = planes @ rays, planes @ start - 1
    crossing = -clearance / (toward + np.float32(1e-9))
    enters = (crossing - (toward >= 0) * np.float32(1e9)).max(0)
    index = np.flatnonzero(enters < (crossing + (toward < 0) * np.float32(1e9)).min(0))
    rays, points = rays.take(index, 1), (start + rays * enters).take(index, 1)
    for _ in range(3):
        radius = np.sqrt((points * points).sum(0))
        heights = np.vstack([planes @ points - 1, radius - np.float32(style.ball)])
        highest = heights.max(0)
        weights = np.exp(np.maximum((heights - highest) / soft, -30))
        total = weights.sum(0)
        normals = (planes.T @ weights[:-1] + points * (weights[-1] / radius)) / total
        gap = highest + soft * np.log(total)
        points = points + rays * (gap / np.maximum(-(normals * rays).sum(0), 0.1))
    met = np.flatnonzero(gap < 0.02)
    return _Hits(index[met], rays.take(met, 1), points.take(met, 1), unit(normals.take(met, 1), 0))


def _engraving(style: DieStyle, points: Array) -> tuple[Array, Array, Array]:
    """The face under each point, the ink there, and how the engraving bends the surface."""
    shape = style.solid
    face = (points.T @ shape.normals.T.astype(np.float32)).argmax(1)
    frames = np.c_[shape.centres, shape.toward_corner, np.cross(shape.toward_corner, shape.normals)]
    centre, across, down = frames.T.astype(np.float32).take(face, 1).reshape(3, 3, -1)
    offset = (points - centre) * (FACE_RADIUS / shape.face_radius)
    x, y = (np.clip((offset * axis).sum(0) + (TILE - 1) / 2, 0, TILE - 1) for axis in (across, down))
    ink, slope_x, slope_y = sample(style.engraving, x + face * TILE, y)
    return face, ink, across * slope_x + down * slope_y


def _plastic(style: DieStyle, hits: _Hits, lamp: Array, beneath: Array) -> Array:
    """The colour of the body, under the ink."""
    body = style.body[:, None]
    if style.second is None or style.grain is None or style.finish in ("plain", "metal"):
        return body
    x, y, z = hits.points * style.grain_scale
    grain = sample(style.grain, 128 + x + 0.6 * z, 128 + y - 0.7 * z)[0]
    if style.finish != "clear":
        share = ramp(grain, 0.5, 1.1) if style.finish == "speckled" else ramp(grain, -1.2, 1.5)
        mixed: Array = body + (style.second[:, None] - body) * share
        return mixed
    planes = style.solid.normals.astype(np.float32)
    bent = unit(hits.rays - 0.6 * hits.normals, 0)
    depth = ((1 - planes @ hits.points) / np.maximum(planes @ bent, 1e-3) + 9 * (planes @ bent < 0.01)).min(0)
    far_face, far_ink, _ = _engraving(style, hits.points + bent * depth)
    facets = 0.9 + 0.3 * np.sin(planes @ lamp * 5).take(far_face) + 0.08 * grain
    clearness = min(1, style.grain_scale / 40)
    through = (body * (0.65 + 0.5 * beneath[:, None]) + 0.1 * beneath[:, None]) * facets
    through = through + (style.inks[0, :, None] * (0.3 + 0.7 * body) - through) * (0.4 * far_ink)
    seen: Array = body + (through - body) * clearness
    return seen


def _unshaded(points: Array, others: Sequence[Die], light: Light) -> Array:
    """How much of the lamp is seen past other dice, taken as balls."""
    lamp, seen = light.direction.astype(np.float32), np.ones(points.shape[1], np.float32)
    for other in others:
        offset = other.position.astype(np.float32)[:, None] - points
        beside = offset - lamp[:, None] * np.maximum(lamp @ offset, 0)
        seen *= ramp(np.sqrt((beside * beside).sum(0)), other.size_mm * 0.45, other.size_mm * (0.62 + light.softness))
    return seen


def _open_sky(points: Array, normals: Array, others: Sequence[Die]) -> Array:
    """How much of the room's light reaches a surface past other dice, taken as balls."""
    sky = np.ones(points.shape[1], np.float32)
    for other in others:
        offset = other.position.astype(np.float32)[:, None] - points
        square = (offset * offset).sum(0)
        blocked = np.maximum((offset * normals).sum(0), 0) * float(other.size_mm**2 * 0.3) / (square * np.sqrt(square))
        sky *= 1 - np.minimum(blocked, 1) * float(0.9 - 0.6 * other.style.body.mean())
    return sky


def _streak(die: Die, hits: _Hits, normals: Array, light: Light) -> Array:
    """A strip light's reflection: along rounded edges, and across a top face, which is never quite flat."""
    along, across = (np.array([light.fill[:2], light.fill[1::-1] * (1, -1)]) @ die.rotation[:2]).astype(np.float32)
    length = float(np.hypot(*light.fill[:2])) + 1e-6
    x, y = along @ hits.points / length, across @ hits.points / length
    shift, bow, reach, width = np.sin(die.rotation[0] @ np.arange(1, 13).reshape(3, 4) * 9).tolist()
    off = (y - 0.7 * shift - 0.6 * bow * x * x + 0.5 * (across @ normals)) / (0.075 + 0.045 * width)
    upward = die.rotation[2].astype(np.float32) @ hits.normals
    face = np.exp(-np.minimum(off * off + (x / (0.75 + 0.4 * reach)) ** 4, 30)) * (upward > 0.9)
    streak: Array = (
        face + 0.6 * np.exp(-np.minimum(((upward - 0.88) / 0.05) ** 2, 30)) * (x * bow > -0.2)
    ) * light.tube
    return streak


def _shade(die: Die, hits: _Hits, light: Light, unshaded: Array, sky: Array, beneath: Array) -> Array:
    style = die.style
    lamp, fill, up = (np.array([light.direction, light.fill, (0, 0, 1)]) @ die.rotation).astype(np.float32)
    face, ink, bend = _engraving(style, hits.points)
    normals = unit(hits.normals + bend, 0)
    facing = -(normals * hits.rays).sum(0)
    mirrored = hits.rays + 2 * facing * normals
    inks = style.inks.T.take(face, 1)
    if style.ink_metal:
        inks = inks * (1 + style.ink_metal * (0.45 * np.sin(5 * (lamp @ mirrored) + 3 * (fill @ mirrored)) - 0.1))
    plastic = _plastic(style, hits, lamp, beneath)
    albedo = plastic + (inks - plastic) * ink
    upward = up @ normals
    direct = np.maximum(lamp @ normals, 0) * unshaded * float((1 - light.ambient) / max(light.direction[2], 0.7))
    room = light.ambient * (0.5 + 0.35 * upward + 0.2 * np.maximum(fill @ normals, 0))
    lit = direct + room * sky + (beneath * beneath)[:, None] * (0.22 * (1 - upward)) + 0.02
    if style.finish == "metal":
        lit = lit * (0.65 + 0.45 * np.sin(3 * (fill @ mirrored) + 2 * (lamp @ mirrored)) * (1 - ink))
    sharpness = float(1 / (1 / style.shininess + light.softness**2 / 8))
    glints = np.exp(np.maximum(sharpness * (np.array([lamp, fill]) @ mirrored - 1), -30))
    sheen = 0.06 * (1 - np.minimum(abs(facing), 1)) ** 3 + 0.015 * ramp(fill @ mirrored, 0, 0.8)
    shine = style.gloss * ((glints[0] * unshaded + 0.4 * glints[1]) * (0.2 + 0.8 * ramp(-facing, -1, -0.8)) + sheen)
    if light.tube:
        shine = shine + style.gloss * _streak(die, hits, normals, light)
    shaded: Array = np.sqrt(np.maximum(albedo * albedo * lit + shine, 0)) * 255
    return shaded


def _window(pixels: Array, margin: float, view: View) -> Slices | None:
    left, top = np.maximum(pixels.min(0) - margin, 0).astype(int)
    right, bottom = np.minimum(pixels.max(0) + margin + 1, view.size).astype(int)
    return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None


def _draw_shadow(image: Array, view: View, die: Die, light: Light) -> None:
    corners, size = die.corners, die.size_mm * view.pixels_per_mm(die.position)
    cast = view.project(corners - light.direction * corners[:, 2:] / light.direction[2])
    foot = view.project(corners * (1, 1, 0))
    blur = size * (0.02 + light.softness / 2)
    if not (window := _window(np.r_[cast, foot], 2 * max(blur, size * 0.12), view)):
        return
    patch, shrink = image[window], min(1, 24 / size)
    shape = max(2, round(patch.shape[0] * shrink)), max(2, round(patch.shape[1] * shrink))

    def blurred(outline: Array, sigma: float) -> Array:
        points = (outline - (window[1].start, window[0].start) + 0.5) * shape[::-1] / patch.shape[1::-1] - 0.5
        mask = np.zeros(shape, np.uint8)
        cv2.fillConvexPoly(mask, cv2.convexHull((points * 16).astype(np.int32)), (255,), cv2.LINE_8, 4)
        return cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), sigma * shrink)

    contact = 0.6 * min(1, die.size_mm / die.position[2] / 2)
    darken(patch, light.on_level(1 - blurred(cast, blur)) * (1 - contact * blurred(foot, size * 0.12)))


def _draw_die(image: Array, view: View, die: Die, others: Sequence[Die], light: Light, box: Box | None) -> None:
    size = die.size_mm * view.pixels_per_mm(die.position)
    if not (window := _window(view.project(die.corners), 2 + size * 0.04, view)):
        return
    patch = image[window]
    height, width = patch.shape[:2]
    samples = 3 if size < 14 else 2 if size < 30 else 1
    rows, columns = ((np.arange(span.start * samples, span.stop * samples) + 0.5) / samples - 0.5 for span in window)
    to_die = die.rotation.T.astype(np.float32)
    eye = to_die @ ((view.position - die.position) * 2 / die.size_mm).astype(np.float32)
    hits = _trace(die.style, eye, to_die @ view.rays(columns, rows))
    if not hits.index.size:
        return
    points = to_die.T @ hits.points * float(die.size_mm / 2) + die.position.astype(np.float32)[:, None]
    near = [other for other in others if other is not die and cv2.norm(other.position - die.position) < 2 * die.size_mm]
    unshaded = _unshaded(points, near, light) * (box.unshaded(points, light) if box else 1)
    sky = _open_sky(points, to_die.T @ hits.normals, near)
    beneath = np.array(cv2.mean(patch)[:3], np.float32) / 255
    layer = np.zeros((len(rows) * len(columns), 4), np.float32)
    layer[hits.index, :3] = np.minimum(_shade(die, hits, light, unshaded, sky, beneath), 255).T
    layer[hits.index, 3] = 1
    sprite = cv2.resize(layer.reshape(len(rows), -1, 4), (width, height), interpolation=cv2.INTER_AREA)
    if samples == 1:
        sprite = cv2.GaussianBlur(sprite, (3, 3), 0.5)
    patch[:] = np.minimum(patch * (1 - sprite[..., 3:]) + sprite[..., :3] + 0.5, 255)


def draw_dice(image: Array, view: View, dice: Sequence[Die], light: Light, box: Box | None = None) -> None:
    """Paint dice into a picture of the tabletop. The box shades those inside it, and hides those behind its walls."""
    far_first = sorted(dice, key=lambda die: -cv2.norm(die.position - view.position))
    behind = [die for die in far_first if box and die.position[2] < box.wall_mm and not box.holds(die.position)]
    if box and behind:
        before = image.copy()
        draw_dice(image, view, behind, light)
        cv2.copyTo(before, box_mask(view, box), image)
    in_front = [die for die in far_first if die not in behind]
    for die in in_front:
        _draw_shadow(image, view, die, light)
    for die in in_front:
        _draw_die(image, view, die, in_front, light, box)
