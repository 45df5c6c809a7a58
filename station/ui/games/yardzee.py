"""The YARDzee sheet, and the card of the player whose turn it is."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from station.games import BOX_NAMES, LOWER, UPPER, Game, YardzeeCard
from station.games.yardzee import TOP_BONUS, TOP_TARGET
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.theme import Seat

TOP_SUMS = {"subtotal": "Subtotal", "top_bonus": "Bonus", "top_total": "Top Total"}
BOTTOM_SUMS = {"yardzee_bonus": "YARDzee 100s", "bottom_total": "Bottom Total", "total": "Grand Total"}
ROWS = len(LOWER) + len(BOTTOM_SUMS)


def turn_card(canvas: Canvas, area: Rect, card: YardzeeCard, selected: str, tapped: Callable[[str], object]) -> None:
    """All thirteen boxes: filled ones are shaded, and empty ones show what the dice would score there."""
    canvas.panel(area, theme.PAPER)
    top, bottom = (half.rows(len(LOWER), 2) for half in area.inset(6).columns(2, 6))
    choices = card.choices
    for box, row in zip((*UPPER, *LOWER), (*top[:-1], *bottom), strict=True):
        filled = box in card.boxes
        canvas.panel(row, theme.GOLD if box == selected else theme.SHADE if filled else theme.PAPER, 7)
        points, label = row.inset(8, 0).cut_right(46, 2)
        mark, label = label.cut_left(12, 5)
        if filled or box == selected:
            canvas.icon("confirm" if filled else "right", mark, theme.PENCIL if filled else theme.INK)
        canvas.text(BOX_NAMES[box], label, 19, theme.PENCIL if filled else theme.INK, bold=not filled)
        if filled:
            canvas.text(str(card.boxes[box]), points, 19, theme.PENCIL, align="right")
        elif box in choices:
            worth = choices[box]
            canvas.text(f"+{worth}" if worth else "0", points, 22, theme.INK, bool(worth), "right")
            canvas.touch(row, partial(tapped, box))
    _distance_to_bonus(canvas, top[-1].inset(8, 2), card)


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


def game_sheet(
    canvas: Canvas,
    area: Rect,
    game: Game,
    shown: Sequence[str],
    seats: Mapping[str, Seat],
    selected: str,
    tapped: Callable[[str, int | None], object],
) -> None:
    """The columns of the players `shown`. A tap gives the player and, on a filled box, the turn that filled it."""
    tabs, area = area.cut_top(32, 6)
    for tab, player in zip(tabs.columns(len(shown), 6, most=260), shown, strict=True):
        canvas.panel(tab, theme.RAISED, 8, theme.GOLD if player == selected else None, 3)
        tab_name = tab.inset(8, 4)
        if player == game.winner:
            crown, tab_name = tab_name.cut_right(18, 2)
            canvas.icon("crown", crown, theme.GOLD)
        widgets.player(canvas, tab_name, seats[player], player, 17)
        canvas.touch(tab, partial(tapped, player, None))
    for half, boxes, sums in zip(area.columns(2, 8), (UPPER, LOWER), (TOP_SUMS, BOTTOM_SUMS), strict=True):
        canvas.panel(half, theme.PAPER)
        labels, scores = half.inset(8, 5).cut_left(half.w - 16 - min(58 * len(shown) + 40, 236))
        names = {box: BOX_NAMES[box] for box in boxes} | sums
        for row, (key, label) in zip(labels.rows(ROWS + 1)[1:], names.items(), strict=False):
            if key in sums:
                canvas.fill(row._replace(w=half.w - 16), theme.SHADE)
            canvas.fill(row._replace(w=half.w - 16, h=1), theme.RULE)
            canvas.text(label, row.inset(4, 0), 17, theme.INK, bold=key in sums)
        for column, player in zip(scores.columns(len(shown)), shown, strict=True):
            card = game.card(player)
            assert isinstance(card, YardzeeCard)
            heading, *cells = column.rows(ROWS + 1)
            widgets.badge(canvas, heading.inset(2), seats[player])
            turns = {turn.box: number for number, turn in enumerate(card.turns, 1)}
            for cell, key in zip(cells, names, strict=False):
                points = getattr(card, key) if key in sums else card.boxes.get(key, "")
                canvas.text(str(points), cell, 21 if key == "total" else 18, theme.INK, key in sums, "centre")
                canvas.touch(cell, partial(tapped, player, turns.get(key)))
