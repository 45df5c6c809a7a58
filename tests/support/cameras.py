"""A station with webcams that a test plugs in, and with its phone's server on this machine alone."""

import io
import time
from contextlib import contextmanager
from unittest import mock

import cv2
import httpx
from PIL import Image
from support.app import SILENT, running_app
from support.ports import free_port

from hardware.camera import CameraFault, CameraInfo, Frame
from hardware.camera.webcams import V4L2, Webcam
from station.link import address
from station.ui.launch import open_source

LID, DESK = Webcam("Lid Camera", "1-5", "lid", V4L2), Webcam("Desk Cam C920", "1-1", "desk", V4L2)


def jpeg(size=(64, 48)):
    Image.new("RGB", size, "green").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


@contextmanager
def on_loopback():
    with (
        mock.patch.object(address, "networks", list),
        mock.patch.object(address, "EVERYWHERE", address.LOOPBACK),
        mock.patch("station.remote.camera.server.CameraServer.on_a_network", True),
    ):
        yield


class Sender(httpx.Client):
    """What the camera page does, without a browser."""

    def __init__(self, url, name="one"):
        base, _, code = url.partition("#")
        super().__init__(
            base_url=base, verify=False, trust_env=False, headers={"X-Camera-Code": code, "X-Sender": name}
        )

    def send_picture(self, picture, angle=0):
        content = picture if isinstance(picture, bytes) else cv2.imencode(".jpg", picture)[1].tobytes()
        return self.post("/frame", content=content, headers={"X-Angle": str(angle)})


@contextmanager
def plugged(views):
    """`views` gives each webcam a function that makes its picture. Take one out to unplug it."""

    class Driver:
        def __init__(self, _, webcam):
            self.webcam, self.info = webcam, CameraInfo(webcam.name, (0, 0), identity=webcam.identity)

        def capture(self):
            time.sleep(0.05)
            if not (view := views.get(self.webcam)):
                raise CameraFault("It has stopped.", "Plug it in again.")
            return Frame(view(), time.monotonic())

        def adjust(self):
            pass

        close = adjust

    with (
        mock.patch("hardware.camera.usb.UsbDriver", Driver),
        mock.patch("hardware.camera.choice.webcams", lambda: list(views)),
        mock.patch("station.ui.cameras.webcams", lambda: list(views)),
    ):
        yield


@contextmanager
def laptop(home, views, settings=SILENT, **how):
    """As `play` opens it with no option."""
    settings = settings.changed({"camera.port": free_port()})
    with on_loopback(), plugged(views):
        source = open_source(settings.camera.source, None, settings, home)
        with running_app(home, settings=settings, source=source, **how) as user:
            user.app.feed.start(lambda: None)
            yield user


def text(user):
    return user.words.replace(" | ", " ")


def until(user, done, seconds=60):
    """Runs the loop until the screen says so, or the function does."""
    deadline = time.monotonic() + seconds
    while not (done in text(user) if isinstance(done, str) else done()):
        assert time.monotonic() < deadline, text(user)
        time.sleep(0.03)
        user.step(after=0.05)
