"""The drawings that suit any game, made from what its card says."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from station.games import Card, Game
from station.games.sheet import SheetLine, sheet_lines
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect

PANEL_LINES = 10  # of the sheet, which has one panel or two
CHOICE_ROWS = 4  # in a column


class Cell(NamedTuple):
    """A place on a game's sheet. Where the sheet shows only a turn's score, the `roll` is 0."""

    player: str
    turn: int
    roll: int = 0


class SheetPage(NamedTuple):
    game: Game
    shown: Sequence[str]  # the players on this page
    seats: Mapping[str, theme.Seat]
    withdrawn: Mapping[str, str]  # each with a word for why
    corrected: Collection[Cell]  # each roll that was, and its turn
    cursor: Cell  # with a turn of 0, only the player is selected
    tapped: Callable[[Cell], object]


class GameViews:
    def sheet(self, canvas: Canvas, area: Rect, page: SheetPage) -> None:
        """The card's rows, with a column for each player. Of more than fit, those up to the cursor are shown."""
        tabs, area = area.cut_top(32, 6)
        _tabs(canvas, tabs, page)
        lines = sheet_lines([page.game.card(player) for player in page.shown])
        turns = [{cell.turn for cell in line.cells if cell} for line in lines]
        first = min([at for at, each in enumerate(turns) if page.cursor.turn in each] + [len(lines) - 2 * PANEL_LINES])
        lines = lines[max(0, first) :][: 2 * PANEL_LINES]
        if len(lines) <= PANEL_LINES:
            _sheet_panel(canvas, area, lines, page)
            return
        left, right = area.columns(2, 8)
        _sheet_panel(canvas, left, lines[: len(lines) // 2], page)
        _sheet_panel(canvas, right, lines[len(lines) // 2 :], page)

    def turn(self, canvas: Canvas, area: Rect, card: Card, selected: str, tapped: Callable[[str], object]) -> None:
        """In a game with choices: where the player stands, the turn's rolls so far, and the open choices."""
        canvas.panel(area, theme.PAPER)
        area = area.inset(10, 8)
        if card.at_stake is not None:
            stake, area = area.cut_left(220, theme.GAP)
            label, figure = stake.cut_top(26)
            canvas.text("This turn", label, 21, theme.PENCIL, True, "centre")
            canvas.text(str(card.at_stake), figure, 96, theme.INK, True, "centre")
        columns = -(-len(card.CHOICES) // CHOICE_ROWS)
        rows = -(-len(card.CHOICES) // columns)
        line, area = area.cut_top(30, 2)
        canvas.text(card.summary, line.inset(4, 0), 22, theme.INK, bold=True)
        listed, area = area.cut_bottom(min(area.h, rows * 46), 4)
        cells = [cell for column in listed.columns(columns, 6) for cell in column.rows(rows, 2)]
        for key, cell in zip(card.CHOICES, cells, strict=False):
            if key in card.choices:
                choice_row(canvas, cell, card, key, selected, tapped)
        if card.SETS_ASIDE and card.rolls:
            _ways_on(canvas, area, card)
        elif not card.KEEPERS and area.h > 20:  # if dice are kept, only the latest roll matters
            _rolls_so_far(canvas, area, card)

    def under_last_roll(self, canvas: Canvas, rect: Rect, card: Card) -> Rect:
        """In a game with no choices: what the last roll did to this card. Gives the space left for its dice."""
        return rect


def choice_cells(row: Rect) -> tuple[Rect, Rect, Rect]:
    """The places for a mark, a label and points."""
    points, label = row.inset(8, 0).cut_right(46 if row.w < 300 else 90, 2)
    mark, label = label.cut_left(12, 5)
    return mark, label, points


def choice_row(canvas: Canvas, row: Rect, card: Card, key: str, selected: str, tapped: Callable[[str], object]) -> None:
    """A choice and, if it is open, what it would score."""
    mark, label, points = choice_cells(row)
    if key == selected:
        canvas.panel(row, theme.GOLD, 7)
        canvas.icon("right", mark, theme.INK)
    canvas.text(card.CHOICES[key], label, 19, theme.INK, bold=True)
    worth = card.choices.get(key)
    if worth is not None:
        canvas.text(f"+{worth}" if worth else "0", points, 22, theme.INK, bool(worth), "right")
        canvas.touch(row, partial(tapped, key))


def _ways_on(canvas: Canvas, area: Rect, card: Card) -> None:
    """The best few choices of dice to set aside."""
    for cell, (count, aside) in zip(
        area.middle(area.w, min(area.h, 56)).columns(3, 8), card.ways_on.items(), strict=False
    ):
        words, row = cell.cut_bottom(cell.h * 0.38)
        widgets.dice(canvas, row, card.FACES, aside, 2, theme.SHADE)
        canvas.text(f"aside, then throw {count}", words, 16, theme.PENCIL, align="centre")


def _rolls_so_far(canvas: Canvas, area: Rect, card: Card) -> None:
    """As many of the turn's latest dice as fit."""
    values = [value for dice in card.rolls for value in dice]
    size = min(area.h, 48)
    cells = area.columns(int(area.w // size), most=size)
    for cell, value in zip(cells, values[max(0, len(values) - len(cells)) :], strict=False):
        widgets.die(canvas, cell.inset(size * 0.06), card.FACES, value, theme.SHADE)


def _tabs(canvas: Canvas, rect: Rect, page: SheetPage) -> None:
    for tab, player in zip(rect.columns(len(page.shown), 6, most=260), page.shown, strict=True):
        canvas.panel(tab, theme.RAISED, 8, theme.GOLD if player == page.cursor.player else None, 3)
        name = tab.inset(8, 4)
        if player == page.game.winner:
            crown, name = name.cut_right(18, 2)
            canvas.icon("crown", crown, theme.GOLD)
        if player in page.withdrawn:
            note, name = name.cut_right(canvas.measure(page.withdrawn[player], 14, True) + 14, 2)
            widgets.pill(canvas, note, page.withdrawn[player], theme.MUTED, 14)
        widgets.player(canvas, name, page.seats[player], player, 17)
        canvas.touch(tab, partial(page.tapped, Cell(player, 0)))


def _sheet_panel(canvas: Canvas, panel: Rect, lines: Sequence[SheetLine], page: SheetPage) -> None:
    canvas.panel(panel, theme.PAPER)
    scores_width = min(130 * len(page.shown), panel.w - 146)
    heading, *rows = panel.inset(8, 5).rows(PANEL_LINES + 1)
    for cell, player in zip(heading.cut_right(scores_width)[0].columns(len(page.shown)), page.shown, strict=True):
        widgets.badge(canvas, cell.inset(2), page.seats[player])
    for row, line in zip(rows, lines, strict=False):
        if line.is_sum:
            canvas.fill(row, theme.SHADE)
        canvas.fill(row._replace(h=1), theme.RULE)
        scores, label = row.cut_right(scores_width)
        canvas.text(line.label, label.inset(4, 0), 17, theme.INK, bold=line.is_sum)
        for cell, player, entry in zip(scores.columns(len(page.shown)), page.shown, line.cells, strict=True):
            place = Cell(player, (entry and entry.turn) or 0)
            if place.turn:
                mark_cell(canvas, cell, place[:2] == page.cursor[:2], place in page.corrected)
            ink = theme.PENCIL if player in page.withdrawn else theme.INK
            if entry and entry.value is not None:
                canvas.text(str(entry.value), cell, 20 if line.is_sum else 18, ink, line.is_sum, "centre")
            elif player in page.withdrawn:
                canvas.text("\N{EN DASH}", cell, 18, ink, align="centre")
            canvas.touch(cell, partial(page.tapped, place))


def mark_cell(canvas: Canvas, cell: Rect, selected: bool, corrected: bool) -> None:
    if selected:
        canvas.panel(cell.inset(1), theme.GOLD, 5, theme.INK, 1.5)
    if corrected:
        canvas.icon("star", Rect(min(cell.right - 12, cell.centre[0] + 12), cell.y + 1, 11, 11), theme.RED_INK)
