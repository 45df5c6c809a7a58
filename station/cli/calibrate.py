"""`dice-station calibrate`: a rig from one picture of the empty box."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from station.errors import StationError

if TYPE_CHECKING:
    from calibration import Rig

NUMBER = r"\d+(?:[.,]\d+)?"


def calibrate(
    source: Annotated[Path, typer.Option("--from", metavar="EMPTY.jpg", help="A picture of the empty box.")],
    out: Annotated[Path, typer.Option(metavar="rig.json", help="Where to write the rig.")],
    box: Annotated[str, typer.Option(help="The inside of the box, in millimetres.")] = "305x229",
    fov: Annotated[float | None, typer.Option(help="Horizontal field of view in degrees; else estimated.")] = None,
    die_mm: Annotated[float, typer.Option(help="A die's width from face to face.")] = 16,
    height: Annotated[float | None, typer.Option(help="Lens to felt in mm; gives the field of view.")] = None,
    corners: Annotated[str | None, typer.Option(help="The floor's corners in pixels: 'x,y x,y x,y x,y'.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """Make a rig from one picture of the empty box."""
    import calibration
    from calibration.advice import SURE_FOV_DEG, judge
    from vision.pictures import load_picture

    box_mm, by_hand = parse_box(box), None if corners is None else parse_corners(corners)
    if fov is not None and height is not None:
        raise StationError("give --fov or --height, not both: each fixes the other")
    if out.exists() and source.exists() and out.samefile(source):
        raise StationError(f"{out}: --out would overwrite the picture")
    image = load_picture(source)
    try:
        rig = calibration.calibrate(image, box_mm, fov, die_mm, corners=by_hand, height_mm=height)
    except calibration.RigError as error:
        raise StationError(f"{source}: {error}") from None
    rig.save(out)
    advice = [check.advice for check in judge(image, rig) if check.advice]
    if rig.fov_doubt_deg > SURE_FOV_DEG:
        advice.insert(0, f"The field of view may be {rig.fov_doubt_deg:.0f} degrees out. Give --fov or --height.")
    if rig.fixed:
        advice.insert(0, "This box's edges cannot be followed, so it must not be moved.")
    facts = _facts(rig) | {"advice": advice}
    print(json.dumps({"rig": str(out)} | facts) if as_json else _describe(out, facts))


def parse_box(text: str) -> tuple[float, float]:
    found = re.fullmatch(
        rf"\s*({NUMBER})\s*(?:mm)?\s*[x*\N{{MULTIPLICATION SIGN}}]\s*({NUMBER})\s*(?:mm)?\s*", text, re.I
    )
    if not found:
        raise StationError(f"--box must be two lengths in millimetres, like 305x229, not {text!r}")
    return float(found[1].replace(",", ".")), float(found[2].replace(",", "."))


def parse_corners(text: str) -> list[tuple[float, float]]:
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) != 8:
        raise StationError(
            f"--corners must be four points in pixels, like '90,80 1500,85 1510,1100 95,1090', not {text!r}"
        )
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _facts(rig: "Rig") -> dict[str, Any]:
    return {
        "box_mm": [round(side, 1) for side in rig.box_mm],
        "wall_mm": round(rig.wall_mm, 1) or None,
        "height_mm": round(float(rig.pose.camera_mm[2])),
        "tilt_deg": round(rig.pose.tilt_deg, 1),
        "fov_deg": round(rig.lens.fov_deg, 1),
        "fov_doubt_deg": round(rig.fov_doubt_deg, 1),
        "distortion": round(rig.lens.distortion, 3) + 0,
        "die_px": round(rig.die_pixels(rig.pose)),
        "corners": rig.outline(rig.pose).round(1).tolist(),
    }


def _describe(out: Path, facts: dict[str, Any]) -> str:
    walls = f", walls {facts['wall_mm']:.0f} mm high" if facts["wall_mm"] else ""
    return "\n".join(
        [
            f"Wrote {out}.",
            "Box     {:.0f} x {:.0f} mm".format(*facts["box_mm"]) + walls,
            "Camera  {height_mm} mm over the felt, tilted {tilt_deg} degrees".format(**facts),
            "Lens    {fov_deg} degrees wide, distortion {distortion}".format(**facts),
            "A die   {die_px} pixels across".format(**facts),
            *(f"Advice  {line}" for line in facts["advice"]),
        ]
    )
