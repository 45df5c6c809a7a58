"""One camera to its reader, whichever real one stands behind it."""

from hardware.camera.frame import CameraFault, CameraInfo, Frame
from hardware.camera.live import LiveCamera


class Switch:
    """Set `camera` to another, then close the old one, which ends any read that waits on it."""

    def __init__(self, camera: LiveCamera) -> None:
        self.camera = camera

    @property
    def info(self) -> CameraInfo | None:
        return self.camera.info

    def read(self) -> Frame | None:
        while True:
            camera = self.camera
            try:
                frame = camera.read()
            except CameraFault:
                if camera is self.camera:
                    raise
            else:
                if camera is self.camera:
                    return frame

    def adjust(self) -> None:
        self.camera.adjust()

    def close(self) -> None:
        self.camera.close()
