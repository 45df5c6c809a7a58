"""Finding a Pi's screen, over a made-up /sys."""

import os
from itertools import permutations

import pygame
import pytest
from support.app import SILENT

from hardware import screen
from station.maintenance.doctor import attached
from station.ui.toolkit.window import NoDisplay, Window, modest_mode


@pytest.fixture
def connect(tmp_path, monkeypatch):
    def connect(statuses):
        for connector, status in statuses.items():
            (tmp_path / connector).mkdir()
            (tmp_path / connector / "status").write_text(f"{status}\n")

    monkeypatch.setattr(screen, "DRM", tmp_path)
    monkeypatch.setattr(os, "environ", {"SDL_VIDEODRIVER": "kmsdrm"})
    return connect


def told_to_sdl(monkeypatch):
    def init():
        raise pygame.error("no such device")

    monkeypatch.setattr(pygame.display, "init", init)
    with pytest.raises(NoDisplay):
        Window(SILENT.display)
    return os.environ.get("SDL_KMSDRM_DEVICE_INDEX"), os.environ.get("SDL_RENDER_VSYNC")


@pytest.mark.parametrize(("hdmi", "dsi"), list(permutations("012", 2)))
def test_sdl_is_told_the_touch_displays_card_however_the_cards_are_numbered(connect, monkeypatch, hdmi, dsi):
    connect({f"card{hdmi}-HDMI-A-1": "disconnected", f"card{hdmi}-Writeback-1": "connected"})
    connect({f"card{dsi}-DSI-2": "connected"})
    assert told_to_sdl(monkeypatch) == (dsi, "1")


def test_the_owners_choice_stands_and_no_screen_is_no_choice(connect, monkeypatch):
    assert told_to_sdl(monkeypatch) == (None, "1")
    connect({"card1-HDMI-A-1": "connected"})
    os.environ["SDL_KMSDRM_DEVICE_INDEX"] = "2"
    assert told_to_sdl(monkeypatch) == ("2", "1")


def test_doctor_asks_about_the_same_card(connect, monkeypatch):
    connect({"card2-DSI-1": "connected"})
    monkeypatch.setattr(
        attached, "PROBE_DISPLAY", "import os; print('kmsdrm', os.getenv('SDL_KMSDRM_DEVICE_INDEX'), 0)"
    )
    assert attached.check_display().startswith("2x0")


def test_a_4k_television_is_driven_at_1080p_and_other_screens_as_they_are():
    modes = [(3840, 2160), (2560, 1440), (1600, 1200), (1920, 1080), (1280, 720)]
    assert [modest_mode(own, modes) for own in ((3840, 2160), (1280, 720), (720, 1280))] == [
        (1920, 1080),
        (1280, 720),
        (720, 1280),
    ]
