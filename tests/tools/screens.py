"""Saves every screen at each size for 1, 2 and 8 players, and lists flaws of layout.

PYTHONPATH=tests python tests/tools/screens.py FOLDER [WIDTHxHEIGHT [PLAYERS]]
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from support.gallery import LONG_NAMES, flaws
from support.phones import sharing_app
from support.tour import every_screen

out = Path(sys.argv[1])
out.mkdir(parents=True, exist_ok=True)
for size in sys.argv[2:3] or ("800x480", "1920x1080", "720x1280"):
    for count in map(int, sys.argv[3:4] or (1, 2, 8)):
        names = {1: ("Zoë",), 2: ("Denise", "Larry")}.get(count, LONG_NAMES[:count])
        with (
            tempfile.TemporaryDirectory() as folder,
            sharing_app(folder=Path(folder), size=tuple(map(int, size.split("x")))) as user,
        ):
            for number, screen in enumerate(every_screen(user, names)):
                pygame.image.save(pygame.display.get_surface(), out / f"{size}-{count}-{number:03}-{screen}.bmp")
                for flaw in flaws(user.loop.canvas):
                    print(f"{size}, {count} players, {screen}: {flaw}")
