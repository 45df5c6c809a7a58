"""The card of the player whose turn it is, in a game of boxes."""

from collections.abc import Callable

from station.games import Card
from station.games.boxes import TOP_TARGET, UPPER, BoxCard
from station.ui.games.views import GameViews, choice_cells, choice_row
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect


class BoxViews(GameViews):
    def turn(self, canvas: Canvas, area: Rect, card: Card, selected: str, tapped: Callable[[str], object]) -> None:
        """Every box: filled ones are shaded, and empty ones show what the dice would score there."""
        assert isinstance(card, BoxCard)
        canvas.panel(area, theme.PAPER)
        left, right = area.inset(6).columns(2, 10)
        bonus, left = left.cut_bottom(left.h / 4, 2)
        cells = [*_two_columns(left, len(UPPER)), *_two_columns(right, len(card.CHOICES) - len(UPPER))]
        for box, row in zip(card.CHOICES, cells, strict=False):
            if box in card.boxes:
                _filled_box(canvas, row, card.CHOICES[box], card.boxes[box])
            else:
                choice_row(canvas, row, card, box, selected, tapped)
        _distance_to_bonus(canvas, bonus.inset(8, 2), card)


def _two_columns(rect: Rect, count: int) -> list[Rect]:
    return [cell for column in rect.columns(2, 3) for cell in column.rows(-(-count // 2), 2)]


def _filled_box(canvas: Canvas, row: Rect, name: str, score: int) -> None:
    canvas.panel(row, theme.SHADE, 7)
    mark, label, points = choice_cells(row)
    canvas.icon("confirm", mark, theme.PENCIL)
    canvas.text(name, label, 19, theme.PENCIL)
    canvas.text(str(score), points, 19, theme.PENCIL, align="right")


def _distance_to_bonus(canvas: Canvas, row: Rect, card: BoxCard) -> None:
    bar, words = row.cut_bottom(7, 2)
    if card.top_bonus:
        text = f"Bonus of {card.TOP_BONUS} won"
    elif all(box in card.boxes for box in UPPER):
        text = f"{card.subtotal} of {TOP_TARGET}: no bonus"
    else:
        text = f"{card.subtotal} of {TOP_TARGET}: {TOP_TARGET - card.subtotal} to the bonus"
    canvas.text(text, words, 15, theme.INK)
    widgets.meter(canvas, bar, card.subtotal / TOP_TARGET, theme.RAISED, theme.SHADE)
