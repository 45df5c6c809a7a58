"""Putting a station together from its parts, and taking it apart again."""

import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hardware.camera import Adjustable, Camera, open_camera
from station.errors import explain
from station.journal import Journal
from station.play.devices import Devices, camera_options
from station.play.feed import Feed
from station.play.recording import NOTES, rig_beside
from station.play.simulated_player import Thrower
from station.storage.settings import PIN, Settings, load_settings
from station.ui.app import Station

if TYPE_CHECKING:
    from calibration import Rig


class Source(NamedTuple):
    """Where the pictures come from. `fault` says why a stored rig could not be used."""

    camera: Camera | None = None
    rig: "Rig | None" = None
    thrower: Thrower | None = None
    fault: str = ""


def settings_or_defaults() -> tuple[Settings, str]:
    """The owner's settings, and what is wrong with them. A mistake in the file must not stop play."""
    try:
        return load_settings(), ""
    except (OSError, ValueError) as error:
        return Settings(), f"The default settings are in use. {explain(error)}"


def unwired(settings: Settings) -> Settings:
    """The settings for a run that nobody sits at: no pins, no sound, nothing served."""
    pins = {key: False for key, spec, _ in settings.items() if spec.metadata["allowed"] is PIN}
    return settings.changed(pins | {"sound.voice": False, "desk.share": False, "play.advance": "auto"})


def load_rig(path: Path) -> "Rig":
    from calibration import Rig

    return Rig.load(path)


def simulator(seed: int | None = None, real_time: bool = True, automatic: bool = False) -> Source:
    """The simulated table, calibrated from its own empty box as a real one would be."""
    from calibration import calibrate
    from hardware.simulator import SimulatedCamera

    seed = secrets.randbelow(1 << 30) if seed is None else seed
    camera = SimulatedCamera(seed=seed, fps=20 if real_time else 12, real_time=real_time)
    scene = camera.scene
    return Source(
        camera, calibrate(scene.picture(), scene.box.size_mm, scene.fov_deg), Thrower(camera, seed, automatic)
    )


def open_source(name: str, rig_file: Path | None, settings: Settings, folder: Path) -> Source:
    """A camera by the name that `play --camera` takes, with the rig that was given or the one stored for it."""
    rig = load_rig(rig_file) if rig_file else None
    match name.strip().lower():
        case "none":
            return Source()
        case "sim":
            return simulator()
    camera = open_camera(name, camera_options(settings))
    stored = folder / "rig.json" if isinstance(camera, Adjustable) else rig_beside(Path(name))
    try:
        return Source(camera, rig or (load_rig(stored) if stored.exists() else None))
    except (OSError, ValueError) as error:
        return Source(camera, fault=explain(error))


@contextmanager
def scratch_journal() -> Iterator[Journal]:
    """For games that are not the owner's own, and so stay out of the history."""
    with tempfile.TemporaryDirectory(prefix="dice-station-") as folder, Journal(Path(folder)) as journal:
        yield journal


@contextmanager
def open_station(
    journal: Journal,
    settings: Settings,
    source: Source,
    record: Path | None = None,
    make_devices: Callable[[Settings], Devices] = Devices,
) -> Iterator[Station]:
    with ExitStack() as parts:
        feed = parts.enter_context(closing(Feed(source.camera)))
        if record:
            from hardware.footage import Recorder

            feed.recorder = Recorder(record, NOTES)
        devices = parts.enter_context(closing(make_devices(settings)))
        station = Station(journal, settings, devices, feed, source.rig, source.thrower)
        parts.callback(station.steward.close)
        station.notices.report("rig", source.fault)
        yield station
