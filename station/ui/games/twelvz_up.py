"""The Twelvz Up sheet, with its six cells to a round."""

from functools import partial

from station.games import Card, TwelvzUpCard
from station.games.twelvz_up import DASH, RoundCells
from station.ui.games.views import Cell, GameViews, SheetPage, mark_cell
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.theme import Seat

NAME_SHARE = 0.19
ROLLS_SHARE = 0.34  # of the height of a round's box


class TwelvzUpViews(GameViews):
    def sheet(self, canvas: Canvas, area: Rect, page: SheetPage) -> None:
        game, shown = page.game, page.shown
        roomy = len(shown) <= 2  # then each name goes above its boxes, which get the whole width
        area = area._replace(h=min(area.h, 34 + (190 if roomy else 124) * len(shown)))
        canvas.panel(area, theme.PAPER)
        heading, area = area.inset(8, 6).cut_top(22)
        rounds, bonus = _cells(heading if roomy else heading.cut_left(heading.w * NAME_SHARE, 4)[1])
        for cell, words in zip((*rounds, bonus), (*(f"Round {n}" for n in range(1, 9)), "Bonus"), strict=True):
            canvas.text(words, cell, 14, theme.PENCIL, True, "centre")
        for row, player in zip(area.rows(len(shown), 8 if roomy else 4), shown, strict=True):
            card = game.card(player)
            assert isinstance(card, TwelvzUpCard)
            label, boxes = row.cut_top(48, 4) if roomy else row.cut_left(row.w * NAME_SHARE, 4)
            canvas.panel(label, theme.GOLD if Cell(player, 0) == page.cursor else theme.SHADE, 8)
            _label(
                canvas,
                label.inset(8, 0),
                card,
                page.seats[player],
                player == game.winner,
                page.withdrawn.get(player, ""),
            )
            rounds, bonus = _cells(boxes)
            canvas.touch(row, partial(page.tapped, Cell(player, 0)))
            for number, (rect, cells) in enumerate(zip(rounds, card.cells, strict=True), 1):
                canvas.panel(rect, theme.PAPER, 5, theme.RULE, 1)
                for roll, half in enumerate(rect.columns(2), 1):
                    place = Cell(player, number, roll)
                    mark_cell(
                        canvas, half.cut_top(half.h * ROLLS_SHARE)[0], place == page.cursor, place in page.corrected
                    )
                    canvas.touch(half, partial(page.tapped, place))
                _round_box(canvas, rect, cells)
            canvas.panel(bonus.middle(bonus.w), theme.SHADE, 5, theme.RULE, 1)
            canvas.text(str(game.bonus(player) or ""), bonus, 24, theme.INK, True, "centre")

    def under_last_roll(self, canvas: Canvas, rect: Rect, card: Card) -> Rect:
        assert isinstance(card, TwelvzUpCard)
        box, rest = rect.cut_right(104, 10) if rect.w > 200 else rect.cut_bottom(min(100, rect.h * 0.45), 6)
        box = box.middle(box.w, min(box.h, 116))
        canvas.panel(box, theme.PAPER, 5, theme.RULE, 1)
        _round_box(canvas, box, card.cells[len(card.written) - 1])
        return rest


def _round_box(canvas: Canvas, rect: Rect, cells: RoundCells) -> None:
    """Two rolls, three shaded bonuses, and the running total."""
    rect = rect.inset(1, 0)
    rolls, rest = rect.cut_top(rect.h * ROLLS_SHARE)
    shaded, running = rest.cut_top(rect.h * 0.26)
    canvas.fill(shaded, theme.SHADE)
    for cell in (rolls.inset(0, 3).columns(2)[1], *shaded.columns(3)[1:]):
        canvas.fill(cell._replace(w=1), theme.RULE)
    for cell, roll in zip(rolls.columns(2), cells.rolls, strict=True):
        canvas.text(roll, cell._replace(y=cell.y + 1), min(rolls.h, cell.w) * 0.7, theme.INK, align="centre")
    for cell, bonus in zip(shaded.columns(3), cells.bonuses, strict=True):
        ink = theme.PENCIL if bonus == DASH else theme.INK
        canvas.text(bonus, cell, min(shaded.h, cell.w) * 0.66, ink, True, "centre")
    canvas.text(cells.total, running, min(running.h * 0.72, running.w * 0.44), theme.INK, True, "centre")


def _cells(row: Rect) -> tuple[list[Rect], Rect]:
    """The eight rounds' boxes, and the Bonus Box."""
    bonus, rest = row.cut_right(48, 6)
    return rest.columns(TwelvzUpCard.TURNS, 3), bonus


def _label(canvas: Canvas, rect: Rect, card: TwelvzUpCard, seat: Seat, won: bool, gone: str) -> None:
    """The badge, total and name: on one line if the box is wide, else on two."""
    first, name = rect.cut_left(132, 4) if rect.w > 3 * rect.h else rect.middle(rect.w, 60).cut_top(32)
    mark, total = first.cut_left(28, 8)
    widgets.badge(canvas, mark, seat)
    end = canvas.text(str(card.total), total, 28, theme.PENCIL if gone else theme.INK, bold=True).right
    if won:
        canvas.icon("crown", Rect.around(end + 20, total.centre[1], 24), theme.INK)
    elif gone:
        canvas.text(gone, Rect(end + 4, total.y, total.right - end, total.h), 14, theme.PENCIL, bold=True)
    canvas.name(card.name, name, min(26, name.h * 0.68), theme.INK)


PART = TwelvzUpViews()
