"""Takes the guided set-up's screenshots in docs/images, over a simulated tray.

PYTHONPATH=tests python tests/tools/setup_images.py [FOLDER]
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from support.app import CONFIRM, MENU
from support.builder import building

from hardware.simulator import Scene
from hardware.simulator.render.box import regular
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.wizard.holding import draw_holding

FOLDER = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "docs" / "images"
SCENE = Scene.overhead(270, aside_mm=(20, -70)).with_box(shape=regular(6), size_mm=(200, 200), wall_mm=25, angle_deg=10)


def save(name):
    pygame.image.save(pygame.display.get_surface(), FOLDER / f"setup-{name}.jpg")


FOLDER.mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as home, building(Path(home), SCENE, size=(1000, 600)) as builder:
    builder.reach_the_aim()
    save("aim")
    builder.press(CONFIRM)
    builder.throw_until_taken()
    builder.press(MENU, CONFIRM, CONFIRM)
    save("corner")

draw_holding(canvas := Canvas(pygame.Surface((1200, 720))), Rect(0, 0, 300, 280))
pygame.image.save(canvas.surface.subsurface(0, 0, 450, 420), FOLDER / "holding.png")
