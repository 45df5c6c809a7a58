"""A phone's camera app, played by a server on loopback."""

import base64
import threading
import time
import zipfile
from contextlib import closing, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from support.ports import free_port

from hardware.camera import CameraFault, CameraOptions, open_camera, stream
from hardware.camera.address import without_secrets
from hardware.camera.live import LiveCamera, Patience
from station.maintenance.doctor.report import write_report
from station.storage.settings import Settings, SettingsError, load_settings

PASSWORD = "Sesame"
NOISE = np.random.default_rng(0).integers(0, 20, (120, 160, 3), np.uint8)


class Phone(BaseHTTPRequestHandler):
    """Each frame is as bright as the server's `level`. Its `mood` is "well", "torn", "silent" or "gone"."""

    def do_GET(self):
        allowed = self.headers["Authorization"] == "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()
        if self.path == "/shot.jpg":
            self.send_response(200)
            self.send_header("Content-Type", "image/jpeg")
            self.send_header("Content-Length", len(jpeg := cv2.imencode(".jpg", NOISE)[1].tobytes()))
            self.end_headers()
            self.wfile.write(jpeg)
            return
        filming = allowed and self.path == "/Video" and self.server.mood != "gone"
        self.send_response(200 if allowed else 401)
        self.send_header("WWW-Authenticate", 'Basic realm="phone"')
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame" if filming else "text/html")
        self.end_headers()
        with suppress(OSError):
            while filming and self.server.mood != "gone":
                if self.server.mood in ("well", "torn"):
                    self.wfile.write(self.part())
                    self.server.sent.release()
                time.sleep(0.01)
            self.wfile.write(self.part()[:-1500] if filming else b"<html>Welcome</html>")

    def part(self):
        jpeg = cv2.imencode(".jpg", NOISE + self.server.level)[1].tobytes()
        jpeg = jpeg[: len(jpeg) // 2] if self.server.mood == "torn" else jpeg
        return b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)

    def log_message(self, *_):
        pass


@pytest.fixture
def phone(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.mood, server.level, server.sent = "well", 40, threading.Semaphore(0)
        server.url = f"http://me:{PASSWORD}@127.0.0.1:{server.server_port}/Video"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.mood = "gone"
        server.shutdown()


def level_of(frame):
    """By its last rows, which a frame that is cut off lacks."""
    return round(frame.image[-8:].mean() - NOISE.mean(), -1)


def until(camera, wanted):
    """The frames and faults up to the first that is wanted."""
    news = []
    for _ in range(500):
        try:
            news.append(camera.read())
        except CameraFault as fault:
            news.append(fault)
        if wanted(news[-1]):
            return news
    raise AssertionError(news[-1])


def is_fault(news):
    return isinstance(news, CameraFault)


def test_a_stream_is_a_live_camera_named_without_its_password(phone):
    with closing(open_camera(f" {phone.url.replace('http', 'HTTP')} ")) as camera:
        assert level_of(camera.read()) == 40
        assert (camera.info.name, camera.info.size) == (f"HTTP://***@127.0.0.1:{phone.server_port}/Video", (160, 120))


def test_frames_that_queued_up_are_skipped(phone):
    with closing(stream.StreamDriver(CameraOptions(), phone.url)) as driver:
        driver.capture()
        phone.sent = threading.Semaphore(0)
        assert all(phone.sent.acquire(timeout=5) for _ in range(20))
        phone.level = 200
        assert 200 in [level_of(driver.capture()) for _ in range(5)]


@pytest.mark.parametrize("mood", ["gone", "silent"])
def test_a_stream_that_drops_is_named_and_taken_up_again(phone, monkeypatch, mood):
    monkeypatch.setattr(stream, "READ_S", 0.5)
    driver = partial(stream.StreamDriver, CameraOptions(), phone.url)
    with closing(LiveCamera(driver, Patience(retry=0.1))) as camera:
        camera.read()
        phone.mood = mood
        *frames, fault = until(camera, is_fault)
        assert "/Video has stopped" in str(fault) and PASSWORD not in str(fault)
        assert {level_of(frame) for frame in frames} <= {40}
        phone.level, phone.mood = 200, "well"
        until(camera, lambda news: not is_fault(news) and level_of(news) == 200)


@pytest.mark.parametrize("mistake", [("me:", "you:"), ("/Video", "/")], ids=["refused", "a web page"])
def test_a_wrong_address_is_told_without_its_password(phone, capfd, mistake):
    with closing(open_camera(phone.url.replace(*mistake))) as camera, pytest.raises(CameraFault) as fault:
        camera.read()
    assert str(fault.value).startswith("No video comes from http://***@127.0.0.1:")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "typed",
    [
        "rtsp://me:Sesame@127.0.0.1/live",
        "rtsp://me:Ses@ame/Sesame#@127.0.0.1/live",
        "rtsp://me:Sesame?a=b@127.0.0.1/live",
        "rtsp:/me:Sesame@127.0.0.1",
        "me:Sesame@127.0.0.1:8080/video",
        "http://127.0.0.1/video?user=me&pwd=Sesame@Sesame",
        "rtsp://127.0.0.1/user=me_password=Sesame_channel=1",
        "http://127.0.0.1:8080/v?access-token=Sesame",
        "http://127.0.0.1/video?a.b[c]=Sesame&x=1",
        "http://127.0.0.1/video?Sesame",
        "http://127.0.0.1/video#Sesame",
        "https://127.0.0.1/Sesame/video.mjpg",
        "rtsps://127.0.0.1:7441/live/Sesame?enableSrtp",
        "rtsp://127.0.0.1;Sesame",
        "rtsp://me:open Sesame@127.0.0.1/live",
        "rtsp://me:a@b Sesame@127.0.0.1/live",
        "127.0.0.1:8080/Sesame",
        "camera.invalid/video?key=Sesame",
    ],
)
def test_secrets_are_hidden_however_they_are_typed(typed):
    assert PASSWORD not in without_secrets(typed)


@pytest.mark.parametrize(
    "text",
    [
        'source = "http://127.0.0.1:8080/video"  # ask me@example.org',
        "source = 'http://127.0.0.1/?action=stream'",
        "ftp://***@127.0.0.1: a stream is like rtsp://USER:PASSWORD@HOST/live; write it so",
        "12:30:05 C:/games/a.mp4: line 3: the ID 'a@example.org' is in use? No",
    ],
)
def test_what_holds_no_secret_is_left_as_it_is(text):
    assert without_secrets(text) == text


@pytest.mark.parametrize("name", ["watch", "replay", "doctor"])
def test_no_command_repeats_a_secret(command, home, name):
    address = f"ftp://me:{PASSWORD}@127.0.0.1/{PASSWORD}?access-token={PASSWORD}"
    arguments = {
        "watch": (address, "--die", "d6", "--expect", 1),
        "replay": (address, "--game", "pig", "--players", "Red,Blue"),
        "doctor": ("--camera", address),
    }
    status, out, err = command(name, *arguments[name])
    logged = "".join(path.read_text() for path in home.glob("logs/*"))
    assert status and PASSWORD not in out + err + logged


@pytest.mark.parametrize("typed", ["ftp://me:Sesame@127.0.0.1/", "rtsp://me:Sesame#@127.0.0.1", "me:Sesame@127.0.0.1"])
def test_what_is_no_stream_is_refused(typed):
    with pytest.raises(ValueError, match=r"\*\*\*@127.0.0.1.*rtsp://") as refusal:
        open_camera(typed)
    with pytest.raises(SettingsError, match="source: must be") as mistake:
        Settings().changed({"camera.source": typed})
    assert PASSWORD.lower() not in f"{refusal.value}{mistake.value}".lower()


def test_the_setting_keeps_its_capitals_and_a_fault_report_drops_its_password(home, tmp_path):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(f'[camera]\nsource = "rtsp://me:{PASSWORD}@127.0.0.1/Live"\nfps=12\n')
    assert load_settings().camera.source == f"rtsp://me:{PASSWORD}@127.0.0.1/Live"
    write_report(tmp_path / "report.zip", [])
    enclosed = zipfile.Path(tmp_path / "report.zip", "settings.toml").read_text()
    assert enclosed == '[camera]\nsource = "rtsp://***@127.0.0.1/Live"\nfps=12\n'


def test_frames_that_all_arrive_damaged_are_named_so(phone, monkeypatch):
    monkeypatch.setattr(stream, "DAMAGED_S", 0.1)
    with closing(open_camera(phone.url)) as camera, pytest.raises(CameraFault, match="arrive damaged"):
        camera.read()
        phone.mood = "torn"
        for _ in range(100):
            camera.read()


def test_a_still_pictures_address_is_named_so(phone):
    with (
        closing(open_camera(phone.url.replace("/Video", "/shot.jpg"))) as camera,
        pytest.raises(CameraFault, match="one picture"),
    ):
        camera.read()


def test_on_a_mac_the_local_network_setting_is_named(monkeypatch):
    monkeypatch.setattr(stream, "sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(CameraFault, match="Local Network"):
        stream.StreamDriver(CameraOptions(), f"http://127.0.0.1:{free_port()}/video")
