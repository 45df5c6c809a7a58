"""A rig as its JSON file holds it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import cv2
import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from calibration import polygon
from calibration.floor import FlatDie, SeenFace
from calibration.lens import Lens
from calibration.limits import BOX_RANGE_MM, DIE_RANGE_MM, FLOOR_RANGE_MM, MOST_CORNERS, MOST_FLAT_DICE, RigError
from calibration.pose import BoxPose
from calibration.rig import Rig
from hardware.disk import replacing

FORMAT = "dice-station rig"
MAX_FILE_BYTES = 100_000
FOCAL_RATIO = 50  # a focal length is within this factor of the picture's width
COCKED_DEG = 12
NOT_A_RIG = "not a rig file; `dice-station calibrate` makes one"


def _number(low: float, high: float) -> Any:
    return Field(ge=low, le=high, description=f"a number from {low:g} to {high:g}")


def _numbers(count: int, low: float, high: float) -> tuple[Any, Any]:
    def in_range(values: Sequence[float]) -> Sequence[float]:
        if len(values) != count or not all(low <= value <= high for value in values):
            raise ValueError
        return values

    return AfterValidator(in_range), Field(description=f"{count} numbers from {low:g} to {high:g}")


class BoxFile(BaseModel):
    """Version 1, a measured box. Each field's description says what it must be, for the message when it is not."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)
    version: ClassVar[int] = 1

    picture_px: Annotated[Sequence[float], *_numbers(2, 16, 20_000)]
    focal_px: float = Field(description="a number that suits the picture's width")
    distortion: float = _number(-1, 1)
    box_mm: Annotated[Sequence[float], *_numbers(2, *BOX_RANGE_MM)]
    die_mm: float = _number(*DIE_RANGE_MM)
    wall_mm: float = _number(0, 1000)
    rim_mm: float = _number(0, 1000)
    felt_bgr: Annotated[Sequence[float], *_numbers(3, 0, 255)]
    fov_doubt_deg: float = _number(0, 180)
    fixed: bool = Field(description="true or false")
    rotation: Annotated[Sequence[float], *_numbers(3, -7, 7)]
    translation_mm: Annotated[Sequence[float], *_numbers(3, -1e5, 1e5)]

    @field_validator("focal_px")
    @classmethod
    def _suits_the_picture(cls, focal: float, info: ValidationInfo) -> float:
        width = info.data.get("picture_px", [focal])[0]
        if not width / FOCAL_RATIO <= focal <= width * FOCAL_RATIO:
            raise ValueError
        return focal

    def rig(self) -> Rig:
        pose = BoxPose(cv2.Rodrigues(np.array(self.rotation))[0], np.array(self.translation_mm))
        if pose.translation[2] <= self.die_mm or pose.camera_mm[2] <= max(self.die_mm, self.wall_mm):
            raise RigError('"rotation" and "translation_mm" do not put the camera over the box')
        (width, height), (blue, green, red) = self.picture_px, self.felt_bgr
        lens = Lens((round(width), round(height)), self.focal_px, self.distortion)
        rig = Rig(lens, (max(self.box_mm), min(self.box_mm)), self.die_mm, pose, self.wall_mm, self.rim_mm)
        return replace(rig, felt=(blue, green, red), fov_doubt_deg=self.fov_doubt_deg, fixed=self.fixed)


class TrayFile(BoxFile):
    """Version 2 adds trays and bare floors."""

    version: ClassVar[int] = 2

    box_mm: Annotated[Sequence[float], *_numbers(2, *FLOOR_RANGE_MM)]
    shape: Literal["tray", "none"] = Field(description='"tray" or "none"')
    outline_mm: Sequence[Annotated[Sequence[float], *_numbers(2, -1e5, 1e5)]] = Field(
        min_length=3, max_length=MOST_CORNERS, description=f"3 to {MOST_CORNERS} convex corners, anticlockwise"
    )
    flare_mm: float = _number(0, 1000)
    clarity: float = _number(0, 1)
    tilt_doubt_deg: float = _number(0, 180)
    flat_dice: Sequence[Annotated[Sequence[float], *_numbers(5, -10, 10)]] = Field(
        max_length=MOST_FLAT_DICE, description=f"up to {MOST_FLAT_DICE} rows of 5 numbers, the third above 0"
    )

    @field_validator("outline_mm")
    @classmethod
    def _is_convex(cls, outline: Sequence[Sequence[float]]) -> Sequence[Sequence[float]]:
        if not polygon.is_convex(np.array(outline)):
            raise ValueError
        return outline

    @field_validator("flat_dice")
    @classmethod
    def _have_widths(cls, dice: Sequence[Sequence[float]]) -> Sequence[Sequence[float]]:
        if not all(SeenFace(*die[:5]).width > 0 for die in dice):
            raise ValueError
        return dice

    def rig(self) -> Rig:
        """It kept the dice that were cocked too, and not where the tray was. Those that may mislead are left out."""
        rig, tops = self._tray(), [SeenFace(*face) for face in self.flat_dice]
        places = rig.places(tops, rig.pose)
        flat = np.degrees(np.linalg.norm(rig.floor.leans(tops), axis=1)) < COCKED_DEG
        dice = zip(tops, places.tolist(), flat & (rig.inside_mm(places) > 0), strict=True)
        return replace(rig, flat_dice=tuple(FlatDie(top, (x, y)) for top, (x, y), sound in dice if sound))

    def _tray(self) -> Rig:
        rig = replace(super().rig(), shape=self.shape, outline_mm=np.array(self.outline_mm), flare_mm=self.flare_mm)
        return replace(rig, clarity=self.clarity, tilt_doubt_deg=self.tilt_doubt_deg)


class RigFile(TrayFile):
    """Version 3 holds any rig, with what it has learned of each place and of the picture."""

    version: ClassVar[int] = 3

    shape: Literal["box", "tray", "none"] = Field(description='"box", "tray" or "none"')  # type: ignore[assignment]
    flat_dice: Sequence[Annotated[Sequence[float], *_numbers(7, -1e6, 1e6)]] = Field(
        max_length=MOST_FLAT_DICE, description=f"up to {MOST_FLAT_DICE} rows of 7 numbers, the third above 0"
    )
    sides_seen: Sequence[Annotated[float, Field(ge=0, le=1)]] = Field(description="a number from 0 to 1 for each side")
    aspect: float = _number(0.25, 4)
    mirrored: float = _number(-100, 100)

    @field_validator("sides_seen")
    @classmethod
    def _fits_the_outline(cls, seen: Sequence[float], info: ValidationInfo) -> Sequence[float]:
        if len(seen) != len(info.data.get("outline_mm", seen)):
            raise ValueError
        return seen

    def rig(self) -> Rig:
        rig, dice = self._tray(), tuple(FlatDie(SeenFace(*top), (x, y)) for *top, x, y in self.flat_dice)
        lens = replace(rig.lens, aspect=self.aspect)
        return replace(rig, lens=lens, flat_dice=dice, sides_seen=tuple(self.sides_seen), mirrored=self.mirrored)


def write(rig: Rig, path: Path) -> None:
    stored = {
        "format": FORMAT,
        "version": RigFile.version,
        "shape": rig.shape,
        "picture_px": rig.lens.size,
        "focal_px": rig.lens.focal,
        "distortion": rig.lens.distortion,
        "aspect": rig.lens.aspect,
        "mirrored": round(rig.mirrored, 2),
        "box_mm": rig.box_mm,
        "die_mm": rig.die_mm,
        "wall_mm": rig.wall_mm,
        "rim_mm": rig.rim_mm,
        "flare_mm": rig.flare_mm,
        "felt_bgr": rig.felt,
        "fov_doubt_deg": rig.fov_doubt_deg,
        "tilt_doubt_deg": rig.tilt_doubt_deg,
        "fixed": rig.fixed,
        "rotation": cv2.Rodrigues(rig.pose.rotation)[0].ravel().tolist(),
        "translation_mm": rig.pose.translation.tolist(),
        "outline_mm": rig.corners.round(2).tolist(),
        "clarity": rig.clarity,
        "sides_seen": np.round(rig.walls_seen, 2).tolist(),
        "flat_dice": np.round([(*die.top, *die.place) for die in rig.flat_dice], 5).tolist(),
    }
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    with replacing(path) as file:
        file.write(f"{{\n{lines}\n}}\n".encode())


def read(path: Path) -> Rig:
    try:
        stored = _read_json(path)
        model = next(model for model in (BoxFile, TrayFile, RigFile) if stored["version"] <= model.version)
        return model.model_validate(stored).rig()
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        wanted = model.model_fields[key].description
        raise RigError(f'{path}: the rig is damaged: "{key}" must be {wanted}; calibrate again') from None
    except RigError as error:
        raise RigError(f"{path}: {error}") from None


def _read_json(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        raw = file.read(MAX_FILE_BYTES + 1)
    if len(raw) > MAX_FILE_BYTES:
        raise RigError(f"not a rig file: it is over {MAX_FILE_BYTES // 1000} kB")
    try:
        stored = json.loads(raw)
    except json.JSONDecodeError as error:
        raise RigError(f"line {error.lineno}: damaged, or not a rig file ({error.msg}); calibrate again") from None
    except (ValueError, RecursionError):
        raise RigError(NOT_A_RIG) from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise RigError(NOT_A_RIG)
    version = stored.get("version")
    if type(version) not in (int, float) or not stored["version"] >= 1:
        raise RigError('the rig is damaged: "version" must be a number from 1; calibrate again')
    if stored["version"] > RigFile.version:
        raise RigError(f"the rig has version {version}, from a newer Dice Station; upgrade, or calibrate again")
    return stored
