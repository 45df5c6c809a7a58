import os
from unittest import mock

import pygame
from support.app import running_app


def test_windows_is_told_not_to_enlarge_the_window_before_the_display_opens(monkeypatch):
    told, init = [], pygame.display.init
    monkeypatch.setattr(pygame.display, "init", lambda: (told.append(os.getenv("SDL_WINDOWS_DPI_AWARENESS")), init()))
    with mock.patch.dict(os.environ):
        os.environ.pop("SDL_WINDOWS_DPI_AWARENESS", None)
        with running_app():
            assert told == ["permonitorv2"]
