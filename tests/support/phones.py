"""A station that shares itself on this machine alone, and phones that have scanned its screen."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from unittest import mock

import pygame
import zxingcpp
from support.app import SILENT, running_app
from support.event import Browser, eventually
from support.ports import free_port
from support.programs import need

from station.link import address

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def sharing_app(**how):
    port = free_port()
    with (
        mock.patch.object(address, "networks", list),
        mock.patch("station.desk.host.EVERYWHERE", address.LOOPBACK),
        mock.patch("station.desk.web.server.Server.url", f"http://localhost:{port}/"),
        running_app(settings=SILENT.changed({"desk.port": port}), **how) as user,
    ):
        user.url = f"http://127.0.0.1:{port}"
        yield user


def scan(user):
    """Ask for the code, agree to sharing if asked, and read the address off the screen as a camera would."""
    user.app.invite_phones()
    user.step()
    if "Let phones connect" in user.words:
        user.choose("Yes")
    eventually(lambda: user.step() or "Scan the code" in user.words)
    return read_code()


def read_code():
    picture = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    (code,) = zxingcpp.read_barcodes(picture.copy(), zxingcpp.BarcodeFormat.QRCode)  # Debian's OpenCV decodes none
    return code.text.replace("localhost", "127.0.0.1")


def meanwhile(user, *calls):
    """Makes the calls at once, each on a thread, while the station's loop runs. Gives what they return."""
    with ThreadPoolExecutor(len(calls)) as threads:
        results = [threads.submit(call) for call in calls]
        while wait(results, 0.01).not_done:
            user.step(after=0.01)
    return [result.result() for result in results]


def in_chromium(user, play):
    """`play` is given a function that opens an address on a new phone. Any script error fails the test."""
    from playwright.sync_api import sync_playwright

    path, faults = need("chromium"), []

    def browse():
        def new_page(url):
            page = browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
            page.on("pageerror", faults.append)
            page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
            page.goto(url)
            return page

        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=path, args=QUIET)
            play(new_page)

    meanwhile(user, browse)
    assert not faults


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


class Phone(Browser):
    def __init__(self, user, scanned):
        super().__init__(user.url)
        self.user, self.headers["X-Table-Code"] = user, scanned.partition("#")[2]

    @property
    def table(self):
        return self.get("/api/remote/table").raise_for_status().json()

    def tap(self, deed, **more):
        """A call that sends the request as the table now stands."""
        request = {"version": self.table["version"], "do": deed} | more
        return lambda: self.post("/api/remote/table", json=request)

    def do(self, deed, **more):
        return meanwhile(self.user, self.tap(deed, **more))[0]
