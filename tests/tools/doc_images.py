"""Takes the screenshots in docs/images, with the simulator's dice read by the real reader.

PYTHONPATH=tests python tests/tools/doc_images.py [FOLDER]
"""

import os
import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from PIL import Image
from support.app import CONFIRM, UNDO, UP, running_app
from support.gallery import play_until

from station.ui.launch import simulator

FOLDER = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "docs" / "images"
SIZE = (1000, 600)
FAMILY = ("Denise", "Larry", "Red", "Blue", "Green", "Yellow", "Purple", "Orange")


def save(name):
    picture = Image.frombytes("RGB", SIZE, pygame.image.tostring(pygame.display.get_surface(), "RGB"))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(FOLDER / f"{name}.png", optimize=True)


def watch(user, act=lambda: None):
    camera = user.app.camera
    for turn in range(12):
        if turn == 6:
            act()
        while True:
            user.app.feed.take(camera.read())
            user.step(after=0.1)
            if not camera.busy:
                break


def at(user, round_):
    return lambda: (user.match.waiting.phase, user.match.waiting.round) == ("play", round_)


FOLDER.mkdir(exist_ok=True)
source = simulator(7, real_time=False)
hands, chance = source.camera.player, random.Random(11)
with (
    tempfile.TemporaryDirectory() as home,
    running_app(Path(home), SIZE, source=source._replace(simulated_player=None)) as user,
):
    save("home")
    user.start(players=FAMILY[:4], games=3)
    play_until(user, chance, at(user, 5))
    for value in (8, 12):
        watch(user, lambda value=value: hands.roll("d12", 1, values=[value]))
    save("play")
    user.press(UP)
    save("sheet")
    user.press(UNDO)
    watch(user, lambda: hands.roll("d12", 1, values=[9]))
    throw = user.session.seen
    doubted = tuple(replace(die, status="unsure") for die in throw.reading.dice)  # the reader was in fact sure
    user.see(replace(throw, reading=replace(throw.reading, verdict="unsure", dice=doubted)))
    save("doubt")
    user.press(CONFIRM)
    play_until(user, chance, lambda: user.session.result_of)
    user.choose("The swings")
    save("swings")

    user.start("yardzee", FAMILY)
    play_until(user, chance, at(user, 6))
    watch(user, lambda: hands.roll("d6", 5, values=[5, 2, 5, 1, 3]))
    watch(user, lambda: hands.roll("d6", 5, keep=[5, 5], values=[5, 4, 4], foul="cocked"))
    save("roll-again")
    watch(user, lambda: hands.roll_again(values=[4]))
    save("yardzee")
    play_until(user, chance, lambda: False)
    save("winner")

    user.start("pig", FAMILY[:3])
    play_until(user, chance, at(user, 6))
    for value in (4, 6, 2, 5):
        watch(user, lambda value=value: hands.roll("d6", 1, values=[value]))
    save("pig")
