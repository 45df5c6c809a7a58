"""Checks of what reading dice rests on: the nets and the rig."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from hardware.fault import DeviceFault
from station.errors import explain
from station.maintenance.doctor.finding import REINSTALL
from station.play.sureness import describe
from station.storage.home import home
from station.storage.rigs import stored_rigs

if TYPE_CHECKING:
    from vision.reading import DieKind

KNOWN_THROWS: "dict[DieKind, tuple[int, ...]]" = {"d6": (1, 2, 4, 5, 6), "d12": (7,)}


def check_models() -> str:
    """Reads drawn dice, since some OpenCV releases load a net and then compute it wrongly."""
    import cv2

    from hardware.simulator import Scene
    from hardware.simulator.render import plain_style, resting
    from vision.reader import Reader

    scene, timings = Scene.overhead(height_mm=340), []
    for die, values in KNOWN_THROWS.items():
        dice = [resting(plain_style(die), value, (35 * n - 70, 15), 20 * n) for n, value in enumerate(values)]
        picture, reader = scene.picture(dice), Reader(die)
        started = time.perf_counter()
        reading = reader.read(picture, len(values))
        timings.append(f"{die} in {1000 * (time.perf_counter() - started):.0f} ms")
        if tuple(sorted(seen.value for seen in reading.dice)) != values:
            shown = " ".join(map(str, values))
            raise DeviceFault(f"A drawn {die} throw of {shown} was read as {reading.summary}.", REINSTALL)
    return f"OpenCV {cv2.__version__} reads drawn throws rightly: {', '.join(timings)}."


def check_rig() -> str:
    paths = stored_rigs(home())
    described = (f"{path.stem}: {_rig_in(path)}" if paths[1:] else _rig_in(path) for path in paths)
    return " ".join(described) or "There is none yet; `play` opens the guided set-up."


def _rig_in(path: Path) -> str:
    from calibration import Rig

    try:
        rig = Rig.load(path)
    except (ValueError, OSError) as error:
        raise DeviceFault(explain(error), "Redo the set-up from the station's settings.") from error
    seen = "In {}x{} pictures a die is {:.0f} pixels across.".format(*rig.lens.size, rig.die_pixels(rig.pose))
    return f"{describe(rig)} {seen}"
