"""The real display, with its keyboard, mouse and touch screen."""

import os
from collections.abc import Iterator

import pygame

from hardware.buttons import Button, Press
from hardware.fault import DeviceFault
from hardware.screen import kmsdrm_hints, on_pi_console
from hardware.system import kiosk
from station.storage.settings import DisplaySettings
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.inputs import Input, Quit, Redraw, Sideways, Tap, Typed

KEYS = {
    pygame.K_UP: Button.UP,
    pygame.K_DOWN: Button.DOWN,
    pygame.K_RETURN: Button.CONFIRM,
    pygame.K_KP_ENTER: Button.CONFIRM,
    pygame.K_BACKSPACE: Button.UNDO,
    pygame.K_ESCAPE: Button.MENU,
}
UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
LEAST_WIDTH, MOST_SHARE = 1280, 0.85  # of a window, and of the desktop, which also has a task bar and a title bar
SMALL_DISPLAY = 1024  # one no wider has no room to spare
MOST_PIXELS = 1920 * 1200


class NoDisplay(DeviceFault):
    """There is no screen to draw on."""


class Window:
    def __init__(self, options: DisplaySettings, size: tuple[int, int] | None = None, for_eyes: bool = False) -> None:
        """A window that is `for_eyes` refuses to draw unseen even if SDL_VIDEODRIVER asks for that."""
        self.options = options
        fullscreen = kiosk() or options.fullscreen
        if os.environ.get("SDL_VIDEODRIVER", "kmsdrm" if on_pi_console() else "").lower() == "kmsdrm":
            os.environ.update(kmsdrm_hints() | os.environ)
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows enlarges it, blurred
        try:
            pygame.display.init()
            _check_driver(pygame.display.get_driver(), for_eyes or kiosk())
            if pygame.display.get_driver() == "x11":  # which needs no OpenGL, whose drivers can take 100 MB
                os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
            desktop = pygame.display.get_desktop_sizes()[0]
            if console := pygame.display.get_driver().lower() == "kmsdrm":
                desktop = modest_mode(desktop, pygame.display.list_modes())
            self._sizes = {True: size or desktop, False: size or (desktop if console else window_on(desktop))}
            self._switchable = not (console or kiosk())
            self._fill_screen(fullscreen)
        except pygame.error as error:
            raise NoDisplay(f"The display cannot be opened ({error}).", "Run: dice-station doctor") from error
        pygame.mouse.set_visible(not kiosk())
        self._upright: pygame.Surface | None = None

    @property
    def rotation(self) -> int:
        """Degrees clockwise. A display that is higher than it is wide is taken to lie on its side."""
        if self.options.rotation != "auto":
            return self.options.rotation
        return 90 if self._portrait else 0

    def canvas(self) -> Canvas:
        surface = pygame.display.get_surface()
        if not self.rotation:
            return Canvas(surface)
        w, h = surface.get_size()
        size = (w, h) if self.rotation == 180 else (h, w)
        if not self._upright or self._upright.get_size() != size:
            self._upright = pygame.Surface(size, 0, surface)
        return Canvas(self._upright)

    def show(self, canvas: Canvas) -> None:
        if self.rotation:
            pygame.display.get_surface().blit(pygame.transform.rotate(canvas.surface, -self.rotation), (0, 0))
        pygame.display.flip()

    def poll(self) -> Iterator[Input]:
        for event in pygame.event.get():
            match event.type:
                case pygame.QUIT:
                    yield Quit()
                case pygame.KEYDOWN if event.key in KEYS:
                    yield Press(KEYS[event.key])
                case pygame.KEYDOWN if event.key == pygame.K_F11 and self._switchable:
                    pygame.display.quit()  # a window that merely leaves the full screen keeps that size
                    pygame.display.init()
                    self._fill_screen(not self.fullscreen)
                    yield Redraw()
                    return  # the other events were the old window's
                case pygame.KEYDOWN if event.key in (pygame.K_LEFT, pygame.K_RIGHT):
                    yield Sideways(right=event.key == pygame.K_RIGHT)
                case pygame.TEXTINPUT:
                    yield from map(Typed, event.text)
                case pygame.FINGERDOWN:
                    yield self._tap(event.x, event.y)
                # SDL follows each FINGERDOWN with a click marked `touch`, which must not act again.
                case pygame.MOUSEBUTTONDOWN if event.button == 1 and not getattr(event, "touch", False):
                    w, h = pygame.display.get_surface().get_size()
                    yield self._tap(event.pos[0] / w, event.pos[1] / h)
                case pygame.MOUSEWHEEL if event.y:
                    yield Press(Button.UP if event.y > 0 else Button.DOWN)
                case pygame.MOUSEMOTION if not getattr(event, "touch", False):
                    pygame.mouse.set_visible(True)
                case pygame.VIDEORESIZE | pygame.VIDEOEXPOSE:
                    yield Redraw()

    def close(self) -> None:
        pygame.display.quit()

    def _fill_screen(self, fullscreen: bool) -> None:
        self.fullscreen, size = fullscreen, self._sizes[fullscreen]
        self._portrait = size[1] > size[0]
        pygame.display.set_mode(size, pygame.FULLSCREEN if fullscreen else pygame.RESIZABLE)
        pygame.display.set_caption("Dice Station")

    def _tap(self, across: float, down: float) -> Tap:
        for _ in range(self.rotation // 90):
            across, down = down, 1 - across
        return Tap(across, down)


def window_on(desktop: tuple[int, int]) -> tuple[int, int]:
    """
    >>> [window_on(desktop) for desktop in ((1280, 720), (1920, 1080), (3840, 2160), (800, 480))]
    [(1088, 612), (1280, 720), (2560, 1440), (800, 480)]
    """
    w, h = desktop
    if w <= SMALL_DISPLAY:
        return desktop
    width = min(max(LEAST_WIDTH, w * 2 / 3), w * MOST_SHARE, h * MOST_SHARE * 16 / 9)
    return round(width), round(width * 9 / 16)


def modest_mode(own: tuple[int, int], modes: list[tuple[int, int]]) -> tuple[int, int]:
    """The largest mode of the screen's own shape that a Pi can draw briskly. A 4K television scales it up."""
    alike = [(w, h) for w, h in (own, *modes) if w * own[1] == h * own[0] and w <= own[0] and w * h <= MOST_PIXELS]
    return max(alike, default=own)


def _check_driver(driver: str, for_eyes: bool) -> None:
    """With no screen, SDL quietly draws into memory. Allow that only to someone who asked for it."""
    if driver.lower() in UNSEEN_DRIVERS and (for_eyes or os.environ.get("SDL_VIDEODRIVER") != driver):
        pygame.display.quit()
        raise NoDisplay(
            f"There is no screen to draw on (SDL chose its {driver} driver).",
            "Connect a display, or on Pi OS Lite run: dice-station doctor",
        )
