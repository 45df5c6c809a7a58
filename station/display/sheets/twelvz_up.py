"""The Twelvz Up game sheet and match sheet."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from station.display import theme, widgets
from station.display.box import Box
from station.display.canvas import Canvas
from station.display.theme import Seat
from station.games import Game, Match, Round, TwelvzUpCard

DASH = "\N{EN DASH}"


def round_box(canvas: Canvas, box: Box, played: Round | None, total: int | None, current: bool = False) -> None:
    """The six cells: two rolls, three shaded bonuses, and the running total."""
    canvas.panel(box, theme.PAPER, 5, theme.GOLD if current else theme.RULE, 3 if current else 1)
    box = box.inset(3 if current else 1, 0)
    rolls, rest = box.cut_top(box.h * 0.34)
    shaded, running = rest.cut_top(box.h * 0.26)
    canvas.fill(shaded, theme.SHADE)
    for cell in (rolls.inset(0, 3).columns(2)[1], *shaded.columns(3)[1:]):
        canvas.fill(cell._replace(w=1), theme.RULE)
    if not played:
        return
    for cell, roll in zip(rolls.columns(2), (played.first, played.second), strict=True):
        canvas.text(str(roll or ""), cell._replace(y=cell.y + 1), rolls.h * 0.7, theme.INK, align="centre")
    known = played.bonuses if played.second else played.bonuses[:1]
    for cell, bonus in zip(shaded.columns(3), known, strict=False):
        canvas.text(str(bonus or DASH), cell, shaded.h * 0.68, theme.INK if bonus else theme.PENCIL, True, "centre")
    if total is not None:
        canvas.text(str(total), running, running.h * 0.72, theme.INK, True, "centre")


def card_row(canvas: Canvas, cells: Sequence[Box], card: TwelvzUpCard, playing: bool = False) -> None:
    written, totals = dict(enumerate(card.written)), dict(enumerate(card.cumulative))
    for index, cell in enumerate(cells):
        round_box(canvas, cell, written.get(index), totals.get(index), playing and index == card.turns_played)


def game_sheet(
    canvas: Canvas,
    area: Box,
    game: Game,
    shown: Sequence[str],
    seats: Mapping[str, Seat],
    selected: str,
    tapped: Callable[[str, int | None], object],
) -> None:
    """The rows of the players `shown`. A tap gives the player and, on a round's box, its number."""

    def columns(row: Box) -> tuple[Box, list[Box], Box]:
        name, rest = row.cut_left(row.w * 0.2, 4)
        bonus, rest = rest.cut_right(52, 6)
        return name, rest.columns(TwelvzUpCard.TURNS, 3), bonus

    area = area._replace(h=min(area.h, 34 + 100 * len(shown)))
    canvas.panel(area, theme.PAPER)
    heading, area = area.inset(8, 6).cut_top(22)
    name, rounds, bonus = columns(heading)
    for cell, label in zip((name, *rounds, bonus), ("Round", *"12345678", "Bonus"), strict=True):
        canvas.text(label, cell, 14, theme.PENCIL, True, "centre")
    for row, player in zip(area.rows(len(shown), 4), shown, strict=True):
        card = game.card(player)
        assert isinstance(card, TwelvzUpCard)
        name, rounds, bonus = columns(row)
        canvas.panel(name, theme.GOLD if player == selected else theme.SHADE, 8)
        above, below = name.inset(8, 0).middle(name.w - 16, 60).cut_top(32)
        mark, total = above.cut_left(28, 8)
        canvas.circle(mark.centre, 15.5, theme.INK)
        widgets.badge(canvas, mark, seats[player])
        end = canvas.text(str(card.total), total, 26, theme.INK, bold=True).right
        if player == game.winner:
            canvas.icon("crown", Box(end + 8, total.y + 4, 24, 24), theme.INK)
        canvas.name(player, below, 19, theme.INK)
        card_row(canvas, rounds, card)
        canvas.panel(bonus.middle(bonus.w), theme.SHADE, 5, theme.RULE, 1)
        canvas.text(str(game.bonus(player) or ""), bonus, 24, theme.INK, True, "centre")
        canvas.touch(row, partial(tapped, player, None))
        for number, cell in enumerate(rounds, 1):
            canvas.touch(cell, partial(tapped, player, number))


def match_sheet(canvas: Canvas, area: Box, match: Match, seats: Mapping[str, Seat]) -> None:
    area = area._replace(h=min(area.h, 42 + 64 * len(match.seating)))
    canvas.panel(area, theme.PAPER)
    heading, area = area.inset(12, 6).cut_top(30)
    labels = [*(f"Game {number}" for number in range(1, match.setup.games + 1)), "Bonuses", "Match Total"]
    name_width = heading.w * 0.36
    for cell, label in zip(heading.cut_left(name_width)[1].columns(len(labels)), labels, strict=True):
        canvas.text(label, cell, 15, theme.PENCIL, True, "centre")
    for row, player in zip(area.rows(len(match.seating)), match.seating, strict=True):
        canvas.fill(row._replace(h=1), theme.RULE)
        name, rest = row.cut_left(name_width)
        crown, name = name.cut_right(24, 4)
        widgets.player(canvas, name, seats[player], player, 21, theme.INK)
        *games, bonuses, total = rest.columns(len(labels))
        for cell, game in zip(games, match.games_begun, strict=False):
            if player in game.order:
                points = str(game.card(player).total)
                canvas.text(points, cell, 23, theme.INK, player == game.winner, "centre")
        canvas.text(str(match.bonuses[player] or DASH), bonuses, 23, theme.INK, align="centre")
        canvas.panel(total.inset(4, 3), theme.GOLD if player == match.winner else theme.SHADE, 6)
        canvas.text(str(match.totals[player]), total, 25, theme.INK, True, "centre")
        if player == match.winner:
            canvas.icon("crown", crown, theme.INK)
