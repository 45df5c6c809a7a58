"""`dice-station calibrate`: a rig from pictures of throws, or of an empty box."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from station.errors import StationError

if TYPE_CHECKING:
    from calibration import Rig
    from vision.reading import Array

Corners = list[tuple[float, float]]
NUMBER = r"\d+(?:[.,]\d+)?"


def calibrate(
    sources: Annotated[
        list[Path], typer.Option("--from", metavar="THROW.jpg", help="A picture of a throw, or of the empty box.")
    ],
    out: Annotated[Path, typer.Option(metavar="rig.json", help="Where to write the rig.")],
    no_tray: Annotated[bool, typer.Option("--no-tray", help="The dice land on a bare table or a lawn.")] = False,
    die_mm: Annotated[float, typer.Option(help="A die's width from face to face.")] = 16,
    fov: Annotated[float | None, typer.Option(help="Horizontal field of view in degrees; else estimated.")] = None,
    corners: Annotated[str | None, typer.Option(help="The floor's corners in pixels: 'x,y x,y x,y x,y'.")] = None,
    box: Annotated[str | None, typer.Option(help="The inside of an empty box in mm; else 305x229.")] = None,
    height: Annotated[float | None, typer.Option(help="Lens to an empty box's felt, in mm.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """Make a rig from pictures of a few throws, or from one of an empty, measured box."""
    import calibration
    from calibration.advice import doubts, judge
    from vision.pictures import load_picture
    from vision.table.levelling import NoDiceError

    measured, by_hand = box is not None or height is not None, None if corners is None else parse_corners(corners)
    box_mm = parse_box("305x229" if box is None else box)
    if fov is not None and height is not None:
        raise StationError("give --fov or --height, not both: each fixes the other")
    if measured and (no_tray or len(sources) > 1):
        raise StationError("--box and --height are for one picture of an empty box; throws need nothing measured")
    if no_tray and by_hand:
        raise StationError("give --corners or --no-tray, not both")
    if out.exists() and any(source.exists() and out.samefile(source) for source in sources):
        raise StationError(f"{out}: --out would overwrite the picture")
    pictures = [load_picture(source) for source in sources]
    try:
        try:
            rig = None if measured else _from_throws(pictures, die_mm, not no_tray, fov, by_hand)
        except NoDiceError:
            if no_tray or len(pictures) > 1:
                raise
            rig = None
        rig = rig or calibration.calibrate(pictures[0], box_mm, fov, die_mm, corners=by_hand, height_mm=height)
    except calibration.RigError as error:
        raise StationError(f"{', '.join(map(str, sources))}: {error}") from None
    rig.save(out)
    facts = _facts(rig) | {"advice": doubts(rig) + [check.advice for check in judge(pictures[-1], rig) if check.advice]}
    print(json.dumps({"rig": str(out)} | facts) if as_json else _describe(out, facts))


def _from_throws(
    pictures: list["Array"], die_mm: float, tray: bool, fov: float | None, by_hand: Corners | None
) -> "Rig":
    from calibration import RigError
    from calibration.tray.rigs import outlined
    from vision.table.survey import NoTrayError, survey

    try:
        rig = survey(pictures, die_mm, tray and not by_hand, fov)
    except NoTrayError as error:
        raise RigError(f"{error}; give its --corners, or use --no-tray") from None
    return outlined(rig, pictures[0], by_hand) if by_hand else rig


def parse_box(text: str) -> tuple[float, float]:
    found = re.fullmatch(
        rf"\s*({NUMBER})\s*(?:mm)?\s*[x*\N{{MULTIPLICATION SIGN}}]\s*({NUMBER})\s*(?:mm)?\s*", text, re.I
    )
    if not found:
        raise StationError(f"--box must be two lengths in millimetres, like 305x229, not {text!r}")
    return float(found[1].replace(",", ".")), float(found[2].replace(",", "."))


def parse_corners(text: str) -> Corners:
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) < 6 or len(numbers) % 2:
        raise StationError(
            f"--corners must be three or more points in pixels, like '90,80 1500,85 1510,1100 95,1090', not {text!r}"
        )
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _facts(rig: "Rig") -> dict[str, Any]:
    return {
        "shape": rig.shape,
        "box_mm": [round(side, 1) for side in rig.box_mm],
        "wall_mm": round(rig.wall_mm, 1) or None,
        "height_mm": round(float(rig.pose.camera_mm[2])),
        "tilt_deg": round(rig.pose.tilt_deg, 1),
        "tilt_doubt_deg": round(rig.lean_doubt_deg, 1),
        "fov_deg": round(rig.lens.fov_deg, 1),
        "fov_doubt_deg": round(rig.fov_doubt_deg, 1),
        "distortion": round(rig.lens.distortion, 3) + 0,
        "die_px": round(rig.die_pixels(rig.pose)),
        "corners": rig.outline(rig.pose).round(1).tolist(),
    }


def _describe(out: Path, facts: dict[str, Any]) -> str:
    walls = f", walls {facts['wall_mm']:.0f} mm high" if facts["wall_mm"] else ""
    size = "{:.0f} x {:.0f} mm".format(*facts["box_mm"]) + walls
    floors = {"box": f"Box     {size}", "tray": f"Tray    {len(facts['corners'])} corners, {size}", "none": "No tray"}
    return "\n".join(
        [
            f"Wrote {out}.",
            floors[facts["shape"]],
            "Camera  {height_mm} mm over the felt, tilted {tilt_deg} degrees, give or take {tilt_doubt_deg}".format(
                **facts
            ),
            "Lens    {fov_deg} degrees wide, distortion {distortion}".format(**facts),
            "A die   {die_px} pixels across".format(**facts),
            *(f"Advice  {line}" for line in facts["advice"]),
        ]
    )
