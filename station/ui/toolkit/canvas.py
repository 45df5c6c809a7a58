"""Drawing in units that do not depend on the display: 480 high and 800 wide, or more of one of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pygame

from station.ui.toolkit import lettering, shapes
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.theme import BODY, TEXT, Colour

if TYPE_CHECKING:
    from numpy.typing import NDArray

Action = Callable[[], object]
Align = Literal["left", "centre", "right"]
Point = tuple[float, float]

WIDTH, HEIGHT = 800, 480
_SHARE = {"left": 0.0, "centre": 0.5, "right": 1.0}
_LEADING = 1.28
_LATER_WORD = re.compile(r"(?<=[ -])[^\W\d][^ -]{2,}")


class DrawnText(NamedTuple):
    """A piece of text as it was drawn."""

    text: str
    ink: Rect
    shortened: bool


class Placed(NamedTuple):
    """Where a picture was drawn."""

    rect: Rect
    zoom: float

    def at(self, x: float, y: float) -> Point:
        """Where one of the picture's pixels lies on the canvas."""
        return self.rect.x + x * self.zoom, self.rect.y + y * self.zoom


class Canvas:
    """One drawing of a screen. It remembers its words and what can be touched."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.scale = min(surface.get_width() / WIDTH, surface.get_height() / HEIGHT)
        self.area = Rect(0, 0, surface.get_width() / self.scale, surface.get_height() / self.scale)
        self.words: list[DrawnText] = []
        self.targets: list[tuple[Rect, Action]] = []
        self._pictures: list[tuple[Placed, Callable[[Point], object]]] = []
        self.live: Callable[[Canvas], bool] | None = None  # draws the camera's picture alone, if it has changed
        self.stage: Rect | None = None  # what a celebration may cover

    def touch(self, rect: Rect, action: Action) -> None:
        """Make a tap or a click in the rectangle do something."""
        self.targets.append((rect, action))

    def touch_picture(self, placed: Placed, action: Callable[[Point], object]) -> None:
        """Give `action` the picture's pixel that is tapped."""
        self._pictures.append((placed, action))

    def action_at(self, across: float, down: float) -> Action | None:
        """What a tap does, given as shares of the width and height."""
        x, y = across * self.area.w, down * self.area.h
        for (rect, zoom), tapped in self._pictures:
            if rect.holds(x, y):
                return partial(tapped, ((x - rect.x) / zoom, (y - rect.y) / zoom))
        return next((action for rect, action in reversed(self.targets) if rect.holds(x, y)), None)

    @contextmanager
    def within(self, rect: Rect) -> Iterator[None]:
        """Nothing is drawn outside the rectangle meanwhile."""
        self.surface.set_clip(self._in_pixels(rect))
        try:
            yield
        finally:
            self.surface.set_clip(None)

    def fill(self, rect: Rect, colour: Colour) -> None:
        self.surface.fill(colour, self._in_pixels(rect))

    def panel(
        self, rect: Rect, colour: Colour, radius: float = 12, edge: Colour | None = None, width: float = 2
    ) -> None:
        """A rectangle with round corners, and an outline if it has an `edge` colour."""
        if edge:
            self.panel(rect, edge, radius)
            rect, radius = rect.inset(self._pixels(width) / self.scale), max(0, radius - width)
        pixels = self._in_pixels(rect)
        reach = min(round(radius * self.scale), pixels.w // 2, pixels.h // 2)
        self.surface.fill(colour, pixels.inflate(-2 * reach, 0))
        for x in (pixels.x, pixels.right - reach):
            self.surface.fill(colour, (x, pixels.y + reach, reach, pixels.h - 2 * reach))
        if reach > 0:
            disc = shapes.ring(reach, 0, colour)
            for left, x in ((0, pixels.x), (reach, pixels.right - reach)):
                for top, y in ((0, pixels.y), (reach, pixels.bottom - reach)):
                    self.surface.blit(disc, (x, y), (left, top, reach, reach))

    def circle(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        self._stamp(shapes.ring(self._pixels(radius), self._pixels(width) if width else 0, colour), centre)

    def icon(self, name: str, rect: Rect, colour: Colour) -> None:
        """One of `shapes.FILLED` or `shapes.STROKED`."""
        self._stamp(shapes.icon(name, self._pixels(min(rect.w, rect.h)), colour), rect.centre)

    def line(self, points: Sequence[Point], colour: Colour, width: float = 2, closed: bool = False) -> None:
        path = [(x * self.scale, y * self.scale) for x, y in ([*points, points[0]] if closed else points)]
        if len(path) > 1:
            shapes.smooth_line(self.surface, path, colour, width * self.scale / 2)

    def trace(self, points: Sequence[Point], colour: Colour, width: float = 1.5) -> None:
        """Hairlines side by side: much quicker than `line` for the many short pieces of a chart."""
        steps = self._pixels(width) if len(points) > 1 else 0
        for shift in (step - (steps - 1) / 2 for step in range(steps)):
            for across, down in ((shift, 0), (0, shift)):
                path = [(x * self.scale + across, y * self.scale + down) for x, y in points]
                pygame.draw.aalines(self.surface, colour, False, path)

    def text(
        self,
        text: str,
        rect: Rect,
        size: float = BODY,
        colour: Colour = TEXT,
        bold: bool = False,
        align: Align = "left",
    ) -> Rect:
        """One line, midway down the rectangle. If too long it shrinks, then is cut short. Gives the space it took."""
        pixels, text = self._in_pixels(rect), lettering.printable(text)
        size = min(size, rect.h * 0.95)
        least = min(size, max(12, size * 0.6))
        shown, font_px = lettering.fit(text, pixels.w, self._pixels(size), self._pixels(least), bold)
        if not shown.strip() or not lettering.width(shown, font_px, bold):
            return rect._replace(w=0)
        image, drop = lettering.render(shown, font_px, bold, colour)
        x, y = pixels.x + round((pixels.w - image.get_width()) * _SHARE[align]), pixels.centery + drop
        self.surface.blit(image, (x, y))
        ink = Rect(*(value / self.scale for value in (x, y, *image.get_size())))
        self.words.append(DrawnText(text, ink, shown != text))
        return ink

    def name(self, name: str, rect: Rect, size: float = BODY, colour: Colour = TEXT, align: Align = "left") -> Rect:
        """A person's name. One too long for the rectangle loses its later words to initials first."""
        for word in reversed(list(_LATER_WORD.finditer(name))):
            if self.measure(name, min(size, max(12, size * 0.82)), True) > rect.w:
                name = f"{name[: word.start() + 1]}.{name[word.end() :]}"
        return self.text(name, rect, size, colour, True, align)

    def paragraph(
        self,
        text: str,
        rect: Rect,
        size: float = BODY,
        colour: Colour = TEXT,
        bold: bool = False,
        align: Align = "left",
    ) -> Rect:
        """Wrapped text from the top of the rectangle, shrunk until it fits. Gives the space left below."""
        while True:
            lines = lettering.wrap(text, self._in_pixels(rect).w, self._pixels(size), bold)
            room = max(1, int(rect.h / (size * _LEADING)))
            if len(lines) <= room or size <= 12:
                break
            size -= 1
        if len(lines) > room:
            lines[room - 1 :] = [" ".join(lines[room - 1 :])]
        for line in lines:
            row, rect = rect.cut_top(size * _LEADING)
            self.text(line, row, size, colour, bold, align)
        return rect

    def measure(self, text: str, size: float, bold: bool = False) -> float:
        return (lettering.width(lettering.printable(text), self._pixels(size), bold) + 2) / self.scale

    def picture(self, image: "NDArray[Any]", rect: Rect) -> Placed:
        """A BGR or grey picture, as large as fits in the rectangle."""
        import cv2

        height, width = image.shape[:2]
        rect = rect.fit(width, height)
        pixels = self._in_pixels(rect)
        if width > 2 * pixels.w:  # averaging by a whole factor is much quicker than by any other
            image = cv2.resize(image, (2 * pixels.w, 2 * pixels.h), interpolation=cv2.INTER_LINEAR)
        sized = cv2.resize(
            image, pixels.size, interpolation=cv2.INTER_AREA if width > 2 * pixels.w else cv2.INTER_LINEAR
        )
        rgb = cv2.cvtColor(sized, cv2.COLOR_GRAY2RGB if image.ndim == 2 else cv2.COLOR_BGR2RGB)
        self.surface.blit(pygame.image.frombuffer(rgb.data, pixels.size, "RGB"), pixels)
        return Placed(rect, rect.w / width)

    def _pixels(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def _in_pixels(self, rect: Rect) -> pygame.Rect:
        x, y, right, bottom = (round(edge * self.scale) for edge in (rect.x, rect.y, rect.right, rect.bottom))
        w, h = (self._pixels(side) if side <= 2 else end for side, end in ((rect.w, right - x), (rect.h, bottom - y)))
        return pygame.Rect(x, y, max(1, w), max(1, h))  # thin lines are equally thin wherever they fall

    def _stamp(self, image: pygame.Surface, centre: Point) -> None:
        self.surface.blit(image, image.get_rect(center=[round(along * self.scale) for along in centre]))
