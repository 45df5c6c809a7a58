"""The camera page in real Chromium, over its stand-in for a camera, which has a focus and an exposure to lock."""

from contextlib import closing

import pytest
from support.browser import PHONE
from support.cameras import on_loopback
from support.event import eventually
from support.ports import free_port

from hardware.camera.phone import Phone
from station.remote.camera.server import CameraServer

TRACK = "document.querySelector('video').srcObject.getVideoTracks()[0]"
# Headless Chromium grants no wake lock.
WAKE_LOCK = "window.locks = []; navigator.wakeLock.request = async () => (locks.push({ release() {} }), locks.at(-1))"


@pytest.fixture
def page(chromium):
    phone, faults = Phone(), []
    with on_loopback(), closing(CameraServer(phone, free_port(), 20)) as server:
        context = chromium.new_context(viewport=PHONE, ignore_https_errors=True, permissions=["camera"])
        context.add_init_script(WAKE_LOCK)
        page = context.new_page()
        page.on("pageerror", lambda fault: faults.append(fault))
        page.phone, page.server = phone, server
        page.goto(server.url)
        page.get_by_text("The station can see").wait_for()
        yield page
        context.close()
    assert not faults


def modes(page):
    """As they were asked for: the stand-in always reports manual."""
    asked = page.evaluate(f"{TRACK}.getConstraints().advanced ?? []")
    return [value for each in asked for key, value in each.items() if key.endswith("Mode")]


def test_focus_and_exposure_are_locked_only_once_the_phone_is_in_place(page):
    assert not modes(page)
    page.phone.fixed = True
    page.get_by_text("Locked: focus, exposure").wait_for()
    assert modes(page) == ["manual", "manual"]
    assert page.phone.capture().image.shape == (720, 1280, 3)
    page.phone.fixed = False
    eventually(lambda: modes(page) == ["continuous", "continuous"])


def test_it_comes_back_from_a_lock_that_ended_its_camera_and_let_the_screen_sleep(page):
    page.evaluate(f"locks[0].released = true; {TRACK}.stop()")
    eventually(lambda: page.evaluate(f"{TRACK}.readyState == 'live' && locks.length == 2"))
    page.phone.capture()
    assert page.phone.capture().image.shape == (720, 1280, 3)


def test_a_new_code_shuts_it_out_and_its_camera_goes_off(page):
    page.server.door.renew()
    page.get_by_text("Scan the code").wait_for()
    assert page.evaluate(f"{TRACK}.readyState") == "ended"
