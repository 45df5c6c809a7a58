"""The box's edges: where they should be in a picture, and where they are.

Seen from above, each of the four sides shows up to three edges: the foot of the wall (the floor's edge), and the
inner and outer edges of the rim. Arrays here are indexed by edge, then side, then place along the side.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.lens import Array
from calibration.pose import BoxPose
from calibration.rig import Rig

FLOOR, INNER, OUTER = range(3)
OUTWARD = np.array([(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)])
ALONG = np.roll(OUTWARD, -1, axis=0)
SPAN = 0.9  # the share of a side that is looked at: corners may be rounded
FAINTEST = 2.0  # grey levels; a smaller step is not an edge


@dataclass(frozen=True)
class EdgePoints:
    """Points of a picture taken to lie on edges of the box, each with its edge, its side and a weight up to 1."""

    pixels: Array
    edge: Array
    side: Array
    weight: Array


def half_widths(rig: Rig) -> Array:
    """How far each side is from the middle of the floor."""
    long, short = rig.box_mm
    return np.array([short / 2, long / 2, short / 2, long / 2])


def edge_shapes(rig: Rig) -> tuple[Array, Array]:
    """Each edge's distance outside the floor, and its height."""
    return np.array([0, 0, rig.rim_mm]), np.array([0, rig.wall_mm, rig.wall_mm])


def grain_mm(rig: Rig, pose: BoxPose) -> float:
    """The unit in which edges are searched for: 1 mm of a 305 mm box, but never under two pixels."""
    return max(rig.box_mm[0] / 305, 2 * float(pose.translation[2]) / rig.lens.focal)


def apparent_offsets(rig: Rig, pose: BoxPose) -> tuple[Array, Array]:
    """How far outside the floor each edge seems to lie (3, 4), and whether it can be seen."""
    camera, (grow, height) = pose.camera_mm, edge_shapes(rig)
    from_camera = half_widths(rig) - OUTWARD @ camera[:2]
    offsets = (from_camera + grow[:, None]) * (camera[2] / (camera[2] - height))[:, None] - from_camera
    visible = np.repeat([[True], [rig.wall_mm > 0], [rig.rim_mm > 0]], 4, axis=1)
    if rig.wall_mm > 0:  # a wall hides its own foot from a camera that is behind it, or nearly so
        visible[FLOOR] = offsets[INNER] > 0.8 * grain_mm(rig, pose)
    return offsets, visible


def cross_sides(rig: Rig, pose: BoxPose, offsets: Array, count: int, span: float = SPAN) -> tuple[Array, Array]:
    """Pixels (..., 4, count, 2) along lines `offsets` (..., 4) outside the floor, and their change per mm outward."""
    camera, half = pose.camera_mm, half_widths(rig)
    along = (np.arange(count) * 2 + 1 - count) * (span / count) * half[[1, 2, 3, 0], None]
    points = ((half + offsets)[..., None] * OUTWARD)[..., None, :] + along[..., None] * ALONG[:, None]
    rays = (np.stack([points, points + OUTWARD[:, None]]) - camera[:2]) @ pose.rotation.T[:2] - camera[2] * pose.up
    pixels, further = rig.lens.project(rays)
    return pixels, further - pixels


def colours_at(image: Array, x: Array, y: Array) -> Array:
    """The picture's colours (..., 3) at places given as two arrays of one shape."""
    maps = (axis.astype(np.float32, copy=False).reshape(-1, x.shape[-1]) for axis in (x, y))
    colours = cv2.remap(image, next(maps), next(maps), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(colours).reshape(*x.shape, 3)


def scan(image: Array, pixels: Array, outward: Array, steps_mm: Array, merge: int) -> Array:
    """Colours (..., count / merge, steps, 3) across the lines of `cross_sides`, neighbouring scans averaged."""
    rows = np.stack([pixels, outward], axis=-1).astype(np.float32)
    ramp = np.stack([np.ones_like(steps_mm), steps_mm]).astype(np.float32)
    colours = colours_at(image, rows[..., 0, :].reshape(-1, 2) @ ramp, rows[..., 1, :].reshape(-1, 2) @ ramp)
    merged = cv2.resize(
        colours.astype(np.float32), (len(steps_mm), len(colours) // merge), interpolation=cv2.INTER_AREA
    )
    return np.asarray(merged).reshape(*pixels.shape[:-2], -1, len(steps_mm), 3)


def snap(image: Array, rig: Rig, pose: BoxPose, reach: float = 2.0, places: int = 12, merge: int = 3) -> EdgePoints:
    """Finds each visible edge, to a fraction of a pixel, within `reach` grains of where it should be.

    There is a mark for every place that the picture shows. Its weight is 0 where no edge was found.
    """
    offsets, visible = apparent_offsets(rig, pose)
    step = grain_mm(rig, pose) * 0.4
    steps = np.arange(-round(reach / 0.4) - 2, round(reach / 0.4) + 3) * step
    pixels, outward = cross_sides(rig, pose, offsets, places * merge)
    colours = scan(image, pixels, outward, steps, merge)[visible]
    pixels, outward = (array[visible].reshape(-1, places, merge, 2).sum(axis=2) / merge for array in (pixels, outward))
    edge, side = np.nonzero(visible)
    shown = rig.lens.shows(pixels, margin=4)

    # An edge may claim only the steps that are nearer to it than to its neighbours.
    rise, steps = colours[:, :, 2:] - colours[:, :, :-2], steps[1:-1]
    others = np.where(visible, offsets, np.inf).T[side] - offsets[edge, side, None]
    own = np.abs(steps) <= np.abs(steps - others[..., None]).min(axis=1) + step / 2
    # Its change of colour is much the same all along, which tells it from noise, dice and fingers.
    usual = np.einsum("lpsc,lp->lsc", rise, shown.astype(np.float32))
    usual = usual[np.arange(len(edge)), ((usual**2).sum(axis=-1) * own).argmax(axis=1)]
    usual /= np.linalg.norm(usual, axis=-1, keepdims=True) + 1e-6
    response = (rise.reshape(len(edge), -1, 3) @ usual[..., None]).reshape(rise.shape[:-1])

    best = (response[..., 1:-1] * own[:, None, 1:-1]).argmax(axis=-1)
    before, peak, after = np.moveaxis(np.take_along_axis(response, best[..., None] + np.arange(3), axis=-1), -1, 0)
    found = (peak > FAINTEST) & (peak >= before) & (peak >= after)
    across = steps[best + 1] + found * step * (after - before) / (2 * np.maximum(2 * peak - before - after, 1e-3))
    weight = found * peak**2 / (peak**2 + (3 * FAINTEST) ** 2)
    line = np.nonzero(shown)[0]
    return EdgePoints((pixels + across[..., None] * outward)[shown], edge[line], side[line], weight[shown])


def floor_colour(image: Array, rig: Rig, pose: BoxPose) -> Array:
    """The floor's middling colour, which dice and a hand do not sway."""
    grid = (np.indices((7, 7)).reshape(2, -1).T - 3) / 8 * rig.box_mm
    pixels = rig.to_pixels(grid, pose)
    pixels = pixels[shown] if (shown := rig.lens.shows(pixels)).any() else pixels
    return np.asarray(np.sort(colours_at(image, pixels[:, 0], pixels[:, 1]), axis=0)[len(pixels) // 2], np.float32)


def unlike_felt(colours: Array, felt: Array, darkest: float = 0.4, brightest: float = 1.15) -> Array:
    """From 0, for colours (..., 3) that the felt could have in shadow or in light, to 1 for any other material."""
    power = float(felt @ felt) + 1
    flat = colours.reshape(-1, 3)
    along = flat @ felt
    light = np.clip(along / power, darkest, brightest)
    apart = np.maximum((flat * flat) @ np.ones(3, np.float32) - 2 * light * along + light**2 * power, 0)
    return np.asarray(apart / (apart + 0.012 * power * light**2 + 25)).reshape(colours.shape[:-1])


def steepness(profiles: Array) -> Array:
    """How sharply colour profiles (..., steps, 3) change at each step, in grey levels. Soft shadows count little."""
    kernel = np.array([[0.25, 0, 0, -1, 0, 1, 0, 0, -0.25]], np.float32)  # gives 0 on an even slope
    rows = np.ascontiguousarray(profiles, np.float32).reshape(-1, *profiles.shape[-2:])
    sharp = cv2.filter2D(rows, -1, kernel, borderType=cv2.BORDER_REPLICATE)
    plain = cv2.filter2D(rows, -1, np.array([[-1, 0, 1]], np.float32), borderType=cv2.BORDER_REPLICATE)
    agreed = np.minimum(sharp * plain, plain * plain).reshape(-1, 3) @ np.ones(3, np.float32)
    return np.asarray(np.sqrt(np.maximum(agreed, 0))).reshape(profiles.shape[:-1])
