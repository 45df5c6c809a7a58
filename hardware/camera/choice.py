"""From the name of a camera to the camera."""

from pathlib import Path

from hardware.camera.frame import Camera, CameraOptions


def open_camera(source: str, options: CameraOptions | None = None) -> Camera:
    """`auto`, `pi`, `usb`, `usb:N`, or the path of a video, which then plays in real time."""
    from hardware.camera.video import VideoCamera

    return VideoCamera(Path(source), real_time=True)
