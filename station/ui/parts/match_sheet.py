"""A match's sheet: each game's total, the bonuses and their sum."""

from collections.abc import Mapping

from station.games import Match
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.theme import Seat

DASH = "\N{EN DASH}"


def match_sheet(
    canvas: Canvas, area: Rect, match: Match, seats: Mapping[str, Seat], absences: Mapping[str, str]
) -> None:
    area = area._replace(h=min(area.h, 42 + 110 * len(match.seating)))
    canvas.panel(area, theme.PAPER)
    heading, area = area.inset(12, 6).cut_top(30)
    labels = [*(f"Game {number}" for number in range(1, match.setup.games + 1)), "Bonuses", "Match Total"]
    name_width = heading.w * 0.36
    for cell, label in zip(heading.cut_left(name_width)[1].columns(len(labels)), labels, strict=True):
        canvas.text(label, cell, 15, theme.PENCIL, True, "centre")
    for row, player in zip(area.rows(len(match.seating)), match.seating, strict=True):
        canvas.fill(row._replace(h=1), theme.RULE)
        size = min(32, row.h * 0.6)
        name, rest = row.cut_left(name_width)
        gone = absences[player] if player in match.withdrawn else ""
        crown, name = name.cut_right(max(24, canvas.measure(gone, 14, True)), 4)
        widgets.player(canvas, name, seats[player], player, size * 0.88, theme.INK)
        *games, bonuses, total = rest.columns(len(labels))
        for cell, game in zip(games, match.games_begun, strict=False):
            if player in game.order:
                points = str(game.card(player).total)
                canvas.text(points, cell, size, theme.INK, player == game.winner, "centre")
        canvas.text(str(match.bonuses[player] or DASH), bonuses, size, theme.INK, align="centre")
        canvas.panel(
            total.middle(total.w - 8, min(total.h - 6, 64)), theme.GOLD if player == match.winner else theme.SHADE, 6
        )
        canvas.text(str(match.totals[player]), total, size + 2, theme.INK, True, "centre")
        if player == match.winner:
            canvas.icon("crown", crown, theme.INK)
        elif gone:
            canvas.text(gone, crown, 14, theme.PENCIL, True, "right")
