"""A rig: one camera over one box, and its file."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.lens import Array, Lens
from calibration.limits import RigError
from calibration.pose import BoxPose

# Anticlockwise from the corner at -x, -y. Side i runs from corner i to corner i + 1.
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


@dataclass(frozen=True, eq=False)
class Rig:
    """What stays the same from throw to throw. `pose` is where the box stood when it was calibrated.

    `box_mm` is the floor, long side first. `wall_mm` (height) and `rim_mm` (thickness) are 0 when they were not seen.
    `felt` is the floor's colour as BGR. `fov_doubt_deg` is how far out an estimated field of view may be. A `fixed`
    rig has corners set by hand on a box whose edges cannot be followed, so that box must stay where it is.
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

    def inside_mm(self, points: ArrayLike) -> Array:
        """How far box points (..., 2) are inside the nearest wall; below 0 when outside."""
        return np.asarray((np.array(self.box_mm) / 2 - np.abs(np.asarray(points, float)[..., :2])).min(axis=-1))

    def outline(self, pose: BoxPose, height_mm: float = 0.0, grow_mm: float = 0.0, steps: int = 1) -> Array:
        """The floor's outline in pixels, raised and grown if wanted. More `steps` a side follow the lens's bend."""
        corners = CORNERS * (np.array(self.box_mm) + 2 * grow_mm)
        along = np.arange(steps)[:, None] / steps
        points = corners[:, None] + along * (np.roll(corners, -1, axis=0) - corners)[:, None]
        return self.to_pixels(points.reshape(-1, 2), pose, height_mm)

    def die_pixels(self, pose: BoxPose, at_mm: tuple[float, float] = (0.0, 0.0)) -> float:
        """A die's width in pixels where it lies on the floor."""
        return float(self.lens.focal * self.die_mm / pose.to_camera((*at_mm, self.die_mm / 2))[2])

    def in_view(self, pose: BoxPose) -> float:
        """The share of the floor that the picture shows."""
        grid = (np.indices((21, 21)).reshape(2, -1).T - 10) / 20.5 * self.box_mm
        return float(self.lens.shows(self.to_pixels(grid, pose)).mean())

    def resized(self, size: tuple[int, int]) -> "Rig":
        """The rig for pictures that the caller has itself scaled to `size`, such as a camera's small stream."""
        return replace(self, lens=self.lens.resized(size))

    def check(self, image: Array) -> None:
        """Refuses a picture of another size. Even one of the same shape may be a cropped view, which would mislead."""
        size = (image.shape[1], image.shape[0])
        if size != self.lens.size:
            raise RigError(
                "the rig is for another camera: it was made from {}x{} pictures and this one is {}x{}; "
                "calibrate again with this camera".format(*self.lens.size, *size)
            )

    def save(self, path: Path | str) -> None:
        """Writes the rig. Even across a power cut the file holds the old rig or the new one, whole."""
        from calibration.rig_file import RigFile  # which loads pydantic

        RigFile.model_construct(
            picture_px=self.lens.size,
            focal_px=self.lens.focal,
            distortion=self.lens.distortion,
            box_mm=self.box_mm,
            die_mm=self.die_mm,
            wall_mm=self.wall_mm,
            rim_mm=self.rim_mm,
            felt_bgr=self.felt,
            fov_doubt_deg=self.fov_doubt_deg,
            fixed=self.fixed,
            rotation=cv2.Rodrigues(self.pose.rotation)[0].ravel().tolist(),
            translation_mm=self.pose.translation.tolist(),
        ).write(Path(path))

    @classmethod
    def load(cls, path: Path | str) -> "Rig":
        from calibration.rig_file import RigFile

        stored = RigFile.read(Path(path))
        pose = BoxPose(cv2.Rodrigues(np.array(stored.rotation))[0], np.array(stored.translation_mm))
        if pose.translation[2] <= stored.die_mm or pose.camera_mm[2] <= max(stored.die_mm, stored.wall_mm):
            raise RigError(f'{path}: "rotation" and "translation_mm" do not put the camera over the box')
        width, height = stored.picture_px
        blue, green, red = stored.felt_bgr
        return cls(
            Lens((round(width), round(height)), stored.focal_px, stored.distortion),
            (max(stored.box_mm), min(stored.box_mm)),
            stored.die_mm,
            pose,
            stored.wall_mm,
            stored.rim_mm,
            (blue, green, red),
            stored.fov_doubt_deg,
            stored.fixed,
        )
