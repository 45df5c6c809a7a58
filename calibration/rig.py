"""A rig: one camera over one box, tray or bare floor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from calibration import polygon
from calibration.flatness import ANY_FLOOR, MEASURED_BOX, Flatness
from calibration.floor import FlatDie, Floor, SeenFace
from calibration.lens import Array, Lens
from calibration.limits import RigError
from calibration.pose import BoxPose

# Anticlockwise from the corner at -x, -y. Side i runs from corner i to corner i + 1.
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
SAME_SHAPE = 0.01  # how far two pictures' proportions may differ
LEAN_PER_FOV = 0.2  # a field of view that is a degree out makes a die by the wall seem to lean by this much
USUAL_CLARITY = 0.9

Shape = Literal["box", "tray", "none"]


@dataclass(frozen=True, eq=False)
class Rig:
    """What stays the same from throw to throw. `pose` is where the box stood when it was calibrated.

    `box_mm` is the floor, long side first. `wall_mm` (height) and `rim_mm` (thickness) are 0 when they were not seen.
    `felt` is the floor's colour as BGR. `fov_doubt_deg` is how far out an estimated field of view may be. A `fixed`
    rig has corners set by hand on a box whose edges cannot be followed, so that box must stay where it is.

    A "box" is a measured rectangle. A "tray" has any convex outline, and a `shape` of "none" has the picture's; for
    these, `box_mm` is the rectangle that holds `outline_mm`, and the lens and floor were fitted to `flat_dice`.
    For all three, `flat_dice` correct what is flat in each place, and how far the floor reaches.
    """

    lens: Lens
    box_mm: tuple[float, float]
    die_mm: float
    pose: BoxPose
    wall_mm: float = 0.0
    rim_mm: float = 0.0
    felt: tuple[float, float, float] = (0.0, 0.0, 0.0)
    fov_doubt_deg: float = 0.0
    fixed: bool = False
    shape: Shape = "box"
    outline_mm: Array | None = None
    flare_mm: float = 0.0  # how far the walls lean outward
    clarity: float = USUAL_CLARITY  # how much of the tray's edges showed when it was traced
    tilt_doubt_deg: float = 0.0
    flat_dice: tuple[FlatDie, ...] = ()
    sides_seen: tuple[float, ...] = ()  # how much of each side's foot and rim showed; if empty, each is as the whole
    mirrored: float = 0.0  # the logit that the dice have given so far, for a camera that mirrors its picture

    @cached_property
    def corners(self) -> Array:
        """The floor's corners in box axes, anticlockwise."""
        return CORNERS * self.box_mm if self.outline_mm is None else self.outline_mm

    @cached_property
    def bounds(self) -> Array:
        """The corners, with any side moved outward that a flat die has lain beyond."""
        return polygon.holding(self.corners, self.flat_places, self.die_mm / 2)

    @cached_property
    def flat_places(self) -> Array:
        return np.reshape([die.place for die in self.flat_dice], (-1, 2))

    @property
    def walls_seen(self) -> tuple[float, ...]:
        return self.sides_seen or (self.clarity,) * len(self.corners)

    @property
    def floor(self) -> Floor:
        """The plane, as it is fitted to dice."""
        known = math.radians(self.fov_doubt_deg) / math.sin(math.radians(self.lens.fov_deg))
        return Floor(self.lens.focal / self.lens.size[0], self.pose.up, focal_doubt=known)

    @cached_property
    def flatness(self) -> Flatness:
        leans = self.floor.leans([die.top for die in self.flat_dice])
        return Flatness(self.spots(self.flat_dice), leans, MEASURED_BOX if self.shape == "box" else ANY_FLOOR)

    def spots(self, dice: Sequence[FlatDie]) -> Array:
        """Where dice lie, as `Flatness` measures it."""
        picture_mm = self.pose.translation[2] * self.lens.size[0] / self.lens.focal
        rows = [(die.top.x * picture_mm, -die.top.y * picture_mm, *die.place) for die in dice]
        return np.asarray(np.reshape(rows, (-1, 4)) * 2 / min(self.box_mm[0], picture_mm))

    def flat_at(self, dice: Sequence[FlatDie]) -> tuple[Array, Array]:
        """How a flat die leans from the plane where each of these lies, and the standard error of that, in radians."""
        leans, doubts = self.flatness.at(self.spots(dice))
        return leans, np.hypot(doubts, math.radians(self.lean_doubt_deg))

    @property
    def lean_doubt_deg(self) -> float:
        """How far a flat die may seem to lean because the rig is wrong: one standard error."""
        return LEAN_PER_FOV * self.fov_doubt_deg if self.shape == "box" else self.tilt_doubt_deg

    def to_pixels(self, points: ArrayLike, pose: BoxPose, height_mm: float = 0.0) -> Array:
        """The pixels that show box points: (..., 3), or (..., 2) at a height over the floor."""
        points = np.asarray(points, float)
        if points.shape[-1] == 2:
            points = np.concatenate([points, np.full_like(points[..., :1], height_mm)], axis=-1)
        return self.lens.project(pose.to_camera(points))

    def to_box(self, pixels: ArrayLike, pose: BoxPose, height_mm: float = 0.0) -> Array:
        """The box x and y (..., 2) of what pixels (..., 2) show, if it lies at this height over the floor."""
        rays, camera = self.lens.rays(pixels) @ pose.rotation, pose.camera_mm
        return np.asarray(camera[:2] + rays[..., :2] * (height_mm - camera[2]) / np.minimum(rays[..., 2:], -1e-6))

    def places(self, tops: Sequence[SeenFace], pose: BoxPose) -> Array:
        """The box x and y (n, 2) of the dice with these top faces."""
        straight = np.reshape([(top.x, top.y) for top in tops], (-1, 2)) * self.lens.size[0] / self.lens.focal
        return self.to_box(self.lens.bend(straight), pose, self.die_mm / 2)

    def inside_mm(self, points: ArrayLike) -> Array:
        """How far box points (..., 2) are inside the nearest wall; below 0 when outside."""
        return polygon.inside(self.bounds, np.asarray(points, float)[..., :2])

    def outline(self, pose: BoxPose, height_mm: float = 0.0, grow_mm: float = 0.0, steps: int = 1) -> Array:
        """The floor's outline in pixels, raised and grown if wanted. More `steps` a side follow the lens's bend."""
        corners = polygon.grown(self.corners, grow_mm)
        along = np.arange(steps)[:, None] / steps
        points = corners[:, None] + along * (np.roll(corners, -1, axis=0) - corners)[:, None]
        return self.to_pixels(points.reshape(-1, 2), pose, height_mm)

    def die_pixels(self, pose: BoxPose, at_mm: tuple[float, float] = (0.0, 0.0)) -> float:
        """A die's width in pixels where it lies on the floor."""
        return float(self.lens.focal * self.die_mm / pose.to_camera((*at_mm, self.die_mm / 2))[2])

    def in_view(self, pose: BoxPose) -> float:
        """The share of the floor that the picture shows."""
        grid = (np.indices((21, 21)).reshape(2, -1).T - 10) / 20.5 * self.box_mm
        return float(self.lens.shows(self.to_pixels(grid[self.inside_mm(grid) > 0], pose)).mean())

    def resized(self, size: tuple[int, int]) -> "Rig":
        """The rig for pictures that the caller has itself scaled to `size`, such as a camera's small stream."""
        return replace(self, lens=self.lens.resized(size))

    def check(self, image: Array) -> None:
        """Refuses a picture of another shape, which cannot show the same view."""
        size = (image.shape[1], image.shape[0])
        if abs(size[0] * self.lens.size[1] / (size[1] * self.lens.size[0]) - 1) > SAME_SHAPE:
            raise RigError(
                "the rig is for another camera: it was made from {}x{} pictures and this one is {}x{}; "
                "calibrate again with this camera".format(*self.lens.size, *size)
            )

    def suited(self, image: Array) -> "Rig":
        """The rig for this picture, which may be the same view at another size."""
        self.check(image)
        size = (image.shape[1], image.shape[0])
        return self if size == self.lens.size else _resized(self, size)

    def save(self, path: Path | str) -> None:
        """Writes the rig. Even across a power cut the file holds the old rig or the new one, whole."""
        from calibration.rig_file import write  # which loads pydantic

        write(self, Path(path))

    @classmethod
    def load(cls, path: Path | str) -> "Rig":
        from calibration.rig_file import read

        return read(Path(path))


_resized = lru_cache(maxsize=4)(Rig.resized)
