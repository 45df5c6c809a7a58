"""Real Chromium as a phone, with a rendered film as its camera: from the scanned code to a finished game.

Its connection is cut for the whole of one throw. It runs in real time, for about three minutes.

PYTHONPATH=tests python tests/soak/phone_camera.py [FOLDER_FOR_SCREENSHOTS]
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import cv2
import pygame
from playwright.sync_api import Error, sync_playwright
from support.app import CONFIRM, DOWN
from support.browser import PHONE, QUIET
from support.cameras import laptop, text, until
from support.phones import read_code
from support.programs import need

from hardware.simulator import Scene, SimulatedCamera
from station.ui.wizard.in_view import shows_dice

FPS, PLAYED_FPS = 15, 30  # Chromium plays a file of JPEGs at 30
THROWS, UNSEEN = 16, 6  # of a game of Twelvz Up for one, and how many come before the cut
CUT_S = 9
SHOTS = Path(sys.argv[1]) if sys.argv[1:] else None


def render(path):
    """Gives what the game's throws show."""
    camera = SimulatedCamera(Scene.overhead(size=(1280, 720)), seed=3, fps=FPS)

    def film(rest_s, keep=True):
        camera.player.wait(rest_s)
        while camera.busy:
            jpeg = cv2.imencode(".jpg", camera.read().image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
            file.write(jpeg * (PLAYED_FPS // FPS if keep else 0))

    with path.open("wb") as file:
        camera.player.roll("d6", 5)
        film(0, keep=False)
        film(15)
        for _ in range(3):
            camera.player.roll("d6", 5)
            film(4)
        camera.player.collect()
        film(10)
        values = []
        for number in range(1, THROWS + 1):
            values += camera.player.roll("d12", 1).values
            film({UNSEEN: 3, UNSEEN + 1: CUT_S, THROWS: 6}.get(number, 1.5))
    return values


class Phone:
    """Playwright keeps to one thread, and the station's loop must go on meanwhile."""

    def __init__(self, user, film):
        self._user, self._thread = user, ThreadPoolExecutor(1)
        self.do(self._launch, film)

    def do(self, job, *arguments):
        outcome = self._thread.submit(job, *arguments)
        until(self._user, outcome.done)
        return outcome.result()

    def _launch(self, film):
        camera = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
        self.playwright = sync_playwright().start()
        browser = self.playwright.chromium.launch(executable_path=need("chromium"), args=QUIET + camera)
        self.context = browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True, permissions=["camera"])
        self.page, self.faults = self.context.new_page(), []
        self.page.on("pageerror", lambda fault: self.faults.append(fault))

    def pass_the_warning(self, url):
        with suppress(Error):
            self.page.goto(url)
        self.page.click("#details-button")
        self.page.click("#proceed-link")

    def says(self, words):
        self.do(lambda: self.page.get_by_role("status").filter(has_text=words).wait_for())

    def save(self, name):
        if SHOTS:
            pygame.image.save(pygame.display.get_surface(), SHOTS / f"{name}.png")
            self.do(lambda: self.page.screenshot(path=SHOTS / f"{name}-phone.png"))


def connect(user, phone):
    until(user, "Welcome")
    user.press(CONFIRM)
    until(user, "A phone")
    user.press(CONFIRM, DOWN, CONFIRM)
    old = read_code()
    phone.do(phone.pass_the_warning, old.partition("#")[0])
    phone.says("Scan the code")
    phone.save("code")
    user.tap("New code")
    phone.do(phone.page.goto, "about:blank")
    phone.do(phone.page.goto, old)
    phone.says("Scan the code")
    assert not user.app.feed.frame
    phone.do(phone.page.goto, read_code())
    until(user, "The phone is connected")
    phone.save("connected")


def set_up(user):
    user.press(CONFIRM)
    until(user, lambda: user.top.sight.rig)
    user.press(CONFIRM)
    until(user, "Sureness")
    user.press(CONFIRM)


def play(user, phone):
    def rolls():
        return [move.dice[0] for _, move in user.match.history]

    until(user, lambda: not shows_dice(user.app.feed.frame.image))
    user.start(players=("Ann",))
    until(user, lambda: len(rolls()) == 1)
    times, camera = [], user.app.cameras.phone
    capture = camera.capture
    camera.capture = lambda: (frame := capture(), times.append(frame.t))[0]
    until(user, lambda: len(rolls()) == UNSEEN)
    rate = (len(times) - 1) / (times[-1] - times[0])
    print(f"{rate:.1f} frames a second at {camera.info.size}, over {times[-1] - times[0]:.0f} s of play")
    phone.save("play")
    phone.do(phone.context.set_offline, True)
    cut_at = time.monotonic()
    until(user, "The phone is sending no pictures")
    phone.says("cannot be reached")
    until(user, lambda: time.monotonic() - cut_at > CUT_S)
    phone.do(phone.context.set_offline, False)
    until(user, lambda: user.session.question)
    print(f"After the cut: {text(user)}")
    phone.save("asked")
    assert len(rolls()) == UNSEEN
    while not user.match.finished:
        if user.session.question:
            user.choose("Count")
        until(user, lambda: user.match.finished or user.session.question)
    return rolls()


with tempfile.TemporaryDirectory() as folder:
    thrown = render(film := Path(folder, "film.mjpeg"))
    with laptop(Path(folder, "home"), {}, size=(1280, 720)) as user:
        phone = Phone(user, film)
        try:
            connect(user, phone)
            set_up(user)
            scored = play(user, phone)
        finally:
            phone.do(phone.playwright.stop)
assert scored == thrown and not phone.faults, (scored, thrown, phone.faults)
print(f"All {THROWS} throws are on the sheet: {scored}")
