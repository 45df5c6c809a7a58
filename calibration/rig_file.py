"""A rig as its JSON file holds it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from calibration import polygon
from calibration.floor import SeenFace
from calibration.limits import BOX_RANGE_MM, DIE_RANGE_MM, FLOOR_RANGE_MM, MOST_CORNERS, MOST_FLAT_DICE, RigError
from hardware.disk import replacing

FORMAT = "dice-station rig"
MAX_FILE_BYTES = 100_000
FOCAL_RATIO = 50  # a focal length is within this factor of the picture's width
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
    """Each field's description says what it must be, for the message when it is not."""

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

    def write(self, path: Path) -> None:
        stored = {"format": FORMAT, "version": self.version} | dict(self)
        lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
        with replacing(path) as file:
            file.write(f"{{\n{lines}\n}}\n".encode())


class TrayFile(BoxFile):
    """Version 2 adds trays and bare floors. A box is still written as version 1, which every release reads."""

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
        if not all(SeenFace(*die).width > 0 for die in dice):
            raise ValueError
        return dice


def read(path: Path) -> BoxFile:
    try:
        stored = _read_json(path)
        model = TrayFile if stored["version"] > BoxFile.version else BoxFile
        return model.model_validate(stored)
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
    if stored["version"] > TrayFile.version:
        raise RigError(f"the rig has version {version}, from a newer Dice Station; upgrade, or calibrate again")
    return stored
