"""What the set-up needs of the station that it runs in."""

from typing import Any, Protocol

from calibration import Rig
from hardware.camera import Adjustable, Camera, CameraInfo
from hardware.simulator import SimulatedCamera
from hardware.simulator.player import Roller
from station.play.devices import Devices
from station.storage.settings import Settings
from station.ui.cameras import Cameras
from station.ui.jobs import Jobs
from vision.reading import DieKind


class WizardHost(Protocol):
    @property
    def rig(self) -> Rig | None: ...

    @property
    def camera(self) -> Camera | None: ...

    @property
    def cameras(self) -> Cameras | None: ...

    @property
    def devices(self) -> Devices: ...

    @property
    def settings(self) -> Settings: ...

    def change_settings(self, changes: dict[str, Any]) -> None: ...

    def use_rig(self, rig: Rig) -> None:
        """Read dice with this rig from now on, and store it."""

    @property
    def jobs(self) -> Jobs: ...


def camera_info(host: WizardHost) -> CameraInfo | None:
    return host.camera.info if isinstance(host.camera, Adjustable) else None


def known_fov(host: WizardHost) -> float | None:
    info = camera_info(host)
    return info.fov_deg if info else None


def simulated_hand(host: WizardHost) -> Roller | None:
    """With the simulator for a camera, its player handles the dice, when not busy."""
    camera = host.camera
    return camera.player if isinstance(camera, SimulatedCamera) and not camera.busy else None


def taught_name(host: WizardHost, die: DieKind) -> str:
    return host.settings.play.taught_d12 if die == "d12" else host.settings.play.taught_d6


def refocus(host: WizardHost) -> None:
    if isinstance(host.camera, Adjustable):
        host.camera.adjust()
