"""The YARDzee card of the player whose turn it is."""

from collections.abc import Callable

from station.games import BOX_NAMES, LOWER, UPPER, Card, YardzeeCard
from station.games.yardzee import TOP_BONUS, TOP_TARGET
from station.ui.games.views import GameViews, choice_cells, choice_row
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect


class YardzeeViews(GameViews):
    def turn(self, canvas: Canvas, area: Rect, card: Card, selected: str, tapped: Callable[[str], object]) -> None:
        """All thirteen boxes: filled ones are shaded, and empty ones show what the dice would score there."""
        assert isinstance(card, YardzeeCard)
        canvas.panel(area, theme.PAPER)
        top, bottom = (half.rows(len(LOWER), 2) for half in area.inset(6).columns(2, 6))
        for box, row in zip((*UPPER, *LOWER), (*top[:-1], *bottom), strict=True):
            if box in card.boxes:
                _filled_box(canvas, row, BOX_NAMES[box], card.boxes[box])
            else:
                choice_row(canvas, row, card, box, selected, tapped)
        _distance_to_bonus(canvas, top[-1].inset(8, 2), card)


def _filled_box(canvas: Canvas, row: Rect, name: str, score: int) -> None:
    canvas.panel(row, theme.SHADE, 7)
    mark, label, points = choice_cells(row)
    canvas.icon("confirm", mark, theme.PENCIL)
    canvas.text(name, label, 19, theme.PENCIL)
    canvas.text(str(score), points, 19, theme.PENCIL, align="right")


def _distance_to_bonus(canvas: Canvas, row: Rect, card: YardzeeCard) -> None:
    bar, words = row.cut_bottom(7, 2)
    if card.top_bonus:
        text = f"Bonus of {TOP_BONUS} won"
    elif all(box in card.boxes for box in UPPER):
        text = f"{card.subtotal} of {TOP_TARGET}: no bonus"
    else:
        text = f"{card.subtotal} of {TOP_TARGET}: {TOP_TARGET - card.subtotal} to the bonus"
    canvas.text(text, words, 15, theme.INK)
    widgets.meter(canvas, bar, card.subtotal / TOP_TARGET, theme.RAISED, theme.SHADE)


PART = YardzeeViews()
