"""The Twelvz Up game sheet and match sheet."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from station.games import Game, Match, Round, TwelvzUpCard
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.theme import Seat

DASH = "\N{EN DASH}"
NAME_SHARE = 0.19


def round_box(canvas: Canvas, rect: Rect, played: Round | None, total: int | None) -> None:
    """The six cells: two rolls, three shaded bonuses, and the running total."""
    canvas.panel(rect, theme.PAPER, 5, theme.RULE, 1)
    rect = rect.inset(1, 0)
    rolls, rest = rect.cut_top(rect.h * 0.34)
    shaded, running = rest.cut_top(rect.h * 0.26)
    canvas.fill(shaded, theme.SHADE)
    for cell in (rolls.inset(0, 3).columns(2)[1], *shaded.columns(3)[1:]):
        canvas.fill(cell._replace(w=1), theme.RULE)
    if not played:
        return
    for cell, roll in zip(rolls.columns(2), (played.first, played.second), strict=True):
        canvas.text(str(roll or ""), cell._replace(y=cell.y + 1), min(rolls.h, cell.w) * 0.7, theme.INK, align="centre")
    known = played.bonuses if played.second else played.bonuses[:1]
    for cell, bonus in zip(shaded.columns(3), known, strict=False):
        canvas.text(
            str(bonus or DASH), cell, min(shaded.h, cell.w) * 0.66, theme.INK if bonus else theme.PENCIL, True, "centre"
        )
    if total is not None:
        canvas.text(str(total), running, min(running.h * 0.72, running.w * 0.44), theme.INK, True, "centre")


def game_sheet(
    canvas: Canvas,
    area: Rect,
    game: Game,
    shown: Sequence[str],
    seats: Mapping[str, Seat],
    selected: str,
    tapped: Callable[[str, int | None], object],
) -> None:
    """The rows of the players `shown`. A tap gives the player and, on a round's box, its number."""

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
        canvas.panel(label, theme.GOLD if player == selected else theme.SHADE, 8)
        _label(canvas, label.inset(8, 0), card, seats[player], player == game.winner)
        rounds, bonus = _cells(boxes)
        written, totals = dict(enumerate(card.written, 1)), dict(enumerate(card.cumulative, 1))
        canvas.touch(row, partial(tapped, player, None))
        for number, cell in enumerate(rounds, 1):
            round_box(canvas, cell, written.get(number), totals.get(number))
            canvas.touch(cell, partial(tapped, player, number))
        canvas.panel(bonus.middle(bonus.w), theme.SHADE, 5, theme.RULE, 1)
        canvas.text(str(game.bonus(player) or ""), bonus, 24, theme.INK, True, "centre")


def _cells(row: Rect) -> tuple[list[Rect], Rect]:
    """The eight rounds' boxes, and the Bonus Box."""
    bonus, rest = row.cut_right(48, 6)
    return rest.columns(TwelvzUpCard.TURNS, 3), bonus


def _label(canvas: Canvas, rect: Rect, card: TwelvzUpCard, seat: Seat, won: bool) -> None:
    """The badge, total and name: on one line if the box is wide, else on two."""
    first, name = rect.cut_left(128, 4) if rect.w > 3 * rect.h else rect.middle(rect.w, 60).cut_top(32)
    mark, total = first.cut_left(28, 8)
    widgets.badge(canvas, mark, seat)
    end = canvas.text(str(card.total), total, 28, theme.INK, bold=True).right
    if won:
        canvas.icon("crown", Rect.around(end + 20, total.centre[1], 24), theme.INK)
    canvas.name(card.name, name, min(26, name.h * 0.68), theme.INK)


def match_sheet(canvas: Canvas, area: Rect, match: Match, seats: Mapping[str, Seat]) -> None:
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
        crown, name = name.cut_right(24, 4)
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
