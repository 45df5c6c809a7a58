"""How a game is played."""

from collections.abc import Collection

from hardware.buttons import Button
from station.games import Card
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Browser, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys


class Rules(Browser):
    list_share = 0.34

    def __init__(self, card: type[Card], house_rules: Collection[str]) -> None:
        self.card, self.pages = card, list(card.rules_in_words(house_rules).items())
        super().__init__(f"How to play {card.TITLE}", [MenuItem(heading, lambda: None) for heading, _ in self.pages])

    def keys(self) -> Keys:
        last = self.index == len(self.pages) - 1
        return super().keys() | {
            Button.CONFIRM: Bind("Done", self.close) if last else Bind("Next", lambda: self.move(1))
        }

    def describe_selected(self) -> str:
        return self.pages[self.index][1]

    def draw_selected(self, canvas: Canvas, rect: Rect) -> None:
        canvas.panel(rect, theme.PAPER)
        dice, rect = rect.inset(22, 16).cut_bottom(64, 8)
        heading, rect = rect.cut_top(40, 6)
        canvas.text(self.pages[self.index][0], heading, 30, theme.INK, bold=True)
        canvas.paragraph(self.describe_selected(), rect, 24, theme.INK)
        for cell in dice.columns(self.card.DICE, 8, most=dice.h):
            widgets.die(canvas, cell, self.card.FACES, self.card.FACES, theme.SHADE)
