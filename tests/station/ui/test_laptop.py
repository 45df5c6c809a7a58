"""What is expected of any program on a laptop."""

import sqlite3
import time
import tomllib
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pygame
import pytest
from packaging.requirements import Requirement
from support.app import SILENT, running_app
from support.cameras import text

from station.desk.store import Store
from station.fonts import fallback, folders
from station.journal import Journal, clock
from station.ui.toolkit.window import Window


def test_the_bar_names_the_keys():
    with running_app() as user:
        assert {"Enter", "Backspace", "Esc"} <= set(user.words.split(" | "))


def test_the_installed_station_names_no_keys(monkeypatch):
    monkeypatch.setattr("station.ui.loop.kiosk", lambda: True)
    with running_app() as user:
        assert "Backspace" not in user.words


def test_a_window_fits_a_scaled_desktop_and_f11_fills_it(monkeypatch):
    modes = []
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(1280, 720)])
    monkeypatch.setattr(pygame.display, "set_mode", lambda *mode: modes.append(mode))
    window = Window(SILENT.display)
    for _ in range(2):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_F11))
        assert list(window.poll())
    framed = (1088, 612), pygame.RESIZABLE
    assert modes == [framed, ((1280, 720), pygame.FULLSCREEN), framed]


def test_settings_says_when_there_is_no_voice(monkeypatch):
    monkeypatch.setattr("station.play.devices.find_voice", lambda *_: None)
    with running_app() as user:
        user.choose("Settings")
        assert "no voice" in user.words and "Install espeak-ng" in text(user)


def test_the_winners_pdf_has_a_name_for_people_and_opens(home, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: not opened.append(unquote(url)))
    monkeypatch.setenv("DISPLAY", ":0")
    with running_app() as user:
        user.start(players=("Zoë", "A/B?"))
        user.roll(*[9, 8, 2, 3] * 8)
        user.choose("Save as PDF")
        assert "is opening" in text(user) and "USB" not in text(user)
    (pdf,) = home.glob("sheets/*/*")
    assert pdf.name == f"Twelvz Up {time.strftime('%Y-%m-%d')} Zoë, A B.pdf" and opened[0].endswith(pdf.name)
    assert pdf.read_bytes().startswith(b"%PDF")


def test_without_fontconfig_a_font_is_found_in_the_systems_folders(tmp_path, monkeypatch):
    from fontTools.ttLib import TTFont

    with TTFont(fallback.REGULAR) as font:
        for table in font["cmap"].tables:
            table.cmap |= {ord("ᚠ"): "F"} if table.format == 4 else {}
        font.save(tmp_path / "runes.ttf")
    (tmp_path / "bad.ttf").write_text("damaged")
    monkeypatch.setattr(fallback.shutil, "which", lambda _: None)
    monkeypatch.setattr(fallback, "_found", {False: {}, True: {}})
    monkeypatch.setattr(folders, "FOLDERS", (tmp_path, tmp_path / "absent"))
    monkeypatch.setattr(folders, "_files", folders._files.__wrapped__)
    assert fallback.runs("ᚠ") == (("ᚠ", (str(tmp_path / "runes.ttf"), 0)),)


def test_a_macs_sleep_is_no_jump_of_the_clock(monkeypatch):
    now = [1000.0]
    stand_in = SimpleNamespace(CLOCK_MONOTONIC=6, clock_gettime=lambda _: now[0], monotonic=lambda: 0.0)
    monkeypatch.setattr(clock, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(clock, "time", stand_in)
    watch = clock.Clock(wall=lambda: now[0])
    watch.jump()
    now[0] += 1800
    assert watch.jump() is None


def test_rolls_are_synced_past_a_macs_drive_cache(home):
    def full(connection: sqlite3.Connection):
        return connection.execute("PRAGMA fullfsync").fetchone() == (1,)

    with Journal() as journal:
        assert full(journal._storage.main.connection)
    store = Store(home / "desk")
    assert full(store._connection)
    store.close()


@pytest.mark.parametrize(
    ("system", "machine", "wanted", "unwanted"),
    [
        ("darwin", "arm64", "opencv-python-headless<4.13,>=4.6", "pygame-ce>=2.5.6"),
        ("win32", "ARM64", "pygame-ce>=2.5.6", "pygame>=2.1.2"),
    ],
)
def test_each_laptop_is_given_libraries_that_suit_it(system, machine, wanted, unwanted):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))["project"]
    laptop = {"sys_platform": system, "platform_machine": machine, "python_version": "3.13"}
    needs = map(Requirement, project["dependencies"])
    chosen = [f"{each.name}{each.specifier}" for each in needs if not each.marker or each.marker.evaluate(laptop)]
    assert wanted in chosen and unwanted not in chosen
