"""A rig: one camera over one box, and its file."""

import contextlib
import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.lens import Array, Lens
from calibration.pose import BoxPose

FORMAT = "dice-station rig"
VERSION = 1
MAX_FILE_BYTES = 100_000
BOX_RANGE_MM = (50, 2000)
DIE_RANGE_MM = (4, 100)
# Anticlockwise from the corner at -x, -y. Side i runs from corner i to corner i + 1.
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


class RigError(ValueError):
    """A rig cannot be made, read or used. The message gives the cause."""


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
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "picture_px": self.lens.size,
            "focal_px": self.lens.focal,
            "distortion": self.lens.distortion,
            "box_mm": self.box_mm,
            "die_mm": self.die_mm,
            "wall_mm": self.wall_mm,
            "rim_mm": self.rim_mm,
            "felt_bgr": self.felt,
            "fov_doubt_deg": self.fov_doubt_deg,
            "fixed": self.fixed,
            "rotation": cv2.Rodrigues(self.pose.rotation)[0].ravel().tolist(),
            "translation_mm": self.pose.translation.tolist(),
        }
        lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
        write_whole(Path(path), f"{{\n{lines}\n}}\n")

    @classmethod
    def load(cls, path: Path | str) -> "Rig":
        try:
            stored = _read_rig_file(Path(path))
            width, height = _numbers(stored, "picture_px", 2, 16, 20_000)
            (focal,) = _numbers(stored, "focal_px", 1, width / 50, width * 50)
            (distortion,) = _numbers(stored, "distortion", 1, -1, 1)
            short, long = sorted(_numbers(stored, "box_mm", 2, *BOX_RANGE_MM))
            (die_mm,) = _numbers(stored, "die_mm", 1, *DIE_RANGE_MM)
            (wall_mm,) = _numbers(stored, "wall_mm", 1, 0, 1000)
            (rim_mm,) = _numbers(stored, "rim_mm", 1, 0, 1000)
            blue, green, red = _numbers(stored, "felt_bgr", 3, 0, 255)
            (fov_doubt_deg,) = _numbers(stored, "fov_doubt_deg", 1, 0, 180)
            if not isinstance(fixed := stored.get("fixed"), bool):
                raise RigError('the rig is damaged: "fixed" must be true or false; calibrate again')
            rotation = cv2.Rodrigues(np.array(_numbers(stored, "rotation", 3, -7, 7)))[0]
            pose = BoxPose(rotation, np.array(_numbers(stored, "translation_mm", 3, -1e5, 1e5)))
            if pose.translation[2] <= die_mm or pose.camera_mm[2] <= max(die_mm, wall_mm):
                raise RigError('"rotation" and "translation_mm" do not put the camera over the box')
        except RigError as error:
            raise RigError(f"{path}: {error}") from None
        lens = Lens((round(width), round(height)), focal, distortion)
        return cls(lens, (long, short), die_mm, pose, wall_mm, rim_mm, (blue, green, red), fov_doubt_deg, fixed)


def _read_rig_file(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        raw = file.read(MAX_FILE_BYTES + 1)
    if len(raw) > MAX_FILE_BYTES:
        raise RigError(f"not a rig file: it is over {MAX_FILE_BYTES // 1000} kB")
    try:
        stored = json.loads(raw)
    except json.JSONDecodeError as error:
        raise RigError(f"line {error.lineno}: damaged, or not a rig file ({error.msg}); calibrate again") from None
    except (ValueError, RecursionError):
        raise RigError("not a rig file; `dice-station calibrate` makes one") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise RigError("not a rig file; `dice-station calibrate` makes one")
    if _numbers(stored, "version", 1, 1, 1e9)[0] > VERSION:
        raise RigError(
            f"the rig has version {stored['version']}, from a newer Dice Station; upgrade, or calibrate again"
        )
    return stored


def _numbers(stored: dict[str, Any], key: str, count: int, low: float, high: float) -> list[float]:
    values = stored.get(key) if count > 1 else [stored.get(key)]
    if not (
        isinstance(values, list)
        and len(values) == count
        and all(type(value) in (int, float) and low <= value <= high for value in values)
    ):
        wanted = "a number" if count == 1 else f"{count} numbers"
        raise RigError(f'the rig is damaged: "{key}" must be {wanted} from {low:g} to {high:g}; calibrate again')
    return [float(value) for value in values]


def write_whole(path: Path, text: str) -> None:
    """Replaces a file in one step, synced to the disk."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
    with contextlib.suppress(OSError):  # not every system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
