"""The `play` command in a real window on an X server of its own, worked by real key presses."""

import os
import subprocess
import sys
from contextlib import contextmanager

from support.app import CONFIRM, DOWN, MENU, UNDO, UP
from support.programs import need

KEYS = {UP: "Up", DOWN: "Down", CONFIRM: "Return", UNDO: "BackSpace", MENU: "Escape"}


class Desktop:
    def __init__(self, environment):
        self.environment = environment

    @contextmanager
    def playing(self, *options):
        command = [sys.executable, "-m", "station", "play", "--camera", "none", *options]
        with subprocess.Popen(command, env=self.environment) as app:
            try:
                self._xdotool("search", "--sync", "--onlyvisible", "--class", ".", "windowfocus")
                yield app
            finally:
                app.terminate()

    def press(self, *buttons):
        self._xdotool("key", *(KEYS[button] for button in buttons))

    def _xdotool(self, *arguments):
        subprocess.run([need("xdotool"), *map(str, arguments)], env=self.environment, check=True, timeout=30)


@contextmanager
def x_server(home, size="800x480"):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text("[sound]\nvoice = false\n")
    read, write = os.pipe()
    options = ["-displayfd", str(write), "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen([need("Xvfb"), *options], pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        try:
            os.close(write)
            with os.fdopen(read) as answer:
                display = f":{answer.readline().strip()}"
            yield Desktop({**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11", "DICE_STATION_HOME": str(home)})
        finally:
            server.terminate()
