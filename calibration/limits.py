"""What a rig may be, and the error for one that is not."""

from collections.abc import Sequence

BOX_RANGE_MM = (50, 2000)
FLOOR_RANGE_MM = (1, 100_000)  # what a picture shows of a lawn may be far larger than a box
DIE_RANGE_MM = (4, 100)
FOV_RANGE_DEG = (10, 140)
LEAST_PICTURE_PX = 120
MOST_CORNERS = 64
MOST_FLAT_DICE = 200  # that a rig remembers


class RigError(ValueError):
    """A rig cannot be made, read or used. The message gives the cause."""


def check_range(name: str, values: Sequence[float], limits: tuple[float, float], unit: str) -> None:
    for value in values:
        if not limits[0] <= value <= limits[1]:
            raise RigError(f"{name} must be from {limits[0]:g} to {limits[1]:g} {unit}".strip() + f", not {value:g}")
