"""The window's drivers, keys and touches, and a real window under Xvfb."""

import os
import subprocess
import sys
import time

import pygame
import pytest
from support.programs import need
from support.table import CONFIRM, DOWN, MENU, SILENT, UNDO, UP, sitting

from station.display.screens.players import Players
from station.display.window import NoDisplay, Window
from station.journal import Journal

KEYS = {UP: "Up", DOWN: "Down", CONFIRM: "Return", UNDO: "BackSpace", MENU: "Escape"}


@pytest.mark.parametrize("driver", ["offscreen", "dummy"])
def test_field_fault_10_a_kiosk_refuses_to_run_unseen(driver, monkeypatch, command):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    monkeypatch.setenv("DICE_STATION_KIOSK", "1")
    status, _, err = command("play", "--camera", "none")
    assert status == 2 and "dice-station doctor" in err


def test_a_driver_that_does_not_exist_is_named(monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "nonesuch")
    with pytest.raises(NoDisplay, match="nonesuch"):
        Window(SILENT.display)


def where(sitter, text):
    """A word's place on the physical display, found by following one pixel through the window's own turning."""
    canvas = sitter.loop.canvas
    x, y = next(words.ink.centre for words in canvas.words if words.text == text)
    canvas.surface.fill((255, 0, 255), (x * canvas.scale, y * canvas.scale, 1, 1))
    sitter.window.show(canvas)
    return pygame.mask.from_threshold(pygame.display.get_surface(), (255, 0, 255), (1, 1, 1)).centroid()


@pytest.mark.parametrize(
    ("size", "rotation"), [((800, 480), "auto"), ((720, 1280), "auto"), ((720, 1280), 270), ((800, 480), 180)]
)
def test_field_fault_11_one_tap_acts_once_on_the_control_under_it(size, rotation):
    with sitting(size=size, camera=False, settings=SILENT.changed({"display.rotation": rotation})) as sitter:
        assert sitter.loop.canvas.area.w > sitter.loop.canvas.area.h
        sitter.start()
        x, y = where(sitter, "7")
        pygame.event.post(pygame.event.Event(pygame.FINGERDOWN, x=x / size[0], y=y / size[1]))
        sitter.step()
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=1, touch=True))
        sitter.step()  # so late that only the window can tell it from a second tap
        assert [move.item.move.dice for move in sitter.table.sheet.moves] == [(7,)]


def test_the_mouse_works():
    with sitting() as sitter:
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=where(sitter, "YARDzee"), button=1))
        sitter.step()
        assert isinstance(sitter.top, Players) and sitter.top.game == "yardzee"


@pytest.fixture
def x_display():
    read, write = os.pipe()
    options = ["-displayfd", str(write), "-screen", "0", "800x480x24", "-nolisten", "tcp"]
    with subprocess.Popen([need("Xvfb"), *options], pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        with os.fdopen(read) as answer:
            yield {**os.environ, "DISPLAY": f":{answer.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        server.terminate()


def test_a_real_window_takes_keys_and_resumes_after_a_kill(x_display, home):
    def start(*options):
        station = subprocess.Popen(
            [sys.executable, "-m", "station", "play", "--camera", "none", *options], env=x_display
        )
        xdotool("search", "--sync", "--onlyvisible", "--pid", str(station.pid), "windowfocus", "--sync")
        return station

    def xdotool(*arguments):
        subprocess.run([need("xdotool"), *arguments], env=x_display, check=True, timeout=60)

    def keys_until(buttons, rolls):
        xdotool("key", *(KEYS[button] for button in buttons))
        deadline = time.monotonic() + 30
        while True:
            with Journal(write=False) as journal:
                if [move.item.move.dice[0] for move in journal.unfinished().moves] == rolls:
                    return
            assert time.monotonic() < deadline
            time.sleep(0.05)

    home.mkdir()
    (home / "settings.toml").write_text("[sound]\nvoice = false\n")
    with start("--game", "twelvz-up", "--players", "Zoë") as station:
        try:
            keys_until([UP, UP, CONFIRM, DOWN, CONFIRM], [3, 12])
        finally:
            station.kill()
    with start() as station:
        try:
            keys_until([CONFIRM, UP, CONFIRM], [3, 12, 2])
        finally:
            station.terminate()
    assert station.returncode == 0
