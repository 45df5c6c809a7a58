"""The window's drivers, keys and touches, and a real window under Xvfb."""

import time

import pygame
import pytest
from support.app import CONFIRM, DOWN, SILENT, UP, running_app
from support.desktop import x_server

from station.journal import Journal
from station.ui.screens.players import Players
from station.ui.toolkit.window import NoDisplay, Window


@pytest.mark.parametrize("driver", ["offscreen", "dummy"])
def test_a_kiosk_refuses_to_run_unseen(driver, monkeypatch, command):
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


def where(user, text):
    """A word's place on the physical display, found by following one pixel through the window's own turning."""
    canvas = user.loop.canvas
    x, y = next(words.ink.centre for words in canvas.words if words.text == text)
    canvas.surface.fill((255, 0, 255), (x * canvas.scale, y * canvas.scale, 1, 1))
    user.window.show(canvas)
    return pygame.mask.from_threshold(pygame.display.get_surface(), (255, 0, 255), (1, 1, 1)).centroid()


@pytest.mark.parametrize(
    ("size", "rotation"), [((800, 480), "auto"), ((720, 1280), "auto"), ((720, 1280), 270), ((800, 480), 180)]
)
def test_one_tap_acts_once_on_the_control_under_it(size, rotation):
    with running_app(size=size, camera=False, settings=SILENT.changed({"display.rotation": rotation})) as user:
        assert user.loop.canvas.area.w > user.loop.canvas.area.h
        user.start()
        x, y = where(user, "7")
        pygame.event.post(pygame.event.Event(pygame.FINGERDOWN, x=x / size[0], y=y / size[1]))
        user.step()
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=1, touch=True))
        user.step()  # so late that only the window can tell it from a second tap
        assert [move.item.move.dice for move in user.session.sheet.moves] == [(7,)]


def test_the_left_key_moves_the_highlight_left_in_a_list_and_along_a_dies_faces():
    def key(code):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=code))
        user.step()

    with running_app(camera=False) as user:
        key(pygame.K_RIGHT)
        assert user.top.index == 1
        user.start()
        for code in (pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_LEFT):
            key(code)
        assert user.labels[CONFIRM] == "Count 2"


def test_the_mouse_works():
    with running_app() as user:
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=where(user, "YARDzee"), button=1))
        user.step()
        assert isinstance(user.top, Players) and user.top.game == "yardzee"


def test_a_real_window_takes_keys_and_resumes_after_a_kill(home):
    def wait_for(rolls):
        deadline = time.monotonic() + 60
        while True:
            with Journal(write=False) as journal:
                sheet = journal.unfinished()
                if sheet and [move.item.move.dice[0] for move in sheet.moves] == rolls:
                    return
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with x_server(home) as desktop:
        with desktop.playing("--game", "twelvz-up", "--players", "Zoë") as app:
            desktop.press(UP, UP, CONFIRM, DOWN, CONFIRM)
            wait_for([3, 12])
            app.kill()
        with desktop.playing() as app:
            desktop.press(CONFIRM, UP, CONFIRM)
            wait_for([3, 12, 2])
        assert app.returncode == 0
