"""Each screen: the pass of the loop that builds and draws it, with whatever that has worked out in the background."""

import time
from contextlib import contextmanager
from unittest import mock

from benchmarks.timings.inputs import SCENE, TEN_TIMES, Timing, require
from support.app import CONFIRM, MENU, SILENT, User
from support.builder import building
from support.cameras import laptop, until
from support.gallery import LONG_NAMES
from support.phones import sharing_app
from support.pins import mock_pins
from support.tour import every_screen

from station.ui.loop import _warm_up
from station.ui.screens.keepers import Keepers
from station.ui.toolkit.menu import MenuItem
from station.ui.toolkit.screen import Screen
from station.ui.wizard.choosing import CameraChoice
from station.ui.wizard.outline import Measuring, Outline, Refusal
from vision.training.tables import true_rig

DISPLAY = 1920, 1080


class Stopwatch:
    def __init__(self):
        self.seconds, self.drawn = 0.0, set()

    @contextmanager
    def running(self):
        """`seconds` is kept as the time of the latest step that drew anything."""
        step, settle = User.step, User.settle

        def timed(user, *inputs, **how):
            began, drawings = time.process_time(), user.loop.drawings
            step(user, *inputs, **how)
            if user.loop.drawings > drawings:
                self.seconds = time.process_time() - began
                self.drawn |= set(type(user.top).__mro__)

        def settling(user):
            self.drawn |= set(type(user.top).__mro__)  # a screen that only says to wait
            settle(user)

        with mock.patch.multiple(User, step=timed, settle=settling):
            yield self


def screens(inputs):
    _warm_up()
    with Stopwatch().running() as watch:
        with sharing_app(folder=inputs.copy_of(inputs.home), size=DISPLAY) as user:
            walk = every_screen(user, LONG_NAMES[:4])
            timings = [Timing(name, watch.seconds, group="screens") for name in walk]
        if inputs.size is not TEN_TIMES:  # the set-up shows nothing that grows
            timings += [Timing(name, watch.seconds, group="screens of the set-up") for name in set_up(inputs.folder)]
            require("screens", (kind.__name__ for kind in kinds_of(Screen)), (kind.__name__ for kind in watch.drawn))
    return timings


def kinds_of(screen):
    for kind in screen.__subclasses__():
        yield kind
        yield from kinds_of(kind)


def set_up(folder):
    """The screens that the gallery's walks leave out."""
    rig, picture = true_rig(SCENE), SCENE.picture()
    with building(folder / "set-up", SCENE, size=DISPLAY) as builder:
        builder.look()
        yield "welcome"
        builder.press(CONFIRM)
        builder.look()
        yield "aim"
        builder.press(CONFIRM)
        builder.look()
        yield "first-throws"
        for name, screen in (
            ("measuring", Measuring(picture)),
            ("refusal", Refusal("The tray was not found", "", picture, [MenuItem("Aim again", lambda: None)])),
            ("outline", Outline(rig, picture, [], builder.app.use_rig, builder.app.stop)),
        ):
            builder.app.stack.push(screen)
            builder.step()
            yield name
        builder.press(MENU)
        yield "correct-the-outline"
        builder.choose("Larger or smaller")
        yield "size"
        builder.press(CONFIRM)
        builder.choose("Move a")
        yield "which-corner"
        builder.press(CONFIRM)
        yield "move-a-corner"
        builder.app.stack.clear()
        builder.choose("Settings", "Teach a die")
        yield "teach"
        builder.choose("Teach a d6")
        builder.look()
        yield "teach-a-face"
        builder.app.stack.clear()
        builder.start("yardzee")
        builder.throw(1, 2, 3, 4, 6)
        builder.app.stack.push(Keepers(builder.app, ()))
        builder.step()
        yield "simulated-keepers"
    with mock_pins(), building(folder / "wired", SCENE, size=DISPLAY) as builder:
        builder.look()
        builder.press(CONFIRM)
        yield "buttons"
    with laptop(folder / "laptop", {}, SILENT.changed({"camera.source": "phone"}), size=DISPLAY) as user:
        until(user, "scan the code")
        yield "scan"
        user.app.stack.push(CameraChoice(user.app, user.app.cameras, lambda: None))
        user.step()
        yield "cameras"
