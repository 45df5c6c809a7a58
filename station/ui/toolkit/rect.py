"""Rectangles, and cutting them up to lay out a screen."""

from typing import NamedTuple


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, x: float, y: float, w: float, h: float | None = None) -> "Rect":
        h = w if h is None else h
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def covers(self, other: "Rect") -> bool:
        return self.x <= other.x and self.y <= other.y and other.right <= self.right and other.bottom <= self.bottom

    def overlaps(self, other: "Rect") -> bool:
        return self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def middle(self, w: float, h: float | None = None) -> "Rect":
        return Rect.around(*self.centre, w, h)

    def fit(self, w: float, h: float) -> "Rect":
        """The largest rectangle of that shape in the middle of this one."""
        zoom = min(self.w / w, self.h / h)
        return self.middle(w * zoom, h * zoom)

    # Each cut gives the piece cut off, then the rest.

    def cut_top(self, h: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        return self._replace(h=h), self._replace(y=self.y + h + gap, h=self.h - h - gap)

    def cut_bottom(self, h: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        return self._replace(y=self.bottom - h, h=h), self._replace(h=self.h - h - gap)

    def cut_left(self, w: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        return self._replace(w=w), self._replace(x=self.x + w + gap, w=self.w - w - gap)

    def cut_right(self, w: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        return self._replace(x=self.right - w, w=w), self._replace(w=self.w - w - gap)

    def rows(self, count: int, gap: float = 0, most: float = float("inf")) -> list["Rect"]:
        """Equal rows from the top, none higher than `most`."""
        h = min(most, (self.h - gap * (count - 1)) / max(count, 1))
        return [self._replace(y=self.y + index * (h + gap), h=h) for index in range(count)]

    def columns(self, count: int, gap: float = 0, most: float = float("inf")) -> list["Rect"]:
        w = min(most, (self.w - gap * (count - 1)) / max(count, 1))
        return [self._replace(x=self.x + index * (w + gap), w=w) for index in range(count)]
