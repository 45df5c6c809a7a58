"""`dice-station watch`: the throws in a video."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.cli.read import DieOption, JsonOption, RigOption, TaughtOption, make_reader
from station.errors import StationError

if TYPE_CHECKING:
    from vision.follow import Sighting

MOST_DICE = 10


def watch(
    video: Annotated[Path, typer.Argument(metavar="VIDEO")],
    die: DieOption,
    expect: Annotated[int, typer.Option(min=1, max=MOST_DICE, help="How many dice make a roll.")],
    rig: RigOption = None,
    taught: TaughtOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the throws in a video."""
    from calibration import RigError
    from hardware.camera import Frame
    from hardware.footage import Footage
    from vision.follow import Notice, Watcher

    if re.match(r"\w{3,}:/", video.as_posix()) and not video.exists():
        raise StationError("watch reads a video file; to follow a stream, use `dice-station play --camera ADDRESS`")
    footage, reader = Footage(video), make_reader(die, rig, taught)
    watcher = Watcher(die.kind, expect, reader.rig, lambda _: reader)

    def show(sightings: "list[Sighting]") -> None:
        for sighting in sightings:
            if not as_json:
                print(f"{sighting.t:7.2f} s  {sighting.summary}", flush=True)
            elif not isinstance(sighting, Notice):
                print(json.dumps(sighting.as_json()), flush=True)

    try:
        for frame in footage:
            if isinstance(frame, Frame):
                show(watcher.see(frame.image, frame.t))
    except RigError as error:
        raise RigError(f"{video}: {error}") from None
    show(watcher.finish())
