"""A station to sit at: the real loop, screens and journal, with the clock and the throws in the test's hands."""

import threading
import webbrowser
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial

import numpy as np

from hardware.buttons import Button, Press
from hardware.camera import Frame
from station.journal import Journal, Opened
from station.play.devices import Devices
from station.play.observations import ExpectedRoll, ObservedThrow, OpenQuestion
from station.play.pictures import encode
from station.storage.settings import Settings
from station.ui.launch import CameraSource, open_app
from station.ui.loop import Loop
from station.ui.toolkit.inputs import Tap, Typed
from station.ui.toolkit.window import Window
from vision.reading import FOULS, Reading, SeenDie

webbrowser.open = lambda url: False  # no PDF is to open on the desktop of whoever runs this
UP, DOWN, CONFIRM, UNDO, MENU = Button
SILENT = Settings().changed({"sound.voice": False, "sound.beeps": False})
SPOTS = ((150, 120), (330, 150), (240, 230), (120, 270), (380, 280), (270, 80), (150, 60))


@cache
def felt():
    return np.full((360, 480, 3), (70, 110, 40), np.uint8)


def seen(wanted, *values, status="ok", kept=(), missing=0, t=0.0, side=None):
    """A throw as the throw detector reports it. `status` is the last die's."""
    dice = tuple(
        SeenDie(value, status if index == len(values) - 1 else "ok", *SPOTS[index], 0.99, 24, kept=index in kept)
        for index, value in enumerate(values)
    )
    verdict = "reroll" if status in FOULS or missing else status
    return ObservedThrow(Reading(verdict, dice, missing, side=side), wanted, t, felt())


class User:
    def __init__(self, app, window):
        self.app, self.window, self.loop, self.now = app, window, Loop(app, window), 100.0
        self.pressed = 0
        self.photographs = False  # whether a throw's picture is stored

    @property
    def session(self):
        return self.app.session

    @property
    def match(self):
        return self.session.match

    @property
    def top(self):
        return self.app.stack.top

    @property
    def words(self):
        """Everything written on the screen."""
        return " | ".join(words.text for words in self.loop.canvas.words)

    @property
    def labels(self):
        return {button: bind.label for button, bind in self.top.keys().items()}

    def step(self, *inputs, after=0.5):
        self.now += after
        self.pressed += sum(isinstance(each, Press) for each in inputs)
        self.loop.step(self.now, *inputs)
        self.settle()

    def settle(self):
        """Wait for whatever the station is working out in the background."""
        for thread in threading.enumerate():
            if thread.name == "job":
                thread.join()
        if self.app.jobs.finished:
            self.loop.step(self.now)

    def press(self, *buttons, after=0.5):
        for button in buttons:
            self.step(Press(button), after=after)

    def type(self, text):
        self.step(*map(Typed, text))

    def tap(self, text):
        canvas = self.loop.canvas
        x, y = next(words.ink.centre for words in canvas.words if words.text == text)
        self.step(Tap(x / canvas.area.w, y / canvas.area.h))

    def choose(self, *labels):
        """Walk each list the shorter way to the item that starts so, and confirm it."""
        for label in labels:
            shown = [item.words for item in self.top.items()]
            wanted = next((index for index, each in enumerate(shown) if each.startswith(label)), None)
            assert wanted is not None, f"{label!r} is not among {shown}"
            down = (wanted - self.top.index) % len(shown)
            self.step(*[Press(DOWN)] * down if 2 * down <= len(shown) else [Press(UP)] * (len(shown) - down))
            self.press(CONFIRM)

    def pick(self, thing):
        """Press whichever button has the thing in its share, until it is chosen."""
        while True:
            button, share = next(each for each in self.top.chooser.offers.items() if thing in each[1])
            self.press(button)
            if share == [thing]:
                return

    def start(self, game="twelvz-up", players=("Denise", "Larry"), roll_off=False, **more):
        self.app.start(Opened(game=game, players=players, roll_off=roll_off, **more))
        self.step()

    def see(self, news):
        self.app.feed.news.append(news)
        self.step()

    @property
    def expected(self):
        """What the camera has been told to look for."""
        return self.app.feed._expected or ExpectedRoll.by(self.match)

    def throw(self, *values, **how):
        throw = seen(self.expected, *values, **how)
        if self.photographs and self.session:
            throw = replace(throw, picture=self.app.journal.evidence.add(self.session.sheet, encode(throw.image)))
        self.see(throw)

    def roll(self, *values):
        """One throw of a single die for each value."""
        for value in values:
            self.throw(value)

    def ask(self, kind, *values, options=None, text="What happened?", t=0.0):
        options = (values,) if options is None else options
        self.see(OpenQuestion(kind, text, seen(self.expected, *values, t=t), options))


def presses(user, job):
    before = user.pressed
    job()
    return user.pressed - before


@contextmanager
def running_app(folder=None, size=(800, 480), camera=True, settings=SILENT, source=None, record=None, synced=False):
    """With no `size` nothing is drawn. With `camera` and no `source`, the test stands in for the throw detector."""
    window = Window(settings.display, size) if size else None
    devices = partial(Devices, clock=lambda: user.now)
    with Journal(folder) as journal, open_app(journal, settings, source or CameraSource(), record, devices) as app:
        if not synced and journal._storage.main.path:  # waiting for the disk would be most of the tests' time
            journal._storage.main.connection.execute("PRAGMA synchronous = OFF")
        if camera and not source:
            app.feed.frame = Frame(felt(), 0.0)
        user = User(app, window)
        user.step()
        yield user
