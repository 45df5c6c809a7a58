"""The live camera that is in use, and the others that could be."""

import threading
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakSet

from hardware.camera import CameraOptions
from hardware.camera.address import is_stream
from hardware.camera.choice import live_camera
from hardware.camera.live import LiveCamera, Patience
from hardware.camera.phone import Phone
from hardware.camera.switch import Switch
from hardware.camera.webcams import webcams
from hardware.pins import pi_model

if TYPE_CHECKING:
    from station.remote.camera.server import CameraServer

PHONE = "phone"
PHONE_PATIENCE = Patience(retry=0.0)  # its driver does the waiting


class Offer(NamedTuple):
    name: str  # as `camera.source` takes it
    title: str


class Cameras:
    """`name` is the one that was asked for. A phone is listened for only while it is the camera."""

    def __init__(self, name: str, options: CameraOptions, port: int, rig_given: bool = False) -> None:
        self.name, self._options, self._port, self.rig_given = name, options, port, rig_given
        self.phone = Phone()
        self.server: CameraServer | None = None
        self._streams = [Offer(name, "Video stream")] if is_stream(name) else []
        self._opened: WeakSet[LiveCamera] = WeakSet()
        self.switch = Switch(self.open(name))

    @property
    def identity(self) -> str:
        """Of the camera in use, or "" until that has sent a picture."""
        return info.identity if (info := self.switch.info) else ""

    def uses(self, name: str) -> bool:
        return name in (self.name, self.identity)

    def offers(self) -> list[Offer]:
        """Slow on Windows and macOS."""
        ribbon = [Offer("pi", "Ribbon camera")] if pi_model() else []
        plugged = [Offer(webcam.identity, webcam.name) for webcam in webcams()]
        return [*self._streams, *ribbon, *plugged, Offer(PHONE, "A phone")]

    def open(self, name: str) -> LiveCamera:
        if name != PHONE:
            self._opened.add(camera := live_camera(name, self._options))
            return camera
        from station.remote.camera.server import CameraServer  # which loads the web server

        self.phone = phone = Phone()
        self.server = CameraServer(phone, self._port, self._options.fps)
        return LiveCamera(lambda: phone, PHONE_PATIENCE)

    def use(self, name: str, opened: LiveCamera | None = None) -> None:
        if not self.uses(name):
            server, camera = self.server, opened or self.open(name)
            self.switch.camera, old = camera, self.switch.camera
            let_go(old)
            if server:
                self.server = None
                server.close()
        self.name = name

    def close(self) -> None:
        """The feed closes the camera that is in use. Others may be open for a look."""
        for camera in set(self._opened) - {self.switch.camera}:
            camera.close()
        if self.server:
            self.server.close()


def let_go(camera: LiveCamera) -> None:
    """Closing waits for the driver, which the screen must not."""
    threading.Thread(target=camera.close, name="closer", daemon=True).start()
