"""Somebody setting up the real station by its keys, over a simulated table."""

from contextlib import contextmanager
from functools import partial

import pygame
from support.app import CONFIRM, User, running_app
from support.gallery import flaws

from hardware.simulator import SimulatedCamera
from station.ui.launch import CameraSource
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.shell import draw_screen
from station.ui.toolkit.window import KEYS

LAID_OUT = set()
KEY_FOR = {button: key for key, button in reversed(KEYS.items())}


class Builder(User):
    """Slow work is done at once, so that nothing has to be waited for."""

    def __init__(self, user):
        self.__dict__ = user.__dict__  # the devices read the user's clock
        self.camera, self.app.jobs.run = self.app.camera, self._work
        self.player, self.presses = self.camera.player, 0

    def _work(self, job, done):
        try:
            outcome = job()
        except ValueError as error:
            outcome = error
        self.app.jobs.finished.append(partial(done, outcome))

    @property
    def text(self):
        """What is on the screen, with wrapped lines joined."""
        return self.words.replace(" | ", " ")

    def step(self, *inputs, after=0.5):
        """Also checks the layout of each new kind of screen at every size of display."""
        super().step(*inputs, after=after)
        assert not list(flaws(self.loop.canvas))
        if (screen := (type(self.top), self.top.title, *self.labels.values())) not in LAID_OUT:
            LAID_OUT.add(screen)
            for size in ((1280, 720), (1920, 1080)):
                draw_screen(canvas := Canvas(pygame.Surface(size)), self.top)
                assert not list(flaws(canvas))

    def press(self, *buttons, after=0.5):
        for button in buttons:
            self.presses += 1
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=KEY_FOR[button]))
            self.step(after=after)

    def look(self, frames=1):
        """Let the player finish, then let the station study some frames."""
        self.camera.skip(max(0, self.player.t - self.camera.read().t) + 0.5)
        for _ in range(frames):
            self.app.feed.take(self.camera.read())
            self.step()
        self.step()

    def reach_the_aim(self):
        """From a first start with no buttons."""
        self.look()
        self.press(CONFIRM)
        self.look()

    def throw_until_taken(self, die="d6", count=5):
        """Throw, with no press, until the set-up goes on by itself."""
        for _ in range(8):
            self.look(2)
            if self.top.title != "Throw the dice":
                return
            self.player.roll(die, count)
        raise AssertionError(self.text)


@contextmanager
def building(folder, scene=None, rig=None, size=(800, 480), camera=SimulatedCamera, **more):
    with running_app(folder, size, source=CameraSource(camera(scene, seed=1), rig), **more) as user:
        yield Builder(user)
