"""`dice-station read`: the dice in still pictures."""

import json
import sys
import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.errors import explain, is_expected

if TYPE_CHECKING:
    from vision.reader import Reader
    from vision.reading import Array, DieKind, Reading

MOST_DICE = 50


class DieChoice(StrEnum):
    D6 = "d6"
    D12 = "d12"

    @property
    def kind(self) -> "DieKind":
        return "d6" if self is DieChoice.D6 else "d12"


DieOption = Annotated[DieChoice, typer.Option(case_sensitive=False, help="The kind of die.")]
RigOption = Annotated[Path | None, typer.Option(metavar="rig.json", help="From `calibrate`; needed to call fouls.")]
TaughtOption = Annotated[str | None, typer.Option(metavar="NAME", help="A die from `teach`.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]


def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...")],
    die: DieOption,
    expect: Annotated[int | None, typer.Option(min=1, max=MOST_DICE, help="How many dice; else any number.")] = None,
    rig: RigOption = None,
    taught: TaughtOption = None,
    annotate: Annotated[Path | None, typer.Option(metavar="DIR", help="Draw what was seen into this folder.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Read the dice in pictures."""
    from calibration import RigError
    from vision.pictures import load_picture
    from vision.verdict import doubt_surplus

    reader, failed, drawn = make_reader(die, rig, taught), False, set[Path]()
    if annotate:
        annotate.mkdir(parents=True, exist_ok=True)
    for name in images:
        try:
            image = load_picture(name)
            start = time.perf_counter()
            reading = doubt_surplus(reader.read(image, expect), expect)
            ms = round((time.perf_counter() - start) * 1000, 1)
            if annotate:
                _draw(image, reading, reader, _unused(annotate, Path(name).stem, drawn))
        except (ValueError, OSError) as error:
            if not is_expected(error):
                raise
            failed, cause = True, f"{name}: {error}" if isinstance(error, RigError) else explain(error)
            print(f"dice-station: {cause}", file=sys.stderr)
            if as_json:
                print(json.dumps({"image": name, "error": cause}), flush=True)
            continue
        line = json.dumps({"image": name, "ms": ms} | reading.as_json()) if as_json else f"{name}  {reading.summary}"
        print(line, flush=True)
    if failed:
        raise typer.Exit(2)


def make_reader(die: DieChoice, rig: Path | None, taught: str | None) -> "Reader":
    from calibration import Rig
    from station.storage.taught import load_taught
    from vision.reader import Reader

    return Reader(die.kind, Rig.load(rig) if rig else None, load_taught(taught, die.kind) if taught else None)


def _unused(folder: Path, stem: str, drawn: set[Path]) -> Path:
    """A name that no other picture of this run has, since pictures from two folders may share theirs."""
    path, number = folder / f"{stem}-read.jpg", 1
    while path in drawn:
        path = folder / f"{stem}-read-{(number := number + 1)}.jpg"
    drawn.add(path)
    return path


def _draw(image: "Array", reading: "Reading", reader: "Reader", path: Path) -> None:
    from vision.annotate import annotate
    from vision.pictures import save_picture

    save_picture(path, annotate(image, reading, reader.rig))
