"""Everybody's totals at a glance, and whose turn it is."""

from collections.abc import Mapping

from station.games import Card, Match, Waiting
from station.games.wording import describe_place, lamps, what_wins
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect

Seats = Mapping[str, theme.Seat]
Notes = Mapping[str, str]  # by player


def whose_turn(canvas: Canvas, rect: Rect, match: Match, waiting: Waiting, seat: theme.Seat, held_up: bool) -> None:
    """`held_up` says that no roll is due until a press or a choice has come."""
    canvas.panel(rect, seat.colour)
    mark, rect = rect.inset(theme.GAP, 4).cut_left(rect.h - 18, theme.GAP)
    canvas.circle(mark.centre, mark.w / 2, theme.NIGHT)
    canvas.icon(seat.symbol, mark.middle(mark.w * 0.58), seat.colour)
    place = describe_place(waiting, match.setup.games, heading=True)
    side, name = rect.cut_right(max(canvas.measure(place, 16, True), 104), theme.GAP)
    size = 42 if canvas.measure(waiting.player, 36, True) <= name.w else 28
    _, rest = name.cut_left(canvas.name(waiting.player, name, size, theme.NIGHT).w, 9)
    task = "is next" if held_up else "to roll"
    if not waiting.choices and canvas.measure(task, 22) <= rest.w:
        canvas.text(task, rest._replace(y=rest.y + 7), 22, theme.NIGHT)
    if waiting.card.ROLLS != 1:
        side, below = side.cut_top(19, 2)
        _lamps(canvas, below, lamps(waiting), len(waiting.card.rolls))
    canvas.text(place, side, 16, theme.NIGHT, True, "right")


def _lamps(canvas: Canvas, rect: Rect, numbers: range, made: int) -> None:
    size = min(rect.h, rect.w / len(numbers) - 3)
    row = rect.cut_right(len(numbers) * (size + 3) - 3)[0]
    for cell, number in zip(row.columns(len(numbers), 3), numbers, strict=True):
        canvas.circle(cell.centre, size / 2, theme.NIGHT)
        if number <= made:
            canvas.circle(cell.centre, size / 2 - 2.5, theme.TEXT)
            canvas.text(str(number), cell.middle(size * 0.8), size * 0.68, theme.NIGHT, True, "centre")


def _heat_cards(match: Match, waiting: Waiting) -> dict[str, Card]:
    """The cards of the roll-off or tie-breaker under way."""
    game = match.game
    playoff = {"roll-off": game.roll_off, "tie-break": game.tie_break, "match-tie-break": match.tie_break}
    return {card.name: card for card in playoff[waiting.phase].heats[-1].cards} if waiting.phase in playoff else {}


def scoreboard(canvas: Canvas, rect: Rect, match: Match, seats: Seats, absences: Notes, chances: Notes) -> None:
    """A row for each player: the total, or in a roll-off the die."""
    waiting, game = match.waiting, match.game
    assert waiting
    heat = _heat_cards(match, waiting)
    if aim := what_wins(match):
        foot, rect = rect.cut_bottom(38, 4)
        canvas.paragraph(aim, foot, 14, theme.MUTED, align="centre")
    for row, card in zip(rect.rows(len(game.cards), 4 if len(game.cards) > 4 else 8), game.cards, strict=True):
        name, due = card.name, card.name == waiting.player
        idle = name not in heat if heat else match.status(name) != "playing"
        ink = theme.FAINT if idle else theme.TEXT
        canvas.panel(row, theme.RAISED if due else theme.PANEL, 10, theme.TEXT if due else None)
        note = absences.get(name, "")
        if name in heat and waiting.phase != "roll-off":
            note = note or f"tie-breaker: {heat[name].total}"
        elif name in chances and not heat:
            note = note or f"{chances[name]} to win"
        if aim and waiting.phase != "match-tie-break":
            note = " · ".join(filter(None, (f"match {match.totals[name]}", note.removesuffix(" to win"))))
        tall = row.h >= 120
        figure = (_tall_label if tall else _wide_label)(canvas, row, seats[name], name, note, ink)
        if waiting.phase != "roll-off":
            total = match.totals[name] if waiting.phase == "match-tie-break" else card.total
            size = min(84, figure.h * 0.8) if tall else min(44, row.h * 0.66)
            canvas.text(str(total), figure, size, ink, True, "centre" if tall else "right")
        elif name in heat:
            spot = figure if tall else figure.cut_right(min(figure.h, figure.w))[0]
            widgets.die(canvas, spot.inset(2), match.setup.card.FACES, heat[name].total or None)


def _tall_label(canvas: Canvas, row: Rect, seat: theme.Seat, name: str, note: str, ink: theme.Colour) -> Rect:
    """The name above and the note below. Gives the space between them."""
    label, rest = row.middle(row.w - 24, min(row.h - 16, 170)).cut_top(34)
    small, figure = rest.cut_bottom(22)
    widgets.player(canvas, label, seat, name, 24, ink)
    canvas.text(note, small, 17, theme.MUTED, align="centre")
    return figure


def _wide_label(canvas: Canvas, row: Rect, seat: theme.Seat, name: str, note: str, ink: theme.Colour) -> Rect:
    """The name and the note on the left. Gives the space on the right."""
    figure, label = row.inset(9, 2).cut_right(min(84, row.h * 1.3), 4)
    mark, label = label.middle(label.w, min(label.h, 52)).cut_left(28, 8)
    small, label = label.cut_bottom(label.h * 0.38 if note else 0)
    widgets.badge(canvas, mark, seat)
    canvas.name(name, label, min(22, row.h * 0.42), ink)
    canvas.text(note, small, 15, theme.MUTED)
    return figure


def score_strip(canvas: Canvas, rect: Rect, match: Match, seats: Seats) -> None:
    """The totals in one line, with names if there is room."""
    waiting, cards = match.waiting, match.game.cards
    assert waiting
    heat = _heat_cards(match, waiting)
    if aim := what_wins(match):
        side, rect = rect.cut_right(230, 6)
        canvas.paragraph(f"{aim}. Match totals are in brackets.", side, 13, theme.MUTED)
    for cell, card in zip(rect.columns(len(cards), 5), cards, strict=True):
        due = card.name == waiting.player
        canvas.panel(cell, theme.RAISED if due else theme.PANEL, 9, theme.TEXT if due else None)
        idle = card.name not in heat if heat else match.status(card.name) != "playing"
        ink = theme.FAINT if idle else theme.TEXT
        mark, words = cell.inset(7, 0).cut_left(24, 6) if cell.w > 80 else cell.inset(2, 0).cut_left(12, 2)
        widgets.badge(canvas, mark, seats[card.name])
        total = f"{card.total}+{heat[card.name].total}" if card.name in heat else str(card.total)
        total += f" ({match.totals[card.name]})" if aim else ""
        figure, name = words.cut_right(min(words.w, canvas.measure(total, 23, True)), 6)
        canvas.text(total, figure, 23, ink, True, "right")
        if len(cards) <= 3 and name.w > 130:
            canvas.name(card.name, name, 18, ink)


def ranking(canvas: Canvas, rect: Rect, match: Match, seats: Seats, absences: Notes) -> None:
    """The totals of the latest game, the leader first."""
    canvas.panel(rect, theme.PAPER)
    cards = sorted(match.games_begun[-1].cards, key=lambda card: (card.name in match.withdrawn, -card.total))
    in_match = match.setup.games > 1
    rect = rect.inset(12, 6)
    for row, card in zip(rect.middle(rect.w, min(rect.h, 52 * len(cards))).rows(len(cards)), cards, strict=True):
        gone, size = card.name in match.withdrawn, min(24, row.h * 0.64)
        if in_match:
            side, row = row.cut_right(74, 2)
            canvas.text(f"match {match.totals[card.name]}", side, 14, theme.PENCIL, align="right")
        result = absences[card.name] if gone else str(card.total)
        ink, small = theme.PENCIL if gone else theme.INK, min(size, 16) if gone else size
        total, name = row.cut_right(max(size * 2.2, canvas.measure(result, small, True)), 4)
        widgets.player(canvas, name, seats[card.name], card.name, size, ink)
        canvas.text(result, total, small, ink, True, "right")
