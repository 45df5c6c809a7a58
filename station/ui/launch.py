"""Putting a station together from its parts, and taking it apart again."""

import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hardware.camera import Camera, open_camera
from hardware.camera.choice import is_live
from hardware.system import share_one_heap
from station.errors import explain
from station.journal import Journal
from station.play.devices import Devices, camera_options
from station.play.feed import CameraFeed
from station.play.recording import NOTES, rig_beside
from station.play.simulated_player import SimulatedPlayer
from station.storage.settings import PIN, Settings, read_settings
from station.ui.app import App
from station.ui.cameras import PHONE, Cameras

if TYPE_CHECKING:
    from calibration import Rig


class CameraSource(NamedTuple):
    """Where the pictures come from. `fault` says why a stored rig could not be used.

    `given_rig` is the file that the rig came from, if the owner named one.
    """

    camera: Camera | None = None
    rig: "Rig | None" = None
    simulated_player: SimulatedPlayer | None = None
    cameras: Cameras | None = None
    fault: str = ""
    given_rig: Path | None = None


def settings_or_defaults() -> tuple[Settings, str]:
    """The owner's settings, and what is wrong with them. A mistake in the file must not stop play."""
    settings, mistakes = read_settings()
    if not mistakes:
        return settings, ""
    more = f" And {len(mistakes) - 1} more." if mistakes[1:] else ""
    return settings, f"Left out of the settings: {mistakes[0].rstrip('.')}.{more}"


def unwired(settings: Settings) -> Settings:
    """The settings for a run that nobody sits at: no pins, no sound, nothing served."""
    pins = {key: False for key, takes, _ in settings.items() if takes is PIN}
    switches = ("sound.voice", "sound.by_ear", "sound.beeps", "desk.share")
    return settings.changed(pins | dict.fromkeys(switches, False) | {"play.advance": "auto"})


def load_rig(path: Path) -> "Rig":
    from calibration import Rig

    return Rig.load(path)


def simulator(seed: int | None = None, real_time: bool = True, automatic: bool = False) -> CameraSource:
    """The simulated table, calibrated from its own empty box as a real one would be."""
    from calibration import calibrate
    from hardware.simulator import SimulatedCamera

    seed = secrets.randbelow(1 << 30) if seed is None else seed
    camera = SimulatedCamera(seed=seed, fps=20 if real_time else 12, real_time=real_time)
    scene = camera.scene
    return CameraSource(
        camera, calibrate(scene.picture(), scene.box.size_mm, scene.fov_deg), SimulatedPlayer(camera, seed, automatic)
    )


def open_source(name: str, rig_file: Path | None, settings: Settings, folder: Path) -> CameraSource:
    """A camera by the name that `play --camera` takes, with the rig that was given or the one stored for it."""
    share_one_heap()
    rig = load_rig(rig_file) if rig_file else None
    match name.strip().lower():
        case "none":
            return CameraSource()
        case "sim":
            return simulator()
        case plain if plain == PHONE or is_live(name):
            name = name.strip() if "://" in name else plain
            cameras = Cameras(name, camera_options(settings), settings.camera.port, rig_given=bool(rig))
            return _with_rig(cameras.switch, rig, folder / "rig.json")._replace(cameras=cameras, given_rig=rig_file)
    return _with_rig(open_camera(name), rig, rig_beside(Path(name)))


def _with_rig(camera: Camera, rig: "Rig | None", stored: Path) -> CameraSource:
    try:
        return CameraSource(camera, rig or (load_rig(stored) if stored.exists() else None))
    except (OSError, ValueError) as error:
        return CameraSource(camera, fault=explain(error))


@contextmanager
def scratch_journal() -> Iterator[Journal]:
    """For games that are not the owner's own, and so stay out of the history."""
    with tempfile.TemporaryDirectory(prefix="dice-station-") as folder, Journal(Path(folder)) as journal:
        yield journal


@contextmanager
def open_app(
    journal: Journal,
    settings: Settings,
    source: CameraSource,
    record: Path | None = None,
    make_devices: Callable[[Settings], Devices] = Devices,
) -> Iterator[App]:
    with ExitStack() as parts:
        last = parts.enter_context(ExitStack())  # closed after the feed, whose thread may still use these
        feed = parts.enter_context(closing(CameraFeed(source.camera)))
        if record:
            from hardware.footage import Recorder

            feed.recorder = Recorder(record, NOTES)
        devices = parts.enter_context(closing(make_devices(settings)))
        app = App(journal, settings, devices, feed, source.rig, source.simulated_player)
        app.given_rig = source.given_rig
        parts.callback(app.tournament.close)
        last.callback(app.learner.close)
        if source.cameras:
            app.cameras = parts.enter_context(closing(source.cameras))
        app.notices.report("rig", source.fault)
        yield app
