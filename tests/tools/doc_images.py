"""Takes the screenshots in docs/images, with the simulator's dice read by the real reader.

PYTHONPATH=tests python tests/tools/doc_images.py [FOLDER]
"""

import io
import os
import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from PIL import Image
from support.app import CONFIRM, MENU, UNDO, UP
from support.gallery import play_until
from support.phones import in_chromium, scan, sharing_app, tap

from station.ui.launch import simulator

FOLDER = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "docs" / "images"
SIZE = (1000, 600)
FAMILY = ("Denise", "Larry", "Red", "Blue", "Green", "Yellow", "Purple", "Orange")


def save(name, picture=None):
    picture = picture or Image.frombytes("RGB", SIZE, pygame.image.tostring(pygame.display.get_surface(), "RGB"))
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


def on_a_phone(new_page):
    def shoot(selector):
        page.locator(selector).first.wait_for()
        page.evaluate("scrollTo(0, 0)")
        page.wait_for_timeout(500)
        strip.paste(Image.open(io.BytesIO(page.screenshot())), (370 * len(taken), 0))
        taken.append(selector)

    page, strip, taken = new_page(url), Image.new("RGB", (1100, 740), "white"), []
    page.locator(".box:not(.nothing)").last.tap()
    shoot(".pinned")
    tap(page, "Sheet")
    shoot("table")
    page.get_by_label(f"{scored}, {box}:").tap()
    page.get_by_role("button", name="Change roll").last.tap()
    shoot("canvas")
    save("phone", strip)


def at(user, round_):
    return lambda: (user.match.waiting.phase, user.match.waiting.round) == ("play", round_)


FOLDER.mkdir(exist_ok=True)
source = simulator(7, real_time=False)
hands, chance = source.camera.player, random.Random(11)
with (
    tempfile.TemporaryDirectory() as home,
    sharing_app(folder=Path(home), size=SIZE, source=source._replace(simulated_player=None)) as user,
):
    save("home")
    user.start(players=FAMILY[:4], games=3)
    play_until(user, chance, at(user, 5))
    for value in (8, 12):
        watch(user, lambda value=value: hands.roll("d12", 1, values=[value]))
    user.step(after=2)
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

    user.start("yardzee", FAMILY[:4])
    play_until(user, chance, at(user, 6))
    watch(user, lambda: hands.roll("d6", 5, values=[2, 3, 4, 6, 6]))
    scored, box = user.match.waiting.player, user.match.setup.card.CHOICES[user.top.selected]
    user.press(CONFIRM)
    watch(user, lambda: hands.roll("d6", 5, values=[5, 2, 5, 1, 3]))
    watch(user, lambda: hands.roll("d6", 5, keep=[5, 5], values=[5, 4, 4], foul="cocked"))
    save("roll-again")
    watch(user, lambda: hands.roll_again(values=[4]))
    save("yardzee")
    user.press(MENU, CONFIRM, CONFIRM)
    save("correct")
    user.app.stack.clear()
    url = scan(user)
    in_chromium(user, on_a_phone)
    watch(user, lambda: hands.roll("d6", 5, keep=[5, 5, 5], values=[2, 2]))
    watch(user, lambda: hands.roll("d6", 5, values=[6, 6, 6, 1, 3]))
    watch(user, lambda: hands.roll("d6", 5, keep=[6, 6, 6], values=[6, 2]))
    save("late-box")
    user.press(CONFIRM)
    play_until(user, chance, lambda: False)
    user.step(after=0.25)
    save("winner")

    user.start("pig", FAMILY[:3])
    play_until(user, chance, at(user, 6))
    for value in (4, 6, 2, 5):
        watch(user, lambda value=value: hands.roll("d6", 1, values=[value]))
    save("pig")

    user.start("farkle", FAMILY[:3])
    play_until(user, chance, at(user, 5))
    watch(user, lambda: hands.roll("d6", 6, values=[4, 4, 4, 2, 3, 6]))
    watch(user, lambda: hands.roll("d6", 6, keep=[4, 4, 4], values=[1, 5, 3], keeping="aside"))
    save("farkle")

    user.app.roll_freely()
    for _ in range(40):
        user.app.just_roll.count((chance.randint(1, 6), chance.randint(1, 6)))
    watch(user, lambda: hands.roll("d6", 2, values=[3, 4]))
    watch(user, lambda: hands.roll("d6", 2, values=[5, 6]))
    save("just-roll")
