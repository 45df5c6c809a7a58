"""Confetti and a cheer, drawn over whatever the screen shows. It takes no press, so it holds nothing up."""

import math
import random
from typing import NamedTuple

from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect

LASTS_S = 1.8
FRAMES_A_SECOND = 20
PIECES = 70
KINDS = tuple(zip(("heart", "diamond", "triangle", "star") * 2, theme.PLAYER_COLOURS.values(), strict=True))


class Celebration(NamedTuple):
    cheer: str
    began: float

    def frame(self, now: float) -> int | None:
        """Which picture is due; None once it is over."""
        return int((now - self.began) * FRAMES_A_SECOND) if now - self.began < LASTS_S else None

    def draw(self, under: Canvas, now: float) -> None:
        canvas, t, chance = Canvas(under.surface), (now - self.began) / LASTS_S, random.Random(self.cheer)
        stage = under.stage
        _, area = canvas.area.cut_bottom(50)
        x, y = stage.centre if stage else (area.w * 0.36, area.h * 0.4)
        with canvas.within(area):
            for _ in range(PIECES):
                angle, speed = chance.uniform(0, math.tau), chance.uniform(90, 460) * (1 - 0.7 * (1 - t) ** 4)
                place = x + speed * math.cos(angle), y + 0.6 * speed * math.sin(angle) + 420 * t**3
                shape, colour = chance.choice(KINDS)
                canvas.icon(shape, Rect.around(*place, 18), colour)
        if stage:
            ribbon, _ = stage.cut_top(min(60, stage.h * 0.3))
            canvas.panel(ribbon, theme.GOLD)
            canvas.text(self.cheer, ribbon.inset(10, 0), 40, theme.NIGHT, True, "centre")
