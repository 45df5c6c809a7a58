"""The camera's server, over real HTTPS on loopback."""

import mimetypes
import ssl
from contextlib import closing

import pytest
from cryptography import x509
from support.cameras import Sender, jpeg, on_loopback
from support.ports import free_port

from hardware.camera.phone import MAX_BYTES, Phone
from station.desk.rate_limit import RateLimiter
from station.remote.camera import web
from station.remote.camera.server import CameraServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(web, "RateLimiter", lambda *allowed: RateLimiter(*allowed, clock=lambda: 0))
    phone, port = Phone(lambda: 0), free_port()
    with on_loopback(), closing(CameraServer(phone, port, 20)) as server, Sender(server.url) as server.page:
        server.phone, server.port = phone, port
        yield server


def test_pictures_from_the_phone_with_the_code_become_frames(server):
    for _ in range(2):
        assert server.page.send_picture(jpeg()).json() == {"fps": 20, "fixed": False, "turned": False}
    assert server.phone.capture().image.shape == (48, 64, 3)


def test_no_code_an_old_code_and_a_second_phone_are_refused(server):
    assert server.page.send_picture(jpeg()).is_success
    with Sender(server.url.partition("#")[0]) as without, Sender(server.url, "two") as second:
        assert "Scan the code" in without.send_picture(jpeg()).text
        assert "Another phone" in second.send_picture(jpeg()).text
    server.door.renew()
    assert server.page.send_picture(jpeg()).status_code == 403
    with Sender(server.url, "two") as second:
        assert second.send_picture(jpeg()).is_success


@pytest.mark.parametrize(
    ("picture", "angle", "status", "cause"),
    [
        (b"words", 0, 400, "not a JPEG"),
        (jpeg()[:40], 0, 400, "not a JPEG"),
        (jpeg((1921, 8)), 0, 400, "1920 pixels"),
        (bytes(MAX_BYTES + 1), 0, 413, "2,000,000 bytes"),
        (jpeg(), 45, 400, "an angle"),
    ],
    ids=["words", "cut", "wide", "heavy", "angle"],
)
def test_a_bad_picture_is_refused_with_its_cause(server, picture, angle, status, cause):
    answer = server.page.send_picture(picture, angle)
    assert (answer.status_code, cause in answer.text, server.door.sender) == (status, True, "")


def test_pictures_are_limited_in_rate(server):
    statuses = [server.page.send_picture(jpeg()).status_code for _ in range(web.MOST_FPS + 1)]
    assert statuses == [200] * web.MOST_FPS + [429]


def test_the_certificate_is_one_that_an_iphone_takes_and_no_key_is_stored(server, home):
    served = x509.load_pem_x509_certificate(ssl.get_server_certificate(("127.0.0.1", server.port)).encode())
    names = served.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(name.value) for name in names] == ["127.0.0.1"]
    assert (
        x509.ExtendedKeyUsageOID.SERVER_AUTH in served.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    )
    assert (served.not_valid_after_utc - served.not_valid_before_utc).days <= 825
    assert not home.exists()


def test_a_script_is_served_as_one_whatever_the_registry_says():
    mimetypes.add_type("text/plain", ".js")
    with on_loopback(), closing(CameraServer(Phone(), free_port(), 20)) as server, Sender(server.url) as page:
        assert page.get("/camera.js").headers["content-type"].startswith("text/javascript")


def test_another_port_is_taken_if_its_own_is_in_use(server):
    with closing(CameraServer(Phone(), server.port, 20)) as second, Sender(second.url) as page:
        assert page.send_picture(jpeg()).is_success and f":{server.port}/" not in second.url
